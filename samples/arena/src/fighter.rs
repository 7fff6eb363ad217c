//! A fighter: it walks, turns and is hurt. It does not know whether a person or a bot drives it.

use fanlight::prelude::*;

use crate::{
    controls::{AIM, MOVE},
    level,
    sparks::Sparks,
    style,
};

pub(crate) const RADIUS: f32 = 20.0;
pub(crate) const MUZZLE: f32 = 34.0;
const SPEED: f32 = 300.0;
/// How quickly it reaches the speed it is asked for, per second.
const GRIP: f32 = 12.0;
/// In radians a second.
const TURN_RATE: f32 = 14.0;
const FULL_HEALTH: u32 = 5;
const SECONDS_OUT: f32 = 2.0;
const SECONDS_SHIELDED: f32 = 1.5;
const SECONDS_TO_RELOAD: f32 = 0.22;
/// How far the name tag reaches from the body, in pixels.
const TAG_PIXELS: f32 = 34.0;

/// The event of a fighter taking a hit.
pub(crate) struct Hurt {
    pub(crate) seat: usize,
    pub(crate) is_knockout: bool,
}

#[derive(Default)]
pub(crate) struct Fighter {
    pub(crate) seat: usize,
    pub(crate) color: Color,
    pub(crate) knockouts: u32,
    pub(crate) shots: u32,
    pub(crate) walked: f32,
    pub(crate) velocity: Vec2,
    health: u32,
    /// These four count seconds down to zero.
    pub(crate) out_for: f32,
    shielded_for: f32,
    reloading_for: f32,
    flashing_for: f32,
}

impl Fighter {
    pub(crate) fn new(seat: usize) -> Self {
        Self { seat, ..Self::default() }
    }

    pub(crate) fn is_standing(&self) -> bool {
        self.health > 0
    }

    /// From 0 to 1.
    pub(crate) fn health(&self) -> f32 {
        self.health as f32 / FULL_HEALTH as f32
    }

    pub(crate) fn heal(&mut self) {
        self.health = FULL_HEALTH;
    }

    /// Sends it home, unhurt, in the next tick.
    pub(crate) fn restart(&mut self) {
        (self.health, self.out_for, self.knockouts) = (0, 0.0, 0);
    }

    /// Takes a hit that pushes it by `push`, and says whether that knocked it out, unless it cannot be hurt.
    pub(crate) fn hurt(&mut self, push: Vec2) -> Option<bool> {
        if self.shielded_for > 0.0 || !self.is_standing() {
            return None;
        }
        self.health -= 1;
        self.velocity += push;
        self.flashing_for = 0.12;
        if !self.is_standing() {
            self.out_for = SECONDS_OUT;
        }
        Some(!self.is_standing())
    }

    /// Whether it can fire. If so, it starts to reload.
    pub(crate) fn pull_trigger(&mut self) -> bool {
        let fires = self.is_standing() && self.reloading_for == 0.0;
        if fires {
            self.reloading_for = SECONDS_TO_RELOAD;
            self.shots += 1;
        }
        fires
    }

    fn come_home(&mut self, context: &mut Context) {
        let home = level::HOMES[self.seat];
        context.this_mut().teleport(Transform::at(home).with_rotation((-home).to_angle()));
        Sparks::burst(context, home, self.color, 70.0);
        (self.velocity, self.shielded_for) = (Vec2::ZERO, SECONDS_SHIELDED);
        self.heal();
    }

