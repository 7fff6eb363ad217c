//! Registering types, and sharing them between a game, its scenes and its asset loaders.

use std::sync::{Arc, Mutex, PoisonError};

use super::{traits::Reflect, type_info::TypeInfo, types::Types};
use crate::{
    assets::AssetFile,
    base::services::Service,
    scene::{Attach, SceneIn},
    spatial::space::Space,
};

/// A game's registered types. The game owns the registry. Its scenes and its asset loaders each have a handle to it.
#[derive(Clone, Default)]
pub(crate) struct TypeRegistry(Arc<Mutex<Arc<Types>>>);

impl Service for TypeRegistry {}

impl TypeRegistry {
    /// Returns the types of the game that is loading `file`. A loader with no game has only the settings of nodes.
    pub(crate) fn types_for(file: &AssetFile) -> Arc<Types> {
        file.assets().loader_input::<Self>().unwrap_or_default().types()
    }

    /// Returns a snapshot of the registered types. Later registrations do not change the snapshot.
    pub(crate) fn types(&self) -> Arc<Types> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Registers an object type under `name`. A further name for the same type is an alias: files are written with the
    /// first.
    ///
    /// Panics if the name is not one capitalized word, or belongs to another type.
    #[track_caller]
    pub(crate) fn register<S: Space, T: Attach<S, How> + Reflect, How>(&self, name: &'static str) {
        let is_word =
            name.starts_with(char::is_uppercase) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        assert!(
            is_word && !matches!(name, "None" | "NaN"),
            "{name:?} cannot name a type: use one word that starts with a capital"
        );

        let known = self.types();
        let info = Arc::new(TypeInfo::of::<S, T, How>(name));
        assert!(
            known.by_name.get(name).is_none_or(|other| other.id == info.id),
            "another type is already called {name}"
        );

        // Releasing the snapshot lets `edit` change the table in place instead of copying it.
        drop(known);
        self.edit(|types| {
            let first = types.by_id.entry(info.id).or_insert(info);
            types.by_name.insert(name, Arc::clone(first));
        });
    }

    /// Makes scene files store the scene's service of type `T` in their `physics` field.
    #[cfg(any(feature = "physics", feature = "physics-3d"))]
    pub(crate) fn register_physics<S: Space, T: Reflect + Default + Service>(&self) {
        use std::any::TypeId;

        use super::{
            reader::Reader,
            target::Target,
            type_info::{leaves_of, try_out},
        };

        let info = TypeInfo {
            name: "physics",
            id: TypeId::of::<T>(),
            leaves: leaves_of(T::default().to_value()),
            get: |scene, _, steps| {
                Some(scene.downcast_ref::<SceneIn<S>>()?.services.get::<T>()?.get_at(steps))
            },
            set: |scene, _, steps, value| {
                let scene = scene.downcast_mut::<SceneIn<S>>().ok_or(Target::ABSENT)?;
                scene.services.get_or_default::<T>().set_at(steps, value, &mut Reader::default())
            },
            try_out: try_out::<T>,
            make: |_, _, _| None,
        };
        self.edit(|types| types.physics = Some(info.into()));
    }

    /// Replaces the settings of 2D nodes with those of 3D nodes.
    #[cfg(feature = "3d")]
    pub(crate) fn use_3d_nodes(&self) {
        let node = super::node::info_3d();
        self.edit(|types| types.node = node.into());
    }

    fn edit(&self, change: impl FnOnce(&mut Types)) {
        change(Arc::make_mut(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)));
    }
}

impl<S: Space> SceneIn<S> {
    pub(crate) fn types(&self) -> Arc<Types> {
        self.services.expect::<TypeRegistry>().types()
    }
}
