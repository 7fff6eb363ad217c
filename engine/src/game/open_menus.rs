//! The menus that players are using, whose controls the game's own actions must not see.

use std::rc::Rc;

use fanlight_render::{
    Rect,
    glam::{UVec2, Vec2},
};

use super::GameIn;
use crate::{
    input::{
        devices::Pointer,
        players::{MenuUsers, Players},
    },
    platform::target::RenderTarget,
    spatial::space::Space,
    views::view::ViewId,
};

/// Takes a pixel of a pane and the pane's size, and returns whether the pixel is on a clickable widget.
type HitTest = Rc<dyn Fn(Vec2, UVec2) -> bool>;

/// Takes a pane's size, and returns a rectangle in the pane's pixels.
type Locator = Rc<dyn Fn(UVec2) -> Rect>;

/// A menu that has been shown in the last tick.
#[derive(Clone)]
pub(crate) struct OpenMenu {
    /// The id of the view that draws the menu.
    pub(crate) view: ViewId,
    /// A bit for each seat that has a focus in the menu.
    pub(crate) seats: u16,
    /// A bit for each seat that is editing a text field.
    pub(crate) editing: u16,
    /// A bit for each seat that is doing so with the keyboard.
    pub(crate) typing: u16,
    pub(crate) is_hit: HitTest,
    /// The place of the text field that this machine's keyboard is typing into, if there is one.
    pub(crate) typed_field: Option<Locator>,
}

impl<S: Space> GameIn<S> {
    /// Returns the seats that are using a menu of the current state, and those whose menu has a widget under `pointer`.
    pub(crate) fn menu_users(&self, pointer: Option<Pointer>) -> MenuUsers {
        let mut users = MenuUsers::default();
        for menu in &self.open_menus {
            let Some(view) = self.views.iter().position(|view| view.id == menu.view) else { continue };
            users.seats |= menu.seats;
            users.editing |= menu.editing;
            users.typing |= menu.typing;

            if let Some(Pointer { pixel, target, .. }) = pointer {
                let pane = self.panes_in(target)[view];
                if !pane.is_empty() && (menu.is_hit)(pixel - pane.origin().as_vec2(), pane.size()) {
                    users.pointing |= menu.seats;
                }
            }
        }

        users
    }

    /// Whether this machine's keyboard is typing into a text field, so that its keys do nothing else.
    pub(crate) fn is_typing_here(&self) -> bool {
        let typing = self.menu_users(None).typing;
        (0..Players::SEATS).any(|seat| typing & 1 << seat != 0 && !self.is_remote(seat))
    }

    /// Whether the mouse can operate a menu: one that its player is using, or any menu if no player has the mouse.
    pub(crate) fn is_mouse_in_menu(&self) -> bool {
        let seats = self.menu_users(None).seats;
        self.players.mouse_seat().map_or(seats != 0, |seat| seats & 1 << seat != 0)
    }

    /// Returns the pixels of the text field that the keyboard is typing into, if `target` shows one.
    pub(crate) fn typed_field(&self, target: RenderTarget) -> Option<Rect> {
        self.open_menus.iter().find_map(|menu| {
            let locate = menu.typed_field.as_ref()?;
            let view = self.views.iter().position(|view| view.id == menu.view)?;
            let pane = Some(self.panes_in(target)[view]).filter(|pane| !pane.is_empty())?;
            Some(locate(pane.size()).translated(pane.origin().as_vec2()))
        })
    }
}
