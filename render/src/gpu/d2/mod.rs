//! Turns 2D recordings into render passes and draw calls. 3D views use this too, for billboards, effects and HUDs.
//!
//! `compose` and `effects` plan a view's `passes`, `upload` copies its instances and merges them into draw calls
//! (`batch`), and `pipelines` builds the pipelines that those need. The folder may use `device`, `images` and the
//! layers below `gpu`. The frame's plan also stores the 3D state, but does not look inside it.

pub(super) mod batch;
pub(super) mod compose;
mod effects;
pub(super) mod passes;
pub(super) mod pipelines;
pub(super) mod upload;
