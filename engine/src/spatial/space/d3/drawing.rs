//! Recording and inspecting 3D draw lists.

use fanlight_render::{
    Color, DrawList, Layers, ViewInfo,
    d3::{Aabb, Camera3d, DrawList3d, LightKind},
    glam::{Affine3A, Vec3},
    internal::{DrawList3dInternal as _, least_stretch},
};

use super::Space3d;
use crate::spatial::space::{Bounds, Drawing};

/// The box that the audit assumes a sky or a directional light paints, since either shows wherever its node is.
const ALL_AROUND: Aabb = Aabb { min: Vec3::splat(-1e9), max: Vec3::splat(1e9) };

impl Drawing for Space3d {
    type List = DrawList3d;

    fn begin_view(list: &mut DrawList3d, view: ViewInfo<Camera3d>) {
        list.reset(view);
    }

    #[inline]
    fn begin_object(list: &mut DrawList3d, placement: Option<&Affine3A>, z: i16) {
        list.begin_object(placement, z);
    }

    #[inline]
    fn set_layers(list: &mut DrawList3d, layers: impl FnOnce() -> Layers) {
        list.set_layers(layers());
    }

    fn camera_of(list: &DrawList3d) -> &Camera3d {
        &list.view().camera
    }

    #[inline]
    fn commands(list: &DrawList3d) -> usize {
        list.len()
    }

    #[inline]
    fn skipped(list: &DrawList3d) -> usize {
        list.skipped()
    }

    fn painted(list: &DrawList3d) -> impl Iterator<Item = Aabb> {
        let meshes = list.meshes().filter_map(|mesh| {
            let reach = if mesh.is_decal { 0.0 } else { mesh.material.reach() * least_stretch(&mesh.matrix) };
            Some(Aabb::around(mesh.positions())?.widened(reach))
        });
        let lights = list.lights().map(|it| match it.light.kind {
            LightKind::Directional => ALL_AROUND,
            _ => Aabb::around_sphere(it.position, it.light.range),
        });
        let billboards = list.billboards().filter_map(|billboard| billboard.bounds());
        meshes.chain(billboards).chain(lights).chain(list.last_environment().map(|_| ALL_AROUND))
    }

    fn outline(hud: &mut DrawList, bounds: Aabb, [_, width]: [f32; 2], color: Color) {
        bounds.edges().for_each(|[from, to]| hud.line_3d(from, to, width, color));
    }
}
