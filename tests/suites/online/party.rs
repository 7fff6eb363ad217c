//! Several machines in one process, which take turns.

use std::{
    thread,
    time::{Duration, Instant},
};

use fanlight::{Error, prelude::*, testing::Headless};
use tempfile::TempDir;

use super::network::Network;

pub(crate) struct Party {
    pub(crate) network: Network,
    /// Each machine's address is its index.
    pub(crate) machines: Vec<Headless>,
    /// The error that has ended each machine, if one has.
    pub(crate) errors: Vec<Option<Error>>,
    pub(crate) folders: Vec<TempDir>,
}

impl Party {
    pub(crate) fn new() -> Self {
        Self { network: Network::default(), machines: Vec::new(), errors: Vec::new(), folders: Vec::new() }
    }

    /// Adds a machine with these flags, and a config folder of its own.
    pub(crate) fn add(
        &mut self,
        title: &str,
        flags: &str,
        setup: impl FnMut(&mut Game) -> GameResult + 'static,
    ) {
        let folder = self.folders.push_mut(tempfile::tempdir().unwrap());
        let mut options =
            <Options as clap::Parser>::parse_from(["game"].into_iter().chain(flags.split_whitespace()));
        options.config_folder = Some(folder.path().into());
        let port = self.network.port(self.machines.len());
        self.machines.push(Headless::open_online(title, &options, port, setup).unwrap());
        self.errors.push(None);
    }

    /// Starts a match between `count` machines, which all have these flags too. Each is numbered as in the match.
    pub(crate) fn start(
        count: usize,
        flags: &str,
        setup: impl FnMut(&mut Game) -> GameResult + Clone + 'static,
    ) -> Self {
        let mut party = Self::new();
        party.add("Tag", &format!("--host here --machines {count} --code plum {flags}"), setup.clone());
        for present in 2..=count {
            party.add("Tag", &format!("--join 0 --code plum {flags}"), setup.clone());
            party.until("a guest is let in", |party| {
                party.machines[0].game().is_online() || party.text(0).contains(&format!("{present} of"))
            });
        }
        party.until("the match starts", |party| {
            party.machines.iter().all(|it| it.game().is_online() && it.game().ticks() > 5)
        });
        party
    }

    /// Gives one machine a turn.
    pub(crate) fn run_one(&mut self, index: usize) {
        if self.errors[index].is_none() {
            self.errors[index] = self.machines[index].run(1).err();
        }
    }

    /// Gives every machine this many turns.
    pub(crate) fn run(&mut self, turns: usize) {
        for _ in 0..turns {
            self.network.0.borrow_mut().turn += 1;
            (0..self.machines.len()).for_each(|index| self.run_one(index));
        }
    }

    /// Takes turns, in real time, until `has_happened`.
    #[track_caller]
    pub(crate) fn until(&mut self, what: &str, mut has_happened: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !has_happened(self) {
            assert!(Instant::now() < deadline, "gave up waiting until {what}: {:?}", self.errors);
            self.run(1);
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Returns what a machine shows, as one line.
    pub(crate) fn text(&mut self, index: usize) -> String {
        Vec::from_iter(self.machines[index].text().unwrap().split_whitespace()).join(" ")
    }
}
