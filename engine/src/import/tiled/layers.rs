//! Imports a map's layers, with their tiles, objects and images.

use std::{collections::BTreeMap, sync::LazyLock};

use fanlight_render::{
    BlendMode, Color, Material, Rect, Shader,
    glam::{IVec2, Vec2, Vec4},
};

use super::{
    data,
    element::{Element, with_root},
    layout::{MapLayout, cells},
    objects::ObjectDraft,
    properties,
    tilesets::{Numbering, Tilesets},
};
use crate::{
    assets::AssetError,
    base::warning,
    objects::{
        Backdrop,
        tiles::{LayerContent, MapLayer, MapObject, TileMap},
    },
};

/// The limit on the cells in all layers together, including empty cells.
const MOST_CELLS: usize = 1 << 26;
/// The limit on the memory that all layers together may take.
const MOST_BYTES: usize = 1 << 29;
/// The side, in cells, of the chunks in which Tiled measures an infinite map.
const CHUNK: i32 = 16;

/// The material that tints a layer as Tiled does.
static TINT: LazyLock<Material> = LazyLock::new(|| {
    Material::new(Shader::new("tint.wgsl", include_str!("tint.wgsl")).expect("the shader is sound"))
});

pub(super) struct MapImporter<'a> {
    layout: &'a MapLayout,
    tilesets: Tilesets,
    numbering: Numbering,
    /// A layer with nothing on it, for each tile layer to start from.
    blank: TileMap,
    /// The templates that have been read, by the name of their file.
    templates: BTreeMap<String, ObjectDraft>,
    /// The number of cells that have been read, for the limit.
    cells: usize,
    /// The memory that the layers take so far, for the limit.
    bytes: usize,
    /// The least and the greatest coordinates of the cells that have a tile.
    used: Option<[IVec2; 2]>,
    /// A box around the origins of the map and of each layer.
    origins: Rect,
}

/// The settings that a group passes on to its layers.
#[derive(Clone, Copy)]
struct Inherited {
    offset: Vec2,
    tint: Vec4,
    parallax: Vec2,
    blend: BlendMode,
    /// Whether any of the groups has a tint color. Opacity alone does not count.
    is_tinted: bool,
}

impl<'a> MapImporter<'a> {
    pub(super) fn new(layout: &'a MapLayout, tilesets: Tilesets, numbering: Numbering) -> Self {
        let mut blank = TileMap::new(tilesets.all.clone(), layout.grid);
        blank.backward = layout.backward;
        Self {
            layout,
            tilesets,
            numbering,
            blank,
            templates: BTreeMap::new(),
            cells: 0,
            bytes: 0,
            used: None,
            origins: Rect::default(),
        }
    }

    pub(super) fn layers(&mut self, map: Element) -> Result<Vec<MapLayer>, AssetError> {
        self.group(
            map,
            Inherited {
                offset: Vec2::ZERO,
                tint: Vec4::ONE,
                parallax: Vec2::ONE,
                blend: BlendMode::Alpha,
                is_tinted: false,
            },
        )
    }

    /// Returns the map's tilesets, including those that only templates use, and the map's bounds.
    pub(super) fn finish(self) -> (Tilesets, Rect) {
        let chunk = IVec2::splat(CHUNK);
        let [first, last] = match self.used {
            _ if !self.layout.is_infinite => [IVec2::ZERO, (self.layout.size - 1).max(IVec2::ZERO)],
            Some([first, last]) => {
                [first.div_euclid(chunk) * chunk, (last.div_euclid(chunk) + 1) * chunk - 1]
            }
            None => [IVec2::ZERO; 2],
        };

        let Rect { min, max } = self.layout.around(first, last);
        (self.tilesets, Rect { min: min + self.origins.min.floor(), max: max + self.origins.max.ceil() })
    }

