//! Stock objects for 3D scenes: models, terrain, decals, billboards, lights, and the 3D forms of emitters, trails and fixtures.
//!
//! These modules may use the rest of `objects`, and the layers up to `data`.

mod billboard;
mod decal;
mod deformer;
mod emitter;
mod fixture;
mod ik;
mod level;
mod model;
pub(crate) mod posed_bone;
mod scenery;
mod terrain;
mod trail;

pub use self::{
    billboard::{Billboard, Label3d},
    decal::Decal3d,
    deformer::Deformer,
    emitter::{Emitter3d, Particles3d},
    fixture::Fixture3d,
    ik::{LookAt, TwoBoneIk},
    level::{Extras, Level3d, ModelFixtures},
    model::Model,
    terrain::{Scatter, Terrain},
    trail::Trail3d,
};
