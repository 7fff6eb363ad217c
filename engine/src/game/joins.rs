//! Tells a state who has joined and who has left.

use std::mem;

use super::GameIn;
use crate::{input::players::Players, scene::NodeRef, spatial::space::Space};

type Handler<S> = Box<dyn FnMut(&mut GameIn<S>, usize)>;

/// How one state deals with people coming and going.
pub(super) struct JoinHandlers<S: Space> {
    open: usize,
    /// Who it has seen in each seat, by their arrival.
    seen: [u64; Players::SEATS],
    on_join: Vec<Handler<S>>,
    on_leave: Vec<Handler<S>>,
    /// Nodes, each with the seat whose player takes it away.
    belongings: Vec<(usize, NodeRef)>,
}

impl<S: Space> Default for JoinHandlers<S> {
    fn default() -> Self {
        Self {
            open: 0,
            seen: [0; Players::SEATS],
            on_join: Vec::new(),
            on_leave: Vec::new(),
            belongings: Vec::new(),
        }
    }
}

/// # Joining and leaving
///
/// These are the present state's own.
impl<S: Space> GameIn<S> {
    /// Lets people join by pressing a button. A newcomer takes the first of this many seats that is free, or
    /// else the first that a bot has. A state starts with none open.
    ///
    /// A seat whose gamepad is unplugged can always be reclaimed.
    pub fn open_seats(&mut self, seats: usize) {
        self.top.joins.open = seats;
    }

    /// Calls `handler` with the seat of each player who joins, people and bots alike, before they can act.
    /// Add it in setup or in [`State::enter`](super::State::enter), and it hears of those already seated too.
    pub fn on_join(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.joins.on_join.push(Box::new(handler));
    }

    /// Calls `handler` with the seat of each player who has left, after removing their views. A state that
    /// was covered at the time hears of it when it resumes.
    pub fn on_leave(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.joins.on_leave.push(Box::new(handler));
    }

    /// Destroys `node` when the player in `seat` leaves, after the handlers of [`on_leave`](Self::on_leave). Its scene must be
    /// loaded by the end of this tick.
    pub fn destroy_on_leave(&mut self, seat: usize, node: impl Into<NodeRef>) {
        self.top.joins.belongings.push((seat, node.into()));
    }

    /// Call it once every scene that was asked for is loaded.
    pub(super) fn forget_lost_belongings(&mut self) {
        let mut belongings = mem::take(&mut self.top.joins.belongings);
        belongings.retain(|&(_, node)| self.scenes().any(|scene| scene.node(node).is_some()));
        self.top.joins.belongings = belongings;
    }

    pub(crate) fn seats_open(&self) -> usize {
        if self.is_fading_out() { 0 } else { self.top.joins.open }
    }

    /// Shares input with the scenes, and tells the top state who has come and gone. Says whether anyone has.
    pub(super) fn dispatch_joins(&mut self) -> bool {
        let mut has_changed = false;
        let mut seats = 0..Players::SEATS;
        loop {
            // A handler may change the players, and the next handler may read them through a scene.
            self.share_input();
            let is_changed = |&seat: &usize| self.top.joins.seen[seat] != self.players.arrival(seat);
            let Some(seat) = seats.find(is_changed) else { return has_changed };
            has_changed = true;

            let present = self.players.arrival(seat);
            let seen = mem::replace(&mut self.top.joins.seen[seat], present);
            if seen != 0 {
                self.views.retain(|view| view.player != Some(seat));
                self.call_each(|game| &mut game.top.joins.on_leave, |handler, game| handler(game, seat));
                for (_, node) in
                    Vec::from_iter(self.top.joins.belongings.extract_if(.., |(owner, _)| *owner == seat))
                {
                    self.scenes_mut().for_each(|scene| _ = scene.destroy(node));
                }
            }
            if present != 0 {
                self.call_each(|game| &mut game.top.joins.on_join, |handler, game| handler(game, seat));
            }
        }
    }
}
