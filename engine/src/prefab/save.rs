//! Writing a scene to a file, or saying why it could not be read back.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use super::{
    DEEPEST_NODE, DEEPEST_PREFAB, MOST_BYTES, MOST_NODES,
    capture::{self, Captured, Outside},
    document::Content,
    ids::{self, FileIds},
    write::Writer,
};
use crate::{
    NodeId, NodeRef,
    reflect::{self, TypeInfo},
    scene::SceneIn,
    space::Space,
    text_file,
};

/// Why nodes could not be saved or cloned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SaveError {
    /// The file, which is as it was. A clone has none.
    pub path: Option<PathBuf>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "cannot save {}: {}", path.display(), self.cause),
            None => write!(f, "cannot clone a node: {}", self.cause),
        }
    }
}

/// # Saving
///
/// A file is replaced in one step, and the same nodes give the same bytes. It holds the hierarchy, each node's settings, and
/// each object's properties that are not as by default. Of an instance it holds only the changes. Resources, timers and views
/// are not part of it.
impl<S: Space> SceneIn<S> {
    /// Writes every node to a scene file, which loads as a [`Prefab`](super::Prefab).
    ///
    /// # Errors
    /// If anything would be lost: an object's type is not registered, or it holds an asset other than a texture or a mesh that was made in
    /// code, or refers to a node that is not saved. Also if the file is beyond a limit, would include itself, or cannot be written.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        // What has been loaded as the root of a file is saved as one.
        let tops = Vec::from_iter(self.roots().filter(|node| node.is_saved()).take(2).map(|node| node.id()));
        let root = tops
            .first()
            .filter(|&&top| tops.len() == 1 && FileIds::of(self, top).is_some_and(|(_, id)| id.is_empty()));
        self.save_from(root.copied(), path.as_ref())
    }

    /// Writes one node, and all below it, as the root of a file.
    ///
    /// # Errors
    /// As [`save`](Self::save), or if the node is gone.
    pub fn save_node(&mut self, node: impl Into<NodeRef>, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let gone = || SaveError { path: Some(path.as_ref().into()), cause: "the node is gone".into() };
        self.save_from(Some(self.node(node).ok_or_else(gone)?.id()), path.as_ref())
    }

    fn save_from(&mut self, root: Option<NodeId>, path: &Path) -> Result<(), SaveError> {
        let failure = |cause: String| SaveError { path: Some(path.into()), cause };
        let mut captured = capture::capture(self, root, Outside::Refused).map_err(failure)?;
        check(&captured, path).map_err(failure)?;
        if let (Some(_), true, Content::Own { settings, .. }) =
            (root, captured.entries[0].is_bare(), &mut captured.entries[0].content)
        {
            // With nothing of its own, it would not come back as a node.
            settings.push((TypeInfo::NAME, "".into()));
        }
        let describe =
            |entry: usize| self.node(captured.nodes[entry]).map_or_else(String::new, capture::describe);
        let last_number = ids::highest_number(&captured.entries).max(FileIds::last_number(self).unwrap_or(0));
        let text = Writer::new(self.resource(), path).document(&captured.entries, last_number);
        let text = text.map_err(|(entry, cause)| failure(format!("{}: {cause}", describe(entry))))?;
        if text.len() > MOST_BYTES {
            return Err(failure("it would be larger than 256 MiB".into()));
        }
        reflect::parse(&text)
            .map_err(|fault| failure(format!("it could not be read back: {}", fault.cause)))?;
        text_file::replace(path, text.as_bytes()).map_err(|cause| failure(cause.to_string()))?;
        FileIds::note(self, captured.nodes.into_iter().zip(&captured.entries).skip(1), last_number);
        Ok(())
    }
}

fn check(Captured { entries, count, .. }: &Captured, path: &Path) -> Result<(), String> {
    let (file, mut depths) = (fs::canonicalize(path).ok(), Vec::new());
    for entry in entries {
        depths.push(depths.get(entry.parent).map_or(0, |above| above + 1));
        if let Content::Instance { template, .. } = &entry.content {
            if file.as_ref().is_some_and(|file| template.files.contains(file)) {
                return Err(
                    "it would include itself. To change a prefab, `load` it, and do not `instantiate` it"
                        .into(),
                );
            }
            if template.depth + 2 > DEEPEST_PREFAB {
                return Err(format!("its prefabs would be nested more than {DEEPEST_PREFAB} deep"));
            }
        }
    }
    if depths.into_iter().any(|depth: usize| depth > DEEPEST_NODE) {
        return Err(format!("its nodes are nested more than {DEEPEST_NODE} deep"));
    }
    if *count > MOST_NODES { Err(format!("it has more than {MOST_NODES} nodes")) } else { Ok(()) }
}
