//! The component that plays one clip at a time.

use std::{collections::BTreeMap, fmt};

use super::{
    bound::BoundClips,
    clip::{Animation, Repeat},
    clip_set::{ClipSet, PlayerClips},
};
use crate::{
    data::{reflect, reflect::unknown},
    scene::{Component, ContextIn, Registration},
    spatial::space::Space,
};

/// The error for asking for an animation clip or a state by a name that does not exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoSuchAnimation(pub(crate) String);

/// A component that plays one [`Animation`] at a time on its node and the node's descendants. Properties keep their
/// last values when a clip ends.
///
/// ```
/// use fanlight::{Animation, AnimationPlayer, Ease, prelude::*};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let open = Animation::default().with_track("rotation", Ease::Cubic, [(0.0, 0.0), (0.5, 1.5)]);
/// let door = scene.spawn(AnimationPlayer::default().with_clip("open", open));
/// scene.get_mut(door).unwrap().play("open")?;
/// # Ok::<(), fanlight::NoSuchAnimation>(())
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct AnimationPlayer {
    /// The playback speed, as a multiple of game time. The default is 1, and a negative speed plays backward.
    pub speed: f32,
    clips: PlayerClips,
    playing: Option<String>,
    time: f64,
    is_finished: bool,
    /// The clips with their paths resolved. `None` until the next tick needs them.
    #[cfg_attr(feature = "saves", serde(skip))]
    bound: Option<BoundClips>,
}

reflect!(AnimationPlayer {
    playing(|it| it.playing.clone(), |it, name| {
        if it.playing != name {
            it.playing = name;
            it.time = 0.0;
            it.is_finished = false;
        }

        Ok(())
    }),
    speed,
    time,
    clips(|it| it.clips.clone(), |it, clips| {
        it.clips = clips;
        it.bound = None;
        it.is_finished = false;
        Ok(())
    }),
    is_finished,
});

impl Default for AnimationPlayer {
    fn default() -> Self {
        Self {
            speed: 1.0,
            clips: PlayerClips::default(),
            playing: None,
            time: 0.0,
            is_finished: false,
            bound: None,
        }
    }
}

impl AnimationPlayer {
    /// Creates a stopped player with every clip of a model, set to loop. Returns `None` if there are no clips.
    #[cfg(feature = "gltf")]
    pub(crate) fn of_model(model: &crate::assets::Asset<super::ModelClips>) -> Option<Self> {
        let this = Self { clips: PlayerClips::of_model(model), ..Self::default() };
        (!this.clips().is_empty()).then_some(this)
    }

    /// Returns the player with a clip under this name, replacing any other of that name.
    #[must_use]
    pub fn with_clip(mut self, name: impl Into<String>, clip: Animation) -> Self {
        self.clips.insert(name.into(), clip);
        Self { bound: None, ..self }
    }

    /// Returns the player's clips by name, for example to list a model's clips or to pass some of them to an
    /// [`Animator`](super::Animator). [`Animator::from_player`](super::Animator::from_player) takes them all without
    /// copying.
    pub fn clips(&self) -> &BTreeMap<String, Animation> {
        self.clips.animations()
    }

    pub(super) fn clip_set(&self) -> &ClipSet {
        self.clips.set()
    }

    /// Plays a clip from its start, or from its end if the speed is negative. If that clip is already playing, it
    /// continues.
    ///
    /// # Errors
    /// If the player has no clip of that name.
    pub fn play(&mut self, name: &str) -> Result<(), NoSuchAnimation> {
        let clips = self.clips.set().by_name();
        let clip = clips.get(name).ok_or_else(|| NoSuchAnimation(unknown("clip", name, clips.keys())))?;
        if self.is_finished || self.clip() != Some(name) {
            let start = if self.speed < 0.0 { clip.duration() } else { 0.0 };
            self.playing = Some(name.into());
            self.seek(start);
        }

        Ok(())
    }

    /// Stops playing. The animated properties keep their current values.
    pub fn stop(&mut self) {
        self.playing = None;
    }

    /// Jumps to `time` seconds into the clip. Events in the skipped span are not sent.
    pub fn seek(&mut self, time: f32) {
        self.time = time.into();
        self.is_finished = false;
    }

    /// Returns the name of the clip that is playing or has finished, or `None` if the player is stopped.
    pub fn clip(&self) -> Option<&str> {
        self.playing.as_deref()
    }

    /// Returns the play time in the clip's own seconds, counted over all its loops.
    pub fn time(&self) -> f32 {
        self.time as f32
    }

    /// Whether a clip that does not repeat has come to its end.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }
}

impl<S: Space> Component<S> for AnimationPlayer {
    fn register(this: &mut Registration<Self>) {
        this.update_as_animation();
        this.on_move(|player, _| player.bound = None);
    }

    fn tick(&mut self, context: &mut ContextIn<S>) {
        let node = context.this().id();
        let Some(name) = &self.playing else { return };
        if self.is_finished {
            return;
        }

        self.bound.take_if(|bound| !bound.is_current(context));
        let bound = self.bound.get_or_insert_with(|| BoundClips::new(context, node, self.clips.set()));
        let Some(clip) = bound.clip(name) else {
            let cause = unknown("clip", name, self.clips.animations().keys());
            context.warn_once("an AnimationPlayer plays nothing", &cause);
            self.is_finished = true;
            return;
        };

        let finite = |number: f64| if number.is_finite() { number } else { 0.0 };
        let from = finite(self.time);
        let step = finite(f64::from(context.dt()) * f64::from(self.speed));
        // A clip that a file or a path has started backward begins at its end, as it does after `play`.
        let from = if step < 0.0 && from == 0.0 && clip.repeat == Repeat::Once { clip.length } else { from };
        self.time = from + step;
        if step != 0.0 {
            clip.send_events(context, node, [from, self.time]);
        }

        if clip.repeat == Repeat::Once || clip.length == 0.0 {
            self.is_finished = (step > 0.0 && self.time >= clip.length) || (step < 0.0 && self.time <= 0.0);
            self.time = self.time.clamp(0.0, clip.length);
        }

        bound.write(context, clip, self.time);
    }
}

impl fmt::Debug for AnimationPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnimationPlayer")
            .field("clip", &self.playing)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}
