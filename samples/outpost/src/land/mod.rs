//! The valley: its ground, its lake, its trees and its sky. Lengths are in meters, and the fort is at the origin.

use fanlight::{d3::*, glam::Vec3Swizzles, prelude::*};

use crate::combat::WALLS;

/// The distance from the middle at which the mountains begin.
pub(crate) const VALLEY: f32 = 38.0;
/// The height of the water.
pub(crate) const WATER_LEVEL: f32 = -1.2;
const LAKE: Vec2 = vec2(19.0, -19.0);
const HAZE: Color = Color::hex(0xc4dbe8);

/// The numbers of the terrain's layers.
const GRASS: usize = 0;
const DIRT: usize = 1;
const ROCK: usize = 2;

/// The terrain and the water, which are made once. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Land {
    terrain: Terrain,
    water: Model,
}

/// Returns the height of the ground before any blast.
fn height(point: Vec2) -> f32 {
    let between = |from: f32, to: f32| ((point.length() - from) / (to - from)).clamp(0.0, 1.0);
    let hills = 1.7 * (point.x / 7.0 + 1.0).sin() * (point.y / 8.0).cos()
        + 0.6 * (point.x / 4.3 + point.y / 5.1).sin();
    let mountains = between(VALLEY, 60.0) * (20.0 + 3.0 * hills);
    let lake = (-point.distance_squared(LAKE) / 70.0).exp();
    (hills + 1.3) * between(13.0, 22.0) * (1.0 - lake) + mountains - 3.6 * lake * between(13.0, 18.0)
}

/// Returns a material that is mottled between two colors, without a seam where its texture repeats.
fn mottled([dark, light]: [u32; 2]) -> GameResult<Surface> {
    let mut rng = Rng::new(dark.into());
    let waves = Vec::from_iter(
        (0..24).map(|_| ((rng.direction() * rng.range(1.0..14.0)).round(), rng.range(0.0..7.0))),
    );
    let image = Image::from_fn(uvec2(64, 64), |x, y| {
        let angles = uvec2(x, y).as_vec2() * std::f32::consts::TAU / 64.0;
        let level: f32 = waves.iter().map(|(wave, phase)| (wave.dot(angles) + phase).sin()).sum();
        Color::hex(dark).lerp(Color::hex(light), 0.5 + level / 20.0)
    })?;
    Ok(Surface { color_map: Some(Texture::new(image).into()), roughness: 0.95, ..Surface::default() })
}

impl Land {
    pub(crate) fn new() -> GameResult<Self> {
        let [grass, dirt, rock, sand] =
            [[0x47782c, 0x6f9e3c], [0x6b5138, 0x927452], [0x62646a, 0x8d8c88], [0xb5a375, 0xd6c697]]
                .map(mottled);
        let blade = Surface { color: Color::hex(0x7cae45), casts_shadows: false, ..Surface::default() };
        let tufts = Scatter::new(Mesh3d::cone(0.05, 0.6), blade, 1.2).on_layer(GRASS).with_distance(26.0);
        let stones = Scatter::new(Mesh3d::cuboid(vec3(0.7, 0.5, 0.5)), Color::hex(0x77787c), 0.02);

        let mut terrain = Terrain::from_fn(Vec2::splat(128.0), 1.0, height)?
            .with_layers([grass?, dirt?, rock?, sand?])
            .with_scatter(tufts)
            .with_scatter(stones.on_layer(GRASS));
        terrain.paint_all(|point, normal| {
            let yard = 11.5 - point.xz().abs().max_element();
            let road = 2.0 - (point.x - 2.0 * (point.z / 6.0).sin()).abs().min(point.z.abs() * 1.2);
            let mut weights =
                [0.0, yard.max(road), (0.8 - normal.y) * 12.0, (WATER_LEVEL + 0.7 - point.y) * 4.0];
            weights[DIRT] *= f32::from(weights[ROCK] < 0.0);
            weights[GRASS] = 1.0 - weights.into_iter().fold(0.0, f32::max);
            weights
        });

        let shading = Shading::new(Shader3d::new("water.wgsl", include_str!("water.wgsl"))?).with_reach(0.0);
        let water = Surface {
            shading: Some(shading),
            alpha: Alpha::Blend,
            casts_shadows: false,
            ..Surface::default()
        };
        Ok(Self { terrain, water: Model::new(Mesh3d::plane(Vec2::splat(26.0)), water) })
    }
}

pub(crate) fn build(scene: &mut Scene3d) {
    scene.spawn(Environment {
        sky: Some(Sky { horizon: HAZE, ground: HAZE, light: 0.8, ..Sky::default() }),
        fog: Some(Fog { color: HAZE, start: 35.0, end: 170.0, ..Default::default() }),
        ..Environment::default()
    });
    let sun = Light3d::directional(Color::hex(0xfff0d8), 3.2).with_shadows(Layers::DEFAULT);
    let place = Transform3d::at(vec3(-4.0, 5.0, 2.5)).looking_at(Vec3::ZERO);
    scene.spawn_at(place, sun.with_range(45.0).with_cascades(2, 1024));

    let Land { terrain, water } = scene.resource::<Land>().clone();
    let trunk = Model::new(Mesh3d::cylinder(0.25, 3.0), Color::hex(0x5a4030));
    let bough = Model::new(Mesh3d::cone(1.5, 2.4), Color::hex(0x2c5a34));
    let trees = Scatter::new(trunk.mesh.clone(), trunk.material.clone(), 0.012).on_layer(GRASS);
    for place in terrain.scattered(&trees, Vec2::MIN, Vec2::MAX).filter(|it| it.position.length() > 21.0) {
        let tree = scene.spawn_at(place, trunk.clone());
        scene.attach(
            tree,
            Fixture3d::new(Collider3d::cylinder(Vec3::NEG_Y, Vec3::Y * 3.0, 0.3).with_layers(WALLS)),
        );
        for (height, scale) in [(2.6, 1.0), (3.8, 0.7)] {
            scene.spawn_under(
                tree,
                Transform3d::at(Vec3::Y * height).with_scale(Vec3::splat(scale)),
                bough.clone(),
            );
        }
    }

    scene.spawn_at(vec3(LAKE.x, WATER_LEVEL, LAKE.y), water);
    scene.spawn(terrain);
}

/// Returns the point of the ground that is over or under `point`.
pub(crate) fn on_ground(scene: &Scene3d, point: Vec3) -> Vec3 {
    let height = scene.iter::<Terrain>().find_map(|(_, terrain)| terrain.height_at(point));
    point.with_y(height.unwrap_or(point.y))
}

/// Digs a crater. However many blasts land on one spot, it stays shallow enough to walk out of.
pub(crate) fn dig_crater(scene: &mut Scene3d, center: Vec3) {
    for (_, terrain) in scene.iter_mut::<Terrain>() {
        terrain.edit(center.xz() - 2.5, center.xz() + 2.5, |point, sample| {
            let depth = 0.7 * (1.0 - point.distance_squared(center.xz()) / 6.25);
            sample.height = sample.height.min(height(point) - depth);
        });
        terrain.paint(center, 3.0, DIRT, 2.0);
    }
}
