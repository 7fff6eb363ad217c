//! The `hills` scene: a terrain with a sample every meter and two layers, under cameras that fly low over it.

use fanlight::{d3::*, prelude::*};

use crate::{plain, scenario::Scenario};

/// The height of the cameras over the ground, in meters.
const ALTITUDE: f32 = 8.0;

/// Returns the height of the ground, which is the same around the middle whatever the terrain's size.
fn height(point: Vec2) -> f32 {
    12.0 * (point.x / 70.0).sin() * (point.y / 90.0).cos() + 2.0 * (point.x / 9.0 + point.y / 13.0).sin()
}

/// Fills `game` with the scenario's terrain, lights and views.
pub(crate) fn populate(game: &mut Game3d, scenario: Scenario) -> GameResult {
    let mut terrain = Terrain::from_fn(Vec2::splat(scenario.side), 1.0, height)?
        .with_layers([Color::hex(0x5f8f45), Color::hex(0x8a8275)]);
    terrain.paint_all(|_, normal| {
        let rock = ((0.97 - normal.y) * 30.0).clamp(0.0, 1.0);
        [1.0 - rock, rock, 0.0, 0.0]
    });
    game.scene.spawn(terrain);

    plain::light_and_view(game, scenario, move |view, tick| {
        let [here, ahead] = [tick, tick + 12].map(|tick| scenario.camera(view, tick) - scenario.side / 2.0);
        let eye = vec3(here.x, height(here) + ALTITUDE, here.y);
        Camera3d::at(eye).looking_at(vec3(ahead.x, eye.y - 2.0, ahead.y))
    });
    Ok(())
}
