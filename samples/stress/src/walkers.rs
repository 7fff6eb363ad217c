//! The `walkers` scene: agents that walk between random points of a town, round its walls and each other.

use fanlight::{d3::*, prelude::*};

use crate::{plain, scenario::Scenario};

const WALL: Vec3 = vec3(7.0, 4.0, 1.0);
/// The number of agents for each wall.
const AGENTS_PER_WALL: u32 = 3;

/// A component that sends its node's agent to a new place whenever the agent has stopped.
struct Errands {
    side: f32,
}

impl Component<Space3d> for Errands {
    fn tick(&mut self, context: &mut Context3d) {
        if context.this().get::<NavAgent>().is_some_and(|agent| agent.status() == NavStatus::Moving) {
            return;
        }

        let [x, z] = [(); 2].map(|()| context.rng().range(0.0..self.side));
        if let Some(agent) = context.this_mut().get_mut::<NavAgent>() {
            agent.goal = Some(vec3(x, 0.0, z));
        }
    }
}

/// Fills `game` with the scenario's walls, agents, lights and views.
pub(crate) fn populate(game: &mut Game3d, scenario: Scenario) -> GameResult {
    let scene = &mut game.scene;
    let middle = vec3(0.5, 0.0, 0.5) * scenario.side;
    scene.spawn(Fixture3d::new(Collider3d::cuboid(middle - Vec3::Y, middle * 2.0 + Vec3::Y * 2.0)));

    let wall = Model::new(Mesh3d::cuboid(WALL), Color::GRAY);
    for index in 0..scenario.objects / AGENTS_PER_WALL {
        let center = scenario.start(scenario.objects + index).center;
        let place = Transform3d::at(vec3(center.x, 0.0, center.y));
        let wall = scene.spawn_at(place.with_rotation(Quat::from_rotation_y(center.x)), wall.clone());
        scene.attach(wall, Fixture3d::new(Collider3d::cuboid(Vec3::ZERO, WALL)));
    }
    let mesh = NavMesh::bake(scene, NavSettings::default())?;

    let body = Model::new(Mesh3d::cone(0.4, 3.0), Material3d::default());
    for start in (0..scenario.objects).map(|index| scenario.start(index)) {
        let place = mesh.nearest_point(vec3(start.center.x, 0.0, start.center.y)).ok_or("no ground")?;
        let mut agent = NavAgent::new(3.0);
        agent.stopping_distance = 0.5;

        let agent = scene.spawn_at(place, agent);
        scene.attach(agent, body.clone().with_tint(start.tint));
        scene.attach(agent, Errands { side: scenario.side });
    }
    scene.spawn(mesh);

    plain::lay_out(game, scenario, move |view, tick| {
        let here = scenario.camera(view, tick);
        Camera3d::at(vec3(here.x, 20.0, here.y)).looking_at(middle)
    });
    Ok(())
}
