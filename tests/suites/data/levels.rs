//! A level is saved as its differences from the map.

use super::*;

const MAP: &str = r#"<map width="3" height="2" tilewidth="4" tileheight="4">
<tileset firstgid="1" source="set.tsx"/>
<layer id="1" name="Ground" width="3" height="2"><data encoding="csv">1,2,1,2,2,2</data></layer>
<imagelayer id="5" name="Sky" repeatx="1"><image source="art.png"/></imagelayer>
<group id="2" name="Group"><objectgroup id="3" name="Things">
  <object id="1" name="coin" gid="1" x="0" y="4" width="4" height="4"/>
  <object id="2" name="crate" gid="2" x="8" y="4" width="4" height="4"/>
  <object id="3" name="gem" gid="1" x="16" y="4" width="4" height="4"/>
  <object id="4" name="wall" x="20" y="0" width="4" height="8"/>
  <object id="5" name="sign" x="0" y="20" width="80" height="20"><text>Hello</text></object>
  <object id="6" name="boss" type="Tank" x="40" y="0"><properties><property name="Turret.stats.range" type="float" value="9"/></properties></object>
</objectgroup></group>
</map>"#;

fn map_folder() -> Folder {
    let folder = files::furnished_folder();
    folder.write("level.tmx", MAP);
    folder
}

fn level(folder: &Folder) -> Studio<'_> {
    let mut studio = Studio::new(folder);
    let map = studio.test.game().assets.load("level.tmx").unwrap();
    let level = Level::new(map).with_fixtures(Layers::only(2)).with_prefab("Tank", studio.prefab("tank.ron"));
    let level = level.spawn(studio.scene()).unwrap();
    studio.scene().node_mut(level).unwrap().set_name("level");
    studio.run(1);
    studio
}

fn named(studio: &Studio, name: &str) -> NodeId {
    studio
        .test
        .game()
        .scene
        .named(name)
        .unwrap_or_else(|| panic!("no {name} in\n{}", studio.test.game().scene))
        .id()
}

fn tiles<'a>(studio: &'a mut Studio) -> Option<&'a mut TileMap> {
    studio.scene().iter_mut::<TileMap>().next().map(|(_, tiles)| tiles)
}

/// Every node and property, but for the nodes of tiles' fixtures, whose order follows the edits.
fn outline(studio: &Studio) -> Vec<String> {
    let scene = &studio.test.game().scene;
    let nodes = scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants()));
    let (nodes, cells): (Vec<_>, Vec<_>) =
        nodes.partition(|node| node.is_saved() || node.is_visible() || !node.name().is_empty());
    let value = |node: Node, path: &str| match scene.property(node.id(), path).unwrap() {
        Value::Node(other) => scene.node(other).unwrap().path(),
        Value::Object(other) => scene.node(other).unwrap().path(),
        other => other.to_string(),
    };
    let lines = |node: Node| {
        Vec::from_iter(
            scene
                .properties(node.id())
                .iter()
                .map(|path| format!("{} {path} {}", node.path(), value(node, path))),
        )
    };
    nodes.into_iter().flat_map(lines).chain([format!("{} solid cells", cells.len())]).collect()
}

#[track_caller]
fn assert_same(one: &mut Studio, other: &mut Studio, text: &str) {
    let own = outline(one);
    let theirs = outline(other);
    assert_eq!(own.iter().zip(&theirs).find(|(own, theirs)| own != theirs), None, "{text}");
    assert_eq!(own.len(), theirs.len(), "{text}");
    assert!(one.test.draw().unwrap() == other.test.draw().unwrap(), "{text}");
}

