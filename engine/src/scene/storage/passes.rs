//! The data that the measuring and drawing passes hand to a type's loops, through its store's vtable.

use super::arena::NONE;
use crate::{base::workers::Workers, scene::SceneIn, spatial::space::Space};

/// The occasion on which objects are measured.
#[derive(Clone, Copy)]
pub(in crate::scene) enum MeasurePass<'a> {
    /// The end of a tick. These workers may share the rows.
    Tick(&'a Workers),
    /// Catching up with changes made between ticks. No time has passed, so the index must still cover whatever the
    /// last tick's frames may show.
    BetweenTicks,
}

/// The value of [`Visible::pose`] for an object whose slot is [special](super::slot::Slot::special).
pub(in crate::scene) const SPECIAL: u32 = NONE - 1;

/// An object that a view may see, with all that drawing it needs from its slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Visible {
    pub(in crate::scene) order: u64,
    pub(in crate::scene) row: u32,
    pub(in crate::scene) pose: u32,
    pub(in crate::scene) store: u16,
    pub(in crate::scene) z: i16,
    pub(in crate::scene) slot: u32,
}

impl Visible {
    /// Returns the key that gives paint order: z, and then hierarchy order.
    #[inline]
    pub(in crate::scene) fn key(&self) -> (i16, u64) {
        (self.z, self.order)
    }
}

/// The progress of drawing a list of objects, which can still be read if a `draw` panics.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// The slot of the object whose `draw` began last.
    pub(in crate::scene) current: u32,
    /// The types that made draw calls which were not finite.
    pub(crate) skipping: Vec<&'static str>,
}

impl Progress {
    /// Returns the type name of the object whose `draw` began last.
    pub(crate) fn current<S: Space>(&self, scene: &SceneIn<S>) -> &'static str {
        scene.type_in_slot(self.current)
    }

    #[cold]
    pub(in crate::scene) fn note_skipping(&mut self, type_name: &'static str) {
        if !self.skipping.contains(&type_name) {
            self.skipping.push(type_name);
        }
    }
}
