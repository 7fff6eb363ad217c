use fanlight_render::{DrawList, Font, Rect, TextStyle, glam::Vec2};

use super::variation::Variation;
use crate::scene::GameObject;

/// Text at its node's origin. It is measured whenever it changes.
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
    /// With the style's anchor on the origin.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        Self { bounds: style.measure(&text), font_revision: font_revision(&style), text, style }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes it say something else.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.measure();
    }

    /// How it looks.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Makes it look different.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
        self.measure();
    }

    pub(in crate::objects) fn measure(&mut self) {
        self.bounds = self.style.measure(&self.text);
        self.font_revision = font_revision(&self.style);
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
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

    /// Glyphs are fitted to pixels, which can move their ink a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(units_per_pixel)
    }
}
