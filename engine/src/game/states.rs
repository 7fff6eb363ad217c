//! The stack of states, and the fades between them.

use std::{
    any::{Any, type_name},
    fmt, mem,
};

use fanlight_render::Color;

use super::{GameIn, Phase, state_data::StateEntry};
use crate::{
    base::{capture::Copier, error::GameResult},
    spatial::space::{Space, Space2d},
};

/// A screen of a game, such as the title, a match or the pause menu.
///
/// States form a stack, and only the top one ticks. Each state has its own scenes, views, layout, steps and time scale,
/// which the [`Game`](super::Game) exposes while that state is on top. A state starts empty and sets them up in
/// [`enter`](Self::enter), which is the one required method. They are dropped when the state ends. Only `game.players`
/// and `game.resources` are shared.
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

    /// Runs in each tick while the state is on top, first in [`Phase::Step`], except during a fade out.
    fn step(&mut self, game: &mut GameIn<S>) {
        let _ = game;
    }

    /// Runs when the state is on top again, with the value that the state above it handed back.
    fn resume(&mut self, game: &mut GameIn<S>, reply: Reply) {
        let _ = (game, reply);
    }

    /// Runs once, when the state is popped or replaced or the game ends, before its scenes are unloaded. See
    /// [`Phase::Exit`].
    fn exit(&mut self, game: &mut GameIn<S>) {
        let _ = game;
    }

    /// Whether the state below is still drawn, frozen, under this state's views. The default is `false`.
    fn is_see_through(&self) -> bool {
        false
    }
}

/// The value that a popped state hands to [`State::resume`] of the state below.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Restart;
///
/// fn wants_restart(mut reply: Reply) -> bool {
///     reply.take::<Restart>().is_some()
/// }
/// ```
pub struct Reply {
    pub(super) value: Box<dyn Any>,
    #[cfg(feature = "saves")]
    pub(super) type_name: &'static str,
    copy: fn(&dyn Any, &mut Copier) -> Option<Self>,
}

impl Reply {
    pub(crate) fn new<T: Any>(value: T) -> Self {
        let copy = |value: &dyn Any, copier: &mut Copier| {
            copier.copy::<T>(value.downcast_ref()?, "reply").map(Self::new)
        };
        Self {
            value: Box::new(value),
            #[cfg(feature = "saves")]
            type_name: type_name::<T>(),
            copy,
        }
    }

    /// Returns a copy for a snapshot. A value that is not captured becomes `()`.
    pub(crate) fn copy(&self, copier: &mut Copier) -> Self {
        (self.copy)(&*self.value, copier).unwrap_or_else(|| Self::new(()))
    }

    /// Takes the value out, if it is a `T`. A state that hands nothing back gives `()`.
    pub fn take<T: Any>(&mut self) -> Option<T> {
        if !self.value.is::<T>() {
            return None;
        }

        let Self { value, .. } = mem::replace(self, Self::new(()));
        value.downcast().ok().map(|value| *value)
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").finish_non_exhaustive()
    }
}

/// A state that a snapshot can ask for a copy.
pub(super) trait CopyState<S: Space>: State<S> {
    /// Returns `None` if the state's type is not captured. A state cannot be left out.
    fn copy(&self, copier: &mut Copier) -> Option<BoxedState<S>>;

    /// Returns the name of the state's type, and the state with that type erased.
    fn as_any(&self) -> (&'static str, &dyn Any);
}

pub(super) type BoxedState<S> = Box<dyn CopyState<S>>;

impl<S: Space, T: State<S>> CopyState<S> for T {
    fn copy(&self, copier: &mut Copier) -> Option<BoxedState<S>> {
        let Some(copy) = copier.rule::<T>() else {
            copier.missing.push(format!("the state {}", type_name::<T>()));
            return None;
        };
        Some(Box::new(copy(self, copier)))
    }

