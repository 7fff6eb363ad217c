//! Every stock type plays on from a saved scene as it does from the scene that was saved.

use fanlight::{
    Animation, AnimationEvent, AnimatorLayer, AssetSource, Condition, Ease, Easing, Motion, Repeat,
    TileSprite,
    d3::*,
    generic::{HeadlessIn, Playable, SceneIn},
};

use super::*;
use crate::couch::fixture;

const SHEET: &str = r#"{"frames": [
    {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "duration": 70}, {"frame": {"x": 4, "y": 0, "w": 4, "h": 4}, "duration": 110},
    {"frame": {"x": 0, "y": 4, "w": 4, "h": 4}, "duration": 90}],
    "meta": {"image": "art.png", "frameTags": [{"name": "once", "from": 0, "to": 2, "direction": "pingpong", "repeat": "2"}]}}"#;

const ANIMATED_TILES: &str = "<tileset tilewidth='4' tileheight='4'><image source='art.png'/><tile id='0'><animation><frame tileid='0' duration='90'/><frame tileid='3' duration='130'/></animation></tile></tileset>";

fn assets() -> Folder {
    let folder = files::furnished_folder();
    folder.write("sheet.json", SHEET).write("moving.tsx", ANIMATED_TILES);
    folder.write("moving.tmx", "<map width='1' height='1' tilewidth='4' tileheight='4'><tileset firstgid='1' source='moving.tsx'/><layer width='1' height='1'><data encoding='csv'>1</data></layer><objectgroup><object id='1' gid='1' x='9' width='4' height='4'/></objectgroup></map>");
    folder
}

fn open<S: Playable>(folder: &Folder) -> HeadlessIn<S> {
    let mut test = HeadlessIn::<S>::default();
    test.game().assets.mount(AssetSource::folder(folder.path("")));
    test.game_mut().views.push(Default::default());
    test
}

fn reopened<S: Playable>(folder: &Folder, test: &mut HeadlessIn<S>) -> HeadlessIn<S> {
    test.game_mut().scene.save(folder.path("save.ron")).unwrap();
    let mut other = open::<S>(folder);
    let file = other.game().assets.load("save.ron").unwrap_or_else(|error| panic!("{error}"));
    other.game_mut().scene.load(&file);
    other
}

/// Every property but those that hold handles, and the animation events of the tick.
fn state<S: Playable>(scene: &SceneIn<S>) -> Vec<String> {
    let nodes = scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants()));
    let lines = nodes.flat_map(|node| {
        let line = move |path: String| {
            format!("{}:{path} = {}", node.path(), scene.property(node.id(), &path).unwrap())
        };
        scene.properties(node.id()).into_iter().map(line)
    });
    lines.collect()
}

fn events<S: Playable>(scene: &SceneIn<S>) -> Vec<String> {
    scene.events::<AnimationEvent>().iter().map(|event| event.name.clone()).collect()
}

/// Saves at several moments, and compares each tick that follows exactly.
#[track_caller]
fn assert_plays_on<S: Playable>(
    fill: impl Fn(&mut SceneIn<S>),
    draws_alike: impl Fn(&mut HeadlessIn<S>, &mut HeadlessIn<S>) -> bool,
) {
    let folder = assets();
    for saved_at in [0, 1, 8, 23, 70] {
        let mut first = open::<S>(&folder);
        fill(&mut first.game_mut().scene);
        first.run(saved_at).unwrap();
        let mut second = reopened(&folder, &mut first);
        if saved_at == 8 {
            // Saved again at once, before a tick or a frame has passed.
            second = reopened(&folder, &mut second);
        }
        for tick in 0..50 {
            assert!(draws_alike(&mut first, &mut second), "saved at {saved_at}, {tick} ticks on");
            let [own, theirs] = [&first, &second].map(|test| state(&test.game().scene));
            assert_eq!(
                own.iter().zip(&theirs).find(|(own, theirs)| own != theirs),
                None,
                "saved at {saved_at}, {tick} ticks on"
            );
            assert_eq!(own.len(), theirs.len());
            // Those of the tick before the save are events, which are not saved.
            assert!(tick < 2 || events(&first.game().scene) == events(&second.game().scene));
            for test in [&mut first, &mut second] {
                test.run(1).unwrap();
            }
        }
    }
}

