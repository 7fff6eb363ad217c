//! The things that chests hold.

use serde::{Deserialize, Serialize};

use crate::art::Picture;

/// A supply that a hero carries, or a treasure that the whole party shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// Heals all wounds.
    Potion,
    /// Heals two hearts.
    Bread,
    /// Hurts every monster nearby.
    Bomb,
    /// Makes the hero quicker.
    Boots,
    /// The treasure that opens the gate.
    Key,
    /// The treasure that the keeper wants back.
    Lantern,
}

/// Each item's name and picture, in the order of [`Item`].
const ITEMS: [(Item, &str, Picture); 6] = [
    (Item::Potion, "potion", Picture::Potion),
    (Item::Bread, "bread", Picture::Bread),
    (Item::Bomb, "bomb", Picture::Bomb),
    (Item::Boots, "boots", Picture::Boots),
    (Item::Key, "key", Picture::Key),
    (Item::Lantern, "lantern", Picture::Lantern),
];

impl Item {
    pub(crate) fn named(name: &str) -> Option<Self> {
        ITEMS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// Returns the id of the item's message, which is also the name of a chest that holds the item.
    pub(crate) fn name(self) -> &'static str {
        ITEMS[self as usize].1
    }

    pub(crate) fn picture(self) -> Picture {
        ITEMS[self as usize].2
    }
}
