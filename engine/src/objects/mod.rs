//! Ready-made objects. They use nothing that a game's own objects cannot.

pub(crate) mod d2;
#[cfg(feature = "3d")]
mod d3;
mod emitter;
mod fixture;
mod particles;
mod source;
pub(crate) mod sprites;
pub(crate) mod tiles;

#[cfg(feature = "3d")]
pub use self::d3::{Billboard, Deformer, Emitter3d, Fixture3d, Label3d, Model, Particles3d};
pub use self::{
    d2::{
        backdrop::Backdrop,
        decals::Decals,
        figure::Figure,
        label::Label,
        light::{AmbientLight, Light},
        nine_slice::NineSlice,
        sprite::Sprite,
        trail::Trail,
    },
    emitter::{Emitter, EmitterIn},
    fixture::{Fixture, FixtureIn},
    particles::{Particles, ParticlesIn},
};
