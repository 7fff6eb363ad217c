//! Each player's part of the screen: a view with a HUD, and a bag or a dialogue over it.

mod bag;
mod dialogue;
pub(crate) mod hud;

use fanlight::{prelude::*, ui::Theme};

pub(crate) use self::{bag::Bag, dialogue::Dialogue, hud::draw_quest};
use crate::art::DARK;

/// The least part of the world that the whole window shows.
const SPAN: Vec2 = vec2(384.0, 216.0);

pub(crate) fn layout() -> Layout {
    Layout::dynamic(SPAN).with_dividers(4.0, Color::hex(0x9a6238))
}

/// Returns a view that follows `hero` within `limits`, at a whole number of pixels to the texel.
pub(crate) fn view(seat: usize, hero: NodeId, limits: Rect) -> View {
    let rig = Rig::default().with_smoothing(0.1).with_limits(limits).with_scaling(Scaling::Whole(SPAN));
    let view = View::default().following(hero).with_rig(rig).with_player(seat).with_background(DARK);
    view.with_hud(hud::draw)
}

/// Returns `theme` with widgets of one size in a pane of any shape.
fn sized_for(theme: &Theme, list: &DrawList) -> Theme {
    let mut theme = theme.clone();
    theme.design_size *= list.view().share.size().max(Vec2::splat(0.3));
    theme
}
