//! From a window's events to ours.

use fanlight_render::glam::vec2;
use winit::{
    event::{MouseButton as Button, MouseScrollDelta, WindowEvent},
    keyboard::PhysicalKey,
    platform::modifier_supplement::KeyEventExtModifierSupplement,
};

use crate::{InputEvent, Key, MouseButton};

/// A touchpad scrolls by pixels. This many make a notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub(super) fn translate(window: usize, event: WindowEvent, mut report: impl FnMut(InputEvent)) {
    match event {
        WindowEvent::Focused(false) => report(InputEvent::FocusLost),
        // A synthetic press reports a key that was pressed for another window.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            if let (PhysicalKey::Code(code), false) = (event.physical_key, event.repeat)
                && let Some(key) = Key::from_code(code)
            {
                report(InputEvent::Key(key, event.state.is_pressed()));
            }
            // The text of Ctrl+V is a plain "v". With its modifiers it is a control character, as only a backspace should be.
            let is_chord =
                event.text_with_all_modifiers().is_some_and(|text| text.contains(char::is_control));
            if let Some(text) = event
                .text
                .as_deref()
                .filter(|&text| event.state.is_pressed() && (text == "\u{8}" || !is_chord))
            {
                report(InputEvent::Text(text.into()));
            }
        }
        WindowEvent::CursorMoved { position, .. } => {
            report(InputEvent::MouseMoved(window, vec2(position.x as f32, position.y as f32)));
        }
        WindowEvent::CursorLeft { .. } => report(InputEvent::MouseLeft),
        WindowEvent::MouseWheel { delta, .. } => report(InputEvent::Wheel(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        })),
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                Button::Left => MouseButton::Left,
                Button::Right => MouseButton::Right,
                Button::Middle => MouseButton::Middle,
                Button::Back => MouseButton::Back,
                Button::Forward => MouseButton::Forward,
                Button::Other(_) => return,
            };
            report(InputEvent::MouseButton(button, state.is_pressed()));
        }
        _ => {}
    }
}
