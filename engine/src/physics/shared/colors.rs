//! The colors that a simulation is outlined in.

use fanlight_render::Color;

use super::dimension::rapier;

const FIXED: Color = Color::hex(0x7f9cff);
const KINEMATIC: Color = Color::hex(0x5ce1e6);
const DYNAMIC: Color = Color::hex(0xff9f45);
const ASLEEP: Color = Color::hex(0x9a8c7c);
const SENSOR: Color = Color::hex(0xf5f06b);
pub(in crate::physics) const JOINT: Color = Color::hex(0xe879f9);
pub(in crate::physics) const CONTACT: Color = Color::hex(0xff4d4d);

pub(in crate::physics) fn color(collider: &rapier::Collider, bodies: &rapier::RigidBodySet) -> Color {
    match collider.parent().map(|body| &bodies[body]).filter(|body| !body.is_fixed()) {
        _ if collider.is_sensor() => SENSOR,
        None => FIXED,
        Some(body) if body.is_kinematic() => KINEMATIC,
        Some(body) if body.is_sleeping() => ASLEEP,
        Some(_) => DYNAMIC,
    }
}
