//! Ready-made objects. They use nothing that a game's own objects cannot.

mod sprite;

pub use self::sprite::{Sprite, Variation};
