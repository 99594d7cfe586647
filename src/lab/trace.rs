//! One probe against another over a run, thinned so that it stays small and keeps its spikes.

use crate::scene::Probe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Curve {
    pub x: Probe,
    pub y: Probe,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracePoint {
    pub time: f64,
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub curve: Curve,
    /// In order of time.
    pub points: Vec<TracePoint>,
}

impl Trace {
    /// Once there are more than `most` points, keeps only the first, lowest, highest and last of
    /// each of some equal stretches of time.
    pub fn thin(&mut self, most: usize) {
        if self.points.len() > most {
            self.points = thinned(&self.points, most / 8);
        }
    }

    /// The points up to `time`, and those from there on.
    pub fn split_at(&self, time: f64) -> [&[TracePoint]; 2] {
        let past = self.points.partition_point(|point| point.time <= time);
        [&self.points[..past], &self.points[past.saturating_sub(1)..]]
    }
}

/// At most four points for each of `stretches`.
pub fn thinned(points: &[TracePoint], stretches: usize) -> Vec<TracePoint> {
    let [first, .., last] = points else { return points.to_vec() };
    let stretch_of =
        |point: &TracePoint| ((point.time - first.time) / (last.time - first.time) * stretches as f64) as usize;
    let mut kept = Vec::with_capacity(4 * stretches);
    for stretch in points.chunk_by(|a, b| stretch_of(a) == stretch_of(b)) {
        let by_height = |a: &usize, b: &usize| stretch[*a].y.total_cmp(&stretch[*b].y);
        let (lowest, highest) = ((0..stretch.len()).min_by(by_height), (0..stretch.len()).max_by(by_height));
        let is_kept =
            |index: usize| index == 0 || index + 1 == stretch.len() || [lowest, highest].contains(&Some(index));
        kept.extend(stretch.iter().enumerate().filter(|(index, _)| is_kept(*index)).map(|(_, point)| point));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_spike_one_step_wide() {
        let mut trace = Trace { curve: Curve { x: Probe::TIME, y: Probe::TIME }, points: Vec::new() };
        for step in 0..100_000 {
            trace.points.push(TracePoint {
                time: step.into(),
                x: 0.0,
                y: if step == 777 { 9.0 } else { f64::from(step).sin() },
            });
            trace.thin(256);
        }
        assert!(trace.points.len() <= 256);
        assert!(trace.points.iter().any(|point| point.time == 777.0 && point.y == 9.0));
    }
}
