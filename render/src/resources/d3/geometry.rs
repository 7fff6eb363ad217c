use glam::{Vec2, Vec3, Vec4};

/// The side, in texels, of a texture that holds data for shaders. Every WebGL2 device supports this size.
pub(crate) const DATA_SIDE: usize = 2048;

/// The vertices and triangles that a [`Mesh3d`](crate::d3::Mesh3d) is made from.
///
/// The positions and the triangles are required. Each other list of vertex attributes is either empty, or has an item
/// for every position. More fields may come, so end a literal with `..Default::default()`.
///
/// ```
/// use fanlight_render::{d3::{Geometry, Mesh3d}, glam::Vec3};
///
/// let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
/// let triangle = Mesh3d::new(Geometry { positions, triangles: vec![[0, 1, 2]], ..Default::default() })?;
/// # Ok::<(), fanlight_render::d3::GeometryError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Geometry {
    /// The position of each vertex, in meters.
    pub positions: Vec<Vec3>,
    /// The three vertex indices of each triangle, counterclockwise when seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The normal of each vertex. If the list is empty, every triangle is shaded flat.
    pub normals: Vec<Vec3>,
    /// The texture coordinates of each vertex, from `(0, 0)` at a texture's top left to `(1, 1)` at its bottom right.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates, for the maps that set
    /// [`uses_second_uvs`](crate::d3::TextureMap::uses_second_uvs).
    pub second_uvs: Vec<Vec2>,
    /// The color of each vertex, which multiplies the material's. Channels are linear, from 0 to 1, with straight
    /// alpha.
    pub colors: Vec<Vec4>,
    /// The tangent of each vertex: the direction of a normal map's x axis, and in `w`, 1 or -1 for the side that its y
    /// axis is on. If the list is empty, both follow from the texture coordinates.
    pub tangents: Vec<Vec4>,
    /// The indices of the four joints of a [`Pose`](crate::d3::Pose) that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// The weights of each vertex's four [`joints`](Self::joints). The mesh scales them to add up to 1.
    pub weights: Vec<Vec4>,
    /// The morph targets: other shapes that a pose can blend in.
    pub morphs: Vec<Morph>,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

/// A morph target (blend shape): the offsets that are added to a mesh's vertices at a weight of 1. Either list may be
/// empty.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Morph {
    /// The offset that is added to each vertex's position.
    pub positions: Vec<Vec3>,
    /// The offset that is added to each vertex's normal.
    pub normals: Vec<Vec3>,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

/// An error in a [`Geometry`] that keeps it from becoming a mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A triangle has a vertex index that is out of range.
    #[error("index {index} is out of range: there are {vertices} vertices")]
    Index {
        /// The index that is out of range, counted from 0.
        index: u32,
        /// The number of vertices in the geometry.
        vertices: usize,
    },
    /// A list of vertex attributes is neither empty nor as long as the list of positions.
    #[error("there are {given} {list} for {vertices} vertices")]
    Length {
        /// The name of the list, such as `normals`.
        list: &'static str,
        /// The length of the list.
        given: usize,
        /// The number of positions, which the list's length must match.
        vertices: usize,
    },
    /// The named list holds a NaN or an infinity.
    #[error("its {0} are not all finite")]
    NotFinite(&'static str),
    /// The geometry is over one of the limits of [`Geometry`], such as [`Geometry::MAX_VERTICES`].
    #[error("it has {given} {what}, and a mesh can have {limit}")]
    TooLarge {
        /// The name of the items that there are too many of, such as `triangles`.
        what: &'static str,
        /// The number of items that the geometry has.
        given: usize,
        /// The most items that a mesh can have.
        limit: usize,
    },
}

impl Geometry {
    /// The most vertices that a mesh can have.
    pub const MAX_VERTICES: usize = 1 << 22;
    /// The most triangles that a mesh can have.
    pub const MAX_TRIANGLES: usize = 1 << 23;
    /// The limit on a mesh's number of vertices multiplied by its number of morph targets.
    pub const MAX_MORPHED: usize = DATA_SIDE * DATA_SIDE / 2;

    /// Checks that a mesh of this size can be made, before any memory is allocated for it.
    ///
    /// # Errors
    /// If a count is over its limit.
    pub(crate) fn check_size(vertices: usize, triangles: usize, morphs: usize) -> Result<(), GeometryError> {
        let counts = [
            ("vertices", vertices, Self::MAX_VERTICES),
            ("triangles", triangles, Self::MAX_TRIANGLES),
            ("vertices in all its morph targets", vertices.saturating_mul(morphs), Self::MAX_MORPHED),
        ];

        let excess = counts.into_iter().find(|(_, given, limit)| given > limit);
        excess.map_or(Ok(()), |(what, given, limit)| Err(GeometryError::TooLarge { what, given, limit }))
    }

    /// Returns the name, the number of items and the flattened numbers of each list that is made of floats.
    pub(crate) fn lists(&self) -> impl Iterator<Item = (&'static str, usize, &[f32])> {
        fn named<'a, T: bytemuck::Pod>(
            name: &'static str,
            list: &'a [T],
        ) -> (&'static str, usize, &'a [f32]) {
            (name, list.len(), bytemuck::cast_slice(list))
        }

        let own = [
            named("positions", &self.positions),
            named("normals", &self.normals),
            named("uvs", &self.uvs),
            named("second uvs", &self.second_uvs),
            named("colors", &self.colors),
            named("tangents", &self.tangents),
            named("weights", &self.weights),
        ];

        let morphed = self
            .morphs
            .iter()
            .map(|it| [named("morphed positions", &it.positions), named("morphed normals", &it.normals)]);
        own.into_iter().chain(morphed.flatten())
    }

    /// Checks the limits, the lengths of the lists, that every number is finite, and that every index is in range.
    pub(crate) fn check(&self) -> Result<(), GeometryError> {
        let vertices = self.positions.len();
        Self::check_size(vertices, self.triangles.len(), self.morphs.len())?;

        for (list, given, numbers) in self.lists() {
            if given != 0 && given != vertices {
                return Err(GeometryError::Length { list, given, vertices });
            } else if !numbers.iter().all(|number| number.is_finite()) {
                return Err(GeometryError::NotFinite(list));
            }
        }

        // The joints are not among the lists above, since they are not floats.
        if self.joints.len() != self.weights.len() {
            let (list, given) =
                if self.weights.is_empty() { ("weights", 0) } else { ("joints", self.joints.len()) };
            return Err(GeometryError::Length { list, given, vertices });
        }

        let stray = self.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices);
        stray.map_or(Ok(()), |&index| Err(GeometryError::Index { index, vertices }))
    }

    /// Makes each vertex's weights add up to 1, and sets the joints that have no weight to joint 0.
    pub(crate) fn balance_weights(&mut self) {
        for (joints, weights) in self.joints.iter_mut().zip(&mut self.weights) {
            *weights = weights.max(Vec4::ZERO);
            let sum = weights.element_sum();
            if (sum - 1.0).abs() > 1e-6 {
                *weights = if sum.is_normal() { *weights / sum } else { Vec4::X };
            }

            *joints = std::array::from_fn(|index| if weights[index] > 0.0 { joints[index] } else { 0 });
        }
    }
}
