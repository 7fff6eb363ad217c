//! The heroes' bolts and grenades, and the marks that they leave.

use fanlight::{d3::*, prelude::*, render::Curve};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, BYSTANDERS, GROUND, RAIDERS, WALLS, Wound},
    land,
    sounds::Cue,
    style,
};

/// The distance that a bolt flies, in meters.
pub(crate) const RANGE: f32 = 18.0;
const BOLT_SPEED: f32 = 45.0;
const BLAST_RADIUS: f32 = 4.5;
pub(crate) const GRAVITY: f32 = 9.8;
/// The seconds that a grenade takes to reach the point that it is thrown at.
const FLIGHT: f32 = 1.1;

/// The models and the scorch mark, which are made once. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Armory {
    bolt: Model,
    grenade: Model,
    scorch: Material3d,
}

impl Armory {
    pub(crate) fn new() -> GameResult<Self> {
        let soot = Image::from_fn(uvec2(64, 64), |x, y| {
            let offset = uvec2(x, y).as_vec2() / 31.5 - 1.0;
            let reach =
                0.75 + 0.12 * (offset.to_angle() * 9.0).sin() + 0.1 * (offset.to_angle() * 14.0).cos();
            Color::hex(0x15110e).faded(((reach - offset.length()) * 2.2).clamp(0.0, 0.9))
        })?;
        let glow = Surface {
            emissive: style::GLOW,
            emissive_strength: 4.0,
            casts_shadows: false,
            ..Surface::default()
        };

        Ok(Self {
            bolt: Model::new(Mesh3d::cuboid(vec3(0.07, 0.07, 1.1)), glow),
            grenade: Model::new(Mesh3d::sphere(0.18), style::NIGHT),
            scorch: Surface {
                color_map: Some(Texture::new(soot).into()),
                roughness: 1.0,
                ..Surface::default()
            }
            .into(),
        })
    }
}

/// A component that flies its node straight ahead until it hits something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bolt {
    seat: usize,
    /// The distance that the bolt has yet to fly.
    range: f32,
}

pub(crate) fn shoot(scene: &mut Scene3d, seat: usize, from: Vec3, toward: Vec3) {
    let bolt = scene.spawn_at(Transform3d::at(from).looking_at(toward), Bolt { seat, range: RANGE });
    scene.attach(bolt, scene.resource::<Armory>().bolt.clone());
    Cue::Shot.play_at(scene, from);
}

impl Component<Space3d> for Bolt {
    fn tick(&mut self, context: &mut Context3d) {
        let from = context.this().position();
        let step = context.this().forward() * BOLT_SPEED * context.dt();
        let hits =
            context.query::<Fixture3d>().on_layers(GROUND | WALLS | RAIDERS).cast_ray(from, from + step);
        context.this_mut().translate(step);
        self.range -= step.length();

        if let Some(&(fixture, hit)) = hits.first() {
            context
                .send_to(fixture, Wound { damage: 1.0, push: step.normalize() * 4.0, seat: Some(self.seat) });
            if context.get(fixture).is_some_and(|it| it.collider.layers != RAIDERS) {
                scorch(context, hit.point, hit.normal, 0.6, 6.0);
            }
        }
        if !hits.is_empty() || self.range <= 0.0 {
            context.destroy_this();
        }
    }
}

/// A component that blows up when its body touches anything.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grenade {
    seat: usize,
}

pub(crate) fn throw(scene: &mut Scene3d, seat: usize, from: Vec3, to: Vec3) {
    let velocity = (to - from) / FLIGHT + Vec3::Y * GRAVITY * FLIGHT / 2.0;
    let shape = Collider3d::sphere(Vec3::ZERO, 0.18).with_layers(BYSTANDERS).with_mask(GROUND | WALLS);
    let grenade = scene.spawn_at(from, Grenade { seat });
    scene.attach(grenade, scene.resource::<Armory>().grenade.clone());
    scene.attach(grenade, Body3d::dynamic().with_velocity(velocity));
    scene.attach(grenade, Fixture3d::new(shape));
}

impl Component<Space3d> for Grenade {
    fn tick(&mut self, context: &mut Context3d) {
        if !context.events_for::<Touch3d>(context.id()).is_empty() {
            let center = context.this().position();
            blast(context, self.seat, center);
            context.destroy_this();
        }
    }
}

fn blast(scene: &mut Scene3d, seat: usize, center: Vec3) {
    let victims = combat::near(scene, RAIDERS, center, BLAST_RADIUS).map(|node| (node.id(), node.position()));
    for (raider, position) in Vec::from_iter(victims) {
        let (away, distance) = (position - center).normalize_and_length();
        let force = 1.3 - distance / BLAST_RADIUS;
        scene.send_to(
            raider,
            Wound { damage: 8.0 * force, push: (away * 6.0).with_y(8.0) * force, seat: Some(seat) },
        );
    }

    let fire = Particles3d {
        bursts: vec![(0.0, 60)],
        duration: Some(0.0),
        lifetime: 0.4..1.1,
        direction: 0.0..1.5,
        speed: 3.0..13.0,
        drag: 3.5,
        size: [1.0, 2.0].into(),
        color: Curve::from([
            Color::hex(0xffe9a0),
            Color::hex(0xff7a1e),
            Color::GRAY.faded(0.5),
            Color::GRAY.faded(0.0),
        ]),
        ..Particles3d::default()
    };
    let ground = land::on_ground(scene, center);
    scene.spawn_at(center, Emitter3d::new(fire));
    land::dig_crater(scene, ground);
    scorch(scene, ground, Vec3::Y, 6.0, 40.0);
    Cue::Blast.play_at(scene, center);
    scene.rumble(seat, 0.5, 0.3);
}

/// Leaves a mark of this `width` that lasts for `seconds`.
fn scorch(scene: &mut Scene3d, point: Vec3, normal: Vec3, width: f32, seconds: f32) {
    let turn = Quat::from_rotation_arc(Vec3::Y, normal) * Quat::from_rotation_y(scene.rng().range(0.0..6.0));
    let mark = Decal3d::new(vec3(width, width * 0.6, width), scene.resource::<Armory>().scorch.clone());
    scene.spawn_at(
        Transform3d::at(point).with_rotation(turn),
        mark.with_life(seconds, 4.0).with_layers(Layers::DEFAULT),
    );
}
