//! Finding paths.
//!
//! A* runs over a few points along each portal. The cells that its path crosses are a corridor, and the funnel algorithm
//! then pulls the path tight within that.

use fanlight_render::glam::{Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use super::{
    graph::{CellId, Graph, Place, Portal, nearest_of},
    polygon::{TOLERANCE, nearest_on},
};
use crate::{data::reflect, scene::NodeId};

/// The distance between the points that are tried along a portal, in meters, and the most gaps between them.
const SAMPLE_SPACING: f32 = 1.5;
const MOST_GAPS: f32 = 6.0;
/// The distance by which a path keeps inside the mesh at a corner, so that rounding cannot put it outside.
const CLEARANCE: f32 = 5.0 * TOLERANCE;
/// The factor on the estimate of the distance that is left. A little over 1, it spares a long search most of its work.
const GREED: f32 = 1.05;
/// Costs are whole numbers of this many to the meter.
const COST_PER_METER: f32 = 1000.0;

/// A path over a [`NavMesh`](super::NavMesh), in world space.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NavPath {
    /// The start, each turn, and the end. Between two points the way is straight when seen from above, and follows the
    /// ground.
    pub waypoints: Vec<Waypoint>,
    /// Whether the path ends at its goal. If not, the goal cannot be reached, and the path ends at the nearest point that
    /// can.
    pub is_complete: bool,
}

/// A point of a [`NavPath`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Waypoint {
    /// The point, on the mesh.
    pub position: Vec3,
    /// The node of the [`NavLink`](super::NavLink) that leads to this point, or `None` if the way here is a walk.
    pub link: Option<NodeId>,
}

reflect!(Waypoint { position, link });

impl NavPath {
    /// Returns the sum of the distances between the waypoints.
    pub fn length(&self) -> f32 {
        self.waypoints.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
    }
}

/// A point of the search.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop {
    Start,
    /// A point along one of a cell's portals, which has just been crossed.
    Portal {
        from: CellId,
        portal: u32,
        sample: u8,
    },
    /// The far end of the link with this number.
    Link(usize),
    Goal,
}

/// Returns the number of gaps between the points that are tried along a portal.
fn gaps(portal: &Portal) -> u8 {
    (portal.ends[0].distance(portal.ends[1]) / SAMPLE_SPACING).ceil().clamp(1.0, MOST_GAPS) as u8
}

fn sample_of(portal: &Portal, sample: u8) -> Vec3 {
    portal.ends[0].lerp(portal.ends[1], f32::from(sample) / f32::from(gaps(portal)))
}

impl Graph {
    /// Returns the waypoints from `from` to the place nearest to `goal` that can be reached.
    pub(super) fn path(&self, from: Place, goal: Vec3) -> Option<Vec<Waypoint>> {
        let mut to = self.nearest(goal)?;
        if self.is_clear(from, to) {
            return Some([from, to].map(|end| Waypoint { position: end.point, link: None }).into());
        }

        // Going from cell to cell, straight for the goal, is much quicker than a search of the portals that finds nothing.
        let exits = |&cell: &CellId| {
            let portals = self.cell(cell).portals.iter().map(|portal| portal.to);
            portals.chain(self.links_from(cell).map(|(_, link)| link.ends[1].cell))
        };
        let free_exits = |cell: &CellId| exits(cell).map(|next| (next, 0));
        let distance = |&cell: &CellId| self.cell(cell).outline.0[0].distance(to.point.xz()) as u32;
        if astar(&from.cell, free_exits, distance, |&cell| cell == to.cell).is_none() {
            to = nearest_of(bfs_reach(from.cell, exits).map(|cell| self.place_in(cell, goal.xz())), goal)?;
        }
        Some(self.waypoints(from, to, &self.search(from, to)?))
    }

