//! The figure's clips, and the state machines that play them.

use std::f32::consts::TAU;

use fanlight::{Animation, AnimatorLayer, Ease, Motion, Repeat, glam::Quat};

/// The speed that the running clip suits, in meters a second.
const RUNNING_SPEED: f32 = 5.0;
/// The number of intervals between the keys of a clip.
const KEYS: u32 = 12;

/// A bone, its mean angle forward, the size of its swing, and the share of a cycle by which the swing is late.
type Swing = (&'static str, f32, f32, f32);

/// Returns a loop in which each bone swings forward and back.
fn cycle(seconds: f32, swings: &[Swing]) -> Animation {
    swings.iter().fold(Animation::default().with_repeat(Repeat::Loop), |clip, &(bone, mean, size, delay)| {
        let keys = (0..=KEYS).map(|key| key as f32 / KEYS as f32).map(|share| {
            (share * seconds, Quat::from_rotation_x(-mean - size * (TAU * (share - delay)).sin()))
        });
        clip.with_track(format!("{bone}:rotation"), Ease::Linear, keys)
    })
}

pub(super) fn all() -> [(&'static str, Animation); 4] {
    let stand =
        [("Chest", 0.0, 0.03, 0.0), ("LeftForearm", 0.3, 0.05, 0.0), ("RightForearm", 0.7, 0.05, 0.2)];
    let run = [
        ("Chest", -0.15, 0.0, 0.0),
        ("LeftThigh", 0.2, 0.75, 0.0),
        ("RightThigh", 0.2, 0.75, 0.5),
        ("LeftShin", -0.8, 0.7, 0.25),
        ("RightShin", -0.8, 0.7, 0.75),
        ("LeftArm", 0.0, 0.7, 0.5),
        ("RightArm", 0.0, 0.7, 0.0),
        ("LeftForearm", 1.1, 0.2, 0.5),
        ("RightForearm", 1.1, 0.2, 0.0),
    ];

    [
        ("stand", cycle(1.6, &stand)),
        ("run", cycle(0.55, &run)),
        ("aim", cycle(0.2, &[("RightArm", 1.4, 0.03, 0.0), ("RightForearm", 0.2, 0.05, 0.0)])),
        ("strike", cycle(0.8, &[("RightArm", 1.7, 1.0, 0.0), ("RightForearm", 0.6, 0.5, 0.05)])),
    ]
}

/// Returns a layer for the whole body, and one over it for the weapon arm.
pub(super) fn layers() -> [AnimatorLayer; 2] {
    let gaits = Motion::Axis("speed".into(), vec![(0.0, "stand".into()), (RUNNING_SPEED, "run".into())]);
    let arm = AnimatorLayer::default()
        .with_mask(["RightArm", "RightForearm"])
        .with_state("free", Motion::Rest)
        .with_state("aiming", Motion::Clip("aim".into()))
        .with_state("striking", Motion::Clip("strike".into()));
    [AnimatorLayer::default().with_state("moving", gaits), arm]
}
