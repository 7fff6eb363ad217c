use fanlight_render::{Color, DrawList, Fill, Mesh, Rect};

use super::variation::Variation;
use crate::{data::reflect, scene::GameObject};

/// A mesh in its node's space, such as the inside or the stroke of a [`Path`](fanlight_render::Path).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Its shape.
    pub mesh: Mesh,
    /// What that is painted with.
    pub fill: Fill,
}

reflect!(
    Figure { mesh, ..fill },
    blank: Self::new(Mesh::new(Vec::new(), Vec::new()).expect("nothing can be wrong with it"), Color::WHITE),
);

impl Figure {
    /// With a color, a texture or a gradient.
    pub fn new(mesh: Mesh, fill: impl Into<Fill>) -> Self {
        Self { mesh, fill: fill.into() }
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        let fill = self.fill.clone().with_tint(variation.tint.unwrap_or(self.fill.tint));
        variation.placed(list, self.bounds(), |list| list.mesh(&self.mesh, fill));
    }
}

impl GameObject for Figure {
    fn draw(&self, list: &mut DrawList) {
        list.mesh(&self.mesh, &self.fill);
    }

    fn bounds(&self) -> Rect {
        self.mesh.bounds()
    }
}
