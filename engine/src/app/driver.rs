//! Ticks and frames, as both a window and a headless run need them.

use fanlight_render::{
    Cost, Frame, Image, Recording, Rect,
    glam::{UVec2, Vec2},
    internal::{FrameInternal as _, age_text_caches},
};
use web_time::Instant;

use super::{
    input_source::InputSource,
    input_state::InputState,
    offscreen_renderer::OffscreenRenderer,
    options::Options,
    playback::{DueTicks, Playback},
    rollback_check::RollbackCheck,
    space_runtime::{self, SpaceRuntime},
};
#[cfg(feature = "audio")]
use crate::audio::Mixer;
use crate::{
    base::{error::Error, workers::Workers},
    devtools::{
        audit::Audit,
        inspector::Inspector,
        overlay::Diagnostics,
        stats::{Stats, ViewStats},
    },
    game::{Cursor, GameIn},
    input::devices::{InputEvent, Key},
    platform::{target::RenderTarget, termination::Termination},
    views::{fanout::FanOut, layout::PerView},
};

/// Whether this build has the overlay and the inspector. A release build for browsers is much smaller without them.
const HAS_DIAGNOSTICS: bool = cfg!(any(debug_assertions, not(target_family = "wasm")));

/// Owns a game, feeds it input, runs its ticks and records its frames. The caller decides when each happens.
pub(crate) struct Driver<S: SpaceRuntime> {
    pub(crate) game: GameIn<S>,
    pub(crate) input_source: InputSource,
    #[cfg(feature = "audio")]
    pub(crate) mixer: Mixer,
    pub(crate) stats: Stats,
    /// The size of each window or offscreen target, in pixels. There is at least one.
    pub(crate) windows: Vec<UVec2>,
    pub(super) workers: Workers,
    fan_out: FanOut<S>,
    audit: Option<Audit<S>>,
    rollback_check: Option<RollbackCheck<S>>,
    /// The controls of a replay, unless the run is headless.
    playback: Option<Playback<S>>,
    has_devtools: bool,
    /// The overlay and the inspector, while F3 has them switched on.
    diagnostics: Option<Diagnostics<S>>,
    /// The window and the pixel where the mouse last was, for an inspector that is opened later.
    pointer: Option<(usize, Vec2)>,
    /// The number of ticks after which the run stops, from `--ticks`.
    pub(super) last_tick: Option<u64>,
    /// What a game that can go online keeps until its match starts.
    #[cfg(feature = "online")]
    pub(super) prelude: Option<Box<super::online::Prelude<S>>>,
    #[cfg(feature = "online")]
    pub(super) online_match: Option<Box<crate::online::Match<S>>>,
}

impl<S: SpaceRuntime> Driver<S> {
    pub(crate) fn new(
        title: &str,
        options: &Options,
        input_source: InputSource,
        mut game: GameIn<S>,
    ) -> Self {
        space_runtime::install(&mut game);
        game.window_size = options.size;
        game.window.title = title.into();
        game.origins.title = title.into();
        game.window.is_fullscreen = options.fullscreen;
        game.window.size = options.size;
        game.window.vsync = options.gpu.vsync;
        #[cfg(feature = "audio")]
        let mixer = Mixer::install(&mut game);

        Self {
            playback: (input_source.replay.is_some() && !options.headless).then(Playback::new),
            game,
            input_source,
            #[cfg(feature = "audio")]
            mixer,
            stats: Stats::default(),
            windows: vec![options.size; options.windows.count(1)],
            workers: Workers::new(options.threads),
            fan_out: FanOut::new(!options.no_cull),
            audit: options.audit.then(Audit::new),
            rollback_check: options.check_rollback.filter(|&depth| depth > 0).map(RollbackCheck::new),
            has_devtools: options.devtools,
            diagnostics: None,
            pointer: None,
            last_tick: options.ticks,
            #[cfg(feature = "online")]
            prelude: None,
            #[cfg(feature = "online")]
            online_match: None,
        }
    }

