//! The part of a space that places things: vectors, boxes, transforms and matrices.

use std::fmt::Debug;

use super::{Bounds, Vector};
use crate::base::Saveable;

/// The vectors, bounding boxes, transforms and affine matrices of a space.
pub trait Coordinates: Sized + 'static {
    /// A point or an offset.
    type Vector: Vector;
    /// An axis-aligned bounding box.
    type Bounds: Bounds<Vector = Self::Vector>;
    /// A position, rotation and scale, in the form that games edit.
    type Transform: Copy + Debug + Default + PartialEq + Saveable + Send + Sync;
    /// An affine matrix, in the form that is fastest for arithmetic.
    type Matrix: Copy + Debug + PartialEq + Saveable + Send + Sync;
    /// An affine matrix with no padding, since a large scene stores three for each node.
    type PackedMatrix: Copy + Send + Sync;

    /// The identity matrix.
    const IDENTITY: Self::Matrix;

    /// Converts `transform` to a matrix.
    fn matrix(transform: &Self::Transform) -> Self::Matrix;

    /// Decomposes `matrix` into a transform. If several transforms fit, returns the one most like `near`.
    fn transform(matrix: &Self::Matrix, near: &Self::Transform) -> Self::Transform;

    /// Sets the position of a transform and of its matrix, and changes nothing else in either.
    fn move_to(transform: &mut Self::Transform, matrix: &mut Self::PackedMatrix, position: Self::Vector);

    /// Converts a matrix to its compact form, for storage.
    fn pack(matrix: &Self::Matrix) -> Self::PackedMatrix;

    /// Converts a stored matrix back to the form for arithmetic.
    fn unpack(packed: &Self::PackedMatrix) -> Self::Matrix;

    /// Returns the matrix that applies `inner` and then `outer`.
    fn compose(outer: &Self::Matrix, inner: &Self::Matrix) -> Self::Matrix;

    /// Returns the inverse of `matrix`, or `None` if there is no finite inverse.
    fn invert(matrix: &Self::Matrix) -> Option<Self::Matrix>;

    /// Whether no element of `matrix` is NaN or infinite.
    fn is_finite(matrix: &Self::Matrix) -> bool;

    /// Interpolates two matrices element by element. Every point then moves in a straight line, so an object that is
    /// drawn in between stays inside the box around its two end positions.
    fn blend(from: &Self::Matrix, to: &Self::Matrix, fraction: f32) -> Self::Matrix;

    /// Returns the smallest factor by which `matrix` scales a length, in any direction.
    fn least_stretch(matrix: &Self::Matrix) -> f32;

    /// Transforms `bounds` by `matrix`, and returns the axis-aligned box around the result.
    fn place(bounds: Self::Bounds, matrix: &Self::Matrix) -> Self::Bounds;

    /// Transforms a point by `matrix`.
    fn point(matrix: &Self::Matrix, point: Self::Vector) -> Self::Vector;

    /// Transforms an offset by `matrix`, ignoring the translation.
    fn offset(matrix: &Self::Matrix, offset: Self::Vector) -> Self::Vector;

    /// Returns the matrix that translates by `offset`.
    fn translation(offset: Self::Vector) -> Self::Matrix;

    /// Returns the point that `matrix` maps the origin to.
    fn origin(matrix: &Self::Matrix) -> Self::Vector;
}
