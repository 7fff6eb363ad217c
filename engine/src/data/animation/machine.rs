//! The layers, states and transitions of an [`Animator`](super::Animator), as plain data.

use std::collections::BTreeMap;

use fanlight_render::glam::{Vec2, vec2};
use smallvec::SmallVec;

use crate::data::reflect;

/// A state machine within an [`Animator`](super::Animator). Each layer is blended over the layers before it.
///
/// ```
/// use fanlight::{AnimatorLayer, Condition, Motion};
///
/// let layer = AnimatorLayer::default()
///     .with_state("standing", Motion::Clip("idle".into()))
///     .with_state("walking", Motion::Clip("walk".into()))
///     .with_crossfade("standing", "walking", 0.2, [Condition::Above("speed".into(), 10.0)])
///     .with_crossfade("walking", "standing", 0.2, [Condition::Below("speed".into(), 5.0)]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct AnimatorLayer {
    /// The name and the motion of each state. The layer starts in the first state.
    pub states: Vec<(String, Motion)>,
    /// The transitions between states. In each tick the layer takes the first one whose conditions hold.
    pub crossfades: Vec<Crossfade>,
    /// The paths of the nodes whose subtrees the layer animates, or of single properties. A name alone, such as a
    /// bone's, stands for the nodes of that name at any depth. An empty mask, the default, includes everything.
    pub mask: Vec<String>,
    /// The name of the parameter that is the layer's blend weight, from 0 to 1. With `None`, the default, the weight is
    /// 1.
    pub weight: Option<String>,
    /// The playback speeds of states, by the states' names. A state that is not listed plays at the animator's speed.
    pub speeds: BTreeMap<String, StateSpeed>,
}

/// The playback speed of one state of an [`AnimatorLayer`], as a multiple of its animator's speed. A negative speed plays
/// backward.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum StateSpeed {
    /// A constant speed.
    Fixed(f32),
    /// The value of the parameter with this name, which is 0 until it is set.
    Parameter(String),
}

/// The clips that a state of an [`AnimatorLayer`] plays. The clips of a blend keep in step, each at the same fraction
/// of its length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Motion {
    /// Plays no clip, so the earlier layers show through.
    Rest,
    /// Plays the clip with this name.
    Clip(String),
    /// A one-dimensional blend: the name of a parameter, and clips placed at some of its values. The two clips on
    /// either side of the parameter's current value are blended.
    Axis(String, Vec<(f32, String)>),
    /// A two-dimensional blend: the names of the parameters for x and y, and clips placed at some points. A clip has all
    /// the weight at its own point, and none at the point of any other clip.
    Plane(String, String, Vec<(Vec2, String)>),
    /// A direct blend: the name of each clip, with the name of the parameter that is its weight. Weights that add up to
    /// more than 1 are scaled down.
    Weights(Vec<(String, String)>),
}

/// A transition from one state of an [`AnimatorLayer`] to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Crossfade {
    /// The name of the state that the crossfade leaves. With `None`, it leads from every state but its destination.
    pub from: Option<String>,
    /// The name of the destination state, which starts from its beginning.
    pub to: String,
    /// The conditions that must all hold for the crossfade to begin.
    pub when: Vec<Condition>,
    /// The length of the fade in seconds. Another crossfade can begin meanwhile, with no jump.
    pub seconds: f32,
}

/// A condition that a [`Crossfade`] waits for. A parameter that has not been set is 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Condition {
    /// Holds while the named parameter is greater than the number.
    Above(String, f32),
    /// Holds while the named parameter is less than the number.
    Below(String, f32),
    /// Holds if the named trigger has been [fired](super::Animator::trigger) since the last tick.
    Trigger(String),
    /// Holds once the current state has played to its end, or through one whole loop.
    Finished,
}

reflect!(AnimatorLayer { mask, weight, states, crossfades, speeds });
reflect!(
    enum StateSpeed {
        Fixed(speed),
        Parameter(name),
    }
);
reflect!(
    enum Motion {
        Rest,
        Clip(name),
        Axis(parameter, clips),
        Plane(x, y, clips),
        Weights(clips),
    }
);
reflect!(Crossfade { from, to, when, seconds });
reflect!(
    enum Condition {
        Above(parameter, least),
        Below(parameter, most),
        Trigger(name),
        Finished,
    }
);

pub(super) type Parameters = BTreeMap<String, f32>;

/// Returns a parameter's value, or 0 if it is unset or not finite.
pub(super) fn parameter(parameters: &Parameters, name: &str) -> f32 {
    parameters.get(name).copied().filter(|value| value.is_finite()).unwrap_or(0.0)
}

impl AnimatorLayer {
    /// Returns the layer with one more state. The first state added is the initial one.
    #[must_use]
    pub fn with_state(mut self, name: impl Into<String>, motion: Motion) -> Self {
        self.states.push((name.into(), motion));
        self
    }

