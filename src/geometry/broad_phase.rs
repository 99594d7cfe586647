//! Finds which of many boxes overlap, without trying every pair.

use super::Vec2;

/// A box along the world's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds {
    pub const NOWHERE: Self =
        Self { min: Vec2::new(f64::INFINITY, f64::INFINITY), max: Vec2::new(f64::NEG_INFINITY, f64::NEG_INFINITY) };
    pub const EVERYWHERE: Self = Self { min: Self::NOWHERE.max, max: Self::NOWHERE.min };

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOWHERE, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    /// All that the box passes over in moving by `travel`.
    pub fn swept(self, travel: Vec2) -> Self {
        self.union(Self { min: self.min + travel, max: self.max + travel })
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.x <= other.max.x && other.min.x <= self.max.x && self.min.y <= other.max.y && other.min.y <= self.max.y
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn is_finite(&self) -> bool {
        self.size().iter().all(|side| side.is_finite())
    }
}

/// Few enough boxes to try one by one.
const LEAF_SIZE: usize = 8;

/// A tree of boxes stored in depth-first order, so that a query is one loop.
struct Node {
    bounds: Bounds,
    /// The boxes of a leaf, as a range of the sorted order; empty for a branch.
    boxes: std::ops::Range<usize>,
    /// The node that follows this one's whole subtree.
    after: usize,
}

fn build(nodes: &mut Vec<Node>, order: &mut [usize], first: usize, bounds: &[Bounds]) {
    let index = nodes.len();
    let whole = order.iter().fold(Bounds::NOWHERE, |whole, &item| whole.union(bounds[item]));
    nodes.push(Node { bounds: whole, boxes: first..first + order.len(), after: index + 1 });
    if order.len() > LEAF_SIZE {
        let spread = Bounds::around(order.iter().map(|&item| bounds[item].centre())).size();
        let (axis, half) = (usize::from(spread.y > spread.x), order.len() / 2);
        order.select_nth_unstable_by(half, |&a, &b| bounds[a].centre()[axis].total_cmp(&bounds[b].centre()[axis]));
        let (low, high) = order.split_at_mut(half);
        build(nodes, low, first, bounds);
        build(nodes, high, first + half, bounds);
        nodes[index].boxes = 0..0;
        nodes[index].after = nodes.len();
    }
}

/// Calls `found` once for each overlapping pair of which at least one `is_mover`, in no set order.
pub fn overlapping_bounds(bounds: &[Bounds], is_mover: impl Fn(usize) -> bool, mut found: impl FnMut(usize, usize)) {
    let (mut order, endless): (Vec<usize>, Vec<usize>) = (0..bounds.len()).partition(|&item| bounds[item].is_finite());
    let mut nodes = Vec::new();
    build(&mut nodes, &mut order, 0, bounds);
    for mover in (0..bounds.len()).filter(|&item| is_mover(item)) {
        let mut consider = |other: usize| {
            if (other > mover || !is_mover(other)) && bounds[mover].overlaps(&bounds[other]) {
                found(mover.min(other), mover.max(other));
            }
        };
        endless.iter().copied().for_each(&mut consider);
        let mut index = 0;
        while let Some(node) = nodes.get(index) {
            if node.bounds.overlaps(&bounds[mover]) {
                order[node.boxes.clone()].iter().copied().for_each(&mut consider);
                index += 1;
            } else {
                index = node.after;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_same_pairs_as_trying_them_all() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut bounds: Vec<Bounds> = (0..200)
            .map(|_| Bounds::around([Vec2::new(random.f64(), random.f64()) * 20.0]).padded(random.f64()))
            .collect();
        bounds[7] = Bounds::EVERYWHERE;
        let is_mover = |item: usize| !item.is_multiple_of(7);
        let mut found = Vec::new();
        overlapping_bounds(&bounds, is_mover, |a, b| found.push((a, b)));
        found.sort_unstable();
        let all = (0..200).flat_map(|a| (a + 1..200).map(move |b| (a, b)));
        let expected: Vec<_> =
            all.filter(|&(a, b)| (is_mover(a) || is_mover(b)) && bounds[a].overlaps(&bounds[b])).collect();
        assert_eq!(found, expected);
    }
}
