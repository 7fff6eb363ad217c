//! Saving, and loading what was saved or typed.

use fanlight::{
    Animation, AnimationPlayer, Animator, AnimatorLayer, Backdrop, Condition, Ease, Easing, LevelOfDetail,
    Listener, Motion, Speaker, Stagger, TileSprite, render::Path, ui::EdgeMarker,
};
use proptest::proptest;

use super::*;
use crate::{
    couch::fixture,
    support::{noise, seeded, texture},
};

const WORDS: [&str; 9] = ["", "a", "a", "a-2", "x/y:z", ".", "None", "say \"hi\"\\\n\t\0", "é 👩‍👩‍👧 // שלום"];

pub(super) fn furnished_folder() -> Folder {
    let folder = folder();
    folder
        .write("font.ttf", dejavu::sans::regular())
        .write("tone.ogg", fs::read(fixture("tone.ogg")).unwrap());
    folder.write("art.json", r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 4, "h": 8}}]}"#);
    folder.write(
        "a.wgsl",
        "struct Uniforms { n: u32, at: vec2f } fn paint(s: Surface) -> vec4f { return s.color; }",
    );
    folder.write("set.tsx", "<tileset tilewidth='4' tileheight='4'><image source='art.png'/><tile id='1'><objectgroup><object width='3' height='2'/></objectgroup></tile></tileset>");
    folder.write("a.tmx", "<map width='2' height='1' tilewidth='4' tileheight='4'><tileset firstgid='1' source='set.tsx'/><layer width='2' height='1'><data encoding='csv'>1,2</data></layer></map>");
    folder
}

fn attach_any(
    scene: &mut Scene,
    rng: &mut Rng,
    node: NodeId,
    other: NodeId,
    made_in_code: &Texture,
) -> Option<ObjectId> {
    let assets = scene.assets().clone();
    let (art, color): (Texture, _) =
        (assets.load("art.png").unwrap(), noise(rng.index(99) as u32, 1).faded(rng.range(0.5..1.5)));
    let point = rng.direction() * rng.range(1.0..90.0);
    let word = WORDS[rng.index(WORDS.len())];
    let tileset = || Tileset::clone(&assets.load::<Asset<Tileset>>("set.tsx").unwrap());
    let clip = Animation::default()
        .with_track("Sprite.size", Ease::Out(Easing::Back), [(0.0, 1), (0.5, 2)])
        .with_event(0.2, word);
    macro_rules! one_of {
        ($($object:expr,)*) => {{
            let chosen = rng.index([$(stringify!($object)),*].len());
            let mut numbers = 0..;
            $(if numbers.next() == Some(chosen) {
                let object = $object;
                return scene.attach(node, object).map(Into::into);
            })*
        }};
    }
    one_of! {
        Sprite::new(art).with_style(SpriteStyle::new().with_tint(color).with_size(point).with_flip_x(true)),
        Sprite::new(made_in_code.clone()).with_style(SpriteStyle::new().with_source(PixelRect::new(1, 0, 2, 2))),
        NineSlice::new(art, PixelRect::new(2, 2, 3, 3), point.abs()),
        Label::new(word, TextStyle::new(point.length(), color).with_font(&assets.load("font.ttf").unwrap()).with_outline(1.5, color)),
        Figure::new(Path::ellipse(Rect::from_corners(point, -point)).fill().unwrap(), Fill::radial(point, 50.0, [color, Color::RED])),
        Light::new(LightStyle::cone(point.length(), 1.0, color).with_shadows(!Layers::only(3))),
        AmbientLight::new(color),
        Fixture::sensor(Collider::convex(&[point, -point, point.perp(), Vec2::ZERO]).unwrap().with_mask(Layers::only(2))),
        Fixture::new(Collider::capsule(point, Vec2::ZERO, 3.0)).with_bounce(rng.fraction()),
        Body::kinematic().with_velocity(point),
        Joint::revolute(other).with_limits(-1.0, f32::INFINITY).with_motor(1.0, 2.0),
        Emitter::new(Particles { rate: 90.0, color: [color, Color::BLUE].into(), ..Particles::default() }).following(other, point).with_seed(u64::MAX),
        Trail::new(0.5, [3.0, 0.0], color).following(other, point),
        Decals::new(9).with_lifetime(3.0),
        AnimatedSprite::new(assets.load("art.json").unwrap()),
        EdgeMarker::new(color).with_label(word),
        Speaker::new(assets.load::<Sound>("tone.ogg").unwrap().looped().on_bus(Bus::new("voices"))),
        Listener::default(),
        TileSprite::new(tileset(), Tile::new(1).with_flip_y(true), Rect::from_corners(point, Vec2::ZERO)),
        AnimationPlayer::default().with_clip(word, clip),
        Animator::new([(word, Animation::default())], [AnimatorLayer::default().with_state("s", Motion::Clip(word.into())).with_crossfade(None, "s", 0.1, [Condition::Finished])]),
        {
            let mut backdrop = Backdrop::new(art, false, false);
            let material = Material::new(assets.load("a.wgsl").unwrap()).with_texture(made_in_code.clone());
            backdrop.material = Some(material.with("n", u32::MAX).unwrap().with("at", point).unwrap());
            backdrop
        },
        {
            let mut map = TileMap::new(tileset(), Grid::hexagonal(vec2(4.0, 6.0), 2.0, Stagger::EvenRows).with_origin(point));
            (0..30).for_each(|_| _ = map.set(ivec2(rng.index(6) as i32 - 3, rng.index(4) as i32), Tile::new(rng.index(4) as u32).with_flip_x(rng.chance(0.3))));
            map
        },
        {
            let skin = scene.iter::<Sprite>().next().map(|it| it.0).unwrap_or_default();
            let mode = Mode::Hunting(other);
            let motto = word.into();
            let waypoints = vec![point; rng.index(20)];
            Turret { mode, motto, target: node, skin, waypoints, precise: point.x.into(), ..Turret::default() }
        },
    }
    None
}

