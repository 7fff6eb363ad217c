use fanlight_render::glam::{Affine2, Vec2};

use crate::{Context, NodeRef, Reader, Reflect, Value, reflect};

/// Where an emitter or a trail is being made, in its own node's space. What it has made stays behind as this moves.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    /// Where it is, or `None` until it has found the node that it follows, and once that is gone.
    place: Option<Affine2>,
    /// Where it was in the update before.
    before: Option<Vec2>,
    followed: Option<(NodeRef, Vec2)>,
    has_lost_it: bool,
}

/// As a property.
enum Setting {
    Nowhere,
    At(Vec2),
    Following(NodeRef, Vec2),
}

reflect!(
    enum Setting {
        Nowhere,
        At(position),
        Following(node, offset),
    }
);

impl Reflect for Source {
    fn to_value(&self) -> Value {
        let still = self.place.map_or(Setting::Nowhere, |place| Setting::At(place.translation));
        self.followed.map_or(still, |(node, offset)| Setting::Following(node, offset)).to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match Setting::from_value(value, reader)? {
            Setting::Nowhere => Self::default(),
            Setting::At(position) => Self::at(position),
            Setting::Following(node, offset) => Self::following(node, offset),
        })
    }
}

impl Source {
    pub(super) fn at(position: Vec2) -> Self {
        Self { place: Some(Affine2::from_translation(position)), ..Self::default() }
    }

    pub(super) fn following(node: NodeRef, offset: Vec2) -> Self {
        Self { followed: Some((node, offset)), ..Self::default() }
    }

    pub(super) fn move_to(&mut self, position: Vec2) {
        *self = Self { before: self.before, ..Self::at(position) };
    }

    /// Whether the node that it followed has been destroyed.
    pub(super) fn has_lost_it(&self) -> bool {
        self.has_lost_it
    }

    pub(super) fn track(&mut self, context: &Context) {
        let Some((node, offset)) = self.followed else { return };
        let (node, to_local) = (context.node(node), context.this().world_matrix().inverse());
        self.has_lost_it = node.is_none();
        self.place = node.map(|node| to_local * node.world_matrix() * Affine2::from_translation(offset));
    }

    /// Where it has come from in this update, and where it is.
    pub(super) fn step(&mut self) -> Option<(Vec2, Affine2)> {
        let place = self.place.filter(Affine2::is_finite);
        let before = std::mem::replace(&mut self.before, place.map(|place| place.translation));
        place.map(|place| (before.unwrap_or(place.translation), place))
    }
}
