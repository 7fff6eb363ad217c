//! The components that change a scene's navigation meshes in play: obstacles and links.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_8};

use fanlight_render::{
    d3::Aabb,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3},
};
use rustc_hash::FxHashMap;

use super::{
    graph::{Footprint, LinkRequest},
    polygon::{Outline, hash_of},
    settings::NavSettings,
};
use crate::{
    data::reflect,
    scene::{Component, Node3d, NodeId, Scene3d},
    spatial::space::Space3d,
};

/// An obstacle's corners are rounded to this many parts of a meter, so that one that trembles changes no mesh.
const STEPS_PER_METER: f32 = 16.0;

/// A component that cuts a box out of the scene's navigation meshes while its node exists and is active: a closed door, a
/// crate or a barricade.
///
/// A change takes effect in the same tick, and makes the agents plan again. So an obstacle suits things that move now and
/// then. A bake leaves out the fixtures on the obstacle's node and below.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let gate = scene.spawn_at(vec3(0.0, 1.0, 5.0), NavObstacle::new(vec3(4.0, 2.0, 0.3)));
///
/// // Open the gate.
/// scene.node_mut(gate).unwrap().set_active(false);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NavObstacle {
    /// The box, in the node's space.
    pub bounds: Aabb,
}

reflect!(NavObstacle { bounds }, blank: Self::new(Vec3::ONE));

/// A component that joins its node's origin to another point of the scene's navigation meshes, by a way that is not a walk:
/// a jump, a drop, a ladder or a door.
///
/// Each end is moved to the nearest point of a mesh. A link with an end that is further from the mesh than the agent's
/// height is not used.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// // A jump down from a wall.
/// scene.spawn_at(vec3(0.0, 3.0, 0.0), NavLink::one_way(vec3(2.0, -3.0, 0.0)).with_jump_height(0.5));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NavLink {
    /// The far end, in the node's space.
    pub to: Vec3,
    /// Whether the link also leads back from its far end.
    pub is_two_way: bool,
    /// Whether paths may use the link. A door closes its link. The default is `true`.
    pub is_open: bool,
    /// The distance that is added to the link's length when paths are compared. The default is 0.
    pub extra_cost: f32,
    /// The height of the arc that an agent crosses in, above the straight line. The default is 0.
    pub jump_height: f32,
}

reflect!(NavLink { to, is_two_way, is_open, extra_cost, jump_height }, blank: Self::two_way(Vec3::X));

impl Component<Space3d> for NavObstacle {}
impl Component<Space3d> for NavLink {}

impl NavObstacle {
    /// Creates an obstacle of this `size`, centered on its node.
    pub fn new(size: Vec3) -> Self {
        Self { bounds: Aabb::from_center_size(Vec3::ZERO, size.abs()) }
    }

    /// Returns the ground that the obstacle keeps an agent off, or `None` if the obstacle is not finite.
    fn footprint(&self, node: Node3d, agent: &NavSettings) -> Option<Footprint> {
        let matrix = node.world_matrix();
        let corners = self
            .bounds
            .corners()
            .map(|corner| (matrix.transform_point3(corner) * STEPS_PER_METER).round() / STEPS_PER_METER);
        let is_sound = corners.iter().all(|corner| corner.is_finite() && corner.abs().max_element() < 1e6);
        let Aabb { min, max } = Aabb::around(corners).filter(|_| is_sound)?;

        // An octagon around the agent's circle stands in for it.
        let reach = agent.radius.max(0.5 / STEPS_PER_METER) / FRAC_PI_8.cos();
        let around = (0..8).map(|side| Vec2::from_angle(FRAC_PI_8 + FRAC_PI_4 * side as f32) * reach);
        let points = Vec::from_iter(around.flat_map(|offset| corners.map(|corner| corner.xz() + offset)));

        let bounds = Aabb {
            min: min - vec3(reach, agent.height, reach),
            max: max + vec3(reach, -agent.step.min((max.y - min.y) / 2.0), reach),
        };
        let outline = Outline(parry2d::transformation::convex_hull(&points)).tidied()?;
        Some(Footprint { outline, bounds, key: hash_of(corners.iter().flat_map(Vec3::to_array)) })
    }
}