pub(super) fn fill(scene: &mut Scene, seed: u64) {
    let mut rng = Rng::new(seed);
    let mut nodes = Vec::new();
    let made_in_code = texture(uvec2(3, 2), noise);
    for _ in 0..rng.index(25) {
        let place = Transform {
            skew: rng.range(0.0..0.2),
            ..Transform::at(rng.direction() * 90.0).with_rotation(rng.fraction())
        };
        let parent = nodes.get(rng.index(nodes.len() + 2)).copied().unwrap_or(NodeId::default());
        let id = scene.spawn_node_under(parent, place).unwrap_or_else(|| scene.spawn_node(place));
        let mut node = scene.node_mut(id).unwrap();
        node.set_name(WORDS[rng.index(WORDS.len())])
            .set_tag(WORDS[rng.index(3)])
            .set_z(rng.index(3) as i16 - 1);
        node.set_visible(rng.chance(0.9))
            .set_active(rng.chance(0.9))
            .set_y_sort(rng.chance(0.2))
            .set_culled(rng.chance(0.8));
        node.set_layers(rng.chance(0.2).then_some(Layers::only(0) | Layers::only(31)))
            .set_parallax(rng.chance(0.1).then_some(Vec2::Y));
        node.set_level_of_detail(rng.chance(0.1).then(|| LevelOfDetail::ByScale(vec![2.0])));
        nodes.push(id);
    }
    for _ in 0..2 * nodes.len() {
        let [node, other] = [(); 2].map(|()| nodes[rng.index(nodes.len())]);
        attach_any(scene, &mut rng, node, other, &made_in_code).unwrap();
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(60) })]

    #[test]
    fn a_random_scene_comes_back_equal_draws_the_same_and_saves_to_the_same_bytes(seed: u64) {
        let folder = furnished_folder();
        let mut first = Studio::new(&folder);
        fill(first.scene(), seed);
        let text = first.save("deep/in/scene.ron");
        assert_eq!(first.save("deep/in/scene.ron"), text);
        ron::from_str::<ron::Value>(&text).expect("it is RON");

        // With the same assets, since a font or a shader equals only itself.
        let file = first.prefab("deep/in/scene.ron");
        let mut second = Studio::new(&folder);
        *second.scene() = first.test.game_mut().new_scene();
        second.scene().load(&file);
        assert_alike(&first, &second);
        assert_eq!(second.save("deep/in/again.ron"), text);
        assert!(first.test.draw().unwrap() == second.test.draw().unwrap(), "{text}");
    }
}

