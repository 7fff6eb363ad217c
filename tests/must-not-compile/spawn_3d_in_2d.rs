use fanlight::{d3::*, prelude::*};

struct Coin;

impl Component<Space3d> for Coin {}

fn spawn(scene: &mut Scene, model: Model) {
    scene.spawn(model);
    scene.spawn(Coin);
}

fn main() {}
