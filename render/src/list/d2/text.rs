//! Text, drawn glyph by glyph as bitmaps, as meshes or as a bitmap font's sprites.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use super::{
    DrawList,
    instance::{Instance, InstanceKind, Quad, snap},
    sprite::SpriteStyle,
};
use crate::{
    math::{
        color::Color,
        d2::{PixelRect, Rect, stretch},
    },
    resources::text::{self, Glyph, KeptText, Letterform, Picture, ShapedGlyph, ShapedText, TextStyle},
};

/// The largest glyph drawn as a bitmap, in pixels. Larger glyphs would crowd the atlas, so they become meshes.
const LARGEST_BITMAP: f32 = 256.0;

/// A nudge, in pixels, applied before a bitmap font's glyph is snapped.
///
/// Centered text often falls on half pixels, where rounding errors would space the glyphs unevenly.
const ROUNDING_BIAS: f32 = 1.0 / 64.0;

/// A layer of a text: its shadow, its outline or its letters.
#[derive(Clone, Copy)]
struct TextLayer {
    offset: Vec2,
    /// The width of the outline, in ems.
    outline: f32,
    color: Color,
}

/// # Text
///
/// Any string can be drawn in any frame. `\n` starts a new line, and a character that no font has draws a box.
impl DrawList {
    /// Draws text in the default font, with the top left of its box at `position`.
    ///
    /// `size` is the font size, in units of the current space.
    pub fn text(&mut self, text: &str, position: Vec2, size: f32, color: Color) {
        self.text_with(text, position, &TextStyle::new(size, color));
    }

    /// Draws text in the given style, with the style's [`anchor`](TextStyle::anchor) at `position`.
    ///
    /// Glyphs are rasterized at the size that they have on screen, so text is sharp at any zoom. A bitmap font's images
    /// are scaled instead, and multiplied by the text's color.
    pub fn text_with(&mut self, text: &str, position: Vec2, style: &TextStyle) {
        if let Some(font_size) = self.begin_text(text, position, style) {
            self.glyphs(&text::shape(text, style), position, style, font_size, |_| Some(style.color));
        }
    }

    /// Draws what [`text_with`](Self::text_with) would, from the glyphs that have been `kept` for `text`. Glyphs that
    /// do not suit `style` are not used.
    pub(crate) fn kept_text(&mut self, text: &str, kept: &KeptText, position: Vec2, style: &TextStyle) {
        let Some(shaped) = kept.shaped_for(style) else { return self.text_with(text, position, style) };

        if let Some(font_size) = self.begin_text(text, position, style) {
            self.glyphs(shaped, position, style, font_size, |_| Some(style.color));
        }
    }

    /// Notes that `text` is drawn, and returns its font size in pixels. Returns `None` if the text is too small to see,
    /// or its numbers are not finite.
    pub(super) fn begin_text(&mut self, text: &str, position: Vec2, style: &TextStyle) -> Option<f32> {
        let font_size = style.size * stretch(&self.state.to_pixels).1;

        // A sum is finite only if all its terms are, so one test covers them.
        let numbers = self.to_screen(position + style.anchor) + font_size + style.line_height;
        if !self.accepts(numbers.is_finite()) || font_size < 0.5 {
            return None;
        }

        if !text.is_empty() {
            self.strings.extend([text, "\n"]);
        }
        Some(font_size)
    }

    /// Draws the shadow, the outline and the letters of a text. `font_size` is in pixels. `color_of` gives the color of a
    /// letter, or `None` to leave the letter out.
    pub(super) fn glyphs(
        &mut self,
        shaped: &ShapedText,
        position: Vec2,
        style: &TextStyle,
        font_size: f32,
        color_of: impl Fn(&ShapedGlyph) -> Option<Color>,
    ) {
        let letters = TextLayer { offset: Vec2::ZERO, outline: 0.0, color: style.color };
        let outline = style.outline_ems();
        let layers = [
            style.shadow.map(|(offset, color)| TextLayer { offset, outline, color }),
            style.outline.filter(|_| outline > 0.0).map(|(_, color)| TextLayer { outline, color, ..letters }),
            Some(letters),
        ];

        // Each layer is finished before the next, so that no glyph's outline covers its neighbor.
        for (depth, layer) in layers.into_iter().enumerate() {
            let Some(layer) = layer else { continue };
            let is_letters = depth == layers.len() - 1;
            for glyph in &shaped.glyphs {
                let Some(color) = color_of(glyph) else { continue };
                let layer = if is_letters { TextLayer { color, ..layer } } else { layer };
                let pen = position + layer.offset + shaped.pen(glyph.place, style);
                if let Some(picture) = &glyph.form.picture {
                    let Rect { min, max } = glyph.form.ink;
                    let area = Rect { min: min * style.size, max: max * style.size }.translated(pen);
                    self.glyph_as_picture(picture, area, style.size, layer);
                } else if font_size * glyph.form.ink.inflated(layer.outline).size().max_element()
                    > LARGEST_BITMAP
                {
                    self.glyph_as_mesh(&glyph.form, pen, [style.size, font_size], layer);
                } else {
                    self.glyph_as_bitmap(glyph, pen, [style.size, font_size], layer);
                }
            }
        }
    }

