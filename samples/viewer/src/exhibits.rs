//! Objects for the kinds of file that no stock object displays.

use fanlight::{
    Backdrop, LayerContent, MapLayer, MapShape, TileKind,
    prelude::*,
    render::{ImageError, Path},
};

/// An image that is drawn with sharp pixels when enlarged, and with mipmaps when shrunk.
pub(crate) struct Picture(pub(crate) Texture);

impl GameObject for Picture {
    fn draw(&self, list: &mut DrawList) {
        let filter = if list.units_per_pixel() > 1.01 { Filter::Mipmapped } else { Filter::Nearest };
        list.sprite_with(&self.0, Vec2::ZERO, &SpriteStyle::new().with_filter(filter));
    }

    fn bounds(&self) -> Rect {
        SpriteStyle::new().bounds(&self.0)
    }
}

/// The outlines of the map objects that a game does not draw, as the map's editor shows them.
pub(crate) struct Outlines {
    map: Asset<Map>,
    lines: Vec<[Vec2; 2]>,
}

impl Outlines {
    pub(crate) fn new(map: Asset<Map>) -> Self {
        let mut lines = Vec::new();
        trace(&map.layers, Vec2::ZERO, &mut lines);
        Self { map, lines }
    }
}

/// Adds to `lines` the outline of each visible object in `layers`, other than tiles and text.
fn trace(layers: &[MapLayer], origin: Vec2, lines: &mut Vec<[Vec2; 2]>) {
    for layer in layers.iter().filter(|layer| layer.is_visible) {
        let origin = origin + layer.offset;
        match &layer.content {
            LayerContent::Group(layers) => trace(layers, origin, lines),
            LayerContent::Objects(objects) => {
                for object in objects.iter().filter(|object| object.is_visible) {
                    let path = match object.shape {
                        MapShape::Tile(..) | MapShape::Text(..) => continue,
                        MapShape::Point => Path::ellipse(Rect::default().inflated(3.0)),
                        _ => object.outline(),
                    };
                    let path =
                        path.transformed(Affine2::from_translation(origin) * object.transform.matrix());
                    lines.extend(path.lines().unwrap_or_default());
                }
            }
            _ => {}
        }
    }
}

impl GameObject for Outlines {
    fn update(&mut self, _dt: f32) {
        if self.map.refresh() {
            *self = Self::new(self.map.clone());
        }
    }

    fn draw(&self, list: &mut DrawList) {
        let pixel = list.units_per_pixel();
        let visible = list.visible_rect().inflated(pixel);

        for &[from, to] in
            self.lines.iter().filter(|&&[from, to]| Rect::from_corners(from, to).overlaps(visible))
        {
            list.capsule(from, to, 0.75 * pixel, Color::WHITE);
        }
    }

    fn bounds(&self) -> Rect {
        Rect::around(self.lines.as_flattened().iter().copied()).unwrap_or_default()
    }

    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        self.bounds().inflated(units_per_pixel)
    }
}

/// A display of every tile of a tileset, in rows.
pub(crate) struct Palette(pub(crate) Asset<Tileset>);

impl Palette {
    /// Returns each kind of tile, with the area in which it is drawn.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = (Rect, &TileKind)> {
        let sizes = || self.0.iter().map(|(_, kind)| kind.source.size());
        let step = sizes().fold(UVec2::ZERO, UVec2::max) + 2;
        let columns = (sizes().count() as f32).sqrt().ceil() as u32;

        (0..).zip(self.0.iter()).map(move |(index, (_, kind))| {
            let corner = (uvec2(index % columns, index / columns) * step).as_vec2();
            (Rect::from_min_size(corner, kind.source.size().as_vec2()), kind)
        })
    }
}

impl GameObject for Palette {
    fn update(&mut self, _dt: f32) {
        self.0.refresh();
    }

    fn draw(&self, list: &mut DrawList) {
        for (area, kind) in self.tiles() {
            list.sprite_with(&kind.texture, area.center(), &SpriteStyle::new().with_source(kind.source));
        }
    }

    fn bounds(&self) -> Rect {
        self.tiles().map(|(area, _)| area).reduce(Rect::union).unwrap_or_default()
    }
}

/// Returns a label with sample text in several scripts.
pub(crate) fn specimen(font: &Font) -> Label {
    const TEXT: &str = "Four quick players jinx a vexed wizard by the glowing hearth.\n\
                        ABCDEFGHIJKLMNOPQRSTUVWXYZ\n0123456789 (!?&@) àéîõü\nαβγδ абвг\nשלום עולם\nمرحبا بالعالم";
    Label::new(TEXT, TextStyle::new(40.0, Color::WHITE).with_font(font).with_wrap(800.0))
}

/// A test pattern drawn with a shader. If the shader has a uniform called `time`, it is set to the elapsed seconds.
pub(crate) struct TestCard {
    picture: Texture,
    material: Material,
    time: f32,
}

impl TestCard {
    pub(crate) fn new(shader: Shader) -> Result<Self, ImageError> {
        let pixel = |x: u32, y: u32| {
            Color::rgb(x as u8, y as u8, if (x / 32 + y / 32).is_multiple_of(2) { 220 } else { 60 })
        };
        Ok(Self {
            picture: Texture::new(Image::from_fn(UVec2::splat(256), pixel)?),
            material: Material::new(shader),
            time: 0.0,
        })
    }

    /// Converts the card to a stock object that can be saved. The `time` uniform then no longer advances.
    pub(crate) fn into_backdrop(self) -> Backdrop {
        let mut backdrop = Backdrop::new(self.picture, false, false);
        backdrop.material = Some(self.material);
        backdrop
    }
}

impl GameObject for TestCard {
    fn update(&mut self, dt: f32) {
        self.time += dt;
        // Setting the uniform fails only for a shader that does not declare it.
        let _ = self.material.set("time", self.time);
    }

    fn draw(&self, list: &mut DrawList) {
        list.set_material(&self.material);
        list.sprite(&self.picture, Vec2::ZERO);
    }

    fn bounds(&self) -> Rect {
        SpriteStyle::new().bounds(&self.picture)
    }
}
