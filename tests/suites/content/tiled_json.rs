//! Tiled's JSON and its worlds. The corpus suite compares Tiled's own exports.

use fanlight::{LayerContent, MapWorld, prelude::*};
use serde_json::{Value, json};

use super::{Folder, RELOAD_TICKS};

const TMX: &str = r##"<map width="2" height="1" tilewidth="8" tileheight="8" class="Cave" backgroundcolor="#102030">
 <properties><property name="music" type="file" value="a.ogg"/><property name="depth" type="int" value="1000000"/></properties>
 <tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="tiles.png"/><tileoffset x="1" y="2"/>
  <tile id="1" type="Rock"><properties><property name="hard" type="bool" value="true"/></properties>
   <animation><frame tileid="0" duration="50"/></animation><objectgroup><object id="1" width="8" height="4"/></objectgroup></tile>
 </tileset>
 <group id="3" name="all" offsetx="2.5">
  <layer id="1" name="ground" width="2" height="1"><data encoding="csv">2,2147483649</data></layer>
  <imagelayer id="4" name="sky" repeatx="1" visible="0"><image source="tiles.png"/></imagelayer>
 </group>
 <objectgroup id="2" name="things">
  <object id="1" name="a &quot;é&quot;" x="1" y="1"><polygon points="0,0 4,0.5 0,4"/></object>
  <object id="2" template="chest.tx" x="3" y="2"/>
  <object id="3" y="3" width="40" height="9"><text wrap="1" halign="center">two&#10;lines</text></object>
  <object id="4" y="4" width="4" height="2"><ellipse/></object>
 </objectgroup>
</map>"##;
const TEMPLATE: &str = r#"<template><object type="Chest" width="5" height="6"/></template>"#;

fn map() -> Value {
    let tile = json!({
        "id": 1, "type": "Rock", "properties": [{"name": "hard", "type": "bool", "value": true}],
        "animation": [{"tileid": 0, "duration": 50}], "objectgroup": {"objects": [{"id": 1, "width": 8, "height": 4}]},
    });
    let layers = json!([
        {"type": "tilelayer", "id": 1, "name": "ground", "width": 2, "height": 1, "data": [2, 2_147_483_649_u32]},
        {"type": "imagelayer", "id": 4, "name": "sky", "repeatx": true, "visible": false, "image": "tiles.png"},
    ]);
    let objects = json!([
        {"id": 1, "name": "a \"é\"", "x": 1, "y": 1, "polygon": [{"x": 0, "y": 0}, {"x": 4, "y": 0.5}, {"x": 0, "y": 4}]},
        {"id": 2, "template": "chest.tj", "x": 3, "y": 2},
        {"id": 3, "y": 3, "width": 40, "height": 9, "text": {"text": "two\nlines", "wrap": true, "halign": "center"}},
        {"id": 4, "y": 4, "width": 4, "height": 2, "ellipse": true},
    ]);
    json!({
        "type": "map", "width": 2.0, "height": 1, "tilewidth": 8, "tileheight": 8, "class": "Cave", "backgroundcolor": "#102030",
        "properties": [{"name": "music", "type": "file", "value": "a.ogg"}, {"name": "depth", "type": "int", "value": 1e6}],
        "tilesets": [{
            "firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "image": "tiles.png", "tileoffset": {"x": 1, "y": 2}, "tiles": [tile],
        }],
        "layers": [
            {"type": "group", "id": 3, "name": "all", "offsetx": 2.5, "layers": layers},
            {"type": "objectgroup", "id": 2, "name": "things", "objects": objects},
        ],
    })
}

fn folder() -> Folder {
    let folder = Folder::new();
    let template = json!({"type": "template", "object": {"type": "Chest", "width": 5, "height": 6}});
    folder
        .noise("tiles.png", 16, 8)
        .write("a.tmx", TMX)
        .write("chest.tx", TEMPLATE)
        .write("chest.tj", template.to_string());
    folder
}

