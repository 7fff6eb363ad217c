//! What each kind of file is loaded as, and what stands for it in the scene.

use std::{error::Error, path::Path};

use fanlight::{AssetSource, Assets, prelude::*, testing::Headless};

use crate::exhibits::{Outlines, Palette, Picture, Specimen, TestCard, Typeface};

pub(crate) const GROUND: Color = Color::hex(0x2b2f3a);

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub(crate) enum Subject {
    Scene(Asset<Prefab>),
    Image(Texture),
    Sprite(Asset<SpriteSheet>),
    Map(Asset<Map>),
    Tileset(Asset<Tileset>),
    Font(Asset<Typeface>),
    Shader(Shader),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Browse,
    Export { frame: usize },
}

impl Subject {
    pub(crate) fn open(assets: &Assets, path: &Path) -> Fallible<Self> {
        let unknown = || {
            let kinds = "ron, png, jpg, aseprite, ase, json, tmx, tsx, gltf, glb, ttf, otf or wgsl";
            format!("cannot open {}: its name must end in {kinds}", path.display())
        };
        let name = path.file_name().and_then(|name| name.to_str()).ok_or_else(unknown)?;
        assets.mount(AssetSource::folder(path.with_file_name("")));
        Ok(match &*name.rsplit_once('.').unwrap_or_default().1.to_lowercase() {
            "ron" => Self::Scene(assets.load(name)?),
            "png" | "jpg" | "jpeg" => Self::Image(assets.load(name)?),
            "aseprite" | "ase" | "json" => Self::Sprite(assets.load(name)?),
            "tmx" | "tmj" | "xml" => Self::Map(assets.load(name)?),
            "tsx" | "tsj" => Self::Tileset(assets.load(name)?),
            "ttf" | "otf" | "ttc" => Self::Font(assets.load(name)?),
            "wgsl" => Self::Shader(assets.load(name)?),
            _ => return Err(unknown().into()),
        })
    }

    /// Returns the area that it takes up.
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
                Level::new(map.clone()).without_parallax().spawn(scene).map(|_| map.bounds)?
            }
            (Self::Tileset(tileset), _) => exhibit(scene, Palette(tileset.clone())),
            (Self::Font(typeface), _) => exhibit(scene, Specimen(typeface.clone())),
            (Self::Shader(shader), _) => exhibit(scene, TestCard::new(shader.clone())?),
        })
    }

    /// Adds it as objects that any game can load. `name` is that of its file.
    pub(crate) fn add_stock(&self, scene: &mut Scene, name: &str) -> Fallible<()> {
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
            Self::Font(_) => {
                _ = scene.spawn(Label::new(Specimen::TEXT, Specimen::style(&scene.assets().load(name)?)))
            }
            Self::Shader(shader) => _ = scene.spawn(TestCard::new(shader.clone())?.into_backdrop()),
        }
        Ok(())
    }

    pub(crate) fn background(&self) -> Color {
        match self {
            Self::Map(map) => {
                GROUND.lerp(Color { a: u8::MAX, ..map.background }, f32::from(map.background.a) / 255.0)
            }
            _ => GROUND,
        }
    }
}

/// Objects are measured once a game has taken them in, so it tries the file in a game of its own.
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

fn exhibit(scene: &mut Scene, object: impl GameObject) -> Rect {
    let area = object.bounds();
    scene.spawn(object);
    area
}
