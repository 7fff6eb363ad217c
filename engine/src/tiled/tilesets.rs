//! Gathers all of a map's tilesets into one.

use std::collections::BTreeMap;

use fanlight_render::{
    Color, Image, PixelRect, Texture,
    glam::{UVec2, Vec2},
};

use super::{
    data, objects, properties,
    xml::{Element, with_root},
};
use crate::{AssetError, Tile, TileKind, Tileset};

/// The bits of a tile's number that flip and turn it.
const FLAGS: u32 = 0xf << 28;

#[derive(Default)]
pub(super) struct Tilesets {
    pub(super) all: Tileset,
    /// How many ids have been given out.
    ids: u32,
    /// By the name of their file.
    external: BTreeMap<String, Member>,
}

/// One tileset's part of the whole.
#[derive(Clone, Copy)]
pub(super) struct Member {
    first_id: u32,
    count: u32,
    /// The point of a tile object that is on its position.
    pub(super) alignment: Option<Vec2>,
}

/// The tilesets of one file, by the first number that it gives each.
#[derive(Default)]
pub(super) struct Numbering(BTreeMap<u32, Member>);

impl Tilesets {
    /// Adds those that a map or a template has.
    pub(super) fn add_all(&mut self, owner: Element) -> Result<Numbering, AssetError> {
        let numbered = |tileset: Element| Ok((tileset.required("firstgid")?, self.add_named(tileset)?));
        owner.all("tileset").map(numbered).collect::<Result<_, _>>().map(Numbering)
    }

    /// The tile that a number other than zero stands for.
    pub(super) fn tile(&self, numbering: &Numbering, number: u32) -> Result<(Tile, Member), String> {
        let (plain, flag) = (number & !FLAGS, |bit: u32| number >> bit & 1 != 0);
        let found =
            numbering.0.range(..=plain).next_back().filter(|&(first, member)| plain - first < member.count);
        let found = found.map(|(first, &member)| (member.first_id + plain - first, member));
        let (id, member) = found
            .filter(|&(id, _)| self.all.get(id).is_some())
            .ok_or_else(|| format!("no tileset has the tile numbered {plain}"))?;
        Ok((
            Tile::new(id)
                .with_flip_x(flag(31))
                .with_flip_y(flag(30))
                .with_flip_diagonal(flag(29))
                .with_turn_120(flag(28)),
            member,
        ))
    }

    pub(super) fn add(&mut self, tileset: Element) -> Result<Member, AssetError> {
        let model = |texture: Texture, source| {
            let mut kind = TileKind::new(texture, source);
            kind.offset =
                tileset.child("tileoffset").map_or(Ok(Vec2::ZERO), |it| it.pair(["x", "y"], Vec2::ZERO))?;
            kind.fills_cell = tileset.text("tilerendersize") == Some("grid");
            kind.keeps_proportions = tileset.text("fillmode") == Some("preserve-aspect-fit");
            Ok::<_, AssetError>(kind)
        };
        let first_id = self.ids;
        if let Some(texture) = image(tileset)? {
            let size = UVec2::new(tileset.required("tilewidth")?, tileset.required("tileheight")?);
            let area =
                PixelRect::between(UVec2::splat(tileset.whole("margin")?.unwrap_or(0)), texture.size());
            let (sources, kind) =
                (area.cells(size, tileset.whole("spacing")?.unwrap_or(0)), model(texture, area)?);
            self.reserve(tileset, first_id, sources.len() as u32)?;
            for (id, source) in (first_id..).zip(sources) {
                self.all.insert(id, TileKind { source, ..kind.clone() });
            }
        }
        for tile in tileset.all("tile") {
            let id: u32 = tile.required("id")?;
            if let Some(texture) = image(tile)? {
                self.reserve(tile, first_id, id.saturating_add(1))?;
                self.all.insert(first_id + id, model(texture.clone(), source(tile, &texture)?)?);
            }
            // A sheet that has shrunk leaves notes on tiles that are gone.
            self.all
                .get_mut(first_id.saturating_add(id))
                .map_or(Ok(()), |kind| describe(tile, kind, first_id))?;
        }
        let count = self.ids - first_id;
        for id in first_id..self.ids {
            let frames = self.all.get(id).into_iter().flat_map(|kind| &kind.frames);
            if let Some((frame, _)) = frames.into_iter().find(|frame| self.all.get(frame.0).is_none()) {
                return Err(tileset.error(format!(
                    "tile {} has the frame {}, which is not in the tileset",
                    id - first_id,
                    frame - first_id
                )));
            }
        }
        Ok(Member { first_id, count, alignment: alignment(tileset)? })
    }

