use fanlight::prelude::*;

struct Coin;

impl Component for Coin {}

fn coins(scene: &Scene) -> usize {
    scene.query::<Coin>().at(Vec2::ZERO).len()
}

fn main() {}
