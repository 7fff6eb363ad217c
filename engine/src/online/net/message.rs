//! What machines that have the same code say to each other.

use serde::{Deserialize, Serialize};

use super::build::Build;

/// The first two variants must never change, since machines with different builds exchange them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::online) enum Message {
    /// A guest asks to be let in, and repeats that until the match starts.
    Hello(Build),
    Refused(Refusal),
    /// The host has let the guest in, and waits for more.
    Waiting {
        present: u8,
        machines: u8,
    },
    /// A guest no longer waits.
    Withdraw,
    Start(Start),
    Status(Status),
    /// A message of the rollback session among these members.
    Rollback {
        members: u8,
        message: ggrs::Message,
    },
}

/// The reason that a host turns a guest away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::online) enum Refusal {
    Game,
    /// The platforms of the host and of the guest.
    Platform(String, String),
    Program,
    Assets,
    Full,
}

/// What the host decides for everyone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) seed: u64,
    /// The values that the host's setup has recorded, in JSON.
    pub(crate) values: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::online) struct Start {
    pub(in crate::online) terms: Terms,
    /// The number of the machine that receives this. The host is machine 0.
    pub(in crate::online) machine: u8,
    /// The address of each guest, from machine 1 on.
    pub(in crate::online) addresses: Vec<String>,
    /// The secret from which the guests derive their channels to each other.
    pub(in crate::online) secret: [u8; 32],
}

/// What a machine in a match tells each other machine, several times a second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::online) struct Status {
    /// The sender's clock, in microseconds.
    pub(in crate::online) time: u64,
    /// The `time` of the last status that the sender has received, plus the time since.
    pub(in crate::online) echo: Option<u64>,
    pub(in crate::online) progress: Progress,
    pub(in crate::online) is_leaving: bool,
    /// The tick after which the sender has found two checksums to differ, if it has.
    pub(in crate::online) desync: Option<u64>,
}

/// How far a machine has come, and with whom.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::online) struct Progress {
    /// A bit for each machine that is still in the match.
    pub(in crate::online) members: u8,
    /// The tick at which these members' session began, or `None` while they have yet to agree on it.
    pub(in crate::online) start: Option<u64>,
    /// The number of ticks that the machine has run with everyone's real input.
    pub(in crate::online) confirmed: u64,
    /// Whether the game has quit in the last of those ticks.
    pub(in crate::online) has_quit: bool,
    /// The newest checksum among those ticks.
    pub(in crate::online) checksum: Option<Checksum>,
}

/// A hash of a game's state after a number of ticks, and of every checksum before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::online) struct Checksum {
    pub(in crate::online) ticks: u64,
    pub(in crate::online) hash: u64,
}
