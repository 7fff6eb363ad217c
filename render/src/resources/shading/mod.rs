//! The engine's 2D WGSL, a game's own shaders, and the materials and post-processing effects made from them.
//!
//! Shaders are checked here with naga, and need no GPU. `quad.wgsl` paints sprites and shapes, `full.wgsl` adds meshes
//! and mipmaps, `billboard.wgsl` paints both into a 3D view, `custom.wgsl` calls a game's `paint` function, and `effects/` holds the stock effects.
//!
//! This folder may use `base`, `math`, and the textures of `resources`.

mod compile;
mod effect;
mod material;
mod scan;
mod shader;
pub(crate) mod stock;
mod template;

#[cfg(feature = "3d")]
pub(crate) use self::template::{Hook, Template};
pub use self::{
    compile::ShaderError,
    effect::{ColorGrade, Effect},
    material::{Material, Uniform, UniformError},
    shader::Shader,
};
pub(crate) use self::{
    compile::{Compiled, UNIFORM_BYTES},
    effect::{EffectKind, blur_along},
    scan::PRIVATE,
    template::ENGINE_SOURCE,
};
