//! Ticks and frames, as both a window and a headless run need them.

use std::time::Instant;

use fanlight_render::{Frame, Image, Offscreen, Recording, Renderer, glam::UVec2};

use super::{Options, Stats, ViewStats};
use crate::{
    Error, Game,
    fanout::{Audit, FanOut},
    space::Space2d,
};

pub(super) struct Driver {
    pub(super) game: Game,
    pub(super) stats: Stats,
    /// The target's size in pixels.
    pub(super) size: UVec2,
    fan_out: FanOut<Space2d>,
    audit: Option<Audit<Space2d>>,
    last_tick: Option<u64>,
}

impl Driver {
    pub(super) fn new(options: &Options, seed: u64) -> Self {
        Self {
            game: Game::new(seed),
            stats: Stats::default(),
            size: options.size,
            fan_out: FanOut::new(options.threads, !options.no_cull),
            audit: options.audit.then(Audit::new),
            last_tick: options.ticks,
        }
    }

    /// Whether the game has quit, or has run all the ticks it was given.
    pub(super) fn is_done(&self) -> bool {
        self.game.is_quitting() || self.last_tick.is_some_and(|last| self.game.ticks() >= last)
    }

    pub(super) fn tick(&mut self) -> Result<(), Error> {
        let times = self.game.tick();
        self.stats.ticks += 1;
        self.stats.times.update += times.update;
        self.stats.times.settle += times.settle;
        self.audit.as_mut().map_or(Ok(()), |audit| audit.check(&self.game, self.size))
    }

    /// Records a frame, passing each view to `submit`, which returns its number of draw calls.
    pub(super) fn record(
        &mut self,
        fraction: f32,
        mut submit: impl FnMut(&Recording) -> Result<usize, Error>,
    ) -> Result<(), Error> {
        self.game.catch_up();
        let Stats { frames, times, views, .. } = &mut self.stats;
        views.clear();
        self.fan_out.record(&self.game, self.size, fraction, |recording| {
            let start = Instant::now();
            views.push(ViewStats { draw_calls: submit(recording)?, ..ViewStats::default() });
            times.upload += start.elapsed();
            Ok(())
        })?;
        *frames += 1;
        for (view, job) in views.iter_mut().zip(self.fan_out.jobs()) {
            (view.visible, view.commands) = (job.visible(), job.commands());
            times.cull += job.cull_time;
            times.record += job.record_time();
        }
        Ok(())
    }

    /// The views of the last frame.
    pub(super) fn recordings(&self) -> impl Iterator<Item = &Recording> {
        self.fan_out.jobs().iter().map(|job| &job.recording)
    }

    pub(super) fn paint(&mut self, mut frame: Frame, fraction: f32) -> Result<(), Error> {
        self.size = frame.size();
        self.record(fraction, |recording| Ok(frame.add(recording)?))?;
        let start = Instant::now();
        frame.submit()?;
        self.stats.times.submit += start.elapsed();
        Ok(())
    }

    /// Runs `wait`, and counts its time as waiting.
    pub(super) fn waiting<R>(&mut self, wait: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = wait();
        self.stats.times.wait += start.elapsed();
        result
    }

    /// Paints the last tick exactly, away from any window, and reads it back.
    pub(super) fn screenshot(&mut self, renderer: &mut Renderer) -> Result<Image, Error> {
        let target = Offscreen::new(renderer, self.size)?;
        self.paint(target.begin_frame(renderer)?, 1.0)?;
        Ok(self.waiting(|| target.read(renderer))?)
    }
}
