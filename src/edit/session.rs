//! The open scene with its selection and its history.

use super::Item;
use crate::scene::{Document, Error, Scene};

/// The oldest steps are forgotten once their texts together pass this size.
const HISTORY_BYTES: usize = 64 << 20;

/// What an edit makes: a scene and, if that is to change, the selection.
pub struct Edit {
    pub scene: Scene,
    pub selection: Option<Vec<Item>>,
}

impl From<Scene> for Edit {
    fn from(scene: Scene) -> Self {
        Self { scene, selection: None }
    }
}

impl Edit {
    pub fn selecting(scene: Scene, selection: Vec<Item>) -> Self {
        Self { scene, selection: Some(selection) }
    }
}

struct Step {
    label: String,
    document: Document,
    selection: Vec<Item>,
}

pub struct Session {
    scene: Scene,
    pub selection: Vec<Item>,
    /// As things were before the gesture in progress.
    base: Option<(Scene, Vec<Item>)>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// As it is on disk, or as it was opened.
    saved: Document,
}

impl Session {
    pub fn new(scene: Scene) -> Self {
        Self {
            saved: scene.0.document.clone(),
            scene,
            selection: Vec::new(),
            base: None,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn saved(&self) -> &Document {
        &self.saved
    }

    pub fn is_modified(&self) -> bool {
        !std::ptr::eq(self.scene.0.document.text(), self.saved.text())
            && self.scene.0.document.text() != self.saved.text()
    }

    /// Notes that `document` is what the file now holds, under its new name.
    pub fn mark_saved(&mut self, document: Document) {
        if self.scene.0.document.name() != document.name()
            && let Ok(renamed) = self.scene.0.document.renamed(document.name()).read()
        {
            self.scene = renamed;
        }
        self.saved = document;
    }

    pub fn selected_bodies(&self) -> Vec<usize> {
        self.selection.iter().filter_map(|item| item.body()).collect()
    }

    /// Shows an edit of the scene as it was when the gesture began. A failed one changes nothing.
    pub fn preview<E: Into<Edit>>(&mut self, edit: impl FnOnce(&Scene) -> Result<E, Error>) -> Result<(), Error> {
        let edit = edit(self.base())?.into();
        self.base.get_or_insert_with(|| (self.scene.clone(), self.selection.clone()));
        self.scene = edit.scene;
        if let Some(selection) = edit.selection {
            self.selection = selection;
        }
        Ok(())
    }

    /// The scene as it was when the gesture began.
    pub fn base(&self) -> &Scene {
        self.base.as_ref().map_or(&self.scene, |(scene, _)| scene)
    }

    pub fn is_in_gesture(&self) -> bool {
        self.base.is_some()
    }

    /// Ends the gesture as one undo step.
    pub fn commit(&mut self, label: &str) {
        let Some((base, selection)) = self.base.take().filter(|(base, _)| base.0.document != self.scene.0.document)
        else {
            return;
        };
        self.undo.push(Step { label: label.to_owned(), document: base.0.document.clone(), selection });
        self.redo.clear();
        while self.undo.len() > 1
            && self.undo.iter().map(|step| step.document.text().len()).sum::<usize>() > HISTORY_BYTES
        {
            self.undo.remove(0);
        }
    }

    pub fn abort(&mut self) {
        if let Some(base) = self.base.take() {
            (self.scene, self.selection) = base;
        }
    }

    pub fn apply<E: Into<Edit>>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&Scene) -> Result<E, Error>,
    ) -> Result<(), Error> {
        self.preview(edit)?;
        self.commit(label);
        Ok(())
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self) {
        self.abort();
        let left = self.undo.pop().and_then(|step| self.go_to(step));
        self.redo.extend(left);
    }

    pub fn redo(&mut self) {
        self.abort();
        let left = self.redo.pop().and_then(|step| self.go_to(step));
        self.undo.extend(left);
    }

    /// Returns the step that leads back.
    fn go_to(&mut self, step: Step) -> Option<Step> {
        let left = std::mem::replace(&mut self.scene, step.document.renamed(self.saved.name()).read().ok()?);
        Some(Step {
            label: step.label,
            document: left.0.document.clone(),
            selection: std::mem::replace(&mut self.selection, step.selection),
        })
    }
}
