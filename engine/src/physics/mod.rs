//! Rigid bodies, on rapier.
//!
//! The objects in the scene are the truth. Once a tick, those that may have changed are mirrored into rapier,
//! rapier takes a step, and what it moved is written back. Everything else sleeps and is never visited.

mod bodies;
mod body;
mod character;
mod clearance;
mod fixtures;
mod joint;
mod joints;
mod neighbors;
mod outlines;
mod placement;
mod surfaces;
mod touch;
mod walking;
mod world;

use std::fmt;

use fanlight_render::glam::Vec2;

use self::{bodies::Bodies, fixtures::Fixtures, joints::Joints, world::World};
pub use self::{
    body::{Body, BodyKind, Drive},
    character::Character,
    joint::{Joint, JointKind, Motor},
    touch::Touch,
};
use crate::{Game, Phase, Scene};

/// A scene's simulation. It starts with the scene's first [`Body`], and costs nothing until then.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// // A game that is seen from above.
/// scene.physics_mut().gravity = Vec2::ZERO;
/// ```
pub struct Physics {
    /// What is added to the velocity of every dynamic body each second: 980 units downward by default.
    pub gravity: Vec2,
    /// How many world units make a meter: 100 by default. Masses and tolerances follow from it, so that things
    /// from about 0.1 to 10 meters across behave well. Set it before there are bodies.
    pub meter: f32,
    /// Out of its place during a step.
    simulation: Option<Box<Simulation>>,
}

/// How much a simulation holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhysicsCounts {
    /// Bodies.
    pub bodies: usize,
    /// Those of them that are neither fixed nor asleep.
    pub awake: usize,
    /// Fixtures.
    pub fixtures: usize,
    /// Joints.
    pub joints: usize,
}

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
        Self { gravity: Vec2::new(0.0, 980.0), meter: 100.0, simulation: None }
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
        self.resources.get()
    }

    /// The simulation, to change.
    pub fn physics_mut(&mut self) -> &mut Physics {
        self.resources.get_or_default()
    }
}

pub(crate) fn install(mut game: Game) -> Game {
    game.add_global_step(Phase::Physics, |game| game.scenes_mut().for_each(step));
    game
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

#[cfg(test)]
mod tests {
    use crate::{prelude::*, testing::Headless};

    #[test]
    fn the_nodes_of_sleeping_bodies_rest_in_the_tree_until_they_are_hit() {
        let mut test = Headless::default();
        let scene = &mut test.game_mut().scene;
        scene.spawn(Fixture::new(Collider::rect(Rect::new(-100.0, 50.0, 5000.0, 20.0))));
        let crates = [0.0, 1000.0, 2000.0].map(|x| {
            let shape = Rect::new(-20.0, -20.0, 40.0, 40.0);
            let body = scene.spawn_at(vec2(x, 0.0), Body::dynamic());
            scene.attach(body, Fixture::new(Collider::rect(shape)));
            scene.spawn_under(body, Vec2::ZERO, Light::new(LightStyle::point(50.0, Color::WHITE)));
            body
        });
        test.run(10).unwrap();
        assert!(test.game().scene.moving() >= 6);
        test.run(300).unwrap();
        assert_eq!(test.game().scene.moving(), 0);

        test.game_mut().scene.get_mut(crates[1]).unwrap().velocity.y = -300.0;
        test.run(5).unwrap();
        assert_eq!(test.game().scene.moving(), 2);
    }
}
