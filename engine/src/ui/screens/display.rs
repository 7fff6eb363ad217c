//! The screen where players choose full screen, the window's size and vsync.

use std::fmt;

use fanlight_render::glam::{UVec2, uvec2, vec2};

use super::reconnect::Reconnect;
use crate::{
    base::error::GameResult,
    game::{GameIn, Quality, State},
    input::{devices::Key, players::Button},
    platform::IS_BROWSER,
    spatial::space::{Space, Vector},
    ui::{
        menu::{Change, Menu, Response},
        widget::Widget,
    },
};

/// The heights of the sizes that are offered, in pixels.
const HEIGHTS: [u32; 6] = [540, 720, 900, 1080, 1440, 2160];

/// The levels of quality that are offered, each with the name of its message.
const QUALITIES: [(Quality, &str); 3] = [
    (Quality::Low, "ui-quality-low"),
    (Quality::Medium, "ui-quality-medium"),
    (Quality::High, "ui-quality-high"),
];

/// The screen where players choose full screen, the window's size, vsync and, in a 3D game, the quality. Changes are
/// saved as they are made. In a browser, it leaves out the size and vsync.
///
/// ```
/// use fanlight::ui::DisplayMenu;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.push_state(DisplayMenu::new());
/// ```
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct DisplayMenu {
    /// The sizes to choose among, which have the shape of the size that the screen was opened at.
    sizes: Vec<UVec2>,
    menu: Menu<DisplayItem>,
}

/// The sizes are left out, because a checksum reads this text and must not depend on the window.
impl fmt::Debug for DisplayMenu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DisplayMenu").field("menu", &self.menu).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
enum DisplayItem {
    Fullscreen,
    Size,
    Vsync,
    Quality,
    Done,
}

impl DisplayMenu {
    /// Creates the screen, which every player can use.
    pub fn new() -> Self {
        Self { sizes: Vec::new(), menu: Menu::for_everyone() }
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<DisplayItem>> {
        let window = &game.window;
        let sizes = self.sizes.iter().map(|size| format!("{} × {}", size.x, size.y));
        let chosen = self.sizes.iter().position(|&size| size == window.size).unwrap_or(0);

        let rows = [
            Widget::label(game.words("ui-display"))
                .with_text_scale(1.4)
                .with_min_size(vec2(20.0, 2.4) * game.theme().text_size),
            Widget::toggle(DisplayItem::Fullscreen, game.words("ui-fullscreen"), window.is_fullscreen),
        ];
        // In a browser, the page decides the size and frames always wait for the display.
        let desktop_rows = [
            Widget::choice(DisplayItem::Size, game.words("ui-window-size"), sizes, chosen),
            Widget::toggle(DisplayItem::Vsync, game.words("ui-vsync"), window.vsync),
        ];
        let quality = (S::Vector::AXES == 3).then(|| {
            let chosen = QUALITIES.iter().position(|&(quality, _)| quality == window.quality).unwrap_or(0);
            let names = QUALITIES.map(|(_, message)| game.words(message));
            Widget::choice(DisplayItem::Quality, game.words("ui-quality"), names, chosen)
        });
        let done = Widget::button(DisplayItem::Done, game.words("ui-done"));

        let rows = rows
            .into_iter()
            .chain(desktop_rows.into_iter().filter(|_| !IS_BROWSER))
            .chain(quality)
            .chain([done]);
        self.menu.show(game, Widget::column(rows).in_panel())
    }
}

impl Default for DisplayMenu {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> State<S> for DisplayMenu {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        let own = game.window.size.max(UVec2::ONE);
        let with_height = |height: u32| {
            uvec2((f64::from(height) * f64::from(own.x) / f64::from(own.y)).round() as u32, height)
        };
        self.sizes = HEIGHTS.into_iter().map(with_height).chain([own]).collect();
        self.sizes.sort_by_key(|size| size.y);
        self.sizes.dedup();

        self.menu = Menu::for_everyone().with_backdrop(game.theme().backdrop);
        Reconnect::watch(game);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let is_pressed = |button| game.players.who_pressed(button).is_some();
        let mut is_over = is_pressed(Button::BACK)
            || is_pressed(Button::PAUSE)
            || game.scene.keyboard().pressed(Key::Escape);

        for Response { seat, id, change } in self.show(game) {
            match (id, change) {
                (_, Change::Toggled(_) | Change::Picked(_)) if game.is_remote(seat) => {}
                (DisplayItem::Fullscreen, Change::Toggled(is_on)) => {
                    game.choose_display(|it| it.is_fullscreen = is_on)
                }
                (DisplayItem::Vsync, Change::Toggled(is_on)) => game.choose_display(|it| it.vsync = is_on),
                (DisplayItem::Quality, Change::Picked(index)) => {
                    game.choose_display(|it| it.quality = QUALITIES[index].0)
                }
                (_, Change::Picked(index)) => game.choose_display(|it| it.size = self.sizes[index]),
                _ => is_over = true,
            }
        }

        if is_over {
            game.pop_state();
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
