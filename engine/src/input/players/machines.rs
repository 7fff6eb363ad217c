//! The seats of an online match: which machine each belongs to, and how a machine's input reaches them.
//!
//! All of this is the same on every machine, apart from the number of the local one. A replay of a match goes through the
//! same steps, so they must not change.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{
    action::SHARES,
    machine_input::{CouchInput, MachineInput, MouseInput, Source, SourceInput},
    player::{ActionValue, Device, store},
    seats::{Players, SeatEvent},
};
use crate::input::devices::Keyboard;

#[derive(Clone, Debug)]
pub(super) struct Machines {
    local: u8,
    /// The present input of each machine, or `None` for one that has gone.
    couches: Vec<Option<CouchInput>>,
    homes: [Option<Home>; Players::SEATS],
}

/// The place of a person in the match.
#[derive(Clone, Copy, Debug)]
struct Home {
    /// The person's arrival number. A home outlasts a person who leaves.
    arrival: u64,
    machine: u8,
    source: Source,
}

/// # Online
impl Players {
    /// Does what [`join_keyboard`](Self::join_keyboard) does, for the keyboard of one of the [machines](crate::generic::GameIn::machines)
    /// in an online match. Machine 0 is the host, or the only machine of a game that is not online.
    pub fn join_keyboard_at(&mut self, machine: usize, share: usize) -> Option<usize> {
        if machine == 0 {
            return self.join_keyboard(share);
        }

        let machine = u8::try_from(machine).ok()?;
        let source = Source::Keyboard(share);
        self.couch(machine).filter(|_| share < SHARES && self.seat_of(machine, source).is_none())?;
        let seat = self.join(Device::Keyboard(share as u8))?;
        self.set_home(seat, machine, source);
        Some(seat)
    }
}

impl Players {
    /// Makes these the players of a match between this many `machines`, of which this one is number `local`.
    pub(crate) fn go_online(&mut self, machines: u8, local: u8) {
        let couches = vec![Some(CouchInput::default()); machines.into()];
        self.machines = Some(Arc::new(Machines { local, couches, homes: [None; Self::SEATS] }));
    }

    pub(crate) fn is_online(&self) -> bool {
        self.machines.is_some()
    }

    /// Returns the number of machines that the match began with.
    pub(crate) fn machine_count(&self) -> usize {
        self.machines.as_ref().map_or(1, |machines| machines.couches.len())
    }

    /// Returns the machine that controls `seat`, or `None` offline and for a bot that every machine controls alike.
    pub(crate) fn machine_of(&self, seat: usize) -> Option<u8> {
        self.home(seat).map(|home| home.machine).or_else(|| self.dealer_of(seat))
    }

    /// Whether another machine controls `seat`.
    pub(crate) fn is_remote(&self, seat: usize) -> bool {
        self.machines
            .as_ref()
            .is_some_and(|all| self.machine_of(seat).is_some_and(|machine| machine != all.local))
    }

    /// Whether the machine of the person in `seat` has left the match.
    pub(super) fn is_stranded(&self, seat: usize) -> bool {
        self.home(seat).is_some_and(|home| self.couch(home.machine).is_none())
    }

    /// Applies a tick's input. People can join the first `open` seats.
    pub(crate) fn read_machines(&mut self, changes: &[(u8, MachineInput)], open: usize) {
        let Some(machines) = self.machines.as_mut().map(Arc::make_mut) else { return };
        machines.couches.iter_mut().flatten().for_each(CouchInput::forget_events);
        for (machine, input) in changes {
            if let Some(couch @ Some(_)) = machines.couches.get_mut(usize::from(*machine)) {
                *couch = if let MachineInput::Couch(input) = input { Some(input.clone()) } else { None };
            }
        }

        for seat in 0..Self::SEATS {
            if self.home(seat).is_some_and(|home| self.has_lost_device(home)) {
                self.apply(SeatEvent::Disconnected(seat));
            }
        }
        for (machine, input) in changes {
            let MachineInput::Couch(couch) = input else { continue };
            let newcomers =
                couch.sources.iter().filter(|source| source.joins && source.device != Device::Bot);
            newcomers.for_each(|source| _ = self.seat_newcomer(*machine, source, open));
        }
        for seat in 0..Self::SEATS {
            if self.home(seat).is_some() {
                self.set_values(seat);
            }
        }
    }

    /// Replaces the actions of each bot that one machine controls with those that the machine has sent.
    pub(super) fn read_dealt_bots(&mut self) {
        for seat in 0..Self::SEATS {
            if self.dealer_of(seat).is_some() {
                self.set_values(seat);
            }
        }
    }

    /// Returns the mouse of the player in `seat`, if it is on one of the machines.
    pub(super) fn machine_mouse(&self, seat: usize) -> Option<MouseInput> {
        self.input_of(seat)?.mouse
    }

    /// Returns what the machine of `seat` has typed into a text field in this tick, or `None` offline.
    pub(crate) fn typed_at(&self, seat: usize) -> Option<Keyboard> {
        let couch = self.couch(self.machine_of(seat)?)?;
        let mut keyboard = Keyboard::default();
        keyboard.text.extend(couch.text.chars().filter(|&it| !it.is_control() || it == '\u{8}'));
        couch.keys.iter().for_each(|&key| keyboard.set(key, true));
        Some(keyboard)
    }

    fn couch(&self, machine: u8) -> Option<&CouchInput> {
        self.machines.as_ref()?.couches.get(usize::from(machine))?.as_ref()
    }

