//! Building a scene in Rust.

use super::{Document, Error, Scene, Section, Value, keys};

/// Builds a scene from the keys of the file format.
///
/// Each method but [`Builder::set`] starts a table, and `set` gives the latest table a key.
///
/// ```
/// use pivotlab::Builder;
///
/// let dropped = Builder::new().body("floor", "plane").body("ball", "sphere").set("radius", 0.1).set("position", [0.0, 5.1]);
/// let scene = dropped.expect("ball.vy").set("at", 0.5).set("equals", "-g * 0.5").set("within", 1e-12).build()?;
/// scene.check()?.assert_passed();
/// # Ok::<(), pivotlab::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
enum Step {
    Open(Section),
    Add(&'static str),
    Set(String, Value),
}

/// What a key can be set to: a number, a `bool`, text or a formula, or an array or `Vec` of these.
#[derive(Clone, Debug)]
pub struct Setting(Value);

impl From<f64> for Setting {
    fn from(number: f64) -> Self {
        Self(number.into())
    }
}

impl From<i32> for Setting {
    fn from(number: i32) -> Self {
        f64::from(number).into()
    }
}

impl From<bool> for Setting {
    fn from(flag: bool) -> Self {
        Self(Value::Flag(flag))
    }
}

impl From<&str> for Setting {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl<T: Into<Self>> From<Vec<T>> for Setting {
    fn from(items: Vec<T>) -> Self {
        Self(Value::List(items.into_iter().map(|item| item.into().0).collect()))
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Setting {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

impl Builder {
    /// An empty scene. Keys go to its top level until a table is started.
    pub fn new() -> Self {
        Self::default()
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// Gives the latest table a key. `"after.event"` sets a key of the inner table `after`.
    pub fn set(self, key: &str, value: impl Into<Setting>) -> Self {
        self.then(Step::Set(key.to_owned(), value.into().0))
    }

    /// Starts `[world]`.
    pub fn world(self) -> Self {
        self.then(Step::Open(Section::World))
    }

    /// Starts `[parameters]`.
    pub fn parameters(self) -> Self {
        self.then(Step::Open(Section::Parameters))
    }

    /// Starts `[materials.NAME]`.
    pub fn material(self, name: &str) -> Self {
        self.then(Step::Open(Section::Material(name.to_owned())))
    }

    /// Starts one of `[[pairs]]`.
    pub fn pair(self, materials: [&str; 2]) -> Self {
        self.then(Step::Add(keys::PAIRS)).set(keys::PAIR_MATERIALS.name, materials)
    }

    /// Starts one of `[[bodies]]`.
    pub fn body(self, name: &str, shape: &str) -> Self {
        self.then(Step::Add(keys::BODIES)).set(keys::NAME.name, name).set(keys::SHAPE.name, shape)
    }

    /// Starts one of `[[forces]]`.
    pub fn force_on(self, body: &str) -> Self {
        self.then(Step::Add(keys::FORCES)).set(keys::BODY.name, body)
    }

    /// Starts one of `[[joints]]`.
    pub fn joint(self, kind: &str, bodies: [&str; 2]) -> Self {
        self.then(Step::Add(keys::JOINTS)).set(keys::JOINT_KIND.name, kind).set(keys::JOINED.name, bodies)
    }

    /// Starts one of `[[expect]]`.
    pub fn expect(self, probe: &str) -> Self {
        self.then(Step::Add(keys::EXPECT)).set(keys::PROBE.name, probe)
    }

    /// Reads what has been built, just as a file is read.
    ///
    /// # Errors
    /// If it is not a valid scene. The error gives the key and the cause.
    pub fn build(self) -> Result<Scene, Error> {
        let mut section = Section::Top;
        let document = Document::new("scene", "format = 1\n").edited(|editor| {
            for step in self.steps {
                match step {
                    Step::Open(next) => section = next,
                    Step::Add(list) => section = editor.add(list),
                    Step::Set(key, value) => match key.split_once('.') {
                        Some((outer, inner)) => editor.set_within(&section, outer, inner, value),
                        None => editor.set(&section, &key, value),
                    },
                }
            }
        });
        document?.read()
    }
}
