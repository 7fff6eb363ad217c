//! Finds the colliders that have been added or moved since rapier's broad phase was last brought up to date.

use super::{dimension::rapier, world::World};

/// A bounding volume hierarchy over such colliders, which lasts for one step.
#[derive(Clone)]
pub(super) struct Unindexed {
    /// The colliders, by their numbers in `tree`.
    handles: Vec<rapier::ColliderHandle>,
    tree: rapier::Bvh,
}

impl Unindexed {
    /// Indexes those of `moved` that still exist, where they are now.
    pub(super) fn new(world: &World, moved: &[rapier::ColliderHandle]) -> Self {
        let colliders = &world.rapier.colliders;
        let handles = Vec::from_iter(moved.iter().copied().filter(|&handle| colliders.contains(handle)));

        let boxes = handles.iter().map(|&handle| colliders[handle].compute_aabb());
        let tree = rapier::Bvh::from_iter(rapier::BvhBuildStrategy::Binned, boxes.enumerate());
        Self { handles, tree }
    }

    /// Adds colliders that have been created since the tree was built.
    pub(super) fn add(&mut self, world: &World, created: &[rapier::ColliderHandle]) {
        for &handle in created {
            self.tree.insert(world.rapier.colliders[handle].compute_aabb(), self.handles.len() as u32);
            self.handles.push(handle);
        }
    }

    /// Iterates over the colliders whose boxes meet `area`, in no particular order.
    pub(super) fn within<'a>(
        &'a self,
        area: &'a rapier::Aabb,
    ) -> impl Iterator<Item = rapier::ColliderHandle> {
        self.tree.intersect_aabb(area).map(|number| self.handles[number as usize])
    }
}
