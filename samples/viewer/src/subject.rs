//! The 2D file being viewed: how each kind is loaded, and which objects show it.

use std::path::Path;

use fanlight::{AssetError, AssetFile, AssetSource, Assets, Load, MapWorld, prelude::*, testing::Headless};

use crate::{
    exhibits::{Outlines, Palette, Picture, TestCard, specimen},
    files::Fallible,
};

/// The default background color of a pane.
pub(crate) const BACKGROUND: Color = Color::hex(0x2b2f3a);

/// A loaded 2D file.
pub(crate) enum Subject {
    Scene(Asset<Prefab>),
    Image(Texture),
    Sprite(Asset<SpriteSheet>),
    Map(Asset<Map>),
    Tileset(Asset<Tileset>),
    /// Each map of a world, with its position.
    World(Vec<(Vec2, Asset<Map>)>),
    Font(Font),
    Shader(Shader),
}

/// The reason why a file is put into a scene: to be shown in a window, or exported as a picture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Browse,
    Export { frame: usize },
}

impl Subject {
    /// Loads the file at `path` as the kind of asset that its extension names.
    pub(crate) fn open(assets: &Assets, path: &Path) -> Fallible<Self> {
        let unknown = || {
            let kinds = "ron, png, jpg, gif, bmp, webp, aseprite, ase, json, tmx, tmj, tsx, tsj, world, gltf, glb, ttf, otf, fnt or wgsl";
            format!("cannot open {}: its name must end in {kinds}", path.display())
        };
        let name = path.file_name().and_then(|name| name.to_str()).ok_or_else(unknown)?;

        assets.mount(AssetSource::folder(path.with_file_name("")));
        Ok(match &*name.rsplit_once('.').unwrap_or_default().1.to_lowercase() {
            "ron" => Self::Scene(assets.load(name)?),
            "png" | "jpg" | "jpeg" | "gif" | "bmp" | "webp" => Self::Image(assets.load(name)?),
            "aseprite" | "ase" => Self::Sprite(assets.load(name)?),
            "json" => Self::open_json(assets, name)?,
            "world" => Self::open_world(assets, name)?,
            "tmx" | "tmj" | "xml" | "ldtk" => Self::Map(assets.load(name)?),
            "tsx" | "tsj" => Self::Tileset(assets.load(name)?),
            "ttf" | "otf" | "ttc" | "fnt" => Self::Font(assets.load(name)?),
            "wgsl" => Self::Shader(assets.load(name)?),
            _ => return Err(unknown().into()),
        })
    }

    /// Loads a JSON file. Sprite sheets, maps and tilesets all use this extension, so the keys in the file decide.
    fn open_json(assets: &Assets, name: &str) -> Fallible<Self> {
        let text = assets.load::<Asset<Text>>(name)?;
        let has_key = |key: &str| text.0.contains(&format!("\"{key}\""));
        Ok(match (has_key("tilewidth"), has_key("layers")) {
            (true, true) => Self::Map(assets.load(name)?),
            (true, false) => Self::Tileset(assets.load(name)?),
            (false, _) => Self::Sprite(assets.load(name)?),
        })
    }

    fn open_world(assets: &Assets, name: &str) -> Fallible<Self> {
        let world: Asset<MapWorld> = assets.load(name)?;
        let maps = world.maps.iter().map(|map| Ok((map.area.min, assets.load(&map.name)?)));
        Ok(Self::World(maps.collect::<Fallible<_>>()?))
    }

