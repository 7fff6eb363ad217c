//! The 3D character controller's fields. Its methods are in `shared/character.rs`.

use fanlight_render::glam::Vec3;

use super::shared::character::Stance;

/// A 3D character controller: a component that walks its node along floors and slopes, up steps, and never through a
/// wall.
///
/// Set [`velocity`](Self::velocity) in each tick, gravity included. The character's shape is the first solid fixture
/// of its node's kinematic [`Body3d`](super::Body), and it adds such a body if the node has none. It rides on what it
/// stands on, and sets off sensors. It pushes dynamic bodies, and weighs on them, with its fixture's mass; they never
/// push it.
///
/// Whatever pushes a character, it never passes through what is fixed. When it is left no room, it is
/// [crushed](Self::crushed_by).
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let hero = scene.spawn_at(Vec3::Y, Character3d::default());
/// scene.attach(hero, Fixture3d::new(Collider3d::capsule(Vec3::ZERO, Vec3::Y, 0.4)));
///
/// // In each tick, walk along x and fall.
/// let dt = scene.dt();
/// if let Some(character) = scene.get_mut(hero) {
///     character.velocity.x = 4.0;
///     character.velocity.y -= 9.8 * dt;
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Character {
    /// The velocity to move at, in world units a second. Zero by default.
    ///
    /// Each physics step removes the part that a floor, a wall or a ceiling has stopped.
    pub velocity: Vec3,
    /// The world's up direction for this character: positive y by default.
    ///
    /// With zero, as for a character that flies, every surface counts as a wall.
    pub up: Vec3,
    /// The steepest slope that the character can stand on and climb, in radians. The default is 0.8, a little over 45
    /// degrees.
    pub max_slope: f32,
    /// The height of the highest ledge that the character walks up, or walks down without leaving the ground, in world
    /// units. 0.3 by default.
    pub step_height: f32,
    /// Whether the character falls through one-way platforms. `false` by default.
    pub drops_through: bool,
    pub(super) stance: Stance,
}
