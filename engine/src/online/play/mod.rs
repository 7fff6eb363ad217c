//! A match between machines.
//!
//! A tick is first *predicted*, with a guess at the other machines' input. It is *confirmed* once it has been run with
//! their real input. It is *final* once every machine has said that it has confirmed the tick. Only a final tick can
//! never be undone, since the machines that outlast a lost one go back to the last tick that they all have.
//!
//! `exchange` wraps GGRS, which carries the input and predicts it. `group` keeps track of who is in the match, through
//! each `peer`. `timeline` keeps the game in step with the input, and `couch` reads this machine's own devices.

mod couch;
mod exchange;
mod group;
mod input_log;
mod peer;
mod recording;
mod timeline;

use std::{path::PathBuf, time::Duration};

use fanlight_render::{DrawList, glam::UVec2};
use web_time::Instant;

use self::{couch::Couch, exchange::Advance, group::Group, recording::Recording, timeline::Timeline};
use super::{
    meeting::Gathering,
    net::{Link, Terms},
};
use crate::{
    base::{error::Error, warning},
    game::GameIn,
    input::{
        devices::{Devices, PadId},
        players::Players,
        replay::ReplayHeader,
    },
    platform::{files::Replacement, journal::Effect},
    scene::SceneIn,
    spatial::space::Space,
    ui::Widget,
    views::view::ViewIn,
};

/// The most ticks that can be waiting to become final, each with its share of snapshots.
const MOST_OPEN_TICKS: u64 = 240;

/// How long the match must have stood still before a notice says so.
const NOTICE_DELAY: Duration = Duration::from_millis(500);

/// What a match needs to start, besides its game and its machines.
pub(crate) struct MatchPlan {
    pub(crate) terms: Terms,
    /// Empty seats, with the user's own bindings and keyboard layout.
    pub(crate) couch: Players,
    /// The header of the recording.
    pub(crate) header: ReplayHeader,
    /// The file that `--record` names.
    pub(crate) record: Option<PathBuf>,
    pub(crate) input_delay: Option<u8>,
    pub(crate) last_tick: Option<u64>,
}

/// Counts of an online match so far, which are a part of [`Stats`](crate::Stats).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct OnlineStats {
    /// The time that a packet takes to the farthest machine and back.
    pub round_trip: Duration,
    /// The number of ticks by which this machine delays its own input.
    pub input_delay: u8,
    /// The number of times that a wrong prediction has been corrected.
    pub rollbacks: u64,
    /// The number of ticks that have been run again.
    pub rerun_ticks: u64,
    /// The bytes that this machine has sent, without the transport's own headers.
    pub sent_bytes: u64,
}

pub(crate) struct Match<S: Space> {
    group: Group,
    timeline: Timeline<S>,
    couch: Couch,
    recording: Recording,
    /// When the last new tick was run, if the match has stood still since.
    stalled_since: Option<Instant>,
    has_ended: bool,
}

impl<S: Space> Match<S> {
    /// Starts a match of `game`, which has just been set up.
    pub(crate) fn start(
        game: &mut GameIn<S>,
        link: Link,
        gathering: Gathering,
        plan: MatchPlan,
    ) -> Result<Self, Error> {
        let MatchPlan { terms, couch, header, record, input_delay, last_tick } = plan;
        // From here on, the other machines are told of any failure.
        let group = Group::new(link, gathering, terms, input_delay);

        carry_out_effects(game, 0);
        Ok(Self {
            recording: Recording::start(&header, record, game.origins.config_folder.as_deref())?,
            timeline: Timeline::new(game, last_tick)?,
            couch: Couch::new(couch),
            group,
            stalled_since: None,
            has_ended: false,
        })
    }

