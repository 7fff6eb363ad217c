//! Objects and helpers that several suites use.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{Mutex, Once},
};

use fanlight::{prelude::*, render::Backend, testing::Headless};
use proptest::test_runner::{Config, RngSeed};

#[cfg(target_os = "linux")]
pub(crate) const BACKENDS: &[Backend] = &[Backend::Vulkan, Backend::Gl];
#[cfg(not(target_os = "linux"))]
pub(crate) const BACKENDS: &[Backend] = &[Backend::Auto];

pub(crate) fn golden_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("golden").join(name)
}

/// A property test configuration that gives the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn headless(configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    configure(&mut options);
    Headless::new(&options)
}

pub(crate) fn with_threads(threads: usize) -> Headless {
    headless(|options| options.threads = NonZeroUsize::new(threads))
}

pub(crate) fn square(side: f32) -> Rect {
    Rect::from_center_size(Vec2::ZERO, Vec2::splat(side))
}

pub(crate) fn texture(size: UVec2, pixel: impl FnMut(u32, u32) -> Color) -> Texture {
    Texture::new(Image::from_fn(size, pixel).unwrap())
}

/// Opaque, with no two neighbors alike.
pub(crate) fn noise(x: u32, y: u32) -> Color {
    Color::hex((x * 7919 + y + 1).wrapping_mul(0x9e37_79b9) >> 8)
}

/// An object that is only its bounds and a closure.
pub(crate) struct Sketch<F>(pub(crate) Rect, pub(crate) F);

impl<F: Fn(&mut DrawList) + Send + Sync + 'static> GameObject for Sketch<F> {
    fn draw(&self, list: &mut DrawList) {
        self.1(list);
    }
    fn bounds(&self) -> Rect {
        self.0
    }
}

/// A rectangle whose color is its number.
pub(crate) struct Block {
    pub(crate) rect: Rect,
    pub(crate) number: u32,
}

impl GameObject for Block {
    fn draw(&self, list: &mut DrawList) {
        list.rect(self.rect, Color::hex(self.number));
    }
    fn bounds(&self) -> Rect {
        self.rect
    }
}

pub(crate) fn block(number: u32) -> Block {
    Block { rect: square(10.0), number }
}

/// The numbers of the blocks that each view paints, in order.
pub(crate) fn painted_numbers(test: &mut Headless) -> Vec<Vec<u32>> {
    let number = |Color { r, g, b, .. }| u32::from_be_bytes([0, r, g, b]);
    test.draw()
        .unwrap()
        .iter()
        .map(|view| view.commands().map(|command| number(command.color)).collect())
        .collect()
}

