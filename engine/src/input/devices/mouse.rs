use fanlight_render::glam::{UVec2, Vec2, Vec3};

use super::{control::MouseButton, switches::Switches};
use crate::platform::target::RenderTarget;

/// The state of the mouse in one tick. As with [keys](super::Keyboard), exactly one tick sees each press and release.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mouse {
    buttons: Switches,
    pub(crate) wheel: i32,
    pub(crate) motion: Vec2,
    pub(crate) pointer: Option<Pointer>,
    pixel_before: Option<Vec2>,
}

/// The position of the mouse pointer. It is resolved once, so that a replay can repeat it in a window of any size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub(crate) pixel: Vec2,
    pub(crate) target: RenderTarget,
    /// The index of the view under the pointer, and the world point there.
    pub(crate) under: Option<(usize, Vec2)>,
    /// The world point for the player who has the mouse.
    pub(crate) aim: Option<Vec2>,
    /// The origin and the direction of the ray through the pointer, in a 3D dynamic split.
    pub(crate) ray: Option<[Vec3; 2]>,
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

    /// Returns the number of notches that the wheel has turned since the last tick. Away from the user is positive.
    pub fn wheel(&self) -> i32 {
        self.wheel
    }

    /// Returns how far the mouse itself has moved since the last tick, in its own counts, with y downward. It goes on
    /// when the pointer is [captured](crate::Cursor::Captured) or at the edge of the screen.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// Returns the topmost view that shows its scene under the pointer, as an index into `game.views`.
    pub fn view(&self) -> Option<usize> {
        Some(self.pointer?.under?.0)
    }

    /// Returns the world point under the pointer, in the topmost [view](Self::view) there.
    ///
    /// For a 3D view, the result is a point on the camera's picture plane. `Game3d::mouse_ray` gives the ray through
    /// it.
    pub fn world_position(&self) -> Option<Vec2> {
        Some(self.pointer?.under?.1)
    }

    /// Returns the pointer's position in its window, and that window's size, both in pixels.
    ///
    /// In a replay, both are the recorded values.
    pub fn pixel_and_window(&self) -> Option<(Vec2, UVec2)> {
        self.pointer.map(|pointer| (pointer.pixel, pointer.target.size))
    }

    /// Whether the pointer has moved within its window since the last tick.
    pub fn moved(&self) -> bool {
        self.pointer.is_some_and(|pointer| Some(pointer.pixel) != self.pixel_before)
    }

    pub(crate) fn begin_tick(&mut self) {
        self.buttons.begin_tick();
        self.wheel = 0;
        self.pixel_before = self.pointer.map(|pointer| pointer.pixel);
    }

    pub(crate) fn set(&mut self, button: MouseButton, down: bool) {
        self.buttons.set(button as u8, down);
    }
}
