use glam::{Affine2, IVec2, UVec2, Vec2};
use zeno::{Command, Mask, Style};

use super::bitmap_font::Picture;
use crate::{
    math::d2::Rect,
    resources::mesh::{Path, PathStep},
};

/// The key of a [`Letterform`]: a face's id, and a glyph's number in that face.
pub(super) type FormKey = (u64, u16);

/// The outline or the picture of one glyph at no particular size, in ems from the pen.
#[derive(Debug)]
pub(crate) struct Letterform {
    pub(super) key: FormKey,
    /// The glyph's outline, which is empty in a bitmap font.
    pub(super) path: Path,
    /// The glyph's picture, in a bitmap font.
    pub(crate) picture: Option<Picture>,
    /// The rectangle around all that the glyph covers.
    pub(crate) ink: Rect,
}

/// The identity of one glyph's bitmap at one size. It is the key under which the atlas rasterizes and caches the
/// bitmap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    form: FormKey,
    character: char,
    /// The bits of the font size, the pen's distance into its pixel and the outline's width, all in pixels.
    measures: [u32; 3],
    /// The bitmap's top-left pixel, from the pen's position on the baseline.
    corner: IVec2,
    size: UVec2,
}

impl Glyph {
    /// The width of the transparent border around the ink, in pixels, so that filtering fades out and does not smear.
    pub(crate) const BORDER: i32 = 1;

    /// Describes the bitmap of `form` at `font_size`, moved right by `shift` and thickened by `outline`, all in pixels.
    pub(crate) fn new(form: &Letterform, character: char, font_size: f32, shift: f32, outline: f32) -> Self {
        let pixels = |ems: Vec2| ems * font_size + Vec2::new(shift, 0.0);
        let corner = (pixels(form.ink.min) - outline).floor().as_ivec2() - Self::BORDER;
        let end = (pixels(form.ink.max) + outline).ceil().as_ivec2() + Self::BORDER;

        let measures = [font_size, shift, outline].map(f32::to_bits);
        Self { form: form.key, character, measures, corner, size: (end - corner).as_uvec2() }
    }

    /// Returns the first character of the text that this glyph stands for.
    pub fn character(&self) -> char {
        self.character
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    /// Returns the bitmap's rectangle in its own pixels, measured from the pen.
    pub(crate) fn cell(&self) -> Rect {
        Rect::from_min_size(self.corner.as_vec2(), self.size.as_vec2())
    }

    /// Rasterizes `form` into the bitmap's pixels: premultiplied white, row by row.
    pub(crate) fn rasterize(&self, form: &Letterform) -> Vec<[u8; 4]> {
        let [font_size, shift, outline] = self.measures.map(f32::from_bits);
        let pen = Vec2::new(shift, 0.0) - self.corner.as_vec2();
        let path = form.path.clone().transformed(Affine2::from_scale_angle_translation(
            Vec2::splat(font_size),
            0.0,
            pen,
        ));
        let commands = Vec::from_iter(path.steps.into_iter().map(to_zeno));

        let coverage =
            |style: Style| Mask::new(&commands).style(style).size(self.size.x, self.size.y).render().0;
        let mut covered = coverage(zeno::Fill::NonZero.into());
        if outline > 0.0 {
            let band = coverage(zeno::Stroke::new(2.0 * outline).join(zeno::Join::Round).into());
            covered.iter_mut().zip(band).for_each(|(covered, band)| *covered = covered.saturating_add(band));
        }

        covered.into_iter().map(|coverage| [coverage; 4]).collect()
    }
}

fn to_zeno(step: PathStep) -> Command {
    let point = |point: Vec2| zeno::Point::new(point.x, point.y);
    match step {
        PathStep::Move(to) => Command::MoveTo(point(to)),
        PathStep::Line(to) => Command::LineTo(point(to)),
        PathStep::Quadratic([control, to]) => Command::QuadTo(point(control), point(to)),
        PathStep::Cubic([first, second, to]) => Command::CurveTo(point(first), point(second), point(to)),
        PathStep::Close => Command::Close,
    }
}
