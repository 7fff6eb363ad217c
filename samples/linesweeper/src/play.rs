//! A match: the state that passes everyone's keys to the rules, once a tick.

use fanlight::{
    Player, Reply,
    prelude::*,
    ui::{PauseMenu, Reconnect},
};
use linesweeper_rules::{Bot, Contest};
use serde::{Deserialize, Serialize};

use crate::{
    controls,
    high_scores::HighScores,
    player_area::{self, Countdown},
    screens::{Again, Initials, Results, Standing},
    sounds::Sounds,
    style,
};

/// The largest number of players, people and bots together.
pub const SEATS: usize = 4;
/// Each skill's name, and the number of ticks that a bot of that skill takes for a key press.
pub(crate) const SKILLS: [(&str, u32); 3] = [("Gentle", 20), ("Keen", 10), ("Ruthless", 4)];
/// The index in [`SKILLS`] of the default skill.
pub(crate) const USUAL_SKILL: usize = 1;
/// The number of ticks from the end of a match to its results.
const RESULTS_DELAY: u32 = 150;

/// The people and bots who play in a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lineup {
    /// The seats of the people.
    pub(crate) people: Vec<usize>,
    /// The number of bots.
    pub(crate) bots: usize,
    /// The bots' skill, as an index into [`SKILLS`].
    pub(crate) skill: usize,
}

/// The seats of the people in a match. It is a resource of the game while the match or its results are on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contestants(Vec<usize>);

