//! The 2D character controller's fields. Its methods are in `shared/character.rs`.

use fanlight_render::glam::Vec2;

use super::shared::character::Stance;

/// A 2D character controller: a component that walks its node along floors and slopes, up steps, and never through a
/// wall.
///
/// Set [`velocity`](Self::velocity) in each tick, gravity included. The character's shape is the first solid fixture
/// of its node's kinematic [`Body`](super::Body), and it adds such a body if the node has none. It rides on what it
/// stands on, and sets off sensors. It pushes dynamic bodies, and weighs on them, with its fixture's mass; they never
/// push it.
///
/// Whatever pushes a character, it never passes through what is fixed. When it is left no room, it is
/// [crushed](Self::crushed_by).
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let hero = scene.spawn_at(vec2(0.0, -60.0), Character::default());
/// scene.attach(hero, Fixture::new(Collider::capsule(vec2(0.0, -12.0), vec2(0.0, 12.0), 12.0)));
///
/// // In each tick, walk to the right and fall.
/// let dt = scene.dt();
/// if let Some(character) = scene.get_mut(hero) {
///     character.velocity.x = 240.0;
///     character.velocity.y += 980.0 * dt;
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Character {
    /// The velocity to move at, in world units a second. Zero by default.
    ///
    /// Each physics step removes the part that a floor, a wall or a ceiling has stopped.
    pub velocity: Vec2,
    /// The world's up direction for this character: negative y by default.
    ///
    /// With zero, as in a top-down game, every surface counts as a wall.
    pub up: Vec2,
    /// The steepest slope that the character can stand on and climb, in radians. The default is 0.8, a little over 45
    /// degrees.
    pub max_slope: f32,
    /// The height of the highest ledge that the character walks up, or walks down without leaving the ground, in world
    /// units. 8 by default.
    pub step_height: f32,
    /// Whether the character falls through one-way platforms. `false` by default.
    pub drops_through: bool,
    pub(super) stance: Stance,
}
