//! The names of what can be measured: one vocabulary for plots, columns and expectations.

use std::collections::HashMap;

use super::Quantity;
use super::error::Problem;
use crate::physics::BodyPair;

/// Declares a family of probes, each with its name and its quantity.
macro_rules! probes {
    ($family:ident { $($variant:ident = $name:literal in $quantity:ident,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $family {
            $($variant,)*
        }

        impl $family {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            fn quantity(self) -> Quantity {
                match self {
                    $(Self::$variant => Quantity::$quantity,)*
                }
            }

            fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|probe| probe.name().eq_ignore_ascii_case(name))
            }

            fn names() -> impl Iterator<Item = &'static str> {
                Self::ALL.iter().map(|probe| probe.name())
            }
        }
    };
}

probes!(BodyProbe {
    X = "x" in Length,
    Y = "y" in Length,
    Angle = "angle" in Angle,
    Vx = "vx" in Speed,
    Vy = "vy" in Speed,
    Speed = "speed" in Speed,
    Spin = "spin" in Spin,
    Ax = "ax" in Acceleration,
    Ay = "ay" in Acceleration,
    KineticEnergy = "kinetic_energy" in Energy,
});

probes!(PairProbe {
    NormalForce = "normal_force" in Force,
    FrictionForce = "friction_force" in Force,
    SlipSpeed = "slip_speed" in Speed,
    FrictionRatio = "friction_ratio" in Pure,
    Gap = "gap" in Length,
    Pivoting = "pivoting" in Pure,
    SlipDistance = "slip_distance" in Length,
    FirstSlip = "first_slip" in Pure,
    Impacts = "impacts" in Pure,
    Slips = "slips" in Pure,
    Liftoffs = "liftoffs" in Pure,
    NormalImpulse = "normal_impulse" in Momentum,
    FrictionImpulse = "friction_impulse" in Momentum,
});

probes!(JointProbe {
    Force = "force" in Force,
    Length = "length" in Length,
    Torque = "torque" in Torque,
});

