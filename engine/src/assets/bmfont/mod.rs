//! Reads bitmap fonts in BMFont's text, XML and binary formats. It may use `AssetFile` and `platform`.
//!
//! The `bmfont_rs` crate is not used, because it refuses the extra keys and the negative spacing that other exporters
//! write.

mod records;

use std::collections::{BTreeMap, btree_map::Entry};

use fanlight_render::{
    Color, Filter, Font, Image, PixelRect, Texture,
    glam::IVec2,
    internal::{BitmapFont, BitmapGlyph, FontInternal as _, Picture},
};

use self::records::FontRecord;
use super::{error::AssetError, file::AssetFile};

/// The value of `chnl` for a glyph that has all four channels of its page.
const ALL_CHANNELS: u8 = 15;

/// The most pixels in all of a font's pages together. A page counts again for each channel that has its own glyphs.
const MOST_PIXELS: usize = 1 << 28;

/// Reads a bitmap font, or returns `None` if the file is in none of BMFont's formats.
pub(super) fn read(file: &AssetFile) -> Option<Result<Font, AssetError>> {
    let records = records::parse(file)?;
    Some(records.and_then(|records| font(file, &records)).map(|font| Font::from_bitmaps(file.name(), &font)))
}

/// Builds a font from the file's records, and loads its pages.
fn font(file: &AssetFile, records: &[FontRecord]) -> Result<BitmapFont, AssetError> {
    let all = |tag: &'static str| records.iter().filter(move |record| record.tag == tag);
    let common = all("common").next().ok_or_else(|| file.error("the bitmap font has no `common` record"))?;
    let info = all("info").next().unwrap_or(common);

    // A negative size measures the letters and not their cells. Some exporters give no size.
    let line_height: i16 = common.required("lineHeight")?;
    let size = info.number::<i16>("size")?.filter(|&size| size != 0).unwrap_or(line_height).unsigned_abs();
    if !(1..=BitmapFont::MAX_SIZE).contains(&size) {
        return Err(info.error(format!("the font's size is {size}, and must be from 1 to 16,384")));
    }
    let filter = if info.number("smooth")? == Some(1) { Filter::Linear } else { Filter::Nearest };

    let mut pages = FontPages { file, paths: BTreeMap::new(), textures: BTreeMap::new(), pixels: 0 };
    for page in all("page") {
        pages.paths.insert(page.number("id")?.unwrap_or(0), page.text("file").unwrap_or_default());
    }

    let is_packed = common.number("packed")? == Some(1);
    let mut glyphs = BTreeMap::new();
    for record in all("char") {
        let Some(character) = record.character("id")? else { continue };
        let channel = record
            .number::<u8>("chnl")?
            .filter(|bits| is_packed && bits.is_power_of_two())
            .unwrap_or(ALL_CHANNELS);
        glyphs.insert(character, glyph(record, pages.texture(record, channel)?, filter)?);
    }

    // Exporters miscount by one when they leave out the glyph for missing characters.
    let stated: usize = all("chars").next().map_or(Ok(None), |chars| chars.number("count"))?.unwrap_or(0);
    let found = all("char").count();
    if found + 1 < stated {
        return Err(file.error(format!("it is cut short: it has {found} of its {stated} characters")));
    } else if !(1..=BitmapFont::MAX_GLYPHS).contains(&glyphs.len()) {
        return Err(file.error(format!("it has {} characters, and must have from 1 to 65,534", glyphs.len())));
    }

    let mut kerning = BTreeMap::new();
    for record in all("kerning") {
        if let [Some(first), Some(second)] = [record.character("first")?, record.character("second")?] {
            kerning.insert([first, second], record.required("amount")?);
        }
    }

    let base = common.number("base")?.unwrap_or(line_height);
    Ok(BitmapFont { size, line_height, base, glyphs, kerning })
}

/// Builds the glyph that a `char` record describes.
fn glyph(record: &FontRecord, texture: Texture, filter: Filter) -> Result<BitmapGlyph, AssetError> {
    let side = |key| record.required::<u16>(key).map(u32::from);
    let source = PixelRect::new(side("x")?, side("y")?, side("width")?, side("height")?);
    if !source.is_empty() && !PixelRect::from_size(texture.size()).encloses(source) {
        let size = texture.size();
        return Err(
            record.error(format!("the character lies outside its page, which is {}x{}", size.x, size.y))
        );
    }

    let shift = |key| record.required::<i16>(key).map(i32::from);
    Ok(BitmapGlyph {
        picture: Picture { texture, source, filter },
        offset: IVec2::new(shift("xoffset")?, shift("yoffset")?),
        advance: record.required("xadvance")?,
    })
}

/// The page images of a font. Each page is read when a character first needs it.
struct FontPages<'a> {
    file: &'a AssetFile<'a>,
    paths: BTreeMap<u32, &'a str>,
    /// The textures made so far, by page and channel.
    textures: BTreeMap<(u32, u8), Texture>,
    /// The number of pixels decoded so far.
    pixels: usize,
}

impl FontPages<'_> {
    /// Returns the texture for the character that `record` describes.
    fn texture(&mut self, record: &FontRecord, channel: u8) -> Result<Texture, AssetError> {
        let page = record.number("page")?.unwrap_or(0);
        let place = match self.textures.entry((page, channel)) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(place) => place,
        };

        let path = self.paths.get(&page).ok_or_else(|| record.error(format!("there is no page {page}")))?;
        let image_file = self.file.open(path)?;
        let image = Image::decode(image_file.bytes()).map_err(|cause| image_file.error(cause))?;

        self.pixels += image.pixels().len();
        if self.pixels > MOST_PIXELS {
            return Err(self.file.error("its pages have more than 268 million pixels"));
        }
        Ok(place.insert(Texture::new(letters(image, channel))).clone())
    }
}

/// Returns the glyphs of a page on a transparent background. A packed font has different glyphs in each channel, and an
/// 8-bit page is white on black.
fn letters(page: Image, channel: u8) -> Image {
    let is_opaque_gray = |color: &Color| *color == Color::rgb(color.r, color.r, color.r);
    let coverage: fn(Color) -> u8 = match channel {
        1 => |color| color.b,
        2 => |color| color.g,
        4 => |color| color.r,
        8 => |color| color.a,
        _ if page.pixels().iter().all(is_opaque_gray) && page.pixels().contains(&Color::BLACK) => {
            |color| color.r
        }
        _ => return page,
    };

    Image::from_fn(page.size(), |x, y| Color { a: coverage(page.pixel(x, y)), ..Color::WHITE })
        .expect("the page has this size")
}