    fn group(&mut self, group: Element, inherited: Inherited) -> Result<Vec<MapLayer>, AssetError> {
        let is_layer =
            |child: &Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&child.name());
        group.children().filter(is_layer).map(|layer| self.layer(layer, inherited)).collect()
    }

    fn layer(&mut self, layer: Element, above: Inherited) -> Result<MapLayer, AssetError> {
        // Old versions placed image layers by x and y.
        let old_offset =
            if layer.name() == "imagelayer" { layer.pair(["x", "y"], Vec2::ZERO)? } else { Vec2::ZERO };
        let offset = layer.pair(["offsetx", "offsety"], old_offset)?;

        // Tiled ignores a tint that has no `#`.
        let tint =
            layer.color("tintcolor")?.filter(|_| layer.text("tintcolor").is_some_and(|it| it.contains('#')));
        let tint = Vec4::from(tint.unwrap_or(Color::WHITE).to_array().map(f32::from)) / 255.0;

        let own = Inherited {
            offset: above.offset + offset,
            tint: above.tint * tint.with_w(tint.w * layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0)),
            parallax: above.parallax * layer.pair(["parallaxx", "parallaxy"], Vec2::ONE)?,
            blend: blend(layer).unwrap_or(above.blend),
            is_tinted: above.is_tinted || tint != Vec4::ONE,
        };
        if !own.parallax.is_finite() {
            return Err(layer.error("its parallax is too large"));
        }

        let content = match layer.name() {
            "layer" => LayerContent::Tiles(Box::new(self.tiles(layer)?)),
            "objectgroup" => LayerContent::Objects(self.objects(layer)?),
            "imagelayer" => {
                let [x, y] = [layer.flag("repeatx")?, layer.flag("repeaty")?].map(Option::unwrap_or_default);
                LayerContent::Image(self.tilesets.image(layer)?.map(|texture| Backdrop::new(texture, x, y)))
            }
            _ => LayerContent::Group(self.group(layer, own)?),
        };
        if layer.name() != "group" {
            self.origins = self.origins.union(Rect { min: own.offset, max: own.offset });
        }

        let [r, g, b, a] = own.tint.to_array().map(|channel| (channel * 255.0).round() as u8);
        Ok(MapLayer {
            id: layer.whole("id")?.unwrap_or(0),
            name: layer.text("name").unwrap_or_default().into(),
            class: layer.class().into(),
            content,
            offset,
            is_visible: layer.flag("visible")?.unwrap_or(true),
            tint: Color::rgba(r, g, b, a),
            parallax: own.parallax,
            blend: own.blend,
            material: own.is_tinted.then(|| TINT.clone()),
            properties: properties::of(layer)?,
        })
    }

    fn tiles(&mut self, layer: Element) -> Result<TileMap, AssetError> {
        let mut map = self.blank.clone();
        let Some(data) = layer.child("data") else { return Ok(map) };

        let mut chunks = data.all("chunk").peekable();
        let is_blank = || data.children().next().is_none() && data.content().trim().is_empty();
        if chunks.peek().is_none() && !(self.layout.is_infinite && is_blank()) {
            self.fill(&mut map, data, data, IVec2::ZERO, cells(layer)?)?;
        }

        for chunk in chunks {
            self.fill(
                &mut map,
                data,
                chunk,
                IVec2::new(chunk.required("x")?, chunk.required("y")?),
                cells(chunk)?,
            )?;
        }

        self.bytes += map.bytes();
        Ok(map)
    }

    /// Puts the tiles of `block`, which is `data` or one of its chunks, into `map`, from the cell `corner` on.
    fn fill(
        &mut self,
        map: &mut TileMap,
        data: Element,
        block: Element,
        corner: IVec2,
        size: IVec2,
    ) -> Result<(), AssetError> {
        let count = (size.x as usize).saturating_mul(size.y as usize);
        self.cells = self.cells.saturating_add(count);
        if self.cells > MOST_CELLS || self.bytes + map.bytes() > MOST_BYTES {
            return Err(block.error(
                "the layers have more than 67 million cells in all, or would take more than 512 MiB",
            ));
        }

        if corner.min_element() < -TileMap::MAX_CELL
            || corner.saturating_add(size).max_element() > TileMap::MAX_CELL
        {
            return Err(block.error("it reaches more than 1,048,576 cells from the origin"));
        }

        // A number may have flags and no tile.
        for (index, number) in
            (0..).zip(data::numbers(data, block, count)?).filter(|(_, number)| number << 4 != 0)
        {
            let cell = corner + IVec2::new(index % size.x, index / size.x);
            let Some((tile, _)) = self.tilesets.tile(&self.numbering, number, block)? else { continue };
            map.set(cell, tile);
            self.used = Some(self.used.map_or([cell; 2], |[first, last]| [first.min(cell), last.max(cell)]));
        }
        Ok(())
    }

    fn objects(&mut self, layer: Element) -> Result<Vec<MapObject>, AssetError> {
        let mut objects =
            layer.all("object").map(|object| self.object(object)).collect::<Result<Vec<_>, _>>()?;
        if layer.text("draworder") != Some("index") {
            objects.sort_by(|a, b| a.transform.position.y.total_cmp(&b.transform.position.y));
        }
        Ok(objects)
    }

    fn object(&mut self, element: Element) -> Result<MapObject, AssetError> {
        let template = element.text("template").map(|path| self.template(element, path)).transpose()?;
        let draft =
            read(template.unwrap_or_else(ObjectDraft::new), element, &mut self.tilesets, &self.numbering)?;
        let kind = draft.tile.and_then(|(tile, _)| self.tilesets.all.get(tile.id()));
        let object = draft.finish(self.layout.projection, kind, self.layout.alignment());

        // A few bytes of the map can copy a large template.
        self.bytes += object.bytes();
        if self.bytes > MOST_BYTES {
            Err(element.error("the layers would take more than 512 MiB"))
        } else {
            Ok(object)
        }
    }

    /// Returns the template at `path`, which the object `user` names. Each file is read only once.
    fn template(&mut self, user: Element, path: &str) -> Result<ObjectDraft, AssetError> {
        let name = user.file.resolve(path);
        if let Some(draft) = self.templates.get(&name) {
            return Ok(draft.clone());
        }

        let draft = with_root(&user.file.open(path)?, "template", |template| {
            let object =
                template.child("object").ok_or_else(|| template.error("the template has no object"))?;
            let numbering = self.tilesets.add_all(template)?;
            read(ObjectDraft::new(), object, &mut self.tilesets, &numbering)
        })?;
        Ok(self.templates.entry(name).or_insert(draft).clone())
    }
}

/// Applies the attributes and the tile of `element` to `draft`.
fn read(
    mut draft: ObjectDraft,
    element: Element,
    tilesets: &mut Tilesets,
    numbering: &Numbering,
) -> Result<ObjectDraft, AssetError> {
    draft.read(element)?;
    if let Some(number) = element.whole("gid")?.filter(|&number| number != 0) {
        draft.set_tile(
            tilesets.tile(numbering, number, element)?.map(|(tile, range)| (tile, range.alignment)),
        );
    }
    Ok(draft)
}

/// Returns the layer's own blend mode, or `None` if it takes its group's.
fn blend(layer: Element) -> Option<BlendMode> {
    match layer.text("mode")? {
        "normal" => None,
        "add" => Some(BlendMode::Additive),
        "multiply" => Some(BlendMode::Multiply),
        other => {
            warning!(
                "{}: the layer mode {other:?} is not supported, and is drawn as normal",
                layer.file.name()
            );
            None
        }
    }
}
