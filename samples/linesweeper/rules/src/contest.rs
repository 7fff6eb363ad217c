use crate::{Board, Event, Keys};

/// One or more boards with the same pieces. Each sends its attacks to its opponents in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contest {
    pub(crate) boards: Vec<Board>,
    /// Whom each board last attacked.
    targets: Vec<usize>,
    /// The boards that have lost, in that order.
    fallen: Vec<usize>,
}

impl Contest {
    /// For this many players.
    pub fn new(players: usize, seed: u64) -> Self {
        Self { boards: vec![Board::new(seed); players], targets: (0..players).collect(), fallen: Vec::new() }
    }

    /// Each player's board.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// Whether only one of several players is left, or none is.
    pub fn is_over(&self) -> bool {
        self.fallen.len() >= self.boards.len().saturating_sub(1).max(1)
    }

    /// The last player standing. A solo game has none, and nor has one whose last players lose in one tick.
    pub fn winner(&self) -> Option<usize> {
        self.boards.iter().position(|board| !board.is_over()).filter(|_| self.is_over())
    }

    /// Every player, from those who are still in to the first who lost.
    pub fn ranking(&self) -> impl Iterator<Item = usize> {
        (0..self.boards.len())
            .filter(|player| !self.fallen.contains(player))
            .chain(self.fallen.iter().rev().copied())
    }

    /// Plays a sixtieth of a second. A player for whom `keys` gives `None` has left, and loses.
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
            self.fallen.extend(board.is_over().then_some(player));
        }
        // Only now, so that no one gains by being stepped later.
        (0..self.boards.len()).for_each(|player| _ = self.pass_on_attack(player));
    }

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
