//! Keeps bodies on top of a terrain that is raised under them. The ground is only a shell, so a buried body would fall.

use fanlight_render::{
    d3::Aabb,
    glam::{Vec3, vec3},
};
use rustc_hash::FxHashMap;

use super::Body;
use crate::{
    base::services::Service,
    objects::{Fixture3d, Terrain},
    physics::kinds::BodyKind,
    scene::{Handle, Node3d, Scene3d},
};

/// Each terrain as it was in the last step.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LastTerrains(FxHashMap<Handle<Terrain>, Terrain>);

impl Service for LastTerrains {}

/// Lifts the bodies that the edits since the last step have buried.
pub(super) fn lift_bodies(scene: &mut Scene3d) {
    if scene.iter::<Terrain>().next().is_none() && scene.services.get::<LastTerrains>().is_none() {
        return;
    }
    let mut last = std::mem::take(&mut scene.services.get_or_default::<LastTerrains>().0);
    last.retain(|&handle, _| scene.contains(handle));

    let mut lifts = Vec::new();
    for (handle, terrain) in scene.iter::<Terrain>() {
        if last.get(&handle).is_some_and(|old| old.map() == terrain.map() && old.size == terrain.size) {
            continue;
        }
        let Some((old, ground)) = last.insert(handle, terrain.clone()).zip(scene.node(handle)) else {
            continue;
        };

        let movable = scene.iter::<Body>().filter(|(_, body)| body.kind != BodyKind::Fixed);
        for body in movable.filter_map(|(body, _)| scene.node(body)) {
            lifts.extend(
                lift(body, ground, [&old, terrain]).map(|offset| (body.id(), body.world_position() + offset)),
            );
        }
    }

    for (body, position) in lifts {
        if let Some(mut node) = scene.node_mut(body) {
            node.set_world_position(position).ok();
        }
    }
    scene.services.get_or_default::<LastTerrains>().0 = last;
}

/// Returns the world offset that keeps a body as far above the ground as it was, if the ground has risen into it.
fn lift(body: Node3d, ground: Node3d, [old, new]: [&Terrain; 2]) -> Option<Vec3> {
    let is_moved_by_physics =
        body.get::<Body>()?.kind == BodyKind::Dynamic || body.get::<super::Character>().is_some();
    let layers = new.collision_layers.filter(|_| is_moved_by_physics)?;

    let to_ground = ground.world_matrix().inverse();
    let boxes = body.descendants().chain([body]).flat_map(|node| {
        let solids =
            node.get_all::<Fixture3d>().filter(|it| !it.is_sensor && it.collider.mask.intersects(layers));
        solids.map(move |it| it.collider.clone().transformed(to_ground * node.world_matrix()).bounds())
    });
    let bounds = boxes.reduce(Aabb::union)?;

    // A body in a cave under the terrain stays there.
    let Aabb { min, max } = bounds;
    let corners = [vec3(min.x, 0.0, min.z), vec3(min.x, 0.0, max.z), vec3(max.x, 0.0, min.z), max];
    let rise_at = |point: Vec3| Some(new.height_at(point)? - old.height_at(point)?.max(min.y));
    let was_above = old.height_at(bounds.center())? <= bounds.center().y;

    let rise = corners.into_iter().chain([bounds.center()]).filter_map(rise_at).fold(0.0, f32::max);
    (was_above && rise > 0.0).then(|| ground.world_matrix().transform_vector3(Vec3::Y * rise))
}
