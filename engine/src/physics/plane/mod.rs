//! Physics on rapier2d.

#[path = "../shared/bodies.rs"]
mod bodies;
#[path = "../shared/body.rs"]
mod body;
#[path = "../shared/character.rs"]
mod character;
#[path = "../shared/colors.rs"]
mod colors;
#[path = "../shared/fixtures.rs"]
mod fixtures;
#[path = "../shared/gap.rs"]
mod gap;
#[path = "../shared/joint.rs"]
mod joint;
#[path = "../shared/joints.rs"]
mod joints;
#[path = "../shared/lineage.rs"]
mod lineage;
#[path = "../shared/neighbors.rs"]
mod neighbors;
#[path = "../shared/simulation.rs"]
mod simulation;
#[path = "../shared/surfaces.rs"]
mod surfaces;
#[path = "../shared/touch.rs"]
mod touch;
#[path = "../shared/walking.rs"]
mod walking;
#[path = "../shared/world.rs"]
mod world;

mod clearance;
mod dimension;
mod outlines;
mod placement;

pub(crate) use self::simulation::install;
pub use self::{
    body::Body,
    character::Character,
    joint::{Joint, JointKind},
    simulation::Physics,
    touch::Touch,
};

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
