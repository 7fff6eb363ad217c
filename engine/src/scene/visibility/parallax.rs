//! Subtrees that each view shifts with its own camera.

use fanlight_render::{ViewInfo, glam::Vec2};

use crate::{
    scene::{SceneIn, storage::arena::NONE},
    spatial::space::Space,
};

impl<S: Space> SceneIn<S> {
    /// The factor that holds for the object in `slot`.
    #[inline]
    pub(in crate::scene) fn parallax_of(&self, slot: u32) -> Vec2 {
        let slot = &self.slots[slot];
        let group = if slot.special { self.nodes[slot.node].effective.parallax } else { NONE };
        if group == NONE { Vec2::ONE } else { self.parallax[&group] }
    }

    /// Each factor that something may have, once.
    pub(in crate::scene) fn parallax_factors(&self) -> Vec<Vec2> {
        let mut factors: Vec<_> = self.parallax.values().copied().chain([Vec2::ONE]).collect();
        factors.sort_unstable_by_key(|factor| factor.to_array().map(f32::to_bits));
        factors.dedup();
        factors
    }

    /// How far `camera` sees the object in `slot` from where it is.
    pub(in crate::scene) fn parallax_shift(&self, slot: u32, camera: &S::Camera) -> Vec2 {
        shift::<S>(camera, self.parallax_of(slot))
    }
}

/// How far `camera` sees what has this `factor` from where it is.
pub(in crate::scene) fn shift<S: Space>(camera: &S::Camera, factor: Vec2) -> Vec2 {
    S::flat(&mut { *camera }).map_or(Vec2::ZERO, |camera| camera.center * (1.0 - factor))
}

/// The view that sees unshifted what `view` sees shifted.
pub(in crate::scene) fn unshifted<S: Space>(view: &ViewInfo<S::Camera>, factor: Vec2) -> ViewInfo<S::Camera> {
    let mut camera = view.camera;
    S::flat(&mut camera).into_iter().for_each(|camera| camera.center *= factor);
    view.with_camera(camera)
}