#[track_caller]
fn assert_plays_on_2d(fill: impl Fn(&mut Scene)) {
    assert_plays_on(fill, |one, other| one.draw().unwrap() == other.draw().unwrap());
}

fn sprite(scene: &mut Scene, name: &str) -> NodeId {
    let sprite = scene.spawn(Sprite::new(scene.assets().load("art.png").unwrap()));
    scene.node_mut(sprite).unwrap().set_name(name).as_ref().id()
}

fn slide(path: &str, seconds: f32) -> Animation {
    Animation::default()
        .with_track(path, Ease::Linear, [(0.0, 1.0), (seconds, 9.0)])
        .with_event(seconds / 2.0, path)
}

/// An animator that fades from its first state to a second.
fn animator() -> Animator {
    let layer = AnimatorLayer::default()
        .with_state("start", Motion::Clip("x".into()))
        .with_state("called", Motion::Clip("x".into()))
        .with_state("end", Motion::Clip("y".into()))
        .with_crossfade("start", "called", 0.05, [Condition::Trigger("go".into())])
        .with_crossfade("called", "end", 0.5, [Condition::Finished]);
    let mut animator = Animator::new(
        [("x", slide("position.x", 0.2)), ("y", slide("position.y", 0.7).with_repeat(Repeat::Loop))],
        [layer],
    );
    animator.trigger("go");
    animator
}

fn add_animations<S: Playable>(scene: &mut SceneIn<S>, nodes: [NodeId; 4]) {
    for (node, speed) in [(nodes[0], 1.0), (nodes[1], -1.0)] {
        let mut player = AnimationPlayer::default().with_clip("open", slide("position.x", 0.3));
        player.speed = speed;
        player.play("open").unwrap();
        scene.attach(node, player);
        // A clip that took itself to be running would undo this.
        scene.tween(node, "position.x", -40.0, 0.1).unwrap().delay(0.5);
    }
    scene.attach(nodes[2], animator());
    scene.tween(nodes[3], "position.y", 30.0, 1.5).unwrap().ease(Ease::Out(Easing::Back));
    scene.tween(nodes[3], "visible", false, 1.3).unwrap();
    scene.tween(nodes[3], "position.y", -5.0, 0.3).unwrap().delay(1.4);
}

#[test]
fn clips_animators_and_tweens() {
    assert_plays_on_2d(|scene| {
        let nodes = ["a", "b", "c", "d"].map(|name| sprite(scene, name));
        add_animations(scene, nodes);
        scene.attach(nodes[3], Sprite::new(scene.assets().load("art.png").unwrap()));
        scene.tween(nodes[3], "Sprite[1].tint", Color::RED, 1.0).unwrap();
        scene.tween(nodes[3], "Sprite.tint.a", 9, 1.0).unwrap();
        scene
            .tween(nodes[3], "Sprite.texture", crate::support::texture(UVec2::ONE, |_, _| Color::BLUE), 0.6)
            .unwrap();
    });
}

#[test]
fn the_same_inside_an_instance() {
    assert_plays_on_2d(|scene| {
        let nodes = ["a", "b", "c", "d"].map(|name| sprite(scene, name));
        nodes[1..].iter().for_each(|&node| scene.set_parent(node, nodes[0], Keep::Local).unwrap());
        add_animations(scene, nodes);
        scene.attach(
            nodes[1],
            Emitter::new(Particles { bursts: vec![(0.1, 5)], ..Particles::default() }).with_seed(1),
        );

        let folder = scene.assets().files()[0].with_file_name("");
        scene.save_node(nodes[0], folder.join("prefab.ron")).unwrap();
        scene.destroy(nodes[0]);
        scene.instantiate(&scene.assets().load("prefab.ron").unwrap());
    });
}

