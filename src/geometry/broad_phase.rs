//! Finds which of many boxes overlap, without trying every pair.
//!
//! The plane is cut into upright strips about two boxes wide, and each strip is swept from the bottom up.

use super::Bounds;

/// Few enough boxes to try one by one.
const FEW: usize = 16;
/// A box this many times as wide as the average is tried against all others, instead of filling strips.
const OVERSIZE: f64 = 32.0;

/// A box's place in one strip. Heights are rounded, which can only add to the boxes that are tried.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    bottom: f32,
    top: f32,
    item: u32,
    /// Whether this is the leftmost of the box's strips.
    is_first: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Strips {
    pub bounds: Vec<Bounds>,
    oversize: Vec<u32>,
    entries: Vec<Entry>,
    /// Where each strip's entries begin, and then where the last ends.
    starts: Vec<u32>,
    left: f64,
    /// Strips to the metre.
    density: f64,
    /// Round the boxes that are in strips.
    whole: Option<Bounds>,
}

impl Strips {
    pub fn new(bounds: Vec<Bounds>) -> Self {
        let mut strips = Self { bounds, ..Self::default() };
        strips.sort();
        strips
    }

    /// Whatever lies beyond the outermost strips counts as in them.
    #[inline]
    fn span(&self, bounds: &Bounds) -> std::ops::Range<usize> {
        let strip = |x: f64| (((x - self.left) * self.density) as u32 as usize).min(self.starts.len() - 2);
        strip(bounds.min.x)..strip(bounds.max.x) + 1
    }

    /// Must be called after changing [`Strips::bounds`].
    pub fn sort(&mut self) {
        let count = self.bounds.len();
        self.oversize.clear();
        self.entries.clear();
        self.starts.clear();
        self.whole = None;
        if count <= FEW {
            return self.oversize.extend(0..count as u32);
        }
        let widest = self.lay_strips();
        let is_oversize = |bounds: &Bounds| !(bounds.size().x <= widest && bounds.size().y.is_finite());
        let mut whole = Bounds::NOWHERE;
        for (item, bounds) in self.bounds.iter().enumerate() {
            if is_oversize(bounds) {
                self.oversize.push(item as u32);
            } else {
                whole = whole.union(*bounds);
                self.span(bounds).for_each(|strip| self.starts[strip] += 1);
            }
        }
        self.whole = Some(whole);
        (1..self.starts.len()).for_each(|strip| self.starts[strip] += self.starts[strip - 1]);
        self.entries.resize(self.starts[self.starts.len() - 1] as usize, Entry::default());
        for (item, bounds) in self.bounds.iter().enumerate().rev().filter(|(_, bounds)| !is_oversize(bounds)) {
            let span = self.span(bounds);
            for strip in span.clone() {
                self.starts[strip] -= 1;
                self.entries[self.starts[strip] as usize] = Entry {
                    bottom: bounds.min.y as f32,
                    top: bounds.max.y as f32,
                    item: item as u32,
                    is_first: strip == span.start,
                };
            }
        }
        for strip in self.starts.windows(2) {
            self.entries[strip[0] as usize..strip[1] as usize].sort_unstable_by(|a, b| a.bottom.total_cmp(&b.bottom));
        }
    }

    /// Goes by a sample, whose extremes are left out, so that a stray box far away does not matter. Returns the
    /// width from which a box is oversize.
    fn lay_strips(&mut self) -> f64 {
        // The stride is odd so as not to keep step with rows of boxes.
        let sample = self.bounds.iter().step_by((self.bounds.len() / 128) | 1).filter(|bounds| bounds.is_finite());
        let (mut places, mut widths): (Vec<f64>, Vec<f64>) =
            sample.map(|bounds| (bounds.min.x, bounds.size().x)).unzip();
        [&mut places, &mut widths].into_iter().for_each(|all| all.sort_unstable_by(f64::total_cmp));
        let at = |all: &[f64], percent: usize| all.get(all.len() * percent / 100).copied().unwrap_or(0.0);
        let (low, high) = (at(&places, 3), at(&places, 97));
        let breadth = 3.0 * (high - low) + at(&widths, 90);
        let count = (breadth / (2.0 * at(&widths, 75))).max(1.0).min(self.bounds.len() as f64);
        (self.left, self.density) = (low - (high - low), count / breadth.max(f64::MIN_POSITIVE));
        self.starts.resize(count as usize + 2, 0);
        OVERSIZE * at(&widths, 97).max(breadth / count)
    }