probes!(SceneProbe {
    Time = "time" in Time,
    Impacts = "impacts" in Pure,
    Penetration = "penetration" in Length,
    MomentumX = "momentum.x" in Momentum,
    MomentumY = "momentum.y" in Momentum,
    AngularMomentum = "momentum.angular" in AngularMomentum,
    Approximate = "solver.approximate" in Pure,
    Translation = "energy.translation" in Energy,
    Rotation = "energy.rotation" in Energy,
    Potential = "energy.potential" in Energy,
    Elastic = "energy.elastic" in Energy,
    Mechanical = "energy.mechanical" in Energy,
    Friction = "energy.friction" in Energy,
    Impact = "energy.impact" in Energy,
    Damping = "energy.damping" in Energy,
    Work = "energy.work" in Energy,
    Error = "energy.error" in Energy,
    Total = "energy.total" in Energy,
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    Body(usize, BodyProbe),
    Pair(BodyPair, PairProbe),
    Joint(usize, JointProbe),
    Scene(SceneProbe),
}

impl Probe {
    pub const TIME: Self = Self::Scene(SceneProbe::Time);

    pub fn quantity(self) -> Quantity {
        match self {
            Self::Body(_, probe) => probe.quantity(),
            Self::Pair(_, probe) => probe.quantity(),
            Self::Joint(_, probe) => probe.quantity(),
            Self::Scene(probe) => probe.quantity(),
        }
    }

    pub fn mentions(self, body: usize) -> bool {
        match self {
            Self::Body(own, _) => own == body,
            Self::Pair(pair, _) => pair.contains(body),
            Self::Joint(..) | Self::Scene(_) => false,
        }
    }
}

/// The names of the bodies and the joints, in order.
#[derive(Clone, Debug, Default)]
pub struct Names {
    names: Vec<String>,
    indices: HashMap<String, usize>,
    joints: Vec<Option<String>>,
    joint_indices: HashMap<String, usize>,
}

impl Names {
    const TAKEN: [&str; 4] = ["world", "energy", "momentum", "solver"];

    fn check(&self, name: &str) -> Result<(), Problem> {
        if name.trim().is_empty() {
            return Err(Problem::plain("a name cannot be empty"));
        }
        if name.contains('/') {
            return Err(Problem::plain("a name cannot hold `/`, which separates the bodies of a pair"));
        }
        if Self::TAKEN.contains(&name.to_lowercase().as_str()) {
            return Err(Problem::plain(format!("the name `{name}` is taken by the probes")).fix("choose another"));
        }
        if self.is_taken(name) {
            return Err(Problem::plain(format!("another body or joint is already named `{name}`"))
                .fix("give each its own name"));
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: &str) -> Result<(), Problem> {
        self.check(name)?;
        self.indices.insert(name.to_owned(), self.names.len());
        self.names.push(name.to_owned());
        Ok(())
    }

    pub(super) fn add_joint(&mut self, name: Option<&str>) -> Result<(), Problem> {
        if let Some(name) = name {
            self.check(name)?;
            self.joint_indices.insert(name.to_owned(), self.joints.len());
        }
        self.joints.push(name.map(str::to_owned));
        Ok(())
    }

    /// A joint's name, if it has one. Only then does it have probes.
    pub fn joint(&self, joint: usize) -> Option<&str> {
        self.joints[joint].as_deref()
    }

    /// What to call any joint.
    pub fn of_joint(&self, joint: usize) -> String {
        self.joint(joint).map_or_else(|| format!("joint {}", joint + 1), str::to_owned)
    }

    /// Whether every index means the same in both.
    pub fn is_like(&self, other: &Self) -> bool {
        self.names == other.names && self.joints == other.joints
    }

    pub fn of(&self, body: usize) -> &str {
        &self.names[body]
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.index(name).is_some() || self.joint_indices.contains_key(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    pub fn of_pair(&self, pair: BodyPair) -> String {
        format!("{}/{}", self.of(pair.second), self.of(pair.first))
    }

    pub fn of_probe(&self, probe: Probe) -> String {
        match probe {
            Probe::Body(body, probe) => format!("{}.{}", self.of(body), probe.name()),
            Probe::Pair(pair, probe) => format!("{}.{}", self.of_pair(pair), probe.name()),
            Probe::Joint(joint, probe) => format!("{}.{}", self.of_joint(joint), probe.name()),
            Probe::Scene(probe) => probe.name().to_owned(),
        }
    }

    pub(super) fn body(&self, name: &str) -> Result<usize, Problem> {
        let found = self.index(name).or_else(|| self.index(name.trim()));
        found.ok_or_else(|| Problem::plain(format!("there is no body named `{name}`")).suggest(name, self.iter()))
    }

    pub(super) fn pair(&self, text: &str) -> Result<BodyPair, Problem> {
        let (a, b) = text.split_once('/').ok_or_else(|| {
            Problem::plain(format!("`{text}` is not a pair")).fix("name two bodies, as \"ball/floor\"")
        })?;
        match (self.body(a)?, self.body(b)?) {
            (a, b) if a == b => Err(Problem::plain(format!("`{text}` names one body twice"))),
            (a, b) => Ok(BodyPair::new(a, b)),
        }
    }

    pub fn probe(&self, name: &str) -> Result<Probe, Problem> {
        if let Some(probe) = SceneProbe::named(name.trim()) {
            return Ok(Probe::Scene(probe));
        }
        let unknown = |of: &str| Problem::plain(format!("`{name}` is not a probe{of}"));
        match name.trim_end().rsplit_once('.') {
            _ if self.index(name).is_some() => Err(unknown("").fix(format!("say what to measure, as in `{name}.x`"))),
            Some((owner, part)) if owner.contains('/') => {
                let pair = self.pair(owner)?;
                PairProbe::named(part)
                    .map(|probe| Probe::Pair(pair, probe))
                    .ok_or_else(|| unknown(" of a pair").suggest(part, PairProbe::names()))
            }
            Some((owner, part)) if self.joint_indices.contains_key(owner) => JointProbe::named(part)
                .map(|probe| Probe::Joint(self.joint_indices[owner], probe))
                .ok_or_else(|| unknown(" of a joint").suggest(part, JointProbe::names())),
            Some((owner, part)) if self.index(owner).is_none() && JointProbe::named(part).is_some() => {
                Err(Problem::plain(format!("there is no joint named `{owner}`"))
                    .suggest(owner, self.joints.iter().flatten().map(String::as_str)))
            }
            Some((owner, part)) if !Self::TAKEN.contains(&owner) => {
                let body = self.body(owner)?;
                BodyProbe::named(part)
                    .map(|probe| Probe::Body(body, probe))
                    .ok_or_else(|| unknown(" of a body").suggest(part, BodyProbe::names()))
            }
            _ => Err(unknown("").suggest(name, SceneProbe::names())),
        }
    }
}
