use fanlight_render::{
    Color,
    d3::{Aabb, DrawList3d, Geometry, Material3d, Mesh3d, MeshStyle, Pose},
};

use crate::{data::reflect, scene::GameObject3d};

/// A mesh with a material, at its node's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Its triangles.
    pub mesh: Mesh3d,
    /// How they look.
    pub material: Material3d,
    /// Multiplies the material's color, at no cost in draw calls. Unless it is opaque, the model is blended.
    pub tint: Color,
    /// What moves its vertices. A [`Deformer`](super::Deformer) on its node keeps this up to date.
    pub pose: Option<Pose>,
}

reflect!(
    Model { mesh, material, tint },
    blank: Self::new(Mesh3d::new(Geometry::default()).expect("nothing is wrong with nothing"), Material3d::default()),
);

impl Model {
    /// A color, a texture or a `Surface` will do for the material.
    pub fn new(mesh: Mesh3d, material: impl Into<Material3d>) -> Self {
        Self { mesh, material: material.into(), tint: Color::WHITE, pose: None }
    }

    /// With this [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl GameObject3d for Model {
    #[inline]
    fn draw(&self, list: &mut DrawList3d) {
        list.mesh_with(
            &self.mesh,
            &self.material,
            MeshStyle { tint: self.tint, pose: self.pose.as_ref(), ..Default::default() },
        );
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        self.pose.as_ref().map_or(self.mesh.bounds(), |pose| pose.bounds(&self.mesh))
    }
}
