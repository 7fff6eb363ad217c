//! Bodies, joints, casts and characters. Expected values come from mechanics and geometry.

mod bodies;
mod casts;
mod characters;
mod crowding;
mod hierarchy;
mod joints;
mod large_maps;
mod tiles;
mod touches;

use fanlight::{NodeMut, NodeRef, PhysicsCounts, prelude::*, testing::Headless};

use crate::support::square;

const GRAVITY: f32 = 980.0;

#[derive(Default)]
struct Lab(Headless);

impl Lab {
    fn weightless() -> Self {
        let mut lab = Self::default();
        lab.scene().physics_mut().gravity = Vec2::ZERO;
        lab
    }

    /// With ground whose top is at y = 0.
    fn with_floor() -> Self {
        let mut lab = Self::default();
        lab.wall(Rect::new(-5000.0, 0.0, 10_000.0, 100.0));
        lab
    }

    fn scene(&mut self) -> &mut Scene {
        &mut self.0.game_mut().scene
    }

    fn run(&mut self, ticks: u64) {
        self.0.run(ticks).unwrap();
    }

    fn wall(&mut self, rect: Rect) -> Handle<Fixture> {
        self.scene().spawn(Fixture::new(Collider::rect(rect)))
    }

    fn add(&mut self, at: impl Into<Transform>, body: Body, fixture: Fixture) -> Handle<Body> {
        let body = self.scene().spawn_at(at, body);
        self.scene().attach(body, fixture);
        body
    }

    fn node(&mut self, node: impl Into<NodeRef>) -> NodeMut<'_> {
        self.scene().node_mut(node).unwrap()
    }

    fn at(&self, node: impl Into<NodeRef>) -> Vec2 {
        self.0.game().scene.node(node).unwrap().world_position()
    }

    fn angle(&self, node: impl Into<NodeRef>) -> f32 {
        self.0.game().scene.node(node).unwrap().world_rotation()
    }

    fn get<T: 'static>(&self, object: Handle<T>) -> &T {
        self.0.game().scene.get(object).unwrap()
    }

    fn edit<T: 'static>(&mut self, object: Handle<T>) -> &mut T {
        self.scene().get_mut(object).unwrap()
    }

    fn counts(&self) -> PhysicsCounts {
        self.0.game().scene.physics().unwrap().counts()
    }

    /// A row of 32-unit tiles whose top is at y = 0.
    fn tile_floor(&mut self, cells: std::ops::Range<i32>, is_one_way: bool) -> Handle<TileMap> {
        let texture = Texture::blank(uvec2(32, 32)).unwrap();
        let mut tileset = Tileset::from_grid(&texture, uvec2(32, 32));
        let mut kind = tileset.get(0).unwrap().clone();
        kind.shapes.push(fanlight::MapObject::new(fanlight::MapShape::Rect(Rect::new(0.0, 0.0, 32.0, 32.0))));
        kind.properties.set("one_way", fanlight::CustomProperty::Bool(is_one_way));
        tileset.insert(0, kind);
        let mut map =
            TileMap::new(tileset, Grid::orthogonal(vec2(32.0, 32.0))).with_fixtures(Layers::DEFAULT);
        cells.for_each(|x| _ = map.set(ivec2(x, 0), Tile::new(0)));
        self.scene().spawn(map)
    }
}

fn ball(radius: f32) -> Fixture {
    Fixture::new(Collider::circle(Vec2::ZERO, radius))
}

fn block(side: f32) -> Fixture {
    Fixture::new(Collider::rect(square(side)))
}

#[track_caller]
fn near(actual: f32, expected: f32, within: f32) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

#[track_caller]
fn near_point(actual: Vec2, expected: Vec2, within: f32) {
    assert!(actual.distance(expected) <= within, "{actual} is not within {within} of {expected}");
}