    /// Marks the end of setup and starts any recording, unless the run has been cancelled.
    pub(crate) fn start(&mut self, termination: &Termination) -> Result<(), Error> {
        if self.is_cancelled(termination) {
            Ok(())
        } else {
            self.input_source.start_recording(&mut self.game)
        }
    }

    /// Whether the system has asked the program to end before the first tick. Such a run leaves its output files as
    /// they were.
    pub(crate) fn is_cancelled(&self, termination: &Termination) -> bool {
        termination.is_requested() && self.stats.ticks == 0
    }

    /// Whether the game has quit, or its replay has ended.
    pub(crate) fn has_ended(&self) -> bool {
        #[cfg(feature = "online")]
        if let Some(online_match) = &self.online_match {
            return online_match.has_ended();
        }
        self.game.is_quitting() || self.input_source.has_ended()
    }

    /// Whether the game has quit, its replay has ended, or it has run all the ticks that it was given.
    pub(crate) fn is_done(&self) -> bool {
        // A match counts its own ticks, and ends only once they are final.
        #[cfg(feature = "online")]
        if self.online_match.is_some() || self.awaits_match() {
            return self.has_ended();
        }
        self.has_ended() || self.last_tick.is_some_and(|last| self.stats.ticks >= last)
    }

    /// Ends every state, which is where a game saves.
    pub(crate) fn shut_down(&mut self) -> Result<(), Error> {
        #[cfg(feature = "online")]
        self.leave_match();
        #[cfg(feature = "saves")]
        self.end_saves(|_| None);
        self.game.shut_down();
        self.input_source.save_bindings(&self.game);
        self.game.check()
    }

    /// Passes an event to the inspector, and on to the game unless the inspector uses it.
    pub(crate) fn input(&mut self, event: InputEvent) {
        match event {
            InputEvent::Key(Key::F3, true) if HAS_DIAGNOSTICS && self.has_devtools => {
                let open = || {
                    Diagnostics::new(
                        &self.stats,
                        Inspector::new(
                            self.input_source.is_repeatable() || self.game.is_online(),
                            self.pointer,
                        ),
                    )
                };
                self.diagnostics = self.diagnostics.is_none().then(open);
            }
            InputEvent::MouseMoved(window, pixel) => self.pointer = Some((window, pixel)),
            _ => {}
        }

        if let Some(playback) = &mut self.playback {
            playback.input(&event, self.game.tick_rate());
        }

        let is_used = HAS_DIAGNOSTICS
            && self.diagnostics.as_mut().is_some_and(|diagnostics| {
                diagnostics.inspector.input(&event, &mut self.game, &self.windows)
            });
        if !is_used {
            self.input_source.push(event);
        }
    }

    /// Runs the ticks that are due in the time of one. That is one tick, unless the inspector has paused the game or the
    /// keys of a replay say otherwise.
    pub(crate) fn tick(&mut self) -> Result<(), Error> {
        #[cfg(feature = "online")]
        if self.tick_online()? {
            return Ok(());
        }
        if !self.diagnostics.as_mut().is_none_or(|diagnostics| diagnostics.inspector.allows_tick()) {
            return Ok(());
        }

        let due = match self.playback.as_mut().zip(self.input_source.replay.as_mut()) {
            Some((playback, replay)) => playback.due_ticks(&mut self.game, replay)?,
            None => DueTicks { count: 1, is_seeking: false },
        };
        #[cfg(feature = "audio")]
        {
            self.mixer.skips_effects = due.is_seeking;
        }
        for number in 0..due.count {
            if number == 0 || !self.is_done() {
                self.run_tick()?;
            }
        }
        Ok(())
    }