    fn search(&self, from: Place, to: Place) -> Option<Vec<Stop>> {
        let place_of = |stop: Stop| match stop {
            Stop::Start => from,
            Stop::Portal { from, portal, sample } => {
                let portal = &self.cell(from).portals[portal as usize];
                Place { cell: portal.to, point: sample_of(portal, sample) }
            }
            Stop::Link(number) => self.links[number].ends[1],
            Stop::Goal => to,
        };
        let cost = |meters: f32| (meters.min(1e9) * COST_PER_METER) as u64;

        let successors = |&stop: &Stop| {
            let Place { cell, point } = place_of(stop);
            let behind = if let Stop::Portal { from, .. } = stop { Some(from) } else { None };
            let mut next = SmallVec::<[_; 32]>::new();

            for (number, portal) in
                (0..).zip(&self.cell(cell).portals).filter(|(_, portal)| Some(portal.to) != behind)
            {
                next.extend((0..=gaps(portal)).map(|sample| {
                    (
                        Stop::Portal { from: cell, portal: number, sample },
                        cost(point.distance(sample_of(portal, sample))) + 1,
                    )
                }));
            }
            next.extend(self.links_from(cell).map(|(number, link)| {
                let [start, end] = link.ends.map(|end| end.point);
                (Stop::Link(number), cost(point.distance(start) + start.distance(end) + link.extra_cost) + 1)
            }));
            next.extend((cell == to.cell).then(|| (Stop::Goal, cost(point.distance(to.point)))));
            next
        };
        let estimate = |&stop: &Stop| cost(place_of(stop).point.distance(to.point) * GREED);
        astar(&Stop::Start, successors, estimate, |&stop| stop == Stop::Goal).map(|(stops, _)| stops)
    }

    /// Turns the stops of a search into waypoints. Each walk between links is pulled tight by itself.
    fn waypoints(&self, from: Place, to: Place, stops: &[Stop]) -> Vec<Waypoint> {
        let mut waypoints = vec![Waypoint { position: from.point, link: None }];
        let mut start = from;
        let mut corridor = Vec::new();

        for &stop in stops {
            let end = match stop {
                Stop::Start => continue,
                Stop::Portal { from, portal, .. } => {
                    corridor.push(self.cell(from).portals[portal as usize]);
                    continue;
                }
                Stop::Link(number) => self.links[number].ends[0],
                Stop::Goal => to,
            };

            let turns = self.without_detours(start, &self.pulled_tight(start, &corridor, end));
            waypoints.extend(turns.into_iter().map(|turn| Waypoint { position: turn.point, link: None }));
            corridor.clear();

            if let Stop::Link(number) = stop {
                start = self.links[number].ends[1];
                waypoints.push(Waypoint { position: start.point, link: Some(self.links[number].node) });
            }
        }
        waypoints
    }

    /// Returns the turns of the shortest way through a corridor, and then `end`.
    fn pulled_tight(&self, start: Place, corridor: &[Portal], end: Place) -> Vec<Place> {
        let narrowed = corridor.iter().map(|portal| {
            let [first, second] = portal.ends.map(Vec3::xz);
            let inset = (second - first).clamp_length_max(2.0 * CLEARANCE) / 2.0;
            ([first + inset, second - inset], portal.to)
        });
        let gates = Vec::from_iter(narrowed.chain([([end.point.xz(); 2], end.cell)]));

        let mut turns = Vec::new();
        let mut apex = start.point.xz();
        let mut first = 0;
        while let Some((number, side)) = next_turn(apex, gates[first..].iter().map(|gate| gate.0)) {
            let (ends, cell) = gates[first + number];
            apex = ends[side];
            turns.push(self.place_in(cell, apex));
            first += number + 1;
        }
        turns.push(end);
        turns
    }

    /// Drops each turn that a straight walk can skip, as it can where the corridor has gone the longer way round a corner of
    /// cells in the open.
    fn without_detours(&self, mut start: Place, turns: &[Place]) -> Vec<Place> {
        let mut kept = Vec::new();
        for (number, &turn) in turns.iter().enumerate() {
            if turns.get(number + 1).is_none_or(|&next| !self.is_clear(start, next)) {
                kept.push(turn);
                start = turn;
            }
        }
        kept
    }
}

/// Looks from `apex` through a row of gates. Returns the number of the gate, and which of its ends, at which the view to a
/// later gate is cut off. Returns `None` if the last gate is in sight.
fn next_turn(apex: Vec2, gates: impl Iterator<Item = [Vec2; 2]>) -> Option<(usize, usize)> {
    // Each side of the funnel is the offset to the end that narrows it most, with that end's gate.
    let mut funnel = None::<[(Vec2, usize); 2]>;

    for (number, gate) in gates.enumerate() {
        let ends = gate.map(|end| end - apex);
        let Some(sides) = &mut funnel else {
            // A gate that the apex is on narrows nothing.
            funnel = (nearest_on(gate, apex).distance(apex) > TOLERANCE / 2.0)
                .then(|| ends.map(|end| (end, number)));
            continue;
        };

        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            if sides[side].0.perp_dot(ends[side]) * inward < 0.0 {
                continue;
            } else if sides[1 - side].0.perp_dot(ends[side]) * inward > 0.0 {
                return Some((sides[1 - side].1, 1 - side));
            }
            sides[side] = (ends[side], number);
        }
    }
    None
}
