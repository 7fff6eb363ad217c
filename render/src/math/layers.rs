use std::ops::{BitAnd, BitOr, Not};

/// A set of layers, numbered from 0 to 31, as a bit mask. Layers decide which views see a node, and which colliders
/// collide.
///
/// ```
/// use fanlight_render::Layers;
///
/// const MAP_ONLY: Layers = Layers::only(1);
/// assert!(!(!MAP_ONLY).intersects(MAP_ONLY) && (MAP_ONLY | Layers::DEFAULT).intersects(MAP_ONLY));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Layers(u32);

impl Layers {
    /// The empty set of layers.
    pub const NONE: Self = Self(0);
    /// Layer 0 alone, which everything is on by default.
    pub const DEFAULT: Self = Self::only(0);
    /// The set of all 32 layers.
    pub const ALL: Self = Self(u32::MAX);

    /// Returns the set that holds only `layer`.
    ///
    /// # Panics
    /// If `layer` is over 31.
    pub const fn only(layer: u32) -> Self {
        assert!(layer < u32::BITS, "layers are numbered from 0 to 31");
        Self(1 << layer)
    }

    /// Returns the layers that are in either set. This is the same as `|`, but can be used in constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Returns whether the two sets have a layer in common.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl BitAnd for Layers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Bit `n` is set for layer `n`.
impl From<Layers> for u32 {
    fn from(layers: Layers) -> Self {
        layers.0
    }
}

/// Bit `n` stands for layer `n`.
impl From<u32> for Layers {
    fn from(bits: u32) -> Self {
        Self(bits)
    }
}
