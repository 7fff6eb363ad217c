//! Views, and the layouts that share a target among them.

mod layout;
mod pane;

pub(crate) use self::layout::panes;
pub use self::{
    layout::Layout,
    pane::{MAIN_SCENE, View, ViewIn},
};
