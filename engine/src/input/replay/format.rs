use fanlight_render::glam::Vec2;
use serde::{Deserialize, Serialize};

use super::recorded::RecordedValues;
use crate::{
    input::{
        devices::{Control, Key, Pointer},
        players::{ActionValue, InputChanges, Overrides, SeatEvent},
    },
    platform::target::RenderTarget,
};

pub(super) const FORMAT: &str = "fanlight-replay";
/// Version 2 adds `ron_values` to the header, and `key_labels` and `motion` to a tick. Version 3 adds `online`
/// to the header, and `machines` to a tick.
pub(super) const VERSION: u32 = 3;
/// The version that a replay is written in if it is not of an online match.
pub(super) const OFFLINE_VERSION: u32 = 2;
/// The limit on the length of a line, in bytes.
pub(super) const LONGEST_LINE: usize = 1 << 22;

/// The fields that the header has in every version.
#[derive(Serialize, Deserialize)]
pub(super) struct FormatLabel {
    pub(super) format: String,
    pub(super) version: u32,
}

/// The first line of a replay: everything that the game's start depends on.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ReplayHeader {
    pub(crate) game: String,
    pub(crate) seed: u64,
    /// The values that setup passed through `Game::recorded`.
    #[serde(flatten)]
    pub(crate) values: RecordedValues,
    /// The players' changed bindings. They affect only prompts, because a replay stores actions.
    #[serde(with = "as_pairs")]
    pub(crate) bindings: Overrides,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) online: Option<OnlineHeader>,
}

/// The machines of an online match.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct OnlineHeader {
    pub(crate) machines: u8,
    /// The number of the machine that has made the replay, whose panes it shows.
    pub(crate) local: u8,
}

/// One line of a replay: the input that changed in one tick.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TickInput {
    /// The names of newly declared actions. Actions are numbered in the order that the file names them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) names: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) seats: Vec<SeatEvent>,
    /// The seat, action number and value of each changed action of a human player.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) actions: Vec<(usize, usize, ActionValue)>,
    /// The seat, action number and value of each changed action of a bot. Bots act later in the tick.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) bots: Vec<(usize, usize, ActionValue)>,
    /// The keys and mouse buttons that went down or came up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) buttons: Vec<(Control, bool)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) text: String,
    /// The characters on the keys, when the layout is first known or has changed. Prompts show them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) key_labels: Option<Vec<(Key, char)>>,
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) wheel: i32,
    /// The mouse's motion, in its own counts.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) motion: [i16; 2],
    /// The number of assets whose background loading finished in this tick.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) loaded: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<PointerMotion>,
    /// The whole input of a tick of an online match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) machines: InputChanges,
}

/// A change of the mouse pointer. Coordinates are stored as their bits, so that they are restored exactly.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum PointerMotion {
    Left,
    To {
        pixel: [u32; 2],
        size: [u32; 2],
        window: [u8; 2],
        under: Option<(usize, [u32; 2])>,
        aim: Option<[u32; 2]>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        ray: Option<[[u32; 3]; 2]>,
    },
}

impl TickInput {
    #[cfg(feature = "online")]
    pub(crate) fn of_machines(machines: InputChanges) -> Self {
        Self { machines, ..Self::default() }
    }

    pub(crate) fn move_pointer(&mut self, pointer: Option<Pointer>) {
        let bits = |point: Vec2| point.to_array().map(f32::to_bits);
        self.pointer =
            Some(pointer.map_or(PointerMotion::Left, |Pointer { pixel, target, under, aim, ray }| {
                PointerMotion::To {
                    pixel: bits(pixel),
                    size: target.size.into(),
                    window: [target.window as u8, target.windows as u8],
                    under: under.map(|(view, point)| (view, bits(point))),
                    aim: aim.map(bits),
                    ray: ray.map(|ray| ray.map(|vector| vector.to_array().map(f32::to_bits))),
                }
            }));
    }

    /// Returns the pointer in this tick, given the pointer in the previous tick.
    pub(crate) fn pointer(&self, before: Option<Pointer>) -> Option<Pointer> {
        let point = |bits: [u32; 2]| Vec2::from(bits.map(f32::from_bits));
        match self.pointer {
            None => before,
            Some(PointerMotion::Left) => None,
            Some(PointerMotion::To { pixel, size, window: [window, windows], under, aim, ray }) => {
                Some(Pointer {
                    pixel: point(pixel),
                    target: RenderTarget {
                        size: size.map(|side| side.min(1 << 16)).into(),
                        window: window.into(),
                        windows: windows.max(1).into(),
                    },
                    under: under.map(|(view, bits)| (view, point(bits))),
                    aim: aim.map(point),
                    ray: ray.map(|ray| ray.map(|bits| bits.map(f32::from_bits).into())),
                })
            }
        }
    }
}

fn is_zero<T: Default + PartialEq>(number: &T) -> bool {
    *number == T::default()
}

/// JSON's own maps take only strings as keys.
mod as_pairs {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::input::players::Overrides;

    pub(super) fn serialize<S: Serializer>(map: &Overrides, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Overrides, D::Error> {
        Vec::deserialize(deserializer).map(Overrides::from_iter)
    }
}
