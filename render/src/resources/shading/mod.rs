//! The engine's WGSL, a game's own shaders, and the materials and effects made of them.

mod compile;
mod effect;
mod material;
mod shader;
mod words;

pub use self::{
    compile::ShaderError,
    effect::{ColorGrade, Effect},
    material::{Material, Uniform, UniformError},
    shader::Shader,
};
pub(crate) use self::{
    compile::{Compiled, ENGINE_SOURCE, UNIFORM_BYTES},
    effect::{EffectKind, blur_along},
    words::PRIVATE,
};
