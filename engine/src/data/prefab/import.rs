//! Building a document from a file of another format, such as a glTF model.

use std::{any::TypeId, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    document::{BASE, Content, NodeEntry, Prefab},
    limits::{DEEPEST_NODE, MOST_NODES},
    part::{NodeKey, Part},
};
use crate::{
    assets::{AssetError, AssetFile, Assets},
    data::reflect::{Address, Link, Properties, Reflect, TypeInfo, TypeRegistry, Types, Value},
};

type ModelImporter = fn(&AssetFile, &mut Import) -> Result<(), AssetError>;

/// The nodes that an importer has made so far, numbered in the order they were added. The root exists from the start,
/// as number 0.
pub(crate) struct Import {
    types: Arc<Types>,
    entries: Vec<NodeEntry>,
    depths: Vec<usize>,
    ids: FxHashSet<NodeKey>,
}

impl Prefab {
    /// Sets the function that a game reads models with.
    pub(crate) fn import_with(assets: &Assets, importer: ModelImporter) {
        assets.provide_to_loaders(importer);
    }

    /// Reads a model, or returns `None` if the game has no importer.
    pub(super) fn import(file: &AssetFile) -> Option<Result<Self, AssetError>> {
        let importer = file.assets().loader_input::<ModelImporter>()?;
        let mut import = Import {
            types: TypeRegistry::types_for(file),
            entries: Vec::new(),
            depths: vec![0],
            ids: [BASE.into()].into_iter().collect(),
        };
        import.push(NodeKey::default(), 0, Vec::new());

        let result = importer(file, &mut import);
        Some(result.map(|()| Self::new(import.entries)))
    }
}

impl Import {
    /// Adds a last child to `parent`, and returns its number. The id is made from the name, so that overrides survive a
    /// new export that numbers the nodes differently.
    pub(crate) fn add_node<const COUNT: usize>(
        &mut self,
        parent: usize,
        name: &str,
        settings: [(&str, Value); COUNT],
    ) -> Result<usize, String> {
        if self.entries.len() == MOST_NODES {
            return Err(format!("it has more than {MOST_NODES} nodes"));
        } else if self.depths[parent] == DEEPEST_NODE {
            return Err(format!("its nodes are nested more than {DEEPEST_NODE} deep"));
        }

        let stem = name.replace(|it: char| !it.is_alphanumeric(), "_");
        let mut ids = [stem.clone()]
            .into_iter()
            .chain((self.entries.len()..).map(|number| format!("{stem}_{number}")))
            .map(NodeKey::from);
        let id = ids.find(|id| !id.is_empty() && self.ids.insert(id.clone())).expect("the numbers go on");

        let settings = properties(&self.types.node, [("name", name.into())].into_iter().chain(settings));
        self.depths.push(self.depths[parent] + 1);
        Ok(self.push(id, parent, settings))
    }

    /// Returns the value that refers to a node in the `fields` of [`attach`](Self::attach).
    pub(crate) fn link(&self, node: usize) -> Value {
        Link::to(Address { node: self.entries[node].id.clone(), object: None })
    }

    /// Puts a copy of a stock object on a node, replacing the values of the given `fields`.
    pub(crate) fn attach<T: Reflect>(&mut self, node: usize, object: &T, fields: &[(&str, Value)]) {
        let info = Arc::clone(self.types.of(TypeId::of::<T>()).expect("stock objects are registered"));
        let values = info.leaves.iter().map(|leaf| {
            let given = fields.iter().find(|(path, _)| *path == leaf.path);
            (&*leaf.path, given.map_or_else(|| leaf.of(object), |(_, value)| value.clone()))
        });
        let properties = properties(&info, values);
        if let Content::Own { parts, .. } = &mut self.entries[node].content {
            parts.push(Part { number: Part::next_number(parts, &info), info, properties });
        }
    }

    fn push(&mut self, id: NodeKey, parent: usize, settings: Properties) -> usize {
        self.entries.push(NodeEntry {
            id,
            parent,
            under: NodeKey::default(),
            content: Content::Own { settings, parts: Vec::new() },
        });
        self.entries.len() - 1
    }
}

/// Returns the values that differ from their defaults, sorted by leaf.
fn properties<'a>(info: &TypeInfo, values: impl Iterator<Item = (&'a str, Value)>) -> Properties {
    let numbered =
        values.map(|(path, value)| (info.leaf(path).expect("an importer knows its fields"), value));
    let mut properties =
        Vec::from_iter(numbered.filter(|(leaf, value)| *value != info.leaves[*leaf].default));
    properties.sort_by_key(|(leaf, _)| *leaf);
    properties
}
