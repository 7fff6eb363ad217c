use crate::{
    Clear, Garbage, HEIGHT, Keys, Kind, PREVIEWS, Piece, Row, Score, Spin, Well,
    bag::Bag,
    gravity::{self, TICK},
    keys::Repeater,
    rotation,
};

/// A piece locks when it has lain for this many ticks.
pub const LOCK_DELAY: u32 = 30;
/// Moving or turning it starts that again, this many times for each new low that it reaches.
const LOCK_RESETS: u32 = 15;
const SOFT_DROP_FACTOR: u64 = 20;

/// Something that happened in a tick, for sounds and effects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// The piece moved sideways.
    Shifted,
    /// It turned.
    Turned,
    /// It was swapped for the one that was held.
    Held,
    /// It was hard dropped this many rows, to here.
    Slammed(Piece, u32),
    /// It came to rest. The rows that it completed are given with where they were, from the lowest.
    Locked(Piece, Clear, Vec<(usize, Row)>),
    /// What was left of an attack after canceling went to an opponent.
    Attacked(u32),
    /// This many lines of garbage came up.
    Raised(usize),
    /// This level was reached.
    Promoted(u32),
    /// The game is lost.
    ToppedOut,
}

/// One player's game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) well: Well,
    pub(crate) bag: Bag,
    /// `None` once the game is lost.
    pub(crate) falling: Option<Falling>,
    pub(crate) score: Score,
    pub(crate) garbage: Garbage,
    held: Option<Kind>,
    can_hold: bool,
    repeater: Repeater,
    events: Vec<Event>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Falling {
    piece: Piece,
    spin: Spin,
    /// The time that it has spent on the row that it is falling through.
    fallen: u64,
    lain_for: u32,
    resets: u32,
    lowest_row: i32,
}

impl Board {
    /// Boards with one seed are dealt the same pieces.
    pub fn new(seed: u64) -> Self {
        let (well, score, repeater, events) = Default::default();
        let (bag, garbage) = (Bag::new(seed), Garbage::new(seed));
        let mut board =
            Self { well, bag, falling: None, score, garbage, held: None, can_hold: true, repeater, events };
        board.deal();
        board
    }

    /// The blocks at rest.
    pub fn well(&self) -> &Well {
        &self.well
    }

    /// The piece in play, unless the game is lost.
    pub fn piece(&self) -> Option<Piece> {
        self.falling.map(|falling| falling.piece)
    }

    /// Where it would land.
    pub fn ghost(&self) -> Option<Piece> {
        self.piece().map(|piece| self.well.dropped(piece))
    }

    /// How many ticks of the lock delay it has used.
    pub fn lain_for(&self) -> u32 {
        self.falling.map_or(0, |falling| falling.lain_for)
    }

    /// The coming pieces, the next first.
    pub fn previews(&self) -> [Kind; PREVIEWS] {
        std::array::from_fn(|index| self.bag.coming[index])
    }

    /// The piece that has been put aside.
    pub fn held(&self) -> Option<Kind> {
        self.held
    }

    /// Whether the piece in play can be put aside. That works once between locks.
    pub fn can_hold(&self) -> bool {
        self.can_hold
    }

    /// Points, lines and level.
    pub fn score(&self) -> &Score {
        &self.score
    }

    /// What the warning meter shows.
    pub fn garbage(&self) -> &Garbage {
        &self.garbage
    }

    /// Whether the game is lost.
    pub fn is_over(&self) -> bool {
        self.falling.is_none()
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Plays a sixtieth of a second.
    pub fn step(&mut self, held_down: Keys) {
        self.events.clear();
        self.garbage.step();
        let keys = self.repeater.step(held_down);
        if keys.hold && self.can_hold {
            self.hold();
        }
        let Some(mut falling) = self.falling else { return };
        let (well, events) = (&self.well, &mut self.events);
        let was_lying = falling.is_lying(well);
        let mut has_moved = false;
        if keys.clockwise != keys.counterclockwise
            && let Some(turned) = rotation::turn(well, falling.piece, keys.clockwise)
        {
            ((falling.piece, falling.spin), has_moved) = (turned, true);
            events.push(Event::Turned);
        }
        if keys.left != keys.right && falling.try_move(well, if keys.left { -1 } else { 1 }, 0) {
            has_moved = true;
            events.push(Event::Shifted);
        }

        if keys.hard_drop {
            let rows = (0..).take_while(|_| falling.try_move(well, 0, -1)).count() as u32;
            self.score.points += 2 * u64::from(rows);
            events.push(Event::Slammed(falling.piece, rows));
            return self.lock(falling);
        }
        let time_a_row = gravity::time_a_row(self.score.level());
        let rows =
            falling.fall(well, time_a_row, if keys.soft_drop { SOFT_DROP_FACTOR * TICK } else { TICK });
        self.score.points += if keys.soft_drop { rows } else { 0 };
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

    fn lock(&mut self, Falling { piece, spin, .. }: Falling) {
        let (level, rows) = (self.score.level(), self.well.lock(piece));
        let clear = self.score.count(rows.len() as u32, spin);
        self.events.push(Event::Locked(piece, clear, rows));
        self.events.extend((self.score.level() > level).then_some(Event::Promoted(level + 1)));
        let sent = self.garbage.cancel(clear.attack);
        self.events.extend((sent > 0).then_some(Event::Attacked(sent)));

        let mut has_room = piece.lowest_row() < HEIGHT as i32;
        if clear.lines == 0 && self.garbage.due() > 0 {
            self.events.push(Event::Raised(self.garbage.due()));
            self.garbage.take_due().for_each(|hole| has_room &= self.well.raise(hole));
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
            return self.top_out();
        }
        // It comes into sight at once.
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

    fn try_move(&mut self, well: &Well, right: i32, up: i32) -> bool {
        let moved = self.piece.moved((right, up));
        well.fits(moved).then(|| (self.piece, self.spin) = (moved, Spin::None)).is_some()
    }

    /// Lets `time` pass, and says how many rows it has fallen.
    fn fall(&mut self, well: &Well, time_a_row: u64, time: u64) -> u64 {
        self.fallen += time;
        let rows = (0..self.fallen / time_a_row).take_while(|_| self.try_move(well, 0, -1)).count();
        self.fallen = if self.is_lying(well) { 0 } else { self.fallen % time_a_row };
        rows as u64
    }

    /// Counts a tick of the lock delay. In the air that stands still, so no dance can go on for ever.
    fn wait(&mut self, well: &Well, was_lying: bool, has_moved: bool) {
        if self.piece.lowest_row() < self.lowest_row {
            (self.lowest_row, self.lain_for, self.resets) = (self.piece.lowest_row(), 0, 0);
        } else if was_lying && has_moved && self.resets < LOCK_RESETS {
            (self.lain_for, self.resets) = (0, self.resets + 1);
        } else if was_lying || self.is_lying(well) {
            self.lain_for += 1;
        }
    }
}
