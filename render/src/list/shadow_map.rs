//! The description of a shadow map, which the engine fills with shadow casters.

use crate::math::layers::Layers;

/// A depth image, drawn from a light's point of view, that tells which surfaces are in the light's shadow.
///
/// `C` is the type of camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowMap<C> {
    /// The camera that the map is drawn through.
    pub camera: C,
    /// The map's width and height, in texels.
    pub side: u32,
    /// The layers whose objects cast shadows into the map.
    pub layers: Layers,
    /// Whether the map is the same for every view, and so is drawn only once a frame.
    pub is_shared: bool,
}
