//! The order of a tick.

use std::{mem, time::Duration};

use web_time::Instant;

use super::GameIn;
use crate::{
    base::workers::Workers,
    scene::{SceneIn, Turn},
    spatial::space::Space,
    views::view::{self, ViewIn},
};

/// The point in a tick at which a step runs. The phases are listed in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Phase {
    /// The phase in which bots set their controls. Input from people has already been read.
    Input,
    /// The phase for the game's own rules, just before the objects are updated.
    Step,
    /// Runs after the objects are updated. Skipped while the game is paused, as the objects are.
    Animation,
    /// Runs after animation. Skipped while the game is paused.
    Physics,
    /// The phase for cameras and HUD state, once everything has moved.
    Late,
    /// Not part of a tick: runs once, when the step's state ends or the game does. A game that ends with an error runs
    /// this phase only if the error came from the graphics device.
    Exit,
}

/// How long the two halves of a tick took.
pub(crate) struct TickTimes {
    /// Time in the game's own code: its steps and its objects' updates.
    pub(crate) update: Duration,
    /// Time that the engine then took to apply the changes, and to measure and index what had moved.
    pub(crate) settle: Duration,
}

impl<S: Space> GameIn<S> {
    /// Runs one tick of the top state. Call [`catch_up`](Self::catch_up) first.
    ///
    /// `after_input` is called once the bots have set their controls, to record or replay what they did.
    pub(crate) fn tick(&mut self, workers: &Workers, after_input: impl FnOnce(&mut Self)) -> TickTimes {
        profiling::scope!("tick");
        let start = Instant::now();

        self.is_between_ticks = false;

        // 1. Begin. Scenes run in game time, which can be slowed or paused, and views run in real time.
        let dt = self.top.time_scale / self.tick_rate as f32;
        let real_seconds = self.tick_seconds();
        self.scenes_mut().for_each(|scene| scene.begin_tick(dt));
        self.views.iter_mut().for_each(|view| view.begin_tick(real_seconds));
        self.top.is_running = true;

        // 2. Input. Each `dispatch_joins` also copies the input into the scenes: first what people did, and then
        // what the bots did, who may also have been seated or removed meanwhile.
        self.dispatch_joins();
        self.run_steps(Phase::Input);
        after_input(self);
        self.dispatch_joins();

        // 3. The game's rules. They run during a pause too, or nothing could end the pause.
        if !self.is_fading_out() {
            self.with_state(|state, game| state.step(game));
        }
        self.run_steps(Phase::Step);

        // 4. The simulation, unless the game is paused: objects, animation, physics, and the objects that update late.
        if dt > 0.0 {
            self.scenes_mut().for_each(|scene| scene.update_objects(workers));
            self.scenes_mut().for_each(|scene| scene.update_in_turn(Turn::Animation, workers));
            self.scenes_mut().for_each(SceneIn::advance_tweens);
            self.run_steps(Phase::Animation);
            self.scenes_mut().for_each(|scene| scene.update_in_turn(Turn::Posing, workers));
            self.scenes_mut().for_each(|scene| scene.update_in_turn(Turn::Reaching, workers));
            self.run_steps(Phase::Physics);
            self.scenes_mut().for_each(|scene| scene.update_in_turn(Turn::Settling, workers));
            self.scenes_mut().for_each(|scene| scene.update_in_turn(Turn::Late, workers));
        }

        // 5. World transforms, which cameras need in order to follow nodes. Their time counts as settling.
        let propagation_start = Instant::now();
        self.scenes_mut().for_each(SceneIn::propagate);
        let propagation_time = propagation_start.elapsed();

        // 6. Cameras, and then the late steps, which can adjust them.
        self.apply_view_changes();
        self.for_views(ViewIn::aim);
        self.run_steps(Phase::Late);
        let update = start.elapsed() - propagation_time;

        // 7. Settle: add and remove the objects that were asked for, update the index, and move the panes.
        self.share_views();
        self.scenes_mut().for_each(|scene| scene.end_tick(workers));
        self.for_views(ViewIn::catch_up);
        self.advance_splits(real_seconds);
        self.top.glide.advance(real_seconds);
        self.ticks += 1;

        // 8. Change scenes and states, last, so that a whole tick belongs to one state.
        self.advance_fade();
        self.catch_up();
        self.is_between_ticks = true;

        TickTimes { update, settle: start.elapsed() - update }
    }

    /// Applies the changes that wait for the end of a tick, or were made between two ticks, as the game's setup is.
    pub(crate) fn catch_up(&mut self) {
        let was_between_ticks = mem::replace(&mut self.is_between_ticks, false);
        self.apply_view_changes();
        self.finish_changes();
        self.is_between_ticks = was_between_ticks;

        self.for_views(ViewIn::catch_up);
        self.hide_remote_views();
        if !self.origins.is_rerun {
            self.top.split.catch_up(&self.views, &self.layout, self.window_size);
        }
        self.share_views();
        if self.layout.glide > 0.0 {
            self.top.glide.head_for(view::roster(&self.views, &self.layout));
        } else {
            self.top.glide.clear();
        }

        self.fade_view = self.fade.map(|fade| ViewIn::overlay(view::blank_hud).with_background(fade.color()));
    }

    /// The length of a tick, in seconds of real time.
    pub(crate) fn tick_seconds(&self) -> f32 {
        (self.tick_rate as f32).recip()
    }

    /// Runs the top state's steps for `phase`, and then the global ones.
    pub(super) fn run_steps(&mut self, phase: Phase) {
        self.call_each(|game| &mut game.top.steps[phase as usize], |step, game| step.borrow_mut()(game));
        self.call_each(|game| &mut game.global_steps[phase as usize], |step, game| step.borrow_mut()(game));
    }

    /// Calls each callback in one of the game's own lists. Callbacks that are added meanwhile first run the next time.
    pub(super) fn call_each<T>(
        &mut self,
        list: impl Fn(&mut Self) -> &mut Vec<T>,
        call: impl Fn(&mut T, &mut Self),
    ) {
        // The list is moved out, because each callback borrows the whole game.
        let mut callbacks = mem::take(list(self));
        callbacks.iter_mut().for_each(|callback| call(callback, self));

        let added = mem::replace(list(self), callbacks);
        list(self).extend(added);
    }
}
