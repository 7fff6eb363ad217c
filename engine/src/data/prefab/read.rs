//! Reading a scene file, and the files that it includes, into a document.

use std::{path::PathBuf, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use fanlight_render::{Image, Texture};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    changes::{InstanceChanges, Override},
    compile::compile,
    document::{BASE, Content, NodeEntry, Prefab},
    fields::{FieldReader, Fields, field, list, map, text},
    ids::{self, Ids},
    limits::{DEEPEST_NODE, DEEPEST_PREFAB, MOST_BYTES, MOST_NODES, VERSION},
    part::NodeKey,
    template::{self, Compiled, Template},
};
use crate::{
    assets::{Asset, AssetError, AssetFile, Fallbacks, Load},
    base::warning,
    data::{
        reflect,
        reflect::{Address, Fault, Files, Item, Properties, Syntax, TypeRegistry, Types, unknown},
    },
    platform::text_file::{self, Comments},
};

/// The fields that a node can have besides its settings.
const KEYWORDS: [&str; 14] = [
    "version",
    "last_id",
    "images",
    "asset_folders",
    "physics",
    "id",
    "under",
    "prefab",
    "objects",
    "children",
    "overrides",
    "removed",
    "added",
    "order",
];

/// The fields of a node whose lists are read item by item, so that an error can give an item's line.
const STRUCTURE: [&str; 7] = ["images", "asset_folders", "objects", "children", "removed", "added", "order"];

/// Parses the text of a scene file.
pub(super) fn parse(text: &str) -> Result<Item<'_>, Fault> {
    // An object may have a field with one of these names too, but only the root and its descendants are nodes.
    reflect::parse(text, |outer, field| matches!(outer, "" | "children") && STRUCTURE.contains(&field))
}

impl Load for Prefab {
    const IS_SAVED_IN_PLAY: bool = true;
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        Loader { types: TypeRegistry::types_for(file), chain: Vec::new(), templates: FxHashMap::default() }
            .file(file)
    }
}

/// Reads one scene file. The loader reads included files itself instead of sharing their assets, so that a change to
/// any of them reloads the outer file.
struct Loader {
    types: Arc<Types>,
    /// The files that are being read, outermost first.
    chain: Vec<PathBuf>,
    /// The templates of the included files that have been read, by name.
    templates: FxHashMap<String, Arc<Template>>,
}

/// An error in the file that is being read, or in a file that it includes.
enum LoadFailure {
    Here(Fault),
    Included(AssetError),
}

impl From<Fault> for LoadFailure {
    fn from(fault: Fault) -> Self {
        Self::Here(fault)
    }
}

/// Returns a path that is the same for every name of a file, for detecting cycles.
fn identity(file: &AssetFile) -> PathBuf {
    crate::platform::files::canonicalize(file.path()).unwrap_or_else(|_| file.path().into())
}

impl Loader {
    fn file(&mut self, file: &AssetFile) -> Result<Prefab, AssetError> {
        let extension = file.name().rsplit_once('.').unwrap_or_default().1.to_lowercase();
        if matches!(&*extension, "gltf" | "glb") {
            #[cfg(feature = "gltf")]
            if let Some(model) = Prefab::import(file) {
                return model;
            }

            return Err(file.error("a model needs a 3D game, and the engine's `gltf` feature"));
        } else if file.bytes().len() > MOST_BYTES {
            return Err(file.error("it is larger than 256 MiB"));
        }

        let text = file.text()?;
        self.chain.push(identity(file));
        let prefab = parse(&text).map_err(LoadFailure::Here).and_then(|root| self.document(file, &root));
        self.chain.pop();

        let prefab = prefab.map(|prefab| Prefab { comments: Comments::of(&text).into(), ..prefab });
        prefab.map_err(|failure| match failure {
            LoadFailure::Here(Fault { line, cause }) => file.error(cause).at_line(line),
            LoadFailure::Included(error) => error,
        })
    }

