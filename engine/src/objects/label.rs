use fanlight_render::{Color, DrawList, Rect, TextStyle, glam::Vec2};

use crate::{GameObject, Variation, reflect};

/// Text at its node's origin. It is measured whenever it changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    text: String,
    style: TextStyle,
    bounds: Rect,
}

reflect!(
    Label {
        text, size: style.size, color: style.color, anchor: style.anchor, font: style.font,
        wrap: style.wrap, align: style.align, line_height: style.line_height, outline: style.outline,
        shadow: style.shadow,
    },
    blank: Self::new("", TextStyle::new(16.0, Color::WHITE)),
    changed: |this| this.bounds = this.style.measure(&this.text),
);

impl Label {
    /// With the style's anchor on the origin.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        let text = text.into();
        Self { bounds: style.measure(&text), text, style }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Makes it say something else.
    pub fn set_text(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.bounds = self.style.measure(&self.text);
    }

    /// How it looks.
    pub fn style(&self) -> &TextStyle {
        &self.style
    }

    /// Makes it look different.
    pub fn set_style(&mut self, style: TextStyle) {
        (self.bounds, self.style) = (style.measure(&self.text), style);
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        let mut style = self.style.clone();
        style.color = variation.tint.unwrap_or(style.color);
        variation.placed(list, self.bounds, |list| list.text_with(&self.text, Vec2::ZERO, &style));
    }
}

impl GameObject for Label {
    fn draw(&self, list: &mut DrawList) {
        list.text_with(&self.text, Vec2::ZERO, &self.style);
    }

    fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Glyphs are fitted to pixels, which can move their ink a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds.inflated(units_per_pixel)
    }
}
