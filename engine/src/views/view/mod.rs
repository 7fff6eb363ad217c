//! Views, and how a state's views make up a frame.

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
