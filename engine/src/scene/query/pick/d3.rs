//! Picking in a 3D view. Objects are drawn into a list to find out, so the ray is tested against their real triangles.

use std::slice;

use fanlight_render::{
    Layers, ViewInfo,
    d3::{Aabb, Camera3d, DrawList3d, Ray},
    glam::{Vec2, Vec3},
    internal::BillboardCommandInternal as _,
};
use parry3d::{query::RayCast, shape::Triangle};

use crate::{
    scene::{
        objects::d3::Scene3d,
        storage::{handle::ObjectId, passes::Progress},
        visibility::{
            pixel_grid::Followed,
            select::{Selection, Viewer},
        },
    },
    spatial::{
        collision::Hit,
        index::padding,
        space::{Bounds, Cameras, Space3d},
    },
};

impl Scene3d {
    /// Returns the objects on `layers` that `view` draws along `ray`, nearest first. The ray passes through `pixel` of
    /// the view's pane.
    pub(crate) fn pick(
        &self,
        view: &ViewInfo<Camera3d>,
        layers: Layers,
        ray: Ray,
        pixel: Vec2,
    ) -> Vec<(ObjectId, Hit<Vec3>)> {
        let Some(frustum) = Space3d::volume(view) else { return Vec::new() };
        let mut selection = Selection::default();
        let mut list = DrawList3d::default();
        let length =
            (view.camera.lens.far - view.camera.lens.near) / ray.direction.dot(view.camera.forward());
        self.cull(&Viewer { layers, view: Some(view) }, &mut selection);

        let mut hits = Vec::from_iter(selection.objects.iter().rev().filter_map(|object| {
            // Drawing is costly, so first rule out objects whose reach the ray misses.
            let extent = self.index.extent(object.slot)?;
            let reach =
                extent.reach.widened(padding(extent.allowance) * frustum.units_per_pixel(extent.reach));
            if !reach.is_swept(Bounds::between(ray.origin, ray.origin), ray.direction * length) {
                return None;
            }

            list.reset(view.clone());
            self.draw(
                slice::from_ref(object),
                view.fraction,
                Followed::default(),
                &mut list,
                &mut Progress::default(),
            );
            let (distance, normal) =
                ray_hits(&list, ray, pixel, length).min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((self.object_id(object.slot), Hit { distance, point: ray.at(distance), normal }))
        }));

        hits.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        hits
    }
}

/// Iterates over the distance and the normal of each triangle and billboard in `list` that shows along `ray`.
fn ray_hits(list: &DrawList3d, ray: Ray, pixel: Vec2, length: f32) -> impl Iterator<Item = (f32, Vec3)> {
    let is_near = move |bounds: Aabb| {
        let slack = bounds.magnitude() * 1e-5;
        bounds.inflated(slack).is_swept(Bounds::between(ray.origin, ray.origin), ray.direction * length)
    };
    let meshes =
        list.meshes().filter(move |mesh| !mesh.is_decal && is_near(mesh.bounds())).flat_map(move |mesh| {
            let positions = mesh.positions();
            // A mirroring matrix reverses the winding of the triangles.
            let outward = mesh.matrix.matrix3.determinant().signum();
            mesh.triangles().into_owned().into_iter().filter_map(move |corners| {
                let [a, b, c] = corners.map(|corner| positions[corner as usize] - ray.origin);
                let distance = Triangle::new(a, b, c).cast_local_ray(
                    &parry3d::query::Ray::new(Vec3::ZERO, ray.direction),
                    length,
                    false,
                )?;

                let normal = (b - a).cross(c - a).try_normalize()? * outward;
                let is_front = normal.dot(ray.direction) < 0.0;
                (is_front || mesh.material.is_double_sided)
                    .then_some((distance, if is_front { normal } else { -normal }))
            })
        });

    let forward = list.view().camera.forward();
    let billboards =
        list.billboards().filter(move |billboard| billboard.areas().any(|area| area.contains(pixel)));
    meshes.chain(
        billboards
            .map(move |it| ((it.position - ray.origin).dot(forward) / ray.direction.dot(forward), -forward)),
    )
}
