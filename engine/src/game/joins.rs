//! Tells a state who has joined and who has left.

use std::{cell::RefCell, mem, rc::Rc};

use super::GameIn;
use crate::{
    base::callback::Callback,
    input::players::Players,
    scene::{Moved, NodeRef},
    spatial::space::Space,
};

/// A callback that takes the game and a seat.
type Handler<S> = Callback<Rc<RefCell<dyn FnMut(&mut GameIn<S>, usize)>>>;

pub(crate) fn seat_handler<S: Space>(handler: impl FnMut(&mut GameIn<S>, usize) + 'static) -> Handler<S> {
    Callback::new(handler, |handler| Rc::new(RefCell::new(handler)) as _)
}

/// A state's callbacks and records for players who join and leave.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub(super) struct JoinHandlers<S: Space> {
    /// How many seats people can join.
    open: usize,
    /// The arrival number of the player whom the state last saw in each seat, or 0 for an empty seat.
    seen: [u64; Players::SEATS],
    on_join: Vec<Handler<S>>,
    on_leave: Vec<Handler<S>>,
    /// Nodes to destroy when a player leaves, each with that player's seat.
    owned_nodes: Vec<(usize, NodeRef)>,
}

impl<S: Space> Default for JoinHandlers<S> {
    fn default() -> Self {
        Self {
            open: 0,
            seen: [0; Players::SEATS],
            on_join: Vec::new(),
            on_leave: Vec::new(),
            owned_nodes: Vec::new(),
        }
    }
}

impl<S: Space> JoinHandlers<S> {
    /// Follows the players' nodes that have moved to another scene.
    pub(super) fn relink(&mut self, moved: &Moved) {
        self.owned_nodes.iter_mut().for_each(|(_, node)| *node = moved.node_ref(*node));
    }
}

/// # Joining and leaving
///
/// Open seats and handlers belong to the current state.
impl<S: Space> GameIn<S> {
    /// Lets people join the first `seats` seats by pressing a button. A newcomer takes the first of them that is free,
    /// or else the first that a bot has. A state starts with no seats open.
    ///
    /// A seat whose gamepad is unplugged can always be reclaimed.
    pub fn open_seats(&mut self, seats: usize) {
        self.top.joins.open = seats;
    }

    /// Calls `handler` with the seat of each player who joins, people and bots alike, before they can act.
    ///
    /// A handler that is added in setup or in [`State::enter`](super::State::enter) is also called for the players who
    /// are already seated.
    pub fn on_join(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.joins.on_join.push(seat_handler(handler));
    }

    /// Calls `handler` with the seat of each player who has left, after removing their views. If another state was on
    /// top at the time, the call is made when this state resumes.
    pub fn on_leave(&mut self, handler: impl FnMut(&mut Self, usize) + 'static) {
        self.top.joins.on_leave.push(seat_handler(handler));
    }

    /// Destroys `node` when the player in `seat` leaves, after the handlers of [`on_leave`](Self::on_leave) have run.
    /// The node's scene must be loaded by the end of this tick.
    pub fn destroy_on_leave(&mut self, seat: usize, node: impl Into<NodeRef>) {
        self.top.joins.owned_nodes.push((seat, node.into()));
    }

    /// Stops tracking the players' nodes that are in no loaded scene. Call this only once every requested scene is
    /// loaded.
    pub(super) fn forget_destroyed_nodes(&mut self) {
        let mut owned_nodes = mem::take(&mut self.top.joins.owned_nodes);
        owned_nodes.retain(|&(_, node)| self.scenes().any(|scene| scene.node(node).is_some()));
        self.top.joins.owned_nodes = owned_nodes;
    }

    /// How many seats people can join now. No one can join during a fade out.
    pub(crate) fn seats_open(&self) -> usize {
        if self.is_fading_out() { 0 } else { self.top.joins.open }
    }

    /// Shares input with the scenes, and calls the top state's handlers for the players who have joined or left.
    /// Returns whether there were any.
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

            // One player may have replaced another, which is a leave and then a join.
            if seen != 0 {
                self.views.retain(|view| view.player != Some(seat));
                self.call_each(
                    |game| &mut game.top.joins.on_leave,
                    |handler, game| handler.borrow_mut()(game, seat),
                );

                let owned = self.top.joins.owned_nodes.extract_if(.., |(owner, _)| *owner == seat);
                for (_, node) in Vec::from_iter(owned) {
                    self.scenes_mut().for_each(|scene| _ = scene.destroy(node));
                }
            }
            if present != 0 {
                self.call_each(
                    |game| &mut game.top.joins.on_join,
                    |handler, game| handler.borrow_mut()(game, seat),
                );
            }
        }
    }
}
