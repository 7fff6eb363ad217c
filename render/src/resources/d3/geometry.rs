use glam::{Vec2, Vec3, Vec4};

/// The side of a texture that holds numbers for shaders. Every WebGL2 device can hold this much.
pub(crate) const DATA_SIDE: usize = 2048;

/// What a [`Mesh3d`](crate::d3::Mesh3d) is made from. Give the positions and the triangles; each other list is empty, or
/// has an item for every position.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// The numbers of each triangle's vertices, counterclockwise as its front is seen.
    pub triangles: Vec<[u32; 3]>,
    /// The way that the surface faces at each. With none, every triangle is flat.
    pub normals: Vec<Vec3>,
    /// Each one's point of a texture, from `(0, 0)` at the top left to `(1, 1)`.
    pub uvs: Vec<Vec2>,
    /// For the maps that [ask for them](crate::d3::TextureMap::uses_second_uvs).
    pub second_uvs: Vec<Vec2>,
    /// They multiply the material's color. They are linear, from 0 to 1, with straight alpha.
    pub colors: Vec<Vec4>,
    /// The way that a normal map's x points at each, and 1 or -1 for the side that its y is on. With none, both
    /// follow from the uvs.
    pub tangents: Vec<Vec4>,
    /// The joints of a [`Pose`](crate::d3::Pose) that move each.
    pub joints: Vec<[u16; 4]>,
    /// How much each of those counts. They are scaled to add up to 1.
    pub weights: Vec<Vec4>,
    /// Other shapes that a pose can blend in.
    pub morphs: Vec<Morph>,
    #[doc(hidden)]
    pub __more: (),
}

/// What a morph target adds to each vertex at a weight of 1. Either list may be empty.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Morph {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
    #[doc(hidden)]
    pub __more: (),
}

/// Why a mesh cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A triangle names a vertex that is not there.
    #[error("index {index} is out of range: there are {vertices} vertices")]
    Index {
        /// The one that it names.
        index: u32,
        /// How many there are.
        vertices: usize,
    },
    /// A list is neither empty nor as long as the positions.
    #[error("there are {given} {list} for {vertices} vertices")]
    Length {
        /// Which.
        list: &'static str,
        /// Its length.
        given: usize,
        /// That of the positions.
        vertices: usize,
    },
    /// A list has a NaN or an infinity in it.
    #[error("its {0} are not all finite")]
    NotFinite(&'static str),
    /// It is over one of the limits of [`Geometry`].
    #[error("it has {given} {what}, and a mesh can have {limit}")]
    TooLarge {
        /// What there are too many of.
        what: &'static str,
        /// How many there are.
        given: usize,
        /// How many there can be.
        limit: usize,
    },
}

impl Geometry {
    /// The most that a mesh can have.
    pub const MAX_VERTICES: usize = 1 << 22;
    /// The most that a mesh can have.
    pub const MAX_TRIANGLES: usize = 1 << 23;
    /// The most that its vertices times its morphs can be.
    pub const MAX_MORPHED: usize = DATA_SIDE * DATA_SIDE / 2;

    /// Says whether a mesh of this size can be made, before any room is taken for it.
    ///
    /// # Errors
    /// If it is over a limit.
    #[doc(hidden)]
    pub fn check_size(vertices: usize, triangles: usize, morphs: usize) -> Result<(), GeometryError> {
        let counts = [
            ("vertices", vertices, Self::MAX_VERTICES),
            ("triangles", triangles, Self::MAX_TRIANGLES),
            ("vertices in all its morph targets", vertices.saturating_mul(morphs), Self::MAX_MORPHED),
        ];
        let excess = counts.into_iter().find(|(_, given, limit)| given > limit);
        excess.map_or(Ok(()), |(what, given, limit)| Err(GeometryError::TooLarge { what, given, limit }))
    }

    /// Each list of numbers with its name and its length.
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
        if self.joints.len() != self.weights.len() {
            let (list, given) =
                if self.weights.is_empty() { ("weights", 0) } else { ("joints", self.joints.len()) };
            return Err(GeometryError::Length { list, given, vertices });
        }
        let stray = self.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices);
        stray.map_or(Ok(()), |&index| Err(GeometryError::Index { index, vertices }))
    }

    /// Makes each vertex's weights add up to 1, and its unused joints the first.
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
