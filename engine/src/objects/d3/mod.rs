//! Ready-made 3D objects.

mod billboard;
mod deformer;
mod emitter;
mod fixture;
mod model;
mod scenery;

pub use self::{
    billboard::{Billboard, Label3d},
    deformer::Deformer,
    emitter::{Emitter3d, Particles3d},
    fixture::Fixture3d,
    model::Model,
};
