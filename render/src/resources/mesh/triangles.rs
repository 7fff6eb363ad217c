use std::{collections::BTreeMap, fmt, iter, sync::Arc};

use glam::Vec2;

use crate::math::{color::Color, d2::Rect};

/// A corner of a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is.
    pub position: Vec2,
    /// The point of the fill's texture there, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    pub uv: Vec2,
    /// Multiplies the fill.
    pub color: Color,
}

impl Vertex {
    /// A white one, on the texture's top-left corner.
    pub const fn at(position: Vec2) -> Self {
        Self { position, uv: Vec2::ZERO, color: Color::WHITE }
    }

    /// With this [`uv`](Self::uv).
    #[must_use]
    pub const fn with_uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }

    /// With this [`color`](Self::color).
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// Why a mesh could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A triangle names a vertex that is not there.
    #[error("a triangle names vertex {index}, but the mesh has only {count}")]
    NoSuchVertex {
        /// The vertex, from 0.
        index: u32,
        /// How many there are.
        count: usize,
    },
    /// A point or a width is NaN or infinite.
    #[error("a mesh's points and widths must be finite")]
    NotFinite,
    /// A path defeated the tessellator.
    #[error("cannot cut the path into triangles: {0}")]
    Tessellation(String),
}

/// Triangles to draw. Clones are cheap.
#[derive(Clone, PartialEq)]
pub struct Mesh(Arc<Parts>);

#[derive(Clone, PartialEq)]
struct Parts {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// The edges to anti-alias, each with the inside on the same hand.
    rim: Vec<[u32; 2]>,
    bounds: Rect,
}

impl Mesh {
    /// From triangles wound either way, each of which names three vertices. Its edges are not anti-aliased,
    /// so meshes that share them meet with no seam.
    ///
    /// # Errors
    /// If a vertex is missing or not finite.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        let count = vertices.len();
        if let Some(&index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(MeshError::NoSuchVertex { index, count });
        }
        if !vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
            return Err(MeshError::NotFinite);
        }
        let bounds = Rect::around(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        Ok(Self(Arc::new(Parts { vertices, triangles, rim: Vec::new(), bounds })))
    }

    /// With anti-aliasing on each edge that only one triangle has.
    #[must_use]
    pub fn smoothed(mut self) -> Self {
        let rim = boundary(self.triangles(), |index| self.vertices()[index as usize].position);
        Arc::make_mut(&mut self.0).rim = rim;
        self
    }

    /// Its corners.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// Its triangles, in paint order.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// The box around its vertices.
    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// Whether its outline is [`smoothed`](Self::smoothed).
    pub fn is_smoothed(&self) -> bool {
        !self.0.rim.is_empty()
    }

    pub(crate) fn rim(&self) -> &[[u32; 2]] {
        &self.0.rim
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangles().len())
    }
}

/// The edges that are left when every triangle is wound clockwise and opposite edges cancel. They form loops.
fn boundary(triangles: &[[u32; 3]], position: impl Fn(u32) -> Vec2) -> Vec<[u32; 2]> {
    let is_clockwise = |&[a, b, c]: &[u32; 3]| {
        let [a, b, c] = [a, b, c].map(|index| position(index).as_dvec2());
        (b - a).perp_dot(c - a) >= 0.0
    };
    let mut uses = BTreeMap::<[u32; 2], i32>::new();
    for triangle @ &[a, b, c] in triangles {
        for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|[from, to]| from != to) {
            *uses.entry([from.min(to), from.max(to)]).or_default() +=
                if is_clockwise(triangle) == (from < to) { 1 } else { -1 };
        }
    }
    let edges = |([low, high], count): ([u32; 2], i32)| {
        iter::repeat_n(if count > 0 { [low, high] } else { [high, low] }, count.unsigned_abs() as usize)
    };
    uses.into_iter().flat_map(edges).collect()
}
