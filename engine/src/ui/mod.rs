//! Menus and HUDs for several people at once, and the screens that every such game needs.
//!
//! A [`Widget`] is a plain description, built afresh from the game's own state whenever it is wanted. A HUD
//! [draws](Widget::draw) one. A [`Menu`] shows one, gives each player a focus of their own, and reports what
//! they did. The [`Theme`] in `game.resources` restyles every menu and screen.
//!
//! Within the engine, this layer may use all the others except `devtools`, `app` and `testing`.

mod arrange;
mod glyphs;
mod marker;
mod menu;
mod paint;
mod screens;
mod skin;
mod theme;
mod widget;

pub(crate) use self::screens::capture as capture_screens;
#[cfg(feature = "audio")]
pub use self::theme::MenuSounds;
pub use self::{
    marker::EdgeMarker,
    menu::{Change, Menu, Response},
    screens::{DisplayMenu, Lobby, LobbyChoice, PauseMenu, Rebinding, Reconnect, Wording},
    skin::Skin,
    theme::Theme,
    widget::{ListItem, Widget},
};
#[cfg(feature = "saves")]
pub(crate) use self::{
    screens::{Picks, QuitQuestion, lobby_portrait, lobby_scenery, prompt_to_reconnect},
    widget::painter,
};
