//! The stack of states, and the fades between them.

use std::any::Any;

use fanlight_render::Color;

use super::{GameIn, Phase, state_data::StateEntry};
use crate::{
    base::error::GameResult,
    spatial::space::{Space, Space2d},
};

/// One screen of a game: the title, a match, the pause menu.
///
/// States form a stack, and only the top one ticks. Each has scenes, views, a layout, steps and a time scale
/// of its own, which are what the [`Game`](super::Game) shows while it is on top. It starts with none, sets
/// them up in [`enter`](Self::enter), and they go when it does. Only `game.players` and
/// `game.resources` are shared.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Pause;
///
/// impl State for Pause {
///     fn enter(&mut self, game: &mut Game) -> GameResult {
///         let label = |_: &Scene, list: &mut DrawList| list.text("Paused", vec2(40.0, 40.0), 32.0, Color::WHITE);
///         game.views.push(View::overlay(label).with_background(Color::BLACK.faded(0.6)));
///         Ok(())
///     }
///
///     fn step(&mut self, game: &mut Game) {
///         if game.players.who_pressed(Button::PAUSE).is_some() {
///             game.pop_state();
///         }
///     }
///
///     fn is_see_through(&self) -> bool {
///         true
///     }
/// }
/// ```
pub trait State<S: Space = Space2d>: 'static {
    /// Runs once, when the state has been put on top.
    ///
    /// # Errors
    /// An error ends the game, as [`fail`](GameIn::fail) does. The state then gets no [`exit`](Self::exit).
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult;

    /// Runs in each tick while it is on top, first in [`Phase::Step`]. It does not run during a fade out.
    fn step(&mut self, game: &mut GameIn<S>) {
        let _ = game;
    }

    /// Runs when it is on top again, with whatever the state above it handed back.
    fn resume(&mut self, game: &mut GameIn<S>, reply: Reply) {
        let _ = (game, reply);
    }

    /// Runs once, when it is popped or replaced or the game ends, before its scenes are unloaded. See [`Phase::Exit`].
    fn exit(&mut self, game: &mut GameIn<S>) {
        let _ = game;
    }

    /// Whether the state below is still drawn, standing still, under this one's views.
    fn is_see_through(&self) -> bool {
        false
    }
}

/// What a state handed back as it was popped.
#[derive(Debug)]
pub struct Reply(Box<dyn Any>);

impl Reply {
    pub(crate) fn new(value: impl Any) -> Self {
        Self(Box::new(value))
    }

    /// The value, if it is a `T`. A state that hands nothing back gives `()`.
    pub fn take<T: Any>(&mut self) -> Option<T> {
        self.0
            .is::<T>()
            .then(|| std::mem::replace(&mut self.0, Box::new(())))?
            .downcast()
            .ok()
            .map(|value| *value)
    }
}

enum StateAction<S: Space> {
    Push(Box<dyn State<S>>),
    Replace(Box<dyn State<S>>),
    Pop(Reply),
}

pub(super) struct StateChange<S: Space> {
    action: StateAction<S>,
    fade: Option<Fade>,
}

#[derive(Clone, Copy)]
pub(super) struct Fade {
    color: Color,
    seconds: f32,
    /// From 0 to 1 as it covers the screen, and on to 2 as it clears.
    progress: f32,
}

impl Fade {
    pub(super) fn color(&self) -> Color {
        self.color.faded(1.0 - (self.progress - 1.0).abs())
    }
}

/// # States
///
/// Changes are made when the tick ends, in the order they were asked for. One that is asked for during a
/// fade out is ignored, so a step that keeps asking changes state only once.
///
/// The bottom of the stack is what the game's setup built. Popping it ends the game.
impl<S: Space> GameIn<S> {
    /// Puts `state` on top of the present one.
    pub fn push_state(&mut self, state: impl State<S>) {
        self.request(StateAction::Push(Box::new(state)));
    }

    /// Puts `state` in place of the present one.
    pub fn replace_state(&mut self, state: impl State<S>) {
        self.request(StateAction::Replace(Box::new(state)));
    }

    /// Ends the present state, and resumes the one below.
    pub fn pop_state(&mut self) {
        self.pop_state_with(());
    }

    /// As [`pop_state`](Self::pop_state), handing `reply` to the state below.
    pub fn pop_state_with(&mut self, reply: impl Any) {
        self.pop_state_replying(Reply::new(reply));
    }

