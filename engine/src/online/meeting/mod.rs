//! Bringing the machines of a match together: hosting, joining, and looking for hosts nearby.

mod board;
mod browser;
mod guest;
mod host;
mod problem;

use std::{io, time::Duration};

use web_time::Instant;

pub(super) use self::board::MeetingStage;
pub(crate) use self::board::{MeetingBoard, MeetingRequest};
use self::{browser::Browser, guest::Guest, host::Host, problem::Problem};
use super::net::{Build, Channel, Link, Terms};

/// The most machines in a match.
pub(super) const MOST_MACHINES: u8 = 4;

/// This machine's part in a meeting. With no request, no socket is open.
#[derive(Default)]
pub(crate) struct Meeting {
    role: Option<Role>,
}

enum Role {
    Browser(Browser),
    Host(Box<Host>),
    Guest(Box<Guest>),
}

/// The machines of a match that is about to start.
pub(crate) struct Gathering {
    /// This machine's number. The host is machine 0.
    pub(crate) local: u8,
    /// The host's terms. On the host, they are not known until it has set the match up.
    pub(crate) terms: Option<Terms>,
    /// The other machines, in order.
    pub(super) contacts: Vec<Contact>,
}

/// The way to reach another machine.
pub(super) struct Contact {
    pub(super) machine: u8,
    pub(super) address: String,
    pub(super) channel: Channel,
}

impl Gathering {
    pub(crate) fn machines(&self) -> u8 {
        self.contacts.len() as u8 + 1
    }
}

impl Meeting {
    /// Carries out the board's request, exchanges packets, and writes the outcome on the board. Returns the machines once
    /// they are all present. `build` is called only when it is needed.
    pub(crate) fn poll(
        &mut self,
        link: &mut Link,
        board: &mut MeetingBoard,
        title: &str,
        build: impl FnOnce() -> io::Result<Build>,
    ) -> Option<Gathering> {
        let started =
            board.request.take().map_or(Ok(()), |request| self.begin(request, link, board, title, build));
        let outcome = started.and_then(|()| match &mut self.role {
            None => Ok(None),
            Some(Role::Browser(browser)) => {
                board.nearby = browser.poll(link);
                Ok(None)
            }
            Some(Role::Host(host)) => Ok(host.poll(link, board)),
            Some(Role::Guest(guest)) => guest.poll(link, board),
        });

        outcome.unwrap_or_else(|problem| {
            self.end(link, board);
            board.problem = Some(problem);
            None
        })
    }

    fn begin(
        &mut self,
        request: MeetingRequest,
        link: &mut Link,
        board: &mut MeetingBoard,
        title: &str,
        build: impl FnOnce() -> io::Result<Build>,
    ) -> Result<(), Problem> {
        self.end(link, board);
        let build = || build().map_err(|cause| Problem::Unreadable(cause.to_string()));

        self.role = match request {
            MeetingRequest::Close => None,
            MeetingRequest::Browse => {
                board.stage = MeetingStage::Browsing;
                Browser::open(link, title).map(Role::Browser)
            }
            MeetingRequest::Host { address, machines, code, name } => {
                board.problem = None;
                Some(Role::Host(Host::open(link, build()?, &address, machines, code, name)?.into()))
            }
            MeetingRequest::Join { address, code } => {
                board.problem = None;
                Some(Role::Guest(Guest::open(link, build()?, &address, &code)?.into()))
            }
        };
        Ok(())
    }

    /// Gives up any role, and closes the link.
    pub(crate) fn end(&mut self, link: &mut Link, board: &mut MeetingBoard) {
        if let Some(Role::Guest(guest)) = self.role.take() {
            guest.withdraw(link);
        }
        link.transport.close();
        board.stage = MeetingStage::Closed;
        board.nearby.clear();
    }
}

/// A limit on how often something is done.
#[derive(Default)]
pub(super) struct Throttle {
    last: Option<Instant>,
}

impl Throttle {
    /// Returns whether `interval` has passed since this method last returned `true`.
    pub(super) fn allows(&mut self, interval: Duration) -> bool {
        let is_due = self.last.is_none_or(|last| last.elapsed() >= interval);
        if is_due {
            self.last = Some(Instant::now());
        }
        is_due
    }
}
