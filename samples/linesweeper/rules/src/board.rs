//! One player's game: the falling piece, and how it moves and locks.

use serde::{Deserialize, Serialize};

use crate::{
    bag::{Bag, PREVIEWS},
    garbage::Garbage,
    gravity::{self, TICK},
    keys::{Keys, Repeater},
    piece::{Kind, Piece},
    rotation,
    score::{Clear, Score, Spin},
    well::{HEIGHT, Row, Well},
};

/// The number of ticks for which a piece can rest on the stack before it locks.
pub const LOCK_DELAY: u32 = 30;
/// How many times moving or turning a piece restarts the lock delay. Reaching a new lowest row gives them all back.
const LOCK_RESETS: u32 = 15;
const SOFT_DROP_FACTOR: u64 = 20;

/// An event on a board during one tick, from which the game makes sounds and effects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// The piece moved sideways.
    Shifted,
    /// The piece turned.
    Turned,
    /// The piece was put on hold, and the held piece or the next one took its place.
    Held,
    /// The piece was hard dropped. Holds the piece where it landed, and the number of rows that it fell.
    Slammed(Piece, u32),
    /// The piece locked. Holds the piece, what it earned, and each row that it completed with that row's index, lowest
    /// first.
    Locked(Piece, Clear, Vec<(usize, Row)>),
    /// An attack was sent to an opponent. Holds the number of lines that were left after canceling waiting garbage.
    Attacked(u32),
    /// Garbage rose into the well. Holds the number of lines.
    Raised(usize),
    /// The level went up. Holds the new level.
    Promoted(u32),
    /// The stack reached the top, or the player left, and the game is lost.
    ToppedOut,
}

/// The game of one player: a well, the piece in play, the score and the incoming garbage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Board {
    pub(crate) well: Well,
    pub(crate) bag: Bag,
    /// The piece in play, or `None` once the game is lost.
    pub(crate) falling: Option<Falling>,
    pub(crate) score: Score,
    pub(crate) garbage: Garbage,
    held: Option<Kind>,
    can_hold: bool,
    repeater: Repeater,
    events: Vec<Event>,
}

/// The piece in play, with its progress toward falling and locking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Falling {
    piece: Piece,
    spin: Spin,
    /// The time that the piece has spent on its current row, in units of which [`TICK`] make a tick.
    fallen: u64,
    /// The ticks of the lock delay that the piece has used.
    lain_for: u32,
    /// The number of times that the lock delay has restarted since the piece reached `lowest_row`.
    resets: u32,
    lowest_row: i32,
}

impl Board {
    /// Creates an empty board and deals its first piece. Boards with the same seed are dealt the same pieces.
    pub fn new(seed: u64) -> Self {
        let mut board = Self {
            well: Well::default(),
            bag: Bag::new(seed),
            falling: None,
            score: Score::default(),
            garbage: Garbage::new(seed),
            held: None,
            can_hold: true,
            repeater: Repeater::default(),
            events: Vec::new(),
        };
        board.deal();
        board
    }

    /// Returns the well, which holds the blocks that have locked.
    pub fn well(&self) -> &Well {
        &self.well
    }

    /// Returns the piece in play, or `None` if the game is lost.
    pub fn piece(&self) -> Option<Piece> {
        self.falling.map(|falling| falling.piece)
    }

    /// Returns the piece in play where a hard drop would land it, or `None` if the game is lost.
    pub fn ghost(&self) -> Option<Piece> {
        self.piece().map(|piece| self.well.dropped(piece))
    }

    /// Returns how many ticks of [`LOCK_DELAY`] the piece in play has used.
    pub fn lain_for(&self) -> u32 {
        self.falling.map_or(0, |falling| falling.lain_for)
    }

    /// Returns the upcoming pieces, the next first.
    pub fn previews(&self) -> [Kind; PREVIEWS] {
        std::array::from_fn(|index| self.bag.coming[index])
    }

    /// Returns the kind of piece that is on hold, if any is.
    pub fn held(&self) -> Option<Kind> {
        self.held
    }

    /// Whether the piece in play can be put on hold, which is allowed once between locks.
    pub fn can_hold(&self) -> bool {
        self.can_hold
    }

    /// Returns the points, lines and level so far.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// Returns the incoming garbage, which the warning meter shows.
    pub fn garbage(&self) -> &Garbage {
        &self.garbage
    }

    /// Whether the game is lost.
    pub fn is_over(&self) -> bool {
        self.falling.is_none()
    }

