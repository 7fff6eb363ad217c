use fanlight_render::glam::vec2;

use super::{Rebinding, Reconnect, Wording};
use crate::{
    Button, Key, Reply, State,
    game::GameIn,
    space::Space,
    ui::{Change, Menu, Response, Widget},
};

/// The menu over a paused game: resume, controls, volumes, leave and quit. Everyone has a cursor, so
/// whoever chooses the controls or to leave does so for themselves.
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
pub struct PauseMenu {
    items: Vec<String>,
    menu: Menu<Entry>,
}

/// What a [`PauseMenu`] hands back when one of the game's own items is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PauseChoice {
    /// Which, from 0.
    pub item: usize,
    /// Who chose it.
    pub seat: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Entry {
    Resume,
    Controls,
    #[cfg(feature = "audio")]
    Volume(crate::Bus),
    Own(usize),
    Leave,
    Quit,
}

impl PauseMenu {
    /// With only the usual items.
    pub fn new() -> Self {
        Self { items: Vec::new(), menu: Menu::for_everyone() }
    }

    /// With one more item, which closes the menu and hands back a [`PauseChoice`].
    #[must_use]
    pub fn with_item(mut self, text: impl Into<String>) -> Self {
        self.items.push(text.into());
        self
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<Entry>> {
        let words = Wording::of(game);
        let title = Widget::label(words.paused)
            .with_text_scale(1.8)
            .with_size(vec2(15.0, 2.8) * game.theme().text_size);
        let mut rows = vec![
            title,
            Widget::button(Entry::Resume, words.resume),
            Widget::button(Entry::Controls, words.controls),
        ];
        #[cfg(feature = "audio")]
        for (bus, text) in [(crate::Bus::EFFECTS, words.effects), (crate::Bus::MUSIC, words.music)] {
            rows.push(Widget::slider(Entry::Volume(bus), text, game.loudness(bus)));
        }
        rows.extend(self.items.iter().enumerate().map(|(item, text)| Widget::button(Entry::Own(item), text)));
        rows.extend([Widget::button(Entry::Leave, words.leave), Widget::button(Entry::Quit, words.quit)]);
        self.menu.show(game, Widget::column(rows).in_panel())
    }
}

impl Default for PauseMenu {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> State<S> for PauseMenu {
    fn enter(&mut self, game: &mut GameIn<S>) {
        self.menu = Menu::for_everyone().with_backdrop(game.theme().backdrop);
        // Pads go to sleep during a long pause, and whoever wakes one must be told whose seat it takes.
        Reconnect::watch(game);
        self.show(game);
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let responses = self.show(game);
        let is_pressed = |button| game.players.who_pressed(button).is_some();
        // With no one left to press those, Escape still gets out.
        let is_deserted = game.players.people().next().is_none();
        if is_pressed(Button::PAUSE)
            || is_pressed(Button::BACK)
            || (is_deserted && game.scene.keyboard().pressed(Key::Escape))
        {
            game.pop_state();
            return;
        }
        for Response { seat, id, change } in responses {
            match (id, change) {
                #[cfg(feature = "audio")]
                (Entry::Volume(bus), Change::Slid(loudness)) => {
                    game.set_loudness(bus, loudness);
                    continue;
                }
                (Entry::Controls, Change::Pressed) => {
                    self.menu.hide(game);
                    game.push_state(Rebinding::new(seat));
                }
                (Entry::Own(item), _) => _ = game.pop_state_with(PauseChoice { item, seat }),
                (Entry::Leave, _) => {
                    game.players.leave(seat);
                    game.pop_state();
                }
                (Entry::Quit, _) => game.quit(),
                _ => _ = game.pop_state(),
            }
            // Only the first of those who choose in one tick is heeded, or the game would be popped too.
            return;
        }
    }

    fn resume(&mut self, game: &mut GameIn<S>, _: Reply) {
        self.show(game);
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
