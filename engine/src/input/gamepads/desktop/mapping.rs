//! Turns a pad's raw buttons and axes into the parts of a [`Pad`].

use gilrs_core::{EvCode, native_ev_codes as native};
use rustc_hash::FxHashMap;

use super::inputs::{Code, Inputs};
use crate::input::{
    devices::Pad,
    gamepads::{NINTENDO, SONY},
};

/// The values of an input at which a part is untouched, and at which it is fully pressed.
type Travel = [f32; 2];

const BUTTON: Travel = [0.0, 1.0];
const WHOLE_AXIS: Travel = [-1.0, 1.0];
const POSITIVE_HALF: Travel = [0.0, 1.0];
const NEGATIVE_HALF: Travel = [0.0, -1.0];

/// Linux's `ABS_GAS` and `ABS_BRAKE`, which Bluetooth pads use for their triggers.
const GAS: u16 = 0x09;
const BRAKE: u16 = 0x0a;

/// Each part that is not a stick, with its name in a mapping and the button that drivers usually give it.
const BUTTONS: [(&str, Pad, EvCode); 16] = [
    ("a", Pad::South, native::BTN_SOUTH),
    ("b", Pad::East, native::BTN_EAST),
    ("x", Pad::West, native::BTN_WEST),
    ("y", Pad::North, native::BTN_NORTH),
    ("leftshoulder", Pad::LeftBumper, native::BTN_LT),
    ("rightshoulder", Pad::RightBumper, native::BTN_RT),
    ("lefttrigger", Pad::LeftTrigger, native::BTN_LT2),
    ("righttrigger", Pad::RightTrigger, native::BTN_RT2),
    ("back", Pad::Select, native::BTN_SELECT),
    ("start", Pad::Start, native::BTN_START),
    ("leftstick", Pad::LeftStickPress, native::BTN_LTHUMB),
    ("rightstick", Pad::RightStickPress, native::BTN_RTHUMB),
    ("dpup", Pad::DPadUp, native::BTN_DPAD_UP),
    ("dpleft", Pad::DPadLeft, native::BTN_DPAD_LEFT),
    ("dpdown", Pad::DPadDown, native::BTN_DPAD_DOWN),
    ("dpright", Pad::DPadRight, native::BTN_DPAD_RIGHT),
];

/// The negative and the positive half of each axis of a stick. Down is positive.
const LEFT_X: [Pad; 2] = [Pad::LeftStickLeft, Pad::LeftStickRight];
const LEFT_Y: [Pad; 2] = [Pad::LeftStickUp, Pad::LeftStickDown];
const RIGHT_X: [Pad; 2] = [Pad::RightStickLeft, Pad::RightStickRight];
const RIGHT_Y: [Pad; 2] = [Pad::RightStickUp, Pad::RightStickDown];
const STICK_AXES: [(&str, [Pad; 2]); 4] =
    [("leftx", LEFT_X), ("lefty", LEFT_Y), ("rightx", RIGHT_X), ("righty", RIGHT_Y)];

#[derive(Default)]
pub(super) struct Mapping {
    bindings: Vec<InputBinding>,
    /// The last value of each input that has reported one.
    values: FxHashMap<Code, f32>,
    /// The number of the mapping's entries that name an input that the pad lacks.
    pub(super) missing_inputs: usize,
}

struct InputBinding {
    input: Code,
    travel: Travel,
    part: Pad,
}

