//! Queues the events of all devices, and hands them to ticks.

use std::{collections::BTreeMap, mem};

use fanlight_render::glam::Vec2;

use super::{
    control::{Control, PadFamily},
    event::{InputEvent, PadId},
    key::Key,
};

/// An analog control is down from `PRESS` until it falls below `RELEASE`. The gap keeps a control that is held halfway
/// from chattering.
const PRESS: f32 = 0.55;
const RELEASE: f32 = 0.45;
/// The most bytes of text that wait for one tick.
const MOST_TEXT: usize = 4096;

/// A control of a gamepad, or with `None` of the keyboard or mouse.
pub(crate) type ControlSource = (Option<PadId>, Control);

/// A window and a pixel of it, if the pointer is in one.
type PointerPosition = Option<(usize, Vec2)>;

#[derive(Clone, Copy, Debug, Default)]
struct ControlLevel {
    value: f32,
    down: bool,
    /// Whether the control reads as untouched until it is released.
    muted: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Devices {
    /// The changes that no tick has seen yet, each with where the pointer was.
    queue: Vec<(ControlSource, f32, PointerPosition)>,
    levels: BTreeMap<ControlSource, ControlLevel>,
    pads: BTreeMap<PadId, PadFamily>,
    unplugged: Vec<PadId>,
    text: String,
    /// The text that an input method is composing.
    pub(crate) composition: String,
    key_labels: Option<Vec<(Key, char)>>,
    wheel: f32,
    /// The mouse's motion that no tick has had yet.
    motion: Vec2,
    pointer: PointerPosition,
}

/// The device input that is new in one tick.
pub(crate) struct TickEvents {
    /// The controls that went down or came up, in order.
    pub(crate) edges: Vec<(ControlSource, bool)>,
    pub(crate) unplugged: Vec<PadId>,
    pub(crate) text: String,
    /// The keyboard's layout, if it has changed.
    pub(crate) key_labels: Option<Vec<(Key, char)>>,
    pub(crate) wheel: i32,
    /// The mouse's motion, in whole counts.
    pub(crate) motion: [i16; 2],
    /// The pointer's position. In a tick that has a click, this is the position of the click.
    pub(crate) pointer: PointerPosition,
}

impl Devices {
    pub(crate) fn push(&mut self, event: InputEvent) {
        match event {
            InputEvent::Key(key, down) => self.enqueue((None, Control::Key(key)), down.into()),
            InputEvent::MouseButton(button, down) => {
                self.enqueue((None, Control::Mouse(button)), down.into())
            }
            InputEvent::Pad(pad, part, value) if self.pads.contains_key(&pad) && value.is_finite() => {
                self.enqueue((Some(pad), Control::Pad(part)), value.clamp(0.0, 1.0));
            }
            InputEvent::Text(text) if self.text.len() + text.len() <= MOST_TEXT => {
                self.text.extend(
                    text.chars().filter(|&character| !character.is_control() || character == '\u{8}'),
                );
            }
            InputEvent::MouseMoved(window, pixel) if pixel.is_finite() => {
                self.pointer = Some((window, pixel))
            }
            InputEvent::Composing(text) => {
                self.composition =
                    text.chars().filter(|character| !character.is_control()).take(MOST_TEXT).collect();
            }
            InputEvent::KeyLabels(labels) => self.key_labels = Some(labels),
            InputEvent::MouseMotion(counts) if (self.motion + counts).is_finite() => self.motion += counts,
            InputEvent::MouseLeft => self.pointer = None,
            InputEvent::Wheel(notches) if notches.is_finite() => self.wheel += notches,
            InputEvent::FocusLost => {
                let touched = self.levels.keys().chain(self.queue.iter().map(|(source, ..)| source));
                let releases: Vec<_> =
                    touched.filter(|(pad, _)| pad.is_none()).map(|&source| (source, 0.0, None)).collect();
                self.queue.extend(releases);
            }
            InputEvent::PadConnected(pad, family) => _ = self.pads.entry(pad).or_insert(family),
            InputEvent::PadDisconnected(pad) => {
                if self.pads.remove(&pad).is_some() {
                    self.unplugged.push(pad);
                }
                self.queue.retain(|((source, _), ..)| *source != Some(pad));
                self.levels.retain(|(source, _), _| *source != Some(pad));
            }
            InputEvent::Pad(..)
            | InputEvent::Text(_)
            | InputEvent::MouseMoved(..)
            | InputEvent::MouseMotion(_)
            | InputEvent::Wheel(_) => {}
        }
    }

    /// Applies the queued events for a new tick.
    ///
    /// A button changes at most once in a tick, and its further changes wait for later ticks. A stick takes its latest
    /// position.
    pub(crate) fn begin_tick(&mut self) -> TickEvents {
        let mut edges = Vec::<(ControlSource, bool)>::new();
        let mut waiting = Vec::new();
        let mut clicked_at = None;
        self.queue.retain(|&(source, value, pointer)| {
            let level = self.levels.entry(source).or_default();
            let down = value >= if level.down { RELEASE } else { PRESS };
            let changes_again = down != level.down && edges.iter().any(|(other, _)| *other == source);
            if waiting.contains(&source)
                || (changes_again && !matches!(source.1, Control::Pad(pad) if pad.is_stick()))
            {
                waiting.push(source);
                return true;
            }
            clicked_at = clicked_at
                .or(pointer.filter(|_| down && !level.down && matches!(source.1, Control::Mouse(_))));
            if down != level.down {
                edges.push((source, down));
            }
            *level = ControlLevel { value, down, muted: level.muted && down };
            false
        });

        let notches = self.wheel.trunc();
        self.wheel -= notches;
        let counts = self.motion.trunc();
        self.motion -= counts;
        TickEvents {
            edges,
            unplugged: mem::take(&mut self.unplugged),
            text: mem::take(&mut self.text),
            key_labels: self.key_labels.take(),
            wheel: notches as i32,
            motion: counts.as_i16vec2().into(),
            pointer: clicked_at.or(self.pointer),
        }
    }

    /// Drops the queued input that has come and gone, so that a game which has stood still does not act it all out.
    #[cfg(feature = "online")]
    pub(crate) fn forget_taps(&mut self) {
        let latest = BTreeMap::from_iter(self.queue.drain(..).map(|change| (change.0, change)));
        self.queue.extend(latest.into_values());
        self.motion = Vec2::ZERO;
    }

    /// Returns how far a control is pressed, from 0 to 1, and whether the control counts as down.
    pub(crate) fn read(&self, source: ControlSource) -> (f32, bool) {
        self.levels
            .get(&source)
            .filter(|level| !level.muted)
            .map_or((0.0, false), |level| (level.value, level.down))
    }

    /// Makes a control that is down read as untouched until it is released, because its press has been used.
    pub(crate) fn mute(&mut self, source: ControlSource) {
        self.levels.entry(source).and_modify(|level| level.muted = level.down);
    }

    pub(crate) fn family(&self, pad: PadId) -> PadFamily {
        self.pads.get(&pad).copied().unwrap_or_default()
    }

    fn enqueue(&mut self, source: ControlSource, value: f32) {
        self.queue.push((source, value, self.pointer));
    }
}
