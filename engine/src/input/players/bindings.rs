//! Bindings: which controls operate each action, and how players change them.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    action::{ActionPart, Button, Declared},
    player::Device,
    seats::Players,
};
use crate::input::devices::Control;

/// The owner of a set of bindings. Both kinds of number count from 1, as they are shown and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Profile {
    /// A share of the keyboard, whichever seat it feeds.
    Keyboard(u8),
    /// The gamepad in a seat. Bindings go with the seat because pads cannot be told apart from one run to the next.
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

/// The bindings that players have changed, by profile and by the name of the part.
///
/// Names that this game lacks are kept, for another version of the game that has them.
pub(crate) type Overrides = BTreeMap<Profile, BTreeMap<String, Vec<Control>>>;

/// # Bindings
///
/// A control is bound to one part of an action, such as `"Jump"`, `"Steer -"` or `"Move left"`. Changes are saved to
/// the user's config folder when the tick ends. Keyboard bindings belong to the keyboard share, and gamepad bindings
/// belong to the seat. While a share's changed keys conflict with the keys of a player who joined later, the share uses
/// the game's default keys.
impl Players {
    /// Returns the names of the bindable parts of the game's own actions, in the order of declaration.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.own_parts().map(|part| part.name.as_str())
    }

    /// Binds `control` to `part` for the player in `seat`, replacing the part's first control of the same kind.
    ///
    /// Another part that had `control` receives the replaced control in exchange. Menu actions and the game's own
    /// actions may share a control, so no exchange happens between the two.
    ///
    /// Returns `false`, and changes nothing, if there is no such part, if the player's device lacks the control, or if
    /// another keyboard player is using the control.
    pub fn bind(&mut self, seat: usize, part: &str, control: Control) -> bool {
        let Some(profile) = self.profile(seat) else { return false };
        let actions = Arc::clone(&self.actions);
        let (for_menus, own) = actions.split_at(Declared::FOR_MENUS);
        let groups = [for_menus, own].map(|actions| actions.iter().flat_map(|action| &action.parts));
        let found =
            groups.into_iter().find_map(|group| Some((group.clone().find(|it| it.name == part)?, group)));
        let Some((part, rivals)) = found.filter(|_| self.can_take(seat, control)) else { return false };

        if self.set_aside.contains(&profile) {
            self.reset_bindings(seat);
        }

        // Put the control first, in place of itself or of the first control of its kind.
        let mut controls = self.controls(profile, part).to_vec();
        let is_mouse = |control: &Control| matches!(control, Control::Mouse(_));
        let replaced = controls
            .iter()
            .position(|old| *old == control)
            .or_else(|| controls.iter().position(|old| is_mouse(old) == is_mouse(&control)));
        let spare = replaced.map(|index| controls.remove(index)).filter(|old| *old != control);
        controls.insert(0, control);

        // Any other part that had the control receives the replaced control.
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

    /// Binds `part` to the next control that the player in `seat` presses and that [`bind`](Self::bind) accepts.
    ///
    /// The player's pause button cancels the rebinding. Until then, all of the player's actions read as untouched.
    /// In an online match, this does nothing.
    pub fn start_rebinding(&mut self, seat: usize, part: &str) {
        let has_controls = self.profile(seat).is_some() && !self.is_online();
        if let Some(seat) = self.seat_mut(seat).filter(|seat| has_controls && seat.is_connected) {
            seat.rebinding = Some(part.into());
        }
    }

    /// Cancels the [rebinding](Self::start_rebinding) for the player in `seat`, if one is waiting for a control.
    pub fn cancel_rebinding(&mut self, seat: usize) {
        if let Some(seat) = self.seat_mut(seat) {
            seat.rebinding = None;
        }
    }

    /// Restores the game's default controls for the player in `seat`.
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

    /// Whether any player other than the one in seat `except` has this key or mouse button bound.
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

    /// Finds the keyboard shares whose changed keys conflict with another player's keys, and sets those changes aside.
    pub(super) fn settle_clashes(&mut self) {
        self.set_aside.clear();
        // Restoring one share's default keys can create a conflict for another share.
        while let Some(profile) = (0..Self::SEATS).find_map(|seat| self.clashing(seat)) {
            self.set_aside.push(profile);
        }
    }

    /// Returns the profile of `seat`, if the profile has rebound a part to a control that another player is using.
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
