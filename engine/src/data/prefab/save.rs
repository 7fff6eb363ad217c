//! Writing a scene to a file, and refusing to write one that could not be read back.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    capture::{self, Captured, Outside},
    document::Content,
    ids::{self, FileIds},
    instance::Readout,
    limits::{DEEPEST_NODE, DEEPEST_PREFAB, MOST_BYTES, MOST_NODES, VERSION},
    read,
    write::SceneWriter,
};
use crate::{
    base::services::Service,
    data::reflect::{Properties, Target, TypeInfo},
    platform::{
        files::{self, Replacement},
        text_file::{self, Comments},
    },
    scene::{NodeId, NodeRef, SceneIn},
    spatial::space::Space,
};

/// A service of the scene that keeps the comments of the file that it last loaded, for a save under a new name.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LoadedComments(pub(super) Arc<Comments>);

impl Service for LoadedComments {}

/// The error for nodes that could not be saved or cloned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SaveError {
    /// The file that was to be written, which is left unchanged. `None` for a clone.
    pub path: Option<PathBuf>,
    /// A description of the problem.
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
/// A file is replaced in one step, and the same nodes give the same bytes. It holds the hierarchy, each node's
/// settings, and each object's properties that differ from their defaults. For an instance or a level it holds only the
/// changes. Resources, timers and views are not part of it. Comments that someone has typed in the file are kept.
impl<S: Space> SceneIn<S> {
    /// Writes every node, and the physics settings, to a scene file, which loads as a [`Prefab`](super::Prefab).
    ///
    /// # Errors
    /// If anything would be lost: an object's type is not registered, or it holds an asset other than a texture or a
    /// mesh that was made in code, or refers to a node that is not saved. Also if the file is beyond a limit, would
    /// include itself, is read-only, is of a newer version, or cannot be written.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        // A single top-level node that was loaded as the root of a file is saved as the root again.
        let tops = Vec::from_iter(self.roots().filter(|node| node.is_saved()).take(2).map(|node| node.id()));
        let root = tops
            .first()
            .filter(|&&top| tops.len() == 1 && FileIds::of(self, top).is_some_and(|(_, id)| id.is_empty()));

        let read = |info: &TypeInfo, target, leaf| info.read(self, target, leaf).map(Readout::Value);
        let physics = self
            .types()
            .physics
            .as_ref()
            .and_then(|info| capture::properties(info, Target::Node(NodeId::default()), &read));

        let comments = self.services.get().map(|LoadedComments(comments)| Arc::clone(comments));
        self.save_from(root.copied(), path.as_ref(), physics, comments.unwrap_or_default())
    }

    /// Writes one node and its descendants to a scene file, with that node as the root.
    ///
    /// # Errors
    /// If the node is gone, or for any of the reasons that [`save`](Self::save) fails.
    pub fn save_node(&mut self, node: impl Into<NodeRef>, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let gone = || SaveError { path: Some(path.as_ref().into()), cause: "the node is gone".into() };
        self.save_from(Some(self.node(node).ok_or_else(gone)?.id()), path.as_ref(), None, Arc::default())
    }

    /// Saves a subtree, or the whole scene if there is no `root`. The `comments` are used only for a new file: an
    /// existing file keeps its own.
    fn save_from(
        &mut self,
        root: Option<NodeId>,
        path: &Path,
        physics: Option<Properties>,
        comments: Arc<Comments>,
    ) -> Result<(), SaveError> {
        let failure = |cause: String| SaveError { path: Some(path.into()), cause };
        let mut captured = capture::capture(self, root, Outside::Refused).map_err(failure)?;
        check(&captured, path).map_err(failure)?;

        if root.is_some()
            && captured.entries[0].is_bare()
            && let Content::Own { settings, .. } = &mut captured.entries[0].content
        {
            // A bare root is dropped on loading, so an empty name is written to make it come back as a node.
            settings.push((TypeInfo::NAME, "".into()));
        }

        let describe =
            |entry: usize| self.node(captured.nodes[entry]).map_or_else(String::new, capture::describe);
        let last_number = ids::highest_number(&captured.entries).max(FileIds::last_number(self).unwrap_or(0));
        let text = SceneWriter::new(self.assets(), self.types(), path).document(
            &captured.entries,
            last_number,
            physics,
        );
        let text = text.map_err(|(entry, cause)| failure(format!("{}: {cause}", describe(entry))))?;

        replace(path, text, &comments).map_err(failure)?;
        FileIds::note(self, captured.nodes.into_iter().zip(&captured.entries).skip(1), last_number);
        self.assets().note_saved(path);
        Ok(())
    }
}

/// Replaces the file with `text` in one step, keeping the old file's comments.
fn replace(path: &Path, text: String, comments_if_new: &Comments) -> Result<(), String> {
    let replacement = Replacement::begin(path).map_err(|cause| cause.to_string())?;
    let text = match text_file::existing(path, MOST_BYTES).map_err(|cause| cause.to_string())? {
        Some(old) => {
            let old = text_file::decode(&old)
                .map_err(|error| format!("the old file's comments cannot be kept: {error}, or delete it"))?;
            text_file::refuse_newer(&old, VERSION)?;
            Comments::of(&old).added_to(text)
        }
        None => comments_if_new.added_to(text),
    };

    if text.len() > MOST_BYTES {
        return Err("it would be larger than 256 MiB".into());
    }

    read::parse(&text).map_err(|fault| format!("it could not be read back: {}", fault.cause))?;
    replacement.finish(text.as_bytes()).map_err(|cause| cause.to_string())
}

/// Refuses a document that loading would refuse: one that includes itself or is beyond a limit.
fn check(Captured { entries, count, .. }: &Captured, path: &Path) -> Result<(), String> {
    let file = files::canonicalize(path).ok();
    let mut depths = Vec::new();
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
