//! Real pixels, on each back end. With no adapter these fail, and say what to install.

mod atlas;
mod content;
mod couch;
mod drawing;
mod effects;
mod faults;
mod lights;
mod materials;
mod meshes;
mod scenes;
mod textures;
mod views;
mod warm_up;

use std::sync::{Arc, Mutex};

use fanlight::{prelude::*, testing::Headless};

use crate::support::{BACKENDS, headless};

/// Runs `check` on a new game for each back end.
fn on_each_backend(size: UVec2, check: impl Fn(Screen)) {
    for &backend in BACKENDS {
        println!("on {backend}");
        check(Screen(headless(|options| (options.gpu.backend, options.size) = (backend, size))));
    }
}

struct Screen(Headless);

impl Screen {
    fn game(&mut self) -> &mut Game {
        self.0.game_mut()
    }

    #[track_caller]
    fn shot(&mut self) -> Image {
        self.0.screenshot().unwrap_or_else(|error| panic!("{error}"))
    }

    /// The picture that `draw` makes in screen space.
    fn sketch(&mut self, background: Color, draw: impl FnOnce(&mut DrawList) + Send + 'static) -> Image {
        let draw = Arc::new(Mutex::new(Some(draw)));
        let hud = move |_: &Scene, list: &mut DrawList| draw.lock().unwrap().take().unwrap()(list);
        self.game().views = vec![View::default().with_background(background).with_hud(hud)];
        self.shot()
    }
}

/// How many pixels' worth of red an image holds.
fn ink(image: &Image) -> f32 {
    image.pixels().iter().map(|pixel| f32::from(pixel.r) / 255.0).sum()
}

/// Each pixel's center with its color.
fn centers(image: &Image) -> impl Iterator<Item = (Vec2, Color)> {
    let width = image.size().x;
    (0..)
        .zip(image.pixels())
        .map(move |(index, &color)| (uvec2(index % width, index / width).as_vec2() + 0.5, color))
}

/// The box around the centers of the pixels that have any red.
fn inked_area(image: &Image) -> Rect {
    Rect::around(centers(image).filter(|(_, color)| color.r > 0).map(|(center, _)| center)).unwrap()
}

#[track_caller]
fn assert_near(actual: Color, expected: Color) {
    let close = actual.to_array().into_iter().zip(expected.to_array()).all(|(a, b)| a.abs_diff(b) <= 1);
    assert!(close, "{actual:?} is not {expected:?}");
}
