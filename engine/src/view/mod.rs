//! Views, and the layouts that share a target among them.

mod layout;
mod pane;

pub(crate) use self::layout::region_pixels;
pub use self::{
    layout::Layout,
    pane::{View, ViewIn},
};
