//! Animating any property: clips, a player, a state machine that blends them, and tweens.
//!
//! All of them run after the usual objects and before physics. Paths are followed once, and again only when the clips
//! are changed or a prefab is reloaded.
//!
//! The files import one way, in this order:
//!
//! 1. `ease`, `mix`, `keyframe`, `curves` and `shared_curves` define tracks, and sample them.
//! 2. `model`, `tracks`, `clip`, `clip_set` and `machine` define clips and state machines, and share a model's clips.
//! 3. `channel`, `bound`, `blender` and `root_motion` apply clips to a scene, and `names` checks a state machine.
//! 4. `player`, `animator` and `tween` are what a game uses.
//!
//! This folder may use `reflect`, `prefab`, `base`, `platform`, `assets`, `spatial` and `scene`.

mod animator;
mod blender;
mod bound;
mod channel;
mod clip;
mod clip_set;
mod curves;
mod ease;
mod keyframe;
mod machine;
mod mix;
mod model;
mod names;
mod player;
mod root_motion;
mod shared_curves;
mod tracks;
mod tween;

#[cfg(feature = "gltf")]
pub(crate) use self::model::ModelClips;
#[cfg(feature = "3d")]
pub use self::root_motion::RootMotion;
pub(crate) use self::tween::SavedTween;
#[cfg(feature = "saves")]
pub(crate) use self::tween::Tweens;
pub use self::{
    animator::Animator,
    clip::{Animation, AnimationEvent, Repeat},
    ease::{Ease, Easing},
    keyframe::{Keyframe, Track},
    machine::{AnimatorLayer, Condition, Crossfade, Motion, StateSpeed},
    player::{AnimationPlayer, NoSuchAnimation},
    tween::Tween,
};
