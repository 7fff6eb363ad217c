use std::{collections::BTreeMap, fmt, iter, sync::Arc};

use glam::Vec2;

use crate::math::{color::Color, d2::Rect};

/// A vertex of a 2D [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Vertex {
    /// The vertex's position, in the units being drawn in.
    pub position: Vec2,
    /// The texture coordinates, from `(0, 0)` at the top left of the fill's texture to `(1, 1)` at the bottom right.
    /// The default is `(0, 0)`.
    pub uv: Vec2,
    /// The color that multiplies the fill at this vertex. The default is white.
    pub color: Color,
}

impl Vertex {
    /// Creates a white vertex at `position`, with texture coordinates of `(0, 0)`.
    pub const fn at(position: Vec2) -> Self {
        Self { position, uv: Vec2::ZERO, color: Color::WHITE }
    }

    /// Returns the vertex with these [`uv`](Self::uv) texture coordinates.
    #[must_use]
    pub const fn with_uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }

    /// Returns the vertex with this [`color`](Self::color).
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// An error in creating a 2D [`Mesh`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A triangle has a vertex index that is out of range.
    #[error("a triangle names vertex {index}, but the mesh has only {count}")]
    NoSuchVertex {
        /// The index that is out of range, counted from 0.
        index: u32,
        /// The number of vertices in the mesh.
        count: usize,
    },
    /// A point or a width is NaN or infinite.
    #[error("a mesh's points and widths must be finite")]
    NotFinite,
    /// The tessellator could not cut a path into triangles. The string gives the cause.
    #[error("cannot cut the path into triangles: {0}")]
    Tessellation(String),
}

/// A 2D triangle mesh, made from vertices or from a [`Path`](crate::Path). Clones are cheap.
///
/// ```
/// use fanlight_render::{Color, DrawList, Mesh, Vertex, glam::vec2};
///
/// let vertices = [vec2(0.0, 0.0), vec2(40.0, 0.0), vec2(20.0, 30.0)].map(Vertex::at);
/// let triangle = Mesh::new(vertices.to_vec(), vec![[0, 1, 2]])?.smoothed();
///
/// # let mut list = DrawList::default();
/// list.mesh(&triangle, Color::RED);
/// # Ok::<(), fanlight_render::MeshError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Mesh(Arc<MeshData>);

#[derive(Clone, PartialEq)]
struct MeshData {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// The boundary edges to anti-alias, all directed so that the inside is on the same side.
    rim: Vec<[u32; 2]>,
    bounds: Rect,
}

impl Mesh {
    /// Creates a mesh from vertices, and triangles of three vertex indices each, wound either way. The edges are not
    /// anti-aliased, so meshes that share an edge meet with no seam.
    ///
    /// # Errors
    /// If an index is out of range, or a vertex is not finite.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        let count = vertices.len();
        if let Some(&index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(MeshError::NoSuchVertex { index, count });
        }
        if !vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()) {
            return Err(MeshError::NotFinite);
        }

        let bounds = Rect::around(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        Ok(Self(Arc::new(MeshData { vertices, triangles, rim: Vec::new(), bounds })))
    }

    /// Returns the address that the mesh's clones share.
    #[cfg(feature = "saves")]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns the mesh with anti-aliasing on its outline, which is each edge that only one triangle has.
    #[must_use]
    pub fn smoothed(mut self) -> Self {
        let rim = boundary(self.triangles(), |index| self.vertices()[index as usize].position);
        Arc::make_mut(&mut self.0).rim = rim;
        self
    }

    /// Returns the mesh's vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.0.vertices
    }

    /// Returns the three vertex indices of each triangle, in paint order.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// Returns the axis-aligned rectangle around the mesh's vertices.
    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }

    /// Returns whether the mesh's outline is anti-aliased, as it is after [`smoothed`](Self::smoothed).
    pub fn is_smoothed(&self) -> bool {
        !self.0.rim.is_empty()
    }

    /// Returns the vertex indices of each edge to anti-alias. There are none unless the mesh is smoothed.
    pub(crate) fn rim(&self) -> &[[u32; 2]] {
        &self.0.rim
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({} triangles)", self.triangles().len())
    }
}

/// Returns the edges that are left when every triangle is wound clockwise and opposite edges cancel. They form loops.
fn boundary(triangles: &[[u32; 3]], position: impl Fn(u32) -> Vec2) -> Vec<[u32; 2]> {
    let is_clockwise = |&[a, b, c]: &[u32; 3]| {
        let [a, b, c] = [a, b, c].map(|index| position(index).as_dvec2());
        (b - a).perp_dot(c - a) >= 0.0
    };

    // For each edge: how often it runs from its lower index to its higher, less how often it runs the other way.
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
