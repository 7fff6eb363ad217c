//! Tests of dealing, moving, turning and locking pieces.

use super::*;
use crate::{bag::Bag, rotation::candidates};

#[test]
fn the_well_is_ten_by_twenty_and_pieces_enter_from_the_hidden_rows() {
    assert_eq!((WIDTH, HEIGHT), (10, 20));
    for kind in Kind::ALL {
        let cells = Piece::spawned(kind).cells();
        assert!(cells.iter().all(|(x, y)| (3..7).contains(x) && (20..22).contains(y)), "{kind:?}");
        let mut board = Board::new(0);
        board.spawn(kind);
        assert_eq!(board.piece().unwrap().lowest_row(), 19);
        for (keys, wall) in [(LEFT, 0), (RIGHT, 9)] {
            board.keep(keys, 40);
            let columns = board.piece().unwrap().cells().map(|(x, _)| x);
            assert!(columns.contains(&wall) && columns.iter().all(|x| (0..10).contains(x)));
        }
    }
}

#[test]
fn each_seven_pieces_are_one_of_each_in_an_order_that_follows_from_the_seed() {
    let deal = |seed| {
        let mut bag = Bag::new(seed);
        Vec::from_iter((0..7000).map(|_| bag.take()))
    };
    let mut firsts = [0; 7];
    for seven in deal(1).chunks_mut(7) {
        firsts[seven[0] as usize] += 1;
        seven.sort();
        assert_eq!(seven, Kind::ALL);
    }

    assert!(firsts.iter().all(|count| (110..180).contains(count)), "{firsts:?}");
    assert!(deal(1) == deal(1) && deal(1) != deal(2));
}

#[test]
fn the_five_previews_are_the_next_five_pieces() {
    let mut board = Board::new(4);
    for _ in 0..6 {
        let previews: [Kind; 5] = board.previews();
        let dealt = previews.map(|_| {
            board.well = Well::default();
            board.slam();
            board.piece().unwrap().kind
        });
        assert_eq!(dealt, previews);
    }
}

#[test]
fn hold_swaps_once_between_locks_and_the_piece_comes_back_unturned_at_the_top() {
    let mut board = Board::new(2);
    let first = board.piece().unwrap();
    let [second, third, ..] = board.previews();
    board.tap(TURN);
    board.keep(SOFT, 12);
    for _ in 0..2 {
        board.tap(HOLD);
        assert_eq!(
            (board.held(), board.piece().unwrap().kind, board.can_hold()),
            (Some(first.kind), second, false)
        );
    }

    board.slam();
    board.tap(HOLD);
    assert_eq!((board.held(), board.piece()), (Some(third), Some(first)));
}

#[test]
fn the_ghost_is_where_a_hard_drop_lands_for_two_points_a_row() {
    let mut board = Board::with(&["....#.....", "....#....."], Kind::T, (3, 15), 0);
    let ghost = board.ghost().unwrap();
    assert_eq!(ghost.corner, (3, 1));
    board.step(HARD);
    assert!(
        ghost
            .cells()
            .iter()
            .all(|&(x, y)| board.well.rows()[y as usize][x as usize] == Some(Block::Of(Kind::T)))
    );
    assert_eq!(board.score.points, 28);
    board.keep(HARD, 20);
    assert_eq!(board.score.points, 28, "holding the key drops only one piece");
}

#[test]
fn a_soft_drop_earns_a_point_a_row_and_plain_falling_earns_none() {
    let mut board = Board::with(&[], Kind::O, (4, 18), 0);
    board.keep(NOTHING, 120);
    assert_eq!((board.corner().1, board.score.points), (16, 0));
    board.keep(SOFT, 15);
    assert_eq!((board.corner().1, board.score.points), (11, 5));
    board.keep(SOFT, 50);
    assert_eq!((board.corner().1, board.score.points), (0, 16));
}

