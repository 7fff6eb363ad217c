use fanlight_render::{
    Color,
    d3::{Aabb, DrawList3d, Geometry, Material3d, Mesh3d, MeshStyle, Pose},
};

use crate::{
    data::reflect,
    scene::{GameObject3d, NodeRef, Scene3d},
};

/// A 3D mesh with a material, at its node's origin.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// scene.spawn_at(vec3(0.0, 0.5, 0.0), Model::new(Mesh3d::cuboid(Vec3::ONE), Color::RED));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Model {
    /// The triangles to draw, in the node's units.
    pub mesh: Mesh3d,
    /// The material that the mesh is shaded with.
    pub material: Material3d,
    /// A color that multiplies the material's color, at no cost in draw calls. If the tint is not opaque, the model is
    /// alpha blended. The default is white.
    pub tint: Color,
    /// The joint matrices and morph weights that move the mesh's vertices. A [`Deformer`](super::Deformer) on the
    /// model's node keeps the pose up to date. The default is `None`.
    pub pose: Option<Pose>,
}

reflect!(
    Model { mesh, material, tint },
    blank: Self::new(Mesh3d::new(Geometry::default()).expect("nothing is wrong with nothing"), Material3d::default()),
);

impl Model {
    /// Creates a model. `material` can be a [`Material3d`], a color, a texture or a `Surface`.
    pub fn new(mesh: Mesh3d, material: impl Into<Material3d>) -> Self {
        Self { mesh, material: material.into(), tint: Color::WHITE, pose: None }
    }

    /// Returns the model with this [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl Scene3d {
    /// Sets the [`tint`](Model::tint) of every [`Model`] on a node and its descendants, such as all the meshes of a
    /// glTF file. Does nothing if the node is gone.
    pub fn tint_models(&mut self, node: impl Into<NodeRef>, tint: Color) {
        let Some(top) = self.node(node) else { return };
        let models = top.descendants().chain([top]).flat_map(|node| node.handles::<Model>());

        // Borrowing a model mutably wakes it, so those that already have the tint are left alone.
        let outdated = models.filter(|&model| self.get(model).is_some_and(|model| model.tint != tint));
        for model in Vec::from_iter(outdated) {
            if let Some(model) = self.get_mut(model) {
                model.tint = tint;
            }
        }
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

    #[inline]
    fn cull_margin(&self) -> f32 {
        self.material.reach()
    }
}
