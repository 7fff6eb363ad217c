/// Why a change to the hierarchy was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// A handle names nothing.
    #[error("the node has been destroyed, or belongs to another scene")]
    NoSuchNode,
    /// The hierarchy would have a loop.
    #[error("a node cannot go under itself or one of its own descendants")]
    Cycle,
    /// No local transform gives the world transform that was asked for.
    #[error("the parent's world transform has a scale of zero or is not finite, so it cannot be undone")]
    FlatParent,
}
