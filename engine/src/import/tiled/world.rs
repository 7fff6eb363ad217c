//! Tiled's `.world` files.

use fanlight_render::{Rect, glam::Vec2};
use regex_lite::Regex;
use serde::Deserialize;

use crate::{
    assets::{AssetError, AssetFile, Load},
    platform::text_file::TextError,
};

/// Several maps side by side, from a Tiled `.world` file. The maps are only listed, so a game can load all of them or
/// only those near its players.
///
/// ```no_run
/// # use fanlight::{MapWorld, prelude::*};
/// # fn setup(game: &mut Game) -> GameResult {
/// let world: Asset<MapWorld> = game.assets.load("overworld.world")?;
/// for map in &world.maps {
///     Level::new(game.assets.load(&map.name)?).spawn_at(&mut game.scene, map.area.min)?;
/// }
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapWorld {
    /// The maps that the file lists, and then those in its folder that match its patterns.
    pub maps: Vec<WorldMap>,
}

/// A map of a [`MapWorld`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldMap {
    /// The name of the map's asset, ready for [`Assets::load`](crate::Assets::load).
    pub name: String,
    /// The map's rectangle in the world, in pixels. The size is zero if the file gives none.
    pub area: Rect,
}

#[derive(Deserialize)]
struct WorldFile {
    maps: Option<Vec<Listed>>,
    patterns: Option<Vec<Pattern>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Listed {
    file_name: String,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
}

/// A rule that places each file whose name matches a regular expression, by the two numbers that it captures.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f32>,
    multiplier_y: Option<f32>,
    offset_x: f32,
    offset_y: f32,
    map_width: Option<f32>,
    map_height: Option<f32>,
}

impl Load for MapWorld {
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        let world: WorldFile = serde_json::from_str(&file.text()?)
            .map_err(|error| file.text_error(TextError::of_json(&error, "a whole Tiled world")))?;
        if world.maps.is_none() && world.patterns.is_none() {
            return Err(file.error("it is not a Tiled world: it has neither `maps` nor `patterns`"));
        }

        let mut maps = Vec::new();
        for Listed { file_name, x, y, width, height } in world.maps.into_iter().flatten() {
            if file_name.is_empty() {
                return Err(file.error("one of its maps has no `fileName`"));
            }
            maps.push(WorldMap { name: file.resolve(&file_name), area: Rect::new(x, y, width, height) });
        }
        for pattern in world.patterns.into_iter().flatten() {
            maps.extend(pattern.matches(file).map_err(|cause| file.error(cause))?);
        }

        match maps.iter().find(|map| !map.area.is_finite()) {
            Some(map) => Err(file.error(format!("the place of {} is not finite", map.name))),
            None => Ok(Self { maps }),
        }
    }
}

impl Pattern {
    fn matches(&self, world: &AssetFile) -> Result<Vec<WorldMap>, String> {
        let text = &self.regexp;
        let expression =
            Regex::new(text).map_err(|cause| format!("the pattern {text:?} is wrong: {cause}"))?;
        if expression.captures_len() != 3 {
            return Err(format!("the pattern {text:?} must capture two numbers"));
        }

        let step = Vec2::new(self.multiplier_x.unwrap_or(1.0), self.multiplier_y.unwrap_or(1.0));
        let size = Vec2::new(self.map_width.unwrap_or(step.x.abs()), self.map_height.unwrap_or(step.y.abs()));
        let place = |name: &String| {
            let found = expression.captures(name)?;
            let number = |group: usize| found.get(group)?.as_str().parse::<f32>().ok();
            let corner = Vec2::new(number(1)?, number(2)?) * step + Vec2::new(self.offset_x, self.offset_y);
            Some(WorldMap { name: world.resolve(name), area: Rect::from_min_size(corner, size) })
        };
        Ok(world.files_beside().iter().filter_map(place).collect())
    }
}