impl NavLink {
    /// Creates a link that leads only to `to`, which is in the node's space.
    pub fn one_way(to: Vec3) -> Self {
        Self { to, is_two_way: false, is_open: true, extra_cost: 0.0, jump_height: 0.0 }
    }

    /// Creates a link that leads to `to`, which is in the node's space, and back.
    pub fn two_way(to: Vec3) -> Self {
        Self { is_two_way: true, ..Self::one_way(to) }
    }

    /// Returns the link with this [`jump_height`](Self::jump_height).
    #[must_use]
    pub fn with_jump_height(self, jump_height: f32) -> Self {
        Self { jump_height, ..self }
    }
}

/// Returns the scene's active objects of type `T` with their nodes, in hierarchy order.
pub(super) fn active<T: 'static>(scene: &Scene3d) -> Vec<(Node3d<'_>, &T)> {
    let all = scene.iter::<T>().filter_map(|(handle, object)| Some((scene.node(handle)?, object)));
    let mut all = Vec::from_iter(all.filter(|(node, _)| node.is_effectively_active()));
    all.sort_by_key(|(node, _)| node.order());
    all
}

/// The footprint of each of a scene's active obstacles, with the box and the world matrix that it was made from.
#[derive(Default)]
pub(super) struct Footprints(FxHashMap<NodeId, Vec<PlacedObstacle>>);

struct PlacedObstacle {
    bounds: Aabb,
    matrix: Affine3A,
    footprint: Option<Footprint>,
}

impl Footprints {
    /// Returns the footprints that the scene's obstacles now have, or `None` if no obstacle has changed.
    pub(super) fn renewed(&self, scene: &Scene3d, agent: &NavSettings) -> Option<Self> {
        let obstacles = || {
            let all = scene.iter::<NavObstacle>().filter_map(|(handle, it)| Some((scene.node(handle)?, it)));
            all.filter(|(node, _)| node.is_effectively_active())
        };
        let find = |node: Node3d, obstacle: &NavObstacle| {
            let mut placed = self.0.get(&node.id())?.iter();
            placed.find(|it| it.bounds == obstacle.bounds && it.matrix == node.world_matrix())
        };

        let count: usize = self.0.values().map(Vec::len).sum();
        if obstacles().try_fold(0, |found, (node, it)| find(node, it).map(|_| found + 1)) == Some(count) {
            return None;
        }

        let mut renewed = Self::default();
        for (node, obstacle) in obstacles() {
            let footprint = find(node, obstacle)
                .map_or_else(|| obstacle.footprint(node, agent), |it| it.footprint.clone());
            let placed = PlacedObstacle { bounds: obstacle.bounds, matrix: node.world_matrix(), footprint };
            renewed.0.entry(node.id()).or_default().push(placed);
        }
        Some(renewed)
    }

    /// Returns the footprints in the order of their keys, which does not depend on when each was added.
    pub(super) fn sorted(&self) -> Vec<Footprint> {
        let mut all = Vec::from_iter(self.0.values().flatten().filter_map(|it| it.footprint.clone()));
        all.sort_unstable_by_key(|footprint| footprint.key);
        all
    }
}

/// Returns a request for each way that the scene's open links lead.
pub(super) fn link_requests(scene: &Scene3d) -> Vec<LinkRequest> {
    let mut requests = Vec::new();
    for (node, link) in active::<NavLink>(scene).into_iter().filter(|(_, link)| link.is_open) {
        let [from, to] = [node.world_position(), node.to_world(link.to)];
        let ways = [[from, to], [to, from]].into_iter().take(1 + usize::from(link.is_two_way));
        let sound = ways.filter(|_| (from + to).is_finite());
        requests.extend(sound.map(|ends| LinkRequest {
            node: node.id(),
            ends,
            extra_cost: link.extra_cost.max(0.0),
        }));
    }
    requests
}