fn add_sprites_and_tiles(scene: &mut Scene) {
    let assets = scene.assets().clone();
    let mut once = AnimatedSprite::new(assets.load("sheet.json").unwrap());
    let asleep = scene.spawn_at(vec2(0.0, 20.0), once.clone());
    scene.sleep(asleep);
    scene.spawn(once.clone());
    once.play("once").unwrap();
    scene.spawn_at(vec2(20.0, 0.0), once);

    let tileset = Tileset::clone(&assets.load::<Asset<Tileset>>("moving.tsx").unwrap());
    let mut map = TileMap::new(tileset.clone(), Grid::orthogonal(Vec2::splat(4.0)));
    map.set(ivec2(9, 9), Tile::new(0));
    scene.spawn(map);
    scene.spawn(TileSprite::new(tileset, Tile::new(0), Rect::new(-30.0, 0.0, 8.0, 8.0)));
    Level::new(assets.load("moving.tmx").unwrap()).spawn(scene).unwrap();
}

#[test]
fn animated_sprites_and_tiles() {
    assert_plays_on_2d(add_sprites_and_tiles);
}

fn add_effects(scene: &mut Scene) {
    let comet = sprite(scene, "comet");
    scene.tween(comet, "position", vec2(300.0, 100.0), 2.0).unwrap();
    let sparks = Particles {
        rate: 25.0,
        bursts: vec![(0.0, 9), (0.3, 4)],
        lifetime: 0.2..0.9,
        ..Particles::default()
    };
    scene.spawn(Emitter::new(sparks.clone()).following(comet, Vec2::ONE));
    let mut blast = Emitter::new(Particles { duration: Some(0.5), ..sparks });
    blast.burst(vec2(5.0, 5.0), 3);
    scene.spawn(blast);
    scene.spawn(Trail::new(0.4, [6.0, 0.0], Color::RED).following(comet, Vec2::ZERO));

    let mut decals = Decals::new(400).with_lifetime(1.5);
    let art = scene.assets().load("art.png").unwrap();
    decals.add(&art, Vec2::ONE, &SpriteStyle::new().with_rotation(1.0));
    scene.spawn(decals);
}

#[test]
fn particles_trails_and_decals() {
    assert_plays_on_2d(add_effects);
}

#[test]
fn models_particles_and_animation_in_3d() {
    let fill = |scene: &mut Scene3d| {
        let nodes = [(); 4].map(|()| {
            let model = scene.spawn(Model::new(Mesh3d::sphere(1.0), Color::RED));
            scene.node(model).unwrap().id()
        });
        add_animations(scene, nodes);
        scene.tween(nodes[0], "rotation", Quat::from_rotation_y(2.0), 1.0).unwrap();
        scene.attach(nodes[0], Deformer::skin([(nodes[1], Default::default())]));
        scene.attach(nodes[1], Billboard::new(scene.assets().load("art.png").unwrap(), Vec2::ONE));
        scene.attach(nodes[2], Label3d::new("Tag", TextStyle::new(0.2, Color::WHITE)));
        scene.attach(nodes[3], Light3d::point(Color::WHITE, 5.0, 9.0));
        scene.attach(nodes[3], Lens::default());
        scene.spawn(Environment::default());
        let sparks = Particles3d { rate: 25.0, bursts: vec![(0.0, 9)], ..Particles3d::default() };
        scene.spawn_at(Vec3::NEG_Z * 9.0, Emitter3d::new(sparks).following(nodes[3], Vec3::NEG_Z * 9.0));
    };
    // A pose holds the pose of the tick before, to blend from. A scene that has just been loaded has none.
    assert_plays_on(fill, |one, other| {
        one.draw().unwrap() == other.draw().unwrap() || other.game().ticks() == 0
    });
}

#[test]
fn a_random_scene_of_the_other_types_draws_the_same() {
    let folder = assets();
    for seed in 0..12 {
        let mut first = Studio::new(&folder);
        files::fill(first.scene(), seed);
        first.run(9);
        first.save("save.ron");
        // With the same assets, since a font or a shader equals only itself.
        let mut second = Studio::new(&folder);
        *second.scene() = first.test.game_mut().new_scene();
        second.scene().load(&first.prefab("save.ron"));
        for studio in [&mut first, &mut second] {
            studio.run(9);
        }
        assert!(first.test.draw().unwrap() == second.test.draw().unwrap(), "seed {seed}");
    }
}

