//! A whole moment of a run, with nothing of the editor's own in it.

use super::Picture;
use crate::lab::{Recording, Sample};
use crate::physics::{Inputs, State};
use crate::scene::{Contents, View};

impl Picture {
    pub fn backdrop(&mut self, scene: &Contents) {
        if scene.view.grid {
            self.grid();
        }
        self.scale_bar();
    }

    /// The recording is the run that `state` belongs to.
    pub fn moment(&mut self, scene: &Contents, view: &View, recording: &Recording, state: &State, inputs: &Inputs) {
        let (colors, world) = (self.palette.bodies(scene), &scene.world);
        self.bodies(scene, &state.frames, &colors, state.time);
        self.paths(view, recording, state.time);
        scene.marks.iter().for_each(|mark| self.mark(mark, false));
        self.contacts(Sample { world, state }, view, &[]);
        self.applied_forces(scene, &state.frames, state.time, inputs, None);
        self.names_and_velocities(scene, view, &state.frames, &colors);
    }
}
