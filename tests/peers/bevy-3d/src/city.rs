//! The towers of `samples/stress/src/city.rs`.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use std::f32::consts::TAU;
use workload::Scenario;

use crate::{Palette, place};

/// Each kind of tower, as its sides, taper and height.
#[rustfmt::skip]
const KINDS: [(u32, f32, f32); 8] = [
    (4, 1.0, 2.0), (4, 1.0, 6.0), (4, 0.1, 3.0), (3, 1.0, 4.0), (5, 0.7, 5.0), (6, 1.0, 1.5), (8, 1.0, 7.0), (8, 0.1, 4.0),
];

fn tower((sides, taper, height): (u32, f32, f32)) -> Mesh {
    let ways = (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * 1.2);
    let positions = ways.flat_map(|way| [[way.x, 0.0, way.y], [way.x * taper, height, way.y * taper]]);
    let walls =
        (0..sides).flat_map(|side| [0, 1, 2, 2, 1, 3].map(|corner| (2 * side + corner) % (2 * sides)));
    let roof = (2..sides).flat_map(|side| [1, 2 * side + 1, 2 * side - 1]);

    // Flat normals need a vertex for each corner. The result is indexed again, as a model from a file would be.
    let flat = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, Vec::from_iter(positions))
        .with_inserted_indices(Indices::U32(walls.chain(roof).collect()))
        .with_duplicated_vertices()
        .with_computed_flat_normals();
    let indices = Indices::U32((0..flat.count_vertices() as u32).collect());
    flat.with_inserted_indices(indices)
}

pub fn populate(world: &mut World, scenario: Scenario, palette: &Palette) {
    let meshes = KINDS.map(|kind| world.resource_mut::<Assets<Mesh>>().add(tower(kind)));
    for index in 0..scenario.objects {
        place(world, scenario, index, &meshes[index as usize / 3 % meshes.len()], palette, 0.2);
    }
}
