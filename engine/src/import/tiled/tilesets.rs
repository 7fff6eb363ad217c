//! Gathers all of a map's tilesets into one.

use std::{
    collections::{BTreeMap, HashMap, hash_map::Entry},
    mem,
};

use fanlight_render::{
    Color, Image, PixelRect, Texture,
    glam::{UVec2, Vec2},
};

use super::{
    data,
    element::{Element, with_root},
    objects, properties,
};
use crate::{
    assets::AssetError,
    base::warning,
    objects::tiles::{Tile, TileKind, Tileset},
};

/// The bits of a tile's number that flip and turn it.
const FLAGS: u32 = 0xf << 28;

#[derive(Default)]
pub(super) struct Tilesets {
    pub(super) all: Tileset,
    /// Each tileset's name and first id.
    pub(super) starts: Vec<(String, u32)>,
    /// The number of ids that have been given out.
    ids: u32,
    /// The external tilesets that have been read, by the name of their file.
    external: BTreeMap<String, TilesetRange>,
    /// Images that have a color key, by their name and that key.
    keyed: HashMap<(String, Option<Color>), Texture>,
    has_warned: bool,
}

/// The ids that one of Tiled's tilesets has in the combined tileset.
#[derive(Clone, Copy)]
pub(super) struct TilesetRange {
    first_id: u32,
    count: u32,
    /// The anchor of the tileset's tile objects, as fractions of their size, if the tileset gives one.
    pub(super) alignment: Option<Vec2>,
}

/// The tilesets of one map or template, by the first tile number (`firstgid`) that the file gives each.
#[derive(Default)]
pub(super) struct Numbering(BTreeMap<u32, TilesetRange>);

impl Tilesets {
    /// Adds the tilesets of a map or a template, and returns how that file numbers them.
    pub(super) fn add_all(&mut self, owner: Element) -> Result<Numbering, AssetError> {
        let numbered = |tileset: Element| Ok((tileset.required("firstgid")?, self.add_named(tileset)?));
        owner.all("tileset").map(numbered).collect::<Result<_, _>>().map(Numbering)
    }

    /// Returns the tile that a number other than zero stands for in the element `user`, and the tile's tileset.
    ///
    /// Tiled keeps the numbers of tiles that have been taken out of a tileset. Such numbers give `None`, and a warning.
    pub(super) fn tile(
        &mut self,
        numbering: &Numbering,
        number: u32,
        user: Element,
    ) -> Result<Option<(Tile, TilesetRange)>, AssetError> {
        let plain = number & !FLAGS;
        let found = numbering.0.range(..=plain).next_back();
        let (first, &range) =
            found.ok_or_else(|| user.error(format!("no tileset has the tile numbered {plain}")))?;

        let id = range.first_id + plain - first;
        if plain - first >= range.count || self.all.get(id).is_none() {
            self.warn_of_loss(user, plain - first);
            return Ok(None);
        }

        let flag = |bit: u32| number >> bit & 1 != 0;
        let tile = Tile::new(id).with_flip_x(flag(31)).with_flip_y(flag(30));
        Ok(Some((tile.with_flip_diagonal(flag(29)).with_turn_120(flag(28)), range)))
    }

    /// Loads the image of a tileset, a tile or an image layer, if it has one.
    pub(super) fn image(&mut self, owner: Element) -> Result<Option<Texture>, AssetError> {
        let Some(element) = owner.child("image") else { return Ok(None) };
        let file = element.file;
        let key = element.color("trans")?;

        match (element.text("source").filter(|path| !path.is_empty()), element.child("data")) {
            (Some(path), _) if key.is_none() => file.load_dependency(path).map(Some),
            (Some(path), _) => match self.keyed.entry((file.resolve(path), key)) {
                Entry::Occupied(known) => Ok(Some(known.get().clone())),
                Entry::Vacant(place) => {
                    let image = file
                        .open(path)
                        .and_then(|it| Image::decode(it.bytes()).map_err(|cause| it.error(cause)))?;
                    Ok(Some(place.insert(with_color_key(image, key)).clone()))
                }
            },
            (None, Some(data)) => Ok(Some(with_color_key(
                Image::decode(&data::base64(data)?).map_err(|cause| data.error(cause))?,
                key,
            ))),
            (None, None) => Ok(None),
        }
    }

