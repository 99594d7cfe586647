//! What a surface is like, and what two of them are like together.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Which of the scene's materials this began as, for [`Mixing::overrides`].
    pub family: usize,
    pub static_friction: f64,
    pub kinetic_friction: f64,
    pub restitution: f64,
    pub rolling_resistance: f64,
    pub slip_retention: f64,
    pub kick: f64,
    pub spring: Spring,
}

impl Material {
    /// It is part of the scene format.
    pub const DEFAULT: Self = Self {
        family: 0,
        static_friction: 0.5,
        kinetic_friction: 0.4,
        restitution: 0.5,
        rolling_resistance: 0.0,
        slip_retention: 1.0,
        kick: 0.0,
        spring: Spring { frequency: 30.0, damping_ratio: 3.0, max_recovery_velocity: 1000.0 },
    };
}

/// A contact in the `spring` model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    pub frequency: f64,
    pub damping_ratio: f64,
    pub max_recovery_velocity: f64,
}

/// How two materials' values make the pair's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Average,
    Multiply,
    Min,
    Max,
    Geometric,
}

impl Rule {
    pub fn combine(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Average => 0.5 * (a + b),
            Self::Multiply => a * b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Geometric => (a * b).sqrt(),
        }
    }
}

/// Values that replace the rules for one pair of materials.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairOverride {
    pub static_friction: Option<f64>,
    pub kinetic_friction: Option<f64>,
    pub restitution: Option<f64>,
    pub rolling_resistance: Option<f64>,
}

/// What holds between two touching bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficients {
    pub static_friction: f64,
    pub kinetic_friction: f64,
    pub restitution: f64,
    /// The largest resisting torque, over the radius and the normal force.
    pub rolling_resistance: f64,
    /// The share of the slip that is left after a bounce.
    pub slip_retention: f64,
    /// The least rebound speed.
    pub kick: f64,
}

impl Coefficients {
    pub fn can_bounce(&self) -> bool {
        self.restitution > 0.0 || self.kick > 0.0
    }
}

#[derive(Clone, Debug)]
pub struct Mixing {
    pub friction_rule: Rule,
    pub restitution_rule: Rule,
    /// By the two families, the lower first.
    pub overrides: BTreeMap<[usize; 2], PairOverride>,
}

impl Mixing {
    pub fn override_for(&self, a: &Material, b: &Material) -> PairOverride {
        self.overrides.get(&[a.family.min(b.family), a.family.max(b.family)]).copied().unwrap_or_default()
    }

    pub fn coefficients(&self, a: &Material, b: &Material) -> Coefficients {
        let listed = self.override_for(a, b);
        let friction = self.friction_rule;
        Coefficients {
            static_friction: listed
                .static_friction
                .unwrap_or_else(|| friction.combine(a.static_friction, b.static_friction)),
            kinetic_friction: listed
                .kinetic_friction
                .unwrap_or_else(|| friction.combine(a.kinetic_friction, b.kinetic_friction)),
            restitution: listed
                .restitution
                .unwrap_or_else(|| self.restitution_rule.combine(a.restitution, b.restitution)),
            rolling_resistance: listed
                .rolling_resistance
                .unwrap_or_else(|| friction.combine(a.rolling_resistance, b.rolling_resistance)),
            slip_retention: a.slip_retention.min(b.slip_retention),
            kick: a.kick.max(b.kick),
        }
    }
}
