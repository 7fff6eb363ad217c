//! The panes that show a 2D file, and their controls.

use std::f32::consts::TAU;

use fanlight::{Keyboard, Mouse, prelude::*};

/// How fast the arrow keys pan, in pixels a second.
const PAN_SPEED: f32 = 700.0;
/// The factor by which one notch of the mouse wheel zooms.
pub(crate) const ZOOM_STEP: f32 = 1.25;

/// Opens `count` panes, and adds the step that moves their cameras. The first pane shows all of `area`, and each other
/// pane shows a part of it from closer.
pub(crate) fn open(
    game: &mut Game,
    count: usize,
    window: UVec2,
    area: Rect,
    background: Color,
    title: String,
) {
    game.layout = Layout::auto().with_dividers(3.0, Color::BLACK);
    let home = |(index, pane): (usize, PixelRect)| {
        let fitting = (pane.size().as_vec2() * 0.9 / area.size().max(Vec2::ONE)).min_element();
        let (zoom, aside) = match index {
            0 => (fitting, Vec2::ZERO),
            _ => {
                (fitting * 4.0, Vec2::from_angle(TAU * index as f32 / (count - 1) as f32) * area.size() * 0.2)
            }
        };
        // A whole-number zoom keeps the pixels of pixel art all one size.
        Camera::at(area.center() + aside).with_zoom(if zoom > 1.0 { zoom.floor() } else { zoom })
    };
    let homes = Vec::from_iter(game.layout.panes(count, window).into_iter().enumerate().map(home));

    for &camera in &homes {
        let title = title.clone();
        game.views.push(
            View::new(camera)
                .with_background(background)
                .with_hud(move |scene, list| caption(scene, list, &title)),
        );
    }

    let mut controls = Controls { homes, drag: Drag::default() };
    game.add_step(Phase::Step, move |game| controls.step(game));
}

fn caption(scene: &Scene, list: &mut DrawList, title: &str) {
    let mut text = format!("{title}  {:.0}%", list.view().camera.zoom * 100.0);
    if let Some((_, sprite)) = scene.iter::<AnimatedSprite>().next() {
        text += &format!("  frame {}  {}", sprite.frame(), sprite.clip().unwrap_or_default());
    }

    write_caption(list, &text);
}

pub(crate) fn write_caption(list: &mut DrawList, text: &str) {
    list.text_with(
        text,
        vec2(10.0, 8.0),
        &TextStyle::new(15.0, Color::WHITE).with_outline(2.0, Color::BLACK),
    );
}

/// The state of dragging with the mouse.
#[derive(Default)]
pub(crate) struct Drag {
    /// The index of the pane that is being dragged, or that the pointer was last over.
    pub(crate) pane: usize,
    /// The pointer's position in the last tick, while a drag is on.
    pixel: Option<Vec2>,
}

impl Drag {
    /// Follows the mouse for one tick. During a drag, returns the offset in pixels from the pointer to where it was a
    /// tick ago, and otherwise zero.
    pub(crate) fn update(&mut self, mouse: &Mouse) -> Vec2 {
        if self.pixel.is_none() {
            self.pane = mouse.view().unwrap_or(self.pane);
        }

        let pixel =
            mouse.pixel_and_window().map(|(pixel, _)| pixel).filter(|_| mouse.is_down(MouseButton::Left));
        let before = self.pixel;
        self.pixel = pixel;
        before.zip(pixel).map_or(Vec2::ZERO, |(from, to)| from - to)
    }
}

/// Returns the number of steps to zoom in by in this tick. A negative number zooms out.
pub(crate) fn notches(mouse: &Mouse, keys: &Keyboard) -> i32 {
    mouse.wheel() + i32::from(keys.pressed(Key::Equal)) - i32::from(keys.pressed(Key::Minus))
}

struct Controls {
    /// The camera that each pane starts with, and that the Home key restores.
    homes: Vec<Camera>,
    drag: Drag,
}

impl Controls {
    fn step(&mut self, game: &mut Game) {
        let mouse = *game.scene.mouse();
        let keys = game.scene.keyboard();
        let dragged = self.drag.update(&mouse);
        let notches = notches(&mouse, keys);

        let camera = &mut game.views[self.drag.pane].camera;
        let zoom = if notches == 0 {
            camera.zoom
        } else {
            (camera.zoom * ZOOM_STEP.powi(notches)).clamp(0.01, 256.0)
        };

        // The wheel zooms about the pointer, and the keys zoom about the center.
        let pivot = mouse
            .world_position()
            .filter(|_| mouse.wheel() != 0 && mouse.view() == Some(self.drag.pane))
            .unwrap_or(camera.center);
        let arrows =
            keys.direction([Key::Up, Key::Left, Key::Down, Key::Right]) * PAN_SPEED * game.scene.dt();
        camera.center = pivot + (camera.center - pivot) * (camera.zoom / zoom) + (dragged + arrows) / zoom;
        camera.zoom = zoom;

        if keys.pressed(Key::Home) {
            *camera = self.homes[self.drag.pane];
        }
        if keys.pressed(Key::Escape) {
            game.quit();
        } else if keys.pressed(Key::Tab) {
            for (_, sprite) in game.scene.iter_mut::<AnimatedSprite>() {
                play_next_clip(sprite);
            }
        }
    }
}

/// Plays the sprite's next clip by name, or the whole timeline after the last clip.
fn play_next_clip(sprite: &mut AnimatedSprite) {
    let sheet = sprite.sheet().clone();
    match sheet.clips.keys().find(|name| Some(name.as_str()) > sprite.clip()) {
        Some(name) => sprite.play(name).expect("it is one of the sheet's"),
        None => *sprite = AnimatedSprite::new(sheet),
    }
}
