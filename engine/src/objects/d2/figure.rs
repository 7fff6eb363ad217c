use fanlight_render::{Color, DrawList, Fill, Mesh, Rect};

use super::variation::Variation;
use crate::{data::reflect, scene::GameObject};

/// A 2D mesh in its node's space, such as the fill or the stroke of a [`Path`](fanlight_render::Path).
///
/// ```
/// # use fanlight::{prelude::*, render::Path};
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let pond = Path::ellipse(Rect::new(-80.0, -40.0, 160.0, 80.0)).fill()?;
/// scene.spawn(Figure::new(pond, Color::BLUE));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Figure {
    /// The triangles to draw, in the node's units.
    pub mesh: Mesh,
    /// The color, texture or gradient that the mesh is painted with.
    pub fill: Fill,
}

reflect!(
    Figure { mesh, ..fill },
    blank: Self::new(Mesh::new(Vec::new(), Vec::new()).expect("nothing can be wrong with it"), Color::WHITE),
);

impl Figure {
    /// Creates a figure that paints `mesh` with a color, a texture or a gradient.
    pub fn new(mesh: Mesh, fill: impl Into<Fill>) -> Self {
        Self { mesh, fill: fill.into() }
    }

    /// Draws the figure with changes for one view. Call this from the `draw` of an object that holds the figure.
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
