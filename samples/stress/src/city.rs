//! The `city` scene: towers of eight kinds, of which a few move.

use std::f32::consts::TAU;

use fanlight::{d3::*, prelude::*};

use crate::{plain, scenario::Scenario};

/// Returns the mesh of a tower with `sides` sides, whose top is `taper` times as wide as its foot.
fn tower(sides: u32, taper: f32, height: f32) -> Result<Mesh3d, GeometryError> {
    let ways = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * 1.2);
    let positions =
        ways.flat_map(|way| [vec3(way.x, 0.0, way.y), vec3(way.x * taper, height, way.y * taper)]).collect();

    let walls = (0..sides)
        .flat_map(|side| [[0, 1, 2], [2, 1, 3]].map(|it| it.map(|corner| (2 * side + corner) % (2 * sides))));
    let roof = (2..sides).map(|side| [1, 2 * side + 1, 2 * side - 1]);
    Mesh3d::new(Geometry { positions, triangles: walls.chain(roof).collect(), ..Geometry::default() })
}

/// Fills `game` with the scenario's models, lights and views.
pub(crate) fn populate(game: &mut Game3d, scenario: Scenario) -> GameResult {
    let material = Material3d::default();

    // Each kind of tower, as its sides, taper and height.
    let kinds = [
        (4, 1.0, 2.0),
        (4, 1.0, 6.0),
        (4, 0.1, 3.0),
        (3, 1.0, 4.0),
        (5, 0.7, 5.0),
        (6, 1.0, 1.5),
        (8, 1.0, 7.0),
        (8, 0.1, 4.0),
    ];
    let meshes = kinds
        .into_iter()
        .map(|(sides, taper, height)| tower(sides, taper, height))
        .collect::<Result<Vec<_>, _>>()?;
    for index in 0..scenario.objects {
        let model = Model::new(meshes[index as usize / 3 % meshes.len()].clone(), material.clone());
        plain::place(&mut game.scene, scenario, index, model, 0.2);
    }

    plain::lay_out(game, scenario, move |view, tick| {
        let [here, ahead] = [tick, tick + 60].map(|tick| scenario.camera(view, tick));
        Camera3d::at(vec3(here.x, 14.0, here.y)).looking_at(vec3(ahead.x, 4.0, ahead.y))
    });
    Ok(())
}
