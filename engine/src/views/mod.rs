//! Views, the layouts that share a window among them, and the fan-out that culls and records all views at once.
//!
//! This folder may use `base`, `platform`, `assets`, `spatial`, `scene`, `data`, `objects`, `import` and `input`.

pub(crate) mod fanout;
pub(crate) mod layout;
pub(crate) mod view;
mod view_id;
