//! Random maps, for what the corpus has no example of.

use std::fmt::Write;

use fanlight::prelude::*;

use super::{export, mismatches, tiled};
use crate::{content::Folder, support::noise};

const ORIENTATIONS: [&str; 4] = ["orthogonal", "isometric", "staggered", "hexagonal"];

struct Generator(Rng);

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.index(choices.len())]
    }

    fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.0.index((most - least + 1) as usize) as i32
    }

    /// With any of the top `flags` bits.
    fn number(&mut self, flags: u32) -> u32 {
        self.between(1, 4) as u32 | (self.0.bits() as u32) << (32 - flags)
    }

    fn cells(&mut self, count: i32, flags: u32) -> String {
        Vec::from_iter(
            (0..count).map(|_| if self.0.chance(0.2) { 0 } else { self.number(flags) }.to_string()),
        )
        .join(",")
    }

    fn offset(&mut self) -> String {
        format!("offsetx='{}' offsety='{}'", self.between(-9, 9), self.between(-27, 27) as f32 / 3.0)
    }

    /// `content` is given the map's size in cells.
    fn map(
        &mut self,
        orientation: &str,
        is_infinite: bool,
        content: impl FnOnce(&mut Self, i32, i32) -> String,
    ) -> String {
        let [width, height] = [0; 2].map(|_| self.between(2, 6));
        let [cell_width, cell_height] = self.pick(&[[16, 16], [16, 8], [12, 20]]);
        let axis = self.pick(&["x", "y"]);
        let index = self.pick(&["odd", "even"]);
        let side = self.pick(if axis == "x" { &[0, 4, 6] } else { &[4, 5, 6] });
        let order = self.pick(&["right-down", "right-up", "left-down", "left-up"]);
        let [tile_width, tile_height] = [0; 2].map(|_| self.pick(&[8, 15, 16, 24]));
        let [margin, spacing] = [0; 2].map(|_| self.between(0, 3));
        let [x, y] = [0; 2].map(|_| self.between(-5, 5));
        format!(
            "<map orientation='{orientation}' renderorder='{order}' width='{width}' height='{height}' tilewidth='{cell_width}'
                  tileheight='{cell_height}' infinite='{}' hexsidelength='{side}' staggeraxis='{axis}' staggerindex='{index}'>
             <tileset firstgid='1' name='a' tilewidth='{tile_width}' tileheight='{tile_height}' margin='{margin}' spacing='{spacing}'>
             <tileoffset x='{x}' y='{y}'/><image source='sheet.png' width='64' height='64'/></tileset>{}</map>",
            u8::from(is_infinite),
            content(self, width, height),
        )
    }
}

fn layer(attributes: &str, width: i32, height: i32, data: &str) -> String {
    format!(
        "<layer name='a' width='{width}' height='{height}' {attributes}><data encoding='csv'>{data}</data></layer>"
    )
}

/// Ours and Tiled's pictures of each map.
fn compare(
    opacities: [u8; 3],
    maps: impl IntoIterator<Item = String>,
    check: impl Fn(&Image, &Image) -> bool,
) {
    let folder = Folder::new();
    let pixel = |x, y| Color { a: opacities[usize::from(noise(y, x).g) % 3], ..noise(x, y) };
    folder.image("sheet.png", uvec2(64, 64), pixel).image("picture.png", uvec2(21, 13), pixel);
    for map in maps {
        let path = folder.write("a.tmx", &map).path("a.tmx");
        assert!(check(&export(&path, 0).unwrap(), &tiled(&path)), "{map}");
    }
}

#[test]
fn every_orientation_matches_with_flips_offsets_large_tiles_groups_and_image_layers() {
    let mut generator = Generator(Rng::new(1));
    let maps = ORIENTATIONS.repeat(5).into_iter().map(|orientation| {
        generator.map(orientation, false, |it, width, height| {
            let flags = if orientation == "hexagonal" { 2 } else { 4 };
            let [below, above, hidden] = ["", &it.offset(), "visible='0'"].map(|more| layer(more, width, height, &it.cells(width * height, flags)));
            let [x, y] = [0; 2].map(|_| it.between(0, 1));
            let picture = format!("<imagelayer offsetx='{}' repeatx='{x}' repeaty='{y}'><image source='picture.png'/></imagelayer>", it.between(-9, 9));
            format!("{picture}{below}<group offsety='{}'>{above}{hidden}</group>", it.between(-9, 9))
        })
    });
    compare([0, 255, 255], maps, |ours, theirs| mismatches(ours, theirs) == 0);
}

