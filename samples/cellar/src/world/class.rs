//! The kinds of hero that players choose from.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::art::Picture;

#[derive(Debug)]
pub(crate) struct Class {
    /// The id of the message that names the class.
    pub(crate) name: &'static str,
    pub(crate) picture: Picture,
    pub(crate) hearts: u32,
    /// The walking speed, in world units a second.
    pub(super) speed: f32,
    pub(super) shot: Picture,
    pub(super) damage: u32,
    /// The distance that a shot flies, in world units.
    pub(crate) range: f32,
    /// Seconds from one shot to the next.
    pub(super) reload: f32,
}

#[rustfmt::skip]
pub(crate) static CLASSES: [Class; 4] = [
    Class { name: "knight", picture: Picture::Knight, hearts: 7, speed: 58.0, shot: Picture::Slash, damage: 3, range: 28.0, reload: 0.45 },
    Class { name: "ranger", picture: Picture::Ranger, hearts: 5, speed: 66.0, shot: Picture::Arrow, damage: 1, range: 90.0, reload: 0.3 },
    Class { name: "witch", picture: Picture::Witch, hearts: 4, speed: 60.0, shot: Picture::Spell, damage: 3, range: 70.0, reload: 0.75 },
    Class { name: "monk", picture: Picture::Monk, hearts: 6, speed: 74.0, shot: Picture::Punch, damage: 1, range: 26.0, reload: 0.16 },
];

/// A saved game holds only the name.
impl Serialize for Class {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        self.name.serialize(writer)
    }
}

impl<'de> Deserialize<'de> for &'static Class {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let name = String::deserialize(reader)?;
        let found = CLASSES.iter().find(|class| class.name == name);
        found.ok_or_else(|| R::Error::custom(format!("there is no class {name}")))
    }
}
