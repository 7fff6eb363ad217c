//! Pixel snapping: the point of the pane at which each object sees the world's origin.
//!
//! Corners are snapped after the camera's matrix is applied. With the exact camera, two objects at rest would cross
//! from pixel to pixel at different moments as it pans. So an object at rest is drawn with the camera itself on a whole
//! pixel. With that camera, a moving object that it follows would jitter instead. So a moving object is drawn with the
//! exact camera, along each axis that it moves on.

use fanlight_render::{
    Camera,
    glam::{Affine2, UVec2, Vec2},
    internal::snap,
};
use smallvec::SmallVec;

use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::NodeRef,
            passes::{SPECIAL, Visible},
        },
    },
    spatial::space::{Bounds, Space, Vector},
};

/// The speed, in pixels a tick, up to which an object counts as at rest, as a body that has all but settled should.
const SLOWEST_MOTION: f32 = 0.01;

/// The nodes that a view's camera follows, and the camera's own motion.
#[derive(Clone, Copy, Default)]
pub(crate) struct Followed<'a> {
    pub(crate) nodes: &'a [NodeRef],
    /// The camera's movement in the last tick, in world units.
    pub(crate) camera_step: Vec2,
}

/// The snapping of one view in one frame.
pub(in crate::scene) struct PixelGrid<'a, S: Space> {
    scene: &'a SceneIn<S>,
    camera: S::Camera,
    to_pixels: Affine2,
    /// The objects on and under followed nodes, sorted by slot. Each has the offset that puts the followed node's
    /// origin on the grid, so that it looks the same at rest as in motion.
    offsets: SmallVec<[(u32, Vec2); 8]>,
    /// The step of a camera that follows no node, and so may be following an object that keeps its own position.
    free_step: Option<Vec2>,
}

impl<'a, S: Space> PixelGrid<'a, S> {
    /// Returns `None` unless the camera snaps to pixels and its axes lie along the pane's.
    pub(in crate::scene) fn new(
        scene: &'a SceneIn<S>,
        camera: S::Camera,
        pane: UVec2,
        fraction: f32,
        followed: Followed,
    ) -> Option<Self> {
        let flat: Camera = *S::flat(&mut { camera }).filter(|flat| flat.pixel_snap)?;
        let to_pixels = flat.matrix(pane);
        if to_pixels.x_axis.abs().min_element() > 1e-4 * flat.zoom {
            return None;
        }

        let mut offsets = SmallVec::new();
        for top in followed.nodes.iter().filter_map(|&node| scene.node(node)) {
            let mut centered = flat;
            centered.center = planar::<S>(S::origin(&top.blended_matrix(fraction)));
            let origin = centered.matrix(pane).translation;
            let objects = [top].into_iter().chain(top.descendants()).flat_map(|node| node.objects());
            offsets.extend(objects.map(|object| (object.0.index, origin - origin.map(snap_camera))));
        }
        offsets.sort_by_key(|&(slot, _)| slot);

        let free_step =
            Some(followed.camera_step).filter(|&step| followed.nodes.is_empty() && step != Vec2::ZERO);
        Some(Self { scene, camera, to_pixels, offsets, free_step })
    }

    /// Returns the point of the pane, in pixels, at which `object` is to see the world's origin.
    pub(in crate::scene) fn origin_for(&self, object: &Visible) -> Vec2 {
        let exact = self.to_pixels.translation;
        let (pose, parallax) = match object.pose {
            SPECIAL => {
                (self.scene.slots[object.slot].pose, self.scene.parallax_shift(object.slot, &self.camera))
            }
            pose => (pose, Vec2::ZERO),
        };

        let parallax = self.to_pixels.matrix2 * parallax;
        let offset = self
            .offsets
            .binary_search_by_key(&object.slot, |&(slot, _)| slot)
            .map_or(Vec2::ZERO, |it| self.offsets[it].1);
        let at_rest = (exact + parallax).map(snap_camera) - parallax + offset;

        let step = self.to_pixels.matrix2 * self.step_of(object, pose);
        Vec2::select(step.abs().cmpgt(Vec2::splat(SLOWEST_MOTION)), exact, at_rest)
    }

    /// Returns an object's movement in the last tick, in world units.
    fn step_of(&self, object: &Visible, pose: u32) -> Vec2 {
        let motion = self.scene.poses.motions.as_slice().get(pose as usize);
        let world = motion.map_or(S::IDENTITY, |motion| motion.world());
        if let Some(previous) = motion.and_then(|motion| motion.previous(self.scene.tick)) {
            return planar::<S>(S::origin(&world) - S::origin(&previous));
        }

        // An object's reach covers it at this tick and the last. It is in motion if it has come as far as the camera.
        let Some(step) = self.free_step else { return Vec2::ZERO };
        let Some(extent) = self.scene.index.extent(object.slot).filter(|it| !it.reach.same(it.bounds)) else {
            return Vec2::ZERO;
        };

        let row = &self.scene.stores[usize::from(object.store)].rows[object.row as usize];
        let (near, far) = S::place(row.last_extent, &world).ends();
        let (reach_near, reach_far) = extent.reach.ends();
        let travel = planar::<S>((near - reach_near) - (reach_far - far));
        Vec2::select((travel - step).abs().cmplt(0.05 * step.abs()), step, Vec2::ZERO)
    }
}

/// Rounds the camera's offset to a whole pixel. A half rounds down here and up for a corner, so that an odd-sized
/// sprite in the middle of an odd-sized pane is where it belongs.
fn snap_camera(pixels: f32) -> f32 {
    -snap(-pixels)
}

fn planar<S: Space>(vector: S::Vector) -> Vec2 {
    vector.to_3d().truncate()
}
