//! Stock objects for 3D scenes: models, billboards, lights, and the 3D forms of emitters, trails and fixtures.
//!
//! These modules may use the rest of `objects`, and the layers up to `data`.

mod billboard;
mod deformer;
mod emitter;
mod fixture;
mod ik;
mod model;
pub(crate) mod posed_bone;
mod scenery;
mod trail;

pub use self::{
    billboard::{Billboard, Label3d},
    deformer::Deformer,
    emitter::{Emitter3d, Particles3d},
    fixture::Fixture3d,
    ik::{LookAt, TwoBoneIk},
    model::Model,
    trail::Trail3d,
};
