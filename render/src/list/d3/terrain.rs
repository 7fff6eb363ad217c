//! Drawing a height map.

use std::sync::LazyLock;

use glam::Vec3;

use super::{
    DrawList3d,
    batch::{BatchKey, MeshInstance, Role, TransparentContent, TransparentDraw},
};
use crate::{
    math::{color::Color, d3::Aabb},
    resources::d3::{
        geometry::Geometry,
        material::Material3d,
        mesh::Mesh3d,
        terrain::{
            height_map::HeightMap,
            patch::{Patch, PatchView},
        },
    },
};

/// The mesh of a batch that draws a patch instead.
static NO_MESH: LazyLock<Mesh3d> =
    LazyLock::new(|| Mesh3d::new(Geometry::default()).expect("an empty geometry is valid"));

/// The material of ground that has been given none.
static PLAIN: LazyLock<Material3d> = LazyLock::new(Material3d::default);

/// # Terrain
impl DrawList3d {
    /// Draws the ground of a height map in the current space. Parts that are further from the view's camera have fewer
    /// triangles, so that a cell is at most `cell_pixels` wide until it is one of the map's own.
    ///
    /// `layers` has the material of each of the map's four layers. A layer with no material has the first one. The first
    /// texture coordinates repeat every 4 world units, and the second run from 0 to 1 across the map.
    pub fn terrain(&mut self, map: &HeightMap, layers: &[Material3d], cell_pixels: f32) {
        let matrix = self.to_world;
        let is_hidden = self.fade.is_some_and(|fade| fade.opacity <= 0.0);
        if !self.accepts(matrix.is_finite()) || is_hidden || !self.eye().is_finite() {
            return;
        }

        // The list is borrowed while the patches are chosen, so they are gathered first.
        let mut patches = std::mem::take(&mut self.chosen_patches);
        let camera = &self.view.camera;
        let view = PatchView {
            eye: self.eye(),
            scale: Vec3::from([0, 1, 2].map(|axis| matrix.matrix3.col(axis).length())),
            widest_cell: &|distance| cell_pixels * camera.units_per_pixel(distance, self.view.size),
            sees: &|bounds| self.sees_with_margin(bounds, layers),
        };
        map.for_patches(&view, &mut |patch| patches.push(patch));

        for patch in patches.drain(..) {
            for (number, layer) in patch.layers().enumerate() {
                let material = layers.get(usize::from(layer)).or(layers.first()).unwrap_or(&PLAIN);
                self.add_patch(&patch, material, if number == 0 { Role::Ground } else { Role::Coat(layer) });
            }
        }
        self.chosen_patches = patches;
    }

    /// Whether a box is in sight, allowing for the vertices that the shaders of `materials` move.
    fn sees_with_margin(&self, bounds: Aabb, materials: &[Material3d]) -> bool {
        self.sees(bounds.inflated(materials.iter().map(|material| material.reach()).fold(0.0, f32::max)))
    }

    /// Returns the position of the view's camera in the current space.
    pub(crate) fn eye(&self) -> Vec3 {
        self.to_world.inverse().transform_point3(self.view.camera.position)
    }

    fn add_patch(&mut self, patch: &Patch, material: &Material3d, role: Role) {
        let tint = self.fade.map_or(Color::WHITE, |fade| Color::WHITE.faded(fade.opacity));
        let is_faded = tint.a < u8::MAX;
        let is_left_out = match role {
            Role::Ground => self.is_for_shadows() && !material.casts_shadows,
            _ => self.is_for_shadows() || is_faded,
        };
        if is_left_out {
            return;
        }

        let key = BatchKey {
            z: self.z,
            role,
            material: material.key(),
            mesh: patch.key(),
            is_mirrored: self.to_world.matrix3.determinant() < 0.0,
            is_blended: is_faded,
            is_faded,
            is_morphed: false,
            is_skinned: false,
        };
        let batch = self.batch_for(key, &NO_MESH, material);
        self.batches[batch].patch.get_or_insert_with(|| patch.clone());

        if let Some(fade) = self.fade.filter(|_| is_faded) {
            let content = TransparentContent::Mesh { batch, instance: self.batches[batch].instances.len() };
            let depth = self.view.camera.depth_of(fade.center);
            self.transparent_draws.push(TransparentDraw { z: i16::MAX, depth, content });
        }

        let layer = if let Role::Coat(layer) = role { layer.into() } else { 0 };
        self.batches[batch].instances.push(MeshInstance::new(self.to_world, tint, layer, self.layers));
        self.len += 1;
    }
}
