//! Finds the instant at which a smooth quantity falls through zero.

/// A quantity and how fast it is changing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub value: f64,
    pub rate: f64,
}

impl Reading {
    /// The reading of `sign * (value - level)`.
    pub fn measured_from(self, level: f64, sign: f64) -> Self {
        Self { value: sign * (self.value - level), rate: sign * self.rate }
    }
}

/// A stretch of time short enough for a quantity to be nearly cubic in it.
#[derive(Clone, Copy)]
pub struct Span {
    pub times: [f64; 2],
    pub readings: [Reading; 2],
}

/// A point on the graph of a function.
#[derive(Clone, Copy)]
struct Sample {
    time: f64,
    value: f64,
}

impl Span {
    /// The cubic through both readings, at a share of the way between them.
    pub fn interpolate(&self, share: f64) -> f64 {
        let [linear, square, cube] = self.coefficients();
        self.readings[0].value + share * (linear + share * (square + share * cube))
    }

    fn coefficients(&self) -> [f64; 3] {
        let length = self.times[1] - self.times[0];
        let [from, to] = self.readings;
        let (rise, early, late) = (to.value - from.value, from.rate * length, to.rate * length);
        [early, 3.0 * rise - 2.0 * early - late, early + late - 2.0 * rise]
    }

    /// The times of the cubic's peak and trough, where they fall inside the span.
    fn turning_points(&self) -> [Option<f64>; 2] {
        let [linear, square, cube] = self.coefficients();
        let discriminant = square * square - 3.0 * cube * linear;
        if discriminant <= 0.0 {
            return [None, None];
        }
        // This form of the quadratic formula survives a vanishing cubic term.
        let pivot = -(square + discriminant.sqrt().copysign(square));
        let (near, far) = (linear / pivot, pivot / (3.0 * cube));
        let shares = if square.is_sign_positive() { [far, near] } else { [near, far] };
        shares
            .map(|share| (share > 0.0 && share < 1.0).then(|| self.times[0] + share * (self.times[1] - self.times[0])))
    }

    /// The level under which the quantity has clearly crossed.
    pub fn floor(&self, slack: f64) -> f64 {
        self.readings[0].value.min(0.0) - slack
    }

    fn breach(&self, slack: f64, trough: Option<f64>, value_at: &mut impl FnMut(f64) -> f64) -> Option<Sample> {
        let end = Sample { time: self.times[1], value: self.readings[1].value };
        let trough = trough.map(|time| Sample { time, value: value_at(time) });
        trough.into_iter().chain([end]).find(|sample| sample.value < self.floor(slack))
    }

    /// When the quantity first falls to zero, provided that it goes on to fall `slack` further.
    ///
    /// One that starts at zero and never rises crosses only on reaching `-slack`, so that every
    /// answer lies clearly after the start.
    pub fn first_crossing(&self, slack: f64, mut value_at: impl FnMut(f64) -> f64) -> Option<f64> {
        let [peak, trough] = self.turning_points();
        let below = self.breach(slack, trough, &mut value_at)?;
        let start = Sample { time: self.times[0], value: self.readings[0].value };
        let peak = peak.filter(|&time| time < below.time).map(|time| Sample { time, value: value_at(time) });
        let (above, level) = match peak {
            Some(peak) if peak.value > start.value + 1e-4 * slack && (start.value <= 0.0 || peak.value > 0.0) => {
                (peak, start.value.min(0.0))
            }
            _ if start.value > slack => (start, 0.0),
            _ => (start, start.value - slack),
        };
        let ends = [above, below].map(|sample| (sample.time, sample.value - level));
        Some(bracketed_root(ends, 1e-7 * slack, 0.0, |time| value_at(time) - level))
    }

    /// When the quantity reaches [`Span::floor`].
    pub fn first_breach(&self, slack: f64, mut value_at: impl FnMut(f64) -> f64) -> Option<f64> {
        let below = self.breach(slack, self.turning_points()[1], &mut value_at)?;
        let floor = self.floor(slack);
        let ends = [(self.times[0], self.readings[0].value - floor), (below.time, below.value - floor)];
        Some(bracketed_root(ends, 1e-2 * slack, 0.0, |time| value_at(time) - floor))
    }
}

/// The root between a `(place, value)` above zero and one below, by the Anderson-Björck method.
/// It is within `accuracy` of zero in value, or else within `resolution` of it on the lower side.
pub fn bracketed_root(
    ends: [(f64, f64); 2],
    accuracy: f64,
    resolution: f64,
    mut function: impl FnMut(f64) -> f64,
) -> f64 {
    let [(mut above, mut high), (mut below, mut low)] = ends;
    let resolution = resolution.max(1e-15 * (below - above).abs());
    let mut last_was_above = None;
    for round in 0..64 {
        if (below - above).abs() <= resolution {
            break;
        }
        let secant = above + (below - above) * (high / (high - low));
        let is_inside = (secant - above) * (below - secant) > 0.0;
        // Halving now and then bounds the work on a function with a kink or a jump.
        let place = if is_inside && (round < 8 || round % 2 == 1) { secant } else { 0.5 * (above + below) };
        let value = function(place);
        if value.abs() <= accuracy {
            return place;
        }
        let is_above = value > 0.0;
        let shrink = |old: f64| match 1.0 - value / old {
            _ if last_was_above != Some(is_above) => 1.0,
            factor if factor > 0.0 => factor,
            _ => 0.5,
        };
        if is_above {
            low *= shrink(high);
            (above, high) = (place, value);
        } else {
            high *= shrink(low);
            (below, low) = (place, value);
        }
        last_was_above = Some(is_above);
    }
    below
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crossing_of(height: f64, speed: f64, acceleration: f64) -> Option<f64> {
        let value = |t: f64| height + t * (speed + 0.5 * acceleration * t);
        let readings = [0.0, 1.0].map(|t| Reading { value: value(t), rate: speed + acceleration * t });
        Span { times: [0.0, 1.0], readings }.first_crossing(1e-9, value)
    }

    #[test]
    fn a_hop_from_zero_lands_after_its_flight() {
        assert!((crossing_of(0.0, 2.0, -10.0).unwrap() - 0.4).abs() < 1e-14);
    }

    #[test]
    fn a_dip_between_the_ends_is_found() {
        assert!((crossing_of(0.16, -1.0, 2.0).unwrap() - 0.2).abs() < 1e-14);
    }

    #[test]
    fn a_near_miss_is_no_crossing() {
        assert_eq!(crossing_of(0.2501, -1.0, 2.0), None);
    }
}
