//! A clip's tracks, which are either its own or those of a model's clip.

use std::{fmt, sync::Arc};

use super::{
    keyframe::{Track, end_of},
    model::{ModelClips, ModelTracks},
};
use crate::{
    assets::Asset,
    data::reflect::{Opaque, Reader, Reflect, Value, unknown},
};

/// The variant by which files name a model's clip.
const MODEL_CLIP: &str = "ModelClip";

/// The tracks of a clip. Files write them as a list, or as `ModelClip("hero.glb", "Walk")`.
#[derive(Clone)]
pub(super) enum Tracks {
    Own(Vec<Track>),
    Model(ModelClip),
}

/// A reference to one clip of a model.
#[derive(Clone)]
pub(super) struct ModelClip {
    model: Asset<ModelClips>,
    name: Arc<str>,
    /// The clip's tracks in the last version of the model that had the clip. Empty if no version has had it.
    pub(super) shared: Arc<ModelTracks>,
}

/// The model's clip that an [`Animation`](super::Animation) was copied from, if any. Comparisons ignore it.
#[derive(Clone, Default)]
pub(super) struct Origin(pub(super) Option<ModelClip>);

impl Tracks {
    /// Returns the model's clip that `tracks` were copied from if they are unchanged, and otherwise the tracks.
    pub(super) fn new(tracks: Vec<Track>, origin: Origin) -> Self {
        let is_copy = |(copy, original): (&Track, &Track)| {
            Arc::ptr_eq(&copy.keys, &original.keys)
                && copy.ease == original.ease
                && copy.path == original.path
        };
        let is_unchanged = |clip: &ModelClip| {
            let originals = &clip.shared.tracks;
            tracks.len() == originals.len() && tracks.iter().zip(originals).all(is_copy)
        };

        match origin.0.filter(is_unchanged) {
            Some(clip) => Self::Model(clip),
            None => Self::Own(tracks),
        }
    }

    pub(super) fn as_slice(&self) -> &[Track] {
        match self {
            Self::Own(tracks) => tracks,
            Self::Model(clip) => &clip.shared.tracks,
        }
    }

    pub(super) fn model_clip(&self) -> Option<&ModelClip> {
        if let Self::Model(clip) = self { Some(clip) } else { None }
    }

    /// Returns the time of the last keyframe.
    pub(super) fn end(&self) -> f32 {
        match self {
            Self::Own(tracks) => end_of(tracks),
            Self::Model(clip) => clip.shared.end,
        }
    }
}

impl Default for Tracks {
    fn default() -> Self {
        Self::Own(Vec::new())
    }
}

impl ModelClip {
    /// Refers to the clip called `name`. A model that lacks the clip gives no tracks, so that a save still loads after
    /// a new export.
    pub(super) fn new(model: Asset<ModelClips>, name: &str) -> Self {
        let shared = model.clips.get(name).cloned().unwrap_or_default();
        Self { model, name: name.into(), shared }
    }

    /// Returns the reference as it is in the newest version of the model, or `None` if it is up to date.
    pub(super) fn reloaded(&self) -> Option<Self> {
        let mut model = self.model.clone();
        if !model.refresh() {
            return None;
        }

        let shared = Arc::clone(model.clips.get(&*self.name).unwrap_or(&self.shared));
        Some(Self { model, name: Arc::clone(&self.name), shared })
    }

    /// Returns an error message if the model lacks the clip, and there are no earlier tracks to play instead.
    pub(super) fn missing(&self) -> Option<String> {
        let clips = &self.model.clips;
        let is_missing = self.shared.tracks.is_empty() && !clips.contains_key(&*self.name);
        is_missing.then(|| unknown("clip of the model", &self.name, clips.keys()))
    }

    /// Whether a new export has dropped the clip, so that naming it in a file would lose its tracks.
    fn is_dropped(&self) -> bool {
        let mut model = self.model.clone();
        model.refresh();
        !self.shared.tracks.is_empty() && !model.clips.contains_key(&*self.name)
    }

    /// Returns the tracks of the clip in `opaque`, with every keyframe written out.
    fn spelled(opaque: &Opaque) -> Option<Value> {
        let tracks = &opaque.get::<Self>()?.shared.tracks;
        let mut value = Value::List(tracks.iter().map(Track::to_value).collect());
        value.spell_out();
        Some(value)
    }
}

impl Reflect for Tracks {
    fn to_value(&self) -> Value {
        let Some(clip) = self.model_clip() else {
            return Value::List(self.as_slice().iter().map(Track::to_value).collect());
        };

        let items = vec![clip.model.to_value(), Value::from(&*clip.name)];
        let named = Value::Variant(MODEL_CLIP.into(), Some(Value::Tuple(items).into()));
        if !clip.is_dropped() {
            return named;
        }

        // Saves and clones need a dropped clip's tracks, but the clip does not override a prefab that names it.
        let address = Arc::as_ptr(&clip.shared).addr();
        let whole = Opaque::spelled_by(clip.clone(), address, "tracks", ModelClip::spelled);
        Value::Opaque(whole.compared_as(named))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::Opaque(opaque) = value
            && let Some(clip) = opaque.get::<ModelClip>()
        {
            return Ok(Self::Model(clip.clone()));
        }

        match value {
            Value::Variant(variant, Some(items)) if variant == MODEL_CLIP => {
                let (mut model, name) = <(Asset<ModelClips>, String)>::from_value(items, reader)?;
                model.refresh();
                Ok(Self::Model(ModelClip::new(model, &name)))
            }
            _ => Vec::from_value(value, reader).map(Self::Own),
        }
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map(|clip| &clip.name).fmt(f)
    }
}
