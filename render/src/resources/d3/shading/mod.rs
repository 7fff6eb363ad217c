//! The engine's 3D WGSL, and a game's own shaders for meshes.
//!
//! `mesh.wgsl` places vertices, and `surface.wgsl` paints them with `lighting.wgsl` and `shadows.wgsl`.
//! `decals.wgsl` projects a surface onto others. `scenery.wgsl` declares what a whole view shares, which `filters.wgsl`
//! prepares. `glow.wgsl` and `develop.wgsl` are effects on a view's finished light.

mod shader;

use std::sync::LazyLock;

pub use self::shader::{Shader3d, Shading};
use super::environment::ToneMapping;
use crate::resources::shading::{Hook, Material, Template, stock::stock_material};

const MESHES: &str = concat!(
    include_str!("color.wgsl"),
    include_str!("scenery.wgsl"),
    include_str!("mesh.wgsl"),
    include_str!("shadows.wgsl"),
    include_str!("lighting.wgsl"),
    include_str!("surface.wgsl"),
    include_str!("decals.wgsl"),
);

/// The functions that a game's shader may define.
const HOOKS: &[Hook] = &[
    Hook { name: "move_vertex", default: "fn move_vertex(vertex: Vertex) -> Vertex { return vertex; }" },
    Hook { name: "set_surface", default: "fn set_surface(surface: Surface) -> Surface { return surface; }" },
    Hook {
        name: "direct_light",
        default: "fn direct_light(surface: Surface, light: Light) -> vec3f { return standard_light(surface, light); }",
    },
    Hook {
        name: "ambient_light",
        default: "fn ambient_light(surface: Surface) -> vec3f { return standard_ambient(surface); }",
    },
];

/// The engine's part of every shader for meshes.
pub(crate) static MESH_TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let advice = "it must define `fn move_vertex(vertex: Vertex) -> Vertex`, `fn set_surface(surface: Surface) -> Surface`, \
                  `fn direct_light(surface: Surface, light: Light) -> vec3f` or `fn ambient_light(surface: Surface) -> vec3f`";
    Template::new(MESHES, HOOKS, "@group(1) @binding(17)", advice)
});

/// The source of the passes that filter the sky and find ambient occlusion.
pub(crate) static FILTERS: LazyLock<String> = LazyLock::new(|| {
    let source =
        concat!(include_str!("color.wgsl"), include_str!("scenery.wgsl"), include_str!("filters.wgsl"));
    Template::new(source, &[], "", "").alone()
});

/// Returns the effect that picks out the light over `threshold`.
pub(crate) fn glow(threshold: f32) -> Material {
    stock_material!("glow.wgsl", include_str!("glow.wgsl"), "threshold": threshold)
}

/// Returns the effect that tone maps and encodes a view's light. `has_coverage` says what the light's alpha holds.
pub(crate) fn develop(tone_mapping: ToneMapping, has_coverage: bool) -> Material {
    const SOURCE: &str = concat!(include_str!("color.wgsl"), include_str!("develop.wgsl"));
    stock_material!("develop.wgsl", SOURCE, "curve": tone_mapping.number(), "has_coverage": u32::from(has_coverage))
}
