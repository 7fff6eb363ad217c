use std::any::Any;

use super::{Handle, ObjectId, SceneIn, Selection, slot::Stage};
use crate::space::{Bounds, Space};

/// # Spatial queries
///
/// They test each object's `bounds` in the world as they were when the last tick ended, so an answer does
/// not depend on which objects have been updated yet. Answers are in paint order, and leave out what has
/// been destroyed since.
impl<S: Space> SceneIn<S> {
    /// The objects whose bounds share a point with `area`.
    pub fn overlapping(&self, area: S::Bounds) -> Vec<ObjectId> {
        self.overlapping_where(area, |_| true).collect()
    }

    /// The objects of type `T` whose bounds share a point with `area`.
    pub fn overlapping_of<T: Any>(&self, area: S::Bounds) -> Vec<Handle<T>> {
        let wanted = self.store_index::<T>();
        self.overlapping_where(area, |store| Some(store) == wanted).map(Handle::new).collect()
    }

    /// The box around an object's bounds in the world, as queries see it.
    pub fn world_bounds(&self, object: impl Into<ObjectId>) -> Option<S::Bounds> {
        let object = object.into();
        self.slot(object)?;
        self.index.extent(object.0.index).map(|extent| extent.bounds)
    }

    fn overlapping_where(
        &self,
        area: S::Bounds,
        in_store: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = ObjectId> {
        let mut found = Selection::default();
        self.index.overlapping(area.ordered(), &mut found.slots);
        found.slots.retain(|&slot| {
            self.slots[slot].stage != Stage::Doomed && in_store(self.slots[slot].store.into())
        });
        self.put_in_order(&mut found);
        found.objects.into_iter().map(|object| self.object_id(object.slot))
    }
}
