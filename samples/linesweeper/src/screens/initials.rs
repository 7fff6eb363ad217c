use fanlight::{
    prelude::*,
    ui::{Menu, Widget},
};
use linesweeper_rules::Score;

use super::Results;
use crate::{
    high_scores::{Entry, HighScores},
    style,
};

const LETTERS: usize = 3;
const KEYBOARD: [&str; 3] = ["ABCDEFGHI", "JKLMNOPQR", "STUVWXYZ!"];

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Letter(char),
    Erase,
    Done,
}

/// Where a player signs a high score. It is saved however the screen ends, even by closing the window.
pub(crate) struct Initials {
    menu: Menu<Item>,
    seat: usize,
    entry: Entry,
    next: Option<Results>,
}

impl Initials {
    pub(crate) fn new(seat: usize, score: &Score, next: Results) -> Self {
        let entry = Entry { name: String::new(), points: score.points, lines: score.lines };
        Self {
            menu: Menu::for_player(seat).with_backdrop(style::theme().backdrop),
            seat,
            entry,
            next: Some(next),
        }
    }

    fn widget(&self) -> Widget<Item> {
        let keys =
            |row: &str| Widget::row(row.chars().map(|letter| Widget::button(Item::Letter(letter), letter)));
        let rows = [
            Widget::label("A high score!").with_text_scale(1.8).with_color(style::GOLD),
            Widget::label(format!("{} points", self.entry.points)),
            Widget::label(format!("{:_<LETTERS$}", self.entry.name)).with_text_scale(3.0),
            Widget::column(KEYBOARD.map(keys)),
            Widget::row([Widget::button(Item::Erase, "Erase"), Widget::button(Item::Done, "Done")]),
        ];
        Widget::column(rows).in_panel()
    }
}

impl State for Initials {
    fn enter(&mut self, _game: &mut Game) -> GameResult {
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let widget = self.widget();
        let (chosen, player) =
            (self.menu.show(game, widget).first().map(|it| it.id), game.players.get(self.seat));
        let shortcut = [(Button::BACK, Item::Erase), (Button::PAUSE, Item::Done)]
            .into_iter()
            .find(|it| player.pressed(it.0));
        match chosen.or(shortcut.map(|(_, item)| item)).or(player.is_disconnected().then_some(Item::Done)) {
            Some(Item::Letter(letter)) if self.entry.name.len() < LETTERS => self.entry.name.push(letter),
            Some(Item::Erase) => _ = self.entry.name.pop(),
            Some(_) => _ = self.next.take().map(|results| game.replace_state(results)),
            None => {}
        }
    }

    fn exit(&mut self, game: &mut Game) {
        let entry = Entry { name: format!("{:-<LETTERS$}", self.entry.name), ..self.entry };
        game.resource_mut::<HighScores>().add(entry);
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
