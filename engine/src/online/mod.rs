//! Seats on other machines, by rollback. [`App::run_online`](crate::generic::AppIn::run_online) lets a game go online.

// `net` carries authenticated messages. `meeting` brings the machines together, and `screen` lets a player ask for that.
// `play` runs the match. Each may use those before it, and every layer up to `saves`.
mod meeting;
mod net;
mod play;
mod screen;

pub(crate) use self::{
    meeting::{Gathering, Meeting, MeetingBoard, MeetingRequest},
    net::{Build, Link, PoorLink, Terms},
    play::{Match, MatchPlan},
};
pub use self::{
    net::{Transport, Udp},
    play::OnlineStats,
    screen::OnlineScreen,
};