    /// Returns the events of the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Advances the game by one tick, a sixtieth of a second. `held_down` has the keys that the player is holding.
    pub fn step(&mut self, held_down: Keys) {
        self.events.clear();
        self.garbage.step();

        let keys = self.repeater.step(held_down);
        if keys.hold && self.can_hold {
            self.hold();
        }

        let Some(mut falling) = self.falling else { return };

        let well = &self.well;
        let events = &mut self.events;
        let was_lying = falling.is_lying(well);
        let mut has_moved = false;
        if keys.clockwise != keys.counterclockwise
            && let Some(turned) = rotation::turn(well, falling.piece, keys.clockwise)
        {
            (falling.piece, falling.spin) = turned;
            has_moved = true;
            events.push(Event::Turned);
        }

        if keys.left != keys.right && falling.try_move(well, if keys.left { -1 } else { 1 }, 0) {
            has_moved = true;
            events.push(Event::Shifted);
        }

        if keys.hard_drop {
            let mut rows = 0_u32;
            while falling.try_move(well, 0, -1) {
                rows += 1;
            }

            self.score.points += 2 * u64::from(rows);
            events.push(Event::Slammed(falling.piece, rows));
            self.lock(falling);
            return;
        }

        let time_a_row = gravity::time_a_row(self.score.level());
        let rows =
            falling.fall(well, time_a_row, if keys.soft_drop { SOFT_DROP_FACTOR * TICK } else { TICK });
        if keys.soft_drop {
            self.score.points += rows;
        }

        falling.wait(well, was_lying, has_moved);
        self.falling = Some(falling);

        if falling.lain_for >= LOCK_DELAY && falling.is_lying(well) {
            self.lock(falling);
        }
    }

    pub(crate) fn forget_events(&mut self) {
        self.events.clear();
    }

    fn hold(&mut self) {
        let Some(Piece { kind, .. }) = self.piece() else { return };
        let next = self.held.replace(kind).unwrap_or_else(|| self.bag.take());
        self.can_hold = false;
        self.events.push(Event::Held);
        self.spawn(next);
    }

    /// Locks a piece, scores it, sends or takes in garbage, and deals the next piece if there is room.
    fn lock(&mut self, Falling { piece, spin, .. }: Falling) {
        let level = self.score.level();
        let rows = self.well.lock(piece);
        let clear = self.score.count(rows.len() as u32, spin);
        self.events.push(Event::Locked(piece, clear, rows));
        if self.score.level() > level {
            self.events.push(Event::Promoted(level + 1));
        }

        let sent = self.garbage.cancel(clear.attack);
        if sent > 0 {
            self.events.push(Event::Attacked(sent));
        }

        // The game is lost if the piece locks wholly above the well, or if garbage pushes blocks out of the hidden
        // rows.
        let mut has_room = piece.lowest_row() < HEIGHT as i32;
        if clear.lines == 0 && self.garbage.due() > 0 {
            self.events.push(Event::Raised(self.garbage.due()));
            for hole in self.garbage.take_due() {
                has_room &= self.well.raise(hole);
            }
        }

        if has_room { self.deal() } else { self.top_out() }
    }

    fn deal(&mut self) {
        let kind = self.bag.take();
        self.can_hold = true;
        self.spawn(kind);
    }

    pub(crate) fn spawn(&mut self, kind: Kind) {
        let piece = Piece::spawned(kind);
        if !self.well.fits(piece) {
            self.top_out();
            return;
        }

        // The piece drops one row at once if it can, so that it comes into sight.
        let lower = Some(piece.moved((0, -1))).filter(|&lower| self.well.fits(lower));
        self.falling = Some(Falling::new(lower.unwrap_or(piece)));
    }

    pub(crate) fn top_out(&mut self) {
        self.falling = None;
        self.events.push(Event::ToppedOut);
    }
}

impl Falling {
    pub(crate) fn new(piece: Piece) -> Self {
        Self { piece, spin: Spin::None, fallen: 0, lain_for: 0, resets: 0, lowest_row: piece.lowest_row() }
    }

    fn is_lying(&self, well: &Well) -> bool {
        !well.fits(self.piece.moved((0, -1)))
    }

    /// Moves the piece if it fits in the new place, and returns whether it moved. A move cancels a T-spin.
    fn try_move(&mut self, well: &Well, right: i32, up: i32) -> bool {
        let moved = self.piece.moved((right, up));
        if !well.fits(moved) {
            return false;
        }

        self.piece = moved;
        self.spin = Spin::None;
        true
    }

    /// Lets the piece fall for `time`, and returns the number of rows that it fell.
    fn fall(&mut self, well: &Well, time_a_row: u64, time: u64) -> u64 {
        self.fallen += time;
        let rows = (0..self.fallen / time_a_row).take_while(|_| self.try_move(well, 0, -1)).count();
        self.fallen = if self.is_lying(well) { 0 } else { self.fallen % time_a_row };
        rows as u64
    }

    /// Counts a tick of the lock delay. While the piece is in the air the delay pauses but does not restart, so a
    /// player cannot put off locking forever.
    fn wait(&mut self, well: &Well, was_lying: bool, has_moved: bool) {
        if self.piece.lowest_row() < self.lowest_row {
            self.lowest_row = self.piece.lowest_row();
            self.lain_for = 0;
            self.resets = 0;
        } else if was_lying && has_moved && self.resets < LOCK_RESETS {
            self.lain_for = 0;
            self.resets += 1;
        } else if was_lying || self.is_lying(well) {
            self.lain_for += 1;
        }
    }
}
