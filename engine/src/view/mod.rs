//! Views, and how a state's views make up a frame.

mod aim;
mod dynamic;
mod pane;
mod place;
mod shot;

pub(crate) use self::{
    dynamic::{move_split, start_split},
    shot::{Divider, Set, Shot, roster},
};
pub use self::{
    pane::{MAIN_SCENE, View, ViewIn},
    place::Place,
};
