use fanlight::{d3::*, prelude::*};

struct Coin;

impl Component for Coin {}

fn spawn(scene: &mut Scene3d, sprite: Sprite) {
    scene.spawn(sprite);
    scene.spawn(Coin);
}

fn main() {}
