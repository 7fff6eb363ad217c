//! The physics step, and the methods of [`Physics`], whose fields each dimension defines.

use std::fmt;

use fanlight_render::DrawList;

use super::{
    Body, Physics,
    bodies::Bodies,
    dimension::{self, Game, Scene, Space},
    fixtures::Fixtures,
    joints::Joints,
    outlines, touch, walking,
    world::World,
};
use crate::{base::services::Service, data::reflect, game::Phase, physics::kinds::PhysicsCounts};

impl Service for Physics {}

reflect!(Physics { gravity, meter });

/// Rapier's world, and the records that tie it to the scene's objects.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) struct Simulation {
    pub(super) world: World,
    bodies: Bodies,
    fixtures: Fixtures,
    joints: Joints,
}

impl Physics {
    /// Returns the numbers of bodies, fixtures and joints that the simulation held at the end of its last step.
    pub fn counts(&self) -> PhysicsCounts {
        self.simulation.as_ref().map_or_else(PhysicsCounts::default, |simulation| {
            let rapier = &simulation.world.rapier;
            PhysicsCounts {
                // One is the ground that joints are pinned to.
                bodies: rapier.bodies.len() - 1,
                awake: rapier.islands.active_bodies().count(),
                fixtures: rapier.colliders.len(),
                joints: simulation.joints.count(),
            }
        })
    }

    /// Draws debug outlines of a scene's fixtures, joints and contacts, as the simulation has them.
    ///
    /// Use this function as a HUD, by passing it to a view's `with_hud`. F3 shows the same outlines.
    pub fn draw(scene: &Scene, list: &mut DrawList) {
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
    /// Returns the scene's physics simulation, or `None` until the scene has had a body or its physics settings have
    /// been changed.
    pub fn physics(&self) -> Option<&Physics> {
        self.services.get()
    }

    /// Returns the scene's physics simulation, to change its gravity or scale. The first call creates it.
    pub fn physics_mut(&mut self) -> &mut Physics {
        self.services.get_or_default()
    }
}

/// Has scene files keep the physics settings, and has every scene of `game` simulated in [`Phase::Physics`].
pub(crate) fn install(game: &mut Game) {
    game.type_registry.register_physics::<Space, Physics>();
    game.capture::<super::Touch>();
    game.add_global_step(Phase::Physics, |game| game.scenes_mut().for_each(step));
}

fn step(scene: &mut Scene) {
    let has_begun = scene.physics().is_some_and(|physics| physics.simulation.is_some());
    if !has_begun && scene.iter::<Body>().next().is_none() {
        return;
    }

    if !has_begun {
        // A saved game may have been loaded without its simulation.
        scene.forget_changes();
    }

    let dt = scene.dt();
    let Physics { gravity, meter, simulation } = scene.physics_mut();
    let mut simulation = simulation.take().unwrap_or_default();
    simulation.world.configure(*gravity, *meter, dt);
    simulation.step(scene);
    scene.physics_mut().simulation = Some(simulation);
}

impl Simulation {
    fn step(&mut self, scene: &mut Scene) {
        profiling::scope!("physics");
        let Self { world, bodies, fixtures, joints } = self;

        // Mirror the scene into rapier. Fixtures and joints need their bodies, and a push needs the mass of the
        // fixtures.
        scene.propagate();
        let changes = bodies.read(scene, world);
        fixtures.read(scene, world, bodies, &changes.subtrees);
        joints.read(scene, world, bodies);
        bodies.prepare(scene, world, &changes);
        fixtures.load_parts_near_bodies(scene, world, bodies, &changes.seen);

        // Characters move first, so that rapier's step sees where they are going.
        walking::move_all(scene, world, bodies, fixtures);

        let events = world.step();
        touch::report(scene, world, &events);
        world.forget_removed();

        // Write back what rapier has moved.
        joints.write(scene, world);
        bodies.write(scene, world, &changes.seen);
    }
}
