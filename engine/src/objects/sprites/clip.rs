/// The shortest time that a step takes, in seconds. A shorter step is lengthened to this.
const SHORTEST_STEP: f64 = 0.001;
/// A tolerance in seconds, so that ticks which add up to a step's time end the step in spite of rounding.
const SLACK: f64 = 1e-6;
/// The furthest into its step that a playhead read from a file can be, in seconds.
const LONGEST_BACKLOG: f64 = 3600.0;

/// The order in which a clip's steps are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum ClipDirection {
    /// From the first step to the last. This is the default.
    #[default]
    Forward,
    /// From the last step to the first.
    Reverse,
    /// From the first step to the last, and back. The steps at the ends are not played twice in a row.
    PingPong,
    /// From the last step to the first, and back. The steps at the ends are not played twice in a row.
    PingPongReverse,
}

/// A step of a [`SpriteClip`]: a frame, its duration and its events.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ClipStep {
    /// The index of the step's frame in the sheet's [`frames`](super::SpriteSheet::frames).
    pub frame: usize,
    /// How long the frame is shown, in seconds. A step lasts at least one millisecond.
    pub seconds: f32,
    /// The events that are reported each time the step begins. See
    /// [`AnimatedSprite::events`](super::AnimatedSprite::events).
    pub events: Vec<String>,
}

/// A sprite animation: a sequence of a sheet's frames, each with its duration.
///
/// ```
/// # use fanlight::prelude::*;
/// // Plays frames 4 to 7 once, and reports an event as frame 6 appears.
/// let attack = SpriteClip::new(4..8, 0.1).with_passes(1).with_event(2, "hit");
/// assert_eq!(attack.steps[2].frame, 6);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct SpriteClip {
    /// The frames to show, each with its duration and events.
    pub steps: Vec<ClipStep>,
    /// The order in which the steps are played. The default is forward.
    pub direction: ClipDirection,
    /// How many times the clip plays from one end to the other before it stops at that end. With `None`, the default,
    /// the clip loops.
    pub passes: Option<u32>,
}

impl SpriteClip {
    /// Creates a looping clip that shows each of `frames` for `seconds_each`.
    pub fn new(frames: impl IntoIterator<Item = usize>, seconds_each: f32) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, seconds_each)))
    }

    /// Creates a looping clip from pairs of a frame index and a duration in seconds.
    pub fn timed(steps: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let steps = steps.into_iter().map(|(frame, seconds)| ClipStep { frame, seconds, events: Vec::new() });
        Self { steps: steps.collect(), ..Self::default() }
    }

    /// Returns the clip with this [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: ClipDirection) -> Self {
        Self { direction, ..self }
    }

    /// Returns the clip with this number of [`passes`](Self::passes), so that it does not loop.
    #[must_use]
    pub fn with_passes(self, passes: u32) -> Self {
        Self { passes: Some(passes), ..self }
    }

    /// Returns the clip with `event` added to the step at index `step`.
    ///
    /// # Panics
    /// Panics if the clip has no such step.
    #[must_use]
    pub fn with_event(mut self, step: usize, event: impl Into<String>) -> Self {
        self.steps[step].events.push(event.into());
        self
    }

    fn is_ping_pong(&self) -> bool {
        matches!(self.direction, ClipDirection::PingPong | ClipDirection::PingPongReverse)
            && self.steps.len() > 1
    }

    /// Returns the index of the step that plays after `count` steps have ended, or `None` if the clip is empty.
    pub(super) fn step_after(&self, count: u64) -> Option<usize> {
        let last = self.steps.len().checked_sub(1)? as u64;
        let along =
            if self.is_ping_pong() { last - (count % (2 * last)).abs_diff(last) } else { count % (last + 1) };

        let is_reversed = matches!(self.direction, ClipDirection::Reverse | ClipDirection::PingPongReverse);
        Some(if is_reversed { last - along } else { along } as usize)
    }

    /// Returns the number of steps that are played before the clip stops, or `None` if it loops.
    fn total_steps(&self) -> Option<u64> {
        let passes = u64::from(self.passes?.max(1));
        let steps = self.steps.len() as u64;
        Some(if self.is_ping_pong() { passes * (steps - 1) + 1 } else { passes * steps })
    }
}

/// How far a clip has been played.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Playhead {
    /// The number of steps that have ended. A file may give any number.
    pub(super) count: u64,
    /// The time since the current step began, in seconds.
    seconds: f64,
    has_begun: bool,
    pub(super) is_finished: bool,
}

crate::reflect!(Playhead { count, seconds, has_begun, is_finished }, changed: |this| {
    // A tick plays one step after another until it has caught up.
    this.seconds = if this.seconds.is_nan() { 0.0 } else { this.seconds.min(LONGEST_BACKLOG) };
    this.count = this.count.min(u64::MAX / 2);
});

impl Playhead {
    /// Plays `seconds` more of `clip`, and adds the index of each step that begins to `begun`.
    pub(super) fn advance(&mut self, clip: &SpriteClip, seconds: f32, begun: &mut Vec<usize>) {
        if !std::mem::replace(&mut self.has_begun, true) {
            begun.extend(clip.step_after(0));
        }
        if !self.is_finished && !clip.steps.is_empty() {
            self.seconds += f64::from(seconds);
        }

        while let Some(step) = clip.step_after(self.count).filter(|_| !self.is_finished) {
            let length = f64::from(clip.steps[step].seconds).max(SHORTEST_STEP);
            if self.seconds + SLACK < length {
                break;
            }

            self.is_finished = clip.total_steps().is_some_and(|total| self.count + 1 >= total);
            if !self.is_finished {
                self.count += 1;
                self.seconds -= length;
                begun.extend(clip.step_after(self.count));
            }
        }
    }
}
