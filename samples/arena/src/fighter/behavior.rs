//! The fighter object, which walks, dashes, fires and takes damage.
//!
//! A fighter does not know whether a person or a bot controls it.

use std::error::Error;

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    aim,
    look::{self, RADIUS},
    timers::Timers,
};
use crate::{
    combat::{self, BLASTER, Blow, Jolt, Knockout, Mine, Weapon},
    controls::{DASH, FIRE, MINE, MOVE},
    effects,
    referee::{Referee, Stage},
    sounds::Cue,
    style,
    terrain::Terrain,
};

pub(crate) const FULL_HEALTH: f32 = 100.0;
pub(crate) const MOST_MINES: u32 = 3;
pub(crate) const SECONDS_BETWEEN_DASHES: f32 = 1.3;
/// The rate at which a fighter's velocity approaches the wanted velocity, per second.
const GRIP: f32 = 13.0;
/// How fast a fighter turns, in radians a second.
const TURN_RATE: f32 = 16.0;
const SECONDS_A_DASH: f32 = 0.17;
/// The damage that a dashing fighter does to whatever it runs into.
const RAM_DAMAGE: f32 = 30.0;
const SECONDS_OUT: f32 = 2.0;
const SECONDS_SHIELDED: f32 = 1.5;
/// The ideal distance from a respawning fighter to the nearest opponent: out of range, but not out of the fight.
const RESPAWN_DISTANCE: f32 = 950.0;

/// The character that one seat controls. `prefabs/fighter.ron` sets the fields listed in `reflect!`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub(crate) seat: usize,
    pub(crate) color: Color,
    pub(crate) health: f32,
    pub(crate) weapon: &'static Weapon,
    pub(crate) ammo: Option<u32>,
    pub(crate) mines: u32,
    pub(crate) timers: Timers,
    fixture: Handle<Fixture>,
    speed: f32,
    dash_speed: f32,
    /// The number of mines that the fighter spawns with.
    first_mines: u32,
    /// The distance walked so far, which drives the animation of the feet.
    walked: f32,
}

reflect!(Fighter { fixture, speed, dash_speed, first_mines });

/// The prefab that fighters are made from. It is a resource of the game.
pub(crate) struct FighterPrefab(Asset<Prefab>);

impl Fighter {
    /// Loads the prefab, and keeps it as a resource of the game.
    pub(super) fn load_prefab(game: &mut Game) -> GameResult {
        game.resources.insert(FighterPrefab(game.assets.load("prefabs/fighter.ron")?));
        Ok(())
    }

    /// Spawns the fighter for `seat` at that seat's start. Fails if the prefab lacks a part that the game sets.
    pub(crate) fn spawn(game: &mut Game, seat: usize) -> Result<Handle<Self>, Box<dyn Error>> {
        let prefab = game.resource::<FighterPrefab>().0.clone();
        let scene = &mut game.scene;
        let node = scene.instantiate(&prefab);
        let color = scene.player(seat).color();
        scene.set_property(node, "name", style::NAMES[seat])?;
        scene.set_property(node, "torch:Light.color", color.lerp(Color::WHITE, 0.65))?;
        scene.set_property(node, "marker:EdgeMarker.color", color)?;

        let handle = scene.node(node).and_then(|node| node.handles().next()).ok_or("it has no Fighter")?;
        if let Some(fighter) = scene.get_mut::<Self>(handle) {
            fighter.seat = seat;
            fighter.color = color;
        }

        let starts = &scene.resource::<Terrain>().starts;
        Self::enter(scene, node, starts[seat % starts.len()]);
        Ok(handle)
    }

