//! Culls and records every view at once, and hands the results to one thread in view order.

mod audit;
mod job;
mod outcome;
mod shadows;

use std::{num::NonZeroUsize, thread};

use fanlight_render::Recording;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use rustc_hash::FxHashSet;

pub(crate) use self::{audit::Audit, job::ViewJob};
use self::{job::Split, shadows::SharedShadows};
use crate::{Error, space::Space, view::Shot};

/// With less work than this, counted in objects and commands, waking workers costs more than it saves.
const SMALL_FRAME: usize = 8192;
/// Testing this many movers takes about as long as drawing one object.
const TESTS_PER_OBJECT: usize = 8;
/// A part this small is not worth a worker's while.
const SMALLEST_PART: usize = 1024;
/// More parts than workers, so that one slow part does not leave the others idle.
const PARTS_PER_WORKER: usize = 2;

pub(crate) struct FanOut<S: Space> {
    /// One for each view. They keep their buffers from frame to frame.
    jobs: Vec<ViewJob<S>>,
    shadows: SharedShadows<S>,
    /// Started when a frame first needs it.
    pool: Option<ThreadPool>,
    workers: usize,
    /// Whether the workers were asked for, and so are used on small frames too.
    insist: bool,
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
    /// With no count of `threads`, it has one for each core.
    pub(crate) fn new(threads: Option<NonZeroUsize>, cull: bool) -> Self {
        let workers = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Self {
            jobs: Vec::new(),
            shadows: SharedShadows::new(),
            pool: None,
            workers,
            insist: threads.is_some(),
            cull,
            warned: FxHashSet::default(),
        }
    }

    /// The views of the last frame.
    pub(crate) fn jobs(&self) -> &[ViewJob<S>] {
        &self.jobs
    }

    /// Records a frame, and hands its shots back. `submit` gets each in order with its shadows, on this thread, while workers
    /// record the rest.
    pub(crate) fn record<'a>(
        &mut self,
        mut shots: Vec<Shot<'a, S>>,
        mut submit: impl FnMut(&Recording<S::List>, &[&S::List]) -> Result<(), Error>,
    ) -> Result<Vec<Shot<'a, S>>, Error> {
        shots.iter_mut().for_each(|shot| shot.info.cull = self.cull);
        let split = self.plan(&shots);
        self.jobs.resize_with(shots.len(), ViewJob::new);
        self.shadows.begin_frame();
        if split.is_some() && self.pool.is_none() {
            self.pool = Some(start_workers(self.workers)?);
        }
        let workers = self.pool.as_ref().zip(split);
        let mut deliver = |job: &ViewJob<S>, shot: &Shot<S>| {
            let recording = job.result(shot)?;
            let mut shadows = self.shadows.lists(shot, &job.maps, workers.map(|(pool, _)| pool))?;
            shadows.extend(job.own_shadows());
            submit(recording, &shadows)
        };
        if let Some((pool, split)) = workers {
            run_on_workers(pool, &mut self.jobs, &shots, split, deliver)?;
        } else {
            self.jobs
                .iter_mut()
                .zip(&shots)
                .try_for_each(|(job, shot)| deliver(job.run(shot, None), shot))?;
        }
        self.warn(&shots);
        Ok(shots)
    }

    /// How to share the frame among workers, or `None` to record it here. The last frame is the guide.
    fn plan(&self, shots: &[Shot<S>]) -> Option<Split> {
        let objects: usize = self.jobs.iter().map(ViewJob::visible).sum();
        let commands: usize = self.jobs.iter().map(ViewJob::commands).sum();
        let tests: usize = shots
            .iter()
            .filter(|shot| shot.shows_scene())
            .filter_map(|shot| shot.scene)
            .map(|scene| scene.moving())
            .sum();
        let casters: usize = self.jobs.iter().map(ViewJob::casters).sum();
        let work = objects + commands + casters + tests / TESTS_PER_OBJECT;
        if self.workers == 1 || (work < SMALL_FRAME && !self.insist) {
            return None;
        }
        let most_parts = self.workers * PARTS_PER_WORKER;
        let smallest = if self.insist { 1 } else { SMALLEST_PART };
        Some(Split { objects_per_part: (objects / most_parts).max(smallest), most_parts })
    }

    fn warn(&mut self, shots: &[Shot<S>]) {
        for (job, &Shot { number: index, .. }) in self.jobs.iter().zip(shots) {
            if job.is_blind() && self.warned.insert(Warning::Camera(index)) {
                log::warn!(
                    "view {index} shows nothing: its camera is not finite, or its zoom is not above zero or its lens has no picture"
                );
            }
            if let Some(limit) = job.light_limit.filter(|_| self.warned.insert(Warning::Lights)) {
                log::warn!(
                    "view {index} has too many lights, so the least important are dropped: a view can have {limit}"
                );
            }
            for type_name in job.skipping().filter(|&name| self.warned.insert(Warning::Skipped(name))) {
                log::warn!("{type_name} made a draw call with a NaN or an infinity in it, which is skipped");
            }
        }
    }
}

fn start_workers(count: usize) -> Result<ThreadPool, Error> {
    let builder =
        ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("fanlight-{index}"));
    builder.build().map_err(|cause| Error::Workers { count, cause: cause.to_string() })
}

fn run_on_workers<S: Space>(
    pool: &ThreadPool,
    jobs: &mut [ViewJob<S>],
    shots: &[Shot<S>],
    split: Split,
    mut deliver: impl FnMut(&ViewJob<S>, &Shot<S>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (finished, arrivals) = crossbeam_channel::bounded(jobs.len());
    let mut waiting = vec![None; jobs.len()];
    pool.in_place_scope(|scope| {
        // The sender goes with the work, so the loop below ends however the work does.
        scope.spawn(move |_| {
            jobs.par_iter_mut().enumerate().with_max_len(1).for_each(|(index, job)| {
                // This fails only once an earlier view has failed, and nothing more is wanted.
                let _ = finished.send((index, job.run(&shots[index], Some(split))));
            });
        });
        let mut next = 0;
        for (index, job) in arrivals {
            waiting[index] = Some(job);
            while let Some(&Some(job)) = waiting.get(next) {
                deliver(job, &shots[next])?;
                next += 1;
            }
        }
        Ok(())
    })
}
