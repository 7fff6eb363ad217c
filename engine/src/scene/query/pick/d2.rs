//! Picking in a 2D view.

use fanlight_render::glam::Vec2;

use crate::{
    scene::{
        Scene,
        storage::handle::ObjectId,
        visibility::{
            parallax,
            select::{Selection, Viewer},
        },
    },
    spatial::space::Space2d,
};

impl Scene {
    /// Returns the objects that `viewer` sees at a world point, topmost first.
    pub(crate) fn pick(&self, point: Vec2, viewer: &Viewer<Space2d>) -> Vec<ObjectId> {
        let mut selection = Selection::default();
        for factor in self.parallax_factors() {
            let shift =
                viewer.view.map_or(Vec2::ZERO, |view| parallax::shift::<Space2d>(&view.camera, factor));
            let found = self.query_all().slots_at(point - shift);
            selection.slots.extend(found.into_iter().filter(|&slot| self.parallax_of(slot) == factor));
        }

        self.select(viewer, &mut selection);
        selection.objects.iter().rev().map(|object| self.object_id(object.slot)).collect()
    }
}