impl Mapping {
    /// Parses the entries of an SDL mapping, such as `a:b0,lefty:a1~,righttrigger:-a3,+leftx:h0.2`.
    pub(super) fn parse(entries: &str, inputs: &Inputs) -> Self {
        let mut mapping = Self::default();
        for (target, source) in entries.split(',').filter_map(|entry| entry.trim().split_once(':')) {
            let name = target.trim_start_matches(['+', '-']);
            let button = BUTTONS.iter().find(|button| button.0 == name);
            let stick = STICK_AXES.iter().find(|axis| axis.0 == name).map(|axis| axis.1);
            if source.is_empty() || (button.is_none() && stick.is_none()) {
                continue;
            }

            // A driver may report a hat as four buttons.
            let hat_button = button.map(|button| button.2.into_u32());
            let hat_button =
                hat_button.filter(|code| source.starts_with('h') && inputs.buttons.contains(code));
            let Some((input, travel)) =
                hat_button.map(|code| (code, BUTTON)).or_else(|| find(source, inputs))
            else {
                mapping.missing_inputs += 1;
                continue;
            };
            match (button, stick) {
                (Some(&(_, part, _)), _) => mapping.bind(input, travel, part),
                (_, Some([part, _])) if target.starts_with('-') => mapping.bind(input, travel, part),
                (_, Some([_, part])) if target.starts_with('+') => mapping.bind(input, travel, part),
                (_, Some(halves)) => mapping.bind_axis(input, travel, halves),
                (None, None) => {}
            }
        }
        mapping
    }

    /// Builds a mapping from the names that the driver gives the inputs, for a pad that is not in the database.
    pub(super) fn usual(inputs: &Inputs) -> Self {
        let is_linux = cfg!(target_os = "linux");
        let mut mapping = Self::default();

        // Linux's `BTN_X` is its `BTN_NORTH`. Most drivers go by the letter, but Sony's and Nintendo's go by the place.
        let goes_by_letter = is_linux && !matches!(inputs.vendor, Some(SONY | NINTENDO));
        for (_, part, code) in BUTTONS {
            let part = match part {
                Pad::West if goes_by_letter => Pad::North,
                Pad::North if goes_by_letter => Pad::West,
                other => other,
            };
            mapping.bind(code.into_u32(), BUTTON, part);
        }
        if let Some(&[across, down]) = inputs.hats.first() {
            mapping.bind_axis(across, WHOLE_AXIS, Pad::DPAD_X);
            mapping.bind_axis(down, WHOLE_AXIS, [Pad::DPadUp, Pad::DPadDown]);
        }

        // A pad with no axes for its right stick has that stick on the Z axes. On Linux, they are otherwise its triggers.
        let pair =
            |codes: [EvCode; 2]| Some(codes.map(EvCode::into_u32)).filter(|it| inputs.axes.contains(&it[0]));
        let z_axes = pair([native::AXIS_LEFTZ, native::AXIS_RIGHTZ]);
        let own_right_stick = pair([native::AXIS_RSTICKX, native::AXIS_RSTICKY]);
        let left_stick = pair([native::AXIS_LSTICKX, native::AXIS_LSTICKY]);
        for (codes, axes) in
            [(left_stick, [LEFT_X, LEFT_Y]), (own_right_stick.or(z_axes), [RIGHT_X, RIGHT_Y])]
        {
            for (code, halves) in codes.into_iter().flatten().zip(axes) {
                mapping.bind_axis(code, WHOLE_AXIS, halves);
            }
        }

        let linux_axis = |number| inputs.axes.iter().copied().find(|&code| is_linux && code as u16 == number);
        let triggers = pair([native::AXIS_LT2, native::AXIS_RT2])
            .or(linux_axis(BRAKE).zip(linux_axis(GAS)).map(Into::into))
            .or(z_axes.filter(|_| is_linux && own_right_stick.is_some()));
        for (code, part) in triggers.into_iter().flatten().zip([Pad::LeftTrigger, Pad::RightTrigger]) {
            // The button would hide how far an analog trigger is pressed.
            mapping.bindings.retain(|binding| binding.part != part);
            mapping.bind(code, WHOLE_AXIS, part);
        }
        mapping
    }

    /// Counts the parts that have the same input in both mappings.
    pub(super) fn agreement(&self, other: &Self) -> usize {
        let is_shared = |own: &&InputBinding| {
            other.bindings.iter().any(|it| it.input == own.input && it.part == own.part)
        };
        self.bindings.iter().filter(is_shared).count()
    }

