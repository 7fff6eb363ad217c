//! What a scene does in a tick: delivering events, running timers, updating objects, applying deferred changes, and
//! measuring objects for the spatial index.
//!
//! Of the scene's folders, it may import from `storage`, `nodes` and `objects`.

pub(super) mod events;
mod extent;
pub(super) mod lifecycle;
pub(super) mod measure;
mod sleep;
pub(super) mod timers;
pub(super) mod update;
mod watch;