#[test]
fn turned_hexagons_match_but_for_pixels_on_the_line_between_two_texels() {
    let mut generator = Generator(Rng::new(2));
    let maps = (0..4).map(|_| {
        generator.map("hexagonal", false, |it, width, height| {
            layer("", width, height, &it.cells(width * height, 4))
        })
    });
    compare([0, 255, 255], maps, |ours, theirs| mismatches(ours, theirs) * 200 < ours.pixels().len());
}

#[test]
fn infinite_maps_match() {
    let mut generator = Generator(Rng::new(3));
    let maps = ORIENTATIONS.repeat(2).into_iter().map(|orientation| {
        generator.map(orientation, true, |it, width, height| {
            // Tiled 1.8 crops an isometric map wrongly unless its chunks start where this makes them.
            let (left, top) = if orientation == "isometric" {
                (-32, -16)
            } else {
                (16 * it.between(-3, 1), 16 * it.between(-3, 1))
            };
            let chunks = [(0, 16), (32, 0)].into_iter().fold(String::new(), |mut all, (x, y)| {
                write!(
                    all,
                    "<chunk x='{}' y='{}' width='16' height='16'>{}</chunk>",
                    left + x,
                    top + y,
                    it.cells(256, 2)
                )
                .unwrap();
                all
            });
            layer("", width, height, &chunks)
        })
    });
    // With those chunks it is right for a map of no height, which is all that the height changes.
    let maps = maps.map(|map| {
        if map.contains("isometric") { map.replacen(" height='", " height='0' was='", 1) } else { map }
    });
    compare([0, 255, 255], maps, |ours, theirs| mismatches(ours, theirs) == 0);
}

#[test]
fn opacity_and_tints_match_through_groups_and_on_soft_edges() {
    let mut generator = Generator(Rng::new(4));
    let looks = [
        ["opacity='0.4'", ""],
        ["tintcolor='#ff8040'", ""],
        ["tintcolor='#80ffffff'", "opacity='0.8'"],
        ["tintcolor='#c0ffff'", "tintcolor='#ff40ff'"],
    ];
    let maps = looks.map(|[outer, inner]| {
        let content = format!("<group {outer}>{}</group>", layer(inner, 4, 4, &generator.cells(16, 3)));
        let picture = format!("<imagelayer offsetx='70' {outer}><image source='picture.png'/></imagelayer>");
        format!(
            "<map orientation='orthogonal' width='4' height='4' tilewidth='16' tileheight='16'><tileset firstgid='1' name='a'
             tilewidth='16' tileheight='16'><image source='sheet.png'/></tileset>{content}{picture}</map>"
        )
    });
    compare([0, 128, 255], maps, |ours, theirs| mismatches(ours, theirs) == 0);
}

#[test]
fn tile_objects_match() {
    let mut generator = Generator(Rng::new(5));
    let maps = ORIENTATIONS.repeat(2).into_iter().enumerate().map(|(index, orientation)| {
        let map = generator.map(orientation, false, |it, _, _| {
            // The rasterizer sorts an isometric map's objects by another y than the editor does.
            let order = if orientation == "isometric" { "index" } else { "topdown" };
            let objects = (1..6).map(|id| {
                format!(
                    "<object id='{id}' gid='{}' x='{}' y='{}'/>",
                    it.number(2),
                    20 * it.between(0, 3),
                    20 * it.between(0, 3)
                )
            });
            format!("<objectgroup draworder='{order}'>{}</objectgroup>", objects.collect::<String>())
        });
        if index < 4 {
            map
        } else {
            map.replace(
                "name='a'",
                &format!(
                    "name='a' objectalignment='{}'",
                    generator.pick(&["topleft", "topright", "bottomright"])
                ),
            )
        }
    });
    compare([0, 255, 255], maps, |ours, theirs| mismatches(ours, theirs) == 0);
}
