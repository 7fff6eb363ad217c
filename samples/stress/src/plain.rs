//! The parts that the 3D scenes share: a plain under a sun that casts shadows, and the traffic on it.

use fanlight::{d3::*, prelude::*};

use crate::scenario::{Scenario, Start, bounce};

/// The distance that a view sees, at which it has about 5,000 of the city's meshes in sight.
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

/// Spawns `model` as the scenario's object number `index`. If that object moves, its velocity is multiplied by `pace`.
pub(crate) fn place(
    scene: &mut Scene3d,
    scenario: Scenario,
    index: u32,
    model: Model,
    pace: f32,
) -> Handle<Model> {
    let Start { center, velocity, tint } = scenario.start(index);
    let place = Transform3d::at(vec3(center.x, 0.0, center.y)).with_rotation(Quat::from_rotation_y(center.x));
    let model = scene.spawn_at(place, model.with_tint(tint));
    match velocity {
        Some(velocity) => _ = scene.attach(model, Traffic { velocity: velocity * pace, side: scenario.side }),
        None => scene.sleep(model),
    }
    model
}

/// Adds the ground, the sky, the sun and the views. `camera` returns a view's camera in a tick.
pub(crate) fn lay_out(
    game: &mut Game3d,
    scenario: Scenario,
    camera: impl Fn(usize, u64) -> Camera3d + Send + 'static,
) {
    let scene = &mut game.scene;
    let side = scenario.side;
    let ground = Surface { color: Color::hex(0x69705f), casts_shadows: false, ..Surface::default() };
    scene.spawn_at(vec3(side, 0.0, side) / 2.0, Model::new(Mesh3d::plane(Vec2::splat(side)), ground));
    light_and_view(game, scenario, camera);
}

/// Adds the sky, the sun and the views. `camera` returns a view's camera in a tick.
pub(crate) fn light_and_view(
    game: &mut Game3d,
    scenario: Scenario,
    camera: impl Fn(usize, u64) -> Camera3d + Send + 'static,
) {
    let scene = &mut game.scene;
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
            view.camera = camera(index, tick).with_lens(Lens::default().with_range(0.5, SIGHT));
        }
    });
}
