//! The part of a space that records and inspects draw lists.

use std::fmt::Debug;

use fanlight_render::{Color, DrawList, Layers, ViewInfo};

use super::Cameras;

/// The draw list of a space.
pub trait Drawing: Cameras {
    /// The list that objects record their draw commands in.
    type List: AsRef<DrawList> + Debug + Default + PartialEq + Send + Sync;

    /// Empties `list` for a new frame of `view`.
    fn begin_view(list: &mut Self::List, view: ViewInfo<Self::Camera>);

    /// Resets the state that the previous object set in `list`, and sets the next object's world matrix and `z`.
    fn begin_object(list: &mut Self::List, placement: Option<&Self::Matrix>, z: i16);

    /// Tells `list` the view layers of the next object, if the space's lists have any use for them.
    #[inline]
    fn set_layers(_list: &mut Self::List, _layers: impl FnOnce() -> Layers) {}

    /// Returns the camera that `list` is being recorded for.
    fn camera_of(list: &Self::List) -> &Self::Camera;

    /// Returns the number of commands in `list`.
    fn commands(list: &Self::List) -> usize;

    /// Returns the number of draw calls that `list` has dropped for not being finite.
    fn skipped(list: &Self::List) -> usize;

    /// Returns the world-space box around each thing that `list` paints.
    fn painted(list: &Self::List) -> impl Iterator<Item = Self::Bounds>;

    /// Draws the outline of a world-space box in a HUD. The margin around the box and the line's width are in pixels.
    fn outline(hud: &mut DrawList, bounds: Self::Bounds, margin_and_width: [f32; 2], color: Color);
}
