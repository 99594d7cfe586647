//! Boxes along the world's axes.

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

    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().fold(Self::NOWHERE, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let (min, max) = (|a: f64, b: f64| if b < a { b } else { a }, |a: f64, b: f64| if b > a { b } else { a });
        Self { min: self.min.zip_map(&other.min, min), max: self.max.zip_map(&other.max, max) }
    }

    #[inline]
    pub fn padded(self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    /// All that the box passes over in moving by `travel`.
    #[inline]
    pub fn swept(self, travel: Vec2) -> Self {
        self.union(Self { min: self.min + travel, max: self.max + travel })
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub fn centre(&self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub fn is_finite(&self) -> bool {
        self.size().iter().all(|side| side.is_finite())
    }
}
