/// In seconds. A shorter step is taken to be this long.
const SHORTEST_STEP: f64 = 0.001;
/// In seconds. Ticks that add up to a step's time must end it, in spite of rounding.
const SLACK: f64 = 1e-6;
/// In seconds. A playhead that is read from a file is at most this far into its step.
const LONGEST_BACKLOG: f64 = 3600.0;

/// The order in which a clip's steps are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipDirection {
    /// First to last.
    #[default]
    Forward,
    /// Last to first.
    Reverse,
    /// First to last, and back. The steps at the ends are not played twice running.
    PingPong,
    /// The same, from the last.
    PingPongReverse,
}

/// One frame of a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipStep {
    /// An index into the sheet's frames.
    pub frame: usize,
    /// How long it shows.
    pub seconds: f32,
    /// What happens each time it begins. See [`AnimatedSprite::events`](super::AnimatedSprite::events).
    pub events: Vec<String>,
}

/// An animation: frames of a sheet, each with its time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SpriteClip {
    /// What it shows.
    pub steps: Vec<ClipStep>,
    /// In what order.
    pub direction: ClipDirection,
    /// How many times it goes from one end to the other before it stops there. With `None` it loops.
    pub passes: Option<u32>,
}

impl SpriteClip {
    /// A loop that shows each of `frames` for as long as the others.
    pub fn new(frames: impl IntoIterator<Item = usize>, seconds_each: f32) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, seconds_each)))
    }

    /// A loop of frames with their times in seconds.
    pub fn timed(steps: impl IntoIterator<Item = (usize, f32)>) -> Self {
        let steps = steps.into_iter().map(|(frame, seconds)| ClipStep { frame, seconds, events: Vec::new() });
        Self { steps: steps.collect(), ..Self::default() }
    }

    /// In this [`direction`](Self::direction).
    #[must_use]
    pub fn with_direction(self, direction: ClipDirection) -> Self {
        Self { direction, ..self }
    }

    /// With this many [`passes`](Self::passes).
    #[must_use]
    pub fn with_passes(self, passes: u32) -> Self {
        Self { passes: Some(passes), ..self }
    }

    /// With an event on step number `step`, from 0.
    ///
    /// # Panics
    /// If there is no such step.
    #[must_use]
    pub fn with_event(mut self, step: usize, event: impl Into<String>) -> Self {
        self.steps[step].events.push(event.into());
        self
    }

    fn bounces(&self) -> bool {
        matches!(self.direction, ClipDirection::PingPong | ClipDirection::PingPongReverse)
            && self.steps.len() > 1
    }

    /// The step that is played after `count` others, if there is any step.
    pub(super) fn step_after(&self, count: u64) -> Option<usize> {
        let last = self.steps.len().checked_sub(1)? as u64;
        let along =
            if self.bounces() { last - (count % (2 * last)).abs_diff(last) } else { count % (last + 1) };
        let is_reversed = matches!(self.direction, ClipDirection::Reverse | ClipDirection::PingPongReverse);
        Some(if is_reversed { last - along } else { along } as usize)
    }

    /// How many steps are played in all.
    fn total(&self) -> Option<u64> {
        let (passes, steps) = (u64::from(self.passes?.max(1)), self.steps.len() as u64);
        Some(if self.bounces() { passes * (steps - 1) + 1 } else { passes * steps })
    }
}

/// How far a clip has been played.
#[derive(Clone, Debug, Default)]
pub(super) struct Playhead {
    /// How many steps have ended. A file may give any number.
    pub(super) count: u64,
    /// Since the present one began.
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
    /// Adds each step that begins to `begun`.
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
            self.is_finished = clip.total().is_some_and(|total| self.count + 1 >= total);
            if !self.is_finished {
                (self.count, self.seconds) = (self.count + 1, self.seconds - length);
                begun.extend(clip.step_after(self.count));
            }
        }
    }
}
