//! Moving a scene's agents: planning, following a path, and avoiding each other.
//!
//! Every agent reads the others as they were when the tick began, and all are taken in hierarchy order. So the result
//! depends on nothing but the scene.

use std::{cmp::Reverse, mem};

use fanlight_render::glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::{
    agent::{NavAgent, NavStatus, Plan},
    avoidance::Crowd,
    graph::Place,
    markers::{self, NavLink},
    mesh::NavMesh,
    polygon::TOLERANCE,
};
use crate::scene::{Handle, Scene3d};

/// In one tick, this many agents can search for a path, or one in [`AGENTS_PER_SEARCH`] if that is more. An agent whose
/// way is straight needs no search.
const FEWEST_SEARCHES: usize = 4;
const AGENTS_PER_SEARCH: usize = 32;
/// An agent plans again once its goal has moved by this share of the distance to it.
const GOAL_DRIFT: f32 = 0.15;
/// An agent plans again if it is this far from where its last step ended, as after a fall or a teleport. In meters.
const DISPLACEMENT: f32 = 1.0;
/// The distance from a turn within which an agent looks past it, in meters.
const CORNER_CUTTING: f32 = 2.5;

/// An agent during one tick.
struct Walker<'a> {
    handle: Handle<NavAgent>,
    agent: NavAgent,
    mesh: &'a NavMesh,
    /// The node's position, and the nearest place on the mesh.
    position: Vec3,
    place: Place,
}

/// Moves every active agent of a scene by one tick.
pub(super) fn step(scene: &mut Scene3d) {
    if scene.iter::<NavAgent>().next().is_none() {
        return;
    }
    profiling::scope!("agents");

    let meshes = markers::active::<NavMesh>(scene).into_iter().map(|(node, mesh)| (node.id(), mesh.clone()));
    let meshes = Vec::from_iter(meshes);
    let handles =
        markers::active::<NavAgent>(scene).into_iter().filter_map(|(node, _)| node.handles().next());
    let mut handles = Vec::from_iter(handles);
    handles.dedup();

    // Each agent is taken out of the scene, and put back once it has moved.
    let mut walkers = Vec::with_capacity(handles.len());
    for handle in handles {
        let wanted =
            scene.get::<NavAgent>(handle).and_then(|agent| scene.node(agent.mesh)).map(|node| node.id());
        let mesh = meshes.iter().find(|(node, _)| wanted.is_none_or(|wanted| wanted == *node));
        if mesh.is_none() {
            scene.warn_once("a NavAgent stands still", "there is no active NavMesh for it");
        }
        walkers.extend(Walker::take(scene, handle, mesh.map(|(_, mesh)| mesh)));
    }

    plan_all(&mut walkers);
    let crowd = Crowd::new(walkers.iter().map(|walker| (&walker.agent, walker.position)));
    for (number, walker) in walkers.into_iter().enumerate() {
        walker.advance(scene, &crowd, number);
    }
}

/// Finds new paths for the agents that need them, starting with those that have waited longest.
fn plan_all(walkers: &mut [Walker]) {
    let mut searches = (walkers.len() / AGENTS_PER_SEARCH).max(FEWEST_SEARCHES);
    let mut waiting = Vec::from_iter(walkers.iter_mut().filter(|walker| walker.needs_path()));
    waiting.sort_by_key(|walker| Reverse(walker.agent.plan.wait));

    for Walker { agent, mesh, place, .. } in waiting {
        let Some(goal) = agent.goal else { continue };
        if !mesh.graph.nearest(goal).is_some_and(|end| mesh.graph.is_clear(*place, end)) {
            agent.plan.wait = agent.plan.wait.saturating_add(1);
            let Some(left) = searches.checked_sub(1) else { continue };
            searches = left;
        }

        let path = mesh.path_from(*place, goal).unwrap_or_default();
        let waypoints = path.waypoints.into_iter().skip(1).rev().collect();
        agent.plan = Plan {
            waypoints,
            goal: Some(goal),
            is_complete: path.is_complete,
            mesh_key: mesh.key,
            ..Plan::default()
        };
    }
}

