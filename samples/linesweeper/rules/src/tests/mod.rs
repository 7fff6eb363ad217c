//! A test for each rule. Wells are drawn top row first, with `#` for a block.

mod movement;
mod scoring;
mod versus;

use crate::{
    board::{Board, Event, Falling},
    bot::Bot,
    contest::Contest,
    keys::Keys,
    piece::{Cell, Kind, Piece},
    score::{Clear, Score, Spin},
    well::{Block, HEIGHT, WIDTH, Well},
};

const NOTHING: Keys = Keys {
    left: false,
    right: false,
    soft_drop: false,
    hard_drop: false,
    clockwise: false,
    counterclockwise: false,
    hold: false,
};
const LEFT: Keys = Keys { left: true, ..NOTHING };
const RIGHT: Keys = Keys { right: true, ..NOTHING };
const SOFT: Keys = Keys { soft_drop: true, ..NOTHING };
const HARD: Keys = Keys { hard_drop: true, ..NOTHING };
const TURN: Keys = Keys { clockwise: true, ..NOTHING };
const TURN_BACK: Keys = Keys { counterclockwise: true, ..NOTHING };
const HOLD: Keys = Keys { hold: true, ..NOTHING };

impl Board {
    fn with(rows: &[&str], kind: Kind, corner: Cell, turns: usize) -> Self {
        let mut board = Self::new(0);
        board.arrange(rows, Piece { kind, corner, turns });
        board
    }

    fn arrange(&mut self, rows: &[&str], piece: Piece) {
        self.well = Well::default();
        for (row, picture) in self.well.0.iter_mut().zip(rows.iter().rev()) {
            *row = std::array::from_fn(|x| (picture.as_bytes()[x] == b'#').then_some(Block::Garbage));
        }

        assert!(self.well.fits(piece));
        self.falling = Some(Falling::new(piece));
    }

    /// Fills `lines` rows but for a gap, and puts an upright I into the gap.
    fn arrange_lines(&mut self, lines: usize) {
        self.arrange(&vec![".#########"; lines], Piece { kind: Kind::I, corner: (-2, 0), turns: 1 });
    }

    fn tap(&mut self, keys: Keys) {
        self.step(NOTHING);
        self.step(keys);
    }

    fn keep(&mut self, keys: Keys, ticks: u32) {
        for _ in 0..ticks {
            self.step(keys);
        }
    }

    fn corner(&self) -> Cell {
        self.piece().unwrap().corner
    }

    fn clear(&self) -> Option<Clear> {
        self.events()
            .iter()
            .find_map(|event| if let Event::Locked(_, clear, _) = event { Some(*clear) } else { None })
    }

    fn slam(&mut self) -> Clear {
        self.tap(HARD);
        self.clear().unwrap()
    }

    fn ticks_to_lock(&mut self, keys: impl Fn(u32) -> Keys) -> u32 {
        let has_locked = |&tick: &u32| {
            self.step(keys(tick));
            self.clear().is_some()
        };
        (1..10_000).find(has_locked).unwrap()
    }
}
