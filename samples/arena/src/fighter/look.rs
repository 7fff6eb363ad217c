//! How a fighter is drawn: from above, facing right.

use fanlight::prelude::*;

use super::timers::Timers;
use crate::{combat::Weapon, layers, style};

/// The radius of a fighter's body, in world units.
pub(super) const RADIUS: f32 = 22.0;
/// The distance from a fighter's center within which all of it is drawn, in world units.
pub(super) const REACH: f32 = 78.0;
/// The width of the dark outline around each limb.
const EDGE: f32 = 2.0;

/// Draws a fighter. `walked` is the distance that it has walked, which swings its feet.
pub(super) fn draw(list: &mut DrawList, color: Color, weapon: &Weapon, timers: &Timers, walked: f32) {
    let color = if timers.hurt > 0.22 { Color::WHITE } else { color };
    let dark = color.lerp(style::VOID, 0.45);
    let light = color.lerp(Color::WHITE, 0.55);

    // The weapon slides back when it is fired, and forward again as it reloads.
    let heat = (timers.reload / weapon.reload).min(1.0);
    let grip = vec2(14.0 - 6.0 * heat * heat, 0.0);

    list.set_z(layers::Z_SHADOWS);
    list.circle(Vec2::ZERO, RADIUS + 6.0, Color::BLACK.faded(0.25));

    // The body is drawn above the lighting, so that its color always shows whose fighter it is.
    list.set_z(layers::Z_GLOW);
    for side in [-1.0, 1.0] {
        let boot = vec2((walked / 22.0).sin() * 13.0, 9.0) * side;
        limb(list, boot - Vec2::X * 4.0, boot + Vec2::X * 5.0, 5.0, Color::hex(0x3a3f55));
        limb(list, vec2(0.0, 16.0 * side), grip + vec2(8.0 - 4.0 * side, 4.0 * side), 4.5, dark);
    }

    limb(list, vec2(-14.0, -7.0), vec2(-14.0, 7.0), 6.5, dark);
    weapon.draw(list, grip + Vec2::X * weapon.size.x / 2.0);
    limb(list, vec2(-2.0, -13.0), vec2(-2.0, 13.0), 9.5, color);
    limb(list, Vec2::ZERO, Vec2::ZERO, 11.0, light);
    list.capsule(vec2(6.0, -4.5), vec2(6.0, 4.5), 3.5, style::VOID);

    list.set_blend(BlendMode::Additive);

    // The muzzle flash.
    if timers.reload > 0.0 && weapon.reload - timers.reload < 0.04 {
        let muzzle = grip + Vec2::X * (weapon.size.x + 6.0);
        list.circle(muzzle, 11.0, style::FLAME.faded(0.7));
        list.circle(muzzle, 6.0, Color::WHITE);
    }

    if timers.shield > 0.0 {
        list.circle(Vec2::ZERO, 38.0, color.faded(timers.shield.min(1.0) * 0.15));
        list.circle(Vec2::ZERO, 38.0, Paint::outline(2.5, light.faded(timers.shield)));
    }
}

fn limb(list: &mut DrawList, from: Vec2, to: Vec2, radius: f32, color: Color) {
    list.capsule(from, to, radius + EDGE, style::VOID);
    list.capsule(from, to, radius, color);
}
