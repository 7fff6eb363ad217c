//! Menus and HUDs for several people at once, and the screens that every such game needs.
//!
//! A [`Widget`] is a plain description, built afresh from the game's own state whenever it is wanted. A HUD
//! [draws](Widget::draw) one. A [`Menu`] shows one, gives each player a focus of their own, and reports what
//! they did. The [`Theme`] and the [`Wording`] in `game.resources` restyle every menu and screen.
//!
//! Within the engine, this layer may use all the others except `devtools`, `app` and `testing`.

mod arrange;
mod cursor;
mod marker;
mod menu;
mod paint;
mod row_widths;
mod screens;
mod theme;
mod widget;

pub use self::{
    marker::EdgeMarker,
    menu::{Change, Menu, Response},
    screens::{Lobby, PauseMenu, Rebinding, Reconnect, Wording},
    theme::Theme,
    widget::{ListItem, Widget},
};
