//! The screen on which a player signs a high score.

use fanlight::{
    prelude::*,
    ui::{Menu, Widget},
};
use linesweeper_rules::Score;
use serde::{Deserialize, Serialize};

use super::results::Results;
use crate::{
    high_scores::{Entry, HighScores},
    style,
};

const LETTERS: usize = 3;
const BACKSPACE: char = '\u{8}';
const KEYBOARD: [&str; 3] = ["ABCDEFGHI", "JKLMNOPQR", "STUVWXYZ!"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Letter(char),
    Erase,
    Done,
}

/// The state in which a player signs a high score, by typing or with an on-screen keyboard. The score is saved however
/// the state ends, even if the window is closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Initials {
    menu: Menu<Item>,
    seat: usize,
    entry: Entry,
    /// Whether the name is being typed. The keys that would work the on-screen keyboard then type letters instead.
    is_typed: bool,
    /// The screen that follows. It is taken when the player is done.
    next: Option<Results>,
}

impl Initials {
    pub(crate) fn new(seat: usize, score: &Score, next: Results) -> Self {
        let entry = Entry { name: String::new(), points: score.points, lines: score.lines };
        Self {
            menu: Menu::for_player(seat).with_backdrop(style::theme().backdrop),
            seat,
            entry,
            is_typed: false,
            next: Some(next),
        }
    }

    fn widget(&self) -> Widget<Item> {
        let keys =
            |row: &str| Widget::row(row.chars().map(|letter| Widget::button(Item::Letter(letter), letter)));
        let mut rows = vec![
            Widget::label("A high score!").with_text_scale(1.8).with_color(style::GOLD),
            Widget::label(format!("{} points", self.entry.points)),
            Widget::label(format!("{:_<LETTERS$}", self.entry.name)).with_text_scale(3.0),
        ];
        if self.is_typed {
            rows.push(Widget::label("Enter: done    Backspace: erase").with_color(style::FAINT));
            rows.push(Widget::button(Item::Done, "Done"));
        } else {
            rows.push(Widget::column(KEYBOARD.map(keys)));
            rows.push(Widget::row([
                Widget::button(Item::Erase, "Erase"),
                Widget::button(Item::Done, "Done"),
            ]));
        }

        Widget::column(rows).in_panel()
    }

    /// Applies typed text to the name. Returns whether the text had a letter or a backspace.
    fn type_text(&mut self, text: &str) -> bool {
        let mut has_typed = false;
        for character in text.chars().flat_map(char::to_uppercase) {
            if character == BACKSPACE {
                self.entry.name.pop();
            } else if character.is_alphabetic() || character == '!' {
                if self.has_room() {
                    self.entry.name.push(character);
                }

                self.is_typed = true;
            } else {
                continue;
            }

            has_typed = true;
        }
        has_typed
    }

    fn has_room(&self) -> bool {
        self.entry.name.chars().count() < LETTERS
    }
}

impl State for Initials {
    fn enter(&mut self, _game: &mut Game) -> GameResult {
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let has_typed = self.type_text(game.scene.keyboard().text());
        self.is_typed &= !self.entry.name.is_empty();
        let chosen = self.menu.show(game, self.widget()).first().map(|response| response.id);

        // Some letters are also a keyboard player's keys for going back and for choosing, so typing overrides the menu.
        if has_typed {
            return;
        }

        let player = game.players.get(self.seat);
        let has_entered = self.is_typed
            && [Key::Enter, Key::NumpadEnter].into_iter().any(|key| game.scene.keyboard().pressed(key));
        let chosen = chosen.or(has_entered.then_some(Item::Done));
        let shortcut = [(Button::BACK, Item::Erase), (Button::PAUSE, Item::Done)]
            .into_iter()
            .find(|&(button, _)| player.pressed(button));
        let chosen =
            chosen.or(shortcut.map(|(_, item)| item)).or(player.is_disconnected().then_some(Item::Done));

        match chosen {
            Some(Item::Letter(letter)) if self.has_room() => self.entry.name.push(letter),
            Some(Item::Erase) => _ = self.entry.name.pop(),
            Some(_) => {
                if let Some(results) = self.next.take() {
                    game.replace_state(results);
                }
            }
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