    /// Draws a bitmap font's glyph as a sprite. An image has no edge to stroke, so its outline is eight offset copies.
    fn glyph_as_picture(&mut self, picture: &Picture, area: Rect, size: f32, layer: TextLayer) {
        let mut corner = area.min;
        if let Some(scale) = self.upright_scale() {
            let on_screen = self.to_screen(corner);
            corner += ((on_screen + ROUNDING_BIAS).map(snap) - on_screen) / scale;
        }

        let style = SpriteStyle::new()
            .with_source(picture.source)
            .with_size(area.size())
            .with_origin(Vec2::ZERO)
            .with_tint(layer.color)
            .with_filter(picture.filter);

        let steps: &[f32] = if layer.outline > 0.0 { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        for step in steps.iter().flat_map(|&x| steps.iter().map(move |&y| Vec2::new(x, y))) {
            self.sprite_with(&picture.texture, corner + step * layer.outline * size, &style);
        }
    }

    /// Returns the pixels per unit, or `None` if the current space is rotated, mirrored or scaled unevenly.
    fn upright_scale(&self) -> Option<f32> {
        let [xx, xy, yx, yy] = self.state.to_pixels.matrix2.to_cols_array();
        (xy == 0.0 && yx == 0.0 && xx == yy && xx > 0.0).then_some(xx)
    }

    /// Draws a glyph from the atlas. `size` is the font size in the current space, and `pixels` is that size on screen.
    fn glyph_as_bitmap(
        &mut self,
        glyph: &ShapedGlyph,
        pen: Vec2,
        [size, pixels]: [f32; 2],
        layer: TextLayer,
    ) {
        let bitmap = |font_size: f32, shift: f32| {
            let outline = (layer.outline * font_size * 8.0).round() / 8.0;
            Glyph::new(&glyph.form, glyph.character, font_size, shift, outline)
        };

        if self.upright_scale().is_some() {
            // Texel for pixel, with the baseline on a row and the pen within a quarter of a pixel.
            let pen = self.to_screen(pen);
            let x = if self.state.snap { snap(pen.x) } else { snap(pen.x * 4.0) / 4.0 };
            if self.accepts(x.is_finite()) {
                let to_pixels = Affine2::from_translation(Vec2::new(x.floor(), snap(pen.y)));
                let bitmap = bitmap(rounded_size(pixels), x - x.floor());
                self.bitmap(bitmap, &glyph.form, InstanceKind::Nearest, &to_pixels, layer.color);
            }
        } else {
            let scale = Vec2::splat(size / pixels.ceil());
            let to_pixels = self.state.to_pixels * Affine2::from_scale_angle_translation(scale, 0.0, pen);
            self.bitmap(
                bitmap(pixels.ceil(), 0.0),
                &glyph.form,
                InstanceKind::Linear,
                &to_pixels,
                layer.color,
            );
        }
    }

    /// Records the quad of one rasterized glyph.
    fn bitmap(
        &mut self,
        glyph: Glyph,
        form: &Arc<Letterform>,
        kind: InstanceKind,
        to_pixels: &Affine2,
        color: Color,
    ) {
        let quad = Quad::new(glyph.cell(), to_pixels);
        if self.accepts(quad.is_finite()) {
            let image = self.images.glyph(glyph, form);
            let source = PixelRect::from_size(glyph.size());
            self.instances.push(Instance::textured(kind, quad, color, image, source));
        }
    }

    /// Draws a glyph as triangles. `size` is the font size in the current space, and `pixels` is that size on screen.
    fn glyph_as_mesh(&mut self, form: &Letterform, pen: Vec2, [size, pixels]: [f32; 2], layer: TextLayer) {
        // Curves stay within a fifth of a pixel. The tolerance changes only when the size doubles, so meshes are
        // reused.
        let tolerance = 0.2 / pixels.log2().ceil().exp2();

        self.scoped(|list| {
            list.transform(Affine2::from_scale_angle_translation(Vec2::splat(size), 0.0, pen));
            if !Rect::overlaps(list.visible_rect(), form.ink.inflated(layer.outline)) {
                return;
            }

            let band = (layer.outline > 0.0).then_some(layer.outline);
            for mesh in
                band.into_iter().chain([0.0]).filter_map(|outline| text::mesh_of(form, tolerance, outline))
            {
                list.mesh(&mesh, layer.color);
            }
        });
    }
}

/// Rounds a font size to steps too small to see, so that a slow zoom does not rasterize every glyph every frame.
fn rounded_size(pixels: f32) -> f32 {
    let step = if pixels < 32.0 { 0.25 } else { 0.5 };
    snap(pixels / step) * step
}
