//! The settings of a bake, and its errors.

use std::f32::consts::FRAC_PI_2;

use fanlight_render::{Layers, d3::Aabb};

use crate::data::reflect;

/// The agent that a [`NavMesh`](super::NavMesh) is for, and the part of the scene that it is baked from. Lengths are in
/// meters.
///
/// More fields may be added, so end a struct literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NavSettings {
    /// The distance that the mesh keeps from walls and ledges. The default is 0.4.
    pub radius: f32,
    /// The least headroom that an agent needs. The default is 1.8.
    pub height: f32,
    /// The height of the highest ledge that an agent steps up or down. The default is 0.3.
    pub step: f32,
    /// The steepest slope that an agent walks on, in radians. The default is 0.8, a little over 45 degrees.
    pub max_slope: f32,
    /// The width of the columns that the scene is sampled in. Half the width takes four times as long to bake. With `None`,
    /// the default, it is half the radius, or less if the step and the slope need that.
    ///
    /// The steepest slope rises by some height across two columns. If that is over [`step`](Self::step), ledges of that
    /// height are walkable too.
    pub cell_size: Option<f32>,
    /// The collision layers of the fixtures that are ground or obstacles. The default is all layers.
    pub layers: Layers,
    /// The world box to bake. With `None`, the default, it is the box around those fixtures.
    pub area: Option<Aabb>,
    /// Reserves room for more fields, while still allowing `..Default::default()`.
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

reflect!(NavSettings { radius, height, step, max_slope, cell_size, layers, area });

/// An error in making a [`NavMesh`](super::NavMesh).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A field of the [`NavSettings`] is out of range. The string says which.
    #[error("cannot bake a navigation mesh: {0}")]
    Settings(&'static str),
    /// The scene has no fixture or terrain to bake from.
    #[error(
        "cannot bake a navigation mesh: there is no walkable ground, since no fixed fixture or terrain is in its area and on its layers"
    )]
    NoFixtures,
    /// No surface is flat, wide and open enough for the agent.
    #[error(
        "cannot make a navigation mesh: there is no walkable ground, since every surface is too steep, too narrow or too low for the agent"
    )]
    NoGround,
    /// The area has this many columns, which is over [`NavSettings::MAX_COLUMNS`].
    #[error("cannot bake a navigation mesh: its area has {0} columns, and the limit is {limit}. Give it a smaller `area` or a larger `cell_size`", limit = NavSettings::MAX_COLUMNS)]
    TooLarge(u64),
    /// A part of the scene is too tall or too intricate to bake. The string gives the cause.
    #[error("cannot bake a navigation mesh: {0}")]
    Geometry(String),
}

impl Default for NavSettings {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            step: 0.3,
            max_slope: 0.8,
            cell_size: None,
            layers: Layers::ALL,
            area: None,
            __more: (),
        }
    }
}

impl NavSettings {
    /// The most columns that one bake can have. That is a square of 1.4 km at the default settings.
    pub const MAX_COLUMNS: u64 = 1 << 27;

    /// Returns the height to which surfaces are rounded.
    pub(super) fn cell_height(&self) -> f32 {
        self.height / 36.0
    }

    /// Returns the width of a column.
    pub(super) fn cell_width(&self) -> f32 {
        let for_slope = (self.step - self.cell_height()) / (2.0 * self.max_slope.tan());
        self.cell_size.unwrap_or((self.radius / 2.0).min(for_slope).max(self.height / 18.0))
    }

    /// Returns how far a point may be above or below the mesh, and still count as on it.
    pub(super) fn vertical_reach(&self) -> f32 {
        self.step.max(self.height / 2.0)
    }

    /// Checks that every setting is in range.
    pub(super) fn check(&self) -> Result<(), NavError> {
        let is_length = |length: f32| (0.0..1e6).contains(&length);
        let cause = if !(is_length(self.height) && self.height > 0.0) {
            "`height` must be over 0"
        } else if !(is_length(self.step) && self.step < self.height) {
            "`step` must be from 0 to less than `height`"
        } else if !(self.max_slope > 0.0 && self.max_slope < FRAC_PI_2) {
            "`max_slope` must be in radians, between 0 and a right angle"
        } else if !self.cell_size.is_none_or(|size| is_length(size) && size > 0.0) {
            "`cell_size` must be over 0"
        } else if !(is_length(self.radius) && self.radius <= 100.0 * self.cell_width()) {
            "`radius` must be from 0 to 100 times the cell size"
        } else {
            return Ok(());
        };
        Err(NavError::Settings(cause))
    }
}