#[test]
fn the_first_format_opens_whole() {
    let folder = Folder::new();
    for name in ["scene-1.ron", "scene-1-tank.ron"] {
        folder.write(name, fs::read(fixture(name)).unwrap());
    }
    folder.noise("art.png", 8, 8);
    let mut studio = Studio::loaded(&folder, "scene-1.ron");
    let tank = studio.find("tank");
    assert_eq!(studio.get::<Color>(tank, "turret/barrel:Sprite.tint"), Color::rgba(255, 0, 0, 128));
    assert_eq!(
        studio.get::<NodeId>(studio.find("guard"), "Turret.target"),
        studio.find("tank/turret/barrel")
    );
    assert_eq!(studio.get::<f32>(tank, "turret:Light.radius"), 64.0);
    assert!(studio.scene().node(tank).unwrap().children().map(|it| it.name()).eq(["lamp", "turret"]));
    assert_eq!(studio.get::<String>(studio.find("tank/turret/sign"), "Label.text"), "Keep \"out\"");
    assert_eq!(
        studio.save("again.ron"),
        fs::read_to_string(fixture("scene-1.ron"))
            .unwrap()
            .replace('\r', "")
            .replace("version: 1", "version: 2")
    );
}

#[test]
fn every_stock_type_of_the_first_format_opens_whole() {
    let folder = furnished_folder();
    let text = fs::read_to_string(fixture("scene-1-stock.ron")).unwrap().replace('\r', "");
    folder.write("stock.ron", &text);
    assert_eq!(
        Studio::loaded(&folder, "stock.ron").save("again.ron"),
        // A field that the first format lacks takes its default.
        text.replace("version: 1", "version: 2")
            .replace("seconds: 0.1)])],", "seconds: 0.1)], speeds: {})],")
    );
}

#[test]
fn a_file_as_people_type_it_loads_the_same() {
    let folder = folder();
    let plain = r##"(version: 1, name: "é", rotation: 1.0, position: (10.0, -0.5), objects: [Sprite(tint: "#ff8800", size: (1000.0, 2.0)), Turret(stats: (shots: 16))])"##;
    let typed = r##"#![enable(implicit_some)]
        // A comment, with a " and a (.
        Node( /* and /* another */ */
            objects: [
                Sprite(size: Some(Vec2(x: 1_000, y: 2e0)), tint: "#F80", flip_x: false,),
                Turret (stats: Stats(shots: 0x10), mode: Idle, target: None, waypoints: [],),
            ],
            position: [+10, -.5], rotation : 1, name: r#"é"#, children: [], version: 1.0,
        )
        // The end."##;
    let utf16 = Vec::from_iter(format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes));
    folder.write("plain.ron", plain);
    let expected = Studio::loaded(&folder, "plain.ron");
    assert_eq!(expected.get::<f32>(expected.find("é"), "Turret.stats.range"), 300.0);
    for bytes in [
        typed.into(),
        format!("\u{feff}{}", typed.replace('\n', "\r\n")).into_bytes(),
        typed.replace('\n', "\r").into(),
        utf16,
    ] {
        folder.write("typed.ron", bytes);
        assert_alike(&Studio::loaded(&folder, "typed.ron"), &expected);
    }
}

#[test]
fn a_level_is_saved_as_its_map_and_is_made_again_once() {
    let folder = furnished_folder();
    let mut first = Studio::new(&folder);
    let map = first.test.game().assets.load("a.tmx").unwrap();
    Level::new(map).with_fixtures(Layers::only(2)).spawn(first.scene()).unwrap();
    first.run(1);
    let text = first.save("level.ron");
    assert!(text.contains("map: \"a.tmx\"") && !text.contains("TileMap"), "{text}");
    let mut second = Studio::loaded(&folder, "level.ron");
    second.run(1);
    assert_alike(&first, &second);
}

