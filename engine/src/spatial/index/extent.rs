//! The boxes and the pixel allowance that the index stores for an object.

/// The space that an object occupies, in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent<B> {
    /// The box that games' own queries test.
    pub(crate) bounds: B,
    /// The box that culling tests. It covers `bounds`, and all that the object can paint between the last two ticks at
    /// an infinite zoom.
    pub(crate) reach: B,
    /// The number of pixels that the object can paint beyond `reach`, at any zoom.
    pub(crate) allowance: u32,
}

/// Returns the number of pixels by which a view is padded to cull an entry with this allowance.
///
/// One pixel is for anti-aliasing. The allowance is along the object's own axes, and rotating those against the world's
/// can multiply it by up to √3.
pub(crate) fn padding(allowance: u32) -> f32 {
    1.0 + allowance as f32 * 1.75
}
