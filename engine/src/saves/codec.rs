//! Encodes a whole game as the body of a save, and decodes one.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

#[cfg(feature = "3d")]
use fanlight_render::d3::{HdrImage, HeightMap, Shader3d};
use fanlight_render::{
    Font, Shader, Texture,
    internal::TextureEdits,
    internal::saving::{self, Known, Library, Source},
};
use serde::{Deserialize, Serialize};

use super::{
    file::MOST_BODY_BYTES,
    state::{Load, Saves},
};
use crate::{
    assets::{Asset, Assets, Loadable},
    base::{
        resources::{KnownTypes, Resources},
        saving::Session,
    },
    data::prefab::Prefab,
    game::{GameIn, SavedState},
    spatial::space::Space,
};

#[derive(Serialize, Deserialize)]
struct Body {
    /// The name of every type that the game had declared.
    types: Vec<String>,
    shared: Vec<Source>,
    /// A [`SavedState`] and its [`TextureEdits`], which can be decoded only once the shared values are at hand.
    #[serde(with = "serde_bytes")]
    state: Vec<u8>,
}

impl Library for Assets {
    fn name_of(&self, address: usize) -> Option<String> {
        Self::name_of(self, address)
    }

    fn load(&self, id: TypeId, name: &str) -> Result<Box<dyn Any>, String> {
        type Loader = fn(&Assets, &str) -> Result<Box<dyn Any>, String>;
        fn loader<T: Loadable>() -> (TypeId, Loader) {
            (TypeId::of::<T>(), |assets, name| Ok(Box::new(load::<T>(assets, name)?)))
        }

        let loaders = [
            loader::<Texture>(),
            loader::<Shader>(),
            loader::<Font>(),
            #[cfg(feature = "3d")]
            loader::<Shader3d>(),
            #[cfg(feature = "3d")]
            loader::<HdrImage>(),
            #[cfg(feature = "3d")]
            (TypeId::of::<HeightMap>(), |assets, name| {
                Ok(Box::new(HeightMap::clone(&*load::<Asset<HeightMap>>(assets, name)?)))
            }),
        ];
        let (_, load) =
            loaders.into_iter().find(|(other, _)| *other == id).ok_or("an asset is of the wrong type")?;
        load(self, name)
    }

    fn parts(&self, file: &str) -> Result<Vec<Known>, String> {
        Ok(load::<Asset<Prefab>>(self, file)?.parts(file))
    }
}

fn load<T: Loadable>(assets: &Assets, name: &str) -> Result<T, String> {
    assets.load(name).map_err(|error| error.to_string())
}

/// Returns the shared values that a save can refer to, besides whole files: named assets, and the parts of loaded ones.
fn known_values<S: Space>(game: &GameIn<S>, saves: &Saves<S>) -> Vec<Known> {
    let mut known = saves.named_assets.clone();
    known.extend(game.assets.living::<Asset<Prefab>>().iter().flat_map(|(file, prefab)| prefab.parts(file)));
    #[cfg(feature = "3d")]
    for (file, map) in game.assets.living::<Asset<HeightMap>>() {
        known.push(Known::new::<HeightMap>(Source::File(file), &map));
    }
    known
}

/// Returns every texture that a save refers to by name.
fn named_textures<S: Space>(game: &GameIn<S>) -> Vec<Texture> {
    let known = Saves::of(game).map(|saves| known_values(game, saves)).unwrap_or_default();
    let files = game.assets.living::<Texture>().into_iter().map(|(_, texture)| texture);
    files.chain(known.iter().filter_map(Known::value)).collect()
}

fn session<S: Space>(game: &GameIn<S>, saves: &Saves<S>, version: u32, types: Vec<String>) -> Session {
    let mut inputs = Resources::default();
    inputs.insert(game.assets.clone());
    inputs.insert(game.type_registry.types());
    inputs.insert(KnownTypes(Arc::new(types.into_iter().collect())));
    Session::new(Arc::clone(&saves.format), game.captures.clone(), version, inputs)
}

/// Encodes a game that has caught up, with or without the changes of state that it is waiting to make.
pub(super) fn encode<S: Space>(game: &GameIn<S>, has_changes: bool) -> Result<Vec<u8>, String> {
    let saves = Saves::of(game)?;
    let session = session(game, saves, saves.format.version, Vec::new());
    let ((state, missing), shared) =
        saving::with_new_table(Arc::new(game.assets.clone()), known_values(game, saves), Vec::new(), || {
            session
                .run(|| saving::encode(&(game.to_saved(has_changes), TextureEdits::of(named_textures(game)))))
        });
    if !missing.is_empty() {
        let advice = "declare each of these with `game.saves` or pass it to `game.leave_out`, and have each timer send an event";
        return Err(format!("{advice}:\n- {}", missing.join("\n- ")));
    }

    let body = saving::encode(&Body {
        types: saves.format.type_names().map(Into::into).collect(),
        shared,
        state: state?,
    })?;
    if body.len() > MOST_BODY_BYTES { Err("it would take more than 1 GiB".into()) } else { Ok(body) }
}

/// Decodes a body that this `version` of the game wrote, and returns the function that loads it. The game is left as it was.
pub(super) fn decode<S: Space>(game: &mut GameIn<S>, version: u32, body: &[u8]) -> Result<Load<S>, String> {
    let Body { types, shared, state } = saving::decode(body)?;
    let saves = Saves::of(game)?;
    let session = session(game, saves, version, types);
    let named_assets = saves.named_assets.clone();
    let defaults = saves.defaults.clone();
    let ((decoded, _), _) =
        saving::with_new_table(Arc::new(game.assets.clone()), named_assets, shared, || {
            session.run(|| {
                let (state, edits): (SavedState<S>, TextureEdits) = saving::decode(&state)?;
                game.snapshot_of(state, defaults.as_deref()).map(|snapshot| (snapshot, edits))
            })
        });

    let (snapshot, edits) = decoded?;
    Ok(Box::new(move |game| {
        edits.apply(named_textures(game));
        game.restore_loaded(&snapshot);
    }))
}
