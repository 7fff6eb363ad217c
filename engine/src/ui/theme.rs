use fanlight_render::{Color, Font, TextStyle, glam::Vec2};

use crate::{game::GameIn, spatial::space::Space};

/// How widgets look. Put one in `game.resources` to restyle every menu.
///
/// Lengths are in design units, which are pixels in a pane of [`design_size`](Self::design_size).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Widgets are scaled as this would be to fit their pane, and further if they would still not fit.
    pub design_size: Vec2,
    /// The font, if not the default.
    pub font: Option<Font>,
    /// The size of ordinary text.
    pub text_size: f32,
    /// The room inside a panel, and between a widget and the edge of its pane.
    pub padding: f32,
    /// The room between widgets.
    pub gap: f32,
    /// The radius of corners.
    pub radius: f32,
    /// The width of the outline that shows a player's focus.
    pub focus_width: f32,
    /// Text.
    pub text: Color,
    /// Text that matters less.
    pub faint_text: Color,
    /// The ground of a panel.
    pub panel: Color,
    /// The ground of a button, and the empty part of a bar.
    pub control: Color,
    /// The full part of a bar or a slider, and a toggle that is on.
    pub accent: Color,
    /// What a screen paints over the game.
    pub backdrop: Color,
}

impl Theme {
    pub(super) fn text_style(&self, size: f32, color: Color) -> TextStyle {
        let mut style = TextStyle::new(size, color);
        style.font.clone_from(&self.font);
        style
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            design_size: Vec2::new(640.0, 360.0),
            font: None,
            text_size: 13.0,
            padding: 10.0,
            gap: 5.0,
            radius: 6.0,
            focus_width: 2.0,
            text: Color::hex(0xeef1ff),
            faint_text: Color::hex(0x9aa3c7),
            panel: Color::rgba(22, 27, 48, 235),
            control: Color::rgba(150, 165, 230, 45),
            accent: Color::hex(0x7dffa8),
            backdrop: Color::rgba(9, 11, 20, 170),
        }
    }
}

/// # UI
impl<S: Space> GameIn<S> {
    /// The theme in `resources`, or the default.
    pub fn theme(&self) -> Theme {
        self.resources.get().cloned().unwrap_or_default()
    }
}
