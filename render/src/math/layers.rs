use std::ops::{BitAnd, BitOr, Not};

/// A set of 32 layers. They decide which views see a node, and which colliders meet.
///
/// ```
/// use fanlight_render::Layers;
///
/// const MAP_ONLY: Layers = Layers::only(1);
/// assert!(!(!MAP_ONLY).intersects(MAP_ONLY) && (MAP_ONLY | Layers::DEFAULT).intersects(MAP_ONLY));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Layer 0, which everything is on until it says otherwise.
    pub const DEFAULT: Self = Self::only(0);
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);

    /// One layer.
    ///
    /// # Panics
    /// Unless it is from 0 to 31.
    pub const fn only(layer: u32) -> Self {
        assert!(layer < u32::BITS, "layers are numbered from 0 to 31");
        Self(1 << layer)
    }

    /// The layers of both. It is `|` for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a layer in common.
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
