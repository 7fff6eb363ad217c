//! The settings that decide where a walker can go.

use std::sync::Arc;

use fanlight_render::glam::IVec2;
use rustc_hash::FxHashSet;

use crate::base::callback::Callback;
use crate::{objects::tiles::tileset::TileKind, scene::NodeRef};

pub(crate) type TileCost = Callback<Arc<dyn Fn(&TileKind) -> Option<f32> + Send + Sync>>;

pub(crate) fn tile_cost(cost: impl Fn(&TileKind) -> Option<f32> + Send + Sync + 'static) -> TileCost {
    Callback::new(cost, |cost| Arc::new(cost) as _)
}

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rules {
    /// The node whose subtree holds the maps, or `None` for the whole scene.
    pub(super) root: Option<NodeRef>,
    pub(super) cost: TileCost,
    pub(super) has_diagonals: bool,
    pub(super) needs_floor: bool,
    pub(super) most_cells: usize,
    pub(super) blocked: FxHashSet<IVec2>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            root: None,
            cost: tile_cost(default_cost),
            has_diagonals: true,
            needs_floor: false,
            most_cells: 1 << 18,
            blocked: FxHashSet::default(),
        }
    }
}

/// A tile blocks if it has a collision shape that is not a sensor, and otherwise costs its property `cost`.
pub(crate) fn default_cost(kind: &TileKind) -> Option<f32> {
    let is_sensor = |own: Option<bool>| own.or(kind.properties.bool("sensor")) == Some(true);
    let is_open = kind.shapes.iter().all(|shape| is_sensor(shape.properties.bool("sensor")));
    is_open.then(|| kind.properties.float("cost").unwrap_or(1.0))
}
