//! The maps, and what the objects in them become.

mod pickup;
mod props;

use std::error::Error;

use fanlight::{Assets, prelude::*, render::Ambient};

pub(crate) use self::pickup::Pickup;
use crate::{effects, layers, settings::Site, style, terrain::Terrain};

const LAMP_RADIUS: f32 = 460.0;

/// A resource of the game: each map, in the order of [`Site::ALL`].
pub(crate) struct Sites(Vec<(Asset<Map>, Terrain)>);

impl Sites {
    pub(crate) fn load(assets: &Assets) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let load = |site: Site| {
            let name = format!("{site:?}.tmx").to_lowercase();
            let map: Asset<Map> = assets.load(&name)?;
            let terrain = Terrain::of(&map).map_err(|cause| format!("cannot play on {name}: {cause}"))?;
            Ok((map, terrain))
        };
        Site::ALL.into_iter().map(load).collect::<Result<_, _>>().map(Self)
    }
}

/// Puts a map into the game's scene, with its [`Terrain`] as a resource.
pub(crate) fn build(game: &mut Game, site: Site) {
    let (map, terrain) = game.resource::<Sites>().0[site as usize].clone();
    let scene = &mut game.scene;
    scene.resources.insert(terrain);
    scene.physics_mut().gravity = Vec2::ZERO;
    effects::prepare(scene);
    let ambient = map.properties.color("ambient").unwrap_or(Color::WHITE);
    scene.spawn(AmbientLight::new(Ambient::new(ambient).up_to(layers::Z_WALLS)));

    let [crates, barrels] = [map.tileset.clone(), map.tileset.clone()];
    let level = Level::new(map)
        .with_filter(Filter::Linear)
        .with_fixtures(layers::WALLS)
        .with_class("Crate", move |scene, node, object| props::make_crate(scene, node, object, &crates))
        .with_class("Barrel", move |scene, node, object| props::make_barrel(scene, node, object, &barrels))
        .with_class("Turnstile", |scene, node, _| props::make_turnstile(scene, node))
        .with_class("Pickup", |scene, node, object| Pickup::make(scene, node, &object.name))
        .with_class("Lamp", |scene, node, object| {
            let color = object.properties.color("color").unwrap_or(style::TEXT);
            let lamp =
                scene.attach(node, Light::new(LightStyle::point(LAMP_RADIUS, color).with_intensity(0.8)));
            lamp.into_iter().for_each(|lamp| scene.sleep(lamp));
            Ok(())
        });
    scene.spawn(level);
}
