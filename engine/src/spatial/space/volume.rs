//! The culling test that a view applies to bounding boxes.

/// The part of the world that a view sees, for culling boxes of type `B`.
pub trait Volume<B>: Copy + Send + Sync {
    /// Returns the volume widened by `pixels` on every side.
    fn padded(&self, pixels: f32) -> Self;
    /// Whether any part of `bounds` may be inside the volume. False positives are allowed.
    fn touches(&self, bounds: B) -> bool;
    /// Returns a mask in which bit `n` is set if the volume [touches](Self::touches) box `n`.
    #[inline]
    fn touches_each(&self, boxes: &[B; 64]) -> u64
    where
        B: Copy,
    {
        boxes.iter().rev().fold(0, |hits, &bounds| hits << 1 | u64::from(self.touches(bounds)))
    }

    /// Returns a slower test that rejects some of the false positives of [`touches`](Self::touches), if there is one.
    fn closer_test(&self) -> Option<impl Fn(B) -> bool + Copy> {
        None::<fn(B) -> bool>
    }
    /// Returns the size of a pixel in world units, at the distance of `bounds`.
    fn units_per_pixel(&self, bounds: B) -> f32;
}
