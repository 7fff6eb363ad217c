//! The stock objects: sprites, text, lights, tile maps, particles, fixtures and models.
//!
//! `d2` and `d3` hold the objects that belong to one space. Emitters, trails and fixtures serve both spaces. `sprites` holds
//! sprite sheets and their animation, and `tiles` holds tile maps and levels.
//!
//! This layer may use `base`, `platform`, `assets`, `spatial`, `scene` and `data`. A stock object draws and updates
//! through the same traits as a game's own objects, and file formats are left to `import`.

pub(crate) mod d2;
#[cfg(feature = "3d")]
pub(crate) mod d3;
mod emitter;
mod fixture;
mod particles;
mod source;
pub(crate) mod sprites;
pub(crate) mod tiles;
mod trail;

#[cfg(feature = "3d")]
pub use self::d3::{
    Billboard, Decal3d, Deformer, Emitter3d, Extras, Fixture3d, Label3d, Level3d, LookAt, Model,
    ModelFixtures, Particles3d, Scatter, Terrain, Trail3d, TwoBoneIk,
};
#[cfg(feature = "saves")]
pub(crate) use self::emitter::Seeds;
pub use self::{
    d2::{
        backdrop::Backdrop,
        decals::Decals,
        figure::Figure,
        label::Label,
        light::{AmbientLight, Light},
        nine_slice::NineSlice,
        sprite::Sprite,
    },
    emitter::{Emitter, EmitterIn},
    fixture::{Fixture, FixtureIn},
    particles::{Particles, ParticlesIn},
    trail::{Trail, TrailIn},
};
