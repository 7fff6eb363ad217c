//! Imports the geometry of a mesh primitive.

use fanlight_render::{
    d3::{Aabb, Geometry, Mesh3d, Morph},
    glam::{Vec2, Vec3, Vec4},
    internal::GeometryInternal as _,
};
use gltf::json::{
    Accessor, Index,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked,
};

use super::{Fallible, data::Data, known};

/// The memory that the renderer takes for each vertex of each morph target, even one that moves nothing.
const MORPHED_BYTES: usize = 32;

/// Imports a primitive as a mesh. Returns `None` for a primitive that has no positions, or is points or lines.
pub(super) fn mesh(data: &Data, primitive: &Primitive) -> Fallible<Option<Mesh3d>> {
    let attribute = |semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let mode = known(primitive.mode, "mode")?;
    let targets = primitive.targets.as_deref().unwrap_or_default();
    let is_surface = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
    let Some(positions) = attribute(Semantic::Positions).filter(|_| is_surface) else { return Ok(None) };

    // Sizes are checked before any data is read.
    let (vertices, _) = data.shape(positions)?;
    let (corners, _) = data.shape(primitive.indices.unwrap_or(positions))?;
    Geometry::check_size(
        vertices,
        if mode == Mode::Triangles { corners / 3 } else { corners },
        targets.len(),
    )
    .map_err(|it| it.to_string())?;
    data.reserve(corners, size_of::<[u32; 3]>())?;
    data.reserve(vertices * targets.len(), MORPHED_BYTES)?;

    let indices = primitive
        .indices
        .map_or(Ok((0..vertices as u32).collect()), |it| data.read(it, |[index]| index as u32))?;
    let colors = match attribute(Semantic::Colors(0)) {
        Some(colors) if data.shape(colors)?.1 == 3 => {
            data.read(colors, |color| Vec3::from(color).extend(1.0))?
        }
        colors => list(data, colors, Vec4::from)?,
    };

    let skin = |set| -> Fallible<_> {
        let joints =
            list(data, attribute(Semantic::Joints(set)), |joints: [f32; 4]| joints.map(|it| it as u16))?;
        Ok((joints, list(data, attribute(Semantic::Weights(set)), Vec4::from)?))
    };
    let (joints, weights) = heaviest(skin(0)?, skin(1)?);
    data.reserve(
        joints.as_flattened().iter().max().map_or(0, |&last| last.into()),
        size_of::<Option<Aabb>>(),
    )?;

    let morph = |target: &gltf::json::mesh::MorphTarget| {
        Ok(Morph {
            positions: list(data, target.positions, Vec3::from)?,
            normals: list(data, target.normals, Vec3::from)?,
            ..Default::default()
        })
    };
    let normals = list(data, attribute(Semantic::Normals), Vec3::from)?;

    let geometry = Geometry {
        positions: data.read(positions, Vec3::from)?,
        triangles: triangles(mode, &indices),
        uvs: list(data, attribute(Semantic::TexCoords(0)), Vec2::from)?,
        second_uvs: list(data, attribute(Semantic::TexCoords(1)), Vec2::from)?,
        tangents: list(data, attribute(Semantic::Tangents).filter(|_| !normals.is_empty()), Vec4::from)?,
        morphs: targets.iter().map(morph).collect::<Fallible<_>>()?,
        normals,
        colors,
        joints,
        weights,
        ..Default::default()
    };
    Ok(Some(Mesh3d::new(geometry).map_err(|error| error.to_string())?))
}

/// Reads an optional attribute. A missing attribute gives an empty list.
fn list<const WIDTH: usize, T>(
    data: &Data,
    accessor: Option<Index<Accessor>>,
    make: impl Fn([f32; WIDTH]) -> T,
) -> Fallible<Vec<T>> {
    accessor.map_or(Ok(Vec::new()), |accessor| data.read(accessor, make))
}

/// Converts the indices of a triangle list, strip or fan to separate triangles.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let threes = indices.array_windows();
    match mode {
        Mode::TriangleStrip => threes
            .enumerate()
            .map(|(number, &[a, b, c])| if number % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => threes.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices.as_chunks().0.into(),
    }
}

/// A set of four joints for each vertex, and their weights.
type Skin = (Vec<[u16; 4]>, Vec<Vec4>);

/// Merges two sets of joints, keeping the four with the greatest weights for each vertex.
fn heaviest((mut joints, mut weights): Skin, (more_joints, more_weights): Skin) -> Skin {
    for ((joints, weights), more) in
        joints.iter_mut().zip(&mut weights).zip(more_joints.into_iter().zip(more_weights))
    {
        let mut all = Vec::from_iter(
            [(*joints, *weights), more].into_iter().flat_map(|it| it.0.into_iter().zip(it.1.to_array())),
        );
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        *joints = std::array::from_fn(|rank| all[rank].0);
        *weights = std::array::from_fn(|rank| all[rank].1).into();
    }
    (joints, weights)
}