fn change_at_random(studio: &mut Studio, rng: &mut Rng) {
    let cell = ivec2(rng.index(5) as i32 - 1, rng.index(3) as i32);
    let tile = rng.chance(0.6).then(|| Tile::new(rng.index(2) as u32).with_flip_x(rng.chance(0.5)));
    tiles(studio).filter(|_| rng.chance(0.4)).map(|tiles| tiles.set(cell, tile));

    let level = named(studio, "level");
    let scene = studio.scene();
    let nodes =
        scene.node(level).unwrap().descendants().filter(|node| node.is_saved() || !node.name().is_empty());
    let nodes = Vec::from_iter(nodes.map(|node| node.id()).chain([level]));
    let [node, other] = [(); 2].map(|()| nodes[rng.index(nodes.len())]);
    let object = scene.node(node).unwrap().objects().find(|&it| scene.downcast::<Instance>(it).is_none());
    match rng.index(10) {
        _ if node == level => {
            _ = scene.spawn_under(level, Vec2::ONE, Light::new(LightStyle::point(9.0, Color::RED)))
        }
        0 => _ = scene.destroy(node),
        1 => _ = scene.node_mut(node).unwrap().translate(rng.direction()).set_z(2),
        2 => _ = scene.spawn_under(node, Vec2::ONE, Sprite::new(scene.assets().load("art.png").unwrap())),
        3 => _ = scene.attach(node, Turret { target: other, ..Turret::default() }),
        4 => _ = scene.spawn(Turret { target: node, ..Turret::default() }),
        5 => _ = scene.set_parent(node, other, Keep::Local),
        6 => _ = scene.reorder(node, rng.index(3)),
        7 => _ = object.map(|object| scene.detach(object)),
        8 => _ = scene.tween(node, "position.x", 50.0, 1.0),
        _ => {
            for path in ["TileSprite.tint", "TileMap.tint", "Backdrop.tint", "Sprite.tint", "Label.color"] {
                scene.set_property(node, path, Color::RED).ok();
            }
            scene.set_property(node, "Fixture.is_sensor", true).ok();
        }
    }
}

#[test]
fn random_changes_come_back_and_play_on_through_several_saves() {
    let folder = map_folder();
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut first = level(&folder);
        for _ in 0..3 {
            (0..1 + rng.index(5)).for_each(|_| change_at_random(&mut first, &mut rng));
            first.run(2);
            let text = first.save("save.ron");
            let mut second = Studio::loaded(&folder, "save.ron");
            for studio in [&mut first, &mut second] {
                studio.run(3);
            }
            assert_same(&mut first, &mut second, &format!("seed {seed}: {text}"));
            first = second;
        }
    }
}

#[test]
fn an_untouched_level_saves_nothing_of_its_map() {
    let text = level(&map_folder()).save("save.ron");
    assert!(!text.contains("Saved") && text.matches("children").count() == 1, "{text}");
}

#[test]
fn what_the_game_has_not_changed_follows_a_new_version_of_the_map() {
    let folder = map_folder();
    let mut first = level(&folder);
    let [coin, crate_, wall, boss] = ["coin", "crate", "wall", "boss"].map(|name| named(&first, name));
    first.scene().destroy(coin);
    first.set(crate_, "TileSprite.tint", Color::RED);
    first.set(boss, "Turret.motto", "Charge");
    first.scene().spawn_under(wall, Vec2::ZERO, Turret::default());
    tiles(&mut first).unwrap().set(ivec2(0, 0), None);
    let text = first.save("save.ron");
    assert!(!text.contains("tileset:") && !text.contains("gem"), "{text}");

    let edits = [
        ("1,2,1,2", "2,2,2,2"),
        ("\"Ground\"", "\"Floor\""),
        ("x=\"8\"", "x=\"12\""),
        ("x=\"40\"", "x=\"44\""),
        ("value=\"9\"", "value=\"7\""),
        ("id=\"4\"", "id=\"40\""),
    ];
    folder.write("level.tmx", edits.iter().fold(MAP.to_owned(), |map, (old, new)| map.replace(old, new)));
    let mut second = Studio::loaded(&folder, "save.ron");
    second.run(1);
    let [crate_, boss] = ["crate", "boss"].map(|name| named(&second, name));
    assert!(second.scene().named("coin").is_none() && second.scene().named("Floor").is_some());
    assert_eq!([0, 2].map(|x| tiles(&mut second).unwrap().get(ivec2(x, 0))), [None, Some(Tile::new(1))]);
    assert_eq!((second.get(crate_, "position.x"), second.get(crate_, "TileSprite.tint")), (12.0, Color::RED));
    assert_eq!([second.get::<f32>(boss, "position.x"), second.get(boss, "Turret.stats.range")], [44.0, 7.0]);
    assert_eq!(second.get::<String>(boss, "Turret.motto"), "Charge");
    assert_eq!(second.scene().iter::<Turret>().count(), 2, "what was under a lost object stays");
}

