//! The title screen, over a slow flight across a map.

use fanlight::{
    Player, Reply,
    prelude::*,
    ui::{Lobby, Menu, Widget},
};

use super::{options::OptionsScreen, round::Round};
use crate::{
    settings::{SEATS, Settings, Site},
    site, style,
    terrain::Terrain,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Item {
    Play,
    Options,
    Quit,
}

#[derive(Clone, Debug)]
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

        let items = [(Item::Play, "Play"), (Item::Options, "Options"), (Item::Quit, "Quit")];
        let button = |(item, text)| Widget::button(item, text).with_min_size(vec2(140.0, 0.0));
        Widget::column(items.map(button)).in_panel().anchored(vec2(0.5, 0.8))
    }

    fn lobby(&self) -> Lobby {
        let settings = self.settings;
        let Settings { knockouts, rounds, .. } = settings;
        let start =
            move |game: &mut Game| game.fading(style::VOID, 0.5).replace_state(Round::first(settings));
        let logo = Widget::custom(vec2(200.0, 52.0), |list, area| {
            list.translate(area.center());
            list.scale(Vec2::splat(0.28));
            draw_logo(list);
        });

        Lobby::new("ARENA", SEATS, start)
            .with_header(logo)
            .with_scenery(|game| {
                fly_over(game, View::default());
                Ok(())
            })
            .with_subtitle(format!(
                "Knockouts to win a round: {knockouts}. Rounds to win the match: {rounds}."
            ))
            .closing_when_empty()
    }
}

/// Builds a map, and has `view` circle slowly above it.
fn fly_over(game: &mut Game, view: View) {
    site::build(game, Site::Foundry);
    let bounds = game.scene.resource::<Terrain>().bounds;
    let center =
        move |seconds: f64| bounds.center() + Vec2::from_angle(seconds as f32 * 0.06) * bounds.size() * 0.16;

    let rig = Rig::default().with_scaling(Scaling::AtMost(vec2(1920.0, 1080.0)));
    let mut view =
        view.with_rig(rig).with_effect(Effect::vignette(0.1, style::VOID)).with_background(style::VOID);
    view.camera.center = center(0.0);

    let view = game.add_view(view);
    game.add_step(Phase::Step, move |game| {
        let center = center(game.scene.time());
        game.view_mut(view).into_iter().for_each(|view| view.camera.center = center);
    });
}

fn draw_heading(_: &Scene, list: &mut DrawList) {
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
        match self.menu.show(game, Self::widget(game)).first().map(|response| response.id) {
            Some(Item::Play) => game.fading(style::VOID, 0.3).push_state(self.lobby()),
            Some(Item::Options) => {
                self.menu.hide(game);
                game.push_state(OptionsScreen::new(self.settings));
            }
            Some(Item::Quit) => game.quit(),
            None => {}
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
