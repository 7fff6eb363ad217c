//! Convex walkable polygons. A polygon's outline is in the plane of x and z, and its triangles give its heights.

use std::hash::{DefaultHasher, Hash, Hasher};

use fanlight_render::{
    d3::Aabb,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles},
};

use crate::data::reflect;

/// The distance within which two points count as one, in meters.
pub(super) const TOLERANCE: f32 = 2e-3;

/// A convex piece of walkable ground.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Polygon {
    pub(super) corners: Vec<Vec3>,
    /// Triangles that cover the polygon and follow the ground more closely than its corners do. If there are none, the
    /// polygon is a fan of triangles.
    pub(super) surface: Vec<[Vec3; 3]>,
}

reflect!(Polygon { corners, surface });

/// The corners of a convex shape in the plane of x and z, in the order that gives it a positive area.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Outline(pub(super) Vec<Vec2>);

impl Polygon {
    pub(super) fn transformed(&self, matrix: &Affine3A) -> Self {
        let place = |point: Vec3| matrix.transform_point3(point);
        Self {
            corners: self.corners.iter().copied().map(place).collect(),
            surface: self.surface.iter().map(|triangle| triangle.map(place)).collect(),
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::around(self.corners.iter().chain(self.surface.as_flattened()).copied()).unwrap_or_default()
    }

    pub(super) fn center(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }

    /// Returns the outline, or `None` if the polygon is not finite or has no area when seen from above.
    pub(super) fn outline(&self) -> Option<Outline> {
        let mut outline = Outline(self.corners.iter().map(|corner| corner.xz()).collect());
        if outline.area() < 0.0 {
            outline.0.reverse();
        }
        let is_finite = self
            .corners
            .iter()
            .chain(self.surface.as_flattened())
            .all(|point| point.abs().max_element() < 1e9 && point.is_finite());
        outline.tidied().filter(|_| is_finite)
    }

    /// Returns the point of the polygon's surface that is over or under `point`.
    pub(super) fn surface_at(&self, point: Vec2) -> Vec3 {
        let fan = self.corners.windows(2).skip(1).map(|edge| [self.corners[0], edge[0], edge[1]]);
        let triangles = self.surface.iter().copied().chain(fan.take_while(|_| self.surface.is_empty()));

        // The point may be a little outside every triangle, so the one that it is deepest within is taken.
        let mut best = (f32::NEG_INFINITY, self.corners[0].y);
        for [a, b, c] in triangles {
            let area = (b - a).xz().perp_dot((c - a).xz());
            let shares = Vec3::from(
                [[b, c], [c, a], [a, b]].map(|[from, to]| (from.xz() - point).perp_dot(to.xz() - point)),
            ) / area;
            if shares.is_finite() && shares.min_element() > best.0 {
                let within = shares.max(Vec3::ZERO);
                best = (shares.min_element(), within.dot(Vec3::new(a.y, b.y, c.y)) / within.element_sum());
            }
        }
        Vec3::new(point.x, best.1, point.y)
    }
}

impl Outline {
    pub(super) fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    fn area(&self) -> f32 {
        self.edges().map(|[from, to]| (from - self.0[0]).perp_dot(to - self.0[0])).sum::<f32>() / 2.0
    }

    /// Returns the outline without repeated corners, or `None` if it has next to no area.
    pub(super) fn tidied(mut self) -> Option<Self> {
        self.0.dedup_by(|next, last| next.distance(*last) < TOLERANCE / 4.0);
        if self.0.len() > 1 && self.0[0].distance(self.0[self.0.len() - 1]) < TOLERANCE / 4.0 {
            self.0.pop();
        }
        (self.area() > TOLERANCE * TOLERANCE).then_some(self)
    }

    /// Returns the point within the outline that is nearest to `point`.
    pub(super) fn clamp(&self, point: Vec2) -> Vec2 {
        if self.edges().all(|edge| beyond(edge, point) <= 0.0) {
            return point;
        }
        let on_edges = self.edges().map(|edge| nearest_on(edge, point));
        on_edges
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }

    /// Returns convex pieces that cover what is left once `hole` is cut out.
    pub(super) fn without(self, hole: &Self) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut inside = self.clone();
        for [from, to] in hole.edges() {
            pieces.extend(inside.clipped([to, from]));
            let Some(rest) = inside.clipped([from, to]) else { return vec![self] };
            inside = rest;
        }
        pieces
    }

    /// Returns the part on the inner side of the line through `edge`, if there is any.
    fn clipped(&self, edge: [Vec2; 2]) -> Option<Self> {
        let mut corners = Vec::new();
        for [from, to] in self.edges() {
            let [start, end] = [from, to].map(|corner| beyond(edge, corner));
            if start <= 0.0 {
                corners.push(from);
            }
            if (start <= 0.0) != (end <= 0.0) {
                corners.push(from.lerp(to, start / (start - end)));
            }
        }
        Self(corners).tidied()
    }
}

/// Returns how far `point` is outside an edge of an outline. The distance is negative on the inner side.
pub(super) fn beyond([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    (point - from).perp_dot(to - from) / from.distance(to)
}

/// Returns the point of a line segment that is nearest to `point`.
pub(super) fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    let length_squared = from.distance_squared(to).max(f32::MIN_POSITIVE);
    from.lerp(to, ((point - from).dot(to - from) / length_squared).clamp(0.0, 1.0))
}

/// Returns a hash of some coordinates.
pub(super) fn hash_of(numbers: impl Iterator<Item = f32>) -> u64 {
    let mut hasher = DefaultHasher::new();
    numbers.for_each(|number| number.to_bits().hash(&mut hasher));
    hasher.finish()
}
