//! Steering agents round each other, with dodgy_2d.

use std::borrow::Cow;

use dodgy_2d::AvoidanceOptions;
use fanlight_render::glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    agent::{NavAgent, NavStatus},
    polygon::TOLERANCE,
};

/// The number of seconds ahead for which agents avoid each other, and the most neighbors that one avoids.
const LOOKAHEAD: f32 = 0.7;
const MOST_NEIGHBORS: usize = 8;
/// The angle in radians by which an agent among others veers to one side. Two that meet head on would otherwise both stop.
const VEER: f32 = 0.06;
/// The share of its top speed at which an agent moves out of another that it overlaps.
const PARTING: f32 = 0.5;
/// The golden angle, whose multiples spread evenly round a circle.
const SPREAD: f32 = 2.399_963;
/// The most squares of the grid that an agent covers or searches, to each side.
const MOST_SQUARES: f32 = 16.0;

/// The part of an agent that the others see.
#[derive(Clone, Copy)]
struct Neighbor {
    position: Vec3,
    velocity: Vec2,
    radius: f32,
    /// The distance from the agent's center within which it avoids the edges of others.
    range: f32,
    /// Whether the agent has no way to go, and so yields to those that have.
    is_standing: bool,
}

/// The agents as they were when the tick began, in a grid. An agent is in each square that it covers.
pub(super) struct Crowd {
    agents: Vec<Neighbor>,
    /// The width of a square. It suits the median agent, so that a few fast or wide ones slow only themselves.
    side: f32,
    squares: FxHashMap<IVec2, SmallVec<[u32; 6]>>,
}

impl Crowd {
    /// Gathers agents, each with its position. They are numbered in this order.
    pub(super) fn new<'a>(agents: impl Iterator<Item = (&'a NavAgent, Vec3)>) -> Self {
        let agents = Vec::from_iter(agents.map(|(agent, position)| Neighbor {
            position,
            velocity: agent.velocity.xz(),
            radius: if agent.plan.crossing.is_some() { 0.0 } else { agent.radius },
            range: agent.radius + agent.speed.max(0.0) * LOOKAHEAD,
            is_standing: agent.status != NavStatus::Moving,
        }));

        let mut ranges = Vec::from_iter(agents.iter().map(|agent| agent.range).chain([TOLERANCE]));
        let middle = ranges.len() / 2;
        let side = 2.0 * ranges.select_nth_unstable_by(middle, f32::total_cmp).1.max(TOLERANCE);

        let mut squares = FxHashMap::<_, SmallVec<_>>::default();
        for (number, agent) in (0..).zip(&agents).filter(|(_, agent)| agent.radius > 0.0) {
            for square in squares_around(agent.position, agent.radius, side) {
                squares.entry(square).or_default().push(number);
            }
        }
        Self { agents, side, squares }
    }

    /// Returns the velocity nearest to `wanted` with which the agent with this number runs into no other.
    pub(super) fn avoiding(&self, number: usize, wanted: Vec2, speed: f32, dt: f32) -> Vec2 {
        let own = self.agents[number];
        let near = self.neighbors(number);
        if near.is_empty() {
            return wanted;
        } else if near.iter().any(|&(distance, _)| distance < TOLERANCE) {
            // Agents on the very same spot have no direction to part in, so each is given one.
            return Vec2::from_angle(number as f32 * SPREAD) * speed * PARTING;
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

    /// Returns the agents on the same floor whose edges are nearest, each as the distance to its center and its number.
    fn neighbors(&self, number: usize) -> SmallVec<[(f32, usize); 32]> {
        let own = self.agents[number];
        let around = squares_around(own.position, own.range, self.side).filter(|_| own.radius > 0.0);
        let others = around.filter_map(|square| self.squares.get(&square)).flatten();

        let mut near = SmallVec::new();
        for other in others.map(|&other| other as usize).filter(|&other| other != number) {
            let offset = self.agents[other].position - own.position;
            let distance = offset.xz().length();
            if distance - self.agents[other].radius < own.range && offset.y.abs() < 1.0 + distance {
                near.push((distance, other));
            }
        }

        let gap = |&(distance, other): &(f32, usize)| distance - self.agents[other].radius;
        near.sort_unstable_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.1.cmp(&b.1)));
        near.dedup();
        near.truncate(MOST_NEIGHBORS);
        near
    }
}

/// Iterates over the squares of this `side` that are within `reach` of a point.
fn squares_around(point: Vec3, reach: f32, side: f32) -> impl Iterator<Item = IVec2> {
    let reach = (reach / side).min(MOST_SQUARES);
    let [first, last] = [-reach, reach].map(|offset| (point.xz() / side + offset).floor().as_ivec2());
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)))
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