    /// Calls `found` once for each overlapping pair, the lower index first. The pairs are shared out among `parts`.
    pub fn pairs(&self, part: usize, parts: usize, mut found: impl FnMut(usize, usize)) {
        let share = |count: usize| count * part / parts..count * (part + 1) / parts;
        for (rank, &large) in self.oversize.iter().enumerate() {
            let (large, earlier) = (large as usize, &self.oversize[..=rank]);
            for item in share(self.bounds.len()) {
                if self.bounds[large].overlaps(&self.bounds[item])
                    && (item > large || earlier.binary_search(&(item as u32)).is_err())
                {
                    found(item.min(large), item.max(large));
                }
            }
        }
        for strip in self.starts.windows(2).filter(|strip| share(self.entries.len()).contains(&(strip[0] as usize))) {
            let entries = &self.entries[strip[0] as usize..strip[1] as usize];
            for (index, entry) in entries.iter().enumerate() {
                let own = &self.bounds[entry.item as usize];
                for above in entries[index + 1..].iter().take_while(|above| above.bottom <= entry.top) {
                    // Two boxes may share several strips, but one of them begins in only the first of those.
                    if (entry.is_first | above.is_first) & own.overlaps(&self.bounds[above.item as usize]) {
                        found(entry.item.min(above.item) as usize, entry.item.max(above.item) as usize);
                    }
                }
            }
        }
    }

    /// Calls `found` once for each box that overlaps `bounds`.
    pub fn query(&self, bounds: &Bounds, mut found: impl FnMut(usize)) {
        let mut consider = |item: u32| {
            if self.bounds[item as usize].overlaps(bounds) {
                found(item as usize);
            }
        };
        self.oversize.iter().copied().for_each(&mut consider);
        if self.whole.is_some_and(|whole| whole.overlaps(bounds)) {
            let (span, bottom, top) = (self.span(bounds), bounds.min.y as f32, bounds.max.y as f32);
            for strip in span.clone() {
                let entries = self.entries[self.starts[strip] as usize..self.starts[strip + 1] as usize].iter();
                let level = entries.take_while(|entry| entry.bottom <= top).filter(|entry| entry.top >= bottom);
                level.filter(|entry| entry.is_first || strip == span.start).for_each(|entry| consider(entry.item));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vec2;

    #[test]
    fn finds_the_same_as_trying_them_all() {
        for (seed, count) in [(1, 9), (2, 200), (3, 700)] {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut bounds: Vec<Bounds> = (0..count)
                .map(|_| Bounds::around([Vec2::new(random.f64(), random.f64()) * 20.0]).padded(random.f64()))
                .collect();
            (bounds[7], bounds[3], bounds[5]) =
                (Bounds::EVERYWHERE, bounds[3].swept(Vec2::x() * 1e4), Bounds::around([Vec2::x() * 1e9]));
            let (strips, mut found) = (Strips::new(bounds.clone()), Vec::new());
            (0..3).for_each(|part| strips.pairs(part, 3, |a, b| found.push((a, b))));
            found.sort_unstable();
            let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            assert_eq!(found, all.filter(|&(a, b)| bounds[a].overlaps(&bounds[b])).collect::<Vec<_>>());

            for own in &bounds {
                let mut found = Vec::new();
                strips.query(own, |item| found.push(item));
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(|&item| bounds[item].overlaps(own)).collect::<Vec<_>>());
            }
        }
    }
}