    /// Exchanges packets, corrects the game's past, and runs one new tick if the other machines are near enough. `run_tick`
    /// runs a tick whose input is in place.
    pub(crate) fn step(
        &mut self,
        game: &mut GameIn<S>,
        devices: &mut Devices,
        windows: &[UVec2],
        run_tick: &mut dyn FnMut(&mut GameIn<S>),
    ) -> Result<(), Error> {
        let Self { group, timeline, couch, recording, .. } = self;
        group.receive();
        if let Some(start) = group.regroup(game.tick_rate()) {
            timeline.go_back_to(start);
            couch.forget_last_sent();
        }

        let ticks_before = game.ticks();
        let may_advance = timeline.inputs.end() < timeline.final_ticks() + MOST_OPEN_TICKS;
        let sample = |tick| couch.sample(game, devices, windows, tick, timeline.confirmed);
        if let Some(Advance { first, inputs, confirmed }) = group.exchange(may_advance.then_some(sample)) {
            timeline.inputs.replace(first, inputs);
            timeline.confirmed = confirmed;
        }
        timeline.catch_up(game, run_tick)?;

        let confirmed = timeline.confirmed.min(game.ticks());
        if let Err(tick) =
            group.report(confirmed, game.is_quitting() && confirmed == game.ticks(), &timeline.checksums)
        {
            (timeline.final_ticks()..confirmed)
                .try_for_each(|tick| recording.write(timeline.inputs.get(tick), &game.players))?;
            return Err(Error::Desync { tick, replay: recording.keep() });
        }

        let mut is_leaving = false;
        for (tick, inputs) in timeline.finalize(game, group.agreed)? {
            recording.write(&inputs, &game.players)?;
            is_leaving |= carry_out_effects(game, tick);
        }
        self.has_ended = is_leaving || timeline.has_ended(game);

        let has_stalled = game.ticks() <= ticks_before;
        self.stalled_since = has_stalled.then(|| self.stalled_since.unwrap_or_else(Instant::now));
        let needs_notice = self.stalled_since.is_some_and(|since| since.elapsed() > NOTICE_DELAY);
        game.notice = needs_notice.then(|| notice(game));
        if needs_notice {
            devices.forget_taps();
        }
        Ok(())
    }

    /// Leaves the match, and takes the game back to its last final tick.
    pub(crate) fn leave(&mut self, game: &mut GameIn<S>) {
        self.group.leave();
        self.timeline.undo_open_ticks(game);
        game.notice = None;
        game.origins.journal = None;
        self.has_ended = true;
    }

    /// Whether the game has quit or run all its ticks, or this machine's player has left, in a final tick.
    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether the last step has run no new tick.
    pub(crate) fn is_stalled(&self) -> bool {
        self.stalled_since.is_some()
    }

    /// Whether every other machine has gone.
    pub(crate) fn is_alone(&self) -> bool {
        self.group.is_alone()
    }

    /// Returns the speed for this machine's clock. A machine that is ahead runs slightly slower, and skips no tick.
    pub(crate) fn pace(&self) -> f32 {
        1.0 - 0.015 * self.group.ticks_ahead().clamp(-3, 3) as f32
    }

    pub(crate) fn stats(&self) -> OnlineStats {
        let (input_delay, round_trip) = self.group.link_quality;
        OnlineStats {
            round_trip,
            input_delay,
            rollbacks: self.timeline.rollbacks,
            rerun_ticks: self.timeline.rerun_ticks,
            sent_bytes: self.group.sent_bytes(),
        }
    }

    /// Returns the gamepad of the player in `seat`, if that player has one on this machine.
    pub(crate) fn pad_of(&self, players: &Players, seat: usize) -> Option<PadId> {
        self.couch.pad_of(players, seat)
    }

    /// Has the prompts that HUDs draw show this machine's own bindings, until the next tick.
    pub(crate) fn show_own_bindings(&self, game: &mut GameIn<S>) {
        game.show_players(&self.couch.for_prompts(&game.players));
    }
}

/// Returns the view that says that the match is waiting.
fn notice<S: Space>(game: &GameIn<S>) -> ViewIn<S> {
    let theme = game.theme();
    let text = game.translator().text("online-stalled");
    let draw = move |_: &SceneIn<S>, list: &mut DrawList| {
        Widget::label(text.as_str()).with_text_scale(1.3).in_panel().draw(list, &theme);
    };
    ViewIn::overlay(draw)
}

/// Does what the first `ticks` ticks have asked for outside the game. Returns whether this machine is to leave.
fn carry_out_effects<S: Space>(game: &mut GameIn<S>, ticks: u64) -> bool {
    let mut is_leaving = false;
    while let Some(effect) = game.origins.journal.as_ref().and_then(|journal| journal.take_until(ticks)) {
        // The effect may delete a slot that an earlier tick has saved to.
        #[cfg(feature = "saves")]
        game.wait_for_saves();

        match effect {
            Effect::Write(path, text) => {
                let written = Replacement::begin(&path).and_then(|file| file.finish(text.as_bytes()));
                written.unwrap_or_else(|cause| warning!("{} is not saved: {cause}", path.display()));
            }
            Effect::Call(act) => act(),
            Effect::Leave => is_leaving = true,
        }
    }
    #[cfg(feature = "saves")]
    game.confirm_saves(ticks);
    is_leaving
}