    fn document(&mut self, file: &AssetFile, root: &Item) -> Result<Prefab, LoadFailure> {
        file.set_fallbacks(match version(root)? {
            1 => Fallbacks::UnmarkedFromTop,
            _ => Fallbacks::Folders(asset_folders(fields(root)?)?),
        });

        let images = images(fields(root)?)?;
        let types = Arc::clone(&self.types);
        let mut reading =
            FieldReader { types: &types, files: Files::Beside(file, &images), links: Vec::new() };

        // Nodes are read depth first, so that parents come before their children. The stack holds each node's syntax,
        // the index of its parent's entry, and its depth.
        let mut entries = Vec::<NodeEntry>::new();
        let mut items = Vec::new();
        let mut count = 0;
        let mut pending = vec![(root, 0, 0)];
        while let Some((item, parent, depth)) = pending.pop() {
            let entry = self.entry(file, item, entries.get(parent), &mut reading)?;
            count += if let Content::Instance { template, .. } = &entry.content {
                template.nodes.len()
            } else {
                1
            };
            if count > MOST_NODES {
                return Err(item
                    .fault(format!("with its prefabs, it has more than {MOST_NODES} nodes"))
                    .into());
            } else if depth > DEEPEST_NODE {
                return Err(item.fault(format!("nodes are nested more than {DEEPEST_NODE} deep")).into());
            }

            let children = field(fields(item)?, "children").map_or(Ok(&[][..]), list)?;
            pending.extend(children.iter().rev().map(|child| (child, entries.len(), depth + 1)));
            entries.push(NodeEntry { parent, ..entry });
            items.push(item);
        }

        name_entries(&mut entries, &items)?;

        let mut compiled = compile(&entries);
        Arc::get_mut(&mut compiled.template).expect("it is new").files.extend(self.chain.last().cloned());
        for Fault { line, cause } in missing_targets(&entries, &items, &compiled, &reading.links)? {
            // An included file gives its own warnings when it is loaded for its handle.
            if self.chain.len() == 1 {
                warning!("{}, line {line}: {cause}", file.path().display());
            }
        }

        let given = field(fields(root)?, "last_id").map_or(Ok(0), |item| {
            item.to_value().get::<u32>().ok_or_else(|| item.mismatch("a whole number"))
        })?;
        Ok(Prefab {
            last_number: ids::highest_number(&entries).max(given.into()),
            entries,
            compiled,
            physics: field(fields(root)?, "physics").map(|item| physics(item, &mut reading)).transpose()?,
            images: images.iter().map(|texture| (texture.clone(), texture.image())).collect(),
            comments: Arc::default(),
        })
    }

    /// Reads one node, without its children. The caller fills in the entry's id and parent.
    fn entry(
        &mut self,
        file: &AssetFile,
        item: &Item,
        parent: Option<&NodeEntry>,
        reading: &mut FieldReader,
    ) -> Result<NodeEntry, LoadFailure> {
        let fields = fields(item)?;
        let types = reading.types;
        let prefab = field(fields, "prefab");

        let mut settings = Vec::new();
        let is_in_instance = parent.is_some_and(|parent| matches!(parent.content, Content::Instance { .. }));
        for (name, item) in fields {
            let misplaced = match *name {
                "version" | "last_id" | "images" | "asset_folders" | "physics" if parent.is_some() => {
                    "only the outermost node"
                }
                "under" if !is_in_instance => "only the child of a node with a `prefab`",
                "overrides" | "removed" | "added" | "order" if prefab.is_none() => {
                    "only a node with a `prefab`"
                }
                _ if KEYWORDS.contains(name) => continue,
                _ if types.node.leaf(name).is_ok() => {
                    reading.properties(&types.node, name, item, &mut settings)?;
                    continue;
                }
                _ => {
                    let known = types.node.leaves.iter().map(|it| &*it.path).chain(KEYWORDS);
                    return Err(item.fault(unknown("field", name, known)).into());
                }
            };
            return Err(item.fault(format!("{misplaced} can have `{name}`")).into());
        }

        settings.sort_by_key(|setting| setting.0);

        let parts = field(fields, "objects").map_or(Ok(Vec::new()), |objects| reading.parts(objects))?;
        let content = match prefab {
            None => Content::Own { settings, parts },
            Some(path) => {
                // On an instance, the node's own settings are overrides of the root, and its objects are added ones.
                let root = Address { node: NodeKey::default(), object: None };
                let mut changes = changes(fields, reading)?;
                let own = |(leaf, value)| Override {
                    address: root.clone(),
                    info: Arc::clone(&types.node),
                    leaf,
                    value,
                };
                changes.overrides.extend(settings.into_iter().map(own));
                changes.added.splice(..0, parts.into_iter().map(|part| (NodeKey::default(), part)));

                let template = self.include(file, path)?;
                let prefab = if self.chain.len() == 1 {
                    Some(text(path).map(|path| file.load::<Asset<Prefab>>(path))?)
                } else {
                    None
                };
                Content::Instance {
                    prefab: prefab.transpose().map_err(LoadFailure::Included)?,
                    template,
                    changes,
                }
            }
        };

        let under = field(fields, "under").map_or(Ok(NodeKey::default()), key)?;
        Ok(NodeEntry { id: NodeKey::default(), parent: 0, under, content })
    }