    fn as_any(&self) -> (&'static str, &dyn Any) {
        (type_name::<T>(), self)
    }
}

/// Work that is done in its turn among the changes of state.
type Call<S> = std::rc::Rc<dyn Fn(&mut GameIn<S>)>;

pub(super) enum StateAction<S: Space> {
    Push(BoxedState<S>),
    Replace(BoxedState<S>),
    Pop(Reply),
    /// Saves the game, or loads one, which counts as a change of state.
    #[cfg_attr(not(feature = "saves"), expect(dead_code))]
    Call {
        call: Call<S>,
        /// The slot that is saved to. `None` for a load.
        slot: Option<String>,
    },
}

/// A requested change to the stack, and the fade that must cover the screen first.
pub(super) struct StateChange<S: Space> {
    pub(super) action: StateAction<S>,
    pub(super) fade: Option<Fade>,
}

impl<S: Space> StateChange<S> {
    pub(super) fn changes_state(&self) -> bool {
        self.slot().is_none()
    }

    /// Returns the slot, if this is a save.
    fn slot(&self) -> Option<&str> {
        if let StateAction::Call { slot, .. } = &self.action { slot.as_deref() } else { None }
    }

    pub(super) fn copy(&self, copier: &mut Copier) -> Option<Self> {
        let action = match &self.action {
            StateAction::Push(state) => StateAction::Push(state.copy(copier)?),
            StateAction::Replace(state) => StateAction::Replace(state.copy(copier)?),
            StateAction::Pop(reply) => StateAction::Pop(reply.copy(copier)),
            StateAction::Call { call, slot } => StateAction::Call { call: call.clone(), slot: slot.clone() },
        };
        Some(Self { action, fade: self.fade })
    }
}

/// A fade to a color and back.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fade {
    color: Color,
    seconds: f32,
    /// Goes from 0 to 1 as the color covers the screen, and on to 2 as it clears.
    progress: f32,
}

impl Fade {
    pub(super) fn color(&self) -> Color {
        self.color.faded(1.0 - (self.progress - 1.0).abs())
    }
}

/// # States
///
/// Changes of state are made when the tick ends, in the order they were requested. A change that is requested during a
/// fade out is ignored, so a step that keeps asking changes state only once.
///
/// The bottom of the stack is what the game's setup built. Popping it ends the game.
impl<S: Space> GameIn<S> {
    /// Puts `state` on top of the current state.
    pub fn push_state(&mut self, state: impl State<S>) {
        self.request(StateAction::Push(Box::new(state)));
    }

    /// Puts `state` in place of the current state.
    pub fn replace_state(&mut self, state: impl State<S>) {
        self.request(StateAction::Replace(Box::new(state)));
    }

    /// Ends the current state, and resumes the one below.
    pub fn pop_state(&mut self) {
        self.pop_state_with(());
    }

    /// Ends the current state, and passes `reply` to [`State::resume`] of the state below.
    pub fn pop_state_with(&mut self, reply: impl Any) {
        self.pop_state_replying(Reply::new(reply));
    }

    pub(crate) fn pop_state_replying(&mut self, reply: Reply) {
        self.request(StateAction::Pop(reply));
    }

    /// Makes the next requested change of state fade the screen to `color` and back, in `seconds` of real time
    /// altogether, as in `game.fading(Color::BLACK, 0.5).pop_state()`.
    pub fn fading(&mut self, color: Color, seconds: f32) -> &mut Self {
        self.next_fade =
            (seconds.is_finite() && seconds > 0.0).then_some(Fade { color, seconds, progress: 0.0 });
        self
    }

    /// Returns the nearest state of type `T`, from the top of the stack down. A state is not found while one of its own
    /// methods is running. A step or a handler can read its state's fields this way, with no closure.
    pub fn state<T: State<S>>(&self) -> Option<&T> {
        let stack = [&self.top].into_iter().chain(self.covered.iter().rev().map(|entry| &entry.data));
        stack.filter_map(|data| data.state.as_ref()).find_map(|state| state.as_any().1.downcast_ref())
    }

