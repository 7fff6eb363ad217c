//! A 3D list's contents, decoded into the form that tests, picking and the culling audit read.

use std::{borrow::Cow, slice};

use glam::{Affine3A, Vec3};

use super::{
    DrawList3d,
    batch::{MeshBatch, MeshInstance, Role, TransparentContent, TransparentDraw},
    lighting::{Lighting, PlacedLight},
};
use crate::{
    list::d2::{Command, Recording, ViewInfo},
    math::{
        color::Color,
        d2::Rect,
        d3::{Aabb, Camera3d},
    },
    resources::d3::{
        environment::Environment, material::Material3d, mesh::Mesh3d, pose::Pose, terrain::patch::Patch,
    },
};

/// A mesh instance read back from a 3D draw list by [`DrawList3d::meshes`], for tests and tools.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshCommand<'a> {
    /// The mesh that is drawn. It is empty for a patch of terrain, whose shape only [`positions`](Self::positions) and
    /// [`triangles`](Self::triangles) give. A patch has a command for each of its layers.
    pub mesh: &'a Mesh3d,
    /// The material that the mesh is drawn with.
    pub material: &'a Material3d,
    /// The transform from the mesh's space to world space.
    pub matrix: Affine3A,
    /// The color that multiplies the material's color.
    pub tint: Color,
    /// The pose that moves the mesh's vertices, if the mesh is skinned or morphed by one.
    pub pose: Option<&'a Pose>,
    /// Whether the mesh is the box of a decal, which is not itself painted.
    pub is_decal: bool,
    patch: Option<&'a Patch>,
    fraction: f32,
}

/// A billboard read back from a 3D draw list by [`DrawList3d::billboards`], for tests and tools.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BillboardCommand<'a> {
    /// The billboard's origin in world space.
    pub position: Vec3,
    /// The 2D commands that were drawn on the billboard, in pane pixels.
    pub commands: Vec<Command<'a>>,
    view: &'a ViewInfo<Camera3d>,
}

impl MeshCommand<'_> {
    /// Returns the world position of each of the mesh's vertices, as posed in this frame.
    pub fn positions(&self) -> Vec<Vec3> {
        let unposed = || self.patch.map_or_else(|| self.mesh.geometry().positions.clone(), Patch::positions);
        let mut positions = self.pose.map_or_else(unposed, |pose| pose.positions(self.mesh, self.fraction));
        for position in &mut positions {
            *position = self.matrix.transform_point3(*position);
        }
        positions
    }

    /// Returns the three indices into [`positions`](Self::positions) of each triangle.
    pub fn triangles(&self) -> Cow<'_, [[u32; 3]]> {
        self.patch.map_or(Cow::Borrowed(&self.mesh.geometry().triangles), |patch| patch.triangles().into())
    }

    /// Returns a box around the [`positions`](Self::positions), which is much quicker to find than they are.
    pub fn bounds(&self) -> Aabb {
        let unposed = self.patch.map_or(self.mesh.bounds(), Patch::bounds);
        self.pose.map_or(unposed, |pose| pose.bounds(self.mesh)).transformed(&self.matrix)
    }
}

impl BillboardCommand<'_> {
    /// Returns the clipped bounding box of each visible command on the billboard, in pane pixels.
    pub(crate) fn areas(&self) -> impl Iterator<Item = Rect> {
        self.commands
            .iter()
            .filter(|it| it.color.a > 0)
            .filter_map(|it| it.bounds().intersection(it.clip.bounds()))
    }

    /// Returns the world bounding box of the billboard's content, or `None` if it paints nothing.
    pub fn bounds(&self) -> Option<Aabb> {
        let ViewInfo { camera, size, .. } = self.view;
        let center = camera.world_to_screen(self.position, *size)?;
        let depth = camera.depth_of(self.position);

        let offsets = self
            .areas()
            .flat_map(Rect::corners)
            .map(|it| (it - center) * camera.units_per_pixel(depth, *size));
        Aabb::around(offsets.map(|offset| self.position + camera.right() * offset.x - camera.up() * offset.y))
    }
}