    /// Adds the tiles of a `<tileset>` element, after all the ids that have been given out.
    pub(super) fn add(&mut self, tileset: Element) -> Result<TilesetRange, AssetError> {
        let offset =
            tileset.child("tileoffset").map_or(Ok(Vec2::ZERO), |it| it.pair(["x", "y"], Vec2::ZERO))?;
        let fills_cell = tileset.text("tilerendersize") == Some("grid");
        let keeps_proportions = tileset.text("fillmode") == Some("preserve-aspect-fit");
        let kind = |texture: &Texture, source| TileKind {
            offset,
            fills_cell,
            keeps_proportions,
            ..TileKind::new(texture.clone(), source)
        };

        let first_id = self.ids;
        self.starts.push((tileset.text("name").unwrap_or_default().into(), first_id));

        // A tileset is either one sheet that is cut into tiles, or a collection with an image for each tile.
        if let Some(texture) = self.image(tileset)? {
            let size = UVec2::new(tileset.required("tilewidth")?, tileset.required("tileheight")?);
            let area =
                PixelRect::between(UVec2::splat(tileset.whole("margin")?.unwrap_or(0)), texture.size());
            let sources = area.cells(size, tileset.whole("spacing")?.unwrap_or(0));
            self.reserve(tileset, first_id, sources.len() as u32)?;
            for (id, source) in (first_id..).zip(sources) {
                self.all.insert(id, kind(&texture, source));
            }
        }

        for tile in tileset.all("tile") {
            let id: u32 = tile.required("id")?;
            if let Some(texture) = self.image(tile)? {
                self.reserve(tile, first_id, id.saturating_add(1))?;
                self.all.insert(first_id + id, kind(&texture, source(tile, &texture)?));
            }
            // A sheet that has shrunk leaves notes on tiles that are gone.
            if let Some(kind) = self.all.get_mut(first_id.saturating_add(id)) {
                describe(tile, kind, first_id)?;
            }
        }

        // Animations may name tiles that are gone, too.
        for id in first_id..self.ids {
            let Some(mut frames) = self.all.get_mut(id).map(|kind| mem::take(&mut kind.frames)) else {
                continue;
            };
            for (lost, _) in Vec::from_iter(frames.extract_if(.., |frame| self.all.get(frame.0).is_none())) {
                self.warn_of_loss(tileset, lost - first_id);
            }
            self.all.get_mut(id).expect("it was just there").frames = frames;
        }

        Ok(TilesetRange { first_id, count: self.ids - first_id, alignment: alignment(tileset)? })
    }

    fn warn_of_loss(&mut self, user: Element, id: u32) {
        if !mem::replace(&mut self.has_warned, true) {
            warning!(
                "{} uses tile {id}, which its tileset no longer has. Such tiles are left out",
                user.file.name()
            );
        }
    }

    /// Adds a tileset that is embedded or external. An external file is read only once.
    fn add_named(&mut self, tileset: Element) -> Result<TilesetRange, AssetError> {
        let Some(path) = tileset.text("source") else { return self.add(tileset) };
        let name = tileset.file.resolve(path);
        if let Some(&range) = self.external.get(&name) {
            return Ok(range);
        }

        let range = with_root(&tileset.file.open(path)?, "tileset", |tileset| self.add(tileset))?;
        self.external.insert(name, range);
        Ok(range)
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

/// Makes a texture of `image`, in which each pixel of the color `key` is transparent.
fn with_color_key(image: Image, key: Option<Color>) -> Texture {
    let mut texture = Texture::new(image);
    if let Some(key) = key {
        let whole = PixelRect::from_size(texture.size());
        texture.edit(whole, |_, _, color| if color == key { Color::TRANSPARENT } else { color });
    }
    texture
}

/// Returns the part of its own image that a tile of a collection shows.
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

/// Reads the class, properties, animation and collision shapes of a `<tile>` element into `kind`.
fn describe(tile: Element, kind: &mut TileKind, first_id: u32) -> Result<(), AssetError> {
    kind.class = tile.class().into();
    kind.properties = properties::of(tile)?;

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
