//! The Super Rotation System, and what makes a rotation a T-spin.

use crate::{
    piece::{Cell, Kind, Piece},
    score::Spin,
    well::Well,
};

/// A table of wall kicks: the offsets to try after a turn. It is indexed by the piece's `turns` before the turn, and
/// then by 0 for clockwise or 1 for counterclockwise.
type Kicks = [[[Cell; 5]; 2]; 4];

#[rustfmt::skip]
const USUAL_KICKS: Kicks = [
    [[(0, 0), (-1, 0), (-1,  1), (0, -2), (-1, -2)], [(0, 0), ( 1, 0), ( 1,  1), (0, -2), ( 1, -2)]],
    [[(0, 0), ( 1, 0), ( 1, -1), (0,  2), ( 1,  2)], [(0, 0), ( 1, 0), ( 1, -1), (0,  2), ( 1,  2)]],
    [[(0, 0), ( 1, 0), ( 1,  1), (0, -2), ( 1, -2)], [(0, 0), (-1, 0), (-1,  1), (0, -2), (-1, -2)]],
    [[(0, 0), (-1, 0), (-1, -1), (0,  2), (-1,  2)], [(0, 0), (-1, 0), (-1, -1), (0,  2), (-1,  2)]],
];

#[rustfmt::skip]
const LONG_KICKS: Kicks = [
    [[(0, 0), (-2, 0), ( 1, 0), (-2, -1), ( 1,  2)], [(0, 0), (-1, 0), ( 2, 0), (-1,  2), ( 2, -1)]],
    [[(0, 0), (-1, 0), ( 2, 0), (-1,  2), ( 2, -1)], [(0, 0), ( 2, 0), (-1, 0), ( 2,  1), (-1, -2)]],
    [[(0, 0), ( 2, 0), (-1, 0), ( 2,  1), (-1, -2)], [(0, 0), ( 1, 0), (-2, 0), ( 1, -2), (-2,  1)]],
    [[(0, 0), ( 1, 0), (-2, 0), ( 1, -2), (-2,  1)], [(0, 0), (-2, 0), ( 1, 0), (-2, -1), ( 1,  2)]],
];

/// Returns the places where a piece may be after a quarter turn, in the order to try. An O always fits in the first.
pub(crate) fn candidates(piece: Piece, clockwise: bool) -> [Piece; 5] {
    let table = if piece.kind == Kind::I { &LONG_KICKS } else { &USUAL_KICKS };
    let turned = Piece { turns: (piece.turns + if clockwise { 1 } else { 3 }) % 4, ..piece };
    table[piece.turns][usize::from(!clockwise)].map(|kick| turned.moved(kick))
}

/// Returns the piece after a quarter turn, and the spin that it would score by locking there, or `None` if it has no
/// room.
pub(crate) fn turn(well: &Well, piece: Piece, clockwise: bool) -> Option<(Piece, Spin)> {
    let (kick, piece) =
        candidates(piece, clockwise).into_iter().enumerate().find(|&(_, it)| well.fits(it))?;

    // A T-spin needs three blocked corners of the T's square. The front two are on the side that the T points to.
    let filled = |row| [0, 2].into_iter().filter(|&x| well.is_blocked(piece.place((x, row)))).count();
    let front = filled(2);
    let back = filled(0);
    let spin = if piece.kind != Kind::T || front + back < 3 {
        Spin::None
    } else if front == 2 || kick == 4 {
        Spin::Full
    } else {
        Spin::Mini
    };
    Some((piece, spin))
}
