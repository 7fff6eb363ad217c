//! The party's progress.

use serde::{Deserialize, Serialize};

use crate::items::Item;

/// The party's progress and lives. It is a resource of the game, and the main scene of a delve has a copy for its HUD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quest {
    /// The party's next task.
    pub stage: Stage,
    /// The lives that the party has left. A hero who falls uses one.
    pub lives: u32,
}

/// A step of the quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    /// The key is still in its chest.
    FindKey,
    /// The party has the key.
    OpenGate,
    /// The gate is open.
    FindLantern,
    /// The party has the lantern.
    Return,
    /// The keeper has the lantern.
    Won,
}

impl Quest {
    pub(crate) const NEW: Self = Self { stage: Stage::FindKey, lives: 5 };

    pub(crate) fn treasures(self) -> Vec<Item> {
        let gains = [(Stage::OpenGate, Item::Key), (Stage::Return, Item::Lantern)];
        gains.into_iter().filter(|&(stage, _)| self.stage >= stage).map(|(_, item)| item).collect()
    }
}

impl Stage {
    /// Returns the floor and the name of the map object that the party must use next.
    pub fn goal(self) -> (usize, &'static str) {
        match self {
            Self::FindKey => (0, "key"),
            Self::OpenGate => (1, "gate"),
            Self::FindLantern => (1, "lantern"),
            Self::Return | Self::Won => (0, "keeper"),
        }
    }

    /// Returns the id of the message that says what to do.
    pub(crate) fn message(self) -> &'static str {
        ["find-key", "open-gate", "find-lantern", "return", "won"][self as usize]
    }
}

/// A resource of the main scene while the last autosave has failed. Only the HUD reads it.
pub(crate) struct SaveFailure;