    /// Runs one tick, with its input, sound and audit.
    fn run_tick(&mut self) -> Result<(), Error> {
        self.start_saves(None);
        self.catch_up();
        if let Some((playback, replay)) = self.playback.as_mut().zip(self.input_source.replay.as_mut()) {
            playback.begin_tick(&mut self.game, replay);
        }
        let Self { game, input_source, stats, .. } = self;
        game.check()?;
        let has_reloaded = game.reload_assets();
        age_text_caches();

        let before = self.rollback_check.as_mut().map(|check| check.begin_tick(game)).transpose()?;
        input_source.begin_tick(game, &self.windows)?;
        let input = before.is_some().then(|| InputState::of(game));
        // An asset does not arrive again when its tick is run again, and nor does a step between ticks run. The
        // inspector may have changed anything.
        let is_break = input_source.has_delivered()
            || has_reloaded
            || game.has_steps_between_ticks()
            || self.diagnostics.is_some();
        if let Some(check) = self.rollback_check.as_mut().filter(|_| is_break) {
            check.forget();
        }
        let mut input_result = Ok(());
        let mut replayed = None;
        let times = game.tick(&self.workers, |game| {
            input_result = input_source.after_input(game);
            replayed = (input.is_some() && input_source.replay.is_some()).then(|| game.players.clone());
        });
        input_source.end_tick(game);
        #[cfg(feature = "audio")]
        {
            self.mixer.update(game);
            stats.sounds = self.mixer.sounds();
        }

        stats.ticks += 1;
        stats.count_tick(times, game);

        // A tick cannot stop halfway, so an error in its recording or replay is reported only now.
        input_result?;
        if let (Some(check), Some(before), Some(input), false) =
            (&mut self.rollback_check, before, input, game.is_quitting())
        {
            check.check(game, &self.workers, (before, input, replayed), |game| {
                input_source.end_tick(game);
                #[cfg(feature = "audio")]
                self.mixer.update(game);
            })?;
        }
        self.game.run_steps_between_ticks();
        self.game.check()?;
        self.run_audit()
    }

    pub(super) fn run_audit(&mut self) -> Result<(), Error> {
        for window in 0..self.windows.len() {
            let target = self.target(window);
            if let Some(audit) = &mut self.audit {
                audit.check(&self.game, target)?;
            }
        }
        Ok(())
    }

    /// Returns the game, for a test to change between ticks.
    pub(crate) fn game_mut(&mut self) -> &mut GameIn<S> {
        self.rollback_check.iter_mut().for_each(RollbackCheck::forget);
        &mut self.game
    }

    /// Returns the cursor's mode, which is visible while the debug overlay is open.
    pub(crate) fn cursor(&self) -> Cursor {
        if self.diagnostics.is_some() { Cursor::Visible } else { self.game.cursor() }
    }

    /// Returns the pixels of the text field that the keyboard is typing into, if this window shows one.
    pub(crate) fn typed_field(&self, window: usize) -> Option<Rect> {
        self.game.typed_field(self.target(window))
    }

    /// Applies what has changed since the last tick, including the window's size.
    pub(super) fn catch_up(&mut self) {
        self.game.window_size = self.windows[0];
        self.game.catch_up();
    }