/// The engine's warnings so far, in any test, that mention `text`. Call it once first to start listening.
pub(crate) fn warnings_about(text: &str) -> Vec<String> {
    static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());
    static INSTALL: Once = Once::new();
    struct Listener;
    impl log::Log for Listener {
        fn enabled(&self, _: &log::Metadata) -> bool {
            true
        }
        fn log(&self, record: &log::Record) {
            LINES.lock().unwrap().push(record.args().to_string());
        }
        fn flush(&self) {}
    }
    INSTALL.call_once(|| {
        log::set_logger(&Listener).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
    LINES.lock().unwrap().iter().filter(|line| line.contains(text)).cloned().collect()
}

/// An object that draws any kind of command, and that moves, turns, grows, sleeps and is replaced.
struct Critter {
    shape: usize,
    texture: Texture,
    color: Color,
    velocity: Vec2,
    age: f32,
    lifetime: f32,
}

impl Critter {
    fn spawn(scene: &mut Scene, texture: &Texture) {
        let rng = scene.rng();
        let shape = rng.index(7);
        let z = rng.index(3) as i16;
        let asleep = rng.chance(0.3);
        let critter = Self {
            shape,
            texture: texture.clone(),
            color: Color::hex(rng.bits() as u32 | 0x404040).faded(0.8),
            velocity: rng.direction() * rng.range(0.0..900.0),
            age: 0.0,
            lifetime: rng.range(0.05..1.5),
        };
        let place = Transform::at(rng.direction() * rng.range(0.0..400.0))
            .with_rotation(if rng.chance(0.5) { rng.range(0.0..6.0) } else { 0.0 })
            .with_scale(if rng.chance(0.3) {
                vec2(rng.range(-2.0..2.0), rng.range(0.5..2.0))
            } else {
                Vec2::ONE
            });
        let critter = scene.spawn_at(place, critter);
        scene.node_mut(critter).unwrap().set_z(z);
        if asleep {
            scene.sleep(critter);
        }
    }

    fn radius(&self) -> f32 {
        12.0 + 6.0 * (self.age * 20.0).sin()
    }
}

impl GameObject for Critter {
    fn tick(&mut self, context: &mut Context) {
        let step = self.velocity * context.dt();
        let rotation = context.this().rotation();
        context.this_mut().translate(step).set_rotation(rotation * 1.02);
        if self.age > self.lifetime {
            context.destroy_this();
            Self::spawn(context, &self.texture);
        }
    }

    fn update(&mut self, dt: f32) {
        self.age += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        let radius = self.radius();
        let bounds = self.bounds();
        match self.shape {
            0 => list.sprite_with(&self.texture, Vec2::ZERO, &SpriteStyle::new().with_size(bounds.size())),
            1 => list.circle(Vec2::ZERO, radius + 3.0 * list.units_per_pixel(), self.color),
            2 => {
                list.polygon(&[bounds.min, vec2(radius, 0.0), vec2(-radius, radius), Vec2::ZERO], self.color)
            }
            3 => {
                list.rect(bounds, self.color);
                list.set_z(-1);
                list.set_blend(BlendMode::Multiply);
                list.rounded_rect(bounds, 4.0, Color::GRAY);
            }
            4 => {
                list.clip(bounds);
                list.set_blend(BlendMode::Additive);
                list.line(bounds.min * 9.0, bounds.max * 9.0, 5.0, self.color);
            }
            5 => {
                let at = list.to_screen(Vec2::ZERO);
                let label = format!("{}", list.view().index);
                list.screen_space();
                list.set_z(9);
                list.text_with(&label, at, &TextStyle::new(14.0, self.color).centered());
            }
            _ => list.rect(bounds, Paint::outline(2.0, self.color)),
        }
    }

    fn bounds(&self) -> Rect {
        square(2.0 * self.radius())
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated([0.0, 3.0, 0.0, 0.0, 0.0, 12.0, 0.0][self.shape] * units_per_pixel)
    }
}

/// A busy scene under cameras that pan, zoom and turn. Odd views snap to pixels.
pub(crate) fn fill_with_critters(game: &mut Game, critters: usize, views: usize) {
    let texture =
        texture(uvec2(4, 4), |x, y| Color::rgba(x as u8 * 80, y as u8 * 80, 200, 255 - x as u8 * 40));
    for index in 0..critters {
        Critter::spawn(&mut game.scene, &texture);
        if index % 10 == 0 {
            let position = game.scene.rng().direction() * 150.0;
            game.scene.spawn_at(position, block(0x336699));
        }
    }
    let hud = |scene: &Scene, list: &mut DrawList| {
        list.text(&scene.len().to_string(), Vec2::ONE, 10.0, Color::WHITE)
    };
    game.views =
        (0..views).map(|_| View::default().with_background(Color::hex(0x102030)).with_hud(hud)).collect();
    game.add_step(Phase::Late, |game| {
        let time = game.ticks() as f32;
        for (index, view) in game.views.iter_mut().enumerate() {
            let phase = index as f32 * 1.7 + time * 0.11;
            view.camera = Camera::at(Vec2::from_angle(phase) * 120.0)
                .with_zoom(2f32.powf(1.5 * (phase * 1.3).sin()))
                .with_rotation(if index % 3 == 2 { phase } else { 0.0 })
                .with_pixel_snap(index % 2 == 1);
        }
    });
}
