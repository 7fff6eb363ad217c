//! How one sound is mixed for several listeners.

use fanlight_render::glam::Vec2;

/// A sound far to one side still keeps a little in the other ear.
const WIDEST_PAN: f32 = 0.8;
/// How strongly the nearest listener's pan wins over the others'.
const SHARPNESS: i32 = 4;

pub(super) struct Ear {
    pub(super) position: Vec2,
    pub(super) right: Vec2,
}

/// The gain, and the pan from -1 to 1. Both change smoothly as anything moves, even when another listener
/// becomes the nearest, and more listeners never make it louder than the nearest alone.
pub(super) fn hear(ears: &[Ear], position: Vec2, [near, far]: [f32; 2]) -> (f32, f32) {
    let (mut loudest, mut pans, mut weights) = (0.0, 0.0, 0.0);
    for ear in ears {
        let (offset, distance) = (position - ear.position, position.distance(ear.position));
        let gain =
            if distance <= near { 1.0 } else { ((far - distance) / (far - near).max(0.0)).max(0.0).powi(2) };
        let pan = offset.dot(ear.right) / distance.hypot(near).max(f32::MIN_POSITIVE);
        if (gain + pan).is_finite() {
            loudest = gain.max(loudest);
            pans += pan * gain.powi(SHARPNESS);
            weights += gain.powi(SHARPNESS);
        }
    }
    (loudest, WIDEST_PAN * pans / weights.max(f32::MIN_POSITIVE))
}