/// Empties the seat of each onlooker whose pad is unplugged. Otherwise the match would wait for them.
pub(crate) fn dismiss_absent_bystanders(game: &mut Game) {
    let Some(Contestants(seats)) = game.resources.get() else { return };
    let absent = game.players.iter().filter(|player| player.is_disconnected()).map(Player::seat);
    for seat in Vec::from_iter(absent.filter(|seat| !seats.contains(seat))) {
        game.players.leave(seat);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    lineup: Lineup,
    /// The seat that plays each board.
    seats: Vec<usize>,
    /// The name of each board's player, kept in case the player leaves.
    names: Vec<String>,
    /// How many matches each board has won since the players last changed.
    wins: [u32; SEATS],
    /// Ticks since the match ended, or 0 while it goes on.
    over_for: u32,
}

/// The seat of each board, and a bot for it. It is a resource of the match's scene, so that snapshots hold it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bots(Vec<(usize, Bot)>);

impl Match {
    pub(crate) fn new(lineup: Lineup) -> Self {
        Self { lineup, seats: Vec::new(), names: Vec::new(), wins: Default::default(), over_for: 0 }
    }

    /// Adds a step that sets the controls of every bot's seat.
    fn drive_bots(&self, game: &mut Game) {
        let (_, pace) = SKILLS[self.lineup.skill];
        let bot = |&seat: &usize| (seat, Bot::new(pace, game.scene.rng().bits()));
        let bots = Bots(self.seats.iter().map(bot).collect());
        game.scene.resources.insert(bots);

        game.add_step(Phase::Input, drive);
    }

    /// Steps the rules with everyone's keys, and gives feedback for what happened.
    fn play(&self, game: &mut Game) {
        // No one wants to watch bots fight it out, so once all the people are out, all but the best bot give up.
        let boards = game.scene.resource::<Contest>().boards();
        let standing = (0..boards.len()).filter(|&board| !boards[board].is_over());
        let are_all_bots = standing.clone().all(|board| game.players.get(self.seats[board]).is_bot());
        let best = standing.max_by_key(|&board| boards[board].score().points);
        let last_bot = best.filter(|_| are_all_bots && !self.lineup.people.is_empty());

        let keys = |board: usize| {
            let player = game.players.get(self.seats[board]);
            player
                .device()
                .filter(|_| last_bot.is_none_or(|last_bot| last_bot == board))
                .map(|_| controls::read(player))
        };
        game.scene.resource_mut::<Contest>().step(keys);

        for (board, &seat) in self.seats.iter().enumerate() {
            player_area::give_feedback(game, board, seat);
        }
    }

    /// Shows the results, after asking for initials if a solo player has a high score.
    fn conclude(&mut self, game: &mut Game) {
        let contest: &Contest = game.scene.resource();
        let winner = contest.winner();
        if let Some(board) = winner {
            self.wins[board] += 1;
        }

        let standing = |board: usize| Standing {
            name: self.names[board].clone(),
            color: game.players.get(self.seats[board]).color(),
            score: contest.boards()[board].score().clone(),
            wins: self.wins[board],
        };
        let standings: Vec<_> = contest.ranking().map(standing).collect();

        let score = standings[0].score.clone();
        let results = Results::new(standings, winner.is_some(), Again(self.lineup.people.is_empty()));
        // The table belongs to this machine, so an online game does not enter it.
        let is_solo = self.seats.len() == 1 && !game.is_online();
        match self.lineup.people[..] {
            [seat] if is_solo && game.resource::<HighScores>().has_room_for(score.points) => {
                game.push_state(Initials::new(seat, &score, results))
            }
            _ => game.push_state(results),
        };
    }
}

/// Sets the controls of every bot's seat for one tick.
pub(crate) fn drive(game: &mut Game) {
    // The bots are taken out of the scene while they read it.
    let mut bots = std::mem::take(game.scene.resource_mut::<Bots>());
    let has_begun = game.scene.resource::<Countdown>().has_ended();
    for ((seat, bot), board) in bots.0.iter_mut().zip(game.scene.resource::<Contest>().boards()) {
        if let Some(pilot) = game.players.pilot(*seat).filter(|_| has_begun) {
            controls::apply(pilot, bot.keys(board));
        }
    }
    *game.scene.resource_mut() = bots;
}

impl State for Match {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        self.seats = self.lineup.people.clone();
        self.seats.extend(
            (0..self.lineup.bots.min(SEATS - self.seats.len())).filter_map(|_| game.players.add_bot()),
        );
        self.seats.sort_unstable();
        self.names = self.seats.iter().map(|&seat| game.players.get(seat).name().into()).collect();

        let contest = Contest::new(self.seats.len(), game.scene.rng().bits());
        game.scene.resources.insert(contest);
        game.scene.resources.insert(Countdown::default());

        let best = game.resource::<HighScores>().entries.first().map(|entry| entry.points);
        player_area::set_up_all(game, &self.seats, best);

        self.drive_bots(game);
        game.resources.insert(Contestants(self.lineup.people.clone()));
        Reconnect::watch(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let is_present = |&seat: &usize| game.players.get(seat).device().is_some();
        let is_deserted = if self.lineup.people.is_empty() {
            game.scene.keyboard().pressed(Key::Escape)
        } else {
            !self.lineup.people.iter().any(is_present)
        };
        if is_deserted || self.seats.is_empty() {
            return game.fading(style::NIGHT, 0.4).pop_state();
        }

        if game.scene.resource::<Countdown>().has_ended() {
            self.play(game);
        }

        Countdown::step(&mut game.scene);

        let contest: &Contest = game.scene.resource();
        self.over_for += u32::from(contest.is_over());
        if self.over_for == 1 && contest.winner().is_some() {
            let fanfare = game.scene.resource::<Sounds>().fanfare.clone();
            game.scene.play(&fanfare);
        } else if self.over_for == RESULTS_DELAY {
            self.conclude(game);
        } else if self.over_for == 0 && game.players.who_pressed(Button::PAUSE).is_some() {
            game.push_state(
                PauseMenu::new()
                    .with_item("Restart", Again(true))
                    .with_item("Back to the title", Again(false))
                    .with_drop_out(),
            );
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        let Some(next) = reply.take() else { return };

        game.fading(style::NIGHT, 0.4);
        match next {
            Again(true) => {
                let mut next = Self::new(self.lineup.clone());
                next.lineup.people.retain(|&seat| game.players.get(seat).device().is_some());
                if next.lineup.people == self.lineup.people {
                    next.wins = self.wins;
                }

                game.replace_state(next)
            }
            Again(false) => game.pop_state(),
        }
    }

    fn exit(&mut self, game: &mut Game) {
        game.resources.remove::<Contestants>();

        let contest: &Contest = game.scene.resource();
        for board in contest.ranking() {
            let name = &self.names[board];
            let score = contest.boards()[board].score();
            let verdict = if contest.winner() == Some(board) { ", the winner" } else { "" };
            let line = format!("{name}: {} points, {} lines{verdict}", score.points, score.lines);
            game.when_confirmed(move || println!("{line}"));
        }

        let bots = Vec::from_iter(game.players.iter().filter(|player| player.is_bot()).map(Player::seat));
        for seat in bots {
            game.players.leave(seat);
        }
    }
}