#[test]
fn a_speaker_goes_on_from_where_it_was() {
    let folder = assets();
    for (saved_at, left) in [(0, 60), (40, 20), (80, 0)] {
        let mut first: Headless = open(&folder);
        let sound = first.game().assets.load("tone.ogg").unwrap();
        first.game_mut().scene.spawn(Speaker::new(sound));
        first.run(saved_at).unwrap();
        let samples = reopened(&folder, &mut first).listen(90).unwrap();
        let heard =
            samples.chunks(800).filter(|tick| tick.iter().any(|sample| sample[0].abs() > 0.01)).count();
        assert!(heard.abs_diff(left) <= 1, "saved at {saved_at}, heard for {heard} ticks");
    }
}

#[test]
fn bodies_joints_characters_and_the_physics_settings() {
    let folder = assets();
    let mut first: Headless = open(&folder);
    let scene = &mut first.game_mut().scene;
    scene.physics_mut().gravity = vec2(0.0, 300.0);
    scene.physics_mut().meter = 32.0;
    let lift =
        scene.spawn(Body::kinematic().with_drive(fanlight::Drive::Body).with_velocity(vec2(120.0, 0.0)));
    scene.attach(lift, Fixture::new(Collider::rect(Rect::new(-50.0, 0.0, 100.0, 10.0))));
    let hero = scene.spawn_at(vec2(0.0, -10.2), Character::default());
    scene.attach(hero, Fixture::new(Collider::circle(Vec2::ZERO, 10.0)));
    let hook = scene.spawn_node(vec2(-300.0, 0.0));
    let [stone, _] = [-500.0, -250.0].map(|x| {
        let body = scene.spawn_at(vec2(x, 0.0), Body::dynamic());
        scene.attach(body, Fixture::new(Collider::circle(Vec2::ZERO, 8.0)));
        if x > -300.0 {
            scene.attach(body, Joint::rope(hook, 50.0));
        }
        body
    });
    first.run(20).unwrap();
    first.game_mut().scene.get_mut(stone).unwrap().apply_impulse(vec2(-9.0, 0.0));

    let mut second = reopened(&folder, &mut first);
    for _ in 0..60 {
        assert!(second.game().scene.iter::<Character>().all(|(_, legs)| legs.ground().is_some()));
        for test in [&mut first, &mut second] {
            test.run(1).unwrap();
        }
        for (own, theirs) in first.game().scene.roots().zip(second.game().scene.roots()) {
            assert!(
                own.position().distance(theirs.position()) < 0.05,
                "{} and {}",
                own.position(),
                theirs.position()
            );
        }
    }

    let mut first: fanlight::testing::Headless3d = open(&folder);
    first.game_mut().scene.physics_mut().gravity = Vec3::X;
    assert_eq!(reopened(&folder, &mut first).game().scene.physics().unwrap().gravity, Vec3::X);
}

#[test]
fn the_second_format_opens_whole() {
    let folder = assets();
    let text = fs::read_to_string(fixture("scene-2.ron")).unwrap().replace('\r', "");
    folder.write("frozen.ron", &text);
    let mut loaded: Headless = open(&folder);
    let file = loaded.game().assets.load("frozen.ron").unwrap();
    loaded.game_mut().scene.load(&file);

    // The file was saved from this scene, outside the assets.
    let mut made: Headless = open(&folder);
    let scene = &mut made.game_mut().scene;
    scene.physics_mut().gravity = Vec2::ONE;
    let nodes = ["a", "b", "c", "d"].map(|name| sprite(scene, name));
    add_animations(scene, nodes);
    add_sprites_and_tiles(scene);
    add_effects(scene);
    made.run(23).unwrap();
    made.game_mut().scene.iter_mut::<TileMap>().for_each(|(_, map)| _ = map.set(ivec2(1, 0), Tile::new(2)));

    assert!(loaded.draw().unwrap() == made.draw().unwrap());
    assert_eq!(state(&loaded.game().scene), state(&made.game().scene));
    assert_eq!(loaded.game().scene.physics().unwrap().gravity, Vec2::ONE);
}
