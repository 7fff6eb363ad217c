use std::{any::TypeId, fmt};

use fanlight_render::Texture;

use super::{references::Link, types::Types, value::Value};
use crate::{
    assets::{AssetFile, Assets, Loadable},
    scene::ObjectId,
};

/// Where the names of assets count from.
#[derive(Clone, Copy, Default)]
pub(crate) enum Files<'a> {
    #[default]
    None,
    Top(&'a Assets),
    /// A scene file, with the images that are inside it.
    Beside(&'a AssetFile<'a>, &'a [Texture]),
}

/// What [`Reflect::from_value`](super::Reflect::from_value) needs to find the assets and the nodes that a value names. Pass it on.
#[derive(Default)]
pub struct Reader<'a> {
    pub(super) files: Files<'a>,
    /// Without these, nodes and objects cannot be named.
    pub(super) types: Option<&'a Types>,
    /// Those that have been named. Each has been given a stand-in, whose number is its place here.
    pub(super) links: Vec<Link>,
    pub(super) type_of: Option<&'a dyn Fn(ObjectId) -> Option<TypeId>>,
}

impl Reader<'_> {
    pub(crate) fn asset<T: Loadable>(&self, value: &Value) -> Result<T, String> {
        let loaded = match (value, self.files) {
            (Value::Opaque(opaque), _) => opaque.get().cloned().map(Ok),
            (Value::Text(name), Files::Top(assets)) => Some(assets.load(name)),
            (Value::Text(path), Files::Beside(file, _)) => Some(file.load(path)),
            _ => None,
        };
        loaded.ok_or_else(|| value.mismatch("the path of a file"))?.map_err(|error| error.to_string())
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
