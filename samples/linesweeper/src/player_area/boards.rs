//! Access to the boards in a match's scene.

use fanlight::prelude::*;
use linesweeper_rules::{Board, Contest};

/// Returns board `number` of the scene's [`Contest`].
pub(super) fn board(scene: &Scene, number: usize) -> &Board {
    &scene.resource::<Contest>().boards()[number]
}
