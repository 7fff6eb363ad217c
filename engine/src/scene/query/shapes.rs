//! Tests on an object's collider that give one result for each of its shapes. Only the blocks of a large tile map have
//! more than one.

use crate::{
    scene::SceneIn,
    spatial::{
        collision::{Contact, Placed},
        space::{Bounds, Space, Vector},
    },
};

impl<S: Space> SceneIn<S> {
    /// Returns how many of the shapes of the object in `slot` touch `area`. The object's bounds must touch the area.
    #[inline]
    pub(super) fn shapes_touching(&self, slot: u32, area: S::Bounds) -> usize {
        self.count_shapes(slot, area, |shape| {
            // Cut down, since the area may be unbounded.
            let (min, max) = area.ends();
            let (least, most) = shape.bounds().widened(1.0).ends();
            let near = S::Bounds::between(min.max(least), max.min(most));
            shape.contact(&S::WorldCollider::from_bounds(near)).is_some()
        })
    }

    /// Returns how many of the shapes of the object in `slot` contain `point`. The object's bounds must contain it.
    pub(super) fn shapes_at(&self, slot: u32, point: S::Vector) -> usize {
        self.count_shapes(slot, S::Bounds::between(point, point), |shape| shape.distance(point) <= 0.0)
    }

    /// Calls `visit` with each contact between a shape of `collider` and a shape of the object in `slot`, if their
    /// collision layers let them meet.
    pub(super) fn for_each_contact(
        &self,
        collider: &S::WorldCollider,
        slot: u32,
        mut visit: impl FnMut(Contact<S::Vector>),
    ) {
        let other = self.world_collider(slot);
        if !collider.meets(&other) {
            return;
        }

        let meet_other = |own: &S::WorldCollider| {
            let is_near = |bounds| own.bounds().overlaps(bounds);
            other.for_each_shape(is_near, |theirs| own.contact(theirs).into_iter().for_each(&mut visit));
        };
        collider.for_each_shape(|bounds| other.bounds().overlaps(bounds), meet_other);
    }

    /// Counts an object's shapes near `area` that pass `test`. An object with no collider counts as one, untested.
    #[inline]
    fn count_shapes(&self, slot: u32, area: S::Bounds, test: impl Fn(&S::WorldCollider) -> bool) -> usize {
        let Some(collider) = self.world_colliders.get(slot) else { return 1 };

        let mut count = 0;
        collider.for_each_shape(|bounds| area.overlaps(bounds), |shape| count += usize::from(test(shape)));
        count
    }
}
