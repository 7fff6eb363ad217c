//! Moving a scene's agents: planning, following a path, and avoiding each other.
//!
//! Every agent reads the others as they were when the tick began, and all are taken in hierarchy order. So the result
//! depends on nothing but the scene.

use std::{borrow::Cow, cmp::Reverse, mem};

use dodgy_2d::AvoidanceOptions;
use fanlight_render::glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    agent::{NavAgent, NavStatus, Plan},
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
/// The number of seconds ahead for which agents avoid each other, and the most neighbors that one avoids.
const LOOKAHEAD: f32 = 0.7;
const MOST_NEIGHBORS: usize = 8;
/// The angle in radians by which an agent among others veers to one side. Two that meet head on would otherwise both stop.
const VEER: f32 = 0.06;
/// The share of its top speed at which an agent moves out of another that it overlaps.
const PARTING: f32 = 0.5;
/// The golden angle, whose multiples spread evenly round a circle.
const SPREAD: f32 = 2.399_963;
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

/// The part of an agent that the others see.
#[derive(Clone, Copy)]
struct Neighbor {
    position: Vec3,
    velocity: Vec2,
    radius: f32,
    /// Whether the agent has no way to go, and so yields to those that have.
    is_standing: bool,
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
    let crowd = Crowd::new(&walkers);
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
            return None;
        };

        let mut agent = mem::replace(stored, NavAgent::new(0.0));
        if agent.goal.is_none_or(|goal| !goal.is_finite()) && agent.plan.crossing.is_none() {
            agent.plan = Plan { footing: agent.plan.footing, ..Plan::default() };
        }
        Some(Self { handle, agent, mesh, position, place })
    }

    fn needs_path(&self) -> bool {
        let plan = &self.agent.plan;
        let Some(goal) = self.agent.goal.filter(|goal| goal.is_finite() && plan.crossing.is_none()) else {
            return false;
        };
        let has_drifted = |old: Vec3| old.distance(goal) > GOAL_DRIFT * self.position.distance(goal);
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

/// The agents as they were when the tick began, in a grid.
struct Crowd {
    agents: Vec<Neighbor>,
    /// The width of a square of the grid, which is also the furthest that a neighbor can be.
    range: f32,
    squares: FxHashMap<IVec2, SmallVec<[u32; 6]>>,
}

impl Crowd {
    fn new(walkers: &[Walker]) -> Self {
        let agents = Vec::from_iter(walkers.iter().map(|Walker { agent, position, .. }| Neighbor {
            position: *position,
            velocity: agent.velocity.xz(),
            radius: if agent.plan.crossing.is_some() { 0.0 } else { agent.radius },
            is_standing: agent.status != NavStatus::Moving,
        }));
        let ranges = walkers.iter().map(|walker| 2.0 * walker.agent.radius + walker.agent.speed * LOOKAHEAD);

        let mut crowd =
            Self { agents, range: ranges.fold(TOLERANCE, f32::max), squares: FxHashMap::default() };
        for (number, agent) in (0..).zip(&crowd.agents).filter(|(_, agent)| agent.radius > 0.0) {
            let square = (agent.position.xz() / crowd.range).floor().as_ivec2();
            crowd.squares.entry(square).or_default().push(number);
        }
        crowd
    }

    /// Returns the velocity nearest to `wanted` with which the agent with this number runs into no other.
    fn avoiding(&self, number: usize, wanted: Vec2, speed: f32, dt: f32) -> Vec2 {
        let own = self.agents[number];
        let near = self.neighbors(number);
        match near.first() {
            None => return wanted,
            // Agents on the very same spot have no direction to part in, so each is given one.
            Some(&(..TOLERANCE, _)) => return Vec2::from_angle(number as f32 * SPREAD) * speed * PARTING,
            Some(_) => {}
        }

        let neighbors = Vec::from_iter(near.iter().map(|&(distance, other)| {
            // dodgy_2d would end an overlap within one tick. In a dense crowd that is impossible, and nobody would move.
            let mut neighbor = self.agents[other];
            neighbor.radius = neighbor.radius.min(distance + speed * PARTING * dt - own.radius);

            // dodgy_2d picks a direction at random for two agents that would end the tick on the same spot.
            let gap = (neighbor.position - own.position).xz() - (own.velocity - neighbor.velocity) * dt;
            if gap.length() < TOLERANCE / 4.0 {
                let way = Vec2::from_angle((number + other) as f32)
                    * if other > number { TOLERANCE } else { -TOLERANCE };
                neighbor.position += vec3(way.x, 0.0, way.y);
            }
            Cow::Owned(neighbor.seen_from(own.position))
        }));

        let options = AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: LOOKAHEAD,
            obstacle_time_horizon: LOOKAHEAD,
        };
        let veered = Vec2::from_angle(VEER).rotate(wanted).to_array().into();
        let found = own.seen_from(own.position).compute_avoiding_velocity(
            &neighbors,
            &[],
            veered,
            speed,
            dt,
            &options,
        );
        Some(Vec2::from(found.to_array())).filter(|found| found.is_finite()).unwrap_or(wanted)
    }

    /// Returns the nearest agents on the same floor, each as its distance and its number.
    fn neighbors(&self, number: usize) -> SmallVec<[(f32, usize); 32]> {
        let own = self.agents[number];
        let center = (own.position.xz() / self.range).floor().as_ivec2();
        let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| center.saturating_add(ivec2(x, y))));
        let others =
            around.filter(|_| own.radius > 0.0).filter_map(|square| self.squares.get(&square)).flatten();

        let mut near = SmallVec::new();
        for other in others.map(|&other| other as usize).filter(|&other| other != number) {
            let offset = self.agents[other].position - own.position;
            let distance = offset.xz().length();
            if distance < self.range && offset.y.abs() < 1.0 + distance {
                near.push((distance, other));
            }
        }
        near.sort_unstable_by(|a: &(f32, usize), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        near.truncate(MOST_NEIGHBORS);
        near
    }
}

impl Neighbor {
    /// Converts the agent to dodgy_2d's form, with its position measured from `origin`.
    fn seen_from(self, origin: Vec3) -> dodgy_2d::Agent {
        dodgy_2d::Agent {
            position: (self.position - origin).xz().to_array().into(),
            velocity: self.velocity.to_array().into(),
            radius: self.radius,
            avoidance_responsibility: if self.is_standing { 2.0 } else { 1.0 },
        }
    }
}
