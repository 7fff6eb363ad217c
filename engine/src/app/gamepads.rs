//! Real gamepads, through gilrs.

use std::time::{Duration, Instant};

use gilrs::{
    Axis, Button, EventType, Filter, Gamepad, Gilrs, GilrsBuilder, MappingSource,
    ev::filter::axis_dpad_to_button,
    ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks},
};

use crate::{InputEvent, Pad, PadFamily, PadId, Rumble};

/// USB vendor numbers.
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;
/// gilrs works its motors in steps this long, so an effect may start and end that much late.
const MOTOR_STEP: Duration = Duration::from_millis(50);

pub(super) struct Gamepads {
    gilrs: Gilrs,
    /// An effect stops when it is dropped, so each is kept until it has ended.
    effects: Vec<(Effect, Instant)>,
}

impl Gamepads {
    /// Also reports the pads that are already plugged in. Gives `None` if the system has no way to find any.
    pub(super) fn open(mut report: impl FnMut(InputEvent)) -> Option<Self> {
        // Its own filters would put a dead zone under ours, which a game could not make smaller.
        let opened = GilrsBuilder::new().with_default_filters(false).build();
        let gilrs = opened.inspect_err(|cause| crate::warning!("gamepads will not work: {cause}")).ok()?;
        gilrs
            .gamepads()
            .for_each(|(id, pad)| report(InputEvent::PadConnected(PadId(id.into()), family(&pad))));
        Some(Self { gilrs, effects: Vec::new() })
    }

    pub(super) fn poll(&mut self, mut report: impl FnMut(InputEvent)) {
        while let Some(event) = self.gilrs.next_event() {
            let Some(event) = Some(event).filter_ev(&axis_dpad_to_button, &mut self.gilrs) else { continue };
            // The filter asks which direction buttons are down, so gilrs must hear of those that it makes.
            self.gilrs.update(&event);
            let pad = self.gilrs.gamepad(event.id);
            translate(PadId(event.id.into()), mended(event.event, &pad), || family(&pad), &mut report);
        }
        self.gilrs.inc();
        self.effects.retain(|(_, end)| Instant::now() < *end);
    }

    pub(super) fn rumble(&mut self, Rumble { pad, strength, seconds }: Rumble) {
        let found = self.gilrs.gamepads().find(|(id, it)| usize::from(*id) == pad.0 && it.is_ff_supported());
        let Some((id, _)) = found else { return };
        let (magnitude, length) =
            ((strength * f32::from(u16::MAX)) as u16, Duration::from_secs_f32(seconds).max(MOTOR_STEP));
        let play_for = Ticks::from_ms(length.as_millis() as u32);
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect {
                kind,
                scheduling: Replay { play_for, ..Replay::default() },
                ..BaseEffect::default()
            });
        }
        let effect = builder.gamepads(&[id]).repeat(Repeat::For(play_for)).finish(&mut self.gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => self.effects.push((effect, Instant::now() + length + 2 * MOTOR_STEP)),
            Err(cause) => log::debug!("a gamepad did not rumble: {cause}"),
        }
    }
}

fn family(pad: &Gamepad) -> PadFamily {
    match pad.vendor_id() {
        Some(SONY) => PadFamily::PlayStation,
        Some(NINTENDO) => PadFamily::Nintendo,
        _ => PadFamily::Xbox,
    }
}

/// What a pad has meant, where gilrs reads it wrongly.
fn mended(event: EventType, pad: &Gamepad) -> EventType {
    // With no entry in the database, Linux's triggers are called Z axes. A pad with no right stick has that there instead.
    let has_z_triggers = || {
        cfg!(target_os = "linux")
            && pad.mapping_source() == MappingSource::Driver
            && pad.axis_code(Axis::RightStickX).is_some()
    };
    mended_for(event, |button| pad.button_code(button).is_some(), has_z_triggers)
}

fn mended_for(
    event: EventType,
    has: impl Fn(Button) -> bool,
    has_z_triggers: impl Fn() -> bool,
) -> EventType {
    let (across, upright) = ([Button::DPadLeft, Button::DPadRight], [Button::DPadUp, Button::DPadDown]);
    // gilrs maps a D-pad's axis to only one of its two buttons, which then rests halfway.
    let is_axis = |button, pair: [Button; 2]| pair.contains(&button) && has(pair[0]) != has(pair[1]);
    match event {
        EventType::ButtonChanged(button, value, code) if is_axis(button, across) => {
            EventType::AxisChanged(Axis::DPadX, 2.0 * value - 1.0, code)
        }
        EventType::ButtonChanged(button, value, code) if is_axis(button, upright) => {
            EventType::AxisChanged(Axis::DPadY, 1.0 - 2.0 * value, code)
        }
        EventType::AxisChanged(axis @ (Axis::LeftZ | Axis::RightZ), value, code) if has_z_triggers() => {
            let trigger = if axis == Axis::LeftZ { Button::LeftTrigger2 } else { Button::RightTrigger2 };
            EventType::ButtonChanged(trigger, value.midpoint(1.0), code)
        }
        other => other,
    }
}

