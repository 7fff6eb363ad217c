//! Packets, their transport and their authentication. Nothing here knows of a game.

mod build;
mod channel;
mod link;
mod message;
mod packet;
mod poor_link;
mod transport;

pub use self::transport::{Transport, Udp};
pub(crate) use self::{build::Build, link::Link, message::Terms, poor_link::PoorLink};
pub(super) use self::{
    channel::{Channel, Offer, answer_offer, random_bytes},
    message::{Checksum, Message, Progress, Refusal, Start, Status},
    packet::{Listing, Packet, title_hash},
};
