use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use fanlight::{CustomProperty, LayerContent, MapShape, TileSprite, prelude::*};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};

use super::{Folder, RELOAD_TICKS};
use crate::support::{noise, warnings_about};

const TILESET: &str =
    r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="tiles.png"/></tileset>"#;

fn map(content: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map width=\"3\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n{content}\n</map>\n"
    )
}

fn layer(data: &str) -> String {
    format!(r#"{TILESET}<layer name="ground" width="3" height="2">{data}</layer>"#)
}

fn csv(numbers: &str) -> String {
    map(&layer(&format!(r#"<data encoding="csv">{numbers}</data>"#)))
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.noise("tiles.png", 32, 16);
    folder
}

fn load(folder: &Folder, text: &str) -> Asset<Map> {
    folder.write("a.tmx", text).load("a.tmx").unwrap_or_else(|error| panic!("{error}"))
}

fn tiles(map: &Map) -> &TileMap {
    let LayerContent::Tiles(tiles) = &map.layer("ground").unwrap().content else { panic!() };
    tiles
}

#[test]
fn every_encoding_and_compression_gives_the_same_map() {
    let numbers = [1, 0, 8 | 1 << 31, 2 | 1 << 30, 3 | 3 << 28, 1_u32 << 31];
    let folder = folder();
    let bytes = numbers.map(u32::to_le_bytes).concat();
    let expected = load(&folder, &csv(&numbers.map(|number| number.to_string()).join(",\n")));
    let flipped = [
        Tile::new(7).with_flip_x(true),
        Tile::new(1).with_flip_y(true),
        Tile::new(2).with_flip_diagonal(true).with_turn_120(true),
    ];
    assert_eq!(
        tiles(&expected).tiles_in(Rect::EVERYTHING),
        [((0, 0), Tile::new(0)), ((2, 0), flipped[0]), ((0, 1), flipped[1]), ((1, 1), flipped[2])]
            .map(|(cell, tile)| (cell.into(), tile))
    );

    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    // A frame of one raw block.
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0x20, 24, 24 << 3 | 1, 0, 0], &bytes[..]].concat();
    let packed =
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)];
    let base64 = packed.map(|(name, bytes)| {
        format!("<data encoding='base64' compression='{name}'>\n  {}\n</data>", BASE64_STANDARD.encode(bytes))
    });
    let xml = numbers
        .map(|number| if number == 0 { "<tile/>".into() } else { format!("<tile gid='{number}'/>") })
        .concat();
    for data in base64.into_iter().chain([format!("<data>{xml}</data>")]) {
        assert_eq!(*load(&folder, &map(&layer(&data))), *expected, "{data}");
    }
}