    /// Returns the home of the person in `seat`. A share of the keyboard that the game itself has seated is the host's.
    fn home(&self, seat: usize) -> Option<Home> {
        let joined =
            self.machines.as_ref()?.homes.get(seat)?.filter(|home| home.arrival == self.arrival(seat));
        let share = self.seat(seat)?.device.share();
        joined.or(share.map(|share| Home {
            arrival: self.arrival(seat),
            machine: 0,
            source: Source::Keyboard(share),
        }))
    }

    /// Returns the machine that controls the bot in `seat`. With no person seated, the bots are dealt among the machines, so
    /// that each machine has its own to show.
    fn dealer_of(&self, seat: usize) -> Option<u8> {
        let machines =
            self.machines.as_ref().filter(|_| self.get(seat).is_bot() && self.people().next().is_none())?;
        let present = (0..).zip(&machines.couches).filter(|(_, couch)| couch.is_some());
        present.map(|(machine, _)| machine).cycle().nth(seat)
    }

    fn input_of(&self, seat: usize) -> Option<&SourceInput> {
        let source = self.home(seat).map_or(Source::Bot(seat), |home| home.source);
        self.couch(self.machine_of(seat)?)?.find(source).filter(|_| !self.get(seat).is_disconnected())
    }

    /// Whether a person's machine has gone, or their gamepad has been unplugged. Its number may be another's by now.
    fn has_lost_device(&self, Home { machine, source, .. }: Home) -> bool {
        self.couch(machine).is_none_or(|couch| {
            matches!(source, Source::Gamepad(_)) && couch.find(source).is_none_or(|it| it.joins)
        })
    }

    /// Returns the connected seat of a source of `machine`.
    fn seat_of(&self, machine: u8, source: Source) -> Option<usize> {
        let is_own =
            |seat| self.home(seat).is_some_and(|home| (home.machine, home.source) == (machine, source));
        (0..Self::SEATS).find(|&seat| is_own(seat) && !self.get(seat).is_disconnected())
    }

    /// Gives a device a disconnected seat of its own machine or of one that has gone, or else one of the `open` seats.
    fn seat_newcomer(&mut self, machine: u8, input: &SourceInput, open: usize) -> Option<()> {
        let source = input.source();
        self.couch(machine).filter(|_| self.seat_of(machine, source).is_none())?;

        let can_reclaim = |&seat: &usize| {
            let owner = self.machine_of(seat).filter(|&owner| self.couch(owner).is_some());
            self.get(seat).is_disconnected() && owner.is_none_or(|owner| owner == machine)
        };
        let reclaimed = (0..Self::SEATS).find(can_reclaim);
        let seat = reclaimed.or_else(|| self.seat_for_newcomer(open))?;
        let event = if reclaimed.is_some() { SeatEvent::Reclaimed } else { SeatEvent::Joined };
        self.apply(event(seat, input.device));
        self.set_home(seat, machine, source);
        Some(())
    }

    fn set_home(&mut self, seat: usize, machine: u8, source: Source) {
        let home = Home { arrival: self.arrival(seat), machine, source };
        self.machines.iter_mut().for_each(|machines| Arc::make_mut(machines).homes[seat] = Some(home));
    }

    fn set_values(&mut self, seat: usize) {
        let mut values = SmallVec::<[ActionValue; 16]>::new();
        let touched = self.input_of(seat).into_iter().flat_map(|input| &input.actions);
        for &(action, value) in touched.filter(|(action, _)| usize::from(*action) < self.actions.len()) {
            store(&mut values, action.into(), value);
        }
        self.seat_mut(seat).into_iter().for_each(|seat| seat.now.clone_from(&values));
    }
}

/// What a machine needs in order to make its own input.
#[cfg(feature = "online")]
impl Players {
    /// Returns the seat of one of this machine's own sources.
    pub(crate) fn seat_of_own(&self, input: &SourceInput) -> Option<usize> {
        self.seat_of(self.machines.as_ref()?.local, input.source())
    }

    /// Returns what the pilots have set for the bots that this machine controls.
    pub(crate) fn own_bots(&self) -> impl Iterator<Item = SourceInput> {
        let own = (0..Self::SEATS).filter(|&seat| self.dealer_of(seat).is_some() && !self.is_remote(seat));
        own.filter_map(|seat| Some(SourceInput::with_values(seat, Device::Bot, &self.seat(seat)?.piloted)))
    }

    /// Returns the input of each seated player, as that of a source whose number is the seat.
    pub(crate) fn as_sources(&self) -> impl Iterator<Item = SourceInput> {
        let seats = self.seats.iter().enumerate().filter_map(|(number, seat)| Some((number, seat.as_ref()?)));
        seats.map(|(number, seat)| SourceInput::with_values(number, seat.device, &seat.now))
    }

    pub(crate) fn copy_actions(&mut self, other: &Self) {
        self.actions = Arc::clone(&other.actions);
    }

    /// Returns these players with the bindings and the keyboard layout of `own`. `seats` pairs each seat there with the same
    /// device's seat here.
    pub(crate) fn with_bindings_of(&self, own: &Self, seats: impl Iterator<Item = (usize, usize)>) -> Self {
        let bindings =
            |(there, here)| Some((self.profile(here)?, own.overrides.get(&own.profile(there)?)?.clone()));
        Self {
            overrides: Arc::new(seats.filter_map(bindings).collect()),
            set_aside: own.set_aside.clone(),
            key_names: own.key_names.clone(),
            ..self.clone()
        }
    }
}
