//! The title screen, over a slow flight across a map.

use fanlight::{
    Player, Reply,
    prelude::*,
    ui::{Lobby, Menu, Response, Widget},
};
use serde::{Deserialize, Serialize};

use super::{options::OptionsScreen, round::Round};
use crate::{
    settings::{SEATS, Settings, Site},
    site, style,
    terrain::Terrain,
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Play,
    Options,
    Online,
    Quit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Title {
    menu: Menu<Item>,
    settings: Settings,
}

impl Title {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { menu: Menu::for_everyone(), settings }
    }

    fn widget(game: &Game) -> Widget<Item> {
        if game.players.people().next().is_none() {
            return Widget::label(game.invitation())
                .with_color(style::FLAME)
                .in_panel()
                .anchored(vec2(0.5, 0.75));
        }

        let online = game.can_go_online().then_some((Item::Online, "Online"));
        let items = [(Item::Play, "Play"), (Item::Options, "Options")]
            .into_iter()
            .chain(online)
            .chain([(Item::Quit, "Quit")]);
        let button = |(item, text)| Widget::button(item, text).with_min_size(vec2(140.0, 0.0));
        Widget::column(items.map(button)).in_panel().anchored(vec2(0.5, 0.8))
    }

    fn lobby(&self) -> Lobby {
        let Settings { knockouts, rounds, .. } = self.settings;
        Lobby::new("ARENA", SEATS, start)
            .with_header(Widget::custom(vec2(200.0, 52.0), draw_small_logo))
            .with_scenery(lobby_scenery)
            .with_subtitle(format!(
                "Knockouts to win a round: {knockouts}. Rounds to win the match: {rounds}."
            ))
            .closing_when_empty()
    }
}

/// Builds a map, and has `view` circle slowly above it.
fn fly_over(game: &mut Game, view: View) {
    site::build(game, Site::Foundry);

    let rig = Rig::default().with_scaling(Scaling::AtMost(vec2(1920.0, 1080.0)));
    let mut view =
        view.with_rig(rig).with_effect(Effect::vignette(0.1, style::VOID)).with_background(style::VOID);
    view.camera.center = flight_path(&game.scene);
    game.views.insert(0, view);
    game.add_step(Phase::Step, fly_on);
}

fn flight_path(scene: &Scene) -> Vec2 {
    let bounds = scene.resource::<Terrain>().bounds;
    bounds.center() + Vec2::from_angle(scene.time() as f32 * 0.06) * bounds.size() * 0.16
}

pub(crate) fn fly_on(game: &mut Game) {
    game.views[0].camera.center = flight_path(&game.scene);
}

pub(crate) fn lobby_scenery(game: &mut Game) -> GameResult {
    fly_over(game, View::default());
    Ok(())
}

/// Starts the first round, in place of the lobby.
pub(crate) fn start(game: &mut Game) {
    let settings = game.state::<Title>().map(|title| title.settings).unwrap_or_default();
    game.fading(style::VOID, 0.5).replace_state(Round::first(settings));
}

pub(crate) fn draw_small_logo(list: &mut DrawList, area: Rect) {
    list.translate(area.center());
    list.scale(Vec2::splat(0.28));
    draw_logo(list);
}

pub(crate) fn draw_heading(_: &Scene, list: &mut DrawList) {
    let size = list.view().size.as_vec2();
    list.translate(size * vec2(0.5, 0.28));
    list.scale(Vec2::splat((size / vec2(1280.0, 720.0)).min_element()));

    draw_logo(list);
    list.text_with("Eight fighters, one screen", vec2(0.0, 125.0), &style::lettering(28.0, style::TEXT));
}

fn draw_logo(list: &mut DrawList) {
    // Three copies of the word, each thinner or higher than the last, make the letters look solid.
    let slab = [(12.0, 14.0, style::VOID), (12.0, 6.0, style::DANGER), (0.0, 6.0, style::FLAME)];
    for (y, weight, color) in slab {
        list.text_with(
            "ARENA",
            vec2(0.0, y),
            &TextStyle::new(190.0, color).centered().with_outline(weight, color),
        );
    }
}

impl State for Title {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        game.open_seats(SEATS);
        fly_over(game, View::default().with_hud(draw_heading));

        self.step(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let Some(&Response { seat, id, .. }) = self.menu.show(game, Self::widget(game)).first() else {
            return;
        };
        match id {
            Item::Play => game.fading(style::VOID, 0.3).push_state(self.lobby()),
            Item::Options => {
                self.menu.hide(game);
                game.push_state(OptionsScreen::new(self.settings));
            }
            Item::Online => {
                #[cfg(not(target_family = "wasm"))]
                game.push_state(fanlight::online::OnlineScreen::new());
            }
            Item::Quit => game.quit_for(seat),
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        self.settings = reply.take().unwrap_or(self.settings);

        // Bots from the last match give up their seats.
        let bots = Vec::from_iter(game.players.iter().filter(|player| player.is_bot()).map(Player::seat));
        for seat in bots {
            game.players.leave(seat);
        }

        self.menu.show(game, Self::widget(game));
    }
}
