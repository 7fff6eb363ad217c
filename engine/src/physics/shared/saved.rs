//! The form that a simulation has in a saved game, for `serde(with)`.
//!
//! The simulation holds rapier's own structures, which another version of rapier may not read. So it is encoded apart from
//! the rest of the save. If it cannot be decoded, the next step builds a new one from the bodies, fixtures and joints, and
//! only the contacts and the sleep are lost.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::{dimension, simulation::Simulation};
use crate::base::{
    saving::{decode, encode},
    warning,
};

pub(in crate::physics) fn serialize<W: Serializer>(
    simulation: &Option<Box<Simulation>>,
    writer: W,
) -> Result<W::Ok, W::Error> {
    let bytes = simulation.as_ref().map(encode).transpose().map_err(serde::ser::Error::custom)?;
    bytes.map(ByteBuf::from).serialize(writer)
}

pub(in crate::physics) fn deserialize<'de, R: Deserializer<'de>>(
    reader: R,
) -> Result<Option<Box<Simulation>>, R::Error> {
    Ok(Option::<ByteBuf>::deserialize(reader)?.and_then(|bytes| {
        let report = |cause| warning!("the physics of a saved game starts afresh, since {cause}");
        let mut simulation: Box<Simulation> = decode(&bytes).map_err(report).ok()?;
        dimension::install_dispatcher(&mut simulation.world.rapier.narrow_phase);
        Some(simulation)
    }))
}