    fn add_named(&mut self, tileset: Element) -> Result<Member, AssetError> {
        let Some(path) = tileset.text("source") else { return self.add(tileset) };
        let name = tileset.file.resolve(path);
        if let Some(&member) = self.external.get(&name) {
            return Ok(member);
        }
        let member = with_root(&tileset.file.open(path)?, "tileset", |tileset| self.add(tileset))?;
        self.external.insert(name, member);
        Ok(member)
    }

    fn reserve(&mut self, element: Element, first_id: u32, count: u32) -> Result<(), AssetError> {
        self.ids = self.ids.max(first_id.saturating_add(count));
        if self.ids > Tile::IDS {
            Err(element.error("the tilesets have more than 1,048,576 tiles in all"))
        } else {
            Ok(())
        }
    }
}

/// The picture of a tileset, a tile or an image layer, if it has one.
pub(super) fn image(owner: Element) -> Result<Option<Texture>, AssetError> {
    let Some(element) = owner.child("image") else { return Ok(None) };
    let (path, key) = (element.text("source").filter(|path| !path.is_empty()), element.color("trans")?);
    let image = match (path, element.child("data")) {
        (Some(path), _) if key.is_none() => return element.file.load(path).map(Some),
        (Some(path), _) => element
            .file
            .open(path)
            .and_then(|file| Image::decode(file.bytes()).map_err(|cause| file.error(cause)))?,
        (None, Some(data)) => Image::decode(&data::base64(data)?).map_err(|cause| data.error(cause))?,
        (None, None) => return Ok(None),
    };
    let mut texture = Texture::new(image);
    texture.edit(PixelRect::from_size(texture.size()), |_, _, color| {
        if Some(color) == key { Color::TRANSPARENT } else { color }
    });
    Ok(Some(texture))
}

/// The part of its own image that a tile of a collection shows.
fn source(tile: Element, texture: &Texture) -> Result<PixelRect, AssetError> {
    let part = |attribute, default| tile.whole(attribute).map(|value| value.unwrap_or(default));
    let source = PixelRect::new(
        part("x", 0)?,
        part("y", 0)?,
        part("width", texture.size().x)?,
        part("height", texture.size().y)?,
    );
    let source = source.intersection(PixelRect::from_size(texture.size()));
    if source.is_empty() { Err(tile.error("the tile lies outside its image")) } else { Ok(source) }
}

fn describe(tile: Element, kind: &mut TileKind, first_id: u32) -> Result<(), AssetError> {
    (kind.class, kind.properties) = (tile.class().into(), properties::of(tile)?);
    for frame in tile.all("animation").flat_map(|animation| animation.all("frame")) {
        kind.frames.push((
            first_id.saturating_add(frame.required("tileid")?),
            frame.required::<u32>("duration")? as f32 / 1000.0,
        ));
    }
    for shape in tile.all("objectgroup").flat_map(|group| group.all("object")) {
        kind.shapes.push(objects::collision_shape(shape)?);
    }
    Ok(())
}

fn alignment(tileset: Element) -> Result<Option<Vec2>, AssetError> {
    let names =
        ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
    let points =
        (0..).zip(names).map(|(index, name)| (name, Some(UVec2::new(index % 3, index / 3).as_vec2() * 0.5)));
    Ok(tileset.choice("objectalignment", &Vec::from_iter(points.chain([("unspecified", None)])))?.flatten())
}
