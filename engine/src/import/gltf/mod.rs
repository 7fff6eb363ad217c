//! Imports glTF 2.0 as a prefab.
//!
//! The `gltf` crate gives the schema. Its validation and its readers panic on some bad files, so every index
//! and every range is checked here as it is followed.

mod animations;
mod container;
mod data;
mod materials;
mod meshes;
mod nodes;
mod objects;
mod specular_glossiness;

use gltf::json::{Index, Root, validation::Checked};

use self::{data::Data, nodes::Hierarchy};
use crate::{
    assets::{AssetError, AssetFile},
    data::prefab::Import,
};

/// What is wrong: with the model itself, or with a file that it names.
enum ModelFault {
    Here(String),
    Named(AssetError),
}

type Fallible<T> = Result<T, ModelFault>;

impl<T: Into<String>> From<T> for ModelFault {
    fn from(cause: T) -> Self {
        Self::Here(cause.into())
    }
}

/// Says which part of the file a fault is in.
fn within(part: &str, number: usize) -> impl Fn(ModelFault) -> ModelFault {
    move |fault| match fault {
        ModelFault::Here(cause) => format!("{part} {number}: {cause}").into(),
        named => named,
    }
}

/// One of `items`, which errors call by this `name`.
fn item<'a, T>(items: &'a [T], index: Index<T>, name: &str) -> Fallible<&'a T> {
    items
        .get(index.value())
        .ok_or_else(|| format!("{name} {index} is out of range: the file has {}", items.len()).into())
}

fn known<T: Copy>(choice: Checked<T>, name: &str) -> Fallible<T> {
    match choice {
        Checked::Valid(choice) => Ok(choice),
        Checked::Invalid => Err(format!("its {name} is not one that glTF 2.0 has").into()),
    }
}

pub(crate) fn import(file: &AssetFile, import: &mut Import) -> Result<(), AssetError> {
    let read = |import: &mut Import| {
        let (root, binary): (Root, _) = container::open(file)?;
        let data = Data::new(file, &root, binary.map(Into::into))?;
        let hierarchy = Hierarchy::new(&root, import)?;
        objects::attach_all(&data, &hierarchy, import)?;
        animations::attach(&data, &hierarchy, import)
    };
    read(import).map_err(|fault| match fault {
        ModelFault::Here(cause) => file.error(cause),
        ModelFault::Named(error) => error,
    })
}
