//! The state that the online screen shares with a meeting.

use super::problem::Problem;
use crate::{language::Translator, online::net::Listing};

/// What the player or a flag has asked for, and what has come of it. It is among the things that a restore leaves alone.
#[derive(Default)]
pub(crate) struct MeetingBoard {
    pub(crate) request: Option<MeetingRequest>,
    pub(in crate::online) stage: MeetingStage,
    /// The address and the listing of each host nearby.
    pub(in crate::online) nearby: Vec<(String, Listing)>,
    /// The reason that the last attempt to host or join has failed, or on a host that it last refused a guest.
    pub(super) problem: Option<Problem>,
}

pub(crate) enum MeetingRequest {
    Close,
    Browse,
    /// With no code, one is made at random.
    Host {
        address: String,
        machines: u8,
        code: Option<String>,
        name: String,
    },
    Join {
        address: String,
        code: String,
    },
}

#[derive(Clone, Default, PartialEq)]
pub(in crate::online) enum MeetingStage {
    /// This machine has nothing open.
    #[default]
    Closed,
    Browsing,
    Hosting {
        address: String,
        code: String,
        present: u8,
        machines: u8,
    },
    Connecting,
    Waiting {
        present: u8,
        machines: u8,
    },
}

impl MeetingBoard {
    /// Whether this machine neither hosts nor joins, nor is about to.
    pub(crate) fn is_idle(&self) -> bool {
        let is_asked =
            matches!(self.request, Some(MeetingRequest::Host { .. } | MeetingRequest::Join { .. }));
        matches!(self.stage, MeetingStage::Closed | MeetingStage::Browsing) && !is_asked
    }

    /// Returns the address to join and the code, if this machine is hosting.
    pub(crate) fn invitation(&self) -> Option<(&str, &str)> {
        let MeetingStage::Hosting { address, code, .. } = &self.stage else { return None };
        Some((address, code))
    }

    /// Describes the problem that has just ended an attempt to host or join, if one has.
    pub(crate) fn describe_failure(&self, words: &Translator) -> Option<String> {
        self.describe_problem(words).filter(|_| self.stage == MeetingStage::Closed)
    }

    pub(in crate::online) fn describe_problem(&self, words: &Translator) -> Option<String> {
        Some(self.problem.as_ref()?.describe(words))
    }
}
