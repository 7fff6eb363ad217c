//! Writing a document as text, with a line for each property.

use std::{borrow::Cow, cell::Cell, collections::BTreeSet, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use fanlight_render::Texture;
use rustc_hash::FxHashMap;

use super::{
    changes::InstanceChanges,
    document::{Content, NodeEntry},
    ids,
    limits::VERSION,
    part::Part,
};
use crate::{
    assets::Assets,
    data::reflect::{Link, Opaque, Properties, Reflect, TypeInfo, Types, Value},
};

const INDENT: &str = "    ";
/// A value with no more than this many atoms stays on one line.
const SHORT: usize = 12;

/// Writes the text of one scene file.
pub(super) struct SceneWriter<'a> {
    types: Arc<Types>,
    assets: &'a Assets,
    path: &'a Path,
    text: String,
    depth: usize,
    /// The value that is written for each asset that has been met, by the asset's address.
    written_forms: FxHashMap<usize, Value>,
    /// The embedded images, as PNG in base64.
    images: Vec<String>,
    /// The folders that hold the assets which are named from the top of the assets.
    asset_folders: BTreeSet<String>,
}

impl<'a> SceneWriter<'a> {
    pub(super) fn new(assets: &'a Assets, types: Arc<Types>, path: &'a Path) -> Self {
        Self {
            types,
            assets,
            path,
            text: String::new(),
            depth: 0,
            written_forms: FxHashMap::default(),
            images: Vec::new(),
            asset_folders: BTreeSet::new(),
        }
    }

    /// Returns the text of a whole file. An error comes with the index of the entry that could not be written.
    pub(super) fn document(
        mut self,
        entries: &[NodeEntry],
        last_number: u64,
        physics: Option<Properties>,
    ) -> Result<String, (usize, String)> {
        let types = Arc::clone(&self.types);

        self.open("(");
        self.line(&format!("version: {VERSION},"));
        if last_number > ids::highest_number(entries) {
            self.field("last_id", &last_number.into());
        }

        if let Some((info, settings)) = types.physics.as_ref().zip(physics) {
            let named = |(leaf, value): (usize, Value)| (info.leaves[leaf].path.clone().into(), value);
            self.field("physics", &Value::Record(settings.into_iter().map(named).collect()));
        }

        // The entries whose brackets are still open, outermost first.
        let mut open = Vec::new();
        for (number, entry) in entries.iter().enumerate() {
            if number > 0 {
                self.open("(");
                self.field("id", &Value::from(&*entry.id));
            }

            self.entry(entry, &types).map_err(|cause| (number, cause))?;
            open.push(number);

            // Open a list if the next entry is a child. Otherwise close nodes and lists, back to the next entry's
            // parent.
            let next = entries.get(number + 1).map(|next| next.parent);
            if next == Some(number) {
                self.open("children: [");
            }

            while open.len() > 1 && open.last().copied() != next {
                open.pop();
                self.close("),");
                if open.last().copied() != next {
                    self.close("],");
                }
            }
        }

        if !self.asset_folders.is_empty() {
            self.field("asset_folders", &Vec::from_iter(self.asset_folders.iter().cloned()).to_value());
        }

        if !self.images.is_empty() {
            let images =
                std::mem::take(&mut self.images).into_iter().map(|image| (String::new(), image.into()));
            self.block("images: [", images, "],");
        }

        self.close(")");
        Ok(self.text)
    }

    fn entry(&mut self, entry: &NodeEntry, types: &Types) -> Result<(), String> {
        if !entry.under.is_empty() {
            self.field("under", &Value::from(&*entry.under));
        }

        match &entry.content {
            Content::Own { settings, parts } => self.node(&types.node, settings, parts),
            Content::Instance { prefab, changes, .. } => {
                let prefab = self.plain(&prefab.to_value())?;
                self.field("prefab", &prefab);

                let own = changes
                    .overrides
                    .iter()
                    .filter(|it| it.address.node.is_empty() && it.address.object.is_none());
                let parts = changes.added.iter().filter(|(node, _)| node.is_empty()).map(|(_, part)| part);
                self.node(&types.node, &own.map(|it| (it.leaf, it.value.clone())).collect(), parts)?;
                self.changes(changes)
            }
        }
    }

