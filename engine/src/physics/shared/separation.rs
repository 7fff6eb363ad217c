//! Gets a character out of whatever has come to overlap it.
//!
//! Every push is swept, as a walk is. So the way out of one thing never leads through another.

use smallvec::SmallVec;

use super::{
    dimension::Vector,
    gap::Clearance,
    neighbors::{Neighbor, NeighborKind},
    walking::{PASSES, Walker},
};

/// A character that is left this many skins deep in something is crushed.
const CRUSHED: f32 = 2.0;
/// Two characters that are this many skins deep in each other were put there. They have not bumped into each other.
const TANGLED: f32 = 10.0;
/// A push that a surface turns aside is lengthened to clear the same depth, by at most this factor.
const MOST_LENGTHENING: f32 = 4.0;

impl Walker<'_> {
    pub(super) fn separate(&mut self) {
        self.part_from_characters();
        self.leave_solids();

        // Two that are tangled must not hold each other back.
        let Self { shape, pose, skin, .. } = *self;
        self.neighbors.retain(|it| {
            it.kind != NeighborKind::Character || it.clearance(shape, pose).distance > -TANGLED * skin
        });
    }

    fn leave_solids(&mut self) {
        // It may have been put deep in a floor of tiles, where the way out of one tile leads through the next.
        let is_buried_in = |neighbor: &Neighbor| {
            neighbor.kind == NeighborKind::Still && self.gap(neighbor).distance < -self.skin
        };
        let buried_in: SmallVec<[usize; 4]> =
            (0..self.neighbors.len()).filter(|&it| is_buried_in(&self.neighbors[it])).collect();

        for _ in 0..PASSES {
            let Some((index, gap)) = self.deepest(is_solid) else { return };

            let is_buried = buried_in.contains(&index);
            self.push(gap.normal * (self.skin - gap.distance), |other| {
                is_buried && buried_in.contains(&other)
            });
        }

        let can_crush = |neighbor: &Neighbor| {
            matches!(neighbor.kind, NeighborKind::Still | NeighborKind::Driven) && neighbor.up.is_none()
        };
        let crusher = self.deepest(can_crush).filter(|(_, gap)| gap.distance < -CRUSHED * self.skin);
        self.stance.crusher = crusher.map(|(index, _)| self.neighbors[index].owner);
    }

    /// Tangled characters each go half of the way in a step, so that a crowd spreads out and does not swap places.
    fn part_from_characters(&mut self) {
        let mut bumps = Vector::ZERO;
        let mut tangles = Vector::ZERO;
        for neighbor in self.neighbors.iter().filter(|neighbor| neighbor.kind == NeighborKind::Character) {
            let gap = self.gap(neighbor);
            let depth = self.skin - gap.distance;
            if self.pose.translation.distance(neighbor.pose.translation) < self.skin {
                // On one spot, both would find the same way out.
                let width = self.shape.compute_local_aabb().extents().min_element();
                let is_first = neighbor
                    .collider
                    .parent()
                    .is_some_and(|it| self.body.into_raw_parts() < it.into_raw_parts());
                let way = self.level_axes().next().unwrap_or(Vector::X);
                tangles += way * width * if is_first { -0.5 } else { 0.5 };
            } else if gap.distance < -TANGLED * self.skin {
                tangles += gap.normal * depth * 0.5;
            } else if gap.distance < 0.5 * self.skin {
                bumps += gap.normal * depth;
            }
        }
        self.push(bumps, |_| false);

        // In a corridor, the only way apart is along the corridor.
        let (wanted, length) = tangles.normalize_and_length();
        let side = wanted.element_sum().signum();
        let detours =
            Vec::from_iter(self.level_axes().filter(|axis| length > 0.0 && axis.dot(wanted).abs() < 0.5));
        for way in [wanted].into_iter().chain(detours.into_iter().map(|axis| axis * side)) {
            if self.push(way * length, |_| false) > 0.1 * length {
                return;
            }
        }
    }

    /// The directions that it can walk in.
    fn level_axes(&self) -> impl Iterator<Item = Vector> + use<> {
        let up = self.up;
        let level = Vector::AXES.into_iter().map(move |axis| axis.reject_from_normalized(up));
        level.filter(|axis| axis.length() > 0.5).map(Vector::normalize)
    }

    /// Slides by `motion` along the solid neighbors, except those whose indices `passes` lets through. Returns how far it went.
    fn push(&mut self, mut motion: Vector, passes: impl Fn(usize) -> bool) -> f32 {
        let start = self.pose.translation;
        let wanted = motion.normalize_or_zero();
        for _ in 0..PASSES {
            let (way, length) = motion.normalize_and_length();
            let length = length.min(self.push_allowance);
            if length < self.skin * 1e-3 || way.dot(wanted) < 1e-3 {
                break;
            }
            let blocks = |index: usize| is_solid(&self.neighbors[index]) && !passes(index);
            let bump = self.cast_among(blocks, self.pose, way, length);
            let distance = bump.map_or(length, |bump| bump.distance);
            self.pose.translation += way * distance;
            self.push_allowance -= distance;

            let Some(bump) = bump else { break };
            let along = way.reject_from_normalized(bump.normal);
            motion = along * (length - distance) * along.length_squared().recip().min(MOST_LENGTHENING);
        }
        self.pose.translation.distance(start)
    }

    /// Of the neighbors that pass `counts`, the one that has come nearest, if any has come too near.
    fn deepest(&self, counts: impl Fn(&Neighbor) -> bool) -> Option<(usize, Clearance)> {
        let gaps = self.neighbors.iter().enumerate().filter(|(_, neighbor)| counts(neighbor));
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

/// Whether a neighbor will not give way.
fn is_solid(neighbor: &Neighbor) -> bool {
    !matches!(neighbor.kind, NeighborKind::Loose | NeighborKind::Character)
}
