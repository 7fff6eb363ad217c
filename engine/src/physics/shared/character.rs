//! The methods of [`Character`], whose fields each dimension defines. `walking.rs` moves characters.

use super::{
    Body, Character,
    dimension::{self, Context, Space, Vector},
};
use crate::{
    data::reflect,
    scene::{Component, NodeId},
};

/// The surfaces that a character was up against in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct Stance {
    /// The node that the character stands on, and the ground's normal.
    pub(super) ground: Option<(NodeId, Vector)>,
    /// The normal of the wall that stopped the character.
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
    /// Returns the node that the character stands on and the ground's normal there, or `None` in the air.
    ///
    /// Between loading a scene and its next step, the node is `NodeId::default()`.
    pub fn ground(&self) -> Option<(NodeId, Vector)> {
        self.stance.ground
    }

    /// Returns the normal of the wall that stopped the character in the last step, if a wall did.
    pub fn wall(&self) -> Option<Vector> {
        self.stance.wall
    }

    /// Returns whether the character hit a ceiling in the last step.
    pub fn has_hit_ceiling(&self) -> bool {
        self.stance.has_hit_ceiling
    }

    /// Returns the node that squeezed the character against an obstacle in the last step, if one did.
    ///
    /// The character stays on its own side of the obstacle, and overlaps the node until there is room again. Any damage
    /// is for the game to apply.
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
