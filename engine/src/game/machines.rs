//! What a game does differently when its seats are on several machines.

use super::GameIn;
#[cfg(feature = "online")]
use crate::input::players::{InputChanges, Players};
use crate::{
    platform::journal::{Effect, Journal},
    spatial::space::Space,
    views::view::{Place, ViewIn},
};

/// The name of the recorded value that a game has if it can go online.
pub(crate) const CAN_GO_ONLINE: &str = "fanlight online";

/// # Online
///
/// These methods work in any game. One that is not online has one machine, and every tick is confirmed at once.
impl<S: Space> GameIn<S> {
    /// Whether the game can start an online match: it was started by `App::run_online`, and is not in a match already.
    pub fn can_go_online(&self) -> bool {
        self.origins.values.contains(CAN_GO_ONLINE) && !self.is_online()
    }

    /// Whether the game is an online match, or the replay of one. The answer is known in setup.
    pub fn is_online(&self) -> bool {
        self.players.is_online()
    }

    /// Returns the number of machines that the match began with.
    pub fn machines(&self) -> usize {
        self.players.machine_count()
    }

    /// Whether the player in `seat` is at another machine. The answer differs between machines, so use it only for what is
    /// shown or heard, or in what is done [when confirmed](Self::when_confirmed).
    pub fn is_remote(&self, seat: usize) -> bool {
        self.players.is_remote(seat)
    }

    /// Calls `act` once this tick can no longer be undone, and never if it is undone. Use it for whatever reaches outside
    /// the game, such as printing or unlocking an achievement. Settings files and saved games wait by themselves.
    pub fn when_confirmed(&self, act: impl FnOnce() + Send + 'static) {
        if let Some(Effect::Call(act)) =
            Journal::defer(self.origins.journal.as_ref(), Effect::Call(Box::new(act)))
        {
            act();
        }
    }

    /// Ends the game for the player in `seat`. Offline that is [`quit`](Self::quit). Online, the player's machine leaves the
    /// match and its program ends, while the other machines play on.
    pub fn quit_for(&mut self, seat: usize) {
        if !self.is_online() {
            self.quit();
        } else if !self.is_remote(seat) {
            Journal::defer(self.origins.journal.as_ref(), Effect::Leave);
        }
    }

    /// Hides the views of other machines' players. A machine that would be left with no pane watches them all.
    pub(super) fn hide_remote_views(&mut self) {
        if !self.is_online() {
            return;
        }

        let is_remote = |view: &ViewIn<S>| view.player.is_some_and(|seat| self.players.is_remote(seat));
        for views in self.covered.iter_mut().map(|entry| &mut entry.views).chain([&mut self.views]) {
            let mut panes = views.iter().filter(|view| view.place == Place::Pane).peekable();
            let is_watching = panes.peek().is_some() && panes.all(is_remote);
            views.iter_mut().for_each(|view| view.is_remote = !is_watching && is_remote(view));
        }
    }
}

/// A match's part.
#[cfg(feature = "online")]
impl<S: Space> GameIn<S> {
    /// Gives the game the input of its next tick, and holds back what that tick does outside the game.
    pub(crate) fn begin_online_tick(&mut self, changes: &InputChanges, is_rerun: bool) {
        self.origins.is_rerun = is_rerun;
        self.origins.journal.iter().for_each(|journal| journal.set_tick(Some(self.ticks + 1)));

        self.players.begin_tick();
        self.players.editing = self.menu_users(None).editing;
        self.players.read_machines(changes, self.seats_open());
        self.open_menus.clear();
        self.assets.deliver(usize::MAX);
    }

    pub(crate) fn end_online_tick(&mut self) {
        self.origins.is_rerun = false;
        self.origins.journal.iter().for_each(|journal| journal.set_tick(None));
    }

    /// Restores a snapshot exactly, with its input, and undoes what the later ticks have asked for.
    pub(crate) fn rewind(&mut self, snapshot: super::Snapshot<S>) {
        let is_same_state = snapshot.states.last().is_some_and(|top| top.scene.is_same_as(&self.scene));
        let split = is_same_state.then(|| self.top.split.clone());
        let players = snapshot.plain.players.clone();
        self.put_back(snapshot);
        split.into_iter().for_each(|split| self.top.split = split);
        self.players = players;
        self.quitting = false;
        self.failure = None;
        self.origins.journal.iter().for_each(|journal| journal.undo_after(self.ticks));

        self.origins.is_rerun = true;
        self.catch_up();
        self.origins.is_rerun = false;
    }

    /// Gives every scene these players for its HUDs to read, until the next tick.
    pub(crate) fn show_players(&mut self, players: &Players) {
        self.top.scenes_mut(&mut self.scene).for_each(|scene| scene.set_players(players));
    }
}
