//! Sheets of frames, the clips that run through them, and the object that plays those.

mod animated;
mod clip;
mod sheet;

pub use self::{
    animated::AnimatedSprite,
    clip::{ClipDirection, ClipStep, SpriteClip},
    sheet::{Slice, SpriteFrame, SpriteSheet},
};