    /// Returns the layer with one more [`Crossfade`]. A `from` of `None` leads from every other state.
    #[must_use]
    pub fn with_crossfade<'a>(
        mut self,
        from: impl Into<Option<&'a str>>,
        to: &str,
        seconds: f32,
        when: impl IntoIterator<Item = Condition>,
    ) -> Self {
        self.crossfades.push(Crossfade {
            from: from.into().map(Into::into),
            to: to.into(),
            when: when.into_iter().collect(),
            seconds,
        });
        self
    }

    /// Returns the layer with this [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { mask: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Returns the layer with this parameter as its [`weight`](Self::weight).
    #[must_use]
    pub fn with_weight(self, parameter: impl Into<String>) -> Self {
        Self { weight: Some(parameter.into()), ..self }
    }

    /// Returns the layer with this playback speed for a state.
    #[must_use]
    pub fn with_speed(mut self, state: impl Into<String>, speed: StateSpeed) -> Self {
        self.speeds.insert(state.into(), speed);
        self
    }

    /// Returns the playback speed of the state with this number.
    pub(super) fn speed(&self, state: usize, parameters: &Parameters) -> f32 {
        match self.speeds.get(&self.states[state].0) {
            Some(&StateSpeed::Fixed(speed)) => speed,
            Some(StateSpeed::Parameter(name)) => parameter(parameters, name),
            None => 1.0,
        }
    }

    pub(super) fn state_named(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.0 == name)
    }

    /// Whether the layer's mask includes the property at `path`.
    pub(super) fn moves(&self, path: &str) -> bool {
        self.mask.is_empty() || self.mask.iter().any(|mask| covers(mask, path))
    }
}

/// Whether one entry of a mask includes the property at `path`.
pub(super) fn covers(mask: &str, path: &str) -> bool {
    let is_start =
        path.strip_prefix(mask).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.']));
    is_start || path.rsplit_once(':').is_some_and(|(nodes, _)| nodes.split('/').any(|name| name == mask))
}

/// Returns the weight of the clip at `own` among `clips`, for the point `at`, before the weights are scaled to add up to
/// 1. This is gradient band interpolation: the weight falls to zero along the line to each other clip.
fn band_weight(own: Vec2, clips: &[(Vec2, String)], at: Vec2) -> f32 {
    let lines = clips.iter().map(|(other, _)| *other - own).filter(|line| *line != Vec2::ZERO);
    lines.map(|line| 1.0 - (at - own).dot(line) / line.length_squared()).fold(1.0, f32::min).max(0.0)
}

impl Motion {
    /// Returns the name of every clip that the motion can play.
    pub(super) fn clips(&self) -> Vec<&str> {
        match self {
            Self::Rest => Vec::new(),
            Self::Clip(name) => vec![name],
            Self::Axis(_, clips) => clips.iter().map(|(_, name)| &**name).collect(),
            Self::Plane(.., clips) => clips.iter().map(|(_, name)| &**name).collect(),
            Self::Weights(clips) => clips.iter().map(|(name, _)| &**name).collect(),
        }
    }

    /// Returns the clips that currently contribute, with weights that add up to at most 1.
    pub(super) fn weights(&self, parameters: &Parameters) -> SmallVec<[(&str, f32); 2]> {
        let mut weights = SmallVec::<[(&str, f32); 2]>::new();
        match self {
            Self::Rest => {}
            Self::Clip(name) => weights.push((name, 1.0)),
            Self::Axis(name, clips) => {
                let at = parameter(parameters, name);
                let below = clips.iter().filter(|clip| clip.0 <= at).max_by(|a, b| a.0.total_cmp(&b.0));
                let above = clips.iter().filter(|clip| clip.0 > at).min_by(|a, b| a.0.total_cmp(&b.0));
                let share = below.zip(above).map(|(below, above)| (at - below.0) / (above.0 - below.0));
                weights.extend(below.map(|(_, name)| (&**name, 1.0 - share.unwrap_or(0.0))));
                weights.extend(above.map(|(_, name)| (&**name, share.unwrap_or(1.0))));
            }
            Self::Plane(x, y, clips) => {
                let at = vec2(parameter(parameters, x), parameter(parameters, y));
                weights.extend(clips.iter().map(|(own, name)| (&**name, band_weight(*own, clips, at))));

                let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
                weights.iter_mut().for_each(|(_, weight)| *weight /= total);
            }
            Self::Weights(clips) => {
                weights.extend(clips.iter().map(|(clip, name)| (&**clip, parameter(parameters, name))))
            }
        }

        weights.retain(|(_, weight)| *weight > 0.0);
        let total = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(1.0);
        weights.iter_mut().for_each(|(_, weight)| *weight /= total);
        weights
    }
}
