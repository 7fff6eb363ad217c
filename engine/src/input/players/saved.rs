//! The form that the players have in a saved game. Bindings and devices are not a part of it.

use std::sync::Arc;

use fanlight_render::Color;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    action::Declared,
    player::{ActionValue, Device, Seat, store},
    seats::Players,
};
use crate::input::devices::PadFamily;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPlayers {
    /// The actions, which a state may have declared after the game's setup.
    actions: Vec<Declared>,
    seats: Vec<Option<SavedSeat>>,
    arrivals: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedSeat {
    arrival: u64,
    /// The name, if the game has set one.
    name: Option<Arc<str>>,
    color: Color,
    /// A bot's actions in the last tick, and those that its pilot has set. `None` for a person.
    bot: Option<[Vec<ActionValue>; 2]>,
}

impl Players {
    pub(crate) fn to_saved(&self) -> SavedPlayers {
        let save = |seat: &Seat| SavedSeat {
            arrival: seat.arrival,
            name: seat.is_named.then(|| Arc::clone(&seat.name)),
            color: seat.color,
            bot: (seat.device == Device::Bot).then(|| [seat.now.to_vec(), seat.piloted.to_vec()]),
        };
        SavedPlayers {
            actions: self.actions.to_vec(),
            seats: self.seats.iter().map(|seat| seat.as_ref().map(save)).collect(),
            arrivals: self.arrivals,
        }
    }

    /// Returns these players with the seats of a save. Each person's seat is disconnected, so a press on any free device
    /// reclaims it.
    pub(crate) fn with_saved(mut self, saved: SavedPlayers) -> Result<Self, String> {
        if saved.seats.len() > Self::SEATS {
            return Err("it has too many seats".into());
        }

        // An update of the game may have added actions, or put them in another order.
        let mut indices = Vec::new();
        for action in saved.actions {
            indices.push(self.action_named(action.name).unwrap_or_else(|| {
                Arc::make_mut(&mut self.actions).push(action);
                self.actions.len() - 1
            }));
        }
        let reordered = |saved: Vec<ActionValue>| {
            let mut values = SmallVec::new();
            indices.iter().zip(saved).for_each(|(&action, value)| store(&mut values, action, value));
            values
        };

        let load = |SavedSeat { arrival, name, color, bot }| {
            let is_bot = bot.is_some();
            let [now, piloted] = bot.unwrap_or_default().map(reordered);
            Seat {
                arrival,
                // A disconnected gamepad holds no share of the keyboard.
                device: if is_bot { Device::Bot } else { Device::Gamepad(PadFamily::default()) },
                is_connected: is_bot,
                is_named: name.is_some(),
                name: name.unwrap_or_default(),
                color,
                before: now.clone(),
                now,
                piloted,
                rebinding: None,
            }
        };
        self.seats = saved.seats.into_iter().map(|seat| seat.map(load)).collect();
        self.arrivals = saved.arrivals;
        self.set_translator(self.translator().clone());
        Ok(self)
    }
}
