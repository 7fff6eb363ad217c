//! Ready-made objects. They use nothing that a game's own objects cannot.

mod backdrop;
mod decals;
mod emitter;
mod figure;
mod label;
mod light;
mod nine_slice;
mod obstacle;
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
    label::Label,
    light::{AmbientLight, Light},
    nine_slice::NineSlice,
    obstacle::Obstacle,
    particles::Particles,
    sprite::Sprite,
    trail::Trail,
    variation::Variation,
};
