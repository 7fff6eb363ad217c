//! The rules of a match: kickoffs, goals, the clock and the winner.

use fanlight::{d3::*, prelude::*, render::Curve};

use crate::{
    ball::{self, Ball},
    car::Car,
    controls::JUMP,
    pitch::HALF,
    referee::{Referee, Stage},
    sounds::Cue,
    teams::Team,
};

/// Seconds after which a ball that stays within a few meters is thrown toward the middle.
const IDLE_LIMIT: f32 = 8.0;
/// The distance within which a goal blows cars away, in meters.
const BLAST_RADIUS: f32 = 18.0;

/// Advances the match by one tick, and updates the scene's [`Referee`].
pub(crate) fn step(scene: &mut Scene3d) {
    let mut referee = *scene.resource::<Referee>();
    let before = referee.seconds;
    referee.seconds += scene.dt();

    let is_skipped = scene.players().people().any(|player| player.pressed(JUMP));
    let next = match referee.stage {
        Stage::Kickoff if referee.seconds >= Referee::COUNTDOWN => Some(Stage::Play),
        Stage::Kickoff if before == 0.0 || before.floor() != referee.seconds.floor() => {
            Cue::Beep.play(scene);
            None
        }
        Stage::Play => watch_ball(&mut referee, scene),
        Stage::Goal(team) if referee.seconds >= Referee::CELEBRATION => Some(Stage::Highlight(team)),
        Stage::Highlight(_) if referee.seconds >= Referee::HIGHLIGHT || is_skipped => {
            Some(referee.verdict().unwrap_or(Stage::Kickoff))
        }
        _ => None,
    };

    if let Some(stage) = next {
        // The ball of a highlight is only for show.
        if let (Stage::Highlight(_), Some((ball, ..))) = (referee.stage, Ball::find(scene)) {
            scene.destroy(ball);
        }
        referee.stage = stage;
        referee.seconds = 0.0;
        match stage {
            Stage::Kickoff => line_up(scene),
            Stage::Highlight(_) => Ball::spawn(scene),
            Stage::Goal(team) => celebrate(scene, team),
            Stage::Play | Stage::Over(_) => Cue::Whistle.play(scene),
        }
    }

    *scene.resource_mut() = referee;
}

/// Runs the clock, counts a goal and frees a stuck ball. Returns the next stage, if play stops.
fn watch_ball(referee: &mut Referee, scene: &mut Scene3d) -> Option<Stage> {
    let (node, position, _) = Ball::find(scene)?;
    referee.clock = (referee.clock - scene.dt()).max(0.0);

    let scoring_team = Team::BOTH.into_iter().find(|team| -position.z * team.end() > HALF.y + ball::RADIUS);
    if let Some(team) = scoring_team {
        let scorer = scene.node(node)?.get::<Ball>()?.last_touch.filter(|&seat| Team::of(seat) == team);
        referee.goals[team as usize] += 1;
        if let Some(seat) = scorer {
            referee.scorers[seat] += 1;
        }

        return Some(Stage::Goal(team));
    }

    if position.distance(referee.idle_position) > 3.0 {
        referee.idle_position = position;
        referee.idle_seconds = 0.0;
    } else {
        referee.idle_seconds += scene.dt();
    }

    if referee.idle_seconds > IDLE_LIMIT && position.length() > 10.0 {
        scene.node_mut(node)?.get_mut::<Body3d>()?.velocity = (position * -0.4).with_y(12.0);
        referee.idle_seconds = 0.0;
    }

    referee.verdict()
}

/// Prepares a kickoff: stops every body, puts the cars at their starts with full tanks, and spawns a new ball.
fn line_up(scene: &mut Scene3d) {
    for (_, body) in scene.iter_mut::<Body3d>() {
        body.velocity = Vec3::ZERO;
        body.spin = Vec3::ZERO;
    }

    for (car, seat) in Vec::from_iter(scene.iter::<Car>().map(|(handle, car)| (handle, car.seat))) {
        if let Some(mut node) = scene.node_mut(car) {
            node.teleport(Car::start(seat));
        }
    }

    for (_, car) in scene.iter_mut::<Car>() {
        car.fuel = 1.0;
    }

    Ball::spawn(scene);
}

/// Replaces the ball with a burst of sparks in the color of `team`, and blows nearby cars away.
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
        let force = (1.0 - distance / BLAST_RADIUS).max(0.0);
        if let Some(body) = node.get_mut::<Body3d>() {
            body.velocity += (way * 30.0).with_y(12.0) * force;
        }

        scene.rumble(seat, 0.3 + force, 0.5);
    }
}
