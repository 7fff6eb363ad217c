//! Moves the cameras of a dynamic split toward their aims.
//!
//! Cameras keep up exactly with players who walk. Cameras glide when their aims jump, which happens when a player joins,
//! leaves or teleports, or when the cells change to fixed panes.

use fanlight_render::glam::DVec2;

use super::arrangement::{Arrangement, Participant, Window};

/// The furthest that a player may be from the window's center while the cameras catch up, as a fraction of the window.
const EDGE: f64 = 0.45;
/// In each tick, a camera approaches its aim by up to this multiple of the fastest player's step.
const CHASE: f64 = 3.0;
/// A camera also approaches its aim by this many spans a second.
const DRIFT: f64 = 0.9;

/// One camera at the start of a tick.
#[derive(Clone)]
pub(crate) struct Chaser {
    /// How far the player's focus has moved in this tick.
    pub(crate) step: DVec2,
    /// The camera's center. With `None`, the camera cuts to its group's camera or to its aim.
    pub(crate) camera: Option<DVec2>,
}

/// Advances the cameras by a tick of this many `seconds`, and returns their new centers.
pub(crate) fn chase(
    chasers: &[Chaser],
    participants: &[Participant],
    arrangement: &Arrangement,
    window: Window,
    seconds: f64,
) -> Vec<DVec2> {
    let aims = &arrangement.cameras;
    let lag = |(chaser, aim): (&Chaser, &DVec2)| {
        let group =
            chasers.iter().zip(aims).filter(|(_, other)| other.distance(*aim) < 1e-3).map(|(it, _)| it);

        // A group's cameras all move by the same step, so that catching up never splits the group.
        let carried = group.clone().map(|it| it.step).sum::<DVec2>() / group.clone().count() as f64;
        let camera = chaser.camera.or_else(|| group.clone().find_map(|it| it.camera));
        camera.map(|camera| camera + carried - *aim).filter(|lag| lag.is_finite()).unwrap_or_default()
    };
    let lags = Vec::from_iter(chasers.iter().zip(aims).map(lag));

    // Every lag shrinks by the same factor, so that the cameras arrive together.
    let in_spans = |length: DVec2| (length / window.span).length();
    let fastest = chasers.iter().map(|chaser| in_spans(chaser.step)).fold(0.0, f64::max);
    let longest = lags.iter().copied().map(in_spans).fold(0.0, f64::max);
    let kept = (1.0 - (CHASE * fastest + DRIFT * seconds) / longest).max(0.0);

    let camera = |(index, participant): (usize, &Participant)| {
        let aim = aims[index];
        let shown = arrangement.shown[index];

        // A lagging camera may neither leave the limits nor lose its player, any more than its aim does.
        let confined =
            participant.confine(aim + lags[index] * kept, shown) + aim - participant.confine(aim, shown);
        let reach = (window.size * EDGE).max((participant.player - aim).abs());
        confined.max(participant.player - reach).min(participant.player + reach)
    };
    participants.iter().enumerate().map(camera).collect()
}
