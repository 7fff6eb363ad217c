//! The engine's 2D WGSL, a game's own shaders, and the materials and post-processing effects made from them.
//!
//! Shaders are checked here with naga, and need no GPU. `quad.wgsl` paints sprites and shapes, `full.wgsl` adds meshes
//! and mipmaps, `custom.wgsl` calls a game's `paint` function, and `effects/` holds the stock effects.
//!
//! This folder may use `base`, `math`, and the textures of `resources`.

mod compile;
mod effect;
mod material;
mod scan;
mod shader;

pub use self::{
    compile::ShaderError,
    effect::{ColorGrade, Effect},
    material::{Material, Uniform, UniformError},
    shader::Shader,
};
pub(crate) use self::{
    compile::{Compiled, ENGINE_SOURCE, UNIFORM_BYTES},
    effect::{EffectKind, blur_along},
    scan::PRIVATE,
};