fn translate(
    pad: PadId,
    event: EventType,
    family: impl FnOnce() -> PadFamily,
    mut report: impl FnMut(InputEvent),
) {
    match event {
        EventType::Connected => report(InputEvent::PadConnected(pad, family())),
        EventType::Disconnected => report(InputEvent::PadDisconnected(pad)),
        // Every press and release comes with one of these.
        EventType::ButtonChanged(button, value, _) => {
            part(button).into_iter().for_each(|part| report(InputEvent::Pad(pad, part, value)));
        }
        EventType::AxisChanged(axis, value, _) => {
            for (part, sign) in halves(axis).into_iter().flatten().zip([-1.0, 1.0]) {
                report(InputEvent::Pad(pad, part, value * sign));
            }
        }
        _ => {}
    }
}

fn part(button: Button) -> Option<Pad> {
    Some(match button {
        Button::South => Pad::South,
        Button::East => Pad::East,
        Button::West => Pad::West,
        Button::North => Pad::North,
        Button::LeftTrigger => Pad::LeftBumper,
        Button::RightTrigger => Pad::RightBumper,
        Button::LeftTrigger2 => Pad::LeftTrigger,
        Button::RightTrigger2 => Pad::RightTrigger,
        Button::Select => Pad::Select,
        Button::Start => Pad::Start,
        Button::LeftThumb => Pad::LeftStickPress,
        Button::RightThumb => Pad::RightStickPress,
        Button::DPadUp => Pad::DPadUp,
        Button::DPadLeft => Pad::DPadLeft,
        Button::DPadDown => Pad::DPadDown,
        Button::DPadRight => Pad::DPadRight,
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

/// The negative half and the positive. In gilrs, up is positive.
fn halves(axis: Axis) -> Option<[Pad; 2]> {
    Some(match axis {
        Axis::LeftStickX => [Pad::LeftStickLeft, Pad::LeftStickRight],
        Axis::LeftStickY => [Pad::LeftStickDown, Pad::LeftStickUp],
        Axis::RightStickX => [Pad::RightStickLeft, Pad::RightStickRight],
        Axis::RightStickY => [Pad::RightStickDown, Pad::RightStickUp],
        Axis::DPadX => [Pad::DPadLeft, Pad::DPadRight],
        Axis::DPadY => [Pad::DPadDown, Pad::DPadUp],
        Axis::LeftZ | Axis::RightZ | Axis::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gilrs_events_become_ours_with_up_and_the_triggers_the_right_way_round() {
        let (pad, code, mut seen) = (PadId(3), Button::South.to_nec().unwrap(), Vec::new());
        for event in [
            EventType::Connected,
            EventType::AxisChanged(Axis::LeftStickY, 0.5, code),
            EventType::ButtonPressed(Button::LeftTrigger2, code),
            EventType::ButtonChanged(Button::LeftTrigger2, 0.9, code),
            EventType::Disconnected,
        ] {
            translate(pad, event, || PadFamily::Nintendo, |event| seen.push(event));
        }
        let expected = [
            InputEvent::PadConnected(pad, PadFamily::Nintendo),
            InputEvent::Pad(pad, Pad::LeftStickDown, -0.5),
            InputEvent::Pad(pad, Pad::LeftStickUp, 0.5),
            InputEvent::Pad(pad, Pad::LeftTrigger, 0.9),
            InputEvent::PadDisconnected(pad),
        ];
        assert_eq!(seen, expected);
    }

    #[test]
    fn a_d_pad_on_axes_and_triggers_with_no_mapping_are_read_as_they_are_meant() {
        let code = Button::South.to_nec().unwrap();
        let mend =
            |event| mended_for(event, |button| matches!(button, Button::DPadRight | Button::DPadUp), || true);
        for (button, value, axis, meant) in [
            (Button::DPadRight, 0.5, Axis::DPadX, 0.0),
            (Button::DPadRight, 0.0, Axis::DPadX, -1.0),
            (Button::DPadUp, 0.0, Axis::DPadY, 1.0),
        ] {
            assert_eq!(
                mend(EventType::ButtonChanged(button, value, code)),
                EventType::AxisChanged(axis, meant, code)
            );
        }
        let (at_rest, press) = (
            EventType::AxisChanged(Axis::RightZ, -1.0, code),
            EventType::ButtonChanged(Button::DPadUp, 1.0, code),
        );
        assert_eq!(mend(at_rest), EventType::ButtonChanged(Button::RightTrigger2, 0.0, code));
        for has_buttons in [true, false] {
            assert_eq!(
                [at_rest, press].map(|event| mended_for(event, |_| has_buttons, || false)),
                [at_rest, press]
            );
        }
    }
}
