//! The context in which a value is converted to a typed field.

use std::{any::TypeId, fmt};

use fanlight_render::Texture;

use super::value::Value;
use crate::{
    assets::{AssetFile, Assets, Loadable},
    scene::ObjectId,
};

/// The folder that the names of assets are relative to.
#[derive(Clone, Copy, Default)]
pub(crate) enum Files<'a> {
    /// Assets cannot be loaded by name.
    #[default]
    None,
    /// Names are relative to the top of the assets.
    Top(&'a Assets),
    /// Names are relative to a scene file. The textures are the images embedded in that file.
    Beside(&'a AssetFile<'a>, &'a [Texture]),
}

/// The kind of thing that a field needs a name to lead to.
#[derive(Clone, Copy)]
pub(super) enum LinkKind {
    Node,
    AnyObject,
    /// An object of one type. The path of a node alone stands for the node's first object of that type.
    Object {
        id: TypeId,
        name: &'static str,
    },
}

/// Records the name of a node or an object, and returns the number of the stand-in handle to use for it. Returns `None`
/// if the name is of the wrong kind.
type NoteLink<'a> = &'a dyn Fn(&str, LinkKind) -> Result<Option<u32>, String>;

/// The context that [`Reflect::from_value`](crate::Reflect::from_value) needs to find the assets and nodes that a value
/// names. An implementation passes it on to the `from_value` of its fields.
#[derive(Default)]
pub struct Reader<'a> {
    pub(super) files: Files<'a>,
    /// `None` where nodes and objects cannot be named.
    pub(super) note_link: Option<NoteLink<'a>>,
    /// Looks up the type of a live object, so that a typed handle can refuse an object of another type.
    pub(super) type_of: Option<&'a dyn Fn(ObjectId) -> Option<TypeId>>,
}

impl Reader<'_> {
    /// Returns the number of a stand-in handle for the node or object that `text` names, or `None` if the name is of
    /// the wrong kind.
    pub(super) fn link(&self, text: &str, kind: LinkKind) -> Result<Option<u32>, String> {
        let note_link = self.note_link.ok_or("there is no scene to look a name up in")?;
        note_link(text, kind)
    }

    /// Returns the asset that `value` holds, or loads the one that it names.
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
