//! The sky and the materials that are made once, when the game starts.
//!
//! This folder uses no other module.

mod sky;

use fanlight::{d3::*, prelude::*};

pub(crate) use self::sky::TO_SUN;

/// The sky and the shaders. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Looks {
    pub(crate) sky: HdrImage,
    /// The mown grass.
    pub(crate) turf: Material3d,
    /// The force field above the boards, which takes its color from a model's tint.
    pub(crate) field: Material3d,
}

impl Looks {
    pub(crate) fn new() -> GameResult<Self> {
        let shading = |name: &str, source: &str| Shader3d::new(name, source).map(Shading::new);
        let turf = Surface {
            shading: Some(shading("turf.wgsl", include_str!("turf.wgsl"))?.with_reach(0.0)),
            roughness: 0.85,
            casts_shadows: false,
            ..Surface::default()
        };
        let field = Surface {
            shading: Some(shading("field.wgsl", include_str!("field.wgsl"))?.with_reach(0.0)),
            alpha: Alpha::Additive,
            is_unlit: true,
            ..Surface::default()
        };
        Ok(Self { sky: sky::dusk()?, turf: turf.into(), field: field.into() })
    }
}

/// Returns a material that gives off light. A `strength` above 2 makes it bloom.
pub(crate) fn lamp(color: Color, strength: f32) -> Material3d {
    let dark = Surface { color: Color::BLACK, casts_shadows: false, ..Surface::default() };
    Surface { emissive: color, emissive_strength: strength, ..dark }.into()
}

/// Returns the bloom of every view of the stadium.
pub(crate) fn bloom() -> Effect {
    Effect::bloom(1.6, 0.35, 14.0)
}
