//! The raiders, who make for the beacon and turn on any hero who comes close.

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, HEROES, RAIDERS, Wound},
    figure::Figure,
    fort::Beacon,
    land,
    sounds::Cue,
};

/// The distance within which a raider turns on a hero, in meters.
const NOTICE: f32 = 6.0;
/// The distance from which a raider strikes a hero. The beacon is struck from twice as far.
const REACH: f32 = 1.3;
/// The seconds between blows, which is the length of the figure's clip.
const BLOW_SECONDS: f32 = 0.8;
/// The seconds for which a fallen raider lies.
const LYING_SECONDS: f32 = 7.0;

/// The component that makes a node a living raider.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Raider {
    /// The number of bolts that the raider can still take.
    pub health: f32,
    /// The damage of one blow, as a share of a hero's health.
    strength: f32,
    /// The seconds for which the raider has been swinging its club.
    swing: f32,
    figure: Figure,
    agent: Handle<NavAgent>,
    fixture: Handle<Fixture3d>,
}

/// The event that is broadcast when a raider falls, with the seat of the hero who felled it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Felled(pub(crate) Option<usize>);

impl Raider {
    pub(crate) fn spawn(scene: &mut Scene3d, place: Vec3, is_brute: bool) -> Option<Handle<Self>> {
        let (size, speed, health, strength) =
            if is_brute { (1.5, 2.2, 16.0, 0.4) } else { (1.0, 3.4, 4.0, 0.15) };
        let mut agent = NavAgent::new(speed * scene.rng().range(0.85..1.15));
        agent.radius *= size;

        let root = scene.spawn_node(Transform3d::at(place).with_scale(Vec3::splat(size)));
        let figure = Figure::spawn(scene, root, None)?;
        let agent = scene.attach(root, agent)?;
        let fixture = scene.attach(root, combat::figure_fixture(RAIDERS, Layers::NONE))?;
        scene.attach(root, Self { health, strength, swing: 0.0, figure, agent, fixture })
    }

    /// Walks toward the nearest hero or else the beacon, and strikes once it is there.
    fn fight(&mut self, context: &mut Context3d) -> Option<()> {
        let position = context.this().position();
        let heroes = combat::near(context, HEROES, position, NOTICE).map(|hero| (hero.id(), hero.position()));
        let (victim, goal, reach) = heroes
            .filter(|&(_, place)| combat::is_in_sight(context, position, place))
            .min_by(|a, b| a.1.distance(position).total_cmp(&b.1.distance(position)))
            .map_or((Beacon::find(context)?.0, Vec3::ZERO, 2.0 * REACH), |(hero, place)| {
                (hero, place, REACH)
            });

        let is_striking = (goal - position).with_y(0.0).length() < reach;
        let agent = context.get_mut(self.agent)?;
        agent.goal = (!is_striking).then_some(goal);
        let speed = agent.velocity().length();
        self.figure.animate(context, speed, if is_striking { "striking" } else { "free" });

        self.swing = if is_striking { self.swing + context.dt() } else { BLOW_SECONDS * 0.4 };
        if is_striking {
            context.this_mut().look_at(goal.with_y(position.y));
        }
        if self.swing >= BLOW_SECONDS {
            self.swing = 0.0;
            let push = context.this().forward() * 4.0;
            context.send_to(victim, Wound { damage: self.strength, push, seat: None });
            Cue::Blow.play_at(context, goal);
        }

        // The navigation mesh was baked before there were any craters, so the figure follows the ground itself.
        let feet = land::on_ground(context, position);
        context.node_mut(self.figure.model)?.set_world_position(feet).ok().map(|_| ())
    }

    /// Leaves only the figure on the node, as a ragdoll.
    fn fall(&self, context: &mut Context3d, wound: Wound) {
        let position = context.this().position();
        self.figure.fall(context, wound.push);
        Cue::Groan.play_at(context, position);
        context.send(Felled(wound.seat));

        let own = context.id();
        for object in [self.agent.into(), self.fixture.into(), own] {
            context.detach(object);
        }
        context.this_mut().destroy_after(LYING_SECONDS);
    }
}

impl Component<Space3d> for Raider {
    fn tick(&mut self, context: &mut Context3d) {
        for &wound in context.events_for::<Wound>(context.id()).iter() {
            self.health -= wound.damage;
            if self.health <= 0.0 {
                return self.fall(context, wound);
            }
        }
        self.fight(context);
    }
}