    /// Puts the fighter on `node` at `start`, facing the middle of the map, with full health and a shield.
    fn enter(scene: &mut Scene, node: NodeId, start: Vec2) -> Option<()> {
        let inward = scene.resource::<Terrain>().bounds.center() - start;
        scene
            .node_mut(node)?
            .teleport(Transform::at(start).with_rotation(inward.to_angle()))
            .set_active(true);

        let fighter = scene.node_mut(node)?.get_mut::<Self>()?;
        fighter.health = FULL_HEALTH;
        fighter.mines = fighter.first_mines.min(MOST_MINES);
        fighter.timers = Timers { shield: SECONDS_SHIELDED, ..Timers::default() };
        fighter.arm(&BLASTER);

        scene.node_mut(node)?.get_mut::<Body>()?.velocity = Vec2::ZERO;
        Some(())
    }

    pub(crate) fn is_standing(&self) -> bool {
        self.health > 0.0
    }

    pub(crate) fn arm(&mut self, weapon: &'static Weapon) {
        self.weapon = weapon;
        self.ammo = weapon.ammo;
    }

    fn is_dashing(&self) -> bool {
        self.timers.next_dash > SECONDS_BETWEEN_DASHES - SECONDS_A_DASH
    }

    fn walk(&mut self, context: &mut Context, movement: Vec2) -> Option<()> {
        let dt = context.dt();
        let position = context.this().position();
        let grip = GRIP * context.resource::<Terrain>().grip(position).unwrap_or(1.0);

        let body = context.this_mut().get_mut::<Body>()?;
        if !self.is_dashing() {
            body.velocity = body
                .velocity
                .clamp_length_max(2.0 * self.speed)
                .lerp(movement * self.speed, (grip * dt).min(1.0));
        }

        self.walked += body.velocity.length() * dt;
        Some(())
    }

    fn dash(&mut self, context: &mut Context, way: Vec2) -> Option<()> {
        let position = context.this().position();
        context.this_mut().get_mut::<Body>()?.velocity = way * self.dash_speed;
        self.timers.next_dash = SECONDS_BETWEEN_DASHES;

        let wake = Particles {
            rate: 160.0,
            duration: Some(SECONDS_A_DASH),
            lifetime: 0.3..0.3,
            speed: 0.0..20.0,
            size: [64.0, 20.0].into(),
            color: [self.color.faded(0.6), Color::TRANSPARENT].into(),
            blend: BlendMode::Additive,
            ..Particles::default()
        };
        effects::glowing(context, Vec2::ZERO, Emitter::new(wake).following(self.fixture, Vec2::ZERO));
        Cue::Whoosh.play_at(context, position);
        Some(())
    }

    /// Damages whatever the fighter has just run into.
    fn ram(&self, context: &mut Context) {
        for touch in context.events_for::<Touch>(self.fixture).iter().filter(|touch| touch.has_begun) {
            let blow = Blow { by: self.seat, damage: RAM_DAMAGE };
            combat::strike(context, touch.other_fixture, blow, Vec2::ZERO, touch.point);
        }
    }

    fn fire(&mut self, context: &mut Context, aim: Vec2) -> Option<()> {
        let weapon = self.weapon;
        let position = context.this().position();
        weapon.fire(context, self.seat, self.fixture, position + aim * RADIUS * 0.6, aim);
        context.this_mut().get_mut::<Body>()?.velocity -= aim * weapon.kick;
        context.send(Jolt { seat: self.seat, strength: weapon.kick / 1200.0 });

        self.timers.reload = weapon.reload;
        self.timers.shield = 0.0;
        self.ammo = self.ammo.map(|ammo| ammo - 1);
        if self.ammo == Some(0) {
            self.arm(&BLASTER);
        }
        Some(())
    }

    /// Turns, walks, dashes, fires and lays mines, as the seat's controls say.
    fn apply_controls(&mut self, context: &mut Context) {
        let player = context.player(self.seat);
        let position = context.this().position();
        let movement = player.stick(MOVE);
        let fires = player.is_down(FIRE);
        let dashes = player.pressed(DASH);
        let mines = player.pressed(MINE);

        let facing = Vec2::from_angle(context.this().rotation());
        let aim = aim::wanted(context, self.seat, position, facing, self.weapon);
        let facing = facing.rotate_towards(aim, TURN_RATE * context.dt());
        context.this_mut().set_rotation(facing.to_angle());

        if context.resource::<Referee>().stage == Stage::Countdown {
            return;
        }

        self.walk(context, movement);
        if self.is_dashing() {
            self.ram(context);
        } else if dashes && self.timers.next_dash == 0.0 {
            self.dash(context, movement.normalize_or(facing));
        }

        if fires && self.timers.reload == 0.0 {
            self.fire(context, facing);
        }
        if mines && self.mines > 0 {
            self.mines -= 1;
            Mine::lay(context, self.seat, self.fixture, position);
        }
    }

