//! Tests of garbage, winning and the bot.

use super::*;

fn attack(contest: &mut Contest, player: usize, lines: usize) {
    contest.boards[player].arrange_lines(lines);
    for keys in [NOTHING, HARD] {
        contest.step(|other| Some(if other == player { keys } else { NOTHING }));
    }
}

fn meters(contest: &Contest) -> Vec<usize> {
    contest.boards().iter().map(|board| board.garbage().waiting()).collect()
}

#[test]
fn everyone_is_dealt_the_same_pieces_however_they_play() {
    let mut contest = Contest::new(4, 9);
    let mut dealt = [const { Vec::new() }; 4];
    for tick in 0..200 {
        for board in &mut contest.boards {
            board.well = Well::default();
        }

        contest.boards[tick % 4].garbage.add(1);
        contest.step(|player| Some(if tick % (player + 2) == 0 { HARD } else { LEFT }));
        for (board, dealt) in contest.boards().iter().zip(&mut dealt) {
            dealt.extend(board.clear().map(|_| board.previews()[0]));
        }
    }

    assert!(
        dealt.iter().all(|it| it.len() > 8 && it.iter().zip(&dealt[0]).all(|(a, b)| a == b)),
        "{dealt:?}"
    );
}

#[test]
fn garbage_waits_on_the_meter_and_then_rises_under_a_lock_that_clears_nothing() {
    let mut contest = Contest::new(2, 0);
    attack(&mut contest, 0, 4);
    assert_eq!(meters(&contest), [0, 4]);
    let board = &mut contest.boards[1];
    board.slam();
    assert_eq!((board.garbage.waiting(), board.garbage.due()), (4, 0));
    board.keep(NOTHING, 90);
    board.arrange_lines(1);
    board.slam();
    assert_eq!((board.garbage.due(), board.well.height()), (4, 3));

    board.arrange_lines(0);
    board.slam();
    assert_eq!((board.garbage.waiting(), board.well.height()), (0, 8));
    let rows = &board.well.rows()[..4];
    assert!(
        rows.iter().all(|row| *row == rows[0])
            && rows[0].iter().filter(|&&it| it == Some(Block::Garbage)).count() == 9
    );
}

#[test]
fn an_attack_first_cancels_what_is_waiting() {
    let mut contest = Contest::new(2, 0);
    attack(&mut contest, 0, 4);
    attack(&mut contest, 1, 2);
    assert_eq!(meters(&contest), [0, 3]);
    attack(&mut contest, 1, 4);
    assert_eq!(meters(&contest), [1, 0]);
}

#[test]
fn attacks_go_to_each_living_opponent_in_turn() {
    let mut contest = Contest::new(4, 0);
    contest.step(|player| (player != 2).then_some(NOTHING));
    for _ in 0..3 {
        attack(&mut contest, 1, 3);
    }

    assert_eq!(meters(&contest), [2, 0, 0, 4]);
}

#[test]
fn garbage_that_pushes_blocks_out_of_the_hidden_rows_tops_out() {
    let mut board = Board::with(&["#........."; 39], Kind::O, (8, 0), 0);
    board.garbage.add(2);
    for _ in 0..90 {
        board.garbage.step();
    }

    board.slam();
    assert!(board.is_over());
}

#[test]
fn the_last_one_standing_wins_and_two_who_lose_at_once_draw() {
    let mut contest = Contest::new(3, 0);
    contest.step(|player| (player != 0).then_some(NOTHING));
    assert!(!contest.is_over() && contest.winner().is_none());
    let mut drawn = contest.clone();
    contest.step(|player| (player != 2).then_some(NOTHING));
    assert_eq!((contest.winner(), contest.ranking().collect()), (Some(1), vec![1, 2, 0]));
    drawn.step(|_| None);
    assert!(drawn.is_over() && drawn.winner().is_none());
}

#[test]
fn the_bot_clears_100_lines_on_each_of_five_seeds() {
    for (seed, pace) in (1..=5).flat_map(|seed| [(seed, 4), (seed, 9)]) {
        let mut board = Board::new(seed);
        let mut bot = Bot::new(pace, seed);
        let mut fours = 0;
        while board.score().lines < 100 {
            assert!(!board.is_over(), "seed {seed} at pace {pace} ends at {:?}", board.score());
            board.step(bot.keys(&board));
            fours += u32::from(board.clear().is_some_and(|clear| clear.lines == 4));
        }

        assert!(fours >= 5, "seed {seed} has {fours} clears of four lines");
    }
}

#[test]
fn a_quick_bot_mostly_beats_a_slow_one() {
    let winners = (0..10).map(|seed| {
        let mut contest = Contest::new(2, seed);
        let mut bots = [Bot::new(16, seed), Bot::new(4, seed)];
        while !contest.is_over() {
            let keys = [0, 1].map(|player| bots[player].keys(&contest.boards()[player]));
            contest.step(|player| Some(keys[player]));
        }

        contest.winner()
    });
    assert!(winners.filter(|&winner| winner == Some(1)).count() >= 8);
}
