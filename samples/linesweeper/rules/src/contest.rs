//! A game of several boards, and the passing of attacks between them.

use serde::{Deserialize, Serialize};

use crate::{
    board::{Board, Event},
    keys::Keys,
};

/// A game of one or more boards that are dealt the same pieces. Each board attacks its opponents in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contest {
    pub(crate) boards: Vec<Board>,
    /// For each board, the index of the board that it last attacked.
    targets: Vec<usize>,
    /// The indices of the boards that have lost, in the order that they lost.
    fallen: Vec<usize>,
}

impl Contest {
    /// Creates a contest with a board for each of `players`. `seed` decides the pieces and the garbage.
    pub fn new(players: usize, seed: u64) -> Self {
        Self { boards: vec![Board::new(seed); players], targets: (0..players).collect(), fallen: Vec::new() }
    }

    /// Returns the boards, indexed by player.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// Whether the contest is over: at most one of several players is left, or a solo player has lost.
    pub fn is_over(&self) -> bool {
        self.fallen.len() >= self.boards.len().saturating_sub(1).max(1)
    }

    /// Returns the last player standing, once the contest is over. There is none in a solo game, or if the last players
    /// lose in the same tick.
    pub fn winner(&self) -> Option<usize> {
        self.boards.iter().position(|board| !board.is_over()).filter(|_| self.is_over())
    }

    /// Returns every player's index, from those who are still playing to the first who lost.
    pub fn ranking(&self) -> impl Iterator<Item = usize> {
        (0..self.boards.len())
            .filter(|player| !self.fallen.contains(player))
            .chain(self.fallen.iter().rev().copied())
    }

    /// Advances every board by one tick, a sixtieth of a second. `keys` is given a player's index, and returns the keys
    /// that they hold. If it returns `None`, that player has left, and loses.
    pub fn step(&mut self, keys: impl Fn(usize) -> Option<Keys>) {
        self.boards.iter_mut().for_each(Board::forget_events);
        if self.is_over() {
            return;
        }

        for (player, board) in self.boards.iter_mut().enumerate().filter(|(_, board)| !board.is_over()) {
            match keys(player) {
                Some(keys) => board.step(keys),
                None => board.top_out(),
            }

            if board.is_over() {
                self.fallen.push(player);
            }
        }

        // Attacks are passed on after every board has stepped, so that the order of the boards favors no one.
        for player in 0..self.boards.len() {
            self.pass_on_attack(player);
        }
    }

    /// Adds the attack that `player` made in this tick, if any, to the garbage of the next opponent who is still
    /// playing.
    fn pass_on_attack(&mut self, player: usize) -> Option<()> {
        let lines = self.boards[player].events().iter().find_map(|event| match event {
            Event::Attacked(lines) => Some(*lines),
            _ => None,
        })?;

        let mut in_turn =
            (1..=self.boards.len()).map(|ahead| (self.targets[player] + ahead) % self.boards.len());
        self.targets[player] = in_turn.find(|&other| other != player && !self.boards[other].is_over())?;
        self.boards[self.targets[player]].garbage.add(lines);
        Some(())
    }
}
