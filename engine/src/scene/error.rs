//! The error of a refused change to a node's parent or transform.

/// The reason that a change to a node's parent or world transform was refused. The scene is left unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A handle refers to a node that has been destroyed, or that belongs to another scene.
    #[error("the node has been destroyed, or belongs to another scene")]
    NoSuchNode,
    /// The new parent is the node itself or one of its descendants, so the hierarchy would have a loop.
    #[error("a node cannot go under itself or one of its own descendants")]
    Cycle,
    /// The parent's world transform cannot be inverted, so no local transform gives the requested world transform.
    #[error("the parent's world transform has a scale of zero or is not finite, so it cannot be undone")]
    FlatParent,
    /// The current state has no loaded scene with the given name.
    #[error("no scene is loaded under that name")]
    NoSuchScene,
}
