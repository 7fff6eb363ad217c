use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Affine2, Vec2};

use crate::math::d2::Rect;

/// Lines and curves, to [`fill`](Self::fill) or [`stroke`](Self::stroke) into a mesh. A path starts at the origin.
///
/// ```
/// use fanlight_render::{Color, DrawList, Path, Stroke, glam::vec2};
///
/// let leaf = Path::new()
///     .quadratic_to(vec2(40.0, -10.0), vec2(50.0, -50.0))
///     .quadratic_to(vec2(5.0, -45.0), vec2(0.0, 0.0))
///     .close();
/// let (inside, edge) = (leaf.fill()?, leaf.stroke(Stroke::new(2.0))?);
///
/// # let mut list = DrawList::default();
/// list.mesh(&inside, Color::GREEN);
/// list.mesh(&edge, Color::BLACK);
/// # Ok::<(), fanlight_render::MeshError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) steps: Vec<Step>,
    pub(super) even_odd: bool,
    pub(super) tolerance: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Step {
    Move(Vec2),
    Line(Vec2),
    Quadratic([Vec2; 2]),
    Cubic([Vec2; 3]),
    Close,
}

impl Step {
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
    /// A path with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Straight lines from each point to the next. [`close`](Self::close) makes it a polygon.
    pub fn through(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = points.into_iter();
        let start = points.next().map_or_else(Self::new, |first| Self::new().move_to(first));
        points.fold(start, Self::line_to)
    }

    /// The ellipse that fills `rect`.
    pub fn ellipse(rect: Rect) -> Self {
        let circle = Self::new().move_to(Vec2::X).arc(Vec2::ZERO, TAU).close();
        circle.transformed(Affine2::from_scale_angle_translation(rect.size() * 0.5, 0.0, rect.center()))
    }

    /// Lifts the pen, and starts another part at `to`.
    #[must_use]
    pub fn move_to(self, to: Vec2) -> Self {
        self.then(Step::Move(to))
    }

    /// A straight line.
    #[must_use]
    pub fn line_to(self, to: Vec2) -> Self {
        self.then(Step::Line(to))
    }

    /// A Bézier curve that bends toward one point.
    #[must_use]
    pub fn quadratic_to(self, control: Vec2, to: Vec2) -> Self {
        self.then(Step::Quadratic([control, to]))
    }

    /// A Bézier curve that bends toward two points in turn.
    #[must_use]
    pub fn cubic_to(self, first: Vec2, second: Vec2, to: Vec2) -> Self {
        self.then(Step::Cubic([first, second, to]))
    }

    /// An arc that turns the pen clockwise about `center`, by at most a full turn either way.
    #[must_use]
    pub fn arc(mut self, center: Vec2, radians: f32) -> Self {
        let radians = radians.clamp(-TAU, TAU);
        let pieces = (radians.abs() / FRAC_PI_4).ceil().max(1.0);
        let (start, handle) = (self.pen() - center, 4.0 / 3.0 * (radians / pieces / 4.0).tan());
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

    /// Joins the present part's end to its start.
    #[must_use]
    pub fn close(self) -> Self {
        self.then(Step::Close)
    }

    /// With `matrix` applied to every point.
    #[must_use]
    pub fn transformed(mut self, matrix: Affine2) -> Self {
        let moved = |point| matrix.transform_point2(point);
        for step in &mut self.steps {
            *step = match *step {
                Step::Move(to) => Step::Move(moved(to)),
                Step::Line(to) => Step::Line(moved(to)),
                Step::Quadratic(points) => Step::Quadratic(points.map(moved)),
                Step::Cubic(points) => Step::Cubic(points.map(moved)),
                Step::Close => Step::Close,
            };
        }
        self
    }

    /// Makes a hole wherever an even number of its loops overlap. Without this, only a loop that is wound the
    /// other way makes one.
    #[must_use]
    pub fn even_odd(self) -> Self {
        Self { even_odd: true, ..self }
    }

    /// Lets the mesh's straight edges stray this far from the curves. The default is 1/4,000 of the path's size.
    #[must_use]
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    /// A box around it, unless it is empty. A curve never leaves the box of its control points.
    pub(crate) fn extent(&self) -> Option<Rect> {
        Rect::around(self.points())
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Vec2> {
        self.steps.iter().flat_map(Step::points).copied()
    }

    /// Every part starts with a move.
    fn then(mut self, step: Step) -> Self {
        if matches!(self.steps.last(), None | Some(Step::Close)) && !matches!(step, Step::Move(_)) {
            self.steps.push(Step::Move(self.pen()));
        }
        self.steps.push(step);
        self
    }

    fn pen(&self) -> Vec2 {
        let is_closed = self.steps.last() == Some(&Step::Close);
        let last = self.steps.iter().rfind(|step| !is_closed || matches!(step, Step::Move(_)));
        last.and_then(|step| step.points().last().copied()).unwrap_or_default()
    }
}
