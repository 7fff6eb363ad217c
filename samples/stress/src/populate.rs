//! Builds a scenario out of ordinary objects.

use fanlight::prelude::*;

use crate::scenario::{SPRITE, Scenario, Start, bounce, disc_pixel};

/// A sprite that keeps its own position.
struct Dot {
    texture: Texture,
    center: Vec2,
    velocity: Vec2,
    world_side: f32,
    tint: Color,
}

impl GameObject for Dot {
    fn update(&mut self, dt: f32) {
        bounce(&mut self.center, &mut self.velocity, self.world_side, dt);
    }

    fn draw(&self, list: &mut DrawList) {
        list.sprite_with(&self.texture, self.center, &SpriteStyle::new().with_tint(self.tint));
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(self.center, Vec2::splat(SPRITE))
    }
}

/// Fills `game` with the scenario's objects and views: as [`Dot`]s, or as stock sprites moved by `nodes`.
pub(crate) fn populate(game: &mut Game, scenario: Scenario, nodes: bool) -> SetupResult {
    let texture = Texture::new(Image::from_fn(UVec2::splat(SPRITE as u32), disc_pixel)?)?;
    if nodes {
        spawn_sprites(game, scenario, &texture);
    } else {
        spawn_dots(&mut game.scene, scenario, &texture);
    }

    game.layout = Layout::Grid { columns: scenario.grid, rows: scenario.grid };
    game.views.resize_with(scenario.grid.pow(2) as usize, View::default);
    game.add_step(Phase::Late, move |game| {
        let tick = game.ticks();
        for (index, view) in game.views.iter_mut().enumerate() {
            view.camera.center = scenario.camera(index, tick);
        }
    });
    Ok(())
}

fn spawn_dots(scene: &mut Scene, scenario: Scenario, texture: &Texture) {
    for Start { center, velocity, tint } in (0..scenario.objects).map(|index| scenario.start(index)) {
        let (texture, world_side) = (texture.clone(), scenario.side);
        let dot =
            scene.spawn(Dot { texture, center, velocity: velocity.unwrap_or_default(), world_side, tint });
        if velocity.is_none() {
            scene.sleep(dot);
        }
    }
}

fn spawn_sprites(game: &mut Game, scenario: Scenario, texture: &Texture) {
    let mut movers = Vec::new();
    for Start { center, velocity, tint } in (0..scenario.objects).map(|index| scenario.start(index)) {
        let node = game.scene.spawn_node(center);
        let sprite = Sprite::new(texture.clone()).with_style(SpriteStyle::new().with_tint(tint));
        let sprite = game.scene.attach(node, sprite).expect("the node is new");
        match velocity {
            Some(velocity) => movers.push((node, velocity)),
            None => game.scene.sleep(sprite),
        }
    }
    game.add_step(Phase::Step, move |game| {
        let dt = game.scene.dt();
        for (node, velocity) in &mut movers {
            let mut node = game.scene.node_mut(*node).expect("nothing is destroyed");
            let mut center = node.as_ref().position();
            bounce(&mut center, velocity, scenario.side, dt);
            node.set_position(center);
        }
    });
}
