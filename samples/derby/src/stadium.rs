//! The surroundings of the pitch: the evening sky, the lights and the stands. Lengths are in meters.

use std::f32::consts::{FRAC_PI_2, PI};

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    looks::{self, Looks, TO_SUN},
    pitch::{self, HALF},
    referee::{Referee, Stage},
    style,
    teams::Team,
};

const HAZE: Color = Color::hex(0x7a5a78);
/// The distance from the walls to the stands. A chase camera must have room there.
const APRON: f32 = 11.0;
const ROWS: u32 = 5;
const SEATS_IN_A_ROW: u32 = 14;
/// The spacing of the fans: x along a row, y up to the next row, and z back to the next row.
const SPACING: Vec3 = vec3(1.4, 1.1, 1.6);
/// The height of a fan's highest jump.
const LEAP: f32 = 0.7;

pub(crate) fn build(scene: &mut Scene3d) {
    scene.spawn(Environment {
        sky: Some(Sky { hdr: Some(scene.resource::<Looks>().sky.clone()), light: 1.3, ..Sky::default() }),
        fog: Some(Fog { color: HAZE, start: 50.0, end: 300.0, ..Default::default() }),
        ..Environment::default()
    });

    let sun = Light3d::directional(Color::hex(0xffd2a1), 4.2)
        .with_shadows(Layers::DEFAULT)
        .with_range(90.0)
        .with_cascades(3, 1024);
    scene.spawn_at(Transform3d::at(TO_SUN).looking_at(Vec3::ZERO), sun);
    scene.spawn_at(
        Vec3::NEG_Y * 0.05,
        Model::new(Mesh3d::plane(Vec2::splat(800.0)), pitch::flat(Color::hex(0x3a3f55))),
    );

    let width = SPACING.x * SEATS_IN_A_ROW as f32;
    for (quarter, distance, count) in [(0.0, HALF.y, 2), (1.0, HALF.x, 3), (2.0, HALF.y, 2), (3.0, HALF.x, 3)]
    {
        let turn = Quat::from_rotation_y(quarter * FRAC_PI_2);
        for number in 0..count {
            let place = turn
                * vec3((number as f32 - (count - 1) as f32 / 2.0) * (width + 1.0), 0.0, distance + APRON);
            let stand = Stand::new(scene.rng(), if place.z > 0.0 { Team::Ember } else { Team::Tide });
            scene.spawn_at(Transform3d::at(place).with_rotation(turn), stand);
        }
    }

    for corner in Rect::from_center_size(Vec2::ZERO, 2.0 * HALF + 16.0).corners() {
        floodlight(scene, vec3(corner.x, 22.0, corner.y));
    }
}

fn floodlight(scene: &mut Scene3d, top: Vec3) {
    let steel = Material3d::from(Surface {
        color: Color::hex(0x8a90a6),
        metallic: 0.8,
        casts_shadows: false,
        ..Surface::default()
    });
    scene.spawn_at(top.with_y(top.y / 2.0), Model::new(Mesh3d::cylinder(0.3, top.y), steel.clone()));

    let lamp = scene.spawn_at(
        Transform3d::at(top).looking_at(top.with_y(0.0) * 0.3),
        Light3d::spot(Color::hex(0xe6eeff), 450.0, 70.0, 0.6),
    );
    scene.attach(lamp, Model::new(Mesh3d::cuboid(vec3(4.4, 2.6, 0.8)), steel));
    scene.spawn_under(
        lamp,
        Vec3::NEG_Z * 0.4,
        Model::new(Mesh3d::cuboid(vec3(4.0, 2.2, 0.1)), looks::lamp(Color::hex(0xe6eeff), 12.0)),
    );
}

/// A terrace of fans, which rises along z. All fans share one mesh and one material, so the crowd is one draw call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stand {
    team: Team,
    fans: Vec<Fan>,
    /// How high the fans jump, from 0 to 1.
    joy: f32,
    time: f32,
    cube: Mesh3d,
    material: Material3d,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fan {
    feet: Vec3,
    shirt: Color,
    skin: Color,
    /// The phase of the fan's jumping at time zero, in radians.
    phase: f32,
}

impl Stand {
    fn new(rng: &mut Rng, team: Team) -> Self {
        let fan = |seat: u32| {
            let row = (seat / SEATS_IN_A_ROW) as f32;
            let column = (seat % SEATS_IN_A_ROW) as f32 - (SEATS_IN_A_ROW - 1) as f32 / 2.0;
            rng.chance(0.85).then(|| Fan {
                feet: vec3(column + rng.range(-0.15..0.15), row + 1.0, row + 0.5) * SPACING,
                shirt: team.color().lerp([Color::WHITE, style::NIGHT][rng.index(2)], rng.range(0.0..0.7)),
                skin: Color::hex(0xf1c9a5).lerp(Color::hex(0x5a3825), rng.fraction()),
                phase: rng.range(0.0..PI),
            })
        };

        let fans = (0..ROWS * SEATS_IN_A_ROW).filter_map(fan).collect();
        Self {
            team,
            fans,
            joy: 0.0,
            time: 0.0,
            cube: Mesh3d::cuboid(Vec3::ONE),
            material: pitch::flat(Color::WHITE),
        }
    }

    fn block(&self, list: &mut DrawList3d, foot: Vec3, size: Vec3, color: Color) {
        list.scoped(|list| {
            list.translate(foot + Vec3::Y * size.y / 2.0);
            list.scale(size);
            list.mesh_with(&self.cube, &self.material, color.into());
        });
    }
}

impl GameObject3d for Stand {
    fn tick(&mut self, context: &mut Context3d) {
        let stage = context.resources.get::<Referee>().map(|referee| referee.stage);
        let is_glad = matches!(stage, Some(Stage::Goal(team) | Stage::Over(team)) if team == self.team);
        self.joy += (if is_glad { 1.0 } else { 0.12 } - self.joy) * 0.1;
    }

    fn update(&mut self, dt: f32) {
        self.time = (self.time + 6.0 * dt) % PI;
    }

    fn draw(&self, list: &mut DrawList3d) {
        if list.is_for_shadows() {
            return;
        }

        for row in (0..ROWS).map(|row| row as f32) {
            let size = vec3(SEATS_IN_A_ROW as f32, row + 1.0, 1.0) * SPACING;
            self.block(list, Vec3::Z * (row + 0.5) * SPACING, size, Color::hex(0x666c88));
        }

        for &Fan { feet, shirt, skin, phase } in &self.fans {
            let feet = feet + Vec3::Y * (self.time + phase).sin().abs() * LEAP * self.joy;
            self.block(list, feet, vec3(0.8, 1.0, 0.5), shirt);
            self.block(list, feet + Vec3::Y, Vec3::splat(0.45), skin);
        }
    }

    fn bounds(&self) -> Aabb {
        let size = vec3(SEATS_IN_A_ROW as f32, ROWS as f32, ROWS as f32) * SPACING + Vec3::Y * (1.5 + LEAP);
        Aabb::from_center_size(size.with_x(0.0) / 2.0, size)
    }
}
