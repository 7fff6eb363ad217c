//! The title screen.

use fanlight::{
    Player, Reply,
    online::OnlineScreen,
    prelude::*,
    ui::{Change, Lobby, Menu, Response, Widget},
};
use linesweeper_rules::{Block, Kind};
use serde::{Deserialize, Serialize};

use crate::{
    blocks,
    play::{Lineup, Match, SEATS, SKILLS, USUAL_SKILL},
    screens::Results,
    style,
    wallpaper::Wallpaper,
};

/// The logo, five blocks high. `#` is a block, and spaces separate the letters.
const LOGO: [&str; 5] = [
    "#.. # #..# ### ### #...# ### ### ### ### ###",
    "#.. # ##.# #.. #.. #...# #.. #.. #.# #.. #.#",
    "#.. # #### ##. ### #.#.# ##. ##. ### ##. ##.",
    "#.. # #.## #.. ..# #.#.# #.. #.. #.. #.. #.#",
    "### # #..# ### ### ##### ### ### #.. ### #.#",
];
const LOGO_BLOCK: f32 = 25.0;
/// The height from which the logo's letters fall into place, in world units.
const LOGO_FALL: f32 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Solo,
    Versus,
    Bots,
    Skill,
    Scores,
    Online,
    Quit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Title {
    menu: Menu<Item>,
    bots: usize,
    skill: usize,
}

impl Default for Title {
    fn default() -> Self {
        Self { menu: Menu::for_everyone(), bots: 0, skill: USUAL_SKILL }
    }
}

impl Title {
    fn widget(&self, game: &Game) -> Widget<Item> {
        if game.players.people().next().is_none() {
            return Widget::label(game.invitation()).with_color(style::GOLD).anchored(vec2(0.5, 0.7));
        }

        let rows = [
            Widget::button(Item::Solo, "Solo"),
            Widget::button(Item::Versus, "Versus"),
            Widget::choice(Item::Bots, "Bots", ["If alone", "1", "2", "3"], self.bots),
            Widget::choice(Item::Skill, "Their skill", SKILLS.map(|(name, _)| name), self.skill),
            Widget::button(Item::Scores, "High scores"),
        ];
        let online = game.can_go_online().then(|| Widget::button(Item::Online, "Online"));
        Widget::column(rows.into_iter().chain(online).chain([Widget::button(Item::Quit, "Quit")]))
            .in_panel()
            .anchored(vec2(0.5, 0.88))
    }

    fn lobby() -> Lobby {
        Lobby::new("VERSUS", SEATS, start)
            .with_subtitle("Clear lines to bury the others. The last one standing wins.")
            .closing_when_empty()
    }
}

/// Starts a versus match, in place of the lobby.
pub(crate) fn start(game: &mut Game) {
    let Some(&Title { bots, skill, .. }) = game.state() else { return };
    let people = Vec::from_iter(game.players.people().map(Player::seat));
    let bots = bots.max(usize::from(people.len() == 1));
    game.fading(style::NIGHT, 0.4).replace_state(Match::new(Lineup { people, bots, skill }));
}

impl State for Title {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.open_seats(SEATS);
        game.scene.spawn(Wallpaper::new(style::VIOLET, 0));
        game.scene.spawn_at(vec2(0.0, -200.0), Logo { time: 0.0 });
        game.views.push(
            View::default().with_rig(Rig::default().with_scaling(Scaling::AtLeast(vec2(1280.0, 720.0)))),
        );
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let widget = self.widget(game);
        let Some(&Response { seat, id, change, .. }) = self.menu.show(game, widget).first() else { return };

        match (id, change) {
            (Item::Bots, Change::Picked(bots)) => self.bots = bots,
            (Item::Skill, Change::Picked(skill)) => self.skill = skill,
            (Item::Solo, _) => {
                game.fading(style::NIGHT, 0.4).push_state(Match::new(Lineup {
                    people: vec![seat],
                    bots: 0,
                    skill: self.skill,
                }));
            }
            (Item::Versus, _) => game.fading(style::NIGHT, 0.3).push_state(Self::lobby()),
            (Item::Scores, _) => {
                self.menu.hide(game);
                game.push_state(Results::high_scores());
            }
            (Item::Online, _) => game.push_state(OnlineScreen::new()),
            _ => game.quit_for(seat),
        }
    }

    fn resume(&mut self, game: &mut Game, _: Reply) {
        self.step(game);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Logo {
    time: f32,
}

impl GameObject for Logo {
    fn update(&mut self, dt: f32) {
        self.time += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        for (y, row) in LOGO.into_iter().enumerate() {
            let mut letter = 0;
            for (x, mark) in row.bytes().enumerate() {
                letter += usize::from(mark == b' ');
                if mark == b'#' {
                    let height = LOGO_FALL * (1.0 - style::ease(self.time * 2.0 - letter as f32 * 0.12));
                    let corner = self.bounds().min + vec2(x as f32, y as f32) * LOGO_BLOCK - Vec2::Y * height;
                    let kind = [Kind::Z, Kind::L, Kind::O, Kind::S, Kind::I, Kind::J, Kind::T][letter % 7];
                    blocks::draw(
                        list,
                        Rect::from_min_size(corner, Vec2::splat(LOGO_BLOCK)),
                        blocks::color(Block::Of(kind)),
                    );
                }
            }
        }
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, vec2(LOGO[0].len() as f32, LOGO.len() as f32) * LOGO_BLOCK)
    }

    fn cull_bounds(&self, _units_per_pixel: f32) -> Rect {
        self.bounds().union(self.bounds().translated(Vec2::NEG_Y * LOGO_FALL))
    }
}
