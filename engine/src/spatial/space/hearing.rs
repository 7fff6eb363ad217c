//! The part of a space that positional sound needs.

use super::Cameras;

/// The positions from which sound is heard in a space.
pub trait Hearing: Cameras {
    /// The default range of a sound, in world units: full volume within the first distance, silence beyond the second.
    const EARSHOT: [f32; 2];

    /// Returns the position that a camera hears from, and the direction of the camera's right.
    fn ear_of_camera(camera: &Self::Camera) -> [Self::Vector; 2];

    /// Returns the position that a listening node hears from, and the direction of the listener's right.
    fn ear_of_node(node: &Self::Matrix) -> [Self::Vector; 2];
}
