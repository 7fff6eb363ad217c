//! The settings of a game's windows, and the user's saved choices of them.

use fanlight_render::{Image, glam::UVec2};
use serde::{Deserialize, Serialize};

use super::GameIn;
use crate::{base::warning, spatial::space::Space};

const FILE: &str = "display";
const VERSION: u32 = 1;

/// The settings of the game's windows, in `game.window`. A change takes effect before the next frame.
///
/// The settings start from the [`Options`](crate::Options). They are requests, and a desktop may refuse one. The user
/// can change them outside of any replay, so the rules of a game must not depend on them.
///
/// ```
/// use fanlight::{Cursor, prelude::*};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.window.title = "Quest: the second floor".into();
/// game.window.cursor = Cursor::Captured;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowSettings {
    /// The text in the title bar. It starts as the app's title, and changing it does not rename the config folder.
    pub title: String,
    /// The picture in the title bar and the task bar. Wayland and macOS do not take an icon from a window.
    pub icon: Option<Image>,
    /// Whether each window fills its monitor.
    pub is_fullscreen: bool,
    /// Whether F11 and Alt+Enter switch to and from full screen. On by default.
    pub has_fullscreen_keys: bool,
    /// The size of a window that is not full screen, in the units of [`Options::size`](crate::Options::size). It stays as
    /// it is when the user drags the window's border. In a browser, the page decides the size.
    pub size: UVec2,
    /// Whether frames wait for the display's refresh. In a browser, they always do.
    pub vsync: bool,
    /// Whether the mouse cursor is shown, hidden or captured over the game.
    pub cursor: Cursor,
    /// How much detail 3D views give up for speed. It has no bearing on a 2D game.
    pub quality: Quality,
}

/// The balance between detail and speed in 3D views.
///
/// Below [`High`](Self::High), the more panes there are, the more each view gives up. First a sun's shadows keep to two
/// cascades, then ambient occlusion goes, and then MSAA. After that the shadows' resolution is halved, and the scene is
/// rendered at three quarters and finally at half of the pane's width and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Quality {
    /// One pane has no MSAA, and three or more are rendered at half size.
    Low,
    /// One pane has two cascades, and three or four have no MSAA.
    Medium,
    /// Every view is as the game has set it. This is the default.
    #[default]
    High,
}

impl Quality {
    /// Returns the number of steps of detail that each view gives up when there are this many panes.
    pub(super) fn savings(self, panes: usize) -> u32 {
        let doublings = panes.next_power_of_two().ilog2();
        match self {
            Self::Low => 3 + doublings,
            Self::Medium => 1 + doublings,
            Self::High => 0,
        }
    }
}

/// The mode of the mouse cursor over a game's window: shown, hidden or captured.
///
/// The cursor is always visible and free while the window lacks the focus, and while the mouse can operate a menu.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cursor {
    /// The cursor is shown.
    #[default]
    Visible,
    /// The cursor is not shown, as when the game draws its own.
    Hidden,
    /// The cursor is not shown and cannot leave the window, for [mouse look](crate::Declaration::mouse_motion).
    Captured,
}

/// The contents of the settings file. A setting that the user has never changed stays the game's to decide.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedDisplay {
    fullscreen: Option<bool>,
    size: Option<[u32; 2]>,
    vsync: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    quality: Option<Quality>,
}

impl WindowSettings {
    pub(crate) fn new() -> Self {
        Self {
            title: String::new(),
            icon: None,
            is_fullscreen: false,
            has_fullscreen_keys: true,
            size: UVec2::ONE,
            vsync: true,
            cursor: Cursor::Visible,
            quality: Quality::High,
        }
    }
}

/// # The window
impl<S: Space> GameIn<S> {
    /// Changes [`window`](Self::window) on the user's behalf. Any change to full screen, the size, vsync or quality is kept, and
    /// replaces the game's own setting in later runs.
    ///
    /// ```
    /// # let mut test = fanlight::testing::Headless::default();
    /// # let game = test.game_mut();
    /// game.choose_display(|window| window.vsync = false);
    /// ```
    ///
    /// A rollback does not take a choice back, so this does nothing while an online match runs a tick again.
    pub fn choose_display(&mut self, choose: impl FnOnce(&mut WindowSettings)) {
        if self.origins.is_rerun {
            return;
        }
        let WindowSettings { is_fullscreen, size, vsync, quality, .. } = self.window;
        choose(&mut self.window);

        let now = &self.window;
        let saved = self.device_settings_file(FILE, VERSION).update(|saved: &mut SavedDisplay| {
            saved.fullscreen =
                (now.is_fullscreen != is_fullscreen).then_some(now.is_fullscreen).or(saved.fullscreen);
            saved.size = (now.size != size).then_some(now.size.into()).or(saved.size);
            saved.vsync = (now.vsync != vsync).then_some(now.vsync).or(saved.vsync);
            saved.quality = (now.quality != quality).then_some(now.quality).or(saved.quality);
        });
        if let Err(error) = saved {
            warning!("the display settings are not saved: {error}");
        }
    }

    /// Applies the user's saved choices. With `keeps_shape`, the window's size and full screen stay as they are.
    pub(crate) fn restore_display(&mut self, keeps_shape: bool) {
        let saved = self.settings_file(FILE, VERSION).load::<SavedDisplay>();
        let saved = saved.inspect_err(|error| warning!("{error}. The display is as the game sets it"));
        let SavedDisplay { fullscreen, size, vsync, quality } = saved.ok().flatten().unwrap_or_default();

        let window = &mut self.window;
        window.vsync = vsync.unwrap_or(window.vsync);
        window.quality = quality.unwrap_or(window.quality);
        if !keeps_shape {
            window.is_fullscreen = fullscreen.unwrap_or(window.is_fullscreen);
            window.size = size.map_or(window.size, UVec2::from);
        }
    }

    /// Returns the cursor's mode, which is visible while the mouse can operate a menu.
    pub(crate) fn cursor(&self) -> Cursor {
        if self.is_mouse_in_menu() { Cursor::Visible } else { self.window.cursor }
    }
}
