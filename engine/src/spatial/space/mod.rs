//! What the engine needs to know about a number of dimensions.
//!
//! The scene, the index, views and the fan-out are written once against [`Space`], and compiled for each
//! space that a game uses. Games see only concrete aliases, such as `Scene` for `SceneIn<Space2d>`.

mod aim;
mod bounds;
mod cull_rect;
mod d2;
#[cfg(feature = "3d")]
mod d3;
mod vector;

use std::{any::Any, fmt::Debug};

use fanlight_render::{
    Camera, Color, DrawList, ShadowMap, ViewInfo,
    glam::{UVec2, Vec2},
};

pub use self::d2::Space2d;
#[cfg(feature = "3d")]
pub use self::d3::Space3d;
pub(crate) use self::{
    aim::Aim,
    bounds::{Bounds, Volume},
    cull_rect::snapping_slack,
    vector::Vector,
};
use super::collision::Placed;

/// Names the bounds, transform, camera and list of one kind of world.
pub trait Space: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// A point or an offset.
    type Vector: Vector;
    /// An axis-aligned box.
    type Bounds: Bounds<Vector = Self::Vector>;
    /// A placement as games edit it.
    type Transform: Copy + Debug + Default + PartialEq + Send + Sync;
    /// A placement as a full affine matrix.
    type Matrix: Copy + Debug + PartialEq + Send + Sync;
    /// A matrix with no padding, since a large scene keeps three for each node.
    type PackedMatrix: Copy + Send + Sync;
    /// A shape finer than a box, in a node's space.
    type Collider: Clone + Debug + PartialEq + Send + Sync;
    /// The same in the world.
    type WorldCollider: Placed<Collider = Self::Collider, Matrix = Self::Matrix, Bounds = Self::Bounds, Vector = Self::Vector>;
    /// What a view looks through.
    type Camera: Copy + Debug + Default + PartialEq + Send + Sync;
    /// What a node can hold to say how much a camera that follows it sees.
    type Lens: Any;
    /// How a camera follows nodes.
    type Rig: Aim<Self>;
    /// The part of the world that a camera sees.
    type Volume: Volume<Self::Bounds>;
    /// What objects draw into.
    type List: AsRef<DrawList> + Debug + Default + PartialEq + Send + Sync;

    /// The matrix that changes nothing.
    const IDENTITY: Self::Matrix;
    /// Unless a sound says otherwise, it is at full volume within the first distance and silent beyond the second.
    const EARSHOT: [f32; 2];

    /// `transform` as a matrix.
    fn matrix(transform: &Self::Transform) -> Self::Matrix;
    /// The transform whose matrix this is. Where several are, the one most like `near`.
    fn transform(matrix: &Self::Matrix, near: &Self::Transform) -> Self::Transform;
    /// Gives a transform and its matrix another position, which changes nothing else in either.
    fn move_to(transform: &mut Self::Transform, matrix: &mut Self::PackedMatrix, position: Self::Vector);
    /// For storing.
    fn pack(matrix: &Self::Matrix) -> Self::PackedMatrix;
    /// For arithmetic.
    fn unpack(packed: &Self::PackedMatrix) -> Self::Matrix;
    /// The matrix that applies `inner` and then `outer`.
    fn compose(outer: &Self::Matrix, inner: &Self::Matrix) -> Self::Matrix;
    /// The matrix that undoes `matrix`, if one does.
    fn invert(matrix: &Self::Matrix) -> Option<Self::Matrix>;
    /// Whether no element is NaN or infinite.
    fn is_finite(matrix: &Self::Matrix) -> bool;
    /// Mixes two matrices element by element. Every point then moves in a straight line, so what is drawn
    /// in between stays inside the box around its two ends.
    fn blend(from: &Self::Matrix, to: &Self::Matrix, fraction: f32) -> Self::Matrix;
    /// The least that `matrix` lengthens a line.
    fn least_stretch(matrix: &Self::Matrix) -> f32;
    /// The box around `bounds` once `matrix` has been applied.
    fn place(bounds: Self::Bounds, matrix: &Self::Matrix) -> Self::Bounds;
    /// Where `matrix` takes a point.
    fn point(matrix: &Self::Matrix, point: Self::Vector) -> Self::Vector;
    /// What `matrix` makes of an offset.
    fn offset(matrix: &Self::Matrix, offset: Self::Vector) -> Self::Vector;
    /// The matrix that only moves.
    fn translation(offset: Self::Vector) -> Self::Matrix;
    /// Where `matrix` takes the origin.
    fn origin(matrix: &Self::Matrix) -> Self::Vector;
    /// What y-sorting orders a box by.
    fn bottom(bounds: Self::Bounds) -> f32;
    /// What y-sorting orders a point by, which is this far along a node's y axis.
    fn world_y(y: f32, node: &Self::Matrix) -> f32;

    /// The camera `fraction` of the way between two.
    fn blend_cameras(from: &Self::Camera, to: &Self::Camera, fraction: f32) -> Self::Camera;
    /// The camera as a flat one, if it is. Only those can merge in a dynamic split, or have parallax.
    fn flat(camera: &mut Self::Camera) -> Option<&mut Camera>;
    /// The list as a flat one, if it is. Only those snap to pixels.
    fn flat_list(list: &mut Self::List) -> Option<&mut DrawList>;
    /// The matrix that moves things across a flat camera's picture.
    fn slide(offset: Vec2) -> Self::Matrix;
    /// How many pixels one of a node's units takes, and how far its origin is from the view's camera.
    fn scale_and_distance(view: &ViewInfo<Self::Camera>, node: &Self::Matrix) -> (f32, f32);
    /// The view as its HUD has it.
    fn hud_view(view: &ViewInfo<Self::Camera>) -> ViewInfo;
    /// What the mouse points at, in terms that do not depend on the pane's size.
    fn pointed_at(camera: &Self::Camera, pixel: Vec2, pane: UVec2) -> Vec2;
    /// Where a camera hears from, and the way that is its right.
    fn ear_of_camera(camera: &Self::Camera) -> [Self::Vector; 2];
    /// The same for a node that listens.
    fn ear_of_node(node: &Self::Matrix) -> [Self::Vector; 2];
    /// Outlines a world box in a HUD. Its margin and its width are in pixels.
    fn outline(hud: &mut DrawList, bounds: Self::Bounds, margin_and_width: [f32; 2], color: Color);
    /// What the view sees, or `None` if its camera is not valid.
    fn volume(view: &ViewInfo<Self::Camera>) -> Option<Self::Volume>;

    /// Empties `list` for a new frame.
    fn begin_view(list: &mut Self::List, view: ViewInfo<Self::Camera>);
    /// Drops the state that the last object set, and places the next one.
    fn begin_object(list: &mut Self::List, placement: Option<&Self::Matrix>, z: i16);
    /// Notes that the commands from `start` on are those of an object at `z` and `y` in a y-sorted `group`.
    fn mark_y_sorted(list: &mut Self::List, start: usize, z: i16, group: u64, y: f32);
    /// Finishes the lights of `list`. `near` passes each collider that touches a box to its second argument.
    fn cast_shadows(
        list: &mut Self::List,
        near: impl FnMut(Self::Bounds, &mut dyn FnMut(&Self::WorldCollider)),
    );
    /// Adds the shadow maps that the lights in a view's lists need, and names the limit that those are over, if any.
    fn shadow_maps(parts: &[Self::List], maps: &mut Vec<ShadowMap<Self::Camera>>) -> Option<&'static str>;
    /// Makes a list that has just been emptied one for what casts shadows in `map`.
    fn begin_shadows(list: &mut Self::List, map: &ShadowMap<Self::Camera>);
    /// The camera that `list` is being recorded for.
    fn camera_of(list: &Self::List) -> &Self::Camera;
    /// How many commands `list` holds.
    fn commands(list: &Self::List) -> usize;
    /// How many draw calls `list` has dropped for not being finite.
    fn skipped(list: &Self::List) -> usize;
    /// The world box around each thing that `list` paints.
    fn painted(list: &Self::List) -> impl Iterator<Item = Self::Bounds>;
}
