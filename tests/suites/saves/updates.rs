//! Saves that an older version of a game has written.

use std::fs;

use fanlight::{AssetSource, prelude::*, testing::Headless};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
struct OldHero {
    health: u8,
    motto: String,
    rival: NodeId,
}

impl Component for OldHero {}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hero {
    rival: NodeId,
    health: u32,
    #[serde(default)]
    mana: u32,
}

impl Component for Hero {}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Pet;

impl Component for Pet {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weather(String);

const JUMP: Button = Button::new("Jump");

fn old_save() -> Vec<u8> {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.saves(1).object::<OldHero, _>("Hero").object::<Pet, _>("Pet").resource::<u32>("Score");
    let rival = game.scene.spawn_node(Vec2::X * 7.0);
    game.scene.spawn(OldHero { health: 3, motto: "Onward".into(), rival });
    game.scene.spawn(Pet);
    game.resources.insert(12_u32);

    game.players.declare(JUMP);
    game.players.add_bot();
    game.players.pilot(0).unwrap().set_button(JUMP, true);
    game.export_game().unwrap()
}

#[test]
fn fields_types_resources_and_actions_can_come_and_go() {
    let mut test = Headless::default();
    let game = test.game_mut();
    game.saves(2).object::<Hero, _>("Hero").resource::<u32>("Points").resource::<u32>("Score");
    game.saves(2).resource::<Weather>("Weather");
    game.resources.insert(Weather("fair".into()));
    game.furnish_scenes(|scene| _ = scene.resources.insert(Weather("wet".into())));
    game.players.declare(Button::new("Duck"));
    assert_eq!(game.import_game(&old_save()).unwrap_err().cause, "the game has no type `Pet`");

    game.saves(2).discard("Pet").after_load(|game, version| *game.resource_mut::<u32>() += 100 * version);
    test.run(1).unwrap();
    test.game_mut().resources.insert(Weather("that of another slot".into()));
    test.game_mut().import_game(&old_save()).unwrap();
    test.run(1).unwrap();

    let game = test.game();
    let (_, hero) = game.scene.iter::<Hero>().next().unwrap();
    assert_eq!((hero.health, hero.mana, game.scene.node(hero.rival).unwrap().position().x), (3, 0, 7.0));
    assert_eq!((game.scene.roots().count(), *game.resource::<u32>()), (2, 112));
    assert_eq!([&game.resource::<Weather>().0, &game.scene.resource::<Weather>().0], ["fair", "wet"]);
    assert!(game.players.get(0).is_down(JUMP) && !game.players.get(0).is_down(Button::new("Duck")));
}

#[test]
fn a_value_goes_through_each_migration_from_its_own_version_on() {
    let open = || {
        let mut test = Headless::default();
        let mut saves = test.game_mut().saves(3);
        saves
            .object::<Hero, _>("Hero")
            .discard("Pet")
            .resource::<Weather>("Sky")
            .resource::<Weather>("Score");
        saves.migrate("Hero", 1, |old: OldHero| Hero {
            rival: old.rival,
            health: 10,
            mana: old.motto.len() as u32,
        });
        saves.migrate("Score", 1, |score: u32| vec![score, 1]);
        test
    };
    let mut test = open();
    assert!(
        test.game_mut()
            .import_game(&old_save())
            .unwrap_err()
            .cause
            .contains("in `Score`, a migration returns")
    );

    let game = test.game_mut();
    game.saves(3).migrate("Sky", 2, |scores: Vec<u32>| Weather(format!("{scores:?}")));
    game.import_game(&old_save()).unwrap();
    let newer = game.export_game().unwrap();
    game.import_game(&newer).unwrap();

    let (_, hero) = game.scene.iter::<Hero>().next().unwrap();
    assert_eq!((hero.mana, game.scene.node(hero.rival).unwrap().position().x), (6, 7.0));
    assert_eq!(game.resource::<Weather>().0, "[12, 1]");
}

#[test]
fn a_game_that_has_moved_shows_its_new_art_and_keeps_its_instances_and_its_edits() {
    let install = |color: Color, nodes: &str| {
        let folder = tempfile::tempdir().unwrap();
        let image = Image::from_fn(uvec2(2, 2), |_, _| color).unwrap();
        ["a.png", "b.png"].iter().for_each(|name| image.save_png(folder.path().join(name)).unwrap());

        let mut test = Headless::default();
        let game = test.game_mut();
        game.saves(1);
        game.assets.mount(AssetSource::folder(folder.path()));
        for name in nodes.split(' ') {
            let sprite = game.scene.spawn(Sprite::new(game.assets.load("a.png").unwrap()));
            game.scene.node_mut(sprite).unwrap().set_name(name);
        }
        game.scene.save(folder.path().join("cart.ron")).unwrap();
        game.scene = game.new_scene();
        (folder, test)
    };

    let (_old_folder, mut old) = install(Color::RED, "wheel flag");
    let game = old.game_mut();
    let cart = game.scene.instantiate(&game.assets.load("cart.ron").unwrap());
    game.scene.set_property(cart, "wheel:rotation", 0.0).unwrap();
    let mut edited: Texture = game.assets.load("b.png").unwrap();
    edited.replace(Image::from_fn(uvec2(1, 1), |_, _| Color::WHITE).unwrap());
    game.scene.spawn(Sprite::new(edited));
    let bytes = game.export_game().unwrap();

    let (new_folder, mut new) = install(Color::BLUE, "horn wheel");
    let game = new.game_mut();
    game.import_game(&bytes).unwrap();
    let colors = game.scene.iter::<Sprite>().map(|(_, sprite)| sprite.texture.image().pixels()[0]);
    assert_eq!(Vec::from_iter(colors), [Color::BLUE, Color::BLUE, Color::WHITE]);
    let cart = game.scene.roots().next().unwrap().id();
    assert!(game.scene.is_overridden(cart, "wheel:rotation").unwrap());
    assert!(!game.scene.is_overridden(cart, "wheel:Sprite.texture").unwrap());

    let (folder, mut broken) = install(Color::BLUE, "wheel");
    broken.game_mut().assets.mount(AssetSource::folder(new_folder.path().join("none")));
    fs::remove_file(folder.path().join("cart.ron")).unwrap();
    assert!(broken.game_mut().import_game(&bytes).unwrap_err().cause.contains("cart.ron"));
}
