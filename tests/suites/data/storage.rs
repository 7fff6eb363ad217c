//! What is saved must load from anywhere, and must not destroy what was there.

use std::path::Path;

use fanlight::{Animation, AssetSource, Ease};

use super::*;
use crate::support::noise;

fn with_sources(sources: impl IntoIterator<Item = AssetSource>) -> Headless {
    let mut test = Headless::default();
    test.game_mut().register::<Turret, _>("Turret");
    sources.into_iter().for_each(|source| test.game().assets.mount(source));
    test
}

#[track_caller]
fn load(test: &mut Headless, path: &Path) {
    let file = test.game().assets.load(path.to_str().unwrap()).unwrap_or_else(|error| panic!("{error}"));
    test.game_mut().scene.load(&file);
}

fn first_pixel(scene: &Scene, path: &str) -> Color {
    let sprite = scene.find(path).unwrap().get::<Sprite>().unwrap();
    sprite.texture.image().pixel(0, 0)
}

#[test]
fn a_save_of_embedded_assets_loads_from_any_folder_with_no_other_source() {
    let embedded = || fanlight::embed!("$CARGO_MANIFEST_DIR/fixtures");
    let saves = Folder::new();
    let mut first = with_sources([embedded(), AssetSource::folder(saves.path(""))]);
    let sound = first.game().assets.load("tone.ogg").unwrap();
    first.game_mut().scene.spawn(Speaker::new(sound));
    first.game_mut().scene.save(saves.path("slots/one.ron")).unwrap();
    fs::rename(saves.path("slots/one.ron"), saves.path("moved.ron")).unwrap();

    // The first format gave such an asset its bare name.
    saves.write("old.ron", r#"(version: 1, children: [(objects: [Speaker(sound: (file: "tone.ogg"))])])"#);
    for name in ["moved.ron", "old.ron"] {
        let mut second = with_sources([embedded()]);
        second.game_mut().views.push(Default::default());
        load(&mut second, &saves.path(name));
        assert!(second.listen(10).unwrap().iter().any(|sample| sample[0] != 0.0));
    }
}

#[test]
fn a_save_loads_and_saves_again_after_each_move_of_the_game() {
    let root = Folder::new();
    let saves = Folder::new();
    root.noise("v1/art.png", 8, 8)
        .write("v1/tank.ron", TANK)
        .image("v1/art/red.png", UVec2::ONE, |_, _| Color::RED);
    let mut test = with_sources([AssetSource::folder(root.path("v1"))]);
    let game = test.game_mut();
    let tank = game.scene.instantiate(&game.assets.load(root.path("v1/tank.ron").to_str().unwrap()).unwrap());
    let red: Texture = game.assets.load("art/red.png").unwrap();
    let blink = Animation::default().with_track("Sprite.texture", Ease::Step, [(0.0, red)]);
    game.scene.attach(tank, AnimationPlayer::default().with_clip("blink", blink));

    for (old, new) in [("v1", "v2"), ("v2", "v3")] {
        test.game_mut().scene.save(saves.path("one.ron")).unwrap();
        fs::rename(root.path(old), root.path(new)).unwrap();
        test = with_sources([AssetSource::folder(root.path(new))]);
        load(&mut test, &saves.path("one.ron"));
        assert_eq!(first_pixel(&test.game().scene, "tank"), noise(0, 0));
    }
    test.game_mut().scene.iter_mut::<AnimationPlayer>().for_each(|(_, player)| player.play("blink").unwrap());
    test.run(1).unwrap();
    assert_eq!(first_pixel(&test.game().scene, "tank"), Color::RED);
}

#[test]
fn keys_that_hold_assets_and_nodes_play_from_a_file_in_a_subfolder() {
    let folder = folder();
    let mut first = Studio::loaded(&folder, "tank.ron");
    let (tank, flag) = (first.find("tank"), first.find("tank/flag"));
    let art: Texture = first.test.game().assets.load("art.png").unwrap();
    let blue = crate::support::texture(UVec2::ONE, |_, _| Color::BLUE);
    let clip = Animation::default()
        .with_track("turret/barrel:Sprite.texture", Ease::Step, [(0.0, art)])
        .with_track("Sprite.texture", Ease::Step, [(0.0, blue)])
        .with_track("Turret.target", Ease::Step, [(0.0, flag)]);
    let mut player = AnimationPlayer::default().with_clip("a", clip);
    player.play("a").unwrap();
    first.scene().attach(tank, player);
    first.scene().node_mut(flag).unwrap().set_name("renamed");
    first.save("levels/one.ron");

    let mut second = Studio::loaded(&folder, "levels/one.ron");
    second.run(1);
    assert_eq!(
        ["tank/turret/barrel", "tank"].map(|path| first_pixel(second.scene(), path)),
        [noise(0, 0), Color::BLUE]
    );
    assert_eq!(second.get::<NodeId>(second.find("tank"), "Turret.target"), second.find("tank/renamed"));
}

#[test]
fn a_load_gives_what_was_last_saved_whatever_handles_live() {
    let folder = folder();
    let [mut game, mut other_copy] = [(); 2].map(|()| with_sources([AssetSource::folder(folder.path(""))]));
    let save = |test: &mut Headless, name: &str| {
        let mut scene = test.game_mut().new_scene();
        let node = scene.spawn_node(Vec2::ZERO);
        scene.node_mut(node).unwrap().set_name(name);
        scene.save(folder.path("quick.ron")).unwrap();
    };
    let names = |test: &mut Headless, file: &Asset<Prefab>| {
        let mut scene = test.game_mut().new_scene();
        scene.instantiate(file);
        String::from_iter(scene.roots().flat_map(|root| root.descendants()).map(|node| node.name()))
    };
    save(&mut game, "a");
    folder.write("outer.ron", r#"(version: 1, prefab: "quick.ron")"#);
    let held = ["quick.ron", "outer.ron"].map(|name| game.game().assets.load(name).unwrap());

    for name in ["b", "c"] {
        save(&mut game, name);
        let again = game.game().assets.load("quick.ron").unwrap();
        assert_eq!([&again, &held[0], &held[1]].map(|file| names(&mut game, file)), [name; 3]);
    }
    save(&mut other_copy, "longer");
    let again = game.game().assets.load("quick.ron").unwrap();
    assert_eq!(names(&mut game, &again), "longer");
}

#[test]
fn a_newer_or_read_only_file_is_refused_by_name_and_left_as_it_is() {
    let folder = folder();
    let newer = ["(version: 3)", "// (version: 1)\nScene(future: <(version: 1)> 'x', version : 99 ,"];
    for (number, text) in newer.into_iter().chain([TANK]).enumerate() {
        let path = folder.write(&format!("{number}.ron"), text).path(&format!("{number}.ron"));
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(text == TANK);
        fs::set_permissions(&path, permissions).unwrap();

        let error = Studio::new(&folder).scene().save(&path).unwrap_err().to_string();
        let cause = if text == TANK { "it is read-only" } else { "it is of version" };
        assert!(error.contains(&format!("{number}.ron: {cause}")), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 5, "a draft is left");
}

#[test]
fn an_edited_texture_is_saved_on_a_node_and_in_an_instance_and_its_file_stays() {
    let folder = folder();
    let mut first = Studio::loaded(&folder, "tank.ron");
    let instance = first.instantiate("tank.ron");
    first.scene().node_mut(instance).unwrap().set_name("instance");
    let paint = |texture: &mut Texture, color| texture.edit(PixelRect::new(0, 0, 1, 1), |_, _, _| color);
    paint(&mut first.test.game().assets.load("art.png").unwrap(), Color::RED);
    first.save("one.ron");

    let mut second = Studio::new(&folder);
    let file = second.prefab("one.ron");
    for _ in 0..2 {
        *second.scene() = second.test.game_mut().new_scene();
        second.scene().load(&file);
        assert_eq!(["tank", "instance"].map(|path| first_pixel(second.scene(), path)), [Color::RED; 2]);
        // What is painted after a load must not show in the next.
        paint(&mut second.get(second.find("tank"), "Sprite.texture"), Color::BLUE);
    }
    assert_eq!(
        second.test.game().assets.load::<Texture>("art.png").unwrap().image().pixel(0, 0),
        noise(0, 0)
    );
}

#[test]
fn a_reloaded_texture_is_no_edit_and_an_edited_sheet_is_refused() {
    let folder = files::furnished_folder();
    let mut studio = Studio::loaded(&folder, "tank.ron");
    folder.image("art.png", uvec2(8, 8), |_, _| Color::RED);
    studio.run(RELOAD_TICKS);
    assert!(studio.save("one.ron").contains("\"art.png\""));

    let sheet: Asset<SpriteSheet> = studio.test.game().assets.load("art.json").unwrap();
    sheet.frames[0].texture.clone().edit(PixelRect::new(0, 0, 1, 1), |_, _, _| Color::BLUE);
    studio.scene().spawn(AnimatedSprite::new(sheet));
    let error = studio.scene().save(folder.path("one.ron")).unwrap_err().to_string();
    assert!(error.contains("has been edited, and art.json lacks the change"), "{error}");
}
