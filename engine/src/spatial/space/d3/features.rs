//! The features that only 3D has.

use fanlight_render::{
    DrawList, Rect,
    d3::{Camera3d, DrawList3d, Transform3d},
    glam::{Quat, UVec2, Vec2, Vec3},
    internal::{
        Camera3dInternal as _, DrawList3dInternal as _, Fade, LensInternal as _, Lighting,
        PlacedLightInternal as _, ShadowMap,
    },
};

use super::Space3d;
use crate::spatial::{
    camera::{Mount, Rig3d},
    space::{CellAim, Features3d, Outlook},
};

/// Two cameras are parallel if they are turned apart by less than this many radians.
const PARALLEL: f32 = 0.005;

impl Features3d for Space3d {
    fn shadow_maps(parts: &[DrawList3d], maps: &mut Vec<ShadowMap<Camera3d>>) -> Option<&'static str> {
        // The description below quotes these limits.
        const { assert!(Lighting::MOST_LIGHTS == 32 && Lighting::MOST_SHADOWED == 4) };

        let lighting = Lighting::of(parts);
        maps.extend(lighting.lights.iter().flat_map(|light| light.shadow_maps(parts[0].view())));
        lighting.is_over_limit.then_some("32 lights, with shadows from one directional light and 4 others")
    }

    fn begin_shadows(list: &mut DrawList3d, map: &ShadowMap<Camera3d>) {
        list.begin_shadows(map);
    }

    fn set_fade(list: &mut DrawList3d, fade: Option<(f32, Vec3)>) {
        list.set_fade(fade.map(|(opacity, center)| Fade { opacity, center }));
    }

    fn draw_name_tags(parts: &[DrawList3d], hud: &mut DrawList) {
        DrawList3d::draw_name_tags(parts, hud);
    }

    fn ray_through(camera: &Camera3d, point: Vec2) -> Option<[Vec3; 2]> {
        let ray = camera.ray_through(point);
        camera.is_valid().then_some([ray.origin, ray.direction])
    }

    fn save_detail(camera: &mut Camera3d, steps: u32) {
        camera.shadow_saving = u8::from(steps >= 1) + u8::from(steps >= 4);
        camera.ambient_occlusion = if steps >= 2 { 0.0 } else { camera.ambient_occlusion };
        camera.msaa &= steps < 3;
        camera.resolution *= match steps {
            ..=3 => 1.0,
            4 => 0.75,
            _ => 0.5,
        };
    }

    fn outlook(rig: &Rig3d, camera: &Camera3d, fraction: f32) -> Option<Outlook> {
        let framing = rig.framing(fraction);
        // A rig that a wall has pushed in, or that follows several nodes, needs its camera for itself.
        let is_plain = rig.has_begun && framing.reach == 0.0 && rig.distance - framing.distance < 0.01;
        camera.is_valid().then(|| Outlook {
            pivot: camera.position + camera.forward() * framing.distance,
            forward: camera.forward(),
            right: camera.right(),
            distance: rig.distance,
            furthest: rig.distance + framing.room,
            shake: framing.shake,
            can_share: is_plain && rig.mount == Mount::Orbit && rig.distance > 0.0,
        })
    }

    fn pixels_per_meter(camera: &Camera3d, distance: f32, pane: UVec2) -> f32 {
        camera.units_per_pixel(distance, pane).recip()
    }

    fn are_parallel(one: &Camera3d, other: &Camera3d) -> bool {
        let is_turned_alike =
            one.forward().distance(other.forward()) + one.up().distance(other.up()) < PARALLEL;
        let mut moved = *other;
        moved.position = one.position;
        moved.rotation = one.rotation;
        is_turned_alike && moved == *one
    }

    fn aimed(mut camera: Camera3d, &CellAim { outlook, place, zoom, window }: &CellAim) -> Camera3d {
        // A perspective backs off until it has the zoom. If a wall stops it, its lens widens.
        let mut distance = outlook.distance;
        let mut meters_per_pixel = zoom.recip();
        if camera.lens.is_perspective() {
            let wanted = window.y as f32 / (2.0 * camera.lens.half_size(window).y * zoom);
            distance = wanted.min(outlook.furthest).max(camera.lens.near);
            meters_per_pixel /= distance;
        }

        camera.position =
            outlook.pivot - camera.forward() * distance + camera.rotation * outlook.shake.extend(0.0);
        camera.lens = camera.lens.with_half_height(window.y as f32 * 0.5 * meters_per_pixel);
        camera.shift = place * Vec2::new(-1.0, 1.0) * meters_per_pixel;
        camera
    }

    fn cropped(camera: Camera3d, pane: UVec2, part: Rect) -> Camera3d {
        camera.cropped(pane, part)
    }

    #[inline(always)]
    fn transform_parts(transform: &mut Transform3d) -> Option<(&mut Vec3, &mut Quat, &mut Vec3)> {
        Some((&mut transform.position, &mut transform.rotation, &mut transform.scale))
    }
}