    /// Returns the template of the prefab at `path`. Each file is read only once.
    fn include(&mut self, file: &AssetFile, path: &Item) -> Result<Arc<Template>, LoadFailure> {
        let name = file.resolve(text(path)?);
        let known = self.templates.get(&name).cloned();
        if self.chain.len() + 1 + known.as_ref().map_or(0, |known| known.depth) > DEEPEST_PREFAB {
            return Err(path.fault(format!("prefabs are nested more than {DEEPEST_PREFAB} deep")).into());
        }

        if let Some(known) = known {
            return Ok(known);
        }

        let inner = file
            .open(text(path)?)
            .map_err(|error| path.fault(format!("cannot load {}: {}", error.path.display(), error.cause)))?;

        let included = identity(&inner);
        if let Some(first) = self.chain.iter().position(|other| *other == included) {
            let names = self.chain[first..]
                .iter()
                .chain([&self.chain[first]])
                .filter_map(|it| Some(it.file_name()?.to_string_lossy()));
            return Err(path
                .fault(format!("a prefab includes itself: {}", Vec::from_iter(names).join(" includes ")))
                .into());
        }

        let template = self.file(&inner).map_err(LoadFailure::Included)?.compiled.template;
        Ok(Arc::clone(self.templates.entry(name).or_insert(template)))
    }
}

fn fields<'a>(node: &'a Item) -> Result<&'a Fields<'a>, Fault> {
    match &node.syntax {
        Syntax::Record(_, fields) => Ok(fields),
        Syntax::Tuple(_, items) if items.is_empty() => Ok(&[]),
        _ => Err(node.mismatch("a node, as in `(name: \"tank\")`")),
    }
}

fn key(item: &Item) -> Result<NodeKey, Fault> {
    text(item).map(|text| if text == "." { "" } else { text }.into())
}

fn version(root: &Item) -> Result<u64, Fault> {
    let item = field(fields(root)?, "version")
        .ok_or_else(|| root.fault(format!("it has no version. Add `version: {VERSION},`")))?;
    let version = item
        .to_value()
        .get()
        .filter(|&version| version >= 1)
        .ok_or_else(|| item.mismatch("a version, from 1"))?;
    text_file::check_version(version, VERSION).map_err(|cause| item.fault(cause))?;
    Ok(version)
}

fn asset_folders(root: &Fields) -> Result<Vec<String>, Fault> {
    field(root, "asset_folders")
        .map_or(Ok(&[][..]), list)?
        .iter()
        .map(|item| text(item).map(Into::into))
        .collect()
}

fn physics(item: &Item, reading: &mut FieldReader) -> Result<Properties, Fault> {
    let info = reading
        .types
        .physics
        .as_ref()
        .ok_or_else(|| item.fault("`physics` needs the engine's feature for physics"))?;
    let mut settings = Properties::new();
    reading.properties(info, "", item, &mut settings)?;
    settings.sort_by_key(|setting| setting.0);
    Ok(settings)
}

fn images(root: &Fields) -> Result<Vec<Texture>, Fault> {
    let decode = |item: &Item| {
        let bytes = BASE64_STANDARD
            .decode(text(item)?)
            .map_err(|cause| item.fault(format!("an image is not base64: {cause}")))?;
        Image::decode(&bytes).map(Texture::new).map_err(|cause| item.fault(cause.to_string()))
    };
    field(root, "images").map_or(Ok(&[][..]), list)?.iter().map(decode).collect()
}

