//! The monsters, which follow their floor's flow field to the nearest hero.

use fanlight::{FlowField, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::body::{self, Body};
use crate::{
    art::{Art, CELL, DARK, Picture},
    sounds,
};

/// The distance within which monsters push each other apart, in world units.
const ELBOW_ROOM: f32 = 10.0;

#[derive(Debug)]
pub(super) struct Breed {
    /// The class of the breed's objects in the maps.
    pub(super) class: &'static str,
    picture: Picture,
    health: u32,
    speed: f32,
    scale: f32,
}

pub(super) static BREEDS: [Breed; 3] = [
    Breed { class: "Slime", picture: Picture::Slime, health: 4, speed: 28.0, scale: 1.0 },
    Breed { class: "Skeleton", picture: Picture::Skeleton, health: 7, speed: 42.0, scale: 1.0 },
    Breed { class: "King", picture: Picture::King, health: 60, speed: 32.0, scale: 2.0 },
];

/// The event that hurts the monster that it is sent to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wound {
    pub(super) damage: u32,
    pub(super) from: Vec2,
    /// The seat of the attacker.
    pub(super) seat: usize,
}

/// The event of a monster's death, with the seat of the player who struck last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slain(pub(super) usize);

/// A creature that bites any hero whom it touches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Monster {
    breed: &'static Breed,
    health: u32,
    body: Body,
}

impl Monster {
    pub(super) fn new(breed: &'static Breed, art: &Art) -> Self {
        Self { breed, health: breed.health, body: Body::new(art.pair(breed.picture)) }
    }

    /// Returns the position of the nearest monster within `range` that no wall hides.
    pub fn nearest_in_sight(scene: &Scene, from: Vec2, range: f32) -> Option<Vec2> {
        let near = scene.query::<Self>().overlapping(Rect::from_center_size(from, Vec2::splat(2.0 * range)));
        let places = near.into_iter().filter_map(|monster| Some(scene.node(monster)?.world_position()));
        let seen =
            places.filter(|&place| place.distance(from) < range && body::is_in_sight(scene, from, place));
        seen.min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    }
}

impl GameObject for Monster {
    fn tick(&mut self, context: &mut Context) {
        let position = context.this().world_position();
        for wound in &context.events_for::<Wound>(context.id()) {
            self.health = self.health.saturating_sub(wound.damage);
            self.body.flash = 0.16;
            self.body.recoil = (position - wound.from).normalize_or_zero() * 110.0 / self.breed.scale.powi(2);
            sounds::play(context, position, |sounds| &sounds.hit);

            if self.health == 0 {
                context.send(Slain(wound.seat));
                return context.destroy_this();
            }
        }

        let onward = context.resource::<FlowField>().direction(position).unwrap_or_default();
        let neighbor = context.query::<Self>().except(context.id()).nearest(position, ELBOW_ROOM / 2.0);
        let away = neighbor
            .and_then(|(other, _)| context.node(other))
            .map(|other| position - other.world_position());
        let heading = onward + away.unwrap_or_default().normalize_or_zero() * 0.5;
        self.body.walk(context, heading.normalize_or_zero() * self.breed.speed);
    }

    fn draw(&self, list: &mut DrawList) {
        self.body.draw(list, self.breed.scale);
        if self.health < self.breed.health {
            let bar = Rect::new(
                -5.0 * self.breed.scale,
                CELL.min.y * self.breed.scale,
                10.0 * self.breed.scale,
                1.0,
            );
            let share = self.health as f32 / self.breed.health as f32;
            list.rect(bar, DARK);
            list.rect(Rect::from_min_size(bar.min, bar.size() * vec2(share, 1.0)), Color::RED);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(10.0 * self.breed.scale))
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        Rect::from_min_size(CELL.min * self.breed.scale, CELL.size() * self.breed.scale).inflated(2.0)
    }
}

/// A saved game holds only the name.
impl Serialize for Breed {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        self.class.serialize(writer)
    }
}

impl<'de> Deserialize<'de> for &'static Breed {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        let name = String::deserialize(reader)?;
        let found = BREEDS.iter().find(|breed| breed.class == name);
        found.ok_or_else(|| R::Error::custom(format!("there is no breed {name}")))
    }
}
