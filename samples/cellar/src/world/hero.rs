//! A player's character.

use fanlight::{Node, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    body::{self, Body},
    class::Class,
    monster::{Monster, Slain, Wound},
    shot::Shot,
};
use crate::{
    art::{Art, CELL},
    controls::{ATTACK, MOVE},
    items::Item,
    sounds,
};

/// Seconds after a wound in which a hero takes no other.
const GRACE: f32 = 1.0;
/// The distance within which a monster bites, in world units.
const BITE: f32 = 4.0;
const BLAST_RADIUS: f32 = 64.0;

/// A player's character. Everything in it goes along when the hero moves to another floor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hero {
    /// The seat of the hero's player.
    pub seat: usize,
    /// The hearts that are left. A hero with none has fallen.
    pub hearts: u32,
    /// The supplies in the hero's bag.
    pub bag: Vec<Item>,
    pub(crate) class: &'static Class,
    /// The number of monsters that the hero has slain.
    pub(crate) slain: u32,
    /// Seconds since the hero fell.
    pub(crate) fallen_for: f32,
    /// The index of the item in the bag that the hero is about to use.
    pub(crate) using: Option<usize>,
    /// Whether the player has the bag or a dialogue open.
    pub(crate) is_busy: bool,
    /// A line for the hero's HUD, and the seconds for which it is still shown.
    pub(crate) notice: (Notice, f32),
    speed: f32,
    reload: f32,
    color: Color,
    body: Body,
}

/// A line that a hero's HUD shows for a moment.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Notice {
    Locked,
    Found(Item),
}

impl Hero {
    pub(crate) fn spawn(scene: &mut Scene, seat: usize, class: &'static Class, position: Vec2) -> NodeId {
        let hero = Self {
            seat,
            hearts: class.hearts,
            bag: vec![Item::Bread, Item::Bomb],
            class,
            slain: 0,
            fallen_for: 0.0,
            using: None,
            is_busy: false,
            notice: (Notice::Locked, 0.0),
            speed: class.speed,
            reload: 0.0,
            color: scene.player(seat).color(),
            body: Body::new(scene.resource::<Art>().pair(class.picture)),
        };

        let node = scene.spawn_node(position);
        scene.attach(node, hero);
        scene.attach(node, Light::new(LightStyle::point(72.0, Color::hex(0x584a34))));
        body::embody(scene, node);
        node
    }

    pub(crate) fn is_standing(&self) -> bool {
        self.hearts > 0
    }

    pub(crate) fn revive(&mut self) {
        (self.hearts, self.fallen_for, self.body.flash) = (self.class.hearts, 0.0, 2.0 * GRACE);
    }

    /// Shoots at the nearest monster in sight, or else straight ahead.
    fn attack(&mut self, context: &mut Context, position: Vec2) {
        let target = Monster::nearest_in_sight(context, position, self.class.range + 8.0);
        self.body.facing =
            target.map_or(self.body.facing, |target| (target - position).normalize_or(Vec2::X));
        self.reload = self.class.reload;

        let shot = Shot::new(context.resource(), self.class, self.seat);
        context.spawn_at(Transform::from(position).with_rotation(self.body.facing.to_angle()), shot);
        sounds::play(context, position, |sounds| &sounds.swing);
    }

    fn use_item(&mut self, context: &mut Context, item: Item, position: Vec2) {
        match item {
            Item::Potion => self.hearts = self.class.hearts,
            Item::Bread => self.hearts = (self.hearts + 2).min(self.class.hearts),
            Item::Boots => self.speed *= 1.25,
            Item::Bomb => {
                let blast = Rect::from_center_size(position, Vec2::splat(2.0 * BLAST_RADIUS));
                for monster in context.query::<Monster>().overlapping(blast) {
                    context.send_to(monster, Wound { damage: 8, from: position, seat: self.seat });
                }
                Shot::burst(context, position, self.seat);
                self.jolt(context, 5.0);
                sounds::play(context, position, |sounds| &sounds.blast);
            }
            Item::Key | Item::Lantern => {}
        }
    }

    fn take_bites(&mut self, context: &mut Context, position: Vec2) {
        let biter =
            context.query::<Monster>().nearest(position, BITE).and_then(|(monster, _)| context.node(monster));
        if let Some(from) = biter.map(Node::world_position).filter(|_| self.body.flash == 0.0) {
            self.hearts -= 1;
            (self.body.flash, self.body.recoil) = (GRACE, (position - from).normalize_or_zero() * 150.0);
            self.jolt(context, 2.0);
            sounds::play(context, position, |sounds| &sounds.hurt);
        }
    }

    /// Shakes the player's own view and pad.
    fn jolt(&self, context: &mut Context, strength: f32) {
        context.rumble(self.seat, strength / 5.0, 0.2);
        if let Some(view) = context.view_of(self.seat) {
            context.change_view(view, move |view| view.rig.shake(strength, 0.25));
        }
    }
}

impl GameObject for Hero {
    fn tick(&mut self, context: &mut Context) {
        let dt = context.dt();
        self.notice.1 -= dt;
        self.slain += context.events::<Slain>().iter().filter(|slain| slain.0 == self.seat).count() as u32;
        if !self.is_standing() {
            self.fallen_for += dt;
            return self.body.walk(context, Vec2::ZERO);
        }

        let player = context.player(self.seat);
        let (stick, is_attacking) = (player.stick(MOVE), player.is_down(ATTACK));
        let position = context.this().world_position();
        self.body.walk(context, stick * self.speed);

        self.reload -= dt;
        if is_attacking && self.reload <= 0.0 {
            self.attack(context, position);
        }
        if let Some(index) = self.using.take().filter(|&index| index < self.bag.len()) {
            let item = self.bag.remove(index);
            self.use_item(context, item, position);
        }
        self.take_bites(context, position);
    }

    fn draw(&self, list: &mut DrawList) {
        list.set_z(1);
        list.capsule(vec2(-4.0, 4.0), vec2(4.0, 4.0), 3.0, Paint::outline(1.0, self.color));
        if !self.is_standing() {
            list.rotate(std::f32::consts::FRAC_PI_2);
        }
        self.body.draw(list, 1.0);
    }

    fn bounds(&self) -> Rect {
        CELL.inflated(4.0)
    }
}
