//! The layers, states and transitions of an [`Animator`](super::Animator), as plain data.

use std::collections::BTreeMap;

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
pub struct AnimatorLayer {
    /// The name and the motion of each state. The layer starts in the first state.
    pub states: Vec<(String, Motion)>,
    /// The transitions between states. In each tick the layer takes the first one whose conditions hold.
    pub crossfades: Vec<Crossfade>,
    /// The paths of the nodes whose subtrees the layer animates, or of single properties. An empty mask, the default,
    /// includes everything.
    pub mask: Vec<String>,
    /// The name of the parameter that is the layer's blend weight, from 0 to 1. With `None`, the default, the weight is
    /// 1.
    pub weight: Option<String>,
}

/// The clips that a state of an [`AnimatorLayer`] plays. The clips of a blend keep in step, each at the same fraction
/// of its length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// Plays no clip, so the earlier layers show through.
    Rest,
    /// Plays the clip with this name.
    Clip(String),
    /// A one-dimensional blend: the name of a parameter, and clips placed at some of its values. The two clips on
    /// either side of the parameter's current value are blended.
    Axis(String, Vec<(f32, String)>),
    /// A direct blend: the name of each clip, with the name of the parameter that is its weight. Weights that add up to
    /// more than 1 are scaled down.
    Weights(Vec<(String, String)>),
}

/// A transition from one state of an [`AnimatorLayer`] to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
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

reflect!(AnimatorLayer { mask, weight, states, crossfades });
reflect!(
    enum Motion {
        Rest,
        Clip(name),
        Axis(parameter, clips),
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
    path.strip_prefix(mask).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.']))
}

impl Motion {
    /// Returns the name of every clip that the motion can play.
    pub(super) fn clips(&self) -> Vec<&str> {
        match self {
            Self::Rest => Vec::new(),
            Self::Clip(name) => vec![name],
            Self::Axis(_, clips) => clips.iter().map(|(_, name)| &**name).collect(),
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