impl<'a> Walker<'a> {
    /// Takes an agent out of the scene. An agent with no mesh or no place on it stays there, and stands.
    fn take(scene: &mut Scene3d, handle: Handle<NavAgent>, mesh: Option<&'a NavMesh>) -> Option<Self> {
        let position = scene.node(handle)?.world_position();
        let stored = scene.get_mut(handle)?;
        let is_sound = (stored.speed + stored.radius + stored.stopping_distance).is_finite()
            && stored.velocity.is_finite();

        let place_on = |mesh: &NavMesh| {
            let is_current = |&(key, place): &(u64, Place)| {
                key == mesh.key && place.point == position && mesh.graph.has(place.cell)
            };
            stored
                .plan
                .footing
                .filter(is_current)
                .map(|(_, place)| place)
                .or_else(|| mesh.graph.nearest(position))
        };
        let Some((mesh, place)) = mesh.filter(|_| is_sound).and_then(|mesh| Some((mesh, place_on(mesh)?)))
        else {
            stored.velocity = Vec3::ZERO;
            stored.status = NavStatus::Idle;
            stored.plan = Plan { goal: stored.goal, ..Plan::default() };
            return None;
        };

        let mut agent = mem::replace(stored, NavAgent::new(0.0));
        let is_crossing = agent.plan.crossing.is_some();
        let is_displaced = agent.plan.footing.is_some_and(|(_, last)| match is_crossing {
            true => agent.moves_node && last.point.distance(position) > DISPLACEMENT,
            false => last.point.distance(place.point) > DISPLACEMENT,
        });
        if is_displaced || (agent.goal.is_none_or(|goal| !goal.is_finite()) && !is_crossing) {
            agent.plan = Plan::default();
        }
        Some(Self { handle, agent, mesh, position, place })
    }

    fn needs_path(&self) -> bool {
        let plan = &self.agent.plan;
        let Some(goal) = self.agent.goal.filter(|goal| goal.is_finite() && plan.crossing.is_none()) else {
            return false;
        };
        let leeway = match self.agent.has_stopped() {
            true => self.agent.stopping_distance,
            false => GOAL_DRIFT * self.position.distance(goal),
        };
        let has_drifted = |old: Vec3| old.distance(goal) > leeway;
        plan.mesh_key != self.mesh.key || plan.goal.is_none_or(has_drifted)
    }

    /// Moves the agent, and puts it back in the scene.
    fn advance(mut self, scene: &mut Scene3d, crowd: &Crowd, number: usize) {
        let dt = scene.dt();
        self.pass_waypoints(scene);
        let position = self.cross_link(scene).unwrap_or_else(|| self.walk(crowd, number, dt));

        if let Some(mut node) =
            scene.node_mut(self.handle).filter(|_| self.agent.moves_node && position != self.position)
        {
            node.set_world_position(position).ok();

            // An agent that only shuffles aside keeps facing as it did.
            let way = self.agent.velocity.xz();
            if way.length() > 0.2 * self.agent.speed && self.agent.turn_speed > 0.0 {
                let above = node.as_ref().parent().map_or(Quat::IDENTITY, |parent| parent.world_rotation());
                let facing = above.inverse() * Quat::from_rotation_y((-way.x).atan2(-way.y));
                node.set_rotation(
                    node.as_ref().rotation().rotate_towards(facing, self.agent.turn_speed * dt).normalize(),
                );
            }
        }

        if let Some(stored) = scene.get_mut(self.handle) {
            *stored = self.agent;
        }
    }

    /// Drops the next waypoint if the agent has reached it or can walk straight to the one after, and starts across a link
    /// that it has come to.
    fn pass_waypoints(&mut self, scene: &Scene3d) {
        let plan = &mut self.agent.plan;
        let [.., after, next] = plan.waypoints[..] else { return };
        let distance = next.position.xz().distance(self.place.point.xz());
        if plan.crossing.is_some() || distance > CORNER_CUTTING {
            return;
        }

        let graph = &self.mesh.graph;
        let stride = self.agent.speed * scene.dt();
        let is_past = match after.link {
            Some(_) => {
                distance <= self.agent.radius.max(stride)
                    && graph.is_level(next.position, self.place.point)
                    && plan.mesh_key == self.mesh.key
            }
            None => distance <= TOLERANCE || graph.reaches(self.place, after.position),
        };
        if is_past {
            plan.waypoints.pop();
            plan.crossing = after.link.map(|_| (self.position, 0.0));
        }
    }