#[test]
fn changes_hold_in_a_clone_and_in_an_instance_of_the_saved_scene() {
    let folder = map_folder();
    let mut first = level(&folder);
    let coin = named(&first, "coin");
    first.scene().destroy(coin);
    tiles(&mut first).unwrap().set(ivec2(0, 0), None);
    first.save("one.ron");

    let mut second = Studio::new(&folder);
    second.instantiate("one.ron");
    second.run(1);
    let gem = named(&second, "gem");
    second.scene().destroy(gem);
    tiles(&mut second).unwrap().set(ivec2(1, 0), None);
    assert!(!second.save("two.ron").contains("tileset:"));

    let mut third = Studio::loaded(&folder, "two.ron");
    third.run(1);
    let original = named(&third, "level");
    third.scene().clone_node(original).unwrap();
    third.scene().destroy(original);
    third.run(1);
    assert_eq!(
        ["coin", "gem", "crate"].map(|name| third.scene().named(name).is_some()),
        [false, false, true]
    );
    assert_eq!(
        [0, 1, 2].map(|x| tiles(&mut third).unwrap().get(ivec2(x, 0)).is_some()),
        [false, false, true]
    );
}

#[test]
fn a_player_on_a_layer_outlasts_a_reload_of_the_map() {
    let folder = map_folder();
    let mut studio = level(&folder);
    let layer = named(&studio, "Things");
    let player = studio.scene().spawn_node_under(layer, Vec2::ONE).unwrap();
    studio.rewrite("level.tmx", &MAP.replace("Things", "Props"));
    assert_eq!(studio.scene().node(player).unwrap().parent().unwrap().name(), "Props");
}

#[test]
fn a_changed_tile_stays_the_same_tile_when_an_earlier_tileset_grows() {
    let folder = map_folder();
    let write_map = |first_tile_width: u32| {
        let sets = format!(
            "<tileset firstgid='1' name='a' tilewidth='{first_tile_width}' tileheight='4'><image source='art.png'/></tileset>
             <tileset firstgid='101' name='b' tilewidth='4' tileheight='4'><image source='art.png'/></tileset>"
        );
        folder.write(
            "level.tmx",
            MAP.replace(r#"<tileset firstgid="1" source="set.tsx"/>"#, &sets).replace("1,2,1,", "1,104,1,"),
        );
    };
    write_map(4);
    let mut first = level(&folder);
    let tile = tiles(&mut first).unwrap().get(ivec2(1, 0)).unwrap();
    tiles(&mut first).unwrap().set(IVec2::ZERO, tile.with_flip_x(true));
    let coin = named(&first, "coin");
    first.set(coin, "TileSprite.tile", fanlight::Reflect::to_value(&tile));
    first.save("save.ron");

    write_map(2);
    let mut second = Studio::loaded(&folder, "save.ron");
    second.run(1);
    let moved = tiles(&mut second).unwrap().get(ivec2(1, 0)).unwrap();
    assert_ne!(moved, tile);
    assert_eq!(tiles(&mut second).unwrap().get(IVec2::ZERO), Some(moved.with_flip_x(true)));
    assert_eq!(second.scene().named("coin").unwrap().get::<fanlight::TileSprite>().unwrap().tile, moved);
}

#[test]
fn a_save_is_refused_while_it_would_leave_out_the_nodes_on_a_level_s_layers() {
    let folder = map_folder();
    let mut studio = level(&folder);
    let [root, ground] = ["level", "Ground"].map(|name| named(&studio, name));
    let hero = studio.scene().spawn_node(Vec2::ZERO);
    studio.scene().node_mut(hero).unwrap().set_name("hero");
    studio.scene().set_parent(hero, ground, Keep::Local).unwrap();
    studio.set(root, "Level.has_parallax", false);
    let error = studio.scene().save(folder.path("save.ron")).unwrap_err().to_string();
    assert!(error.contains("it has not had a tick"), "{error}");
    studio.run(1);
    assert!(studio.save("save.ron").contains("hero"));
}
