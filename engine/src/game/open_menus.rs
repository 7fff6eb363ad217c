//! The menus that players are using, whose controls the game's own actions must not see.

use fanlight_render::glam::{UVec2, Vec2};

use super::GameIn;
use crate::{
    input::{devices::Pointer, players::MenuUsers},
    spatial::space::Space,
};

/// Takes a pixel of a pane and the pane's size, and returns whether the pixel is on a clickable widget.
type HitTest = Box<dyn Fn(Vec2, UVec2) -> bool>;

/// A menu that has been shown in the last tick.
pub(crate) struct OpenMenu {
    /// The id of the view that draws the menu.
    pub(crate) view: u64,
    /// A bit for each seat that has a focus in the menu.
    pub(crate) seats: u16,
    pub(crate) is_hit: HitTest,
}

impl<S: Space> GameIn<S> {
    /// Returns the seats that are using a menu of the current state, and those whose menu has a widget under `pointer`.
    pub(crate) fn menu_users(&self, pointer: Option<Pointer>) -> MenuUsers {
        let mut users = MenuUsers::default();
        for menu in &self.open_menus {
            let Some(view) = self.views.iter().position(|view| view.id == menu.view) else { continue };
            users.seats |= menu.seats;

            if let Some(Pointer { pixel, target, .. }) = pointer {
                let pane = self.panes_in(target)[view];
                if !pane.is_empty() && (menu.is_hit)(pixel - pane.origin().as_vec2(), pane.size()) {
                    users.pointing |= menu.seats;
                }
            }
        }

        users
    }
}
