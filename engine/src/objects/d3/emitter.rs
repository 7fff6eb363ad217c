use std::{f32::consts::PI, ops::Range};

use fanlight_render::{
    d3::{Aabb, DrawList3d},
    glam::{Vec2, Vec3},
};

use crate::{
    base::random::Rng,
    objects::{
        emitter::EmitterIn,
        particles::{ParticlesIn, Scatter},
    },
    scene::{Context3d, GameObject3d, Registration},
    spatial::space::Space3d,
};

/// A particle [`Emitter`](crate::Emitter) for 3D scenes. Each particle is a billboard.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let fountain = Particles3d {
///     rate: 100.0,
///     direction: 0.0..0.2,
///     speed: 4.0..5.0,
///     gravity: vec3(0.0, -9.8, 0.0),
///     ..Particles3d::default()
/// };
/// scene.spawn(Emitter3d::new(fountain));
/// ```
pub type Emitter3d = EmitterIn<Space3d>;
/// The settings of an [`Emitter3d`].
pub type Particles3d = ParticlesIn<Space3d>;

impl Scatter for Space3d {
    const USUAL: (Range<f32>, Range<f32>, f32) = (0.0..PI, 1.0..2.0, 0.2);

    fn in_box(rng: &mut Rng) -> Vec3 {
        Vec3::new(rng.fraction(), rng.fraction(), rng.fraction())
    }

    fn in_ball(rng: &mut Rng) -> Vec3 {
        Self::heading(rng, Self::USUAL.0) * rng.fraction().cbrt()
    }

    fn heading(rng: &mut Rng, angles: Range<f32>) -> Vec3 {
        // Equal steps in height cut equal areas from a sphere, so a uniform height gives a uniform direction.
        let [least, most] = [angles.start, angles.end].map(|angle| angle.abs().min(PI).cos());
        let height = rng.range(least..most);

        let aside = rng.direction() * (1.0 - height * height).max(0.0).sqrt();
        Vec3::new(aside.x, height, aside.y)
    }
}

impl GameObject3d for Emitter3d {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn on_add(&mut self, context: &mut Context3d) {
        self.take_scene_seed(context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        self.track(context);
    }

    fn update(&mut self, dt: f32) {
        self.advance(dt);
    }

    fn draw(&self, list: &mut DrawList3d) {
        if list.is_for_shadows() {
            return;
        }

        let &ParticlesIn { blend, face_motion, softness, .. } = self.settings();
        let reach = self.reach();
        let camera = list.view().camera;

        self.for_each(
            list.view().fraction,
            |_| true,
            |position, velocity, frame, mut style| {
                if !list.sees(Aabb::around_sphere(position, reach)) {
                    return;
                }

                if face_motion {
                    let motion = list.to_world(velocity) - list.to_world(Vec3::ZERO);
                    style.rotation +=
                        Vec2::new(motion.dot(camera.right()), -motion.dot(camera.up())).to_angle();
                }
                list.soft_billboard(
                    position,
                    softness * style.size.unwrap_or_default().max_element(),
                    |plane| {
                        plane.set_blend(blend);
                        frame.draw(plane, Vec2::ZERO, &style);
                    },
                );
            },
        );
    }

    fn bounds(&self) -> Aabb {
        self.extent().unwrap_or_default()
    }
}
