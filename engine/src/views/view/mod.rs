//! Views, their cameras, and their places in a frame. This folder may use `layout`.

mod aim;
mod dynamic;
mod frame;
mod pane;
mod place;

pub(crate) use self::{
    dynamic::{move_split, start_split},
    frame::{Divider, ViewFrame, ViewSet, roster},
};
pub use self::{
    pane::{MAIN_SCENE, View, ViewIn},
    place::Place,
};
