//! Sprite sheets, their animation clips, and the object that plays the clips.
//!
//! This folder may use `objects::d2`, and the layers up to `data`. Sheets are read from files in `import::aseprite`.

mod animated;
mod clip;
mod sheet;

pub use self::{
    animated::AnimatedSprite,
    clip::{ClipDirection, ClipStep, SpriteClip},
    sheet::{Slice, SpriteFrame, SpriteSheet},
};
