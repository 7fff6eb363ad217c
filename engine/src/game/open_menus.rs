//! The menus that players are working, whose controls the game's own actions must not see.

use fanlight_render::glam::{UVec2, Vec2};

use super::GameIn;
use crate::{
    input::{devices::Pointer, players::MenuUsers},
    spatial::space::Space,
};

/// Says whether a point of a pane of some size is on something that can be clicked.
type HitTest = Box<dyn Fn(Vec2, UVec2) -> bool>;

/// A menu that has been shown in the last tick.
pub(crate) struct OpenMenu {
    /// The id of the view that draws it.
    pub(crate) view: u64,
    /// A bit for each seat that has a focus in it.
    pub(crate) seats: u16,
    pub(crate) is_hit: HitTest,
}

impl<S: Space> GameIn<S> {
    /// Who is working a menu of the present state, with the mouse at `pointer`.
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
