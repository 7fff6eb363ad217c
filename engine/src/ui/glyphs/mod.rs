//! Pictures of controls, for prompts. They are drawn from shapes, so they are sharp at any size.

mod keys;
mod pads;
mod shape;

use fanlight_render::{Span, glam::vec2};

use self::shape::{HEIGHT, Shape};
use crate::input::{
    devices::{Control, Pad, PadFamily},
    players::{Action, Player},
};

/// The space between the pictures of one action, in ems.
const GAP: f32 = 0.06;

/// # Glyphs
impl Player<'_> {
    /// Returns a picture of this player's control for `action`, for a [`RichText`](fanlight_render::RichText): a key, a
    /// mouse, or a button of the player's family of pad. Its plain text is the [prompt](Self::prompt).
    ///
    /// ```
    /// use fanlight::{Player, prelude::*, ui::Widget};
    ///
    /// fn hint(player: Player) -> Widget {
    ///     Widget::rich_text(RichText::from("Press ").with(player.glyph(Button::CONFIRM)).with(" to talk"))
    /// }
    /// ```
    #[track_caller]
    pub fn glyph<const PARTS: usize>(self, action: Action<PARTS>) -> Span {
        self.glyph_of(&self.prompted_controls(action))
    }

    /// Returns one picture of these `controls`, such as a stick for the four directions of a stick.
    pub fn glyph_of(self, controls: &[Control]) -> Span {
        span(self.name_of(controls), controls, self.family(), |control| self.label(control))
    }
}

impl Control {
    /// Returns a picture of the control on a US keyboard, or on a pad of this `family`.
    ///
    /// [`Player::glyph`] follows the user's own keyboard layout and language.
    pub fn glyph(self, family: PadFamily) -> Span {
        span(self.label(family), &[self], family, |control| control.label(family))
    }
}

/// Returns a span with the pictures of `controls` side by side, for which `words` stand in plain text.
fn span(words: String, controls: &[Control], family: PadFamily, label: impl Fn(Control) -> String) -> Span {
    let cluster = [Pad::DPAD, Pad::LEFT_STICK, Pad::RIGHT_STICK].into_iter().find(|cluster| {
        !controls.is_empty() && controls.iter().all(|control| cluster.map(Control::Pad).contains(control))
    });
    let shape = |&control: &Control| match control {
        Control::Key(key) => keys::key(key, label(control)),
        Control::Mouse(button) => keys::mouse(Some(button)),
        Control::MouseMotion => keys::mouse(None),
        Control::Pad(pad) => pads::button(pad, family),
    };
    let shapes: Vec<Shape> = match cluster {
        Some(cluster) => {
            vec![pads::cluster(cluster, cluster.map(|pad| controls.contains(&Control::Pad(pad))))]
        }
        None => controls.iter().map(shape).collect(),
    };

    let width: f32 = shapes.iter().map(|shape| shape.width + GAP).sum();
    Span::drawing(words, vec2(width, HEIGHT), move |list, area, tint| {
        let em = area.size().y / HEIGHT;
        list.translate(vec2(area.min.x, area.center().y));
        list.scale(vec2(em, em));

        for shape in &shapes {
            let half = vec2((shape.width + GAP) / 2.0, 0.0);
            list.translate(half);
            shape.draw(list, tint);
            list.translate(half);
        }
    })
}
