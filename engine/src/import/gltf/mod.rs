//! Imports glTF 2.0 as a prefab.
//!
//! The `gltf` crate gives the schema. Its validation and its readers panic on some bad files, so every index
//! and every range is checked here as it is followed.
//!
//! This folder may use the 3D objects in `objects`, and the layers up to `data`.

mod animations;
mod container;
mod data;
mod extras;
mod materials;
mod meshes;
mod nodes;
mod objects;
mod specular_glossiness;

use gltf::json::{Index, Root, validation::Checked};

use self::{data::Data, nodes::Hierarchy};
use crate::{
    assets::{Asset, AssetError, AssetFile},
    data::{
        animation::{AnimationPlayer, ModelClips},
        prefab::Import,
    },
};

/// An error in importing a model.
enum ModelFault {
    /// The cause of an error in the model's own file.
    Here(String),
    /// An error that already names its file, such as a buffer or an image that the model points to.
    Named(AssetError),
}

type Fallible<T> = Result<T, ModelFault>;

impl<T: Into<String>> From<T> for ModelFault {
    fn from(cause: T) -> Self {
        Self::Here(cause.into())
    }
}

impl ModelFault {
    /// Converts the fault to an error in loading the model in `file`.
    fn in_file(self, file: &AssetFile) -> AssetError {
        match self {
            Self::Here(cause) => file.error(cause),
            Self::Named(error) => error,
        }
    }
}

/// Returns a function that prefixes a fault with the part of the file that it is in, as in `mesh 3: `.
fn within(part: &str, number: usize) -> impl Fn(ModelFault) -> ModelFault {
    move |fault| match fault {
        ModelFault::Here(cause) => format!("{part} {number}: {cause}").into(),
        named => named,
    }
}

/// Returns the item at `index`, or an error that calls the item `name`.
fn item<'a, T>(items: &'a [T], index: Index<T>, name: &str) -> Fallible<&'a T> {
    items
        .get(index.value())
        .ok_or_else(|| format!("{name} {index} is out of range: the file has {}", items.len()).into())
}

/// Returns the value of an enumeration, or an error that calls it `name` if the value is not in glTF 2.0.
fn known<T: Copy>(choice: Checked<T>, name: &str) -> Fallible<T> {
    match choice {
        Checked::Valid(choice) => Ok(choice),
        Checked::Invalid => Err(format!("its {name} is not one that glTF 2.0 has").into()),
    }
}

/// Adds the nodes, objects and animations of a glTF file to a prefab that is being imported.
pub(crate) fn import(file: &AssetFile, import: &mut Import) -> Result<(), AssetError> {
    let read = |import: &mut Import| {
        let (root, binary): (Root, _) = container::open(file)?;
        let data = Data::new(file, &root, binary.map(Into::into))?;
        let hierarchy =
            Hierarchy::new(&root, |parent, name, settings| import.add_node(parent, name, settings))?;
        objects::attach_all(&data, &hierarchy, import)?;
        if root.animations.is_empty() {
            return Ok(());
        }

        let create =
            || animations::clips(&data, &hierarchy).map(Asset::new).map_err(|fault| fault.in_file(file));
        let clips = file.load_part(create).map_err(ModelFault::Named)?;
        if let Some(player) = AnimationPlayer::of_model(&clips) {
            import.attach(0, &player, &[]);
        }
        Ok(())
    };

    read(import).map_err(|fault: ModelFault| fault.in_file(file))
}

/// Reads only the animations of a glTF file.
pub(crate) fn import_clips(file: &AssetFile) -> Result<ModelClips, AssetError> {
    let read = || {
        let (root, binary): (Root, _) = container::open(file)?;
        let data = Data::new(file, &root, binary.map(Into::into))?;

        // Tracks need the nodes' paths, but there is no prefab to add the nodes to.
        let hierarchy = Hierarchy::new(&root, |_, _, _| Ok(0))?;
        animations::clips(&data, &hierarchy)
    };

    read().map_err(|fault| fault.in_file(file))
}