    /// Spawns the objects that show the file, and returns the area that they take up.
    pub(crate) fn show(&self, scene: &mut Scene, purpose: Purpose) -> Fallible<Rect> {
        let frames = if let Self::Sprite(sheet) = self { sheet.frames.len() } else { 1 };
        if let Purpose::Export { frame } = purpose
            && frame >= frames
        {
            return Err(format!(
                "there is no frame {frame}: frames are counted from 0, and the file has {frames}"
            )
            .into());
        }

        Ok(match (self, purpose) {
            (Self::Scene(file), _) => {
                scene.instantiate(file);
                extent(file)?
            }
            (Self::Image(texture), _) => exhibit(scene, Picture(texture.clone())),
            (Self::Sprite(sheet), Purpose::Browse) => exhibit(scene, AnimatedSprite::new(sheet.clone())),
            (Self::Sprite(sheet), Purpose::Export { frame }) => exhibit(
                scene,
                AnimatedSprite::new(Asset::new(SpriteSheet::new(vec![sheet.frames[frame].clone()]))),
            ),
            (Self::Map(map), Purpose::Browse) => {
                Level::new(map.clone()).spawn(scene)?;
                scene.spawn(Outlines::new(map.clone()));
                map.bounds
            }
            (Self::Map(map), Purpose::Export { .. }) => {
                Level::new(map.clone()).without_parallax().spawn(scene)?;
                map.bounds
            }
            (Self::Tileset(tileset), _) => exhibit(scene, Palette(tileset.clone())),
            (Self::World(maps), _) => {
                for (position, map) in maps {
                    Level::new(map.clone()).without_parallax().spawn_at(scene, *position)?;
                }

                let areas = maps.iter().map(|(position, map)| map.bounds.translated(*position));
                areas.reduce(Rect::union).ok_or("the world has no maps")?
            }
            (Self::Font(font), _) => exhibit(scene, specimen(font)).inflated(8.0),
            (Self::Shader(shader), _) => exhibit(scene, TestCard::new(shader.clone())?),
        })
    }

    /// Adds the file to `scene` as stock objects, which any game can load from a scene file.
    pub(crate) fn add_stock(&self, scene: &mut Scene) -> Fallible<()> {
        match self {
            Self::Scene(file) => _ = scene.load(file),
            Self::Image(texture) => _ = scene.spawn(Sprite::new(texture.clone())),
            Self::Sprite(sheet) => _ = scene.spawn(AnimatedSprite::new(sheet.clone())),
            Self::Map(map) => _ = Level::new(map.clone()).spawn(scene)?,
            Self::Tileset(tileset) => {
                for (area, kind) in Palette(tileset.clone()).tiles() {
                    let style = SpriteStyle::new().with_source(kind.source);
                    scene.spawn_at(area.center(), Sprite::new(kind.texture.clone()).with_style(style));
                }
            }
            Self::World(maps) => {
                for (position, map) in maps {
                    Level::new(map.clone()).spawn_at(scene, *position)?;
                }
            }
            Self::Font(font) => _ = scene.spawn(specimen(font)),
            Self::Shader(shader) => _ = scene.spawn(TestCard::new(shader.clone())?.into_backdrop()),
        }
        Ok(())
    }

    pub(crate) fn background(&self) -> Color {
        match self {
            Self::Map(map) => {
                BACKGROUND.lerp(Color { a: u8::MAX, ..map.background }, f32::from(map.background.a) / 255.0)
            }
            _ => BACKGROUND,
        }
    }
}

/// The contents of any text file.
struct Text(String);

impl Load for Text {
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        file.text().map(Self)
    }
}

/// Returns the bounds of a scene file's objects. Objects are measured only once a game has taken them in, so the file
/// is tried in a separate headless game.
fn extent(file: &Asset<Prefab>) -> Fallible<Rect> {
    let mut trial = Headless::default();
    trial.game_mut().scene.instantiate(file);
    trial.draw()?;

    let scene = &trial.game().scene;
    let areas = scene
        .query_all()
        .overlapping(Rect::EVERYTHING)
        .into_iter()
        .filter_map(|object| scene.world_bounds(object));
    Ok(areas
        .filter(|area| area.size() != Vec2::ZERO)
        .reduce(Rect::union)
        .unwrap_or(Rect::default().inflated(200.0)))
}

/// Spawns `object`, and returns its bounds.
fn exhibit(scene: &mut Scene, object: impl GameObject) -> Rect {
    let area = object.bounds();
    scene.spawn(object);
    area
}
