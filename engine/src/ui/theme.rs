//! The sizes and colors of widgets.

use fanlight_render::{Color, Font, TextStyle, glam::Vec2};

use super::skin::Skin;
#[cfg(feature = "audio")]
use crate::audio::Sound;
use crate::{game::GameIn, spatial::space::Space};

/// The font, sizes, colors, skins and sounds of widgets. Put a theme in `game.resources` to restyle every menu.
///
/// Lengths are in design units, which are pixels in a pane of [`design_size`](Self::design_size).
///
/// ```
/// use fanlight::{prelude::*, ui::Theme};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let mut theme = Theme::default();
/// theme.accent = Color::YELLOW;
/// game.resources.insert(theme);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Theme {
    /// The size of pane that widgets are designed for: 640 by 360 by default. Widgets are scaled by the factor that
    /// fits this size into their pane, and shrunk further if they would still not fit.
    pub design_size: Vec2,
    /// The font of all text, or `None` for the default font.
    pub font: Option<Font>,
    /// The size of ordinary text, in design units. The default is 13.
    pub text_size: f32,
    /// The space inside a panel, and between a widget and the edge of its pane, in design units. The default is 10.
    pub padding: f32,
    /// The space between widgets, in design units. The default is 5.
    pub gap: f32,
    /// The radius of rounded corners, in design units. The default is 6.
    pub radius: f32,
    /// The width of the outline that shows a player's focus, in design units. The default is 2.
    pub focus_width: f32,
    /// The color of ordinary text.
    pub text: Color,
    /// The color of less important text, such as hints.
    pub faint_text: Color,
    /// The background color of a panel.
    pub panel: Color,
    /// The background color of a button or other control, and of the empty part of a bar.
    pub control: Color,
    /// The color of the full part of a bar or a slider, and of a toggle that is on.
    pub accent: Color,
    /// The color that a ready-made screen, such as the pause menu, paints over the game.
    pub backdrop: Color,
    /// The picture behind a panel, in place of the [`panel`](Self::panel) color.
    pub panel_skin: Option<Skin>,
    /// The picture behind a button or other control, in place of the [`control`](Self::control) color.
    pub control_skin: Option<Skin>,
    /// The picture over a focused widget, in place of an outline. It is tinted with the player's color.
    pub focus_skin: Option<Skin>,
    /// The sounds of menus. There are none by default.
    #[cfg(feature = "audio")]
    pub sounds: MenuSounds,
}

/// The sounds that every [`Menu`](super::Menu) plays, as part of the [`Theme`].
#[cfg(feature = "audio")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct MenuSounds {
    /// The sound for moving a focus or a slider, and for editing a text.
    pub moved: Option<Sound>,
    /// The sound for choosing.
    pub chosen: Option<Sound>,
}

/// Two sounds are equal if they play the same samples or file.
#[cfg(feature = "audio")]
impl PartialEq for MenuSounds {
    fn eq(&self, other: &Self) -> bool {
        [(&self.moved, &other.moved), (&self.chosen, &other.chosen)].into_iter().all(|pair| match pair {
            (Some(ours), Some(theirs)) => ours.is_same_as(theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        })
    }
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
            panel_skin: None,
            control_skin: None,
            focus_skin: None,
            #[cfg(feature = "audio")]
            sounds: MenuSounds::default(),
        }
    }
}

/// # UI
impl<S: Space> GameIn<S> {
    /// Returns a copy of the theme in `resources`, or the default theme if there is none.
    pub fn theme(&self) -> Theme {
        let mut theme: Theme = self.resources.get().cloned().unwrap_or_default();
        // A page plays no replays, and would be larger with the font.
        if cfg!(not(target_family = "wasm")) && self.origins.has_first_menus {
            theme.font.get_or_insert_with(Font::monospace);
        }
        theme
    }
}