    /// Takes the damage of a blow, unless shielded, dashing or already down. With no health left, the fighter is
    /// knocked out.
    fn take_blow(&mut self, context: &mut Context, Blow { by, damage }: Blow) {
        if self.timers.shield > 0.0 || self.is_dashing() || !self.is_standing() {
            return;
        }

        let seat = self.seat;
        let node = context.this().id();
        let position = context.this().position();

        self.health = (self.health - damage).max(0.0);
        self.timers.hurt = 0.3;
        context.send(Jolt { seat, strength: if self.is_standing() { 0.25 + damage / 150.0 } else { 1.0 } });
        if self.is_standing() {
            Cue::Hit.play_at(context, position);
            return;
        }

        context.send(Knockout { seat, by });

        Cue::Knockout.play_at(context, position);
        effects::sparks(context, position, self.color, 50);
        effects::splat(context, position, 150.0, self.color);
        effects::flash(context, position, LightStyle::point(380.0, self.color).with_intensity(1.5), 0.5);

        context.this_mut().set_active(false);
        context.send_after(SECONDS_OUT, Respawn(node));
    }

    /// Respawns the fighters whose time out is over. They are inactive, so they cannot read the event themselves.
    pub(crate) fn respawn_due(game: &mut Game) {
        for &Respawn(node) in &game.scene.events() {
            Self::respawn(&mut game.scene, node);
        }
    }

    /// Respawns the fighter at the start whose distance to the nearest opponent is closest to [`RESPAWN_DISTANCE`].
    fn respawn(scene: &mut Scene, node: NodeId) -> Option<()> {
        let Terrain { starts, .. } = scene.resource();
        let distance_error = |start: &Vec2| {
            let gaps = standing(scene).map(|(_, other)| other.distance(*start));
            (gaps.fold(f32::INFINITY, f32::min) - RESPAWN_DISTANCE).abs()
        };
        let start = *starts.iter().min_by(|a, b| distance_error(a).total_cmp(&distance_error(b)))?;

        effects::sparks(scene, start, scene.node(node)?.get::<Self>()?.color, 24);
        Self::enter(scene, node, start)
    }
}

/// The event that is broadcast when a knocked-out fighter's time out is over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Respawn(NodeId);

impl GameObject for Fighter {
    fn tick(&mut self, context: &mut Context) {
        for &blow in context.events_for::<Blow>(self.fixture).iter() {
            self.take_blow(context, blow);
        }

        if self.is_standing() {
            self.apply_controls(context);
        }
    }

    fn update(&mut self, dt: f32) {
        self.timers.count_down(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        look::draw(list, self.color, self.weapon, &self.timers, self.walked);
    }

    fn bounds(&self) -> Rect {
        style::around(RADIUS)
    }

    fn cull_bounds(&self, _units_per_pixel: f32) -> Rect {
        style::around(look::REACH)
    }

    fn collider(&self) -> Option<Collider> {
        Some(Collider::circle(Vec2::ZERO, RADIUS))
    }
}

/// Returns every fighter that is not knocked out, with its position.
pub(crate) fn standing(scene: &Scene) -> impl Iterator<Item = (&Fighter, Vec2)> {
    let on_their_feet = scene.iter::<Fighter>().filter(|(_, fighter)| fighter.is_standing());
    on_their_feet.filter_map(|(handle, fighter)| Some((fighter, scene.node(handle)?.position())))
}
