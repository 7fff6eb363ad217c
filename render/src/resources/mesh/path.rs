use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Affine2, Vec2};

use crate::math::d2::Rect;

/// A vector path of lines and curves, to [`fill`](Self::fill) or [`stroke`](Self::stroke) into a [`Mesh`](crate::Mesh).
///
/// Each line or curve starts at the current point, which is where the last one ended. A new path starts at the origin.
///
/// ```
/// use fanlight_render::{Color, DrawList, Path, Stroke, glam::vec2};
///
/// let leaf = Path::new()
///     .quadratic_to(vec2(40.0, -10.0), vec2(50.0, -50.0))
///     .quadratic_to(vec2(5.0, -45.0), vec2(0.0, 0.0))
///     .close();
/// let inside = leaf.fill()?;
/// let edge = leaf.stroke(Stroke::new(2.0))?;
///
/// # let mut list = DrawList::default();
/// list.mesh(&inside, Color::GREEN);
/// list.mesh(&edge, Color::BLACK);
/// # Ok::<(), fanlight_render::MeshError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Path {
    pub(crate) steps: Vec<PathStep>,
    pub(super) even_odd: bool,
    pub(super) tolerance: Option<f32>,
}

/// A single command of a [`Path`]. A curve holds its control points and then its end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum PathStep {
    Move(Vec2),
    Line(Vec2),
    Quadratic([Vec2; 2]),
    Cubic([Vec2; 3]),
    Close,
}

impl PathStep {
    fn points(&self) -> &[Vec2] {
        match self {
            Self::Move(to) | Self::Line(to) => std::slice::from_ref(to),
            Self::Quadratic(points) => points,
            Self::Cubic(points) => points,
            Self::Close => &[],
        }
    }
}

impl Path {
    /// Creates an empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a path of straight lines from each point to the next. Call [`close`](Self::close) to make it a polygon.
    pub fn through(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = points.into_iter();
        let start = points.next().map_or_else(Self::new, |first| Self::new().move_to(first));
        points.fold(start, Self::line_to)
    }

    /// Creates a closed path around the ellipse that fills `rect`.
    pub fn ellipse(rect: Rect) -> Self {
        let circle = Self::new().move_to(Vec2::X).arc(Vec2::ZERO, TAU).close();
        circle.transformed(Affine2::from_scale_angle_translation(rect.size() * 0.5, 0.0, rect.center()))
    }

    /// Starts a new subpath at `to`, with no line from the current point.
    #[must_use]
    pub fn move_to(self, to: Vec2) -> Self {
        self.with_step(PathStep::Move(to))
    }

    /// Adds a straight line from the current point to `to`.
    #[must_use]
    pub fn line_to(self, to: Vec2) -> Self {
        self.with_step(PathStep::Line(to))
    }

    /// Adds a quadratic Bézier curve from the current point to `to`, which bends toward `control`.
    #[must_use]
    pub fn quadratic_to(self, control: Vec2, to: Vec2) -> Self {
        self.with_step(PathStep::Quadratic([control, to]))
    }

    /// Adds a cubic Bézier curve from the current point to `to`, which bends toward `first` and then `second`.
    #[must_use]
    pub fn cubic_to(self, first: Vec2, second: Vec2, to: Vec2) -> Self {
        self.with_step(PathStep::Cubic([first, second, to]))
    }

    /// Adds a circular arc that turns the current point clockwise about `center`. A negative angle turns the other way.
    /// The angle is clamped to a full turn.
    #[must_use]
    pub fn arc(mut self, center: Vec2, radians: f32) -> Self {
        let radians = radians.clamp(-TAU, TAU);
        let start = self.pen() - center;

        // A cubic Bézier curve is very close to an arc of up to 45 degrees. `handle` is the distance from each of its
        // ends to the control point, in radii.
        let pieces = (radians.abs() / FRAC_PI_4).ceil().max(1.0);
        let handle = 4.0 / 3.0 * (radians / pieces / 4.0).tan();

        for piece in 0..pieces as u32 {
            let [from, to] =
                [piece, piece + 1].map(|it| Vec2::from_angle(radians * it as f32 / pieces).rotate(start));
            self = self.cubic_to(
                center + from + from.perp() * handle,
                center + to - to.perp() * handle,
                center + to,
            );
        }
        self
    }

    /// Closes the current subpath with a straight line back to its start.
    #[must_use]
    pub fn close(self) -> Self {
        self.with_step(PathStep::Close)
    }

    /// Returns the path with `matrix` applied to every point.
    #[must_use]
    pub fn transformed(mut self, matrix: Affine2) -> Self {
        let moved = |point| matrix.transform_point2(point);
        for step in &mut self.steps {
            *step = match *step {
                PathStep::Move(to) => PathStep::Move(moved(to)),
                PathStep::Line(to) => PathStep::Line(moved(to)),
                PathStep::Quadratic(points) => PathStep::Quadratic(points.map(moved)),
                PathStep::Cubic(points) => PathStep::Cubic(points.map(moved)),
                PathStep::Close => PathStep::Close,
            };
        }
        self
    }

    /// Returns the path with the even-odd fill rule, which makes a hole wherever an even number of loops overlap. Under
    /// the default nonzero rule, only a loop that is wound the other way makes a hole.
    #[must_use]
    pub fn even_odd(self) -> Self {
        Self { even_odd: true, ..self }
    }

    /// Returns the path with this tolerance: the distance, in the path's units, that a mesh's straight edges may stray
    /// from the curves. The default is 1/4,000 of the path's size.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// Returns a rectangle around the path, or `None` if it is empty. This is the box of the end and control points,
    /// which a curve never leaves.
    pub(crate) fn extent(&self) -> Option<Rect> {
        Rect::around(self.points())
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.steps.iter().flat_map(PathStep::points).copied()
    }

    /// Appends a step, after a move if the step begins a subpath. Every subpath starts with a move.
    fn with_step(mut self, step: PathStep) -> Self {
        if matches!(self.steps.last(), None | Some(PathStep::Close)) && !matches!(step, PathStep::Move(_)) {
            self.steps.push(PathStep::Move(self.pen()));
        }
        self.steps.push(step);
        self
    }

    /// Returns the current point: the end of the last step, or the start of a subpath that has just been closed.
    fn pen(&self) -> Vec2 {
        let is_closed = self.steps.last() == Some(&PathStep::Close);
        let last = self.steps.iter().rfind(|step| !is_closed || matches!(step, PathStep::Move(_)));
        last.and_then(|step| step.points().last().copied()).unwrap_or_default()
    }
}