#[test]
fn a_json_map_is_the_same_as_its_tmx_in_new_and_old_forms() {
    let folder = folder();
    let mut external = map();
    let mut tileset = external["tilesets"][0].take();
    tileset["type"] = "tileset".into();
    external["tilesets"][0] = json!({"firstgid": 1, "source": "t.tsj"});
    let ground = &mut external["layers"][0]["layers"][0];
    ground["data"] = "AgAAAAEAAIA=".into();
    ground["encoding"] = "base64".into();
    folder.write("t.tsj", tileset.to_string());

    let mut old = map();
    old["properties"] = json!({"music": "a.ogg", "depth": 1_000_000});
    old["propertytypes"] = json!({"music": "file"});
    let mut tile = old["tilesets"][0]["tiles"][0].take();
    tile.as_object_mut().unwrap().retain(|key, _| key != "id" && key != "properties");
    old["tilesets"][0]["tiles"] = json!({"1": tile});
    old["tilesets"][0]["tileproperties"] = json!({"1": {"hard": true}});

    let expected: Asset<Map> = folder.load("a.tmx").unwrap();
    for form in [map(), external, old] {
        let loaded: Asset<Map> = folder
            .write("a.json", format!("{form:#}"))
            .load("a.json")
            .unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(*loaded, *expected);
    }
    assert_eq!(*folder.load::<Asset<Tileset>>("t.tsj").unwrap(), expected.tileset);
}

#[test]
fn a_bad_json_map_is_refused_with_its_line_and_other_json_is_told_what_it_is() {
    let folder = folder();
    let start = "{\"width\": 1, \"height\": 1, \"tilewidth\": 8, \"tileheight\": 8,\n\"layers\": [\n";
    let ldtk = r#"{"__header__": {"app": "LDtk"}, "jsonVersion": "1.5.3", "levels": []}"#;
    let deep = format!("{start}{}{}]}}", r#"{"type": "group", "layers": ["#.repeat(99), "]}".repeat(99));
    for (text, expected) in [
        (
            format!("{start}{{\"type\": \"tilelayer\", \"width\": 1, \"height\": 1, \"data\": [0, 0]}}]}}"),
            "line 3: the layer has more than its 1",
        ),
        (format!("{start}7]}}"), "line 3: expected an object in `{ }`, but found 7"),
        (start.into(), "line 3: it is not whole, well-formed JSON"),
        (deep, "64 deep"),
        (ldtk.into(), "it is an LDtk file, and LDtk's format is not supported"),
        (r#"{"maps": []}"#.into(), "Load it as an `Asset<MapWorld>`"),
        (r#"{"frames": []}"#.into(), "it is JSON, but not a Tiled map"),
    ] {
        let error = folder.write("a.json", text).error::<Asset<Map>>("a.json");
        assert!(error.contains(expected), "{error}");
    }
    assert!(folder.write("a.json", ldtk).error::<Asset<SpriteSheet>>("a.json").contains("LDtk"));
}

#[test]
fn a_world_places_the_maps_that_it_lists_and_those_that_match_its_patterns() {
    let folder = folder();
    let pattern = json!({"regexp": "cave_(-?\\d+)_(-?\\d+)\\.tmx", "multiplierX": 16, "multiplierY": 8, "offsetY": 100});
    let world = json!({"maps": [{"fileName": "../a.tmx", "x": -16, "y": 4, "width": 16, "height": 8}], "patterns": [pattern]});
    folder.write("w/all.world", world.to_string()).write("w/cave_2_-1.tmx", "").write("w/notes.txt", "");

    let world: Asset<MapWorld> = folder.load("w/all.world").unwrap();
    let places = Vec::from_iter(world.maps.iter().map(|map| (&*map.name, map.area)));
    assert_eq!(
        places,
        [("a.tmx", Rect::new(-16.0, 4.0, 16.0, 8.0)), ("w/cave_2_-1.tmx", Rect::new(32.0, 92.0, 16.0, 8.0))]
    );

    let mut test = folder.game();
    let game = test.game_mut();
    let level =
        Level::new(game.assets.load("a.tmx").unwrap()).spawn_at(&mut game.scene, places[0].1.min).unwrap();
    assert_eq!(
        game.scene.node(level).unwrap().find("all/ground").unwrap().world_position(),
        vec2(-13.5, 4.0)
    );

    let error = folder
        .write("b.world", r#"{"patterns": [{"regexp": "a(\\d+)"}]}"#)
        .error::<Asset<MapWorld>>("b.world");
    assert!(error.contains("must capture two numbers"), "{error}");
}

#[test]
fn a_map_reloads_when_its_image_grows() {
    let folder = folder();
    let mut test = folder.game();
    let mut map: Asset<Map> = test.game().assets.load("a.tmx").unwrap();
    for rows in 2..5 {
        folder.noise("tiles.png", 16, 8 * rows);
        test.run(RELOAD_TICKS + u64::from(rows) * 4).unwrap();
        assert!(map.refresh());
        assert_eq!(map.tileset.iter().count(), 2 * rows as usize);
    }
    assert!(matches!(map.layer("sky").unwrap().content, LayerContent::Image(Some(_))));
}
