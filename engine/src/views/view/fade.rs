//! Fades one view's picture to a color and back.

use fanlight_render::Color;

use super::pane::ViewIn;
use crate::spatial::space::Space;

/// The color over a view's picture, and its progress toward another.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fade {
    from: Color,
    to: Color,
    seconds: f32,
    /// The progress from 0 to 1: a tick ago, and now.
    progress: [f32; 2],
}

impl Fade {
    pub(super) const NONE: Self =
        Self { from: Color::TRANSPARENT, to: Color::TRANSPARENT, seconds: 0.0, progress: [1.0; 2] };

    /// Advances the fade by `seconds` of real time.
    pub(super) fn advance(&mut self, seconds: f32) {
        let [_, now] = self.progress;
        self.progress = [now, (now + seconds / self.seconds).min(1.0)];
    }

    /// Returns the color `fraction` of the way between the last two ticks.
    pub(super) fn color(&self, fraction: f32) -> Color {
        // A transparent end takes the hue of the other, so that the fade passes through no third color.
        let tinted = |end: Color, other: Color| if end.a == 0 { Color { a: 0, ..other } } else { end };
        let [before, now] = self.progress;
        let color =
            tinted(self.from, self.to).lerp(tinted(self.to, self.from), before + (now - before) * fraction);
        if color.a == 0 { Color::TRANSPARENT } else { color }
    }
}

/// # Fading
impl<S: Space> ViewIn<S> {
    /// Fades this view's picture to `color`, over `seconds` of real time. The picture stays covered until a fade to
    /// [`Color::TRANSPARENT`]. The view's HUD and all other views are not affected.
    ///
    /// ```
    /// # use fanlight::prelude::*;
    /// # let mut view = View::default();
    /// // Cuts to black as the player arrives in a new room, and then reveals the room.
    /// view.fade_to(Color::BLACK, 0.0);
    /// view.fade_to(Color::TRANSPARENT, 0.4);
    /// ```
    pub fn fade_to(&mut self, color: Color, seconds: f32) {
        let is_gradual = seconds > 0.0 && seconds.is_finite();
        let progress = [f32::from(!is_gradual); 2];
        self.fade = Fade { from: self.fade_color(), to: color, seconds: seconds.max(0.0), progress };
    }

    /// Returns the color that covers the view's picture as of the last tick. It is transparent unless the view has faded.
    pub fn fade_color(&self) -> Color {
        self.fade.color(1.0)
    }

    /// Whether the view is still on its way to the color of the last [`fade_to`](Self::fade_to).
    pub fn is_fading(&self) -> bool {
        self.fade.progress[1] < 1.0
    }
}
