//! The fort: its stockade, the beacon that the raiders are after, and the navigation mesh of the valley around it.

use std::f32::consts::FRAC_PI_2;

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{WALLS, Wound},
    land::{VALLEY, WATER_LEVEL},
    style,
};

/// The center and the length of each wall on one side of the fort. A short wall stands behind the gateway.
const SIDE: [(Vec3, f32); 3] =
    [(vec3(-6.25, 0.0, 10.0), 7.5), (vec3(6.25, 0.0, 10.0), 7.5), (vec3(0.0, 0.0, 6.5), 3.0)];
const LOG_WIDTH: f32 = 0.5;
/// The length of a log. The lower half is in the ground, where craters lay it bare.
const LOG_LENGTH: f32 = 3.6;

/// The crystal in the middle of the fort. The battle is lost when it goes out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Beacon {
    /// The share of the beacon's light that is left, from 0 to 1.
    pub health: f32,
}

impl Beacon {
    /// The damage that puts the beacon out.
    const TOUGHNESS: f32 = 12.0;

    /// Returns the beacon's node and its health.
    pub fn find(scene: &Scene3d) -> Option<(NodeId, f32)> {
        let (handle, beacon) = scene.iter::<Self>().next()?;
        Some((scene.node(handle)?.id(), beacon.health))
    }
}

impl Component<Space3d> for Beacon {
    fn tick(&mut self, context: &mut Context3d) {
        let damage: f32 = context.events_for::<Wound>(context.id()).iter().map(|wound| wound.damage).sum();
        self.health = (self.health - damage / Self::TOUGHNESS).max(0.0);

        let turn = Quat::from_rotation_y(context.dt());
        let mut node = context.this_mut();
        node.rotate(turn).set_scale(Vec3::splat(0.3 + 0.7 * self.health));
        if let Some(light) = node.get_mut::<Light3d>() {
            light.intensity = 25.0 * self.health;
        }
    }
}

pub(crate) fn build(scene: &mut Scene3d) {
    let log = Model::new(Mesh3d::cylinder(LOG_WIDTH * 0.55, LOG_LENGTH), Color::hex(0xa07548));
    let tip = Model::new(Mesh3d::cone(LOG_WIDTH * 0.55, 0.4), Color::hex(0xdcbc88));
    for quarter in 0..4 {
        let turn = Quat::from_rotation_y(quarter as f32 * FRAC_PI_2);
        for (center, length) in SIDE {
            let shape = Collider3d::cuboid(Vec3::ZERO, vec3(length + LOG_WIDTH, LOG_LENGTH, LOG_WIDTH));
            let place = Transform3d::at(turn * center).with_rotation(turn);
            let wall = scene.spawn_at(place, Fixture3d::new(shape.with_layers(WALLS)));

            for number in 0..=(length / LOG_WIDTH) as u32 {
                let foot =
                    vec3(number as f32 * LOG_WIDTH - length / 2.0, (number * 7 % 3) as f32 * 0.08, 0.0);
                let shade = Color::WHITE.lerp(Color::BLACK, (number * 5 % 4) as f32 * 0.06);
                scene.spawn_under(wall, foot, log.clone().with_tint(shade));
                scene.spawn_under(wall, foot + Vec3::Y * (LOG_LENGTH / 2.0 + 0.2), tip.clone());
            }
        }
    }

    let plinth = scene.spawn(Model::new(Mesh3d::cylinder(0.9, 2.0), Color::hex(0x8d8c88)));
    scene.attach(plinth, Fixture3d::new(Collider3d::cylinder(Vec3::NEG_Y, Vec3::Y, 0.9).with_layers(WALLS)));
    let glow =
        Surface { color: style::GLOW, emissive: style::GLOW, emissive_strength: 2.5, ..Surface::default() };
    let crystal = Model::new(Mesh3d::cuboid(Vec3::splat(0.9)), glow);
    let on_corner =
        Transform3d::at(Vec3::ZERO).with_rotation(Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y));
    let beacon = scene.spawn_at(Vec3::Y * 2.0, Beacon { health: 1.0 });
    scene.attach(beacon, Light3d::point(style::GLOW, 25.0, 8.0));
    scene.spawn_under(beacon, on_corner, crystal);
}

/// Bakes the navigation mesh of the valley, once the land and the fort are in the scene. It leaves out deep water.
pub(crate) fn bake_paths(scene: &mut Scene3d) -> GameResult {
    let area = Aabb { min: vec3(-VALLEY, WATER_LEVEL - 0.4, -VALLEY), max: vec3(VALLEY, 10.0, VALLEY) };
    let settings = NavSettings { radius: 0.5, cell_size: Some(0.25), area: Some(area), ..Default::default() };
    let mesh = NavMesh::bake(scene, settings)?;
    scene.spawn(mesh);
    Ok(())
}
