//! Collision layers, view layers and z order. The maps and the prefabs use the same numbers.

use fanlight::prelude::*;

pub(crate) const WALLS: Layers = Layers::only(1);
// Pools are on layer 2: they stop bodies, but neither shots nor light.
pub(crate) const PROPS: Layers = Layers::only(3);
pub(crate) const FIGHTERS: Layers = Layers::only(4);
/// The layers that a shot can hit.
pub(crate) const TARGETS: Layers = WALLS.union(PROPS).union(FIGHTERS);

/// Only the minimap sees nodes on this layer, and it sees no others.
pub(crate) const MINIMAP: Layers = Layers::only(8);

pub(crate) const Z_STAINS: i16 = -3;
pub(crate) const Z_SHADOWS: i16 = -1;
/// The z of walls. Ambient darkness affects nothing above it.
pub(crate) const Z_WALLS: i16 = 1;
pub(crate) const Z_GLOW: i16 = 2;
pub(crate) const Z_TAGS: i16 = 3;
