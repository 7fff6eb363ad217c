//! Views, their cameras, and their places in a frame. This folder may use `layout`.

mod aim;
mod dynamic;
mod fade;
mod frame;
mod pane;
mod place;
mod see_through;

pub(crate) use self::{
    dynamic::Split,
    frame::{Divider, ViewFrame, ViewSet, roster},
    pane::{blank_hud, hud},
};
pub use self::{
    pane::{MAIN_SCENE, View, ViewIn},
    place::Place,
};

pub use super::view_id::ViewId;