fn changes(fields: &Fields, reading: &mut FieldReader) -> Result<InstanceChanges, Fault> {
    let pairs = |name| field(fields, name).map_or(Ok(&[][..]), map);
    let types = reading.types;
    let mut changes = InstanceChanges::default();

    let mut seen = FxHashSet::default();
    for (path, item) in pairs("overrides")? {
        let (address, field) = reflect::split_path(text(path)?, types).map_err(|cause| path.fault(cause))?;
        let info = address.info(types);
        let mut properties = Vec::new();
        reading.properties(info, field, item, &mut properties)?;
        for (leaf, value) in properties {
            let change = Override { address: address.clone(), info: Arc::clone(info), leaf, value };
            if !seen.insert(change.path()) {
                return Err(path.fault(format!("`{}` is given twice", change.path())));
            }

            changes.overrides.push(change);
        }
    }

    for item in field(fields, "removed").map_or(Ok(&[][..]), list)? {
        changes.removed.push(Address::parse(text(item)?, types).map_err(|cause| item.fault(cause))?);
    }

    for (node, objects) in pairs("added")? {
        let node = key(node)?;
        changes.added.extend(reading.parts(objects)?.into_iter().map(|part| (node.clone(), part)));
    }

    for (node, children) in pairs("order")? {
        changes.order.push((key(node)?, list(children)?.iter().map(key).collect::<Result<_, _>>()?));
    }

    Ok(changes)
}

/// Gives each entry its id. An entry that the file gives no id gets one from its name, after all the given ids are
/// reserved.
fn name_entries(entries: &mut [NodeEntry], items: &[&Item]) -> Result<(), Fault> {
    let mut ids = Ids::new(&entries[0]);
    for (entry, item) in entries.iter_mut().zip(items).skip(1) {
        let Some(given) = field(fields(item)?, "id") else { continue };
        entry.id = text(given)?.into();
        if !Ids::is_valid(&entry.id) {
            return Err(given.fault("an id cannot be empty or only dots, or hold a `/` or a `:`"));
        } else if !ids.claim(&entry.id) {
            return Err(given.fault(format!("the id `{}` is taken", entry.id)));
        }
    }

    for (entry, item) in entries.iter_mut().zip(items).skip(1).filter(|(entry, _)| entry.id.is_empty()) {
        let inherited = match &entry.content {
            Content::Instance { template, .. } => template::name_in(&template.nodes[0].settings),
            Content::Own { .. } => "",
        };
        entry.id = ids.make(field(fields(item)?, "name").map_or(Ok(inherited), text)?);
    }

    Ok(())
}

/// Returns a warning for everything that has no target in an included prefab, which may have changed since the file was
/// saved. A reference to a missing node of the file itself is an error.
fn missing_targets(
    entries: &[NodeEntry],
    items: &[&Item],
    compiled: &Compiled,
    links: &[(usize, Address)],
) -> Result<Vec<Fault>, Fault> {
    let mut warnings = Vec::new();
    for (entry, outcome) in &compiled.outcomes {
        let warning = |orphan| {
            items[*entry].fault(format!("its prefab lacks the target of {orphan}. The change is kept"))
        };
        warnings.extend(outcome.orphans.describe().into_iter().map(warning));
    }

    for &entry in &compiled.strays {
        warnings.push(
            items[entry].fault(format!(
                "the prefab has no `{}`, so this node is put on its root",
                entries[entry].under
            )),
        );
    }

    let ids =
        compiled.outcomes.iter().map(|(entry, _)| if *entry == 0 { BASE } else { &*entries[*entry].id });
    let instances: FxHashSet<_> =
        ids.chain(compiled.outcomes.first().filter(|it| it.0 == 0).map(|_| "")).collect();
    for (line, address) in links.iter().filter(|(_, address)| compiled.template.locate(address).is_none()) {
        let cause = match compiled.template.find(&address.node) {
            Some(_) => format!("there is no object `{address}`"),
            None => unknown(
                "node",
                &address.node,
                compiled.template.nodes.iter().skip(1).take(10_000).map(|node| &node.key),
            ),
        };
        if !instances.contains(address.node.split('/').next().unwrap_or_default()) {
            return Err(Fault { line: *line, cause });
        }

        warnings.push(Fault { line: *line, cause: format!("a reference leads nowhere: {cause}") });
    }

    Ok(warnings)
}
