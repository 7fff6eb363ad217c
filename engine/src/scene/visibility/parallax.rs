//! Parallax: subtrees that each view shifts according to its own camera.

use fanlight_render::{ViewInfo, glam::Vec2, internal::with_camera};

use crate::{
    scene::{SceneIn, storage::arena::NONE},
    spatial::space::Space,
};

impl<S: Space> SceneIn<S> {
    /// Returns the effective parallax factor of the object in `slot`.
    #[inline]
    pub(in crate::scene) fn parallax_of(&self, slot: u32) -> Vec2 {
        let slot = &self.slots[slot];
        let group = if slot.special { self.nodes[slot.node].effective.parallax } else { NONE };
        if group == NONE { Vec2::ONE } else { self.parallax[&group] }
    }

    /// Returns each distinct parallax factor in the scene, including 1.
    pub(in crate::scene) fn parallax_factors(&self) -> Vec<Vec2> {
        let mut factors: Vec<_> = self.parallax.values().copied().chain([Vec2::ONE]).collect();
        factors.sort_unstable_by_key(|factor| factor.to_array().map(f32::to_bits));
        factors.dedup();
        factors
    }

    /// Returns the offset, in world units, from the true place of the object in `slot` to where `camera` sees it.
    pub(in crate::scene) fn parallax_shift(&self, slot: u32, camera: &S::Camera) -> Vec2 {
        shift::<S>(camera, self.parallax_of(slot))
    }
}

/// Returns the offset, in world units, by which `camera` sees objects with this parallax `factor` displaced.
pub(in crate::scene) fn shift<S: Space>(camera: &S::Camera, factor: Vec2) -> Vec2 {
    S::flat(&mut { *camera }).map_or(Vec2::ZERO, |camera| camera.center * (1.0 - factor))
}

/// Returns a view that covers the true places of the objects with this `factor` that `view` sees.
pub(in crate::scene) fn unshifted<S: Space>(view: &ViewInfo<S::Camera>, factor: Vec2) -> ViewInfo<S::Camera> {
    let mut camera = view.camera;
    if let Some(camera) = S::flat(&mut camera) {
        camera.center *= factor;
    }
    with_camera(view, camera)
}
