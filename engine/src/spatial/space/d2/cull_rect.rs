//! The area that a 2D camera sees, in a form that is quick to test boxes against.

use fanlight_render::{
    Camera, Mask, Rect, ViewInfo,
    glam::{Vec2, Vec4, Vec4Swizzles},
    internal::MaskInternal as _,
};

use super::bounds::{OUTWARD, lanes};
use crate::spatial::space::Volume;

/// Returns how much further from its true position a camera's pixel snapping can put an object, in pixels. The camera
/// is snapped as well as the object's corners.
pub(crate) fn snapping_slack(camera: &Camera) -> f32 {
    if camera.pixel_snap { 0.55 } else { 0.0 }
}

/// The axis-aligned box around the area that a 2D camera sees.
#[derive(Clone, Copy, Debug)]
pub struct CullRect {
    /// `[max.x, max.y, -min.x, -min.y]`, so that testing a box is one vector comparison.
    limits: Vec4,
    /// Half-planes that cut off the box's corners if the view has a mask. The box around a slanting cell of a dynamic
    /// split can be twice as large as the cell.
    cuts: Option<Cuts>,
    units_per_pixel: f32,
}

/// Four half-planes that each contain the whole of a mask, one in each SIMD lane.
#[derive(Clone, Copy, Debug)]
struct Cuts {
    /// The point that the planes are measured from, as `[x, y, x, y]`. It keeps them precise far from the origin.
    center: Vec4,
    /// The x component of each plane's inward normal.
    inward_x: Vec4,
    /// The y component of each plane's inward normal.
    inward_y: Vec4,
    /// The distance along its normal at which each half-plane begins.
    least: Vec4,
}

impl CullRect {
    pub(super) fn new(ViewInfo { camera, size, mask, .. }: &ViewInfo) -> Self {
        let to_world = |pixel| camera.screen_to_world(pixel, *size);
        let seen = mask.as_ref().and_then(|mask| Rect::around(mask.bounds().corners().map(to_world)));
        let seen = seen.unwrap_or_else(|| camera.visible_rect(*size));

        let units_per_pixel = camera.zoom.recip();
        let slack = snapping_slack(camera) * units_per_pixel;
        let cuts = mask.as_ref().map(|mask| Cuts::new(mask, seen, to_world).widened(units_per_pixel + slack));

        Self { limits: lanes(seen.inflated(slack)).zwxy() * OUTWARD, cuts, units_per_pixel }
    }
}

impl Cuts {
    /// Chooses the four edges of `mask` that cut the most off `seen`.
    fn new(mask: &Mask, seen: Rect, to_world: impl Fn(Vec2) -> Vec2) -> Self {
        let center = seen.center();
        let corners: Vec<_> = mask.pieces().flatten().map(|&corner| to_world(corner) - center).collect();

        // Each plane is pushed out to the furthest corner, so that it contains the mask even if rounding has turned its
        // edge.
        let half_plane = |(from, to)| {
            let inward = (to_world(to) - to_world(from)).perp().normalize_or_zero();
            (inward, corners.iter().map(|&corner| inward.dot(corner)).fold(f32::INFINITY, f32::min))
        };
        let depth = |&(inward, least): &(Vec2, f32)| least + inward.abs().dot(seen.size() * 0.5);

        let mut planes: Vec<_> = mask.edges().map(half_plane).collect();
        planes.sort_by(|a, b| depth(b).total_cmp(&depth(a)));

        // A mask with fewer than four edges is padded with zero planes, which reject nothing.
        let planes = [0, 1, 2, 3].map(|index| planes.get(index).copied().unwrap_or_default());
        Self {
            center: (center, center).into(),
            inward_x: planes.map(|(inward, _)| inward.x).into(),
            inward_y: planes.map(|(inward, _)| inward.y).into(),
            least: planes.map(|(_, least)| least).into(),
        }
    }

    /// Moves the planes outward, to accept boxes as if they were `units` larger on every side.
    fn widened(self, units: f32) -> Self {
        Self { least: self.least - (self.inward_x.abs() + self.inward_y.abs()) * units, ..self }
    }

    /// Whether `bounds` reaches into all four half-planes. Infinite bounds can produce a NaN, which passes.
    #[inline]
    fn touch(&self, bounds: Rect) -> bool {
        let sides = lanes(bounds) - self.center;
        let across = (self.inward_x * sides.xxxx()).max(self.inward_x * sides.zzzz());
        let down = (self.inward_y * sides.yyyy()).max(self.inward_y * sides.wwww());
        !(across + down).cmplt(self.least).any()
    }
}

