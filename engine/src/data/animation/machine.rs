//! What an [`Animator`](super::Animator) is made of, as plain data.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use crate::data::reflect;

/// One state machine of an [`Animator`](super::Animator). Each is blended over those before it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AnimatorLayer {
    /// By name. It starts in the first.
    pub states: Vec<(String, Motion)>,
    /// In each tick it takes the first that it can.
    pub crossfades: Vec<Crossfade>,
    /// The paths of the nodes whose subtrees it moves, or of single properties. With none, it moves everything.
    pub mask: Vec<String>,
    /// The parameter that says how much it counts, from 0 to 1. With none, it counts in full.
    pub weight: Option<String>,
}

/// What a state plays. The clips of a blend keep in step, each at the same share of its length.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// Nothing: the layers before it show through.
    Rest,
    /// The clip of this name.
    Clip(String),
    /// A parameter, and a clip for each of some of its values. The two on either side are blended.
    Axis(String, Vec<(f32, String)>),
    /// Clips, each with the parameter that is its weight. Weights that add up to more than 1 are scaled down.
    Weights(Vec<(String, String)>),
}

/// A way from one state to another.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Crossfade {
    /// With none, it leads from every other state.
    pub from: Option<String>,
    /// The state that it leads to, which starts from its beginning.
    pub to: String,
    /// It is taken once all of these hold.
    pub when: Vec<Condition>,
    /// How long it takes. Another can begin meanwhile, with no jump.
    pub seconds: f32,
}

/// What a [`Crossfade`] waits for. A parameter that has not been set is 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// A parameter is more than this.
    Above(String, f32),
    /// A parameter is less than this.
    Below(String, f32),
    /// This has been [triggered](super::Animator::trigger) since the last tick.
    Trigger(String),
    /// The state has played to its end, or once round.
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

pub(super) fn parameter(parameters: &Parameters, name: &str) -> f32 {
    parameters.get(name).copied().filter(|value| value.is_finite()).unwrap_or(0.0)
}

impl AnimatorLayer {
    /// With one more state.
    #[must_use]
    pub fn with_state(mut self, name: impl Into<String>, motion: Motion) -> Self {
        self.states.push((name.into(), motion));
        self
    }

    /// With one more [`Crossfade`].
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

    /// With this [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { mask: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// With this [`weight`](Self::weight).
    #[must_use]
    pub fn with_weight(self, parameter: impl Into<String>) -> Self {
        Self { weight: Some(parameter.into()), ..self }
    }

    pub(super) fn state_named(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.0 == name)
    }

    pub(super) fn moves(&self, path: &str) -> bool {
        self.mask.is_empty() || self.mask.iter().any(|mask| covers(mask, path))
    }
}

/// Whether an entry of a mask takes in the property at `path`.
pub(super) fn covers(mask: &str, path: &str) -> bool {
    path.strip_prefix(mask).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.']))
}

impl Motion {
    /// Every clip that it can play.
    pub(super) fn clips(&self) -> Vec<&str> {
        match self {
            Self::Rest => Vec::new(),
            Self::Clip(name) => vec![name],
            Self::Axis(_, clips) => clips.iter().map(|(_, name)| &**name).collect(),
            Self::Weights(clips) => clips.iter().map(|(name, _)| &**name).collect(),
        }
    }

    /// The clips that count now, with weights that add up to 1 at most.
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
