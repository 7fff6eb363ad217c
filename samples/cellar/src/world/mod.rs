//! The floors, and the objects on them.

mod body;
mod class;
pub(crate) mod feature;
mod hero;
pub(crate) mod monster;
pub(crate) mod shot;

use fanlight::{FlowField, MAIN_SCENE, MapObject, Node, Pathfinder, prelude::*};

use self::{body::WALLS, feature::Torch, monster::BREEDS};
pub(crate) use self::{class::CLASSES, feature::Feature, hero::Notice};
pub use self::{hero::Hero, monster::Monster};
use crate::{art::Art, items::Item};

/// The name of each floor's scene, from the top down.
pub const FLOORS: [&str; 2] = [MAIN_SCENE, "crypt"];
/// Each floor's map, and its light away from any torch.
const MAPS: [(&str, Color); 2] = [("cellar.tmx", Color::hex(0x8c84a0)), ("crypt.tmx", Color::hex(0x7078a8))];
/// The length of the way within which monsters notice a hero, in world units.
const SCENT: f32 = 120.0;

/// Fills `scene` with a floor, and returns the floor's bounds.
pub(crate) fn build(scene: &mut Scene, floor: usize) -> GameResult<Rect> {
    let (file, light) = MAPS[floor];
    let map: Asset<Map> = scene.assets().load(file)?;
    let bounds = map.bounds;

    let fixed = ["Torch", "Keeper", "Stairs", "Gate", "Chest"];
    let classes = fixed.into_iter().chain(BREEDS.iter().map(|breed| breed.class));
    let level = classes
        .fold(Level::new(map).with_fixtures(WALLS), |level, class| level.replacing_class(class, populate));
    level.spawn(scene)?;
    scene.spawn(AmbientLight::new(light));
    scene.resources.insert(FlowField::new(Pathfinder::new()).within(SCENT));
    Ok(bounds)
}

/// Puts on `node` what the class of a map's object stands for.
pub(crate) fn populate(scene: &mut Scene, node: NodeId, object: &MapObject) -> GameResult {
    match object.class.as_str() {
        "Torch" => Torch::attach(scene, node),
        "Keeper" => Feature::Keeper.attach(scene, node),
        "Stairs" => Feature::Stairs.attach(scene, node),
        "Gate" => Feature::Gate.attach(scene, node),
        "Chest" => {
            let item = Item::named(&object.name).ok_or("a chest must have the name of an item")?;
            Feature::Chest(item).attach(scene, node);
        }
        class => {
            let breed =
                BREEDS.iter().find(|breed| breed.class == class).ok_or("no monster has this class")?;
            let monster = Monster::new(breed, scene.resource::<Art>());
            scene.attach(node, monster);
            body::embody(scene, node);
        }
    }
    Ok(())
}

/// Leads the monsters of a floor to its heroes. One search serves them all.
pub(crate) fn spread_scent(scene: &mut Scene) {
    let Some(mut field) = scene.resources.remove::<FlowField>() else { return };
    let heroes = scene.iter::<Hero>().filter(|(_, hero)| hero.is_standing());
    field.update(scene, heroes.filter_map(|(hero, _)| Some(scene.node(hero)?.world_position())));
    scene.resources.insert(field);
}

/// Where a player's hero is.
#[derive(Clone, Copy)]
pub(crate) struct Whereabouts<'a> {
    pub(crate) floor: usize,
    pub(crate) scene: &'a Scene,
    pub(crate) handle: Handle<Hero>,
    pub(crate) hero: &'a Hero,
    pub(crate) position: Vec2,
}

pub(crate) fn find_hero(game: &Game, seat: usize) -> Option<Whereabouts<'_>> {
    FLOORS.into_iter().enumerate().find_map(|(floor, name)| {
        let scene = game.scene_named(name)?;
        let (handle, hero) = scene.iter::<Hero>().find(|(_, hero)| hero.seat == seat)?;
        Some(Whereabouts { floor, scene, handle, hero, position: scene.node(handle)?.world_position() })
    })
}

pub(crate) fn hero_mut(game: &mut Game, seat: usize) -> Option<&mut Hero> {
    game.scenes_mut().flat_map(Scene::iter_mut::<Hero>).map(|(_, hero)| hero).find(|hero| hero.seat == seat)
}

/// Returns the point at which heroes enter a floor.
pub(crate) fn entrance(scene: &Scene) -> Vec2 {
    scene.named("start").map_or(Vec2::ZERO, Node::world_position)
}
