use crate::math::layers::Layers;

/// A picture of depth that a light needs, to know what is in its shadow. `C` is the kind of camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowMap<C> {
    /// What it sees.
    pub camera: C,
    /// Its width and height in texels.
    pub side: u32,
    /// The layers whose objects are drawn into it, as bits.
    pub layers: Layers,
    /// Whether it is the same for every view, and so is drawn once a frame.
    pub is_shared: bool,
}