#[test]
fn what_cannot_be_saved_is_named_and_the_old_file_stays() {
    let folder = furnished_folder();
    type Spoil = fn(&mut Scene, NodeId);
    let cases: [(Spoil, &str); 6] = [
        (|scene, node| _ = scene.attach(node, Stranger), "Stranger is not registered"),
        (
            |scene, node| _ = scene.attach(node, Speaker::new(Sound::from_samples(8000, 1, &[0.0]).unwrap())),
            "Speaker.sound.file: its sound was made in code",
        ),
        (
            |scene, node| {
                _ = scene.attach(
                    node,
                    Level::new(scene.assets().load("a.tmx").unwrap()).with_class("A", |_, _, _| Ok(())),
                )
            },
            "Level.classes",
        ),
        (
            |scene, node| _ = (0..128).fold(node, |last, _| scene.spawn_node_under(last, Vec2::X).unwrap()),
            "more than 128 deep",
        ),
        (
            |scene, _| _ = scene.instantiate(&scene.assets().load("tank.ron").unwrap()),
            "it would include itself",
        ),
        (
            |scene, node| _ = scene.node_mut(node).unwrap().set_saved(false),
            "refers to node \"tank/turret/barrel\", which is not saved",
        ),
    ];
    for (spoil, cause) in cases {
        let mut studio = Studio::loaded(&folder, "tank.ron");
        let barrel = studio.find("tank/turret/barrel");
        spoil(studio.scene(), barrel);
        let error = studio.scene().save(folder.path("tank.ron")).unwrap_err().to_string();
        assert!(error.contains("tank.ron: ") && error.contains(cause), "{error}");
        assert_eq!(fs::read_to_string(folder.path("tank.ron")).unwrap(), TANK);
    }
}

#[test]
fn one_node_is_saved_as_the_root_of_a_file_anywhere_on_disk() {
    let folder = folder();
    let elsewhere = Folder::new();
    let mut studio = Studio::loaded(&folder, "tank.ron");
    let tank = studio.find("tank");
    let empty = studio.scene().spawn_node(Vec2::ZERO);
    studio.scene().save_node(tank, elsewhere.path("tank.ron")).unwrap();
    studio.scene().save_node(empty, elsewhere.path("empty.ron")).unwrap();
    assert_alike(&Studio::loaded(&elsewhere, "tank.ron"), &Studio::loaded(&folder, "tank.ron"));
    assert_eq!(Studio::loaded(&elsewhere, "empty.ron").scene().roots().count(), 1);
}

#[test]
fn the_deepest_scene_that_saves_also_loads() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let scene = studio.scene();
    let top = scene.spawn_node(Vec2::X);
    let last = (1..128).fold(top, |last, _| scene.spawn_node_under(last, Vec2::X).unwrap());
    scene.attach(last, Turret { mode: Mode::Hunting(top), ..Turret::default() });
    studio.save("deep.ron");
    assert_alike(&Studio::loaded(&folder, "deep.ron"), &studio);
}

#[test]
fn a_joint_counts_its_limits_from_the_same_place_however_often_it_is_saved() {
    let folder = folder();
    for (kind, path, most) in [("Revolute", "rotation", 1.0), ("Prismatic((1, 0))", "position.x", 30.0)] {
        let joint = format!("Joint(kind: {kind}, other: \".\", limits: (0, {most}), motor: (speed: {most}))");
        folder.write(
            "a.ron",
            format!(
                "(version: 1, name: \"a\", children: [(name: \"door\", objects: [Body, Fixture, {joint}])])"
            ),
        );
        for _ in 0..3 {
            let mut studio = Studio::loaded(&folder, "a.ron");
            studio.run(90);
            assert!((studio.get::<f32>(studio.find("a/door"), path) / most - 1.0).abs() < 0.02, "{kind}");
            studio.save("a.ron");
        }
    }
}
