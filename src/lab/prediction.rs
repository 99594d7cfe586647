//! Computes a run ahead on other threads, so that whoever shows it never waits for the solver.
//!
//! One thread fills the [`Recording`] and then checks the expectations. Another finds the exact
//! state at the cursor. The lock between them is held only to hand results over.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::recording::{Batch, InputLog};
use super::{Cursor, Curve, Recording, Report, Runner, state_at};
use crate::physics::{Inputs, State};
use crate::scene::{Error, Scene};

/// How long the solver works before it shows what it has, and looks for a newer scene.
const BATCH_TIME: Duration = Duration::from_millis(2);

/// The run at a cursor.
pub struct Still {
    pub scene: Scene,
    pub state: State,
    pub inputs: Inputs,
    pub cursor: Cursor,
    generation: u64,
}

/// All that is known at one moment. It does not change while it is held.
#[derive(Clone)]
pub struct Snapshot {
    pub recording: Arc<Recording>,
    /// The latest found, which may be of an earlier cursor or scene.
    pub still: Option<Arc<Still>>,
    pub report: Option<Arc<Report>>,
    /// Whether nothing is left to compute.
    pub is_settled: bool,
}

struct Board {
    recording: Arc<Recording>,
    /// Counts the changes that make work in hand worthless.
    generation: u64,
    cursor: Cursor,
    still: Option<Arc<Still>>,
    /// The cursor and generation last looked for, whether or not that succeeded.
    sought: Option<(Cursor, u64)>,
    report: Option<Arc<Report>>,
    /// A scene whose expectations have yet to be checked.
    unchecked: Option<Scene>,
    is_closed: bool,
}

impl Board {
    fn needs_seeking(&self) -> bool {
        self.sought != Some((self.cursor, self.generation))
    }

    fn can_seek(&self) -> bool {
        self.recording.is_complete
            || (!self.recording.checkpoints.is_empty() && self.recording.reached >= self.cursor.time())
    }
}

