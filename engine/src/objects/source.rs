//! The moving point that an emitter or a trail starts from.

use crate::{
    data::{
        reflect,
        reflect::{Reader, Reflect, Value},
    },
    scene::{ContextIn, NodeRef},
    spatial::space::Space,
};

/// The point where an emitter creates particles or a trail has its head, in that object's own node's space. The
/// particles and the trail's points stay behind as the source moves.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub(super) struct Source<S: Space> {
    /// The source's transform. This is `None` until the followed node has been found, and after it is destroyed.
    place: Option<S::Matrix>,
    /// The source's position in the previous update.
    pub(super) before: Option<S::Vector>,
    /// The node that the source follows, and the source's offset in that node's space.
    followed: Option<(NodeRef, S::Vector)>,
    has_lost_target: bool,
}

/// The form in which a [`Source`] is saved and inspected.
enum Setting {
    Nowhere,
    At(Value),
    Following(NodeRef, Value),
}

reflect!(
    enum Setting {
        Nowhere,
        At(position),
        Following(node, offset),
    }
);

impl<S: Space<Vector: Reflect>> Reflect for Source<S> {
    fn to_value(&self) -> Value {
        let still = self.place.map_or(Setting::Nowhere, |place| Setting::At(S::origin(&place).to_value()));
        self.followed.map_or(still, |(node, offset)| Setting::Following(node, offset.to_value())).to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match Setting::from_value(value, reader)? {
            Setting::Nowhere => Self::default(),
            Setting::At(position) => Self::at(Reflect::from_value(&position, reader)?),
            Setting::Following(node, offset) => Self::following(node, Reflect::from_value(&offset, reader)?),
        })
    }
}

impl<S: Space> Default for Source<S> {
    fn default() -> Self {
        Self { place: None, before: None, followed: None, has_lost_target: false }
    }
}

impl<S: Space> Source<S> {
    pub(super) fn at(position: S::Vector) -> Self {
        Self { place: Some(S::translation(position)), ..Self::default() }
    }

    pub(super) fn following(node: NodeRef, offset: S::Vector) -> Self {
        Self { followed: Some((node, offset)), ..Self::default() }
    }

    pub(super) fn move_to(&mut self, position: S::Vector) {
        *self = Self { before: self.before, ..Self::at(position) };
    }

    /// Whether the followed node has been destroyed.
    pub(super) fn has_lost_target(&self) -> bool {
        self.has_lost_target
    }

    /// Moves the source to the followed node, if there is one.
    pub(super) fn track(&mut self, context: &ContextIn<S>) {
        let Some((node, offset)) = self.followed else { return };
        let node = context.node(node);
        let to_local = S::invert(&context.this().world_matrix());

        self.has_lost_target = node.is_none();
        self.place = node.zip(to_local).map(|(node, to_local)| {
            S::compose(&S::compose(&to_local, &node.world_matrix()), &S::translation(offset))
        });
    }

    /// Starts an update. Returns the source's previous position and its present transform, unless it has no finite
    /// transform.
    pub(super) fn step(&mut self) -> Option<(S::Vector, S::Matrix)> {
        let place = self.place.filter(S::is_finite);
        let before = std::mem::replace(&mut self.before, place.map(|place| S::origin(&place)));
        place.map(|place| (before.unwrap_or(S::origin(&place)), place))
    }
}
