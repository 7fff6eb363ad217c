//! Builds a scenario out of ordinary objects.

use std::{collections::VecDeque, error::Error, f32::consts::TAU};

use fanlight::{AssetSource, Assets, prelude::*};

use crate::{
    horde,
    objects::{Dot, Drift, Padded, Spin},
    scenario::{Form, SPRITE, Scenario, Start, disc_pixel},
    tiles,
};

/// For each level of a subtree, the number of nodes, and the distance from each node to its parent.
const TREE_LEVELS: [(u32, f32); 4] = [(1, 0.0), (3, 40.0), (12, 24.0), (84, 14.0)];
const REPLACED_EACH_TICK: u32 = 2000;
const WOKEN_EACH_SECOND: u64 = 5000;
const MIXED_TEXTURES: u32 = 256;

/// The ways in which any 2D scene can be changed.
#[derive(Clone, Copy, Default, PartialEq, clap::Args)]
pub(crate) struct Variant {
    /// Use stock sprites, placed and moved by their nodes' transforms
    #[arg(long)]
    pub(crate) nodes: bool,
    /// Leave the sprites that never move awake
    #[arg(long)]
    awake: bool,
    /// Add this many nodes that hold nothing
    #[arg(long, value_name = "N", default_value = "0")]
    empty_nodes: u32,
    /// Share the screen by a dynamic split, at the same scale, in place of the grid
    #[arg(long)]
    dynamic: bool,
}

struct Spawner {
    scenario: Scenario,
    /// The textures, which the sprites use in turn.
    textures: Vec<Texture>,
    variant: Variant,
}

impl Spawner {
    fn spawn(&self, scene: &mut Scene, index: u32) -> ObjectId {
        let Start { center, velocity, tint } = self.scenario.start(index);
        let world_side = self.scenario.side;
        let object = if self.variant.nodes {
            let sprite = scene.spawn_at(center, self.sprite(index));
            if let Some(velocity) = velocity {
                scene.attach(sprite, Drift { velocity, world_side });
            }

            sprite.id()
        } else {
            let texture = self.texture(index);
            let velocity = velocity.unwrap_or_default();
            let dot = Dot { texture, center, velocity, world_side, tint };
            if self.scenario.form == Form::Zoom {
                scene.spawn(Padded(dot)).id()
            } else {
                scene.spawn(dot).id()
            }
        };
        if velocity.is_none() && !self.variant.awake {
            scene.sleep(object);
        }
        object
    }

    /// Spawns the sprites from number `first` on as one subtree.
    fn spawn_tree(&self, scene: &mut Scene, first: u32) {
        let Start { center, velocity, .. } = self.scenario.start(first);
        let top = scene.spawn_at(center, self.sprite(first));
        scene.attach(top, Spin { radians_per_second: velocity.unwrap_or_default().x / 30.0 });
        self.spawn_branches(scene, top, 1, &mut (first + 1));
    }

    fn spawn_branches(&self, scene: &mut Scene, parent: Handle<Sprite>, level: usize, next: &mut u32) {
        let Some(&(count, distance)) = TREE_LEVELS.get(level) else { return };
        let children = count / TREE_LEVELS[level - 1].0;
        for child in 0..children {
            let angle = TAU * child as f32 / children as f32;
            let place = Transform::at(Vec2::from_angle(angle) * distance).with_rotation(angle);
            let child = scene.spawn_under(parent, place, self.sprite(*next)).expect("the parent is new");
            *next += 1;
            self.spawn_branches(scene, child, level + 1, next);
        }
    }

    fn texture(&self, index: u32) -> Texture {
        self.textures[index as usize % self.textures.len()].clone()
    }

    fn sprite(&self, index: u32) -> Sprite {
        Sprite::new(self.texture(index))
            .with_style(SpriteStyle::new().with_tint(self.scenario.start(index).tint))
    }
}

