//! The table of weapons, and how a weapon is drawn.

use fanlight::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{sounds::Cue, style};

/// The behavior of a shot when it hits something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Impact {
    Stops,
    /// The shot passes through everything but walls.
    Pierces,
    Explodes,
}

/// The properties of one kind of weapon. Distances are in world units, and speeds in world units a second.
#[derive(Debug)]
pub(crate) struct Weapon {
    /// The name shown in the HUD. Maps also use it to choose a pickup's prize.
    pub(crate) name: &'static str,
    pub(crate) color: Color,
    /// How many times the weapon can be fired, or `None` for no limit.
    pub(crate) ammo: Option<u32>,
    /// Seconds from one firing to the next.
    pub(crate) reload: f32,
    pub(crate) speed: f32,
    pub(crate) range: f32,
    pub(crate) impact: Impact,
    /// The recoil: the speed at which firing throws the holder back.
    pub(crate) kick: f32,
    pub(super) damage: f32,
    /// The number of shots in one firing.
    pub(super) pellets: u32,
    /// The largest angle between a shot and the aim, in radians to either side.
    pub(super) spread: f32,
    pub(super) cue: Cue,
    /// The weapon's length, and the width of its barrel.
    pub(crate) size: Vec2,
}

/// The weapon that a fighter starts with, and returns to when out of ammunition.
pub(crate) const BLASTER: Weapon = Weapon {
    name: "Blaster",
    color: style::STEEL,
    ammo: None,
    reload: 0.24,
    speed: 1150.0,
    range: 640.0,
    impact: Impact::Stops,
    kick: 25.0,
    damage: 17.0,
    pellets: 1,
    spread: 0.015,
    cue: Cue::Zap,
    size: vec2(26.0, 6.0),
};

/// The weapons that pickups give.
pub(crate) static WEAPONS: [Weapon; 4] = [
    Weapon {
        name: "Scatter",
        color: Color::hex(0xffd24a),
        ammo: Some(10),
        reload: 0.7,
        range: 380.0,
        kick: 330.0,
        damage: 13.0,
        pellets: 8,
        spread: 0.22,
        cue: Cue::Bang,
        size: vec2(32.0, 11.0),
        ..BLASTER
    },
    Weapon {
        name: "Ripper",
        color: Color::hex(0xff7ae0),
        ammo: Some(70),
        reload: 0.07,
        speed: 1400.0,
        range: 560.0,
        damage: 10.0,
        spread: 0.09,
        cue: Cue::Rattle,
        size: vec2(34.0, 6.0),
        ..BLASTER
    },
    Weapon {
        name: "Rail",
        color: Color::hex(0x62f0ff),
        ammo: Some(7),
        reload: 0.95,
        speed: 5200.0,
        range: 1300.0,
        impact: Impact::Pierces,
        kick: 260.0,
        damage: 70.0,
        spread: 0.0,
        cue: Cue::Beam,
        size: vec2(46.0, 5.0),
        ..BLASTER
    },
    Weapon {
        name: "Rocket",
        color: Color::hex(0xff6a3a),
        ammo: Some(5),
        reload: 0.95,
        speed: 720.0,
        range: 900.0,
        impact: Impact::Explodes,
        kick: 200.0,
        cue: Cue::Whoosh,
        size: vec2(42.0, 14.0),
        ..BLASTER
    },
];

impl Default for &Weapon {
    fn default() -> Self {
        &BLASTER
    }
}

impl Weapon {
    /// Draws the weapon from above, with its middle at `center` and its muzzle to the right.
    pub(crate) fn draw(&self, list: &mut DrawList, center: Vec2) {
        let barrel = Rect::from_center_size(center, self.size);
        let stock = Rect::from_min_size(barrel.min, self.size * vec2(0.55, 1.0)).inflated(2.0);

        for part in [barrel, stock] {
            list.rounded_rect(part.inflated(1.5), 3.5, style::VOID);
        }

        list.rounded_rect(barrel, 2.0, Color::hex(0xe4e8f4));
        list.rounded_rect(stock, 3.0, self.color);
        list.line(center - Vec2::X * self.size.x * 0.38, center - Vec2::X * 3.0, 2.0, style::VOID.faded(0.5));
    }
}

/// A saved game holds only the name.
impl Serialize for Weapon {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        self.name.serialize(writer)
    }
}

impl<'de> Deserialize<'de> for &'static Weapon {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let name = String::deserialize(reader)?;
        let found = WEAPONS.iter().chain([&BLASTER]).find(|weapon| weapon.name == name);
        found.ok_or_else(|| R::Error::custom(format!("there is no weapon {name}")))
    }
}