/// The standard gives each rotation state five offsets. A kick is the old state's offset minus the new state's, after
/// turning about one cell of the piece.
#[test]
fn all_sixteen_rows_of_kicks_follow_from_the_standards_offsets() {
    let usual = [
        [(0, 0); 5],
        [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        [(0, 0); 5],
        [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
    ];
    let long = [
        [(0, 0), (-1, 0), (2, 0), (-1, 0), (2, 0)],
        [(-1, 0), (0, 0), (0, 0), (0, 1), (0, -2)],
        [(-1, 1), (1, 1), (-2, 1), (1, 0), (-2, 0)],
        [(0, 1), (0, 1), (0, 1), (0, -1), (0, 2)],
    ];
    for kind in Kind::ALL.into_iter().filter(|&kind| kind != Kind::O) {
        let (offsets, pivot) = if kind == Kind::I { (long, (1, 2)) } else { (usual, (1, 1)) };
        for (from, clockwise) in (0..4).flat_map(|from| [(from, true), (from, false)]) {
            let piece = Piece { kind, corner: (3, 9), turns: from };
            let to = (from + if clockwise { 1 } else { 3 }) % 4;
            let (px, py) = piece.place(pivot);
            for (test, candidate) in candidates(piece, clockwise).into_iter().enumerate() {
                let old = offsets[from][test];
                let new = offsets[to][test];
                let expected = piece.cells().map(|(x, y)| {
                    let (x, y) = if clockwise { (y - py, px - x) } else { (py - y, x - px) };
                    (px + x + old.0 - new.0, py + y + old.1 - new.1)
                });
                assert_eq!(candidate.cells(), expected, "{kind:?} from {from} to {to}, test {test}");
            }
        }
    }
}

#[test]
fn a_turn_takes_the_first_kick_that_fits_or_fails_and_an_o_stays_put() {
    let mut board = Board::with(&[], Kind::I, (-2, 5), 1);
    board.tap(TURN_BACK);
    assert_eq!((board.corner(), board.piece().unwrap().turns), ((0, 5), 0));

    let mut board = Board::with(&[".#########"; 10], Kind::I, (-2, 1), 1);
    let before = board.piece();
    board.tap(TURN);
    assert_eq!((board.piece(), board.events()), (before, &[][..]));

    let mut board = Board::with(&[], Kind::O, (0, 5), 0);
    board.tap(TURN);
    let mut cells = board.piece().unwrap().cells();
    cells.sort_unstable();
    assert_eq!(cells, [(0, 5), (0, 6), (1, 5), (1, 6)]);
}

#[test]
fn a_held_direction_moves_at_once_again_after_ten_ticks_and_then_every_two() {
    let mut board = Board::with(&[], Kind::O, (0, 15), 0);
    let has_moved = |_: &u32| {
        board.step(RIGHT);
        board.events().contains(&Event::Shifted)
    };
    assert_eq!(Vec::from_iter((0..17).filter(has_moved)), [0, 10, 12, 14, 16]);
    board.keep(Keys { left: true, ..RIGHT }, 11);
    assert_eq!(board.corner().0, 3, "the later of two directions wins");
}

#[test]
fn a_piece_locks_thirty_ticks_after_landing_and_fifteen_moves_start_that_again() {
    let landed = || {
        let mut board = Board::with(&[], Kind::O, (4, 1), 0);
        board.keep(SOFT, 3);
        assert_eq!(board.corner(), (4, 0));
        board
    };
    assert_eq!(landed().ticks_to_lock(|_| NOTHING), 30);
    assert_eq!(landed().ticks_to_lock(|tick| if tick == 29 { TURN } else { NOTHING }), 59);
    let wiggle = |tick| [RIGHT, LEFT][(tick / 20 % 2) as usize];
    assert_eq!(
        landed().ticks_to_lock(|tick| if tick % 20 == 0 { wiggle(tick) } else { NOTHING }),
        15 * 20 + 30
    );
}

#[test]
fn reaching_a_new_low_gives_the_resets_back_and_spinning_cannot_stall() {
    let mut board = Board::with(&["#####....."], Kind::O, (4, 1), 0);
    for _ in 0..20 {
        board.tap(TURN);
    }

    board.tap(RIGHT);
    board.keep(SOFT, 2);
    board.keep(SOFT, u32::from(board.corner().1 == 1));
    assert_eq!(board.ticks_to_lock(|tick| if tick == 20 { TURN } else { NOTHING }), 50);

    for kind in Kind::ALL {
        let mut board = Board::with(&[], kind, (3, 0), 0);
        assert!(board.ticks_to_lock(|tick| if tick % 2 == 0 { TURN } else { NOTHING }) < 2000, "{kind:?}");
    }
}

#[test]
fn pieces_fall_at_the_rate_of_their_level() {
    for n in 0..20 {
        let seconds = (0.8 - 0.007 * f64::from(n)).powi(n);
        let mut board = Board::with(&[], Kind::O, (4, 38), 0);
        board.score.lines = 10 * n as u32 + 9;
        for tick in 1..=(38.0 * seconds * 60.0) as u32 {
            board.step(NOTHING);
            assert_eq!(
                38 - board.corner().1,
                (f64::from(tick) / 60.0 / seconds + 1e-9) as i32,
                "level {}, tick {tick}",
                n + 1
            );
        }
    }

    let mut board = Board::with(&[], Kind::O, (4, 38), 0);
    board.score.lines = 100_000;
    board.step(NOTHING);
    assert_eq!(board.corner().1, 0);
}

#[test]
fn a_blocked_spawn_tops_out() {
    for (top, is_over) in [("....#.....", true), ("#.........", false)] {
        let mut board = Board::with(&[top; 21], Kind::O, (8, 0), 0);
        board.slam();
        assert_eq!((board.is_over(), board.events().contains(&Event::ToppedOut)), (is_over, is_over));
    }
}

#[test]
fn a_lock_wholly_above_the_well_tops_out_and_one_partly_above_does_not() {
    for (height, is_over) in [(20, true), (19, false)] {
        let mut board = Board::with(&vec!["##........"; height], Kind::O, (0, 22), 0);
        board.slam();
        assert_eq!(board.is_over(), is_over);
    }
}
