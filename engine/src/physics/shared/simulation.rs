use std::fmt;

use super::{
    Body,
    bodies::Bodies,
    dimension::{self, Game, Scene, Space, Vector},
    fixtures::Fixtures,
    joints::Joints,
    outlines, touch, walking,
    world::World,
};
use crate::{base::services::Service, data::reflect, game::Phase, physics::kinds::PhysicsCounts};

/// A scene's simulation. It starts with the scene's first [`Body`], and costs nothing until then.
pub struct Physics {
    /// What is added to the velocity of every dynamic body each second: 9.8 meters downward by default.
    pub gravity: Vector,
    /// How many world units make a meter: by default 100 in 2D, and 1 in 3D. Masses and tolerances follow from it, so that things
    /// from about 0.1 to 10 meters across behave well.
    pub meter: f32,
    /// Out of its place during a step.
    simulation: Option<Box<Simulation>>,
}

impl Service for Physics {}

reflect!(Physics { gravity, meter });

#[derive(Default)]
struct Simulation {
    world: World,
    bodies: Bodies,
    fixtures: Fixtures,
    joints: Joints,
}

impl Physics {
    /// What it held at the end of its last step.
    pub fn counts(&self) -> PhysicsCounts {
        self.simulation.as_ref().map_or_else(PhysicsCounts::default, |simulation| {
            let rapier = &simulation.world.rapier;
            PhysicsCounts {
                // One is the ground that joints are pinned to.
                bodies: rapier.bodies.len() - 1,
                awake: rapier.islands.active_bodies().count(),
                fixtures: rapier.colliders.len(),
                joints: rapier.impulse_joints.len(),
            }
        })
    }

    /// Outlines the fixtures, joints and contacts of a scene, as the simulation has them. It is a HUD, as in
    /// `view.with_hud(Physics::draw)`. F3 shows it too.
    pub fn draw(scene: &Scene, list: &mut fanlight_render::DrawList) {
        if let Some(simulation) = scene.physics().and_then(|physics| physics.simulation.as_ref()) {
            outlines::draw(&simulation.world, list);
        }
    }
}

impl Default for Physics {
    fn default() -> Self {
        Self { gravity: dimension::GRAVITY, meter: dimension::METER, simulation: None }
    }
}

impl fmt::Debug for Physics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Physics")
            .field("gravity", &self.gravity)
            .field("counts", &self.counts())
            .finish_non_exhaustive()
    }
}

/// # Physics
impl Scene {
    /// The simulation, once it has had a body or been changed.
    pub fn physics(&self) -> Option<&Physics> {
        self.services.get()
    }

    /// The simulation, to change.
    pub fn physics_mut(&mut self) -> &mut Physics {
        self.services.get_or_default()
    }
}

pub(crate) fn install(game: &mut Game) {
    game.type_registry.register_physics::<Space, Physics>();
    game.add_global_step(Phase::Physics, |game| game.scenes_mut().for_each(step));
}

fn step(scene: &mut Scene) {
    let has_begun = scene.physics().is_some_and(|physics| physics.simulation.is_some());
    if !has_begun && scene.iter::<Body>().next().is_none() {
        return;
    }
    let (dt, Physics { gravity, meter, simulation }) = (scene.dt(), scene.physics_mut());
    let mut simulation = simulation.take().unwrap_or_default();
    simulation.world.configure(*gravity, *meter, dt);
    simulation.step(scene);
    scene.physics_mut().simulation = Some(simulation);
}

impl Simulation {
    fn step(&mut self, scene: &mut Scene) {
        profiling::scope!("physics");
        let Self { world, bodies, fixtures, joints } = self;
        scene.propagate();
        let changes = bodies.read(scene, world);
        fixtures.read(scene, world, bodies, &changes.subtrees);
        joints.read(scene, world, bodies);
        bodies.prepare(scene, world, &changes);
        walking::move_all(scene, world, bodies, fixtures.moved());

        let events = world.step();
        touch::report(scene, world, &events);
        world.forget_removed();
        joints.write(scene, world);
        bodies.write(scene, world, &changes.seen);
    }
}
