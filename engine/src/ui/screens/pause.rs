//! The pause menu.

use std::any::Any;

use fanlight_render::glam::vec2;

use super::{display::DisplayMenu, quit::QuitQuestion, rebinding::Rebinding, reconnect::Reconnect};
#[cfg(feature = "audio")]
use crate::audio::Bus;
use crate::{
    base::{capture::Copier, error::GameResult},
    game::{GameIn, Reply, State},
    input::{devices::Key, players::Button},
    spatial::space::Space,
    ui::{
        menu::{Change, Menu, Response},
        widget::Widget,
    },
};

/// The menu over a paused game: resume, the game's own items, controls, volumes, display, language, and quit, which asks for
/// confirmation.
///
/// Every player has a focus, so whoever chooses to change the controls or to drop out does so for themselves.
///
/// ```
/// use fanlight::{prelude::*, ui::PauseMenu};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.add_step(Phase::Step, |game| {
///     if game.players.who_pressed(Button::PAUSE).is_some() {
///         game.push_state(PauseMenu::new());
///     }
/// });
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct PauseMenu {
    /// The text or the message id, and the reply, of each of the game's own items.
    items: Vec<(String, Reply)>,
    offers_drop_out: bool,
    offers_quit: bool,
    offers_display: bool,
    #[cfg_attr(not(any(feature = "audio", feature = "saves")), expect(dead_code))]
    offers_music: bool,
    menu: Menu<PauseItem>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
enum PauseItem {
    Resume,
    Controls,
    #[cfg(feature = "audio")]
    Volume(Bus),
    Display,
    Language,
    Custom(usize),
    Leave,
    Quit,
}

impl PauseMenu {
    /// Creates a pause menu with only the standard items.
    pub fn new() -> Self {
        Self {
            items: Vec::new(),
            offers_drop_out: false,
            offers_quit: true,
            offers_display: true,
            offers_music: true,
            menu: Menu::for_everyone(),
        }
    }

    /// Returns the menu with one more item, which closes the menu and hands `reply` to the [`resume`](State::resume) of
    /// the state below.
    ///
    /// If `text` is the id of a message, the item shows that message in the current language.
    #[must_use]
    pub fn with_item(mut self, text: impl Into<String>, reply: impl Any) -> Self {
        self.items.push((text.into(), Reply::new(reply)));
        self
    }

    /// Returns the menu with an item by which a player leaves their seat. The last player can leave too, so the game
    /// may be left with no one.
    #[must_use]
    pub fn with_drop_out(self) -> Self {
        Self { offers_drop_out: true, ..self }
    }

    /// Returns the menu without its music slider, for a game that has no music.
    #[must_use]
    pub fn without_music(self) -> Self {
        Self { offers_music: false, ..self }
    }

    /// Returns the menu without the item that opens the [`DisplayMenu`].
    #[must_use]
    pub fn without_display(self) -> Self {
        Self { offers_display: false, ..self }
    }

    /// Returns the menu without the item that ends the program, for a game that is quit from its title screen or never
    /// at all.
    #[must_use]
    pub fn without_quit(self) -> Self {
        Self { offers_quit: false, ..self }
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<PauseItem>> {
        let title = Widget::label(game.words("ui-paused"))
            .with_text_scale(1.8)
            .with_min_size(vec2(15.0, 2.8) * game.theme().text_size);

        let mut rows = vec![title, Widget::button(PauseItem::Resume, game.words("ui-resume"))];
        for (item, (text, _)) in self.items.iter().enumerate() {
            let text = if game.translator().has(text) { game.translator().text(text) } else { text.clone() };
            rows.push(Widget::button(PauseItem::Custom(item), text));
        }
        // Online, everyone sees this menu, while controls and displays belong to one machine.
        let is_offline = !game.is_online();
        rows.extend(is_offline.then(|| Widget::button(PauseItem::Controls, game.words("ui-controls"))));
        #[cfg(feature = "audio")]
        {
            let slider = |bus, text| Widget::slider(PauseItem::Volume(bus), text, game.loudness(bus));
            rows.push(slider(Bus::EFFECTS, game.words("ui-effects")));
            rows.extend(self.offers_music.then(|| slider(Bus::MUSIC, game.words("ui-music"))));
        }
        if is_offline && self.offers_display && !game.origins.has_first_menus {
            rows.push(Widget::button(PauseItem::Display, game.words("ui-display")));
        }
        if is_offline && game.languages().count() > 1 {
            let chosen =
                game.languages().position(|(tag, _)| tag == game.translator().language()).unwrap_or(0);
            let names = game.languages().map(|(_, name)| name);
            rows.push(Widget::choice(PauseItem::Language, game.words("ui-language"), names, chosen));
        }
        rows.extend(
            self.offers_drop_out.then(|| Widget::button(PauseItem::Leave, game.words("ui-drop-out"))),
        );
        rows.extend(self.offers_quit.then(|| Widget::button(PauseItem::Quit, game.words("ui-quit"))));

        self.menu.show(game, Widget::column(rows).in_panel())
    }
}

impl PauseMenu {
    /// Returns a copy for a snapshot. The types of the items' replies must be captured.
    pub(super) fn copy(&self, copier: &mut Copier) -> Self {
        let items = self.items.iter().map(|(text, reply)| (text.clone(), reply.copy(copier))).collect();
        Self { items, menu: self.menu.clone(), ..*self }
    }
}

impl Default for PauseMenu {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> State<S> for PauseMenu {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        self.menu = Menu::for_everyone().with_backdrop(game.theme().backdrop);
        // Pads go to sleep during a long pause, and whoever wakes one must be told whose seat it takes.
        Reconnect::watch(game);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let responses = self.show(game);

        let is_pressed = |button| game.players.who_pressed(button).is_some();
        // With no one left to press those, Escape still gets out. Online, a key that has no seat does nothing.
        let is_deserted = game.players.people().next().is_none();
        if is_pressed(Button::PAUSE)
            || is_pressed(Button::BACK)
            || (is_deserted && (game.is_online() || game.scene.keyboard().pressed(Key::Escape)))
        {
            game.pop_state();
            return;
        }

        for response in &responses {
            match (response.id, response.change) {
                #[cfg(feature = "audio")]
                (PauseItem::Volume(bus), Change::Slid(loudness)) if !game.is_remote(response.seat) => {
                    game.set_loudness(bus, loudness)
                }
                (PauseItem::Language, Change::Picked(index)) => {
                    let tag = game.languages().nth(index).map(|(tag, _)| tag.to_owned()).unwrap_or_default();
                    game.set_language(&tag).expect("the language is one of those loaded");
                }
                _ => {}
            }
        }

        // Only the first choice in a tick is heeded, or a second pop would end the game's own state too.
        let Some(Response { seat, id, .. }) = responses.into_iter().find(|it| it.change == Change::Pressed)
        else {
            return;
        };
        match id {
            PauseItem::Controls => {
                self.menu.suspend(game);
                game.push_state(Rebinding::new(seat));
            }
            PauseItem::Display => {
                self.menu.suspend(game);
                game.push_state(DisplayMenu::new());
            }
            PauseItem::Custom(item) => game.pop_state_replying(self.items.remove(item).1),
            PauseItem::Leave => {
                game.players.leave(seat);
                game.pop_state();
            }
            PauseItem::Quit => {
                self.menu.suspend(game);
                game.push_state(QuitQuestion::new());
            }
            _ => game.pop_state(),
        }
    }

    fn resume(&mut self, game: &mut GameIn<S>, _: Reply) {
        self.show(game);
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