#[test]
fn a_map_loads_the_same_as_people_really_save_it() {
    let text = |path: &str| {
        map(&format!(
            "<properties><property name='motto'>one\ntwo</property></properties>\n<tileset firstgid='1' source='{path}'/>\n\
             <layer name='ground' width='3' height='2'><data encoding='csv'>\n1,2,3,\n4,5,6\n</data></layer>"
        ))
    };
    let tileset =
        |path: &str| format!("<tileset tilewidth='8' tileheight='8'>\n<image source='{path}'/>\n</tileset>");
    let folder = folder();
    let expected = load(folder.write("t.tsx", tileset("tiles.png")), &text("t.tsx"));
    assert_eq!(expected.properties.text("motto"), Some("one\ntwo"));

    folder.noise("Mes images/for\u{ea}t & co.PNG", 32, 16);
    folder.write(
        "sets/\u{c9}t\u{e9}.TSX",
        format!("\u{feff}{}", tileset("..\\mes images\\fore\u{302}t &amp; co.png").replace('\n', "\r\n")),
    );
    let plain = text("..\\sets\\\u{c9}t\u{e9}.TSX");
    let forms: [Vec<u8>; 7] = [
        plain.clone().into(),
        plain.replace('\n', "\r\n").into(),
        plain.replace('\n', "\r").into(),
        format!("\u{feff}{plain}").into(),
        format!("\n\n{plain}\n\n").into(),
        plain
            .replace("<map ", "<!DOCTYPE map SYSTEM 'map.dtd'><!-- <a> --><map ")
            .replace("4,5", "<!-- row -->4, 5")
            .into(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for bytes in forms {
        assert_eq!(
            *folder.write("maps/Niveau un.TMX", bytes).load::<Asset<Map>>("maps/Niveau un.TMX").unwrap(),
            *expected
        );
    }
}

#[test]
fn tilesets_of_every_kind_are_numbered_one_after_another() {
    let folder = folder();
    let embedded =
        BASE64_STANDARD.encode(std::fs::read(folder.noise("one.png", 5, 7).path("one.png")).unwrap());
    let key = format!("{:06x}", u32::from_be_bytes(noise(3, 1).to_array()) >> 8);
    let map = load(&folder, &map(&format!(
        "<tileset firstgid='1' tilewidth='8' tileheight='6' margin='1' spacing='2'><image source='tiles.png' trans='{key}'/></tileset>
         <tileset firstgid='900' tilewidth='9' tileheight='9' tilerendersize='grid'><tileoffset x='2' y='-3'/>
           <tile id='4' x='8' y='2' width='3' height='4' type='rock'><image source='tiles.png'/>
             <animation><frame tileid='10' duration='250'/></animation>
             <objectgroup><object x='1' y='1' width='2' height='2'><ellipse/></object></objectgroup></tile>
           <tile id='10'><image format='png'><data encoding='base64'>{embedded}</data></image></tile></tileset>
         <layer name='ground' width='3' height='2'><data encoding='csv'>6,904,910,0,0,0</data></layer>"
    )));
    let [sheet, rock, whole] = [0, 1, 2].map(|x| tiles(&map).kind(ivec2(x, 0)).unwrap());
    assert_eq!(
        [sheet.source, rock.source, whole.source],
        [PixelRect::new(21, 9, 8, 6), PixelRect::new(8, 2, 3, 4), PixelRect::new(0, 0, 5, 7)]
    );
    assert_eq!([3, 4].map(|x| sheet.texture.image().pixel(x, 1)), [Color::TRANSPARENT, noise(4, 1)]);
    assert_eq!(
        (&*rock.class, rock.offset, rock.fills_cell, &rock.frames[..]),
        ("rock", vec2(2.0, -3.0), true, &[(16, 0.25)][..])
    );
    assert_eq!(rock.shapes[0].shape, MapShape::Ellipse(Rect::new(0.0, 0.0, 2.0, 2.0)));
}

#[test]
fn an_object_has_its_own_values_over_its_templates_over_its_tiles() {
    let folder = folder();
    folder.write("set/t.tsx", "<tileset tilewidth='8' tileheight='8' objectalignment='center'><image source='../tiles.png'/>
        <tile id='2' class='Chest'><properties><property name='a' value='tile'/><property name='b' value='tile'/>
        <property name='loot' type='file' value='gold.txt'/></properties></tile></tileset>");
    folder.write("set/chest.tx", "<template><tileset firstgid='7' source='t.tsx'/><object name='chest' gid='9' width='16' height='12' rotation='90'>
        <properties><property name='b' value='template'/><property name='lock' type='class' propertytype='Lock'><properties>
        <property name='pins' type='int' value='3'/><property name='rusty' type='bool' value='true'/></properties></property></properties></object></template>");
    let map = load(&folder, &map(&format!("{TILESET}<objectgroup><object id='5' template='set/chest.tx' x='4' y='30' width='20'><properties>
        <property name='lock' type='class' propertytype='Lock'><properties><property name='pins' type='int' value='5'/></properties></property>
        <property name='code' value='007'/><property name='glow' type='color' value='#80ff0000'/><property name='mass' type='float' value='2'/>
        <property name='also' type='list'><item type='object' value='6'/></property></properties></object>
        <object id='6' x='1' y='2'><polyline points='0,0 3,-4.5'/></object></objectgroup>")));

    let [line, chest] = Vec::from_iter(map.objects())[..] else { panic!() };
    assert_eq!(line.shape, MapShape::Polyline(vec![Vec2::ZERO, vec2(3.0, -4.5)]));
    assert_eq!((chest.id, &*chest.name, &*chest.class), (5, "chest", "Chest"));
    assert_eq!(chest.transform, Transform::at(vec2(4.0, 30.0)).with_rotation(90_f32.to_radians()));
    assert_eq!(chest.shape, MapShape::Tile(Tile::new(10), Rect::new(-10.0, -6.0, 20.0, 12.0)));
    let properties = &chest.properties;
    assert_eq!(
        ["a", "b", "loot", "code"].map(|name| properties.text(name).unwrap()),
        ["tile", "template", "set/gold.txt", "007"]
    );
    assert_eq!(
        (properties.color("glow"), properties.float("mass"), properties.int("code")),
        (Some(Color::RED.faded(0.5)), Some(2.0), None)
    );
    assert_eq!(properties.get("also"), Some(&CustomProperty::List(vec![CustomProperty::Object(6)])));
    let Some(CustomProperty::Class(_, lock)) = properties.get("lock") else { panic!() };
    assert_eq!((lock.int("pins"), lock.bool("rusty")), (Some(5), Some(true)));
}

#[test]
fn tiles_that_a_tileset_has_lost_are_left_out_with_one_warning() {
    warnings_about("");
    let frames = "<tile id='0'><animation><frame tileid='1' duration='5'/><frame tileid='8' duration='5'/></animation></tile>";
    let text = csv("1,9,0,0,0,70")
        .replace("</tileset>", &format!("{frames}</tileset><objectgroup><object gid='9'/></objectgroup>"));
    let map: Asset<Map> = folder().write("shrunk.tmx", text).load("shrunk.tmx").unwrap();
    assert_eq!(tiles(&map).tiles_in(Rect::EVERYTHING), [(IVec2::ZERO, Tile::new(0))]);
    assert_eq!(
        (&map.tileset.get(0).unwrap().frames[..], &map.objects().next().unwrap().shape),
        (&[(1, 0.005)][..], &MapShape::Point)
    );
    assert_eq!(warnings_about("shrunk.tmx uses tile 8").len(), 1);
}

struct Door(i64);

impl Component for Door {}

fn level(map: Asset<Map>) -> Level {
    Level::new(map).with_fixtures(Layers::DEFAULT).replacing_class("Door", |scene, node, object| {
        scene.attach(node, Door(object.properties.int("key").ok_or("a door needs a key")?));
        Ok(())
    })
}

fn castle(key: &str) -> String {
    map(&format!(
        "{TILESET}<group name='keep' offsetx='100' opacity='0.5'><objectgroup name='things' offsety='10'>
         <object id='1' name='gate' type='Door' gid='1' x='8' y='16'><properties>{key}</properties></object>
         <object id='2' name='torch' gid='2' x='0' y='8' opacity='0.5'/>
         <object id='3' name='sign' x='0' y='40' width='60' height='20'><text halign='right' wrap='1'>Hi</text></object>
         <object id='4' name='pit' class='Hazard' x='-50' y='0' width='10' height='30'><capsule/></object>
         </objectgroup></group>"
    ))
}

#[test]
fn a_level_makes_a_node_of_each_object_and_a_games_own_type_of_each_class() {
    let folder = folder();
    let mut test = folder.game();
    let map = load(&folder, &castle("<property name='key' type='int' value='7'/>"));
    let root = level(map).spawn(&mut test.game_mut().scene).unwrap();
    test.run(1).unwrap();
    let scene = &test.game().scene;
    let [gate, torch, sign, pit] = ["gate", "torch", "sign", "pit"]
        .map(|name| scene.node(root).unwrap().find(&format!("keep/things/{name}")).unwrap());
    assert_eq!(
        (gate.world_position(), gate.tag(), gate.get::<Door>().unwrap().0),
        (vec2(108.0, 26.0), "Door", 7)
    );
    assert!(gate.get::<TileSprite>().is_none() && torch.get::<TileSprite>().unwrap().tint.a == 64);
    let label = sign.children().next().unwrap();
    assert_eq!((label.get::<Label>().unwrap().text(), label.world_position()), ("Hi", vec2(160.0, 50.0)));
    let is_pit = |x, y| {
        scene.query::<Fixture>().at(vec2(x, y)).iter().any(|&it| scene.node(it).unwrap().id() == pit.id())
    };
    assert_eq!([is_pit(55.0, 10.5), is_pit(50.5, 25.0), is_pit(50.5, 10.5)], [true, true, false]);

    let mut test = folder.game();
    let error = level(load(&folder, &castle(""))).spawn(&mut test.game_mut().scene).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"cannot make object 1 (Door "gate") of layer "things": a door needs a key"#
    );
    assert!(test.game().scene.is_empty());
}

#[test]
fn a_saved_map_replaces_its_level_unless_it_is_broken_or_a_class_refuses_it() {
    warnings_about("");
    let folder = folder();
    let key = |key: u32| castle(&format!("<property name='key' type='int' value='{key}'/>"));
    let mut test = folder.write("keep.tmx", key(1)).game();
    let game = test.game_mut();
    level(game.assets.load("keep.tmx").unwrap()).spawn(&mut game.scene).unwrap();
    let objects = game.scene.len();
    for (text, expected) in [(key(2), 2), (key(3)[..200].into(), 2), (castle(""), 2), (key(4), 4)] {
        folder.write("keep.tmx", text);
        test.run(RELOAD_TICKS).unwrap();
        assert!(test.game().scene.iter::<Door>().map(|(_, door)| door.0).eq([expected]));
        assert_eq!(test.game().scene.len(), objects);
    }
    assert_eq!(
        (warnings_about("keep.tmx").len(), warnings_about("needs a key. The level stays").len()),
        (1, 1)
    );
}

#[test]
fn parallax_multiplies_through_groups_and_is_at_rest_on_the_maps_origin_in_each_view() {
    let folder = folder();
    let text = map(
        "<group parallaxx='0.5'><imagelayer parallaxx='0.5' parallaxy='2' offsetx='3'><image source='tiles.png'/></imagelayer></group>",
    );
    let mut test = folder.game();
    Level::new(load(&folder, &text.replace("<map ", "<map parallaxoriginx='100' parallaxoriginy='40' ")))
        .spawn(&mut test.game_mut().scene)
        .unwrap();
    let cameras = [vec2(100.0, 40.0), vec2(180.0, 50.0)].map(Camera::at);
    test.game_mut().views = cameras.map(View::new).into();
    let views = test.draw().unwrap();
    let corner = |view: usize| {
        cameras[view]
            .screen_to_world(views[view].commands().next().unwrap().corners[0], views[view].viewport.size())
    };
    assert_eq!([corner(0), corner(1)], [vec2(3.0, 0.0), vec2(63.0, -10.0)]);
}

#[test]
fn a_bad_map_is_refused_with_its_file_its_line_and_the_cause() {
    let folder = folder();
    folder
        .write("t.tsx", "<tileset tilewidth='8' tileheight='8'>\n<image source='gone.png'/></tileset>")
        .write("t.tsj", "{}");
    folder.write("big.tx", format!("<template><object name='{}'/></template>", "a".repeat(1 << 20)));
    let bomb = {
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::best());
        zlib.write_all(&vec![0; 1 << 22]).unwrap();
        BASE64_STANDARD.encode(zlib.finish().unwrap())
    };
    let cases = [
        (
            map("<tileset firstgid='1' source='t.tsx'/>"),
            "gone.png, named by t.tsx, named by a.tmx: there is no such file",
        ),
        (map("<tileset firstgid='1' source='t.tsj'/>"), "t.tsj, named by a.tmx: it is JSON"),
        (" {\"type\": \"map\"}".into(), "it is JSON, but not a Tiled map"),
        (
            map("<objectgroup><object template='x.tx'/></objectgroup>"),
            "x.tx, named by a.tmx: there is no such file",
        ),
        (csv("1,2,3,4,5"), "a.tmx, line 3: the layer has only 5 of its 6 cells"),
        (csv("1,2,3,4,5,6,7"), "more than its 6 cells"),
        (csv("1,2,3,4,5,6").replace(r#"firstgid="1""#, "firstgid='2'"), "no tileset has the tile numbered 1"),
        (
            format!("<!DOCTYPE map SYSTEM '<!--'><map>{}", "<group>".repeat(100_000)),
            "nested more than 64 deep",
        ),
        (
            map(&format!("<objectgroup>{}</objectgroup>", "<object template='big.tx'/>".repeat(600))),
            "more than 512 MiB",
        ),
        (csv("1,2,x,4,5,6"), "x is not the number of a tile"),
        (
            map(&layer(&format!("<data encoding='base64' compression='zlib'>{bomb}</data>"))),
            "more than its 6 cells",
        ),
        (
            map(&layer("<data encoding='base64' compression='lzma'>AAAA</data>")),
            "the compression \"lzma\" is not supported",
        ),
        (
            map(&layer("<data encoding='base64' compression='gzip'>AAAA</data>")),
            "gzip data is cut short or damaged",
        ),
        (
            csv("").replace(r#"name="ground" width="3" height="2""#, "width='99999' height='99999'"),
            "more than 67 million cells",
        ),
        (csv("").replace(r#"<map width="3""#, "<map width='2000000'"), "from 0 to 1,048,576"),
        (
            map(&layer(
                "<data encoding='csv'><chunk x='2147483647' y='0' width='1' height='1'>1</chunk></data>",
            )),
            "from the origin",
        ),
        (
            csv("").replace("<map ", "<map orientation='oblique' "),
            "line 2: the orientation of a <map> is \"oblique\"",
        ),
        (
            csv("").replace(r#"tilewidth="8" tileheight="8">"#, "tilewidth='0' tileheight='8'>"),
            "from 1 to 16,384",
        ),
        (
            map("<tileset firstgid='1'><tile id='4000000000'><image source='tiles.png'/></tile></tileset>"),
            "more than 1,048,576 tiles",
        ),
        (map("<objectgroup><object x='NaN'/></objectgroup>"), "the x of a <object> is \"NaN\""),
        (
            map("<properties><property name='n' type='int' value='1.5'/></properties>"),
            "the property \"n\" is \"1.5\"",
        ),
        (map(&"<group>".repeat(100_000)), "nested more than 64 deep"),
        ("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>".into(), "defines entities"),
        ("<tileset/>".into(), "it holds a <tileset>, and not a Tiled map"),
    ];
    for (text, words) in cases {
        let error = folder.write("a.tmx", text).error::<Asset<Map>>("a.tmx");
        assert!(error.contains(words), "{error}");
    }
    let whole = csv("1,2,3,4,5,6");
    for length in 0..whole.trim_end().len() {
        assert!(
            folder
                .write("a.tmx", &whole[..length])
                .error::<Asset<Map>>("a.tmx")
                .starts_with("cannot load a.tmx, line ")
        );
    }
}

#[test]
fn custom_properties_set_a_layers_depth_and_a_fixtures_material() {
    let property = |(name, kind, value)| format!("<property name='{name}' type='{kind}' value='{value}'/>");
    let own = [("layer", "int", "5"), ("friction", "float", "0.1"), ("bounce", "float", "0.9")].map(property);
    let switches = [("sensor", "bool", "true"), ("one_way", "bool", "true")].map(property);
    let text = map(&format!(
        "<objectgroup name='things'><properties>{}</properties>
         <object id='1' name='pad' width='8' height='8'><properties>{}{}</properties></object></objectgroup>",
        property(("z", "int", "-3")),
        own.concat(),
        switches.concat()
    ));
    let folder = folder();
    let mut test = fanlight::testing::Headless::default();
    let scene = &mut test.game_mut().scene;
    level(load(&folder, &text)).spawn(scene).unwrap();
    let pad = scene.named("pad").unwrap();
    let Fixture { collider, friction, bounce, is_sensor, is_one_way, .. } =
        pad.get::<Fixture>().unwrap().clone();
    assert_eq!((pad.effective_z(), collider.layers, friction, bounce), (-3, Layers::only(5), 0.1, 0.9));
    assert!(is_sensor && is_one_way);
}

#[test]
fn a_class_adds_to_an_object_s_tile_and_a_query_finds_it_by_its_tag() {
    let folder = Folder::new();
    folder.noise("tiles.png", 16, 8).write("a.tmx", castle(""));
    let mut test = fanlight::testing::Headless::default();
    let level = Level::new(folder.assets().load("a.tmx").unwrap()).with_class("Door", |scene, node, _| {
        scene.attach(node, Door(1));
        (0..3).for_each(|_| {
            _ = scene.spawn_under(node, Vec2::ZERO, Fixture::new(Collider::circle(Vec2::ZERO, 1.0)))
        });
        Ok(())
    });
    level.spawn(&mut test.game_mut().scene).unwrap();
    test.run(1).unwrap();
    let scene = &test.game().scene;
    let doors = scene.query::<TileSprite>().tagged("Door").overlapping(Rect::EVERYTHING);
    assert_eq!((doors.len(), scene.query::<TileSprite>().overlapping(Rect::EVERYTHING).len()), (1, 2));
    assert!(scene.node(doors[0]).unwrap().get::<Door>().is_some());
    assert!(scene.to_string().contains("└─ 3 of (unnamed) [Fixture]\n"), "{scene}");
}

#[test]
fn a_collision_shape_has_its_own_properties_over_its_tiles_and_under_its_objects() {
    let properties = |list: &[(&str, &str, &str)]| {
        let each = list
            .iter()
            .map(|(name, kind, value)| format!("<property name='{name}' type='{kind}' value='{value}'/>"));
        format!("<properties>{}</properties>", String::from_iter(each))
    };
    let of_tile = properties(&[("friction", "float", "0.9"), ("bounce", "float", "0.3")]);
    let of_plank = properties(&[("one_way", "bool", "true"), ("friction", "float", "0.1")]);
    let of_trigger = properties(&[("sensor", "bool", "true"), ("layer", "int", "5")]);
    let of_object = properties(&[("one_way", "bool", "false")]);
    let shapes = format!(
        "<object width='8' height='2'>{of_plank}</object><object y='4' width='2' height='2'>{of_trigger}</object>"
    );
    let tile = format!("<tile id='0'>{of_tile}<objectgroup>{shapes}</objectgroup></tile></tileset>");
    let text = csv("1,0,0,0,0,0").replace("</tileset>", &tile).replace(
        "</map>",
        &format!("<objectgroup><object gid='1' x='50' y='50'>{of_object}</object></objectgroup></map>"),
    );

    let folder = folder();
    let mut test = folder.game();
    Level::new(load(&folder, &text))
        .with_fixtures(Layers::only(1))
        .spawn(&mut test.game_mut().scene)
        .unwrap();
    test.run(2).unwrap();
    let describe = |(_, it): (_, &Fixture)| {
        format!(
            "{} {} {} {} {}",
            it.friction,
            it.bounce,
            it.is_one_way,
            it.is_sensor,
            it.collider.layers == Layers::only(5)
        )
    };
    let mut fixtures = Vec::from_iter(test.game().scene.iter::<Fixture>().map(describe));
    fixtures.sort();
    let trigger = "0.9 0.3 false true true";
    assert_eq!(fixtures, ["0.1 0.3 false false false", "0.1 0.3 true false false", trigger, trigger]);
}

#[test]
fn a_tile_animation_holds_on_a_frame_of_no_duration() {
    let frames = [(1, 100), (2, 0), (3, 100)]
        .map(|(id, time)| format!("<frame tileid='{id}' duration='{time}'/>"))
        .concat();
    let text = csv("1,0,0,0,0,0")
        .replace("</tileset>", &format!("<tile id='0'><animation>{frames}</animation></tile></tileset>"));
    let folder = folder();
    let mut test = folder.game();
    test.resize(uvec2(32, 32));
    Level::new(load(&folder, &text)).spawn(&mut test.game_mut().scene).unwrap();
    for (ticks, tile) in [(3, 1), (6, 2), (6, 2), (100, 2)] {
        test.run(ticks).unwrap();
        assert_eq!(test.screenshot().unwrap().pixel(16, 16), noise(8 * tile, 0));
    }
}
