//! Ready-made objects. They use nothing that a game's own objects cannot.

mod backdrop;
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
mod variation;

pub use self::{
    backdrop::Backdrop,
    decals::Decals,
    emitter::Emitter,
    figure::Figure,
    fixture::Fixture,
    label::Label,
    light::{AmbientLight, Light},
    nine_slice::NineSlice,
    particles::Particles,
    sprite::Sprite,
    trail::Trail,
    variation::Variation,
};
