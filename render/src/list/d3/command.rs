//! A list's contents in the form that tests, picking and the audit read.

use std::slice;

use glam::{Affine3A, Vec3};

use super::{
    DrawList3d,
    batch::{Batch, MeshInstance, TransparentDraw, Veiled},
    lighting::{Lighting, PlacedLight},
};
use crate::{
    list::d2::{Command, Recording, ViewInfo},
    math::{
        color::Color,
        d2::Rect,
        d3::{Aabb, Camera3d},
    },
    resources::d3::{environment::Environment, material::Material3d, mesh::Mesh3d, pose::Pose},
};

/// One mesh that a list paints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshCommand<'a> {
    /// Its triangles.
    pub mesh: &'a Mesh3d,
    /// How they look.
    pub material: &'a Material3d,
    /// From the mesh's space to the world.
    pub matrix: Affine3A,
    /// Multiplies the material's color.
    pub tint: Color,
    /// What moves its vertices.
    pub pose: Option<&'a Pose>,
    fraction: f32,
}

/// One billboard that a list paints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BillboardCommand<'a> {
    /// The world point that its sheet goes through.
    pub position: Vec3,
    /// What is on that, in pane pixels.
    pub commands: Vec<Command<'a>>,
    view: &'a ViewInfo<Camera3d>,
}

impl MeshCommand<'_> {
    /// Where each of its vertices is in the world, in this frame.
    pub fn positions(&self) -> Vec<Vec3> {
        let unposed = || self.mesh.geometry().positions.clone();
        let mut positions = self.pose.map_or_else(unposed, |pose| pose.positions(self.mesh, self.fraction));
        positions.iter_mut().for_each(|position| *position = self.matrix.transform_point3(*position));
        positions
    }
}

impl BillboardCommand<'_> {
    /// The box around each thing that it paints, in pane pixels.
    #[doc(hidden)]
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        self.commands
            .iter()
            .filter(|it| it.color.a > 0)
            .filter_map(|it| it.bounds().intersection(it.clip.bounds()))
    }

    /// The world box around what it paints, if that is anything.
    pub fn bounds(&self) -> Option<Aabb> {
        let ViewInfo { camera, size, .. } = self.view;
        let (center, depth) = (camera.world_to_screen(self.position, *size)?, camera.depth_of(self.position));
        let offsets = self
            .areas()
            .flat_map(Rect::corners)
            .map(|it| (it - center) * camera.units_per_pixel(depth, *size));
        Aabb::around(offsets.map(|offset| self.position + camera.right() * offset.x - camera.up() * offset.y))
    }
}

/// # Reading
impl DrawList3d {
    /// Its meshes, in the order that they are painted.
    pub fn meshes(&self) -> impl Iterator<Item = MeshCommand<'_>> {
        meshes(slice::from_ref(self))
    }

    /// Its billboards, in the order that they are painted.
    pub fn billboards(&self) -> impl Iterator<Item = BillboardCommand<'_>> {
        billboards(slice::from_ref(self))
    }

    /// Its lights as they were recorded, whether or not they reach the view.
    pub fn lights(&self) -> impl Iterator<Item = PlacedLight> {
        self.lights.iter().copied()
    }

    /// The last environment that was set, if one was.
    #[doc(hidden)]
    pub fn last_environment(&self) -> Option<&Environment> {
        self.environment.as_ref()
    }

    /// The batches of a view's `parts` that are not blended, in paint order.
    pub(crate) fn opaque(parts: &[Self]) -> Vec<(&Self, &Batch)> {
        let all = parts.iter().flat_map(|list| list.batches.iter().map(move |batch| (list, batch)));
        let mut opaque = Vec::from_iter(all.filter(|(_, batch)| !batch.key.is_blended));
        opaque.sort_by_key(|(_, batch)| batch.key);
        opaque
    }

    /// The rest in paint order, each with the number of its part.
    pub(crate) fn blended(parts: &[Self]) -> Vec<(usize, &TransparentDraw)> {
        let mut veils =
            Vec::from_iter((0..).zip(parts).flat_map(|(part, it)| it.veils.iter().map(move |it| (part, it))));
        veils.sort_by(|(_, a), (_, b)| a.z.cmp(&b.z).then(b.depth.total_cmp(&a.depth)));
        veils
    }

    fn command<'a>(&'a self, batch: &'a Batch, instance: &MeshInstance) -> MeshCommand<'a> {
        MeshCommand {
            mesh: &batch.mesh,
            material: &batch.material,
            matrix: instance.matrix(),
            tint: instance.tint,
            pose: batch.key.is_posed().then(|| &self.poses[instance.pose as usize]),
            fraction: self.view().fraction,
        }
    }
}

fn meshes(parts: &[DrawList3d]) -> impl Iterator<Item = MeshCommand<'_>> {
    let opaque = DrawList3d::opaque(parts).into_iter();
    let blended = DrawList3d::blended(parts).into_iter().filter_map(|(part, veil)| {
        let Veiled::Mesh { batch, instance } = veil.what else { return None };
        let batch = &parts[part].batches[batch];
        Some(parts[part].command(batch, &batch.instances[instance]))
    });
    opaque
        .flat_map(|(list, batch)| batch.instances.iter().map(|instance| list.command(batch, instance)))
        .chain(blended)
}

fn billboards(parts: &[DrawList3d]) -> impl Iterator<Item = BillboardCommand<'_>> {
    DrawList3d::blended(parts).into_iter().filter_map(|(part, veil)| {
        let (Veiled::Billboard { position, instances }, list) = (&veil.what, &parts[part]) else {
            return None;
        };
        Some(BillboardCommand {
            position: *position,
            commands: list.flat.commands_in(instances),
            view: list.view(),
        })
    })
}

impl Recording<DrawList3d> {
    /// The scene's meshes, in the order that they are painted.
    pub fn meshes(&self) -> impl Iterator<Item = MeshCommand<'_>> {
        meshes(&self.parts)
    }

    /// The scene's billboards, in the order that they are painted.
    pub fn billboards(&self) -> impl Iterator<Item = BillboardCommand<'_>> {
        billboards(&self.parts)
    }

    /// The lights that it is lit by.
    #[doc(hidden)]
    pub fn lighting(&self) -> Lighting {
        Lighting::of(&self.parts)
    }

    /// The last environment that the scene set, or else the default.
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
        self.has_setting_of(other)
            && (self.lighting(), self.environment(), &self.hud)
                == (other.lighting(), other.environment(), &other.hud)
            && self.meshes().eq(other.meshes())
            && self.billboards().eq(other.billboards())
    }
}
