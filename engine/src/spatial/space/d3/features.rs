//! The features that only 3D has.

use fanlight_render::{
    d3::{Camera3d, DrawList3d, Transform3d},
    glam::{Quat, Vec3},
    internal::{DrawList3dInternal as _, Lighting, PlacedLightInternal as _, ShadowMap},
};

use super::Space3d;
use crate::spatial::space::Features3d;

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

    #[inline(always)]
    fn transform_parts(transform: &mut Transform3d) -> Option<(&mut Vec3, &mut Quat, &mut Vec3)> {
        Some((&mut transform.position, &mut transform.rotation, &mut transform.scale))
    }
}
