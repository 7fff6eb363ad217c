//! What the engine needs to know about a number of dimensions.
//!
//! The scene, the index, views and the fan-out are written once against [`Space`], and compiled for each
//! space that a game uses. Games see only concrete aliases, such as `Scene` for `SceneIn<Space2d>`.

mod plane;
mod window;

use std::fmt::Debug;

use fanlight_render::{
    Camera, ViewInfo,
    glam::{UVec2, Vec2},
};

pub use self::plane::Space2d;

/// Names the bounds, transform, camera and list of one kind of world.
pub trait Space: Debug + Sized + Send + Sync + 'static {
    /// An axis-aligned box.
    type Bounds: Bounds;
    /// A placement as games edit it.
    type Transform: Copy + Debug + Default + PartialEq + Send + Sync;
    /// A placement as a full affine matrix.
    type Matrix: Copy + Debug + PartialEq + Send + Sync;
    /// A matrix with no padding, since a large scene keeps three for each node.
    type PackedMatrix: Copy + Send + Sync;
    /// A shape finer than a box, in a node's space.
    type Collider;
    /// The same in the world.
    type Solid: Send + Sync;
    /// What a view looks through.
    type Camera: Copy + Debug + Default + Send + Sync;
    /// How a camera follows nodes.
    type Rig: Aim<Self>;
    /// The part of the world that a camera sees.
    type Volume: Volume<Self::Bounds>;
    /// What objects draw into.
    type List: Debug + Default + PartialEq + Send + Sync;

    /// The matrix that changes nothing.
    const IDENTITY: Self::Matrix;

    /// `transform` as a matrix.
    fn matrix(transform: &Self::Transform) -> Self::Matrix;
    /// The transform whose matrix this is. Where several are, the one most like `near`.
    fn transform(matrix: &Self::Matrix, near: &Self::Transform) -> Self::Transform;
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
    /// `collider` once `matrix` has been applied, and the box around that.
    fn solid(collider: Self::Collider, matrix: &Self::Matrix) -> (Self::Solid, Self::Bounds);
    /// What y-sorting orders a box by.
    fn bottom(bounds: Self::Bounds) -> f32;
    /// What y-sorting orders a point by, which is this far along a node's y axis.
    fn world_y(y: f32, node: &Self::Matrix) -> f32;

    /// The camera `fraction` of the way between two.
    fn blend_cameras(from: &Self::Camera, to: &Self::Camera, fraction: f32) -> Self::Camera;
    /// The camera as a flat one, if it is. Only those can merge in a dynamic split, or have parallax.
    fn flat(camera: &mut Self::Camera) -> Option<&mut Camera>;
    /// The matrix that moves things across a flat camera's picture.
    fn slide(offset: Vec2) -> Self::Matrix;
    /// How many pixels one of a node's units takes, and how far its origin is from `camera`.
    fn scale_and_distance(camera: &Self::Camera, node: &Self::Matrix) -> (f32, f32);
    /// The camera behind the `world_space` of a view's HUD.
    fn hud_camera(camera: &Self::Camera) -> Camera;
    /// What the view sees, or `None` if its camera is not valid.
    fn volume(view: &ViewInfo<Self::Camera>) -> Option<Self::Volume>;

    /// Empties `list` for a new frame.
    fn begin_view(list: &mut Self::List, view: ViewInfo<Self::Camera>);
    /// Drops the state that the last object set, and places the next one.
    fn begin_object(list: &mut Self::List, placement: Option<&Self::Matrix>, z: i16);
    /// Notes that the commands from `start` on are those of an object at `z` and `y` in a y-sorted `group`.
    fn mark_y_sorted(list: &mut Self::List, start: usize, z: i16, group: u64, y: f32);
    /// Finishes the lights of `list`. `near` passes each collider that touches a box to its second argument.
    fn cast_shadows(list: &mut Self::List, near: impl FnMut(Self::Bounds, &mut dyn FnMut(&Self::Solid)));
    /// The camera that `list` is being recorded for.
    fn camera_of(list: &Self::List) -> &Self::Camera;
    /// How many commands `list` holds.
    fn commands(list: &Self::List) -> usize;
    /// How many draw calls `list` has dropped for not being finite.
    fn skipped(list: &Self::List) -> usize;
    /// The world box around each thing that `list` paints.
    fn painted(list: &Self::List) -> impl Iterator<Item = Self::Bounds>;
}

/// What moves a camera after the nodes that it follows, of which there is at least one.
pub trait Aim<S: Space>: Debug + Default + Send + Sync {
    /// Starts a tick of this many seconds of real time.
    fn begin_tick(&mut self, seconds: f32);
    /// Whether it has yet to be given any nodes.
    fn is_new(&self) -> bool;
    /// Puts `camera` where it would come to rest. With `begins_blend`, frames blend from there.
    fn snap(&mut self, camera: &mut S::Camera, nodes: &[S::Matrix], begins_blend: bool);
    /// Moves `camera` on by a tick of `dt` seconds, in which the nodes have come from `before`.
    fn follow(&mut self, camera: &mut S::Camera, before: &[S::Matrix], nodes: &[S::Matrix], dt: f32);
    /// The blended `camera` as a pane of this size shows it.
    fn frame(&self, camera: S::Camera, pane: UVec2, fraction: f32) -> S::Camera;
    /// For a flat camera, the middle of what it follows and how far it is shaken.
    fn flat_subject(&self, fraction: f32) -> Option<(Vec2, Vec2)>;
}

/// An axis-aligned box, edges included.
pub trait Bounds: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// A corner, for the R-tree.
    type Point: rstar::Point<Scalar = f32> + Send + Sync;

    /// All of space.
    const EVERYTHING: Self;

    /// From the least and the greatest corner.
    fn from_extremes(min: Self::Point, max: Self::Point) -> Self;
    /// The least and the greatest corner.
    fn extremes(self) -> (Self::Point, Self::Point);
    /// With its corners in order, as they are not after a negative size. Keeps a NaN.
    fn ordered(self) -> Self;
    /// Whether no coordinate is NaN or infinite.
    fn is_finite(self) -> bool;
    /// The largest distance of a side from the origin.
    fn magnitude(self) -> f32;
    /// `==`, without a branch for each side.
    fn same(self, other: Self) -> bool {
        self == other
    }
    /// The box around both.
    fn union(self, other: Self) -> Self;
    /// Whether the two share a point.
    fn overlaps(self, other: Self) -> bool;
    /// How far the side that sticks out most is outside `inner`. Negative if all are inside.
    fn overhang(self, inner: Self) -> f32;
}

/// The part of the world that a view sees.
pub trait Volume<B>: Copy + Send + Sync {
    /// Widened by `pixels` on every side.
    fn padded(&self, pixels: f32) -> Self;
    /// Whether any of `bounds` may be inside. It may err toward yes.
    fn touches(&self, bounds: B) -> bool;
    /// A slower test, which turns away more of what passes [`touches`](Self::touches).
    fn closer_test(&self) -> Option<impl Fn(B) -> bool + Copy> {
        None::<fn(B) -> bool>
    }
    /// The size of a pixel in the world, as far away as `bounds` is.
    fn units_per_pixel(&self, bounds: B) -> f32;
}