    /// Takes an input's new value, and gives how far each part that depends on the input is now pressed.
    pub(super) fn apply(&mut self, input: Code, value: f32) -> impl Iterator<Item = (Pad, f32)> {
        self.values.insert(input, value);
        let Self { bindings, values, .. } = &*self;
        let level_of = |binding: &InputBinding| {
            let [rest, full] = binding.travel;
            Some(((values.get(&binding.input)? - rest) / (full - rest)).clamp(0.0, 1.0))
        };
        bindings.iter().filter(move |binding| binding.input == input).map(move |changed| {
            let rivals = bindings.iter().filter(|binding| binding.part == changed.part);
            (changed.part, rivals.filter_map(level_of).fold(0.0, f32::max))
        })
    }

    fn bind(&mut self, input: Code, travel: Travel, part: Pad) {
        self.bindings.push(InputBinding { input, travel, part });
    }

    /// Binds each half of an input's travel to one of two opposite parts.
    fn bind_axis(&mut self, input: Code, [start, end]: Travel, [negative, positive]: [Pad; 2]) {
        let middle = start.midpoint(end);
        self.bind(input, [middle, start], negative);
        self.bind(input, [middle, end], positive);
    }
}

/// The input that a mapping calls `source`: `b3`, `h0.4`, or `a2` with a sign for one half and `~` to invert it.
fn find(source: &str, inputs: &Inputs) -> Option<(Code, Travel)> {
    let nth = |codes: &[Code], number: &str| codes.get(number.parse::<usize>().ok()?).copied();
    if let Some(number) = source.strip_prefix('b') {
        return Some((nth(&inputs.buttons, number)?, BUTTON));
    } else if let Some((hat, direction)) = source.strip_prefix('h').and_then(|rest| rest.split_once('.')) {
        let [across, down] = *inputs.hats.get(hat.parse::<usize>().ok()?)?;
        return match direction {
            "1" => Some((down, NEGATIVE_HALF)),
            "2" => Some((across, POSITIVE_HALF)),
            "4" => Some((down, POSITIVE_HALF)),
            "8" => Some((across, NEGATIVE_HALF)),
            _ => None,
        };
    }

    let (sign, number) = source.trim_end_matches('~').split_once('a')?;
    let [rest, full] = match sign {
        "+" => POSITIVE_HALF,
        "-" => NEGATIVE_HALF,
        _ => WHOLE_AXIS,
    };
    Some((nth(&inputs.axes, number)?, if source.ends_with('~') { [full, rest] } else { [rest, full] }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inverted_axes_half_axes_and_hats_press_the_parts_that_the_mapping_names() {
        let inputs =
            Inputs { buttons: vec![10, 11], axes: vec![20, 21, 22], hats: vec![[30, 31]], vendor: None };
        let entries = "a:b1,lefty:a0~,lefttrigger:+a1,righttrigger:-a1,leftshoulder:a2~,+leftx:h0.2,-leftx:b0,misc1:b9,b:b7";
        let mut mapping = Mapping::parse(entries, &inputs);
        assert_eq!(mapping.missing_inputs, 1);

        for (input, value, expected) in [
            (11, 1.0, vec![(Pad::South, 1.0)]),
            (20, 0.5, vec![(Pad::LeftStickUp, 0.5), (Pad::LeftStickDown, 0.0)]),
            (21, -0.25, vec![(Pad::LeftTrigger, 0.0), (Pad::RightTrigger, 0.25)]),
            (22, 1.0, vec![(Pad::LeftBumper, 0.0)]),
            (22, -1.0, vec![(Pad::LeftBumper, 1.0)]),
            (30, 1.0, vec![(Pad::LeftStickRight, 1.0)]),
            (10, 1.0, vec![(Pad::LeftStickLeft, 1.0)]),
            (31, 1.0, vec![]),
        ] {
            assert_eq!(Vec::from_iter(mapping.apply(input, value)), expected, "input {input}");
        }
    }
}
