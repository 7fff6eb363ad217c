use glam::{Affine2, Vec2};

use super::{DrawList, Instance, Kind, Quad, instance::snap};
use crate::{Color, Glyph, PixelRect, Rect, TextStyle, stretch};

/// # Text
///
/// Any string can be drawn in any frame. `\n` starts a new line, and a character that the font lacks
/// draws a box.
impl DrawList {
    /// Text with the top left of its box at `position`.
    pub fn text(&mut self, text: &str, position: Vec2, size: f32, color: Color) {
        self.text_with(text, position, &TextStyle::new(size, color));
    }

    /// Text with its [`anchor`](TextStyle::anchor) at `position`.
    ///
    /// Glyphs are rasterized at the size they have on screen, so text is sharp at any zoom up to 256 pixels.
    pub fn text_with(&mut self, text: &str, position: Vec2, style: &TextStyle) {
        let to_pixels = self.state.to_pixels;
        let font_size = style.size * stretch(&to_pixels).1;
        if !self.accepts((self.to_screen(position + style.anchor) + font_size).is_finite()) || font_size < 0.5
        {
            return;
        }
        let [xx, xy, yx, yy] = to_pixels.matrix2.to_cols_array();
        let upright = xy == 0.0 && yx == 0.0 && xx == yy && xx > 0.0 && font_size <= Glyph::MAX_FONT_SIZE;

        let shaped = self.shaper.shape(text);
        for glyph in &shaped.glyphs {
            let pen = position + shaped.pen(glyph, style);
            if upright {
                // Texel for pixel, with the baseline on a row and the pen within a quarter of a pixel.
                let pen = self.to_screen(pen);
                let x = if self.state.snap { snap(pen.x) } else { snap(pen.x * 4.0) / 4.0 };
                let glyph = Glyph::new(glyph, rounded_size(font_size), ((x - x.floor()) * 4.0) as usize);
                let to_pixels = Affine2::from_translation(Vec2::new(x.floor(), snap(pen.y)));
                self.glyph(glyph, Kind::Nearest, &to_pixels, style.color);
            } else {
                let raster_size = font_size.ceil().min(Glyph::MAX_FONT_SIZE);
                let scale = Vec2::splat(style.size / raster_size);
                let to_pixels = to_pixels * Affine2::from_scale_angle_translation(scale, 0.0, pen);
                self.glyph(Glyph::new(glyph, raster_size, 0), Kind::Linear, &to_pixels, style.color);
            }
        }
    }

    /// The box that [`text_with`](Self::text_with) fills when it draws at the origin.
    pub fn measure_text(&mut self, text: &str, style: &TextStyle) -> Rect {
        self.shaper.measure(text, style)
    }

    fn glyph(&mut self, glyph: Glyph, kind: Kind, to_pixels: &Affine2, color: Color) {
        let quad = Quad::new(glyph.cell(), to_pixels);
        if self.accepts(quad.is_finite()) {
            let image = self.images.glyph(glyph);
            self.instances.push(Instance::textured(
                kind,
                quad,
                color,
                image,
                PixelRect::from_size(glyph.size()),
            ));
        }
    }
}

/// Steps too small to see, so that a slow zoom does not rasterize every glyph in every frame.
fn rounded_size(pixels: f32) -> f32 {
    let step = if pixels < 32.0 { 0.25 } else { 0.5 };
    snap(pixels / step) * step
}
