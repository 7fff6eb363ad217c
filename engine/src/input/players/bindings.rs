//! Which controls work each action, and changing them.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    action::{ActionPart, Button, Declared},
    player::Device,
    seats::Players,
};
use crate::input::devices::Control;

/// Whose bindings. Both count from 1, as they are shown and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Profile {
    /// A share of the keyboard, whichever seat it feeds.
    Keyboard(u8),
    /// Whatever gamepad feeds a seat, since pads cannot be told apart from one run to the next.
    Gamepad(u8),
}

impl Profile {
    pub(super) fn of(seat: usize, device: Device) -> Option<Self> {
        match device {
            Device::Gamepad(_) => Some(Self::Gamepad(seat as u8 + 1)),
            _ => device.share().map(Self::share),
        }
    }

    pub(super) fn share(share: usize) -> Self {
        Self::Keyboard(share as u8 + 1)
    }

    pub(super) fn defaults(self, part: &ActionPart) -> &[Control] {
        match self {
            Self::Gamepad(_) => &part.pad,
            Self::Keyboard(number) => {
                part.keys.get(usize::from(number).wrapping_sub(1)).map_or(&[], Vec::as_slice)
            }
        }
    }
}

/// What players have changed, by the name of the part. Names that this game lacks are kept for one that has them.
pub(crate) type Overrides = BTreeMap<Profile, BTreeMap<String, Vec<Control>>>;

/// # Bindings
///
/// What is bound is one part of an action: `"Jump"`, `"Steer -"` or `"Move left"`. A change is saved to the
/// user's config folder when the tick ends. A keyboard's bindings go with the share, and a pad's with the seat.
/// While a share's changed keys clash with those of someone who has joined since, it has the game's own.
impl Players {
    /// The parts of the game's own actions, in the order they were declared.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.own_parts().map(|part| part.name.as_str())
    }

    /// Makes `control` work `part` for the player in `seat`, in place of the first control of its kind. A
    /// part that had it gets that one in exchange, unless one is a menu's and the other the game's.
    ///
    /// Says whether it did. It does not if there is no such part, the player's device lacks the control, or
    /// someone else at the keyboard is using it.
    pub fn bind(&mut self, seat: usize, part: &str, control: Control) -> bool {
        let (actions, Some(profile)) = (Arc::clone(&self.actions), self.profile(seat)) else { return false };
        let (for_menus, own) = actions.split_at(Declared::FOR_MENUS);
        let groups = [for_menus, own].map(|actions| actions.iter().flat_map(|action| &action.parts));
        let found =
            groups.into_iter().find_map(|group| Some((group.clone().find(|it| it.name == part)?, group)));
        let Some((part, rivals)) = found.filter(|_| self.can_take(seat, control)) else { return false };

        if self.set_aside.contains(&profile) {
            self.reset_bindings(seat);
        }
        let mut controls = self.controls(profile, part).to_vec();
        let is_mouse = |control: &Control| matches!(control, Control::Mouse(_));
        let replaced = controls
            .iter()
            .position(|old| *old == control)
            .or_else(|| controls.iter().position(|old| is_mouse(old) == is_mouse(&control)));
        let spare = replaced.map(|index| controls.remove(index)).filter(|old| *old != control);
        controls.insert(0, control);
        for rival in rivals.filter(|rival| rival.name != part.name) {
            let theirs = self.controls(profile, rival);
            if theirs.contains(&control) {
                let exchanged =
                    theirs.iter().filter_map(|&old| if old == control { spare } else { Some(old) });
                self.set_controls(profile, rival, exchanged.collect());
            }
        }
        self.set_controls(profile, part, controls);
        true
    }

    /// Binds `part` to the next control that the player in `seat` presses and could [`bind`](Self::bind).
    /// Their pause button cancels. Meanwhile their actions all read as untouched.
    pub fn start_rebinding(&mut self, seat: usize, part: &str) {
        let has_controls = self.profile(seat).is_some();
        if let Some(seat) = self.seat_mut(seat).filter(|seat| has_controls && seat.is_connected) {
            seat.rebinding = Some(part.into());
        }
    }

    /// Stops waiting for a control.
    pub fn cancel_rebinding(&mut self, seat: usize) {
        self.seat_mut(seat).into_iter().for_each(|seat| seat.rebinding = None);
    }

    /// Gives the player in `seat` the game's own controls again.
    pub fn reset_bindings(&mut self, seat: usize) {
        if let Some(profile) = self.profile(seat).filter(|profile| self.overrides.contains_key(profile)) {
            Arc::make_mut(&mut self.overrides).remove(&profile);
            self.settle_clashes();
        }
    }

    pub(super) fn profile(&self, seat: usize) -> Option<Profile> {
        Profile::of(seat, self.seat(seat)?.device)
    }

    pub(super) fn controls<'a>(&'a self, profile: Profile, part: &'a ActionPart) -> &'a [Control] {
        let changed = self
            .overrides
            .get(&profile)
            .filter(|_| !self.set_aside.contains(&profile))
            .and_then(|parts| parts.get(&part.name));
        changed.map_or(profile.defaults(part), Vec::as_slice)
    }

    pub(super) fn all_parts(&self) -> impl Iterator<Item = &ActionPart> {
        self.actions.iter().flat_map(|action| &action.parts)
    }

    pub(super) fn part_of(&self, button: Button) -> &ActionPart {
        &self.actions[self.index_of(button)].parts[0]
    }

    pub(super) fn own_parts(&self) -> impl Iterator<Item = &ActionPart> {
        self.actions[Declared::FOR_MENUS..].iter().flat_map(|action| &action.parts)
    }

    /// Whether anyone but the player in `except` works anything with this key or mouse button.
    pub(super) fn is_in_use(&self, control: Control, except: Option<usize>) -> bool {
        self.iter().filter(|player| Some(player.seat()) != except).any(|player| {
            let uses = |profile| self.all_parts().any(|part| self.controls(profile, part).contains(&control));
            player.device().is_some_and(|device| {
                device.has(control) && device.share().map(Profile::share).is_some_and(uses)
            })
        })
    }

    pub(super) fn can_take(&self, seat: usize, control: Control) -> bool {
        self.seat(seat).is_some_and(|it| it.device.has(control)) && !self.is_in_use(control, Some(seat))
    }

    pub(super) fn settle_clashes(&mut self) {
        self.set_aside.clear();
        // Giving one share its own keys back can make another's clash.
        while let Some(profile) = (0..Self::SEATS).find_map(|seat| self.clashing(seat)) {
            self.set_aside.push(profile);
        }
    }

    /// The profile of `seat`, if it has changed a part to a control that someone else is using.
    fn clashing(&self, seat: usize) -> Option<Profile> {
        let profile = self.profile(seat).filter(|profile| self.overrides.contains_key(profile))?;
        let is_clash = |part: &ActionPart| {
            let mut changed =
                self.controls(profile, part).iter().filter(|it| !profile.defaults(part).contains(it));
            changed.any(|&control| !matches!(control, Control::Pad(_)) && self.is_in_use(control, Some(seat)))
        };
        self.all_parts().any(is_clash).then_some(profile)
    }

    fn set_controls(&mut self, profile: Profile, part: &ActionPart, controls: Vec<Control>) {
        Arc::make_mut(&mut self.overrides).entry(profile).or_default().insert(part.name.clone(), controls);
    }
}