impl Volume<Rect> for CullRect {
    #[inline]
    fn padded(&self, pixels: f32) -> Self {
        let units = pixels * self.units_per_pixel;
        Self { limits: self.limits + units, cuts: self.cuts.map(|cuts| cuts.widened(units)), ..*self }
    }

    #[inline]
    fn touches(&self, bounds: Rect) -> bool {
        (lanes(bounds) * OUTWARD).cmple(self.limits).all()
    }

    #[inline]
    fn touches_each(&self, boxes: &[Rect; 64]) -> u64 {
        // A box touches if its minimum is at most the far corner, and its maximum is not below the near corner. So one
        // comparison gives each box four bits, which are `0011` for a hit.
        const LOWEST_BITS: u64 = 0x1111_1111_1111_1111;
        let [far_x, far_y, near_x, near_y] = (self.limits * OUTWARD).to_array();
        let limits = Vec4::new(far_x, far_y, near_x.next_down(), near_y.next_down());

        // Each word takes every fourth box, and the bits of its 16 boxes are then combined at once.
        let (groups, _) = boxes.as_chunks::<4>();
        let mut words = [0u64; 4];
        for group in groups.iter().rev() {
            for (word, &bounds) in words.iter_mut().zip(group) {
                *word = *word << 4 | u64::from(lanes(bounds).cmple(limits).bitmask());
            }
        }

        let hits = words.map(|word| word & word >> 1 & !(word >> 2 | word >> 3) & LOWEST_BITS);
        hits[0] | hits[1] << 1 | hits[2] << 2 | hits[3] << 3
    }

    #[inline]
    fn closer_test(&self) -> Option<impl Fn(Rect) -> bool + Copy> {
        self.cuts.as_ref().map(|cuts| |bounds| cuts.touch(bounds))
    }

    fn units_per_pixel(&self, _: Rect) -> f32 {
        self.units_per_pixel
    }
}

#[cfg(test)]
mod tests {
    use fanlight_render::{
        Camera,
        glam::{DVec2, UVec2, vec2},
    };

    use super::*;

    /// Whether a view that is masked to this polygon keeps `bounds`. The view's world units are its pixels.
    fn keeps(corners: &[(f64, f64)], bounds: Rect) -> bool {
        let mut view = ViewInfo::new(UVec2::splat(100), Camera::at(Vec2::splat(50.0)));
        view.mask = Some(Mask::new([corners.iter().copied().map(DVec2::from)]));
        let cull_rect = CullRect::new(&view);
        cull_rect.touches(bounds) && cull_rect.closer_test().unwrap()(bounds)
    }

    #[test]
    fn what_is_in_the_box_around_a_cell_but_beside_the_cell_is_turned_away() {
        let quarter = [(0.0, 0.0), (100.0, 0.0), (50.0, 50.0)];
        assert!(keeps(&quarter, Rect::new(25.0, 12.5, 2.5, 2.5)) && keeps(&quarter, Rect::EVERYTHING));
        assert!(!keeps(&quarter, Rect::new(0.0, 37.5, 25.0, 25.0)));
    }

    #[test]
    fn testing_many_boxes_at_once_agrees_with_testing_each() {
        let cull_rect = CullRect::new(&ViewInfo::new(UVec2::splat(4), Camera::at(Vec2::splat(2.0))));
        let mut rng = crate::base::random::Rng::new(1);
        for _ in 0..50 {
            // Whole numbers make many boxes touch the view's edge exactly.
            let mut boxes = [(); 64].map(|()| {
                let [x, y, width, height] = [12, 12, 3, 3].map(|count| rng.index(count) as f32);
                Rect::new(x - 4.0, y - 4.0, width, height)
            });
            boxes[rng.index(64)] = Rect::EVERYTHING;

            let hits = cull_rect.touches_each(&boxes);
            assert!((0..64).all(|at| (hits >> at & 1 == 1) == cull_rect.touches(boxes[at])));
        }
    }

    #[test]
    fn a_short_edge_that_rounding_has_turned_cuts_nothing_off() {
        let corners = [(0.0, 50.0), (50.0, 20.0), (50.0, 19.94), (100.0, 0.0), (100.0, 100.0)];
        assert!(keeps(&corners, Rect::from_center_size(vec2(20.0, 50.0), Vec2::ONE)));
    }
}