    fn node<'p>(
        &mut self,
        info: &TypeInfo,
        settings: &Properties,
        parts: impl IntoIterator<Item = &'p Part>,
    ) -> Result<(), String> {
        settings.iter().for_each(|(leaf, value)| self.field(&info.leaves[*leaf].path, value));
        self.parts("objects", parts)
    }

    fn parts<'p>(&mut self, label: &str, parts: impl IntoIterator<Item = &'p Part>) -> Result<(), String> {
        let mut parts = parts.into_iter().peekable();
        if parts.peek().is_none() {
            return Ok(());
        }

        self.open(&format!("{label}: ["));
        for Part { info, properties, .. } in parts {
            let mut fields = Vec::new();
            for (leaf, value) in properties {
                let path = &info.leaves[*leaf].path;
                nest(
                    &mut fields,
                    path,
                    self.plain(value).map_err(|cause| format!("{}.{path}: {cause}", info.name))?,
                );
            }

            self.block(
                &format!("{}(", info.name),
                fields.into_iter().map(|(name, value)| (format!("{name}: "), value)),
                "),",
            );
        }

        self.close("],");
        Ok(())
    }

    /// Writes an instance's changes, except for the root's settings and added objects, which `entry` writes as the
    /// node's own.
    fn changes(
        &mut self,
        InstanceChanges { overrides, removed, added, order }: &InstanceChanges,
    ) -> Result<(), String> {
        let labeled = |key: &str| format!("{}: ", Value::from(if key.is_empty() { "." } else { key }));

        let mut lines = Vec::new();
        for change in overrides.iter().filter(|it| !it.address.node.is_empty() || it.address.object.is_some())
        {
            lines.push((
                labeled(&change.path()),
                self.plain(&change.value).map_err(|cause| format!("{}: {cause}", change.path()))?,
            ));
        }

        let removed = removed.iter().map(|address| (String::new(), address.to_string().into())).collect();
        let order = order.iter().map(|(node, children)| {
            (labeled(node), Value::List(children.iter().map(|it| Value::from(&**it)).collect()))
        });
        for (open, lines, close) in [
            ("overrides: {", lines, "},"),
            ("removed: [", removed, "],"),
            ("order: {", order.collect(), "},"),
        ] {
            if !lines.is_empty() {
                self.block(open, lines, close);
            }
        }
        let mut added = Vec::from_iter(added.iter().filter(|(node, _)| !node.is_empty()));
        added.sort_by_key(|(node, _)| node);
        if !added.is_empty() {
            self.open("added: {");
            for group in added.chunk_by(|a, b| a.0 == b.0) {
                self.parts(&Value::from(&*group[0].0).to_string(), group.iter().map(|(_, part)| part))?;
            }

            self.close("},");
        }

        Ok(())
    }

    /// Returns `value` with its links and assets replaced by what the file holds for them.
    fn plain(&mut self, value: &Value) -> Result<Value, String> {
        let mut value = value.clone();
        Link::replace_in(&mut value, |address| address.to_string().into());

        let mut result = Ok(());
        value.for_each_atom(&mut |atom| {
            if let Value::Opaque(opaque) = atom {
                *atom = self.written_form(opaque).map_err(|cause| result = Err(cause)).unwrap_or_default();
            }
        });
        result.map(|()| value)
    }

    /// Returns the value that is written for an asset: its path, an embedded image, or its inline form.
    fn written_form(&mut self, opaque: &Opaque) -> Result<Value, String> {
        if let Some(known) = self.written_forms.get(&opaque.address) {
            return Ok(known.clone());
        }

        let value = match (self.assets.name_of(opaque.address), opaque.get::<Texture>()) {
            (Some(name), _) if !opaque.has_edits => {
                let reference = self.assets.reference_from(self.path, &name);
                self.asset_folders.extend(reference.folder);
                reference.path.into()
            }
            (Some(name), None) => {
                return Err(format!(
                    "a texture in its {} has been edited, and {name} lacks the change",
                    opaque.kind
                ));
            }
            (_, Some(texture)) => {
                self.images.push(BASE64_STANDARD.encode(texture.image().to_png()));
                Value::Variant("Image".into(), Some((self.images.len() - 1,).to_value().into()))
            }
            (None, None) => (opaque.spelled)(opaque)
                .ok_or_else(|| format!("its {} was made in code, and has no file", opaque.kind))?,
        };
        Ok(self.written_forms.entry(opaque.address).or_insert(value).clone())
    }

    fn field(&mut self, name: &str, value: &Value) {
        self.value(&format!("{name}: "), value);
    }

    /// Writes a value after `label`, on one line if it is short and otherwise on a line for each item.
    fn value(&mut self, label: &str, value: &Value) {
        let bare = |item: Value| (String::new(), item);
        let is_whole_number = |item: &Value| matches!(item, Value::Int(_));
        let opened = |bracket: char| format!("{label}{bracket}");

        match value {
            _ if is_short(value) => self.one_line(label, value),
            Value::Variant(name, Some(inner)) => self.value(&format!("{label}{name}"), inner),
            // A row of numbers reads best whole.
            Value::List(items) if items.iter().all(is_whole_number) => self.one_line(label, value),
            Value::Packed(list) if list.items().all(|item| is_whole_number(&item)) => {
                self.one_line(label, value)
            }
            Value::List(items) => self.block(&opened('['), items.iter().cloned().map(bare), "],"),
            Value::Packed(list) => self.block(&opened('['), list.items().map(bare), "],"),
            Value::Tuple(items) => self.block(&opened('('), items.iter().cloned().map(bare), "),"),
            Value::Record(fields) => {
                let lines = fields.iter().map(|(name, item)| (format!("{name}: "), item.clone()));
                self.block(&opened('('), lines, "),");
            }
            Value::Map(pairs) => {
                let lines = pairs.iter().map(|(key, item)| (format!("{key}: "), item.clone()));
                self.block(&opened('{'), lines, "},");
            }
            atom => self.one_line(label, atom),
        }
    }

    fn one_line(&mut self, label: &str, value: &Value) {
        self.line(&format!("{label}{value},"));
    }

    fn block(&mut self, open: &str, lines: impl IntoIterator<Item = (String, Value)>, close: &str) {
        let mut lines = lines.into_iter().peekable();
        if lines.peek().is_none() {
            return self.line(&[open, close].concat());
        }

        self.open(open);
        lines.for_each(|(label, value)| self.value(&label, &value));
        self.close(close);
    }

    fn open(&mut self, text: &str) {
        self.line(text);
        self.depth += 1;
    }

    fn close(&mut self, text: &str) {
        self.depth -= 1;
        self.line(text);
    }

    fn line(&mut self, text: &str) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth).chain([text, "\n"]));
    }
}

fn is_short(value: &Value) -> bool {
    !has_too_many_atoms(value, &Cell::new(0))
}

/// Adds the atoms of `value` to `count`, and stops as soon as there are too many for one line.
fn has_too_many_atoms(value: &Value, count: &Cell<usize>) -> bool {
    value.any_atom(&|atom| match atom {
        Value::Packed(list) => list.items().any(|item| has_too_many_atoms(&item, count)),
        _ => count.replace(count.get() + 1) >= SHORT,
    })
}

/// Adds the leaf at a dotted `path` to a record. The leaves of one group must be added consecutively.
fn nest(fields: &mut Vec<(Cow<'static, str>, Value)>, path: &str, value: Value) {
    let Some((group, rest)) = path.split_once('.') else {
        return fields.push((path.to_owned().into(), value));
    };
    if fields.last().is_none_or(|(name, _)| name != group) {
        fields.push((group.to_owned().into(), Value::Record(Vec::new())));
    }

    if let Some((_, Value::Record(inner))) = fields.last_mut() {
        nest(inner, rest, value);
    }
}