    /// Whether a change of state has been requested and is still to be made.
    pub fn is_changing_state(&self) -> bool {
        self.changes.iter().any(StateChange::changes_state)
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

    /// Calls `call` with the top state's object, if it has one. The object is moved out meanwhile, so that it can
    /// borrow the game.
    pub(super) fn with_state(&mut self, call: impl FnOnce(&mut dyn State<S>, &mut Self)) {
        if let Some(mut state) = self.top.state.take() {
            call(state.as_mut(), self);
            self.top.state = Some(state);
        }
    }

    pub(super) fn advance_fade(&mut self) {
        let Some(fade) = &mut self.fade else { return };

        // The fade stops at 1 for a tick, so that the change of state is never seen.
        let limit = if fade.progress < 1.0 { 1.0 } else { 2.0 };
        fade.progress = (fade.progress + 2.0 / (fade.seconds * self.tick_rate as f32)).min(limit);

        self.fade.take_if(|fade| fade.progress == 2.0);
    }

    /// Makes the requested changes of state, up to the first that must wait for a fade.
    pub(super) fn finish_changes(&mut self) {
        self.next_fade = None;
        self.finish_state();

        while !self.is_fading_out() && !self.holds_changes && self.failure.is_none() {
            let Some(StateChange { action, fade }) = self.changes.pop_front() else { return };

            // The change goes back in the queue until its fade has covered the screen.
            if let Some(fade) = fade {
                // If an earlier fade is still clearing, the new one starts from its opacity. It must start below 1 to
                // count as a fade out.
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
                StateAction::Call { call, .. } => call(self),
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

    /// Brings the top state's scenes and players up to date.
    fn finish_state(&mut self) {
        self.finish_loads();
        // The handlers may have spawned objects or loaded scenes.
        if self.dispatch_joins() {
            self.finish_loads();
        }
    }

    /// Ends every state, from the top down.
    pub(crate) fn shut_down(&mut self) {
        self.catch_up();
        self.quit();
        self.is_between_ticks = false;

        while let Some(below) = self.covered.pop() {
            self.leave(Some(below));
        }
        self.leave(None);
        self.changes.clear();
    }

    /// Puts an empty entry on top, and returns the entry that was on top.
    fn open_state_entry(&mut self) -> StateEntry<S> {
        let entry = StateEntry::new(self.new_scene());
        self.swap_state_entry(entry)
    }

    fn enter(&mut self, mut state: BoxedState<S>) {
        match state.enter(self) {
            Ok(()) => self.top.state = Some(state),
            Err(error) => {
                // Whatever the state has half built must not run.
                self.open_state_entry();
                self.fail(error);
            }
        }
    }

    /// Ends the top state, and puts `next` or an empty entry in its place.
    fn leave(&mut self, next: Option<StateEntry<S>>) {
        self.with_state(|state, game| state.exit(game));
        self.run_steps(Phase::Exit);

        let ended = match next {
            Some(next) => self.swap_state_entry(next),
            None => self.open_state_entry(),
        };

        ended.scene.unload();
        ended.data.named.into_iter().for_each(|(_, scene)| scene.unload());
    }
}

/// Saves and loads, which take their turns among the changes of state.
#[cfg(feature = "saves")]
impl<S: Space> GameIn<S> {
    /// Calls `save` when the tick ends, after the changes of state that have been requested so far.
    pub(crate) fn request_save(&mut self, slot: &str, save: Call<S>) {
        let action = StateAction::Call { call: save, slot: Some(slot.into()) };
        self.changes.push_back(StateChange { action, fade: None });
    }

    /// Calls `load` as a change of state.
    pub(crate) fn request_load(&mut self, load: Call<S>) {
        self.request(StateAction::Call { call: load, slot: None });
    }

    pub(crate) fn is_save_requested(&self, slot: &str) -> bool {
        self.changes.iter().any(|change| change.slot() == Some(slot))
    }

    pub(crate) fn cancel_saves(&mut self, slot: &str) {
        self.changes.retain(|change| change.slot() != Some(slot));
    }

    /// Drops the changes of state that are waiting for a fade, and the fade.
    pub(crate) fn cancel_changes(&mut self) {
        self.changes.retain(|change| !change.changes_state());
        self.fade = None;
    }

    /// Lets the saves that are waiting behind a fade go ahead, in a game that is about to end.
    pub(crate) fn skip_fades_before_saves(&mut self) {
        if self.is_fading_out() && !self.changes.iter().all(StateChange::changes_state) {
            self.changes.iter_mut().for_each(|change| change.fade = None);
            self.fade = None;
        }
    }
}
