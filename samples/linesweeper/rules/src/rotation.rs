//! The Super Rotation System, and what makes a rotation a T-spin.

use crate::{Cell, Kind, Piece, Spin, Well};

/// The moves to try after a turn, for each state before it: clockwise, and then the other way.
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

/// Where a piece may be after a quarter turn, in the order to try. An O always fits in the first.
pub(crate) fn candidates(piece: Piece, clockwise: bool) -> [Piece; 5] {
    let table = if piece.kind == Kind::I { &LONG_KICKS } else { &USUAL_KICKS };
    let turned = Piece { turns: (piece.turns + if clockwise { 1 } else { 3 }) % 4, ..piece };
    table[piece.turns][usize::from(!clockwise)].map(|kick| turned.moved(kick))
}

/// The piece after a quarter turn, if it has room, and what that would count as if it locked there.
pub(crate) fn turn(well: &Well, piece: Piece, clockwise: bool) -> Option<(Piece, Spin)> {
    let (kick, piece) =
        candidates(piece, clockwise).into_iter().enumerate().find(|&(_, it)| well.fits(it))?;
    let filled = |row| [0, 2].into_iter().filter(|&x| well.is_blocked(piece.place((x, row)))).count();
    let (front, back) = (filled(2), filled(0));
    let spin = if piece.kind != Kind::T || front + back < 3 {
        Spin::None
    } else if front == 2 || kick == 4 {
        Spin::Full
    } else {
        Spin::Mini
    };
    Some((piece, spin))
}
