//! The screen on which the game is played.

use fanlight::{
    prelude::*,
    ui::{PauseMenu, Reconnect},
};

use crate::{
    SEATS,
    hopper::{BODY, Hopper},
    hud,
};

/// The collision layer of the level's tiles.
const GROUND: Layers = Layers::only(1);

/// The state in which the level is played.
pub(crate) struct Round;

/// The value that the pause menu returns when a player chooses to restart.
struct Restart;

impl State for Round {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        let map: Asset<Map> = game.assets.load("level.tmx")?;
        Level::new(map.clone()).with_fixtures(GROUND).spawn(&mut game.scene)?;
        let start = game.scene.named("start").ok_or("level.tmx has no object called start")?.world_position();

        game.layout = Layout::dynamic(vec2(960.0, 540.0)).with_dividers(4.0, Color::WHITE);
        game.views.push(View::overlay(hud::draw));
        game.open_seats(SEATS);
        game.on_join(move |game, seat| add_player(game, seat, &map, start));
        Reconnect::watch(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        if game.players.who_pressed(Button::PAUSE).is_some() {
            game.push_state(PauseMenu::new().with_item("Restart", Restart).without_music());
        }
    }

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        if let Some(Restart) = reply.take() {
            game.fading(Color::BLACK, 0.4).replace_state(Round);
        }
    }
}

fn add_player(game: &mut Game, seat: usize, map: &Map, start: Vec2) {
    let start = start + vec2(48.0 * seat as f32 - 24.0, 0.0);
    let color = game.players.get(seat).color();
    let chime = game.resource::<Sound>().clone();
    let abyss = map.bounds.max.y + 200.0;
    let hopper =
        game.scene.spawn_at(start, Hopper { seat, color, start, abyss, chime, coins: 0, facing: 0.0 });
    game.scene.attach(hopper, Character::default());
    // Players collide only with the ground, so they run through each other.
    game.scene.attach(hopper, Fixture::new(Collider::rect(BODY).with_mask(GROUND)));
    game.destroy_on_leave(seat, hopper);

    let rig = Rig::default()
        .with_dead_zone(vec2(40.0, 120.0))
        .with_smoothing(0.1)
        .with_limits(map.bounds.inflated(48.0));
    game.views.push(
        View::default().following(hopper).with_rig(rig).with_player(seat).with_background(map.background),
    );
}
