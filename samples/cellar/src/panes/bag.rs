//! The bag that one player looks through while the rest play on.

use fanlight::{
    prelude::*,
    ui::{Change, Menu, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    art::{Art, GOLD},
    controls::BAG,
    items::Item,
    quest::Quest,
    world,
};

const COLUMNS: usize = 5;
const ICON: Vec2 = Vec2::splat(48.0);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Part {
    Tabs,
    /// The place of an item on the open tab.
    Slot(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bag {
    seat: usize,
    menu: Menu<Part>,
    shows_treasures: bool,
}

impl Bag {
    pub(crate) fn open(game: &mut Game, seat: usize) -> Self {
        let mut bag = Self { seat, menu: Menu::in_pane(seat), shows_treasures: false };
        bag.menu.set_focus(seat, Part::Slot(0));
        bag.show(game);
        bag
    }

    /// Shows the bag for one more tick, and returns whether it stays open.
    pub(crate) fn step(&mut self, game: &mut Game) -> bool {
        let player = game.players.get(self.seat);
        let is_closing = player.pressed(BAG) || player.pressed(Button::BACK);
        let is_standing = world::find_hero(game, self.seat).is_some_and(|found| found.hero.is_standing());

        let stays_open = is_standing && !is_closing && !self.show(game);
        if !stays_open {
            self.menu.hide(game);
        }
        stays_open
    }

    /// Shows the bag, and returns whether an item was used.
    fn show(&mut self, game: &mut Game) -> bool {
        let items = match world::find_hero(game, self.seat) {
            Some(found) if !self.shows_treasures => found.hero.bag.clone(),
            _ => game.resource::<Quest>().treasures(),
        };

        for response in self.menu.show(game, self.widget(game, &items)) {
            match (response.id, response.change) {
                (_, Change::Picked(tab)) => self.shows_treasures = tab == 1,
                (Part::Slot(index), _) if !self.shows_treasures => {
                    world::hero_mut(game, self.seat).into_iter().for_each(|hero| hero.using = Some(index));
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn widget(&self, game: &Game, items: &[Item]) -> Widget<Part> {
        let (art, words, player) =
            (game.scene.resource::<Art>(), game.translator(), game.players.get(self.seat));
        let slot = |index: usize| {
            let icon =
                items.get(index).map_or(Widget::column([]), |item| Widget::sprite(art.frame(item.picture())));
            Widget::button_with(Part::Slot(index), icon.with_min_size(ICON)).disabled_if(index >= items.len())
        };

        let focused = match self.menu.focus(self.seat) {
            Some((Part::Slot(index), _)) => items.get(index),
            _ => items.first(),
        };
        let name = words.text(focused.map_or("nothing", |item| item.name()));
        let effect = focused.map_or(String::new(), |item| words.text(&format!("{}.effect", item.name())));
        let hint = words
            .rich_text("bag-hint", [("use", player.glyph(Button::CONFIRM)), ("close", player.glyph(BAG))]);

        let titles = ["supplies", "treasures"].map(|id| words.text(id));
        let rows = [
            Widget::tabs(Part::Tabs, titles, usize::from(self.shows_treasures)).with_text_scale(1.5),
            Widget::grid(COLUMNS, 2, (0..items.len().max(2 * COLUMNS)).map(slot)),
            Widget::label(name).with_color(GOLD).with_text_scale(1.6),
            Widget::label(effect).with_text_scale(1.4),
            Widget::rich_text(hint).with_text_scale(1.3),
        ];
        Widget::column(rows).in_panel().anchored(vec2(0.5, 1.0))
    }
}