    /// Records the draw lists of one window's views, and uploads them to `frame` if there is one.
    pub(crate) fn record(
        &mut self,
        window: usize,
        fraction: f32,
        mut frame: Option<&mut Frame>,
    ) -> Result<(), Error> {
        self.catch_up();
        self.game.check()?;

        // Real time goes on while the inspector or a key has paused the game, and interpolating would shake the picture.
        let is_paused =
            self.diagnostics.as_ref().is_some_and(|diagnostics| diagnostics.inspector.is_paused())
                || self.playback.as_ref().is_some_and(|playback| playback.is_paused);
        #[cfg(feature = "online")]
        let is_paused =
            self.online_match.as_ref().map_or(is_paused, |online_match| online_match.is_stalled());
        let fraction = if is_paused { 1.0 } else { fraction };
        #[cfg(feature = "online")]
        self.online_match.iter().for_each(|online_match| online_match.show_own_bindings(&mut self.game));

        let target = self.target(window);
        let mut view_frames = self.game.view_frames(target, fraction);

        let mut costs = PerView::new();
        let Stats {
            frames, times, views, shared_shadow_passes, poses, filtered_skies, terrain_patches, ..
        } = &mut self.stats;
        self.fan_out.record(&mut view_frames, &self.workers, |recording, shadows| {
            profiling::scope!("upload");
            let start = Instant::now();
            let cost =
                frame.as_mut().map_or(Ok(Cost::default()), |frame| S::add(frame, recording, shadows))?;
            costs.push(cost);
            times.upload += start.elapsed();
            Ok(())
        })?;

        // A frame's counts are summed over its windows, starting with the first.
        if window == 0 {
            *frames += 1;
            *shared_shadow_passes = 0;
            *poses = 0;
            views.clear();
        }
        for ((view_frame, job), cost) in view_frames.iter().zip(self.fan_out.jobs()).zip(costs) {
            views.resize(views.len().max(view_frame.number + 1), ViewStats::default());
            let view = &mut views[view_frame.number];
            view.visible += job.visible();
            view.commands += job.commands();
            view.draw_calls += cost.draw_calls;
            view.shadow_passes += cost.shadow_passes;

            *shared_shadow_passes += cost.shared_shadow_passes;
            *poses += cost.poses;
            *filtered_skies += cost.filtered_skies;
            *terrain_patches += cost.terrain_patches;
            times.cull += job.cull_time;
            times.record += job.record_time();
        }

        if HAS_DIAGNOSTICS && let Some(diagnostics) = &mut self.diagnostics {
            diagnostics.record(&view_frames, self.fan_out.jobs(), &self.stats, &self.game, target);
        }

        // The overlay goes on after the game's effects, so that they do not distort it.
        let Some(frame) = frame else { return Ok(()) };
        frame.apply(&self.game.effects)?;
        let mut overlay = self.diagnostics.iter().flat_map(Diagnostics::recordings);
        Ok(overlay.try_for_each(|recording| S::add(frame, recording, &[]).map(drop))?)
    }

    /// The recordings of the last frame, in paint order: the views, and then the overlay.
    pub(crate) fn recordings(&self) -> impl Iterator<Item = &Recording<S::List>> {
        let views = self.fan_out.jobs().iter().map(|job| &job.recording);
        views.chain(self.diagnostics.iter().flat_map(Diagnostics::recordings))
    }

    /// Records one window's views into `frame`, runs the game's own passes, and submits the frame.
    pub(crate) fn paint(&mut self, window: usize, mut frame: Frame, fraction: f32) -> Result<(), Error> {
        self.windows[window] = frame.size();
        self.catch_up();

        // A frame takes only one warm-up, which leaves its real views enough shadow maps. The warm-up holds its
        // texture, so it must outlive the submission.
        let warm_up = self.game.warm_ups.pop_front();
        if let Some(warm_up) = &warm_up {
            let add = |recording: &Recording<S::List>, shadows: &[&S::List]| {
                Ok(S::add(&mut frame, recording, shadows).map(drop)?)
            };
            FanOut::new(false).record(&mut warm_up.view_frames(), &self.workers, add)?;
            frame.compile_for_every_target();
        }

        self.record(window, fraction, Some(&mut frame))?;
        self.stats.pipelines = frame.pipelines();
        self.stats.atlas_pages = frame.atlas_pages();
        if self.stats.adapter.is_empty() {
            self.stats.adapter = frame.adapter();
        }

        let start = Instant::now();
        {
            profiling::scope!("submit");
            frame.submit_with(|frame| self.game.passes.iter_mut().for_each(|pass| pass(frame)))?;
        }
        self.stats.times.submit += start.elapsed();

        profiling::finish_frame!();
        Ok(())
    }

    /// Runs `wait`, and counts its time as waiting.
    pub(crate) fn waiting<R>(&mut self, wait: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = wait();
        self.stats.times.wait += start.elapsed();
        result
    }

    /// Paints the last tick exactly as the first window would show it, and reads it back.
    pub(crate) fn screenshot(&mut self, offscreen: &mut OffscreenRenderer) -> Result<Image, Error> {
        offscreen.work(self.windows[0], |target, renderer| {
            self.paint(0, target.begin_frame(renderer)?, 1.0)?;
            Ok(self.waiting(|| target.read(renderer))?)
        })
    }

    fn target(&self, window: usize) -> RenderTarget {
        RenderTarget { size: self.windows[window], window, windows: self.windows.len() }
    }
}
