//! The fan-out: culls and records every view in parallel, and submits the recordings one at a time, in view order.
//!
//! This folder may use `view` and `layout`.

mod job;
mod ordered_jobs;
pub(crate) mod outcome;
mod shadows;

use fanlight_render::Recording;
use rustc_hash::FxHashSet;

pub(crate) use self::job::ViewJob;
use self::{job::Split, shadows::SharedShadows};
use super::view::ViewFrame;
use crate::{
    base::{error::Error, workers::Workers},
    spatial::space::Space,
};

/// With less work than this, counted in objects and commands, waking workers costs more than it saves.
const SMALL_FRAME: usize = 8192;
/// Culling this many moving objects takes about as long as drawing one object.
const TESTS_PER_OBJECT: usize = 8;
/// The fewest objects that are worth handing to a worker.
const SMALLEST_PART: usize = 1024;
/// More parts than workers, so that one slow part does not leave the others idle.
const PARTS_PER_WORKER: usize = 2;

/// Records the views of each frame.
pub(crate) struct FanOut<S: Space> {
    /// A job for each view.
    jobs: Vec<ViewJob<S>>,
    shadows: SharedShadows<S>,
    cull: bool,
    /// The warnings already logged.
    warned: FxHashSet<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Warning {
    Camera(usize),
    Skipped(&'static str),
    Lights,
}

impl<S: Space> FanOut<S> {
    pub(crate) fn new(cull: bool) -> Self {
        Self { jobs: Vec::new(), shadows: SharedShadows::new(), cull, warned: FxHashSet::default() }
    }

    /// The job of each view in the last frame.
    pub(crate) fn jobs(&self) -> &[ViewJob<S>] {
        &self.jobs
    }

    /// Records a frame.
    ///
    /// `submit` receives each view's recording and shadow caster lists, in view order. It runs on any thread, while
    /// other threads record the remaining views.
    pub(crate) fn record(
        &mut self,
        view_frames: &mut [ViewFrame<S>],
        workers: &Workers,
        mut submit: impl FnMut(&Recording<S::List>, &[&S::List]) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        profiling::scope!("fan-out");
        for view_frame in view_frames.iter_mut() {
            view_frame.info.cull = self.cull;
        }
        let split = self.plan(view_frames, workers);
        let pool = split.map_or(Ok(None), |_| workers.pool())?;
        self.jobs.resize_with(view_frames.len(), ViewJob::new);
        self.shadows.begin_frame();
        let mut deliver = |(job, view_frame): (&ViewJob<S>, &ViewFrame<S>)| {
            let recording = job.result(view_frame)?;
            let mut shadows = self.shadows.lists(view_frame, &job.maps, pool.is_some())?;
            shadows.extend(job.own_shadows());
            submit(recording, &shadows)
        };
        let mut views = self.jobs.iter_mut().zip(&*view_frames);
        match pool {
            Some(pool) => pool.install(|| {
                ordered_jobs::run(
                    views,
                    |(job, view_frame)| (job.run(view_frame, split), view_frame),
                    deliver,
                )
            }),
            None => views.try_for_each(|(job, view_frame)| deliver((job.run(view_frame, None), view_frame))),
        }?;

        self.warn(view_frames);
        Ok(())
    }

    /// Decides how to share the frame among workers, from the amount of work in the last frame.
    ///
    /// Returns `None` if the calling thread should record the whole frame.
    fn plan(&self, view_frames: &[ViewFrame<S>], workers: &Workers) -> Option<Split> {
        let objects: usize = self.jobs.iter().map(ViewJob::visible).sum();
        let commands: usize = self.jobs.iter().map(ViewJob::commands).sum();
        let tests: usize = view_frames
            .iter()
            .filter(|view_frame| view_frame.shows_scene())
            .filter_map(|view_frame| view_frame.scene)
            .map(|scene| scene.moving())
            .sum();
        let casters: usize = self.jobs.iter().map(ViewJob::casters).sum();
        let work = objects + commands + casters + tests / TESTS_PER_OBJECT;
        if workers.count() == 1 || work < workers.least(SMALL_FRAME) {
            return None;
        }

        let most_parts = workers.count() * PARTS_PER_WORKER;
        let smallest = workers.least(SMALLEST_PART).max(1);
        Some(Split { objects_per_part: (objects / most_parts).max(smallest), most_parts })
    }

    /// Logs each kind of mistake in the views, the first time that it occurs.
    fn warn(&mut self, view_frames: &[ViewFrame<S>]) {
        for (job, &ViewFrame { number: index, .. }) in self.jobs.iter().zip(view_frames) {
            if job.has_invalid_camera() && self.warned.insert(Warning::Camera(index)) {
                crate::base::warning!(
                    "view {index} shows nothing: its camera is not finite, or its zoom is not above zero or its lens has no picture"
                );
            }
            if let Some(limit) = job.light_limit.filter(|_| self.warned.insert(Warning::Lights)) {
                crate::base::warning!(
                    "view {index} has too many lights, so the least important are dropped: a view can have {limit}"
                );
            }
            for type_name in job.skipping().filter(|&name| self.warned.insert(Warning::Skipped(name))) {
                crate::base::warning!(
                    "{type_name} made a draw call with a NaN or an infinity in it, which is skipped"
                );
            }
        }
    }
}
