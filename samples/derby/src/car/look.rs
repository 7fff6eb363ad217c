//! How a car looks: its bodywork, its wheels, its flame and its name tag.

use std::f32::consts::{FRAC_PI_2, TAU};

use fanlight::{d3::*, prelude::*, render::Curve};
use serde::{Deserialize, Serialize};

use super::driving::{Car, SIZE};
use crate::{
    looks, style,
    teams::{NAMES, Team},
};

/// The radius of a wheel, in meters.
const WHEEL: f32 = 0.46;

/// Returns the layer of a seat's name tag, which that seat's own pane leaves out.
pub(crate) fn tag_layer(seat: usize) -> Layers {
    Layers::only(1 + seat as u32)
}

/// Gives a car its bodywork, its boost flame and its name tag.
pub(super) fn add_visuals(scene: &mut Scene3d, car: Handle<Car>, seat: usize) {
    let color = Team::of(seat).color();
    let flame = Emitter3d::new(Particles3d {
        rate: 140.0,
        lifetime: 0.2..0.4,
        speed: 0.3..1.5,
        radius: 0.15,
        size: [0.6, 0.2].into(),
        color: Curve::from([Color::hex(0xffc860).faded(0.5), color.faded(0.6), color.faded(0.0)]),
        blend: BlendMode::Additive,
        ..Particles3d::default()
    });
    let flame = scene.spawn(flame.following(car, vec3(0.0, 0.6, SIZE.z / 2.0 + 0.2)));
    scene.attach(car, Bodywork::new(car, flame, color));

    let tag = scene.spawn_under(
        car,
        Vec3::Y * 2.4,
        Label3d::new(NAMES[seat], style::lettering(16.0, color.lerp(Color::WHITE, 0.65))).into_name_tag(),
    );
    if let Some(mut node) = tag.and_then(|tag| scene.node_mut(tag)) {
        node.set_layers(tag_layer(seat));
    }
}

/// The object that draws a car from a few shared meshes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bodywork {
    car: Handle<Car>,
    flame: Handle<Emitter3d>,
    color: Color,
    /// The angle by which the wheels have rolled, in radians.
    roll: f32,
    /// The angle by which the front wheels are steered, in radians.
    steer: f32,
    /// The angle by which the body leans in a turn, in radians.
    lean: f32,
    block: Mesh3d,
    wedge: Mesh3d,
    wheel: Mesh3d,
    paint: Material3d,
    rubber: Material3d,
    chrome: Material3d,
    headlight: Material3d,
    taillight: Material3d,
}

impl Bodywork {
    fn new(car: Handle<Car>, flame: Handle<Emitter3d>, color: Color) -> Self {
        let mut wedge = Primitive3d::Cuboid(Vec3::ONE).geometry();
        for top in wedge.positions.iter_mut().filter(|position| position.y > 0.0) {
            top.x *= 0.82;
            top.z = top.z * 0.72 + 0.08;
        }

        // Without normals, each face is shaded flat, however it has been bent.
        wedge.normals.clear();
        Self {
            car,
            flame,
            color,
            roll: 0.0,
            steer: 0.0,
            lean: 0.0,
            block: Mesh3d::cuboid(Vec3::ONE),
            wedge: Mesh3d::new(wedge).expect("only its corners have moved"),
            wheel: Mesh3d::cylinder(0.5, 1.0),
            paint: Surface { metallic: 0.35, roughness: 0.2, ..Surface::default() }.into(),
            rubber: Surface { roughness: 0.9, ..Surface::default() }.into(),
            chrome: Surface { metallic: 1.0, roughness: 0.15, ..Surface::default() }.into(),
            headlight: looks::lamp(Color::hex(0xfff0c8), 9.0),
            taillight: looks::lamp(Color::hex(0xff1420), 3.5),
        }
    }

    fn draw_wheel(&self, list: &mut DrawList3d, side: f32, end: f32) {
        list.translate(vec3(side * 0.92, WHEEL, end * 1.05));
        let steer = if end < 0.0 { self.steer } else { 0.0 };
        list.rotate(
            Quat::from_rotation_y(steer)
                * Quat::from_rotation_x(-self.roll)
                * Quat::from_rotation_z(FRAC_PI_2),
        );
        part(
            list,
            (&self.wheel, &self.rubber),
            Vec3::ZERO,
            vec3(2.0 * WHEEL, 0.42, 2.0 * WHEEL),
            Color::hex(0x24252e),
        );
        part(list, (&self.block, &self.chrome), Vec3::ZERO, vec3(0.42, 0.46, 0.42), Color::hex(0xd9dde6));
    }
}

/// Draws a mesh of unit size, scaled to `size` and moved to `center`.
fn part(
    list: &mut DrawList3d,
    (mesh, material): (&Mesh3d, &Material3d),
    center: Vec3,
    size: Vec3,
    color: Color,
) {
    list.scoped(|list| {
        list.translate(center);
        list.scale(size);
        list.mesh_with(mesh, material, color.into());
    });
}

impl GameObject3d for Bodywork {
    fn tick(&mut self, context: &mut Context3d) {
        let Some(&Car { speed, steering, is_boosting, .. }) = context.get(self.car) else { return };
        self.roll = (self.roll + speed / WHEEL * context.dt()) % TAU;
        self.steer = -0.45 * steering;
        self.lean = 0.08 * steering * (speed / 15.0).clamp(-1.0, 1.0);
        if let Some(flame) = context.get_mut(self.flame) {
            flame.flow = is_boosting.into();
        }
    }

    fn draw(&self, list: &mut DrawList3d) {
        for wheel in Rect::from_center_size(Vec2::ZERO, Vec2::splat(2.0)).corners() {
            list.scoped(|list| self.draw_wheel(list, wheel.x, wheel.y));
        }

        list.rotate(Quat::from_rotation_z(self.lean));
        let block = (&self.block, &self.paint);
        let wedge = (&self.wedge, &self.paint);
        let headlight = (&self.block, &self.headlight);
        let taillight = (&self.block, &self.taillight);

        part(list, block, vec3(0.0, 0.45, 0.0), vec3(1.6, 0.34, SIZE.z), self.color);
        part(list, wedge, vec3(0.0, 0.76, 0.0), vec3(1.6, 0.28, SIZE.z), self.color);
        part(list, wedge, vec3(0.0, 1.1, 0.2), vec3(1.25, 0.42, 1.6), Color::hex(0x1b2440));
        part(list, block, vec3(0.0, 1.33, 0.33), vec3(1.05, 0.05, 1.18), Color::WHITE);
        part(list, block, vec3(0.0, 1.2, 1.5), vec3(1.8, 0.07, 0.42), self.color);

        for side in [-0.55, 0.55] {
            part(list, block, vec3(side, 0.95, 1.48), vec3(0.08, 0.45, 0.2), style::NIGHT);
            part(list, headlight, vec3(side, 0.5, -SIZE.z / 2.0), vec3(0.36, 0.16, 0.06), Color::WHITE);
            part(list, taillight, vec3(side, 0.5, SIZE.z / 2.0), vec3(0.4, 0.14, 0.06), Color::WHITE);
        }
    }

    fn bounds(&self) -> Aabb {
        Aabb::from_center_size(Vec3::Y * 0.7, vec3(2.7, 1.5, 3.5))
    }
}
