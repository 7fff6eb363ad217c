//! The 3D scene: meshes of eight kinds on a plane, under a sun that casts shadows.

use std::f32::consts::TAU;

use fanlight::{d3::*, prelude::*};

use crate::scenario::{Scenario, Start, bounce};

/// The distance that a view sees, at which it has about 5,000 meshes in sight.
const SIGHT: f32 = 265.0;
const HAZE: Color = Color::hex(0xcfe3f2);

/// A component that moves a model's node across the plane.
struct Traffic {
    velocity: Vec2,
    side: f32,
}

impl Component<Space3d> for Traffic {
    fn tick(&mut self, context: &mut Context3d) {
        let position = context.this().position();
        let mut center = vec2(position.x, position.z);
        bounce(&mut center, &mut self.velocity, self.side, context.dt());
        context.this_mut().set_position(vec3(center.x, position.y, center.y));
    }
}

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
    let scene = &mut game.scene;
    let side = scenario.side;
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
        let Start { center, velocity, tint } = scenario.start(index);
        let model =
            Model::new(meshes[index as usize / 3 % meshes.len()].clone(), material.clone()).with_tint(tint);
        let place =
            Transform3d::at(vec3(center.x, 0.0, center.y)).with_rotation(Quat::from_rotation_y(center.x));
        let model = scene.spawn_at(place, model);
        match velocity {
            Some(velocity) => _ = scene.attach(model, Traffic { velocity: velocity * 0.2, side }),
            None => scene.sleep(model),
        }
    }

    let ground = Surface { color: Color::hex(0x69705f), casts_shadows: false, ..Surface::default() };
    scene.spawn_at(vec3(side, 0.0, side) / 2.0, Model::new(Mesh3d::plane(Vec2::splat(side)), ground));
    let fog = Fog { color: HAZE, start: SIGHT / 2.0, end: SIGHT, ..Default::default() };
    scene.spawn(Environment {
        sky: Some(Sky { ground: HAZE, ..Sky::default() }),
        fog: Some(fog),
        ..Environment::default()
    });

    let sun = Light3d::directional(Color::WHITE, 2.5)
        .with_shadows(Layers::ALL)
        .with_range(60.0)
        .with_cascades(2, 1024);
    scene.spawn_at(Transform3d::at(vec3(2.0, 3.0, 1.0)).looking_at(Vec3::ZERO), sun);

    game.layout = Layout::grid(scenario.grid, scenario.grid);
    game.views.resize_with(scenario.grid.pow(2) as usize, View3d::default);
    game.add_step(Phase::Late, move |game| {
        let tick = game.ticks();
        for (index, view) in game.views.iter_mut().enumerate() {
            let [here, ahead] = [tick, tick + 60].map(|tick| scenario.camera(index, tick));
            let camera = Camera3d::at(vec3(here.x, 14.0, here.y)).looking_at(vec3(ahead.x, 4.0, ahead.y));
            view.camera = camera.with_lens(Lens::default().with_range(0.5, SIGHT));
        }
    });
    Ok(())
}
