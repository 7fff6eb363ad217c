//! The keeper's speech to one player, typed out in that player's pane.

use fanlight::{
    prelude::*,
    ui::{Menu, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    art::{Art, GOLD, Picture},
    controls::{ATTACK, BAG},
};

const PAGES: [&str; 3] = ["keeper-1", "keeper-2", "keeper-3"];
const CHARACTERS_A_SECOND: f32 = 45.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dialogue {
    seat: usize,
    menu: Menu<()>,
    page: usize,
    /// Seconds for which the page has been typed.
    seconds: f32,
}

impl Dialogue {
    pub(crate) fn new(seat: usize) -> Self {
        Self { seat, menu: Menu::in_pane(seat), page: 0, seconds: 0.0 }
    }

    /// Shows the dialogue for one more tick, and returns whether it stays open.
    pub(crate) fn step(&mut self, game: &mut Game) -> bool {
        self.seconds += game.scene.dt();
        let (art, words, player) =
            (game.scene.resource::<Art>(), game.translator(), game.players.get(self.seat));
        let spans = [
            ("name", Span::text(player.name()).with_color(player.color())),
            ("lantern", art.icon(Picture::Lantern)),
            ("key", art.icon(Picture::Key)),
            ("attack", player.glyph(ATTACK)),
            ("bag", player.glyph(BAG)),
        ];
        let text =
            words.rich_text(PAGES[self.page], spans).revealing((self.seconds * CHARACTERS_A_SECOND) as usize);
        let is_typed = text.is_revealed();

        let speech = Widget::column([
            Widget::label(words.text("keeper")).with_color(GOLD).with_text_scale(1.4).anchored(Vec2::ZERO),
            Widget::rich_text(text)
                .with_text_scale(1.4)
                .with_wrap(440.0)
                .with_min_size(vec2(0.0, 68.0))
                .anchored(Vec2::ZERO),
        ]);
        let next = Widget::rich_text(player.glyph(Button::CONFIRM)).with_text_scale(1.3);
        let parts = [
            Widget::sprite(art.frame(Picture::Keeper)).with_min_size(Vec2::splat(64.0)),
            speech,
            Widget::column([Widget::button_with((), next)]),
        ];
        let is_leaving = player.pressed(Button::BACK) || player.device().is_none();

        // A press finishes the page, or else turns it.
        if !self.menu.show(game, Widget::row(parts).in_panel().anchored(vec2(0.5, 1.0))).is_empty() {
            (self.page, self.seconds) =
                if is_typed { (self.page + 1, 0.0) } else { (self.page, f32::INFINITY) };
        }

        let stays_open = self.page < PAGES.len() && !is_leaving;
        if !stays_open {
            self.menu.hide(game);
        }
        stays_open
    }
}
