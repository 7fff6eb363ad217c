//! The tracks of a model's clips, as an asset that every instance of the model shares.

use std::{collections::BTreeMap, sync::Arc};

use super::{keyframe::Track, shared_curves::SharedCurves};
use crate::assets::{AssetError, AssetFile, Load};

/// The function that reads the clips of a model's file, and nothing else in it.
pub(super) type ClipImporter = fn(&AssetFile) -> Result<ModelClips, AssetError>;

/// The tracks of every clip in a model's file. The clips are an asset of their own, so that a scene file can name them,
/// and an animator can keep them, without the model's meshes and textures.
pub(crate) struct ModelClips {
    pub(super) clips: BTreeMap<String, Arc<ModelTracks>>,
}

/// The tracks of one of a model's clips.
#[derive(Default)]
pub(super) struct ModelTracks {
    pub(super) tracks: Vec<Track>,
    /// The time of the last keyframe.
    pub(super) end: f32,
    pub(super) prepared: SharedCurves,
}

#[cfg(feature = "gltf")]
impl ModelClips {
    /// Sets the function that a game reads a model's clips with.
    pub(crate) fn import_with(assets: &crate::assets::Assets, importer: ClipImporter) {
        assets.provide_to_loaders(importer);
    }

    /// Prepares the tracks of each named clip for playing. Their keyframes must already have their properties' types.
    pub(crate) fn new(clips: BTreeMap<String, Vec<Track>>) -> Self {
        use super::{
            curves::{Curves, prepared},
            keyframe::end_of,
        };

        let mut paths = Vec::<Arc<str>>::new();
        let mut numbers = rustc_hash::FxHashMap::default();
        let mut all_curves = Vec::new();
        for tracks in clips.values() {
            let mut curves = Curves::default();
            for Track { path, ease, keys } in tracks {
                let property = *numbers.entry(path).or_insert_with(|| {
                    paths.push(path.as_str().into());
                    paths.len() - 1
                });
                let keys = prepared(keys, *ease, |value| Ok(value.clone())).unwrap_or_default();
                curves.push(property, *ease, keys);
            }
            all_curves.push(curves);
        }

        let paths: Arc<[_]> = paths.into();
        let clips = clips.into_iter().zip(all_curves).map(|((name, tracks), curves)| {
            let prepared = SharedCurves { paths: Arc::clone(&paths), curves };
            let tracks = ModelTracks { end: end_of(&tracks), tracks, prepared };
            (name, Arc::new(tracks))
        });
        Self { clips: clips.collect() }
    }
}

impl Load for ModelClips {
    // A model is read again whenever it is asked for and has changed, and must then get the clips of the same export.
    const IS_SAVED_IN_PLAY: bool = true;

    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        match file.assets().loader_input::<ClipImporter>() {
            Some(import) => import(file),
            None => Err(file.error("a model needs a 3D game, and the engine's `gltf` feature")),
        }
    }
}