    pub(crate) fn pop_state_replying(&mut self, reply: Reply) {
        self.request(StateAction::Pop(reply));
    }

    /// Makes the change that is asked for next fade the screen to `color` and back, in `seconds` of real time altogether, as
    /// in `game.fading(Color::BLACK, 0.5).pop_state()`.
    pub fn fading(&mut self, color: Color, seconds: f32) -> &mut Self {
        self.next_fade =
            (seconds.is_finite() && seconds > 0.0).then_some(Fade { color, seconds, progress: 0.0 });
        self
    }

    /// Whether a change has been asked for, and is still to be made.
    pub fn is_changing_state(&self) -> bool {
        !self.changes.is_empty()
    }

    /// Whether the screen is fading out on the way to another state.
    pub fn is_fading_out(&self) -> bool {
        self.fade.is_some_and(|fade| fade.progress < 1.0)
    }

    fn request(&mut self, action: StateAction<S>) {
        let fade = self.next_fade.take();
        if !self.is_fading_out() {
            self.changes.push_back(StateChange { action, fade });
        }
    }

    pub(super) fn with_state(&mut self, call: impl FnOnce(&mut dyn State<S>, &mut Self)) {
        if let Some(mut state) = self.top.state.take() {
            call(state.as_mut(), self);
            self.top.state = Some(state);
        }
    }

    pub(super) fn advance_fade(&mut self) {
        let Some(fade) = &mut self.fade else { return };
        // It stops at 1 for a tick, so that the change is never seen.
        let limit = if fade.progress < 1.0 { 1.0 } else { 2.0 };
        fade.progress = (fade.progress + 2.0 / (fade.seconds * self.tick_rate as f32)).min(limit);
        self.fade.take_if(|fade| fade.progress == 2.0);
    }

    /// Makes the changes that have been asked for, as far as the first that must wait for a fade.
    pub(super) fn finish_changes(&mut self) {
        self.next_fade = None;
        self.finish_state();
        while !self.is_fading_out() && self.failure.is_none() {
            let Some(StateChange { action, fade }) = self.changes.pop_front() else { return };
            if let Some(fade) = fade {
                let progress = self.fade.map_or(0.0, |clearing| (2.0 - clearing.progress).min(0.99));
                self.fade = Some(Fade { progress, ..fade });
                return self.changes.push_front(StateChange { action, fade: None });
            }
            match action {
                StateAction::Push(state) => {
                    let below = self.open_state_entry();
                    self.covered.push(below);
                    self.enter(state);
                }
                StateAction::Replace(state) => {
                    self.leave(None);
                    self.enter(state);
                }
                StateAction::Pop(reply) => match self.covered.pop() {
                    Some(below) => {
                        self.leave(Some(below));

                        self.with_state(|state, game| state.resume(game, reply));
                    }
                    None => self.quit(),
                },
            }
            self.finish_state();
        }
    }

    fn finish_state(&mut self) {
        self.finish_loads();
        if self.dispatch_joins() {
            self.finish_loads();
        }
    }

    /// Ends every state, from the top down.
    pub(crate) fn shut_down(&mut self) {
        self.catch_up();
        self.quit();
        while let Some(below) = self.covered.pop() {
            self.leave(Some(below));
        }
        self.leave(None);
        self.changes.clear();
    }

    /// Puts an empty stage on top, and returns the one that was.
    fn open_state_entry(&mut self) -> StateEntry<S> {
        let entry = StateEntry::new(self.new_scene());
        self.swap_state_entry(entry)
    }

    fn enter(&mut self, mut state: Box<dyn State<S>>) {
        match state.enter(self) {
            Ok(()) => self.top.state = Some(state),
            Err(error) => {
                // What it has half built must not run.
                self.open_state_entry();
                self.fail(error);
            }
        }
    }

    /// Ends the top state, and puts `next` or an empty stage in its place.
    fn leave(&mut self, next: Option<StateEntry<S>>) {
        self.with_state(|state, game| state.exit(game));
        self.run_steps(Phase::Exit);
        let ended = match next {
            Some(next) => self.swap_state_entry(next),
            None => self.open_state_entry(),
        };
        ended.scene.unload();
        ended.rest.named.into_iter().for_each(|(_, scene)| scene.unload());
    }
}
