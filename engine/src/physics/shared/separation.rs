//! Moves a character out of whatever has come to overlap it.
//!
//! Every push is a shape cast, as a walk is. So the way out of one obstacle never leads through another.

use smallvec::SmallVec;

use super::{
    dimension::Vector,
    gap::Clearance,
    neighbors::{Neighbor, NeighborKind},
    walking::{PASSES, Walker},
};

/// A character that is left this many skins deep in an obstacle is crushed.
const CRUSHED: f32 = 2.0;
/// Two characters that are this many skins deep in each other are tangled: the game put them there, since walking into
/// each other leaves far less overlap.
const TANGLED: f32 = 10.0;
/// A push that a surface turns aside is lengthened to clear the same depth, by at most this factor.
const MOST_LENGTHENING: f32 = 4.0;

impl Walker<'_> {
    /// Pushes the character out of other characters and then out of obstacles. Obstacles come last, so that a crowd
    /// cannot leave it inside a wall.
    pub(super) fn separate(&mut self) {
        self.part_from_characters();
        self.leave_obstacles();

        // Two tangled characters must not block each other's walk, or neither could get free.
        let Self { shape, pose, skin, .. } = *self;
        self.neighbors.retain(|it| {
            it.kind != NeighborKind::Character || it.clearance(shape, pose).distance > -TANGLED * skin
        });
    }

    /// Pushes the character out of the neighbors that do not give way, and records what crushes it if there is no room.
    fn leave_obstacles(&mut self) {
        // The game may have put the character deep in a floor of tiles, where the way out of one tile leads through the
        // next. So the fixed shapes that it starts inside do not block a push out of one another.
        let is_buried_in = |neighbor: &Neighbor| {
            neighbor.kind == NeighborKind::Still && self.gap(neighbor).distance < -self.skin
        };
        let buried_in: SmallVec<[usize; 4]> =
            (0..self.neighbors.len()).filter(|&it| is_buried_in(&self.neighbors[it])).collect();

        // Deepest first, and measuring anew each time, since one push may end other overlaps or make new ones.
        for _ in 0..PASSES {
            let Some((index, gap)) = self.deepest(is_obstacle) else { return };

            let is_buried = buried_in.contains(&index);
            self.push(gap.normal * (self.skin - gap.distance), |other| {
                is_buried && buried_in.contains(&other)
            });
        }

        // Some overlap is left. A dynamic body will be pushed off and a one-way platform can be passed, so neither
        // crushes.
        let can_crush = |neighbor: &Neighbor| {
            matches!(neighbor.kind, NeighborKind::Still | NeighborKind::Driven) && neighbor.up.is_none()
        };
        let crusher = self.deepest(can_crush).filter(|(_, gap)| gap.distance < -CRUSHED * self.skin);
        self.stance.crusher = crusher.map(|(index, _)| self.neighbors[index].owner);
    }

    /// Pushes the character away from the other characters that it touches or overlaps.
    ///
    /// Tangled characters each go half of the way in a step, so that a crowd spreads out and does not swap places.
    fn part_from_characters(&mut self) {
        let mut contact_push = Vector::ZERO;
        let mut untangling_push = Vector::ZERO;
        for neighbor in self.neighbors.iter().filter(|neighbor| neighbor.kind == NeighborKind::Character) {
            let gap = self.gap(neighbor);
            let depth = self.skin - gap.distance;
            if self.pose.translation.distance(neighbor.pose.translation) < self.skin {
                // On one spot, both would find the same way out. The order of their handles sends them opposite ways.
                let width = self.shape.compute_local_aabb().extents().min_element();
                let is_first = neighbor
                    .collider
                    .parent()
                    .is_some_and(|it| self.body.into_raw_parts() < it.into_raw_parts());
                let direction = self.level_axes().next().unwrap_or(Vector::X);
                untangling_push += direction * width * if is_first { -0.5 } else { 0.5 };
            } else if gap.distance < -TANGLED * self.skin {
                untangling_push += gap.normal * depth * 0.5;
            } else if gap.distance < 0.5 * self.skin {
                contact_push += gap.normal * depth;
            }
        }
        self.push(contact_push, |_| false);

        // In a corridor, the only way apart is along the corridor. So if the direct push is blocked, try the axes
        // across it. The two characters have opposite signs for `side`, and so take opposite detours.
        let (wanted, length) = untangling_push.normalize_and_length();
        let side = wanted.element_sum().signum();
        let detours =
            Vec::from_iter(self.level_axes().filter(|axis| length > 0.0 && axis.dot(wanted).abs() < 0.5));
        for direction in [wanted].into_iter().chain(detours.into_iter().map(|axis| axis * side)) {
            if self.push(direction * length, |_| false) > 0.1 * length {
                return;
            }
        }
    }

    /// Returns the world's axes that the character can walk along, flattened to be at right angles to its up.
    fn level_axes(&self) -> impl Iterator<Item = Vector> + use<> {
        let up = self.up;
        let level = Vector::AXES.into_iter().map(move |axis| axis.reject_from_normalized(up));
        level.filter(|axis| axis.length() > 0.5).map(Vector::normalize)
    }

    /// Slides the character by `motion` along the obstacles, except those whose indices `passes` lets through. Returns
    /// the distance that it has moved.
    fn push(&mut self, mut motion: Vector, passes: impl Fn(usize) -> bool) -> f32 {
        let start = self.pose.translation;
        let wanted = motion.normalize_or_zero();
        for _ in 0..PASSES {
            let (direction, length) = motion.normalize_and_length();
            let length = length.min(self.push_allowance);
            if length < self.skin * 1e-3 || direction.dot(wanted) < 1e-3 {
                break;
            }

            let blocks = |index: usize| is_obstacle(&self.neighbors[index]) && !passes(index);
            let hit = self.cast_among(blocks, self.pose, direction, length);
            let distance = hit.map_or(length, |hit| hit.distance);
            self.pose.translation += direction * distance;
            self.push_allowance -= distance;

            let Some(hit) = hit else { break };

            // Sliding along the surface clears less depth than the direct push would, so lengthen what remains.
            let along = direction.reject_from_normalized(hit.normal);
            motion = along * (length - distance) * along.length_squared().recip().min(MOST_LENGTHENING);
        }
        self.pose.translation.distance(start)
    }

    /// Returns the index of the nearest neighbor that passes `includes`, and the gap to it, if any is within half a
    /// skin.
    ///
    /// The margin of half a skin keeps a character that rests at its full skin from being pushed in every step.
    fn deepest(&self, includes: impl Fn(&Neighbor) -> bool) -> Option<(usize, Clearance)> {
        let gaps = self.neighbors.iter().enumerate().filter(|(_, neighbor)| includes(neighbor));
        let too_near = gaps.filter_map(|(index, neighbor)| {
            let gap = self.gap(neighbor);
            (gap.distance < self.skin * 0.5 && neighbor.faces(gap.normal)).then_some((index, gap))
        });
        too_near.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
    }

    fn gap(&self, neighbor: &Neighbor) -> Clearance {
        neighbor.clearance(self.shape, self.pose)
    }
}

/// Whether a neighbor does not give way to the character.
fn is_obstacle(neighbor: &Neighbor) -> bool {
    !matches!(neighbor.kind, NeighborKind::Loose | NeighborKind::Character)
}
