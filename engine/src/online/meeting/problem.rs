//! What can go wrong in a meeting.

use crate::{input::players::plain_name, language::Translator, online::net::Refusal};

#[derive(Clone, PartialEq)]
pub(super) enum Problem {
    /// The transport has refused an address, for this cause.
    Address(String, String),
    /// The program or an asset cannot be read, for this cause.
    Unreadable(String),
    NoAnswer(String),
    WrongCode,
    Refused(Refusal),
}

impl Problem {
    pub(super) fn describe(&self, words: &Translator) -> String {
        let (id, variables) = match self.clone() {
            Self::Address(address, cause) => {
                ("online-bad-address", vec![("address", address), ("cause", cause)])
            }
            Self::Unreadable(cause) => ("online-unreadable", vec![("cause", cause)]),
            Self::NoAnswer(address) => ("online-no-answer", vec![("address", address)]),
            Self::WrongCode => ("online-wrong-code", Vec::new()),
            Self::Refused(Refusal::Game) => ("online-other-game", Vec::new()),
            Self::Refused(Refusal::Platform(host, guest)) => {
                ("online-other-platform", vec![("host", plain_name(&host)), ("guest", plain_name(&guest))])
            }
            Self::Refused(Refusal::Program) => ("online-other-build", Vec::new()),
            Self::Refused(Refusal::Assets) => ("online-other-assets", Vec::new()),
            Self::Refused(Refusal::Full) => ("online-full", Vec::new()),
        };
        words.text_with(id, variables)
    }
}
