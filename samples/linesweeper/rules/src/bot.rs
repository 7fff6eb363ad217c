//! A computer player, which sees what a person sees and presses the same keys.

use serde::{Deserialize, Serialize};

use crate::{
    board::{Board, Event},
    keys::Keys,
    piece::{Kind, Piece},
    random::Random,
    rotation,
    well::{HEIGHT, WIDTH, Well},
};

/// The stack height below which a bot keeps the right-hand column free, to clear four lines at once.
const SAFE_HEIGHT: usize = 9;
/// The limit of a random amount added to each placement's value, so that bots with the same pieces play differently.
const VALUE_NOISE: usize = 40;

/// A computer player. It rates every place that a piece can be dropped in, and taps keys to reach the best.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bot {
    pace: u32,
    random: Random,
    /// Ticks until the next key press.
    wait: u32,
    /// The column and the number of quarter turns that the bot has chosen for the piece in play.
    goal: Option<(i32, usize)>,
}

impl Bot {
    /// Creates a bot that takes about `pace` ticks for each key press, and at least 2.
    pub fn new(pace: u32, seed: u64) -> Self {
        Self { pace: pace.max(2), random: Random(seed), wait: pace, goal: None }
    }

    /// Returns the keys that the bot holds down in the next tick. Call it once before each [`Board::step`].
    pub fn keys(&mut self, board: &Board) -> Keys {
        if board.events().iter().any(|event| matches!(event, Event::Locked(..))) {
            self.goal = None;
        }

        self.wait = self.wait.saturating_sub(1);
        let Some(piece) = board.piece().filter(|_| self.wait == 0) else { return Keys::default() };

        // The bot speeds up as the level rises, and its timing varies a little.
        let pace = self.pace.saturating_sub(board.score().level() / 2).max(2);
        self.wait = pace + self.random.below(pace as usize / 2) as u32;

        if self.goal.is_none() {
            let (best, value) = best_place(board.well(), piece, &mut self.random);
            let other = board.held().unwrap_or(board.previews()[0]);
            if board.can_hold() && best_place(board.well(), Piece::spawned(other), &mut self.random).1 > value
            {
                return Keys { hold: true, ..Keys::default() };
            }

            self.goal = Some((best.corner.0, best.turns));
        }

        let (column, turns) = self.goal.unwrap_or_default();
        let to_turn = (turns + 4 - piece.turns) % 4;
        let to_go = column - piece.corner.0;
        Keys {
            clockwise: matches!(to_turn, 1 | 2),
            counterclockwise: to_turn == 3,
            left: to_go < 0,
            right: to_go > 0,
            hard_drop: to_turn == 0 && to_go == 0,
            ..Keys::default()
        }
    }
}

/// Returns the best place that turning, shifting and dropping `piece` can reach, with its value.
fn best_place(well: &Well, piece: Piece, random: &mut Random) -> (Piece, i32) {
    let turned = |piece, clockwise| rotation::turn(well, piece, clockwise).map(|(piece, _)| piece);
    let right = turned(piece, true);
    let turnings = [Some(piece), right, turned(piece, false), right.and_then(|right| turned(right, true))];

    let along = |start: Piece, way: i32| {
        (0..).map(move |steps| start.moved((way * steps, 0))).take_while(|&it| well.fits(it))
    };
    let places = turnings.into_iter().flatten().flat_map(|start| along(start, -1).chain(along(start, 1)));

    let valued = places
        .map(|place| well.dropped(place))
        .map(|place| (place, value(well, place) + random.below(VALUE_NOISE) as i32));
    valued.reduce(|best, other| if other.1 > best.1 { other } else { best }).unwrap_or((piece, i32::MIN))
}

/// Rates locking `piece` in the well `before`: higher is better. The features are those that Pierre Dellacherie
/// published for this game.
fn value(before: &Well, piece: Piece) -> i32 {
    let mut well = before.clone();
    let lines = well.lock(piece).len() as i32;

    let is_greedy = before.height() < SAFE_HEIGHT && holes(before) == 0;
    // The column that is kept free counts as a wall.
    let width = (WIDTH - usize::from(is_greedy)) as i32;
    let is_filled = |x: i32, y: i32| x >= width || well.is_blocked((x, y));

    // Count the changes between filled and empty along rows and columns, and the depths of shafts one cell wide.
    let mut edges_across = 0;
    let mut edges_up = 0;
    let mut shafts = 0;
    for x in 0..=width {
        let mut depth = 0;
        for y in (0..=HEIGHT as i32).rev() {
            edges_across += i32::from(is_filled(x - 1, y) != is_filled(x, y));
            edges_up += i32::from(is_filled(x, y - 1) != is_filled(x, y));
            depth =
                if !is_filled(x, y) && is_filled(x - 1, y) && is_filled(x + 1, y) { depth + 1 } else { 0 };
            shafts += depth;
        }
    }

    let reward = match (is_greedy, lines) {
        (_, 4) => 600,
        (true, _) if piece.cells().iter().any(|&(x, _)| x == width) => -150,
        // An I is worth keeping.
        (true, _) if piece.kind == Kind::I => -60,
        _ => 34 * lines,
    };
    let height: i32 = piece.cells().iter().map(|&(_, y)| y).sum();
    reward - 11 * height - 32 * edges_across - 93 * edges_up - 79 * holes(&well) - 34 * shafts
}

/// Counts the empty cells that have a block somewhere above them.
fn holes(well: &Well) -> i32 {
    let in_column = |x: usize| {
        well.rows().iter().rev().map(|row| row[x]).skip_while(Option::is_none).filter(Option::is_none).count()
    };
    (0..WIDTH).map(in_column).sum::<usize>() as i32
}
