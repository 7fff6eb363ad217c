//! Weapons, shots, mines and damage. Nothing here knows the type of what it strikes: it sends a [`Blow`] to a node.
//!
//! This folder may use `effects`, `layers`, `sounds` and `style`.

mod damage;
pub(crate) mod mine;
pub(crate) mod shot;
mod weapons;

pub(crate) use self::{
    damage::{Blow, Jolt, Knockout, Quake, explode, is_in_sight, strike},
    mine::Mine,
    weapons::{BLASTER, Impact, WEAPONS, Weapon},
};