struct Shared {
    board: Mutex<Board>,
    changed: Condvar,
    on_progress: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` once the prediction has been dropped.
    fn wait_for(&self, is_due: impl Fn(&Board) -> bool) -> Option<MutexGuard<'_, Board>> {
        let board = self.changed.wait_while(self.lock(), |board| !board.is_closed && !is_due(board));
        Some(board.unwrap_or_else(PoisonError::into_inner)).filter(|board| !board.is_closed)
    }

    fn update(&self, change: impl FnOnce(&mut Board)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }
}

pub struct Prediction(Arc<Shared>);

impl Prediction {
    /// `on_progress` is called from other threads whenever there is more to show.
    pub fn new(
        scene: &Scene,
        curves: &[Curve],
        inputs: Arc<InputLog>,
        on_progress: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let board = Board {
            recording: Arc::new(Recording::new(scene, curves, inputs)),
            generation: 0,
            cursor: Cursor::Time(0.0),
            still: None,
            sought: None,
            report: None,
            unchecked: None,
            is_closed: false,
        };
        let shared =
            Arc::new(Shared { board: Mutex::new(board), changed: Condvar::new(), on_progress: Box::new(on_progress) });
        for work in [predict, seek] {
            let shared = shared.clone();
            std::thread::spawn(move || work(&shared));
        }
        Self(shared)
    }

    pub fn restart(&self, scene: &Scene, curves: &[Curve], inputs: Arc<InputLog>) {
        self.0.update(|board| {
            board.recording = Arc::new(Recording::new(scene, curves, inputs));
            board.generation += 1;
        });
    }

    /// Checks a scene's expectations once the recording is complete.
    pub fn check(&self, scene: &Scene) {
        self.0.update(|board| board.unchecked = Some(scene.clone()));
    }

    pub fn set_inputs(&self, step: u64, inputs: Inputs) {
        self.0.update(|board| {
            Arc::make_mut(&mut board.recording).set_inputs(step, inputs);
            board.generation += 1;
        });
    }

    pub fn seek(&self, cursor: Cursor) {
        self.0.update(|board| board.cursor = cursor);
    }

    pub fn snapshot(&self) -> Snapshot {
        let board = self.0.lock();
        Snapshot {
            recording: board.recording.clone(),
            still: board.still.clone(),
            report: board.report.clone(),
            is_settled: board.recording.is_complete && !board.needs_seeking() && board.unchecked.is_none(),
        }
    }
}

impl Drop for Prediction {
    fn drop(&mut self) {
        self.0.update(|board| board.is_closed = true);
    }
}

/// A fault in the solver ends the run, not the program.
fn guarded<T>(scene: &Scene, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let fault = |_| {
        Err(Error::new(scene.0.document.name(), "the solver failed on this scene; please report it, with the file"))
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault)
}

fn predict(shared: &Shared) -> Option<()> {
    let mut current = None;
    loop {
        let board = shared.wait_for(|board| !board.recording.is_complete || board.unchecked.is_some())?;
        let (generation, scene) = (board.generation, board.recording.scene.clone());
        if let Some(unchecked) = board.unchecked.clone().filter(|_| board.recording.is_complete) {
            drop(board);
            check(shared, &unchecked, generation);
        } else {
            let (_, mut recorder) = current
                .take()
                .filter(|(own, _)| *own == generation)
                .unwrap_or_else(|| (generation, board.recording.recorder()));
            recorder.stride = board.recording.stride();
            drop(board);
            let start = Instant::now();
            let batch = guarded(&scene, || Ok(recorder.next_batch(&|| start.elapsed() > BATCH_TIME)))
                .unwrap_or_else(Batch::failed);
            current = Some((generation, recorder));
            shared.update(|board| {
                if board.generation == generation {
                    Arc::make_mut(&mut board.recording).append(batch);
                }
            });
        }
        (shared.on_progress)();
    }
}

fn check(shared: &Shared, scene: &Scene, generation: u64) {
    let is_stale = |board: &Board| {
        board.is_closed
            || board.generation != generation
            || !board.unchecked.as_ref().is_some_and(|newest| Arc::ptr_eq(&newest.0, &scene.0))
    };
    let report = guarded(scene, || scene.check_until(&|| is_stale(&shared.lock())));
    shared.update(|board| {
        if !is_stale(board) {
            (board.report, board.unchecked) = (report.ok().map(Arc::new), None);
        }
    });
}

fn seek(shared: &Shared) -> Option<()> {
    // Playing asks for each instant a little after the last, so the runner is kept.
    let mut kept: Option<(u64, Runner)> = None;
    loop {
        let board = shared.wait_for(|board| board.needs_seeking() && board.can_seek())?;
        let (cursor, generation, recording) = (board.cursor, board.generation, &board.recording);
        let (scene, log, step) = (recording.scene.clone(), recording.inputs.clone(), cursor.step(&recording.scene));
        let checkpoint = recording.checkpoint_for(step).cloned();
        drop(board);
        let still = checkpoint.and_then(|checkpoint| {
            let is_nearer = |(own, runner): &(u64, Runner)| {
                *own == generation && (checkpoint.steps..=step).contains(&runner.state.steps)
            };
            let (_, mut runner) = kept
                .take()
                .filter(is_nearer)
                .unwrap_or_else(|| (generation, Runner::resume(&scene, State::clone(&checkpoint))));
            let state = guarded(&scene, || state_at(&mut runner, &log, cursor)).ok()?;
            let still = Still { scene: scene.clone(), state, inputs: runner.inputs.clone(), cursor, generation };
            kept = Some((generation, runner));
            Some(Arc::new(still))
        });
        shared.update(|board| {
            board.sought = Some((cursor, generation));
            board.still = still.or_else(|| board.still.take().filter(|old| old.generation == generation));
        });
        (shared.on_progress)();
    }
}
