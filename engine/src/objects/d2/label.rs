use fanlight_render::{DrawList, Font, Rect, TextStyle, glam::Vec2, internal::FontInternal as _};

use super::variation::Variation;
use crate::scene::GameObject;

/// Text at its node's origin. The text is measured whenever it or its style changes.
///
/// ```
/// # use fanlight::prelude::*;
/// let mut score = Label::new("0 points", TextStyle::new(24.0, Color::WHITE));
/// score.set_text(format!("{} points", 150));
/// assert_eq!(score.text(), "150 points");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub(in crate::objects) text: String,
    pub(in crate::objects) style: TextStyle,
    bounds: Rect,
    /// The font's revision when the bounds were measured.
    font_revision: Option<u64>,
}

crate::reflect!(
    Label { text, ..style },
    blank: Self::new("", TextStyle::new(16.0, fanlight_render::Color::WHITE)),
    changed: Self::measure,
);

impl Label {
    /// Creates a label whose [anchor](TextStyle::anchor) is on the node's origin.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        Self { bounds: style.measure(&text), font_revision: font_revision(&style), text, style }
    }

    /// Returns the label's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the label's text, and measures the new text.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.measure();
    }

    /// Returns the label's font, size, color and layout settings.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Replaces the label's style, and measures the text again.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
        self.measure();
    }

    pub(in crate::objects) fn measure(&mut self) {
        self.bounds = self.style.measure(&self.text);
        self.font_revision = font_revision(&self.style);
    }

    /// Draws the label with changes for one view. Call this from the `draw` of an object that holds the label.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        let mut style = self.style.clone();
        style.color = variation.tint.unwrap_or(style.color);
        variation.placed(list, self.bounds(), |list| list.text_with(&self.text, Vec2::ZERO, &style));
    }
}

fn font_revision(style: &TextStyle) -> Option<u64> {
    style.font.as_ref().map(Font::revision)
}

impl GameObject for Label {
    fn draw(&self, list: &mut DrawList) {
        list.text_with(&self.text, Vec2::ZERO, &self.style);
    }

    fn bounds(&self) -> Rect {
        let is_font_reloaded = self.font_revision != font_revision(&self.style);
        if is_font_reloaded { self.style.measure(&self.text) } else { self.bounds }
    }

    /// Returns the bounds with a margin of one pixel, since fitting glyphs to pixels can move them a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(units_per_pixel)
    }
}