    fn walk(&mut self, context: &mut Context) {
        let (dt, from) = (context.dt(), context.this().position());
        let player = context.player(self.seat);
        let (movement, pointed) =
            (player.stick(MOVE), player.pointer().map_or(Vec2::ZERO, |point| point - from));
        let aim = [pointed, player.stick(AIM), movement].into_iter().find(|&aim| aim != Vec2::ZERO);
        self.velocity = self.velocity.lerp(movement * SPEED, (GRIP * dt).min(1.0));
        let crowding: Vec2 = others(context, self.seat)
            .map(|other| {
                (from - other).normalize_or(Vec2::X) * (2.0 * RADIUS - from.distance(other)).max(0.0)
            })
            .sum();
        let to = level::push_out(context, from + self.velocity * dt + crowding / 4.0, RADIUS);
        self.walked += from.distance(to);

        let facing = Vec2::from_angle(context.this().rotation());
        let facing = aim.map_or(facing, |aim| facing.rotate_towards(aim, TURN_RATE * dt));
        context.this_mut().set_transform(Transform::at(to).with_rotation(facing.to_angle()));
    }

    fn draw_tag(&self, list: &mut DrawList) {
        let above = list.to_screen(Vec2::ZERO) - vec2(0.0, RADIUS / list.units_per_pixel() + 12.0);
        list.screen_space();
        list.set_z(style::Z_TAG);
        style::bar(list, Rect::from_center_size(above, vec2(36.0, 4.0)), self.health(), self.color);
        list.text_with(
            style::NAMES[self.seat],
            above - vec2(0.0, 11.0),
            &TextStyle::new(12.0, style::TEXT).centered(),
        );
    }
}

impl GameObject for Fighter {
    fn on_add(&mut self, context: &mut Context) {
        self.color = context.player(self.seat).color();
        self.come_home(context);
    }

    fn tick(&mut self, context: &mut Context) {
        if self.is_standing() {
            self.walk(context);
        } else if self.out_for == 0.0 {
            self.come_home(context);
        }
        // Its markers are its children, and go with it.
        context.this_mut().set_visible(self.is_standing());
    }

    fn update(&mut self, dt: f32) {
        for timer in
            [&mut self.out_for, &mut self.shielded_for, &mut self.reloading_for, &mut self.flashing_for]
        {
            *timer = (*timer - dt).max(0.0);
        }
    }

    fn draw(&self, list: &mut DrawList) {
        let color = if self.flashing_for > 0.0 { Color::WHITE } else { self.color };
        let recoil = 6.0 * self.reloading_for / SECONDS_TO_RELOAD;
        list.scoped(|list| {
            list.set_z(style::Z_SHADOW);
            list.circle(Vec2::ZERO, RADIUS + 5.0, Color::BLACK.faded(0.35));
        });
        list.line(Vec2::ZERO, vec2(MUZZLE - recoil, 0.0), 10.0, style::TEXT);
        list.circle(Vec2::ZERO, RADIUS, color);
        list.circle(Vec2::ZERO, RADIUS, Paint::outline(3.0, color.lerp(Color::WHITE, 0.55)));
        list.polygon(
            &[vec2(12.0, 0.0), vec2(-7.0, 9.0), vec2(-2.0, 0.0), vec2(-7.0, -9.0)],
            style::VOID.faded(0.7),
        );
        list.circle(Vec2::ZERO, MUZZLE - 3.0, Paint::outline(2.0, Color::WHITE.faded(self.shielded_for)));
        // Players know who they are, and have their own health in the HUD.
        if list.view().player != Some(self.seat) {
            self.draw_tag(list);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(2.0 * RADIUS))
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(MUZZLE - RADIUS + TAG_PIXELS * units_per_pixel)
    }
}

/// Every fighter that is standing, with its position.
pub(crate) fn standing(scene: &Scene) -> impl Iterator<Item = (Handle<Fighter>, &Fighter, Vec2)> {
    let on_their_feet = scene.iter::<Fighter>().filter(|(_, fighter)| fighter.is_standing());
    on_their_feet.filter_map(|(handle, fighter)| Some((handle, fighter, scene.node(handle)?.position())))
}

/// Where the opponents of `seat` stand.
pub(crate) fn others(scene: &Scene, seat: usize) -> impl Iterator<Item = Vec2> {
    standing(scene).filter(move |(_, fighter, _)| fighter.seat != seat).map(|(.., position)| position)
}
