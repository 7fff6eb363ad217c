//! The options screen. It saves the settings however it is closed, and returns them to the title screen.

use fanlight::{
    prelude::*,
    ui::{Change, Menu, Response, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    settings::{MOST_KNOCKOUTS, MOST_ROUNDS, SEATS, Settings, Site, Skill, Split},
    style,
};

const SKILLS: [Skill; 3] = [Skill::Gentle, Skill::Keen, Skill::Ruthless];
const SPLITS: [Split; 2] = [Split::Dynamic, Split::Grid];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Site,
    Knockouts,
    Rounds,
    Fighters,
    Skill,
    Split,
    Shake,
    Volume(Bus),
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OptionsScreen {
    menu: Menu<Item>,
    settings: Settings,
    /// The settings when the screen opened, so that only changes are saved.
    on_entry: Settings,
}

impl OptionsScreen {
    pub(super) fn new(settings: Settings) -> Self {
        Self {
            menu: Menu::for_everyone().with_backdrop(style::theme().backdrop),
            settings,
            on_entry: settings,
        }
    }

    fn widget(&self, game: &Game) -> Widget<Item> {
        let Settings { site, knockouts, rounds, fighters, skill, split, shake } = self.settings;
        let sites = ["By turns".into()].into_iter().chain(Site::ALL.map(|it| format!("{it:?}")));
        let rows = [
            Widget::label("Options").with_text_scale(1.6).with_min_size(vec2(300.0, 0.0)),
            Widget::choice(Item::Site, "Map", sites, site.map_or(0, |site| site as usize + 1)),
            Widget::choice(Item::Knockouts, "Knockouts to win", 1..=MOST_KNOCKOUTS, knockouts as usize - 1),
            Widget::choice(Item::Rounds, "Rounds to win", 1..=MOST_ROUNDS, rounds as usize - 1),
            Widget::choice(Item::Fighters, "Bots fill up to", 1..=SEATS, fighters - 1),
            Widget::choice(Item::Skill, "Their skill", SKILLS.map(|it| format!("{it:?}")), skill as usize),
            Widget::choice(Item::Split, "Split", SPLITS.map(|it| format!("{it:?}")), split as usize),
            Widget::toggle(Item::Shake, "Shake", shake),
            Widget::slider(Item::Volume(Bus::EFFECTS), "Effects", game.loudness(Bus::EFFECTS)),
            Widget::slider(Item::Volume(Bus::MUSIC), "Music", game.loudness(Bus::MUSIC)),
            Widget::button(Item::Done, "Done"),
        ];
        Widget::column(rows).in_panel()
    }
}

impl State for OptionsScreen {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.open_seats(SEATS);
        self.menu.show(game, self.widget(game));
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let mut is_done =
            [Button::BACK, Button::PAUSE].iter().any(|&it| game.players.who_pressed(it).is_some());

        for Response { seat, id, change, .. } in self.menu.show(game, self.widget(game)) {
            let settings = &mut self.settings;
            match (id, change) {
                (Item::Site, Change::Picked(index)) => {
                    settings.site = index.checked_sub(1).map(|it| Site::ALL[it])
                }
                (Item::Knockouts, Change::Picked(index)) => settings.knockouts = index as u32 + 1,
                (Item::Rounds, Change::Picked(index)) => settings.rounds = index as u32 + 1,
                (Item::Fighters, Change::Picked(index)) => settings.fighters = index + 1,
                (Item::Skill, Change::Picked(index)) => settings.skill = SKILLS[index],
                (Item::Split, Change::Picked(index)) => settings.split = SPLITS[index],
                (Item::Shake, Change::Toggled(shake)) => settings.shake = shake,
                (Item::Volume(_), _) if game.is_remote(seat) => {}
                (Item::Volume(bus), Change::Slid(level)) => game.set_loudness(bus, level),
                _ => is_done = true,
            }
        }

        if is_done {
            game.pop_state_with(self.settings);
        }
    }

    fn exit(&mut self, game: &mut Game) {
        self.settings.save_changes(&self.on_entry, game);
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
