//! The named clips that players and animators hold, and share with each other.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    clip::{Animation, Repeat, duration},
    shared_curves::SharedCurves,
    tracks::{ModelClip, Tracks},
};
use crate::data::{
    reflect,
    reflect::{Opaque, Reader, Reflect, Value},
};

/// An [`Animation`] that refers to a model's tracks instead of copying them, where it can.
#[derive(Clone, Default)]
pub(super) struct Clip {
    pub(super) tracks: Tracks,
    pub(super) events: Vec<(f32, String)>,
    pub(super) repeat: Repeat,
    length: Option<f32>,
    /// The curves of the clip's own tracks, if every node that plays the clip can share them.
    prepared: Option<Arc<SharedCurves>>,
}

reflect!(Clip {
    repeat,
    length,
    tracks(|it| it.tracks.clone(), |it, tracks| {
        it.set_tracks(tracks);
        Ok(())
    }),
    events,
});

/// Clips by name. Clones share the clips until one of them is changed.
#[derive(Clone, Default)]
pub(super) struct ClipSet(Arc<BTreeMap<String, Clip>>);

/// The clips of a player, both in the form that games read and in the form that is played.
#[derive(Clone, Default)]
pub(super) struct PlayerClips {
    animations: Arc<BTreeMap<String, Animation>>,
    set: ClipSet,
    /// Whether the clips are exactly those of a model. They then hold no references to nodes, so a prefab can hand them
    /// to its instances whole.
    is_imported: bool,
}

impl Clip {
    /// Returns the curves that every node that plays the clip shares, or `None` if each must prepare its own.
    pub(super) fn shared_curves(&self) -> Option<&SharedCurves> {
        self.tracks.model_clip().map(|clip| &clip.shared.prepared).or(self.prepared.as_deref())
    }

    fn set_tracks(&mut self, tracks: Tracks) {
        self.prepared = match &tracks {
            Tracks::Own(tracks) => SharedCurves::of_transforms(tracks).map(Arc::new),
            Tracks::Model(_) => None,
        };
        self.tracks = tracks;
    }
    /// Returns the seconds that the clip takes from its start to its end, without repeats.
    pub(super) fn duration(&self) -> f32 {
        duration(self.length, self.tracks.end(), &self.events)
    }
}

impl From<Animation> for Clip {
    fn from(Animation { tracks, events, repeat, length, origin }: Animation) -> Self {
        let mut clip = Self { events, repeat, length, ..Self::default() };
        clip.set_tracks(Tracks::new(tracks, origin));
        clip
    }
}

impl ClipSet {
    pub(super) fn new(animations: impl IntoIterator<Item = (impl Into<String>, Animation)>) -> Self {
        let clips = animations.into_iter().map(|(name, animation)| (name.into(), animation.into()));
        Self(Arc::new(clips.collect()))
    }

    pub(super) fn by_name(&self) -> &BTreeMap<String, Clip> {
        &self.0
    }

    /// Whether the model of any clip has been reloaded since the last [`follow_models`](Self::follow_models).
    pub(super) fn is_outdated(&self) -> bool {
        self.0.values().filter_map(|clip| clip.tracks.model_clip()).any(|clip| clip.reloaded().is_some())
    }

    /// Switches each clip of a model that has been reloaded to its new tracks.
    pub(super) fn follow_models(&mut self) {
        if !self.is_outdated() {
            return;
        }

        for clip in Arc::make_mut(&mut self.0).values_mut() {
            if let Some(newest) = clip.tracks.model_clip().and_then(ModelClip::reloaded) {
                clip.tracks = Tracks::Model(newest);
            }
        }
    }
}

impl Reflect for ClipSet {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match PlayerClips::held_by(value) {
            Some(clips) => Ok(clips.set.clone()),
            None => BTreeMap::from_value(value, reader).map(|clips| Self(Arc::new(clips))),
        }
    }
}

impl PlayerClips {
    fn new(animations: BTreeMap<String, Animation>) -> Self {
        Self { set: ClipSet::new(animations.clone()), animations: Arc::new(animations), is_imported: false }
    }

    /// Returns every clip of `model`, set to loop.
    #[cfg(feature = "gltf")]
    pub(super) fn of_model(model: &crate::assets::Asset<super::model::ModelClips>) -> Self {
        let animations = model.clips.keys().map(|name| {
            let mut animation = Animation::default().with_repeat(Repeat::Loop);
            animation.set_tracks(Tracks::Model(ModelClip::new(model.clone(), name)));
            (name.clone(), animation)
        });
        Self { is_imported: true, ..Self::new(animations.collect()) }
    }

    pub(super) fn animations(&self) -> &BTreeMap<String, Animation> {
        &self.animations
    }

    pub(super) fn set(&self) -> &ClipSet {
        &self.set
    }

    /// Adds a clip, replacing any other of that name.
    pub(super) fn insert(&mut self, name: String, animation: Animation) {
        Arc::make_mut(&mut self.set.0).insert(name.clone(), animation.clone().into());
        Arc::make_mut(&mut self.animations).insert(name, animation);
        self.is_imported = false;
    }

    /// Returns the clips that `value` holds whole.
    fn held_by(value: &Value) -> Option<&Self> {
        if let Value::Opaque(opaque) = value { opaque.get() } else { None }
    }

    /// Returns the clips in `opaque` with every keyframe written out.
    fn spelled(opaque: &Opaque) -> Option<Value> {
        let mut value = opaque.get::<Self>()?.animations.to_value();
        value.spell_out();
        Some(value)
    }
}

impl Reflect for PlayerClips {
    fn to_value(&self) -> Value {
        if !self.is_imported {
            return self.animations.to_value();
        }

        let address = Arc::as_ptr(&self.animations).addr();
        Value::Opaque(Opaque::spelled_by(self.clone(), address, "clips", Self::spelled))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match Self::held_by(value) {
            Some(clips) => Ok(clips.clone()),
            None => BTreeMap::from_value(value, reader).map(Self::new),
        }
    }
}

/// In a saved game, clips have the form that they have in scene files, and those that are shared are held once.
#[cfg(feature = "saves")]
mod saved {
    use super::{Animation, Arc, ClipSet, PlayerClips, Reflect, Value};
    use crate::{
        base::saving::{Shared, decode, encode, saved_as, saved_once},
        data::reflect::from_saved_value,
    };

    saved_as!(Animation: Value = |it| Ok(it.to_value()), |value| from_saved_value(&value));
    saved_once!(ClipSet, PlayerClips);

    impl Shared for ClipSet {
        fn address(&self) -> usize {
            Arc::as_ptr(&self.0).addr()
        }

        fn encode_contents(&self) -> Result<Vec<u8>, String> {
            encode(&self.to_value())
        }

        fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
            from_saved_value(&decode(bytes)?)
        }
    }

    impl Shared for PlayerClips {
        fn address(&self) -> usize {
            Arc::as_ptr(&self.animations).addr()
        }

        fn encode_contents(&self) -> Result<Vec<u8>, String> {
            encode(&(&*self.animations, self.is_imported))
        }

        fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
            decode(bytes).map(|(animations, is_imported)| Self { is_imported, ..Self::new(animations) })
        }
    }
}
