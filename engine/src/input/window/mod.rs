//! Translates winit's keyboard and mouse events into [`InputEvent`]s. This folder may use `devices`.

mod held_keys;
mod key_labels;

use fanlight_render::glam::vec2;
#[cfg(not(target_family = "wasm"))]
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::{
    event::{Ime, KeyEvent, MouseButton as Button, MouseScrollDelta, RawKeyEvent, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::{Key as LogicalKey, ModifiersState, NamedKey, PhysicalKey},
};

use self::{held_keys::HeldKeys, key_labels::KeyLabels};
use super::devices::{InputEvent, Key, MouseButton};

/// A touchpad scrolls by pixels. This many make a notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub(crate) struct WindowInput {
    keys: HeldKeys,
    labels: KeyLabels,
    modifiers: ModifiersState,
}

impl WindowInput {
    /// Creates the translator, and reports the names of the keys in the user's layout.
    pub(crate) fn new(event_loop: &ActiveEventLoop, report: impl FnOnce(InputEvent)) -> Self {
        let labels = KeyLabels::new(event_loop);
        report(labels.to_event());
        Self { keys: HeldKeys::new(cfg!(windows)), labels, modifiers: ModifiersState::empty() }
    }

    pub(crate) fn translate(
        &mut self,
        window: usize,
        event: WindowEvent,
        mut report: impl FnMut(InputEvent),
    ) {
        match event {
            WindowEvent::Focused(false) => {
                self.keys.release_all();
                report(InputEvent::FocusLost);
            }
            WindowEvent::Ime(Ime::Commit(text)) => report(InputEvent::Text(text)),
            WindowEvent::Ime(Ime::Preedit(text, _)) => report(InputEvent::Composing(text)),
            WindowEvent::Ime(Ime::Disabled) => report(InputEvent::Composing(String::new())),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),

            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.translate_key(&event, report)
            }
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                if let Some(key) = key_of(event.physical_key) {
                    self.keys.note_already_down(key);
                }
            }
            other => translate_mouse(window, &other, report),
        }
    }

    pub(crate) fn translate_raw(&mut self, event: &RawKeyEvent) -> Option<InputEvent> {
        self.keys.in_raw_input(key_of(event.physical_key)?, event.state.is_pressed())
    }

    /// Whether `event` is a press of F11, or of Enter with Alt.
    pub(crate) fn asks_for_fullscreen(&self, event: &KeyEvent) -> bool {
        let key = key_of(event.physical_key).filter(|_| event.state.is_pressed());
        key == Some(Key::F11) || (key == Some(Key::Enter) && self.modifiers.alt_key())
    }

    fn translate_key(&mut self, event: &KeyEvent, mut report: impl FnMut(InputEvent)) {
        let is_down = event.state.is_pressed();
        // Windows also reports the presses that an input method has taken for itself.
        if is_down && event.logical_key == LogicalKey::Named(NamedKey::Process) {
            return;
        }

        if let Some(key) = key_of(event.physical_key) {
            if let Some(labels) =
                self.plain_character(event).and_then(|character| self.labels.observe(key, character))
            {
                report(labels);
            }
            if let Some(change) = self.keys.in_window(key, is_down, event.repeat) {
                report(change);
            }
        }

        let is_typed = |text: &&str| is_down && (*text == "\u{8}" || !self.is_shortcut(event));
        // In a browser, winit gives Backspace no text.
        let backspace = (event.logical_key == LogicalKey::Named(NamedKey::Backspace)).then_some("\u{8}");
        if let Some(text) = event.text.as_deref().or(backspace).filter(is_typed) {
            report(InputEvent::Text(text.into()));
        }
    }

    /// Returns the character that the key types with no modifier. A browser tells that only while none is held.
    fn plain_character(&self, event: &KeyEvent) -> Option<char> {
        let key = cfg_select! {
            target_family = "wasm" => { self.modifiers.is_empty().then(|| event.logical_key.clone())? }
            _ => { event.key_without_modifiers() }
        };
        match key {
            LogicalKey::Character(text) => text.parse().ok(),
            LogicalKey::Dead(accent) => accent,
            _ => None,
        }
    }

    /// Whether the modifiers that are held make a key a shortcut, which types nothing.
    #[cfg_attr(unix, expect(unused_variables, reason = "only Windows and browsers report AltGr as two keys"))]
    fn is_shortcut(&self, event: &KeyEvent) -> bool {
        match (self.modifiers.control_key(), self.modifiers.alt_key()) {
            _ if self.modifiers.super_key() => true,
            // Windows takes the two together for AltGr, and Option types characters on macOS.
            (true, true) => cfg_select! {
                windows => { event.text_with_all_modifiers().is_none_or(|text| text.contains(char::is_control)) }
                target_family = "wasm" => { event.text.as_ref().is_none_or(|text| text.chars().all(|it| it.is_ascii_alphanumeric())) }
                _ => { true }
            },
            (false, true) => !cfg!(target_os = "macos"),
            (has_control, false) => has_control,
        }
    }
}

fn key_of(key: PhysicalKey) -> Option<Key> {
    if let PhysicalKey::Code(code) = key { Key::from_code(code) } else { None }
}

fn translate_mouse(window: usize, event: &WindowEvent, mut report: impl FnMut(InputEvent)) {
    match *event {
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
