//! The command-line flags of a game that can go online.

use clap::value_parser;

use crate::online::MeetingRequest;

/// The flags of online play, which are a part of [`Options`](super::Options). They need
/// [`App::run_online`](super::AppIn::run_online).
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Online options")]
#[non_exhaustive]
pub struct OnlineOptions {
    /// Host a match at this address, such as 0.0.0.0 or 127.0.0.1:4000 (default port: 47810)
    #[arg(long, value_name = "ADDRESS", conflicts_with_all = ["join", "replay", "check_rollback"])]
    pub host: Option<String>,
    /// The number of machines in the hosted match, with this one (default: 2)
    #[arg(long, value_name = "N", requires = "host", value_parser = value_parser!(u8).range(2..=4))]
    pub machines: Option<u8>,
    /// Join the match that is hosted at this address
    #[arg(long, value_name = "ADDRESS", requires = "code", conflicts_with_all = ["replay", "check_rollback"])]
    pub join: Option<String>,
    /// The word that a machine needs in order to join (default for a host: a random one, which is printed)
    #[arg(long, value_name = "WORD", value_parser = parse_code)]
    pub code: Option<String>,
    /// Delay this machine's input by N ticks (default: chosen from the round trip)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=20))]
    pub input_delay: Option<u8>,
    /// Delay each packet that is sent by about this many milliseconds, which also reorders some
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = value_parser!(u16).range(0..=2000))]
    pub net_delay: u16,
    /// Lose this share of the packets that are sent
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = value_parser!(u8).range(0..=100))]
    pub net_loss: u8,
}

impl OnlineOptions {
    /// Returns the meeting that the flags ask for, if any.
    pub(super) fn request(&self) -> Option<MeetingRequest> {
        let code = self.code.clone();
        match self.host.clone() {
            Some(address) => Some(MeetingRequest::Host {
                address,
                machines: self.machines.unwrap_or(2),
                code,
                name: String::new(),
            }),
            None => {
                Some(MeetingRequest::Join { address: self.join.clone()?, code: code.unwrap_or_default() })
            }
        }
    }
}

fn parse_code(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("a code cannot be blank") } else { Ok(text.into()) }
}
