//! Ready-made objects. They use nothing that a game's own objects cannot.

mod backdrop;
#[cfg(feature = "3d")]
mod d3;
mod decals;
mod emitter;
mod figure;
mod fixture;
mod label;
mod light;
mod nine_slice;
mod particles;
mod source;
mod sprite;
mod trail;

#[cfg(feature = "3d")]
pub use self::d3::{Billboard, Deformer, Emitter3d, Fixture3d, Label3d, Model, Particles3d};
pub use self::{
    backdrop::Backdrop,
    decals::Decals,
    emitter::{Emitter, EmitterIn},
    figure::Figure,
    fixture::{Fixture, FixtureIn},
    label::Label,
    light::{AmbientLight, Light},
    nine_slice::NineSlice,
    particles::{Particles, ParticlesIn},
    sprite::Sprite,
    trail::Trail,
};
