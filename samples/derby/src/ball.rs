//! The ball.

use std::f32::consts::{PI, TAU};

use fanlight::{d3::*, prelude::*, render::ImageError};
use serde::{Deserialize, Serialize};

use crate::{car::Car, sounds::Cue, style};

/// The ball's radius, in meters.
pub(crate) const RADIUS: f32 = 1.3;
/// The share of the closing speed that a car gives the ball, on top of the bounce.
const KICK: f32 = 0.35;
/// The ball's highest speed, in meters a second.
const TOP_SPEED: f32 = 42.0;

/// The layer of the arrow that points to the ball, which mirrors leave out.
const MARKER_LAYER: Layers = Layers::only(8);

/// The component that makes a node the ball.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ball {
    /// The seat of the car that last touched the ball, if any has.
    pub last_touch: Option<usize>,
}

/// The ball's model. Every scene has it as a resource, so that its texture is made only once.
#[derive(Clone, Debug)]
pub(crate) struct BallModel(Model);

impl BallModel {
    pub(crate) fn new() -> Result<Self, ImageError> {
        let leather = Texture::new(Image::from_fn(uvec2(256, 128), |x, y| {
            let turn = Quat::from_rotation_y(TAU * (x as f32 + 0.5) / 256.0)
                * Quat::from_rotation_x(PI * (y as f32 + 0.5) / 128.0);
            panel(turn * Vec3::Y)
        })?);
        let surface = Surface { color_map: Some(leather.into()), roughness: 0.35, ..Surface::default() };
        Ok(Self(Model::new(Mesh3d::sphere(RADIUS), surface)))
    }
}

/// Returns the ball's color in the direction `way` from its center. A dark pentagon lies around each corner of an
/// icosahedron.
fn panel(way: Vec3) -> Color {
    let golden = (1.0 + 5_f32.sqrt()) / 2.0;
    let corners = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)]
        .map(|(short, long)| [vec3(0.0, short, long), vec3(short, long, 0.0), vec3(long, 0.0, short)]);

    // A point is in a pentagon if it is much nearer to one corner than to any other.
    let mut nearness =
        Vec::from_iter(corners.as_flattened().iter().map(|corner| corner.normalize().dot(way)));
    nearness.sort_by(|a, b| b.total_cmp(a));
    Color::WHITE.lerp(Color::hex(0x1d2033), (nearness[0] - nearness[1] - 0.24) * 50.0)
}

impl Ball {
    pub(crate) fn spawn(scene: &mut Scene3d) {
        let ball = scene.spawn_at(Vec3::Y * RADIUS, Self::default());
        scene.attach(ball, scene.resource::<BallModel>().0.clone());
        scene.attach(ball, Body3d::dynamic().with_drag(0.3, 0.6).with_gravity_scale(0.6).bullet());
        scene.attach(
            ball,
            Fixture3d::new(Collider3d::sphere(Vec3::ZERO, RADIUS)).with_density(2.0).with_bounce(0.6),
        );

        let mut streak = Trail3d::new(0.45, [1.2, 0.0], [style::GOLD.faded(0.5), style::GOLD.faded(0.0)]);
        streak.blend = BlendMode::Additive;
        scene.spawn(streak.following(ball, Vec3::ZERO));

        let mut marker = EdgeMarker::new(style::GOLD).with_label("Ball");
        marker.size = 20.0;
        if let Some(mut node) = scene.spawn_under(ball, Vec3::ZERO, marker).and_then(|it| scene.node_mut(it))
        {
            node.set_layers(MARKER_LAYER);
        }
    }

    /// Returns the ball's node, position and velocity, or `None` if the scene has no ball, as just after a goal.
    pub fn find(scene: &Scene3d) -> Option<(NodeId, Vec3, Vec3)> {
        let node = scene.node(scene.iter::<Self>().next()?.0)?;
        Some((node.id(), node.position(), node.get::<Body3d>()?.velocity))
    }
}

impl Component<Space3d> for Ball {
    fn tick(&mut self, context: &mut Context3d) {
        let mut kick = Vec3::ZERO;
        for touch in context.events_for::<Touch3d>(context.id()).iter().filter(|touch| touch.speed > 1.5) {
            let car =
                context.node(touch.other).and_then(|node| Some((node.get::<Car>()?.seat, node.position())));
            Cue::Thump.play_at(context, touch.point, touch.speed / 20.0);
            if let Some((seat, center)) = car {
                // The kick points away from the car's center, so that a player can aim with a corner.
                kick += ((context.this().position() - center) * vec3(1.0, 0.4, 1.0)).normalize_or_zero()
                    * touch.speed
                    * KICK;
                self.last_touch = Some(seat);
                context.rumble(seat, touch.speed / 25.0, 0.15);
            }
        }

        if let Some(body) = context.this_mut().get_mut::<Body3d>() {
            body.velocity = (body.velocity + kick).clamp_length_max(TOP_SPEED);
        }
    }
}
