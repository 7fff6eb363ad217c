use fanlight_render::glam::Vec2;

use super::Body;
use crate::{Component, Context, NodeId, reflect};

/// Walks its node through the scene: along floors and slopes, up steps, and never through a wall.
///
/// Set its `velocity` in each tick, gravity included. Its shape is the first solid [`Fixture`](crate::Fixture) of its
/// node's kinematic [`Body`], which it adds if there is none. It rides on what it stands on, and sets off sensors.
/// It pushes dynamic bodies, and weighs on them, with its fixture's mass; they never push it.
///
/// ```
/// use fanlight::prelude::*;
///
/// # const RUN: Axis = Axis::new("Run");
/// # const JUMP: Button = Button::new("Jump");
/// struct Hero(Handle<Character>);
///
/// impl Component for Hero {
///     fn tick(&mut self, context: &mut Context) {
///         let (dt, run, jumps) = (context.dt(), context.player(0).axis(RUN), context.player(0).pressed(JUMP));
///         let Some(legs) = context.get_mut(self.0) else { return };
///         let fall = if jumps && legs.ground().is_some() { -600.0 } else { legs.velocity.y + 1800.0 * dt };
///         legs.velocity = vec2(run * 240.0, fall);
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// In units a second. A step takes out of it whatever a floor, a wall or a ceiling has stopped.
    pub velocity: Vec2,
    /// The way up: negative y by default. With zero, as in a game that is seen from above, everything is a wall.
    pub up: Vec2,
    /// The steepest slope that it can stand on and climb, in radians: a little over 45 degrees by default.
    pub max_slope: f32,
    /// The highest ledge that it walks up, and stays on the ground as it walks down: 8 units by default.
    pub step_height: f32,
    /// While this is set, it falls through one-way platforms.
    pub drops_through: bool,
    pub(super) stance: Stance,
}

/// What a character was up against in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stance {
    pub(super) ground: Option<(NodeId, Vec2)>,
    pub(super) wall: Option<Vec2>,
    pub(super) has_hit_ceiling: bool,
}

reflect!(Character { velocity, up, max_slope, step_height, drops_through });

impl Character {
    /// The node that it stands on, and the way that the ground faces there.
    pub fn ground(&self) -> Option<(NodeId, Vec2)> {
        self.stance.ground
    }

    /// The way that the wall faces which stopped it in the last step, if one did.
    pub fn wall(&self) -> Option<Vec2> {
        self.stance.wall
    }

    /// Whether it hit its head in the last step.
    pub fn has_hit_ceiling(&self) -> bool {
        self.stance.has_hit_ceiling
    }
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vec2::ZERO,
            up: Vec2::NEG_Y,
            max_slope: 0.8,
            step_height: 8.0,
            drops_through: false,
            stance: Stance::default(),
        }
    }
}

impl Component for Character {
    fn on_add(&mut self, context: &mut Context) {
        let node = context.this();
        if node.get::<Body>().is_none() {
            let node = node.id();
            context.attach(node, Body::kinematic());
        }
    }
}
