//! The agent's settings and state. `crowd` moves agents.

use fanlight_render::glam::Vec3;

use super::{graph::Place, search::Waypoint};
use crate::{
    data::reflect,
    scene::{Component, NodeId, NodeRef},
    spatial::space::Space3d,
};

/// A component that walks its node to a goal over a [`NavMesh`](super::NavMesh), round other agents. The node's origin is
/// at the agent's feet, and its negative z axis is turned to face the way.
///
/// Set [`goal`](Self::goal) at any time, even in every tick to chase something. Agents move after the usual objects are
/// updated, and before physics.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// scene.spawn_at(vec3(-5.0, 0.0, 0.0), NavAgent::new(3.0).with_goal(vec3(5.0, 0.0, 0.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NavAgent {
    /// The world point to go to, or `None` to stand. An agent that stands still steps aside for others.
    pub goal: Option<Vec3>,
    /// The top speed, in meters a second.
    pub speed: f32,
    /// The rate at which the agent speeds up, turns and stops, in meters a second squared. The default is 20.
    pub acceleration: f32,
    /// The radius that other agents keep out of, or 0 to neither avoid them nor be avoided. The default is 0.4.
    pub radius: f32,
    /// The distance from the end of its path at which the agent stops. The default is 0.1. A crowd with one goal needs more.
    pub stopping_distance: f32,
    /// The fastest that the node is turned, in radians a second, or 0 to leave its rotation alone. The default is 10.
    pub turn_speed: f32,
    /// Whether the agent moves its node. With `false`, the game moves the node at the agent's
    /// [`velocity`](Self::velocity), as through a `Character3d`. The default is `true`.
    pub moves_node: bool,
    /// The node of the mesh to walk on. With no such node, the default, it is the scene's first mesh.
    pub mesh: NodeRef,
    pub(super) velocity: Vec3,
    pub(super) status: NavStatus,
    pub(super) plan: Plan,
}

reflect!(
    NavAgent { goal, speed, acceleration, radius, stopping_distance, turn_speed, moves_node, mesh, velocity, status, plan },
    blank: Self::new(3.0),
);

/// The progress of a [`NavAgent`] toward its goal, as of the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum NavStatus {
    /// The agent has no goal, or no mesh to walk on.
    #[default]
    Idle,
    /// The agent is on its way, or is waiting its turn to find one.
    Moving,
    /// The agent is crossing the [`NavLink`](super::NavLink) on this node.
    OnLink(NodeId),
    /// The agent is at its goal.
    Arrived,
    /// The goal cannot be reached, and the agent is at the nearest point that can.
    Blocked,
}

reflect!(
    enum NavStatus {
        Idle,
        Moving,
        OnLink(node),
        Arrived,
        Blocked,
    }
);

/// The path that an agent is following.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    /// The waypoints that are left, with the next one last.
    pub(super) waypoints: Vec<Waypoint>,
    /// The goal that the path was found for, or `None` if a path must be found.
    pub(super) goal: Option<Vec3>,
    pub(super) is_complete: bool,
    /// The key that the mesh had.
    pub(super) mesh_key: u64,
    /// The number of ticks for which the agent has been waiting for a new path.
    pub(super) wait: u32,
    /// The start of the link that is being crossed, and the share of it that has been.
    pub(super) crossing: Option<(Vec3, f32)>,
    /// The place where the agent's last step ended, with the key that the mesh had. It saves looking for that place.
    pub(super) footing: Option<(u64, Place)>,
}

reflect!(Plan { waypoints, goal, is_complete, mesh_key, wait, crossing, footing });

impl NavAgent {
    /// Creates an agent with this top [`speed`](Self::speed), and no goal.
    pub fn new(speed: f32) -> Self {
        Self {
            goal: None,
            speed,
            acceleration: 20.0,
            radius: 0.4,
            stopping_distance: 0.1,
            turn_speed: 10.0,
            moves_node: true,
            mesh: NodeRef::default(),
            velocity: Vec3::ZERO,
            status: NavStatus::Idle,
            plan: Plan::default(),
        }
    }

    /// Returns the agent with this [`goal`](Self::goal).
    #[must_use]
    pub fn with_goal(self, goal: Vec3) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Returns the agent's velocity in the last tick, in meters a second.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Returns what the agent did in the last tick. A new goal counts as [`Moving`](NavStatus::Moving) at once.
    pub fn status(&self) -> NavStatus {
        let is_new =
            |goal: Vec3| self.plan.goal.is_none_or(|old| old.distance(goal) > self.stopping_distance);
        if self.has_stopped() && self.goal.is_some_and(is_new) { NavStatus::Moving } else { self.status }
    }

    pub(super) fn has_stopped(&self) -> bool {
        matches!(self.status, NavStatus::Idle | NavStatus::Arrived | NavStatus::Blocked)
    }

    /// Iterates over the waypoints that the agent has yet to pass.
    pub fn waypoints(&self) -> impl Iterator<Item = Waypoint> {
        self.plan.waypoints.iter().rev().copied()
    }
}

impl Component<Space3d> for NavAgent {}
