//! Tests of points, levels and T-spins.

use super::*;

#[test]
fn lines_score_100_300_500_and_800_times_the_level_and_attack_with_0_1_2_and_4() {
    for (lines, points, attack) in [(0, 0, 0), (1, 100, 0), (2, 300, 1), (3, 500, 2), (4, 800, 4)] {
        for level in [1, 7] {
            let mut board = Board::new(0);
            board.score.lines = 10 * (level - 1);
            board.arrange_lines(lines);
            assert_eq!((board.slam().attack, board.score.points), (attack, points * u64::from(level)));
            assert_eq!(board.well.height(), 4 - lines);
        }
    }
}

#[test]
fn rows_above_a_clear_come_down_in_order() {
    let mut board =
        Board::with(&[".#########", ".#........", ".#########", "..#......."], Kind::I, (-2, 0), 1);
    board.slam();
    let filled = |y: usize| Vec::from_iter((0..WIDTH).filter(|&x| board.well.rows()[y][x].is_some()));
    assert_eq!([0, 1, 2].map(filled), [vec![0, 2], vec![0, 1], vec![]]);
}

#[test]
fn the_level_rises_with_each_ten_lines_after_the_clear_is_scored() {
    let mut board = Board::new(0);
    board.score.lines = 9;
    board.arrange_lines(1);
    assert_eq!((board.score.level(), board.slam().points, board.score.level()), (1, 100, 2));
    assert!(board.events().contains(&Event::Promoted(2)));
}

#[test]
fn t_spins_score_400_to_1600_and_minis_100_to_400_and_attack_with_twice_their_lines() {
    for (spin, all_points) in [(Spin::Full, &[400, 800, 1200, 1600][..]), (Spin::Mini, &[100, 200, 400])] {
        for (lines, points) in (0..).zip(all_points) {
            let mut score = Score::default();
            score.lines = 20;
            let clear = score.count(lines, spin);
            assert_eq!((clear.points, clear.attack), (3 * points, 2 * lines));
        }
    }
}

#[test]
fn a_t_that_turns_into_three_corners_with_both_in_front_is_a_t_spin() {
    let slot = ["####......", "###...####", "####.#####"];
    let mut board = Board::with(&slot, Kind::T, (3, 0), 1);
    board.tap(TURN);
    assert_eq!(
        board.slam(),
        Clear { lines: 2, spin: Spin::Full, points: 1200, attack: 4, ..Clear::default() }
    );

    let unturned = Board::with(&slot, Kind::T, (3, 0), 2).slam();
    let mut open = Board::with(&slot[1..], Kind::T, (3, 0), 1);
    open.tap(TURN);
    assert_eq!([unturned, open.slam()].map(|clear| (clear.lines, clear.spin)), [(2, Spin::None); 2]);
}

#[test]
fn only_a_t_spins_and_only_if_it_has_not_moved_since() {
    let mut board = Board::with(&["..########"; 3], Kind::O, (0, 0), 0);
    board.tap(TURN);
    assert_eq!(board.slam().spin, Spin::None);

    // The T turns between three corners, and then falls out of them.
    let mut board =
        Board::with(&[".#........", "..........", "..........", ".........."], Kind::T, (0, 3), 0);
    board.tap(TURN);
    assert_eq!(board.corner(), (-1, 3));
    assert_eq!(board.clone().slam().spin, Spin::Mini);
    board.well = Well::default();
    assert_eq!(board.slam().spin, Spin::None);
}

#[test]
fn with_a_front_corner_open_it_is_a_mini_and_walls_count_as_corners() {
    let mut board = Board::with(&[".#########"], Kind::T, (0, 0), 0);
    board.tap(TURN);
    assert_eq!(
        board.slam(),
        Clear { lines: 1, spin: Spin::Mini, points: 200, attack: 2, ..Clear::default() }
    );
}

#[test]
fn the_fifth_kick_makes_a_full_t_spin_of_a_mini() {
    for (bottom, lines, points) in [(".#########", 3, 1600), ("..########", 2, 1200)] {
        let mut board = Board::with(
            &["#.........", "..........", ".#########", "..########", bottom],
            Kind::T,
            (0, 2),
            0,
        );
        board.tap(TURN);
        assert_eq!(board.corner(), (-1, 0));
        let clear = board.slam();
        assert_eq!((clear.spin, clear.lines, clear.points), (Spin::Full, lines, points));
    }
}

#[test]
fn back_to_back_adds_half_and_one_line_until_an_easy_clear() {
    let mut score = Score::default();
    let plays = [
        (4, Spin::None, 800, 4),
        (1, Spin::Full, 1200, 3),
        (0, Spin::Full, 400, 0),
        (4, Spin::None, 1200, 5),
        (1, Spin::None, 100, 0),
        (4, Spin::None, 800, 4),
        (1, Spin::Mini, 300, 3),
    ];
    for (lines, spin, points, attack) in plays {
        score.lines = 0;
        let clear = score.count(lines, spin);
        assert_eq!((clear.points, clear.attack), (points, attack));
        score.count(0, Spin::None);
    }
}

#[test]
fn each_step_of_a_combo_adds_50_times_the_level() {
    let mut score = Score::default();
    score.lines = 10;
    assert_eq!([1, 1, 2, 0, 1].map(|lines| score.count(lines, Spin::None).points), [200, 300, 800, 0, 200]);
}
