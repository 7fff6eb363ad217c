//! The keys that pause a replay, step through it, speed it up and go back in it.
//!
//! Going back restores a snapshot from before the wanted tick, and runs the replay on from there.

use super::input_state::InputState;
use crate::{
    base::{error::Error, warning},
    game::{GameIn, Snapshot, SnapshotError},
    input::{
        devices::{InputEvent, Key},
        replay::{Bookmark, ReplayReader},
    },
    spatial::space::Space,
};

/// The seconds by which a replay goes back while it is playing. While it is paused, it goes back by one tick.
const LEAP_SECONDS: u64 = 5;
const TOP_SPEED: u64 = 16;
/// The ticks between keyframes at first. Whenever there are [`MOST_KEYFRAMES`], every other one is dropped.
const FIRST_INTERVAL: u64 = 120;
const MOST_KEYFRAMES: usize = 32;

/// The state of a replay that someone is watching.
pub(super) struct Playback<S: Space> {
    pub(super) is_paused: bool,
    /// The number of ticks that are run in the time of one.
    speed: u64,
    /// The number of the replay's ticks that have been run. The game's own count differs if the game restores snapshots.
    position: u64,
    /// The position that keys have asked for.
    wanted: Option<u64>,
    keyframes: Vec<Keyframe<S>>,
    interval: u64,
    /// The reason that the last keyframe could not be taken.
    failure: Option<SnapshotError>,
}

/// A moment of the replay. It includes the input that a restore leaves alone.
struct Keyframe<S: Space> {
    position: u64,
    snapshot: Snapshot<S>,
    bookmark: Bookmark,
    input: InputState,
}

/// The ticks to run now.
#[derive(Clone, Copy)]
pub(super) struct DueTicks {
    pub(super) count: u64,
    /// Whether the ticks only lead to a wanted position, and so should not be heard.
    #[cfg_attr(not(feature = "audio"), expect(dead_code))]
    pub(super) is_seeking: bool,
}

impl<S: Space> Playback<S> {
    pub(super) fn new() -> Self {
        Self {
            is_paused: false,
            speed: 1,
            position: 0,
            wanted: None,
            keyframes: Vec::new(),
            interval: FIRST_INTERVAL,
            failure: None,
        }
    }

    pub(super) fn input(&mut self, event: &InputEvent, tick_rate: u32) {
        let from = self.wanted.unwrap_or(self.position);
        let leap = if self.is_paused { 1 } else { LEAP_SECONDS * u64::from(tick_rate) };
        match event {
            InputEvent::Key(Key::F7, true) => self.wanted = Some(from.saturating_sub(leap)),
            InputEvent::Key(Key::F8, true) => self.is_paused ^= true,
            InputEvent::Key(Key::F9, true) => self.wanted = Some(from + leap),
            InputEvent::Key(Key::F10, true) => {
                self.speed = if self.speed < TOP_SPEED { self.speed * 2 } else { 1 }
            }
            _ => {}
        }
    }

    /// Goes back if a key has asked for that, and returns the ticks that must then be run.
    pub(super) fn due_ticks(
        &mut self,
        game: &mut GameIn<S>,
        replay: &mut ReplayReader,
    ) -> Result<DueTicks, Error> {
        let Some(wanted) = self.wanted.take() else {
            return Ok(DueTicks { count: if self.is_paused { 0 } else { self.speed }, is_seeking: false });
        };

        if wanted < self.position {
            self.go_back(wanted, game, replay)?;
        }
        Ok(DueTicks { count: wanted.saturating_sub(self.position), is_seeking: true })
    }

    /// Restores the last keyframe that is not after `wanted`, or else the first.
    fn go_back(&mut self, wanted: u64, game: &mut GameIn<S>, replay: &mut ReplayReader) -> Result<(), Error> {
        if game.has_steps_between_ticks() {
            warning!(
                "the replay cannot go back: no snapshot holds the variables of a step of `between_ticks`"
            );
            return Ok(());
        }
        let before = self.keyframes.iter().rfind(|keyframe| keyframe.position <= wanted);
        let Some(keyframe) = before.or(self.keyframes.first()) else {
            let cause = self.failure.as_ref().map_or("its file cannot seek".into(), ToString::to_string);
            warning!("the replay cannot go back: {cause}");
            return Ok(());
        };

        // Loads that are under way must not arrive in place of those that the game will ask for again.
        game.assets.deliver(usize::MAX);
        game.restore(&keyframe.snapshot).map_err(|cause| Error::Game(cause.into()))?;
        keyframe.input.restore(game);
        self.position = keyframe.position;
        replay.go_back(&keyframe.bookmark)
    }

    /// Counts a tick that is about to be run, and takes a keyframe if one is due.
    pub(super) fn begin_tick(&mut self, game: &mut GameIn<S>, replay: &mut ReplayReader) {
        let position = self.position;
        self.position += 1;
        let is_new = self.keyframes.last().is_none_or(|last| last.position < position);
        let is_first = self.keyframes.is_empty() && self.failure.is_none();
        let is_due = is_first || (is_new && position.is_multiple_of(self.interval));
        // A snapshot shares its background loads with the game, and so would find them finished too early.
        let is_useful = game.assets.progress().is_done() && !game.has_steps_between_ticks();
        let Some(bookmark) = (is_due && is_useful).then(|| replay.bookmark()).flatten() else {
            return;
        };

        match game.snapshot() {
            Ok(snapshot) => {
                self.keyframes.push(Keyframe { position, snapshot, bookmark, input: InputState::of(game) })
            }
            Err(failure) => self.failure = Some(failure),
        }

        if self.keyframes.len() >= MOST_KEYFRAMES {
            self.interval *= 2;
            let first = self.keyframes[0].position;
            self.keyframes.retain(|it| it.position == first || it.position.is_multiple_of(self.interval));
        }
    }
}
