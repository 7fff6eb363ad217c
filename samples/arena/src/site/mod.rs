//! The maps, and the prefabs that the objects in them become: pickups and props.
//!
//! This folder may use any module but `bots`, `panes` and `screens`.

mod pickup;
pub(crate) mod props;

use std::error::Error;

use fanlight::{prelude::*, render::Ambient};

pub(crate) use self::pickup::Pickup;
use self::props::{Barrel, Crate, Turnstile};
use crate::{effects, layers, settings::Site, terrain::Terrain};

/// The classes of map object that become prefabs. Each has a file in `prefabs/`, named for it in lower case.
const CLASSES: [&str; 5] = ["Crate", "Barrel", "Turnstile", "Pickup", "Lamp"];

/// The loaded maps and prefabs. It is a resource of the game.
pub(crate) struct Sites {
    /// Each map with its terrain, in the order of [`Site::ALL`].
    maps: Vec<(Asset<Map>, Terrain)>,
    /// The prefabs, in the order of [`CLASSES`].
    prefabs: Vec<Asset<Prefab>>,
}

impl Sites {
    pub(crate) fn load(game: &mut Game) -> Result<Self, Box<dyn Error + Send + Sync>> {
        game.register::<Crate, _>("Crate");
        game.register::<Barrel, _>("Barrel");
        game.register::<Turnstile, _>("Turnstile");
        game.register::<Pickup, _>("Pickup");

        let mut maps = Vec::new();
        for site in Site::ALL {
            let name = format!("{site:?}.tmx").to_lowercase();
            let map: Asset<Map> = game.assets.load(&name)?;
            let terrain = Terrain::of(&map).map_err(|cause| format!("cannot play on {name}: {cause}"))?;
            maps.push((map, terrain));
        }

        let prefabs = CLASSES.map(|class| game.assets.load(&format!("prefabs/{}.ron", class.to_lowercase())));
        Ok(Self { maps, prefabs: prefabs.into_iter().collect::<Result<_, _>>()? })
    }
}

/// Puts a map into the game's scene, with its [`Terrain`] as a resource.
pub(crate) fn build(game: &mut Game, site: Site) {
    let Sites { maps, prefabs } = game.resource();
    let (map, terrain) = maps[site as usize].clone();
    let prefabs = prefabs.clone();
    game.add_step(Phase::Step, props::restock_barrels);

    let scene = &mut game.scene;
    scene.resources.insert(terrain);
    scene.physics_mut().gravity = Vec2::ZERO;
    effects::prepare(scene);

    let ambient = map.properties.color("ambient").unwrap_or(Color::WHITE);
    scene.spawn(AmbientLight::new(Ambient::new(ambient).up_to(layers::Z_WALLS)));

    let mut level = Level::new(map).with_filter(Filter::Linear).with_fixtures(layers::WALLS);
    for (class, prefab) in CLASSES.into_iter().zip(prefabs) {
        level = level.with_prefab(class, prefab);
    }

    scene.spawn(level);
}