/// # Reading
impl DrawList3d {
    /// Returns the list's meshes in paint order: opaque meshes first, and then blended ones.
    pub fn meshes(&self) -> impl Iterator<Item = MeshCommand<'_>> {
        meshes(slice::from_ref(self))
    }

    /// Returns the list's billboards in paint order: by z, and then from back to front.
    pub fn billboards(&self) -> impl Iterator<Item = BillboardCommand<'_>> {
        billboards(slice::from_ref(self))
    }

    /// Returns the list's lights in recorded order, whether or not they reach the view.
    pub fn lights(&self) -> impl Iterator<Item = PlacedLight> {
        self.lights.iter().copied()
    }

    /// Returns the last environment that was set on this list, if any.
    pub(crate) fn last_environment(&self) -> Option<&Environment> {
        self.environment.as_ref()
    }

    /// Returns the opaque batches of a view's `parts` in paint order, each with its list.
    pub(crate) fn opaque(parts: &[Self]) -> Vec<(&Self, &MeshBatch)> {
        let all = parts.iter().flat_map(|list| list.batches.iter().map(move |batch| (list, batch)));
        let mut opaque = Vec::from_iter(all.filter(|(_, batch)| !batch.key.is_blended));
        opaque.sort_by_key(|(_, batch)| batch.key);

        opaque
    }

    /// Returns the transparent draws of a view's `parts` in paint order, each with the index of its list.
    pub(crate) fn blended(parts: &[Self]) -> Vec<(usize, &TransparentDraw)> {
        let mut transparent_draws = Vec::from_iter(
            (0..).zip(parts).flat_map(|(part, it)| it.transparent_draws.iter().map(move |it| (part, it))),
        );
        transparent_draws.sort_by(|(_, a), (_, b)| a.z.cmp(&b.z).then(b.depth.total_cmp(&a.depth)));
        transparent_draws
    }

    fn command<'a>(&'a self, batch: &'a MeshBatch, instance: &MeshInstance) -> MeshCommand<'a> {
        MeshCommand {
            mesh: &batch.mesh,
            material: &batch.material,
            matrix: instance.matrix(),
            tint: instance.tint,
            pose: batch.key.is_posed().then(|| &self.poses[instance.pose as usize]),
            is_decal: batch.key.role == Role::Decal,
            patch: batch.patch.as_ref(),
            fraction: self.view().fraction,
        }
    }
}

fn meshes(parts: &[DrawList3d]) -> impl Iterator<Item = MeshCommand<'_>> {
    let opaque = DrawList3d::opaque(parts).into_iter();
    let blended = DrawList3d::blended(parts).into_iter().filter_map(|(part, transparent)| {
        let TransparentContent::Mesh { batch, instance } = transparent.content else { return None };
        let batch = &parts[part].batches[batch];
        Some(parts[part].command(batch, &batch.instances[instance]))
    });
    opaque
        .flat_map(|(list, batch)| batch.instances.iter().map(|instance| list.command(batch, instance)))
        .chain(blended)
}

fn billboards(parts: &[DrawList3d]) -> impl Iterator<Item = BillboardCommand<'_>> {
    DrawList3d::blended(parts).into_iter().filter_map(|(part, transparent)| {
        let TransparentContent::Billboard { sheet, instances } = &transparent.content else { return None };
        let list = &parts[part];
        Some(BillboardCommand {
            position: sheet.position,
            commands: list.billboard_list.commands_in(instances),
            view: list.view(),
        })
    })
}

impl Recording<DrawList3d> {
    /// Returns the scene's meshes in paint order: opaque meshes first, and then blended ones.
    pub fn meshes(&self) -> impl Iterator<Item = MeshCommand<'_>> {
        meshes(&self.parts)
    }

    /// Returns the scene's billboards in paint order: by z, and then from back to front.
    pub fn billboards(&self) -> impl Iterator<Item = BillboardCommand<'_>> {
        billboards(&self.parts)
    }

    /// Returns the lights that are chosen to light the view.
    pub(crate) fn lighting(&self) -> Lighting {
        Lighting::of(&self.parts)
    }

    /// Returns the last environment that the scene set, or the default environment if it set none.
    pub fn environment(&self) -> Environment {
        self.parts.iter().rev().find_map(DrawList3d::last_environment).cloned().unwrap_or_default()
    }
}

/// Lists are equal when they paint the same in the same order.
impl PartialEq for DrawList3d {
    fn eq(&self, other: &Self) -> bool {
        (&self.lights, &self.environment) == (&other.lights, &other.environment)
            && self.meshes().eq(other.meshes())
            && self.billboards().eq(other.billboards())
    }
}

/// Recordings are equal when they paint the same, however they are cut into parts.
impl PartialEq for Recording<DrawList3d> {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_settings(other)
            && (self.lighting(), self.environment(), &self.hud)
                == (other.lighting(), other.environment(), &other.hud)
            && self.meshes().eq(other.meshes())
            && self.billboards().eq(other.billboards())
    }
}

/// Billboards are equal when they paint the same, whatever the scene's time is.
impl PartialEq for BillboardCommand<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.position, &self.commands, &self.view.camera, self.view.size)
            == (other.position, &other.commands, &other.view.camera, other.view.size)
    }
}
