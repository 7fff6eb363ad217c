//! A network in memory, whose time is counted in turns.

use std::{cell::RefCell, collections::BTreeMap, io, rc::Rc};

use fanlight::{Rng, online::Transport};

/// The address that reaches every machine.
const EVERYONE: &str = "everyone";

#[derive(Clone, Default)]
pub(crate) struct Network(pub(crate) Rc<RefCell<Wires>>);

#[derive(Default)]
pub(crate) struct Wires {
    pub(crate) turn: u64,
    /// The number of turns that a packet takes.
    pub(crate) delay: u64,
    /// With a generator, a tenth of the packets are lost, and the rest take up to three turns more.
    pub(crate) mishaps: Option<Rng>,
    /// The senders and the receivers between which every packet is lost.
    pub(crate) cuts: Vec<[String; 2]>,
    /// The addresses of the machines that have something open.
    pub(crate) open: Vec<String>,
    /// The last packet that has been sent to each address, from any other.
    pub(crate) last: BTreeMap<String, Vec<u8>>,
    /// The turn in which each packet arrives, its sender, its receiver and its bytes.
    packets: Vec<(u64, String, String, Vec<u8>)>,
}

impl Wires {
    pub(crate) fn send(&mut self, from: &str, to: &str, packet: &[u8]) {
        let (is_lost, lateness) =
            self.mishaps.as_mut().map_or((false, 0), |rng| (rng.chance(0.1), rng.bits() % 4));
        if !is_lost && self.open.iter().any(|it| it == to) && !self.cuts.iter().any(|cut| *cut == [from, to])
        {
            self.packets.push((self.turn + self.delay + lateness, from.into(), to.into(), packet.into()));
        }
    }
}

impl Network {
    /// Returns the transport of the machine at `address`.
    pub(crate) fn port(&self, address: impl ToString) -> Port {
        Port { network: self.clone(), address: address.to_string() }
    }
}

pub(crate) struct Port {
    network: Network,
    address: String,
}

impl Port {
    fn open(&mut self) {
        self.close();
        self.network.0.borrow_mut().open.push(self.address.clone());
    }
}

impl Transport for Port {
    fn host(&mut self, _: &str) -> io::Result<String> {
        self.open();
        Ok(self.address.clone())
    }

    fn join(&mut self, address: &str) -> io::Result<String> {
        self.open();
        Ok(address.into())
    }

    fn browse(&mut self) -> Option<String> {
        self.open();
        Some(EVERYONE.into())
    }

    fn send(&mut self, address: &str, packet: &[u8]) {
        let wires = &mut *self.network.0.borrow_mut();
        let receivers = if address == EVERYONE { wires.open.clone() } else { vec![address.into()] };
        receivers.iter().for_each(|receiver| wires.send(&self.address, receiver, packet));
        wires.last.insert(address.into(), packet.into());
    }

    fn receive(&mut self) -> Option<(String, Vec<u8>)> {
        let wires = &mut *self.network.0.borrow_mut();
        let index =
            wires.packets.iter().position(|(turn, _, to, _)| *turn <= wires.turn && *to == self.address)?;
        let (_, from, _, bytes) = wires.packets.remove(index);
        Some((from, bytes))
    }

    fn close(&mut self) {
        let wires = &mut *self.network.0.borrow_mut();
        wires.open.retain(|other| *other != self.address);
        wires.packets.retain(|(_, _, to, _)| *to != self.address);
    }
}
