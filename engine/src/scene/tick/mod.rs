//! TODO

pub(super) mod events;
pub(super) mod lifecycle;
pub(super) mod measure;
mod sleep;
pub(super) mod timers;
pub(super) mod update;
mod watch;
