//! The rules: kickoffs, goals, the clock and the winner.

use fanlight::{d3::*, prelude::*, render::Curve};

use crate::{
    SEATS,
    ball::{self, Ball},
    car::Car,
    pitch::HALF,
    sounds::Cue,
    style::Team,
};

/// A ball that stays within a few meters for this many seconds is thrown toward the middle.
const PATIENCE: f32 = 8.0;
/// A goal blows the cars within this distance away.
const BLAST: f32 = 18.0;

/// How far a match has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The cars wait for the countdown.
    Kickoff,
    /// The clock runs.
    Play,
    /// This team has just scored.
    Goal(Team),
    /// This team has won.
    Over(Team),
}

/// A resource of a match's scene.
#[derive(Clone, Copy, Debug)]
pub struct Referee {
    /// How far the match has come.
    pub stage: Stage,
    /// Since that began.
    pub seconds: f32,
    /// The seconds of play that are left. Once there are none, the next goal wins.
    pub clock: f32,
    /// Each team's.
    pub goals: [u32; 2],
    /// How many each seat has scored for its own team.
    pub scorers: [u32; SEATS],
    /// Where the ball has been lying, and for how many seconds.
    lull: (Vec3, f32),
}

impl Referee {
    pub(crate) const COUNTDOWN: f32 = 3.0;
    pub(crate) const CELEBRATION: f32 = 2.5;

    pub(crate) fn new(seconds: u32) -> Self {
        Self {
            stage: Stage::Kickoff,
            seconds: 0.0,
            clock: seconds as f32,
            goals: [0; 2],
            scorers: [0; SEATS],
            lull: Default::default(),
        }
    }

    pub(crate) fn step(scene: &mut Scene3d) {
        let mut this = *scene.resource::<Self>();
        let before = this.seconds;
        this.seconds += scene.dt();
        let next = match this.stage {
            Stage::Kickoff if this.seconds >= Self::COUNTDOWN => Some(Stage::Play),
            Stage::Kickoff if before == 0.0 || before.floor() != this.seconds.floor() => {
                Cue::Beep.play(scene);
                None
            }
            Stage::Play => this.watch(scene),
            Stage::Goal(_) if this.seconds >= Self::CELEBRATION => {
                Some(this.verdict().unwrap_or(Stage::Kickoff))
            }
            _ => None,
        };
        if let Some(stage) = next {
            (this.stage, this.seconds) = (stage, 0.0);
            match stage {
                Stage::Kickoff => line_up(scene),
                Stage::Goal(team) => celebrate(scene, team),
                Stage::Play | Stage::Over(_) => Cue::Whistle.play(scene),
            }
        }
        *scene.resource_mut() = this;
    }

    fn verdict(&self) -> Option<Stage> {
        let [ember, tide] = self.goals;
        (self.clock == 0.0 && ember != tide).then_some(Stage::Over(if ember > tide {
            Team::Ember
        } else {
            Team::Tide
        }))
    }

    fn watch(&mut self, scene: &mut Scene3d) -> Option<Stage> {
        let (node, position, _) = Ball::find(scene)?;
        self.clock = (self.clock - scene.dt()).max(0.0);
        if let Some(team) =
            Team::BOTH.into_iter().find(|team| -position.z * team.end() > HALF.y + ball::RADIUS)
        {
            let scorer = scene.node(node)?.get::<Ball>()?.last_touch.filter(|&seat| Team::of(seat) == team);
            self.goals[team as usize] += 1;
            scorer.into_iter().for_each(|seat| self.scorers[seat] += 1);
            return Some(Stage::Goal(team));
        }
        self.lull = if position.distance(self.lull.0) > 3.0 {
            (position, 0.0)
        } else {
            (self.lull.0, self.lull.1 + scene.dt())
        };
        if self.lull.1 > PATIENCE && position.length() > 10.0 {
            scene.node_mut(node)?.get_mut::<Body3d>()?.velocity = (position * -0.4).with_y(12.0);
            self.lull.1 = 0.0;
        }
        self.verdict()
    }
}

fn line_up(scene: &mut Scene3d) {
    scene.iter_mut::<Body3d>().for_each(|(_, body)| (body.velocity, body.spin) = Default::default());
    for (car, seat) in Vec::from_iter(scene.iter::<Car>().map(|(handle, car)| (handle, car.seat))) {
        scene.node_mut(car).into_iter().for_each(|mut node| _ = node.teleport(Car::start(seat)));
    }
    scene.iter_mut::<Car>().for_each(|(_, car)| car.fuel = 1.0);
    Ball::spawn(scene);
}

/// The ball bursts.
fn celebrate(scene: &mut Scene3d, team: Team) {
    let Some((ball, center, _)) = Ball::find(scene) else { return };
    scene.destroy(ball);
    Cue::Horn.play(scene);
    let sparks = Particles3d {
        bursts: vec![(0.0, 260)],
        duration: Some(0.0),
        lifetime: 0.8..2.0,
        direction: 0.0..1.7,
        speed: 6.0..30.0,
        gravity: Vec3::NEG_Y * 8.0,
        drag: 1.6,
        size: [1.6, 0.4].into(),
        color: Curve::from([Color::WHITE, team.color(), team.color(), team.color().faded(0.0)]),
        blend: BlendMode::Additive,
        ..Particles3d::default()
    };
    scene.spawn_at(center, Emitter3d::new(sparks));
    for (car, seat) in Vec::from_iter(scene.iter::<Car>().map(|(handle, car)| (handle, car.seat))) {
        let Some(node) = scene.node_mut(car) else { continue };
        let (way, distance) = (node.as_ref().position() - center).with_y(0.0).normalize_and_length();
        let force = (1.0 - distance / BLAST).max(0.0);
        node.get_mut::<Body3d>()
            .into_iter()
            .for_each(|body| body.velocity += (way * 30.0).with_y(12.0) * force);
        scene.rumble(seat, 0.3 + force, 0.5);
    }
}