    /// Moves along the link that is being crossed, if there is one, and returns the new position.
    fn cross_link(&mut self, scene: &Scene3d) -> Option<Vec3> {
        let plan = &mut self.agent.plan;
        let (start, share) = plan.crossing.take()?;
        let end = *plan.waypoints.last()?;
        let link = end.link?;

        let share = (share
            + self.agent.speed.max(0.0) * scene.dt() / start.distance(end.position).max(TOLERANCE))
        .min(1.0);
        let height =
            scene.node(link).and_then(|node| node.get::<NavLink>()).map_or(0.0, |link| link.jump_height);
        let position = start.lerp(end.position, share) + Vec3::Y * height * 4.0 * share * (1.0 - share);

        // The point is off the mesh, so it has no mesh's key.
        plan.footing = Some((!self.mesh.key, Place { point: position, ..self.place }));
        if share < 1.0 {
            plan.crossing = Some((start, share));
        } else if let Some(end) = plan.waypoints.last_mut() {
            end.link = None;
        }
        self.agent.velocity = (position - self.position) / scene.dt();
        self.agent.status = NavStatus::OnLink(link);
        Some(position)
    }

    /// Walks for one tick, and returns the new position.
    fn walk(&mut self, crowd: &Crowd, number: usize, dt: f32) -> Vec3 {
        let speed = self.agent.speed.max(0.0);
        let old = self.agent.velocity.xz().clamp_length_max(speed);
        let wanted = old.move_towards(self.wanted_velocity(dt), self.agent.acceleration.max(0.0) * dt);
        let velocity = crowd.avoiding(number, wanted, speed, dt);

        let graph = &self.mesh.graph;
        let (end, has_met_wall) = graph.slide(self.place, velocity * dt);

        // A crowd, or the game, may have pushed the agent round a corner from its path.
        let plan = &mut self.agent.plan;
        if has_met_wall && plan.waypoints.last().is_some_and(|next| !graph.reaches(end, next.position)) {
            plan.goal = None;
        }

        plan.footing = Some((self.mesh.key, end));

        // An agent that is off the mesh, as when an obstacle has appeared on it, walks back on.
        let is_off = self.position.xz().distance(self.place.point.xz()) > 2.0 * TOLERANCE;
        let position = if is_off && self.agent.moves_node {
            self.position.move_towards(self.place.point, speed * dt)
        } else {
            end.point
        };
        let from = if is_off && self.agent.moves_node { self.position } else { self.place.point };
        self.agent.velocity = (position - from) / dt;
        position
    }

    /// Returns the velocity that follows the path, and sets the agent's status.
    fn wanted_velocity(&mut self, dt: f32) -> Vec2 {
        let NavAgent { goal, speed, acceleration, stopping_distance, ref plan, .. } = self.agent;
        self.agent.status = if goal.is_some() { NavStatus::Moving } else { NavStatus::Idle };
        let Some(next) = plan.waypoints.last() else { return Vec2::ZERO };

        let offset = (next.position - self.place.point).xz();
        let mut pace = speed.min(offset.length() / dt);
        if plan.waypoints.len() == 1 {
            let left = offset.length() - stopping_distance;
            if left <= TOLERANCE && self.mesh.graph.is_level(next.position, self.place.point) {
                if plan.wait == 0 {
                    self.agent.status =
                        if plan.is_complete { NavStatus::Arrived } else { NavStatus::Blocked };
                }
                return Vec2::ZERO;
            }
            pace = pace.min((acceleration * (left + stopping_distance.min(0.1) / 2.0).max(0.0)).sqrt());
        }
        offset.normalize_or_zero() * pace.max(0.0)
    }
}
