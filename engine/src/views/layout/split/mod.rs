//! The geometry of a dynamic split: its cells, its cameras, and the rectangles for the players' UI.
//!
//! Lengths are in pixels, as `f64`. A point of the window is measured from the window's center, and a point of the world
//! is multiplied by the split's zoom. In each tick:
//!
//! 1. `gather` decides which players share a camera.
//! 2. `arrangement` gives each player a cell, and aims a camera that puts the player in the middle of that cell. The
//!    cells come from `cells`, and all have the same area.
//! 3. `chase` moves the real cameras toward those aims.
//! 4. `ui_rect` finds a place in each cell for the player's HUD.

mod arrangement;
mod cells;
mod chase;
mod gather;
mod homes;
mod springs;
mod ui_rect;

pub(crate) use self::{
    arrangement::{Arrangement, Participant, Window},
    cells::{Cell, Plane, holding_players, owner_at},
    chase::{Chaser, chase},
    gather::leash,
    homes::nearest_homes,
    ui_rect::steady_rect,
};
