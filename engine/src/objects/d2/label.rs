use fanlight_render::{
    DrawList, Rect, TextStyle,
    glam::Vec2,
    internal::{DrawListInternal as _, KeptText},
};

use super::variation::Variation;
use crate::scene::GameObject;

/// Text at its node's origin. The text is shaped and measured only when it, its style or its font's file changes.
///
/// ```
/// # use fanlight::prelude::*;
/// let mut score = Label::new("0 points", TextStyle::new(24.0, Color::WHITE));
/// score.set_text(format!("{} points", 150));
/// assert_eq!(score.text(), "150 points");
/// ```
#[derive(Clone, Debug)]
pub struct Label {
    text: String,
    style: TextStyle,
    /// The shaped text. A reload of the font outdates this and `bounds` until the label's next update.
    glyphs: KeptText,
    bounds: Rect,
}

crate::reflect!(
    Label { text, ..style },
    blank: Self::new("", TextStyle::new(16.0, fanlight_render::Color::WHITE)),
    changed: Self::shape,
);

impl Label {
    /// Creates a label whose [anchor](TextStyle::anchor) is on the node's origin.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        let glyphs = KeptText::new(&text, &style);
        let bounds = glyphs.measure(&style);
        Self { text, style, glyphs, bounds }
    }

    /// Returns the label's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Replaces the label's text, and measures the new text.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.shape();
    }

    /// Returns the label's font, size, color and layout settings.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Replaces the label's style, and measures the text again.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
        self.shape();
    }

    fn shape(&mut self) {
        self.glyphs = KeptText::new(&self.text, &self.style);
        self.bounds = self.glyphs.measure(&self.style);
    }

    /// Draws the label with changes for one view. Call this from the `draw` of an object that holds the label.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        let mut style = self.style.clone();
        style.color = variation.tint.unwrap_or(style.color);
        variation
            .placed(list, self.bounds(), |list| list.kept_text(&self.text, &self.glyphs, Vec2::ZERO, &style));
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.style == other.style
    }
}

impl GameObject for Label {
    /// Shapes the text again if its font has been reloaded.
    fn update(&mut self, _: f32) {
        if !self.glyphs.suits(&self.style) {
            self.shape();
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.kept_text(&self.text, &self.glyphs, Vec2::ZERO, &self.style);
    }

    fn bounds(&self) -> Rect {
        // A label that sleeps, or that another object holds, may not have been updated since its font was reloaded.
        if self.glyphs.suits(&self.style) { self.bounds } else { self.style.measure(&self.text) }
    }

    /// Returns the bounds with a margin of one pixel, since fitting glyphs to pixels can move them a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(units_per_pixel)
    }
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    Label: (String, TextStyle) = |label| Ok((label.text.clone(), label.style.clone())),
    |(text, style)| Ok(Label::new(text, style)),
);
