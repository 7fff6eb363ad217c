use fanlight_render::glam::{UVec2, Vec2};

use super::{control::MouseButton, switches::Switches};
use crate::platform::target::RenderTarget;

/// The mouse as one tick sees it. Its buttons behave as [keys](super::Keyboard) do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    buttons: Switches,
    pub(crate) wheel: i32,
    pub(crate) pointer: Option<Pointer>,
    pixel_before: Option<Vec2>,
}

/// Where the mouse is, worked out once so that a replay can repeat it in a window of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub(crate) pixel: Vec2,
    pub(crate) target: RenderTarget,
    /// The view under it, and the world point there.
    pub(crate) under: Option<(usize, Vec2)>,
    /// The world point for the player who has the mouse.
    pub(crate) aim: Option<Vec2>,
}

impl Mouse {
    /// Whether `button` is held during this tick.
    pub fn is_down(&self, button: MouseButton) -> bool {
        self.buttons.is_down(button as u8)
    }

    /// Whether `button` went down since the last tick.
    pub fn pressed(&self, button: MouseButton) -> bool {
        self.buttons.pressed(button as u8)
    }

    /// Whether `button` came up since the last tick.
    pub fn released(&self, button: MouseButton) -> bool {
        self.buttons.released(button as u8)
    }

    /// How many notches the wheel has turned since the last tick, away from the user.
    pub fn wheel(&self) -> i32 {
        self.wheel
    }

    /// The topmost view that shows its scene under the pointer, as an index into `game.views`.
    pub fn view(&self) -> Option<usize> {
        Some(self.pointer?.under?.0)
    }

    /// The point of that view's world. In a 3D view it is the camera's picture point, which `Game3d::mouse_ray` makes a ray of.
    pub fn world_position(&self) -> Option<Vec2> {
        Some(self.pointer?.under?.1)
    }

    /// The pointer's place in its window, and that window's size, in pixels. In a replay both are as they
    /// were recorded.
    pub fn pixel_and_window(&self) -> Option<(Vec2, UVec2)> {
        self.pointer.map(|pointer| (pointer.pixel, pointer.target.size))
    }

    /// Whether the pointer has moved within its window since the last tick.
    pub fn moved(&self) -> bool {
        self.pointer.is_some_and(|pointer| Some(pointer.pixel) != self.pixel_before)
    }

    pub(crate) fn begin_tick(&mut self) {
        self.buttons.begin_tick();
        (self.wheel, self.pixel_before) = (0, self.pointer.map(|pointer| pointer.pixel));
    }

    pub(crate) fn set(&mut self, button: MouseButton, down: bool) {
        self.buttons.set(button as u8, down);
    }
}
