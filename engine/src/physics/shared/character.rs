use super::{
    Body,
    dimension::{self, Context, Space, Vector},
};
use crate::{
    data::reflect,
    scene::{Component, NodeId},
};

/// Walks its node through the scene: along floors and slopes, up steps, and never through a wall.
///
/// Set its `velocity` in each tick, gravity included. Its shape is the first solid fixture of its
/// node's kinematic [`Body`], which it adds if there is none. It rides on what it stands on, and sets off sensors.
/// It pushes dynamic bodies, and weighs on them, with its fixture's mass; they never push it.
///
/// Whatever pushes it, it never passes through what is fixed. When it is left no room, it is [crushed](Self::crushed_by).
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// In units a second. A step takes out of it whatever a floor, a wall or a ceiling has stopped.
    pub velocity: Vector,
    /// The way up: negative y in 2D, and y in 3D, by default. With zero, as in a game that is seen from above, everything is a wall.
    pub up: Vector,
    /// The steepest slope that it can stand on and climb, in radians: a little over 45 degrees by default.
    pub max_slope: f32,
    /// The highest ledge that it walks up, and stays on the ground as it walks down: by default 8 units in 2D, and 0.3 in 3D.
    pub step_height: f32,
    /// While this is set, it falls through one-way platforms.
    pub drops_through: bool,
    pub(super) stance: Stance,
}

/// What a character was up against in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stance {
    pub(super) ground: Option<(NodeId, Vector)>,
    pub(super) wall: Option<Vector>,
    pub(super) has_hit_ceiling: bool,
    pub(super) crusher: Option<NodeId>,
}

// The ground's node is not saved, since it may be a tile's. The next step finds it again.
reflect!(Character {
    velocity, up, max_slope, step_height, drops_through,
    ground(|this| this.stance.ground.map(|(_, normal)| normal), |this, normal| {
        let node = this.stance.ground.map(|(node, _)| node).unwrap_or_default();
        this.stance.ground = normal.map(|normal| (node, normal));
        Ok(())
    }),
    wall: stance.wall,
    has_hit_ceiling: stance.has_hit_ceiling,
});

impl Character {
    /// The node that it stands on, and the way that the ground faces there. Between loading and the next step, the node is a default one.
    pub fn ground(&self) -> Option<(NodeId, Vector)> {
        self.stance.ground
    }

    /// The way that the wall faces which stopped it in the last step, if one did.
    pub fn wall(&self) -> Option<Vector> {
        self.stance.wall
    }

    /// Whether it hit its head in the last step.
    pub fn has_hit_ceiling(&self) -> bool {
        self.stance.has_hit_ceiling
    }

    /// The node that squeezed the character against something solid in the last step, if one did.
    ///
    /// The character stays on its own side of that solid, and overlaps the node until there is room again. Any harm is for the
    /// game to do.
    pub fn crushed_by(&self) -> Option<NodeId> {
        self.stance.crusher
    }
}

impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vector::ZERO,
            up: dimension::UP,
            max_slope: 0.8,
            step_height: dimension::STEP_HEIGHT,
            drops_through: false,
            stance: Stance::default(),
        }
    }
}

impl Component<Space> for Character {
    fn on_add(&mut self, context: &mut Context) {
        let node = context.this();
        if node.get::<Body>().is_none() {
            let node = node.id();
            context.attach(node, Body::kinematic());
        }
    }
}
