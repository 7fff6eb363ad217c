//! Animating any property: clips, a player, a state machine that blends them, and tweens.
//!
//! All of them run after the usual objects and before physics. Paths are followed once, and again only when the clips
//! are changed or a prefab is reloaded.
//!
//! This folder may use `reflect`, `prefab`, `base`, `platform`, `assets`, `spatial` and `scene`.

mod animator;
mod bound;
mod clip;
mod ease;
mod machine;
mod mix;
mod names;
mod player;
mod tween;

pub(crate) use self::tween::SavedTween;
pub use self::{
    animator::Animator,
    clip::{Animation, AnimationEvent, Keyframe, Repeat, Track},
    ease::{Ease, Easing},
    machine::{AnimatorLayer, Condition, Crossfade, Motion},
    player::{AnimationPlayer, NoSuchAnimation},
    tween::Tween,
};