/// Returns a step that wakes the sprites that have slept longest, and puts to sleep as many that have moved longest.
fn start_and_stop(scenario: Scenario, objects: Vec<ObjectId>) -> impl FnMut(&mut Game) {
    let (mut moving, mut asleep): (VecDeque<_>, VecDeque<_>) =
        (0..scenario.objects).partition(|&index| scenario.start(index).velocity.is_some());
    move |game| {
        let [before, now] = [0, 1].map(|later| (game.ticks() + later) * WOKEN_EACH_SECOND / 60);
        for _ in before..now {
            let Some((stops, starts)) = moving.pop_front().zip(asleep.pop_front()) else { return };
            if let Some(dot) = game.scene.get_as_mut::<Dot>(objects[starts as usize]) {
                dot.velocity = Scenario::velocity(starts);
            }

            game.scene.sleep(objects[stops as usize]);
            moving.push_back(starts);
            asleep.push_back(stops);
        }
    }
}

/// Saves `image` to many files, and loads each as a texture of its own.
fn load_copies(assets: &Assets, image: &Image) -> Result<Vec<Texture>, Box<dyn Error + Send + Sync>> {
    let folder = tempfile::tempdir()?;
    assets.mount(AssetSource::folder(folder.path()));
    let copy = |name: String| {
        image.save_png(folder.path().join(&name))?;
        Ok(assets.load(&name)?)
    };
    (0..MIXED_TEXTURES).map(|index| format!("{index}.png")).map(copy).collect()
}

/// Fills `game` with the scenario's objects and views.
pub(crate) fn populate(game: &mut Game, scenario: Scenario, variant: Variant) -> GameResult {
    let Variant { empty_nodes, dynamic, .. } = variant;
    let disc = Image::from_fn(UVec2::splat(SPRITE as u32), disc_pixel)?;
    let textures = if scenario.form == Form::Mixed {
        load_copies(&game.assets, &disc)?
    } else {
        vec![Texture::new(disc)]
    };

    let spawner = Spawner { scenario, textures, variant };
    let scene = &mut game.scene;
    let all = 0..scenario.objects;
    match scenario.form {
        Form::Tiles => {
            for layer in all {
                scene.spawn(tiles::layer(layer, scenario.side)?);
            }
        }
        Form::Flat | Form::Mixed | Form::Zoom | Form::City | Form::Troupe | Form::Hills | Form::Walkers => {
            for index in all {
                spawner.spawn(scene, index);
            }
        }
        Form::Horde => horde::populate(game, scenario)?,
        Form::Wake => {
            let objects = all.map(|index| spawner.spawn(scene, index)).collect();
            game.add_step(Phase::Step, start_and_stop(scenario, objects));
        }
        Form::Particles => {
            let sparks = Particles {
                // The rate is so high that each particle that dies is replaced in the next tick.
                rate: scenario.objects as f32 * 60.0,
                capacity: scenario.objects as usize,
                lifetime: 0.5..2.0,
                area: Vec2::splat(scenario.side),
                speed: 0.0..60.0,
                size: [SPRITE, 0.0].into(),
                ..Particles::default()
            };
            scene.spawn_at(Vec2::splat(scenario.side * 0.5), Emitter::new(sparks));
        }
        Form::Tree => {
            let size: u32 = TREE_LEVELS.iter().map(|(count, _)| count).sum();
            for first in all.step_by(size as usize) {
                spawner.spawn_tree(scene, first);
            }
        }
        Form::Churn => {
            let mut living: VecDeque<_> = all.map(|index| spawner.spawn(scene, index)).collect();
            let mut next = scenario.objects;
            game.add_step(Phase::Step, move |game| {
                for _ in 0..REPLACED_EACH_TICK {
                    if let Some(oldest) = living.pop_front() {
                        game.scene.destroy(oldest);
                    }

                    living.push_back(spawner.spawn(&mut game.scene, next));
                    next = next.wrapping_add(1);
                }
            });
        }
    }

    for index in 0..empty_nodes {
        game.scene.spawn_node(scenario.start(index).center);
    }

    game.layout = if dynamic {
        Layout::dynamic(Options::default().size.as_vec2())
    } else {
        Layout::grid(scenario.grid, scenario.grid)
    };
    game.views.resize_with(scenario.grid.pow(2) as usize, View::default);
    game.add_step(Phase::Late, move |game| {
        let tick = game.ticks();
        for (index, view) in game.views.iter_mut().enumerate() {
            view.camera.center = scenario.camera(index, tick);
            view.camera.zoom = scenario.zoom(tick);
        }
    });
    Ok(())
}
