//! Instances, their changes, and hot reload.

use super::*;
use crate::support::warnings_about;

const TINT: &str = "turret/barrel:Sprite.tint";

fn children(studio: &mut Studio, node: NodeId) -> Vec<String> {
    studio.scene().node(node).unwrap().children().map(|child| child.name().into()).collect()
}

#[test]
fn an_override_stays_one_though_it_equals_the_prefab_until_it_is_reverted() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let [same, moved, plain] = [(); 3].map(|()| studio.instantiate("tank.ron"));
    studio.set(same, TINT, Color::GREEN);
    studio.scene().node_mut(moved).unwrap().set_z(4);
    let is_overridden = |studio: &mut Studio, path| {
        [same, moved, plain].map(|it| studio.scene().is_overridden(it, path).unwrap())
    };
    assert_eq!(
        [TINT, "z"].map(|path| is_overridden(&mut studio, path)),
        [[true, false, false], [false, true, false]]
    );
    assert_eq!(studio.save("level.ron").matches("#00ff00").count(), 1);

    studio.rewrite("tank.ron", &TANK.replace("#00ff00", "#0000ff").replace("\"tank\",", "\"tank\", z: 4,"));
    studio.rewrite("tank.ron", &TANK.replace("#00ff00", "#0000ff").replace("\"tank\",", "\"tank\", z: 5,"));
    assert_eq!(
        [same, moved, plain].map(|it| studio.get::<Color>(it, TINT)),
        [Color::GREEN, Color::BLUE, Color::BLUE]
    );
    assert_eq!([same, moved, plain].map(|it| studio.get::<i16>(it, "z")), [5, 4, 5]);
    assert_alike(&Studio::loaded(&folder, "level.ron"), &studio);

    studio.scene().revert(same, TINT).unwrap();
    assert_eq!((studio.get(same, TINT), is_overridden(&mut studio, TINT)), (Color::BLUE, [false; 3]));
    studio.rewrite("tank.ron", TANK);
    assert_eq!(studio.get::<Color>(same, TINT), Color::GREEN);
}

#[test]
fn renaming_reordering_and_moving_nodes_of_a_prefab_keeps_overrides_handles_and_unreflected_state() {
    let folder = folder();
    // With no ids: it has them from its names until it is saved.
    folder.write(
        "tank.ron",
        ["turret", "barrel", "flag"]
            .iter()
            .fold(TANK.to_owned(), |text, id| text.replace(&format!("id: \"{id}\", "), "")),
    );
    let mut studio = Studio::new(&folder);
    let tank = studio.instantiate("tank.ron");
    let barrel = studio.find("tank/turret/barrel");
    studio.set(tank, TINT, Color::RED);
    studio.scene().node_mut(tank).unwrap().get_mut::<Turret>().unwrap().heat = 7;
    studio.save("level.ron");

    let mut editor = Studio::loaded(&folder, "tank.ron");
    let [turret, gun, flag] =
        ["turret", "turret/barrel", "flag"].map(|path| editor.find(&format!("tank/{path}")));
    let root = editor.find("tank");
    editor.set(gun, "name", "gun");
    editor.set(flag, "name", "barrel");
    editor.scene().set_parent(gun, flag, Keep::Local).unwrap();
    editor.scene().set_parent(turret, gun, Keep::Local).unwrap();
    let extra = editor.scene().spawn_node_under(root, Vec2::ZERO).unwrap();
    editor.scene().reorder(extra, 0).unwrap();
    editor.save("tank.ron");
    studio.run(RELOAD_TICKS);

    assert_eq!((studio.find("tank/barrel/gun"), studio.get(barrel, "Sprite.tint")), (barrel, Color::RED));
    assert_eq!(children(&mut studio, tank), ["", "barrel"]);
    assert_eq!(
        studio.scene().node(tank).unwrap().get::<Turret>().map(|it| (it.heat, it.target)),
        Some((7, barrel))
    );
    assert_alike(&Studio::loaded(&folder, "level.ron"), &studio);
}

#[test]
fn what_an_instance_adds_removes_and_rearranges_is_saved_and_outlasts_a_reload() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let tank = studio.instantiate("tank.ron");
    let [turret, barrel, flag] =
        ["turret", "turret/barrel", "flag"].map(|path| studio.find(&format!("tank/{path}")));
    let prefab = studio.prefab("tank.ron");
    let skin: Handle<Sprite> = studio.get(tank, "Turret.skin");
    let scene = studio.scene();
    scene.detach(skin);
    let new_skin = scene.attach(tank, Sprite::new(scene.assets().load("art.png").unwrap())).unwrap();
    scene.node_mut(tank).unwrap().get_mut::<Turret>().unwrap().skin = new_skin;
    scene.clear_parent(flag, Keep::World).unwrap();
    let rider = scene.instantiate_under(turret, &prefab).unwrap();
    scene.reorder(rider, 0).unwrap();
    studio.set(rider, "Turret.target", barrel);
    studio.save("level.ron");
    assert_alike(&Studio::loaded(&folder, "level.ron"), &studio);

    studio.rewrite("tank.ron", &TANK.replace("(5, 0)", "(6, 0)").replace("z: 1", "z: 2"));
    assert_eq!([studio.get::<f32>(flag, "position.x"), studio.get(rider, "flag:position.x")], [5.0, 6.0]);
    assert_eq!((studio.get::<i16>(barrel, "z"), children(&mut studio, tank).len()), (2, 1));
    assert_alike(&Studio::loaded(&folder, "level.ron"), &studio);
}

#[test]
fn a_change_whose_target_is_gone_is_reported_saved_and_applied_when_it_returns() {
    warnings_about("");
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let tank = studio.instantiate("tank.ron");
    let flag = studio.find("tank/flag");
    studio.set(flag, "skew", 0.5);
    studio.scene().attach(flag, Turret { target: tank, ..Turret::default() });
    let pennant = studio.scene().spawn_node_under(flag, Vec2::ONE).unwrap();
    let place = studio.scene().node(pennant).unwrap().world_position();
    studio.save("before.ron");

    studio.rewrite("tank.ron", &TANK.replace("(id: \"flag\"", "// "));
    let orphans = |studio: &mut Studio| studio.scene().iter::<Instance>().next().unwrap().1.orphans();
    assert_eq!(orphans(&mut studio), ["flag:skew", "the Turret that is added to flag"]);
    assert_eq!(warnings_about("has lost the target of flag:skew").len(), 1);
    assert!(studio.scene().node(pennant).unwrap().world_position().abs_diff_eq(place, 1e-4));

    let mut later = Studio::loaded(&folder, "before.ron");
    assert_eq!(orphans(&mut later), orphans(&mut studio));
    assert_eq!(
        warnings_about(&format!("{}, line 4: its prefab lacks", folder.path("before.ron").display())).len(),
        2
    );
    later.save("after.ron");
    studio.rewrite("tank.ron", TANK);
    for studio in [&mut studio, &mut Studio::loaded(&folder, "after.ron")] {
        let tank = studio.find("tank");
        assert_eq!((studio.get(tank, "flag:skew"), studio.get(tank, "flag:Turret.target")), (0.5_f32, tank));
        assert!(orphans(studio).is_empty());
    }
}

#[test]
fn a_file_can_inherit_from_another_and_name_its_nodes_by_their_paths() {
    let folder = folder();
    let variant = r##"(version: 1, prefab: "tank.ron", overrides: {"turret/barrel:Sprite": (flip_x: true)},
        children: [(name: "sight", under: "turret/barrel", objects: [Turret(target: "flag")])])"##;
    folder.write("heavy.ron", variant);
    let mut studio = Studio::new(&folder);
    let heavy = studio.instantiate("heavy.ron");
    assert!(studio.get::<bool>(heavy, "turret/barrel:Sprite.flip_x"));
    assert_eq!(studio.get::<NodeId>(heavy, "turret/barrel/sight:Turret.target"), studio.find("tank/flag"));
    studio.rewrite("tank.ron", &TANK.replace("#00ff00", "#0000ff"));
    assert_eq!(studio.get::<Color>(heavy, TINT), Color::BLUE);

    Studio::loaded(&folder, "heavy.ron").save("again.ron");
    assert_alike(&Studio::loaded(&folder, "again.ron"), &studio);
}

#[test]
fn a_thousand_instances_take_under_a_tenth_of_the_bytes_of_their_nodes() {
    let folder = folder();
    let part = |number| {
        format!("(name: \"part {number}\", position: ({number}, 3), objects: [Sprite(texture: \"art.png\")])")
    };
    folder.write(
        "big.ron",
        format!("(version: 1, children: [{}])", Vec::from_iter((1..20).map(part)).join(",")),
    );
    let mut studio = Studio::new(&folder);
    for number in 0..1000 {
        let instance = studio.instantiate("big.ron");
        studio.set(instance, "part 7:Sprite.tint", Color::hex(number));
    }
    let small = studio.save("small.ron").len();
    let scene = studio.scene();
    Vec::from_iter(scene.iter::<Instance>().map(|it| it.0))
        .into_iter()
        .for_each(|instance| _ = scene.detach(instance));
    let flat = studio.save("flat.ron").len();
    println!("{small} bytes against {flat}");
    assert!(small * 10 < flat);
    assert_eq!(
        ["small.ron", "flat.ron"].map(|name| Studio::loaded(&folder, name).scene().iter::<Sprite>().count()),
        [19_000; 2]
    );
}

#[test]
fn a_maps_objects_become_instances_with_their_properties_as_overrides() {
    let folder = folder();
    let properties = "<property name='turret/barrel:Sprite.tint' type='color' value='#ffff0000'/><property name='Turret.waypoints' value='[(1, 2)]'/>\
                      <property name='Turret.motto' value='7'/><property name='other' value='x'/>";
    folder.write("a.tmx", format!("<map width='1' height='1' tilewidth='4' tileheight='4'><objectgroup><object id='1' type='Tank' x='3' y='4'><properties>{properties}</properties></object></objectgroup></map>"));
    let mut studio = Studio::new(&folder);
    let level = Level::new(studio.test.game().assets.load("a.tmx").unwrap())
        .with_prefab("Tank", studio.prefab("tank.ron"));
    level.spawn(studio.scene()).unwrap();
    studio.rewrite("tank.ron", &TANK.replace("z: 1", "z: 2").replace("#00ff00", "#0000ff"));
    let tank = studio.scene().tagged("Tank").next().unwrap();
    assert_eq!(
        (studio.get(tank, "position"), studio.get(tank, TINT), studio.get(tank, "turret/barrel:z")),
        (vec2(3.0, 4.0), Color::RED, 2)
    );
    assert_eq!(
        (studio.get(tank, "Turret.waypoints"), studio.get(tank, "Turret.motto")),
        (vec![vec2(1.0, 2.0)], "7".to_owned())
    );
}

#[test]
fn references_keep_to_a_node_that_has_left_and_to_an_added_object_when_the_prefab_gains_its_like() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let tank = studio.instantiate("tank.ron");
    let [barrel, flag] = ["tank/turret/barrel", "tank/flag"].map(|path| studio.find(path));
    studio.scene().set_parent(barrel, flag, Keep::Local).unwrap();
    let red =
        Sprite::new(studio.get(tank, "Sprite.texture")).with_style(SpriteStyle::new().with_tint(Color::RED));
    let red = studio.scene().attach(flag, red).unwrap();
    studio.set(tank, "Turret.skin", red);
    studio.save("level.ron");

    studio.rewrite("tank.ron", &TANK.replace("position: (5, 0)", "objects: [Sprite]"));
    for studio in [&mut studio, &mut Studio::loaded(&folder, "level.ron")] {
        let tank = studio.find("tank");
        let barrel = studio.find("tank/flag/barrel");
        let target: NodeId = studio.get(tank, "Turret.target");
        let skin: Handle<Sprite> = studio.get(tank, "Turret.skin");
        assert_eq!((target, studio.scene().get(skin).unwrap().style.tint), (barrel, Color::RED));
    }
}

#[test]
fn a_member_that_is_not_saved_is_left_out() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    studio.instantiate("tank.ron");
    let flag = studio.find("tank/flag");
    studio.scene().attach(flag, Stranger);
    assert!(studio.scene().save(folder.path("a.ron")).unwrap_err().cause.starts_with("node \"tank/flag\""));
    studio.scene().node_mut(flag).unwrap().set_saved(false);
    studio.save("a.ron");
    assert!(Studio::loaded(&folder, "a.ron").scene().named("flag").is_none());
}

#[test]
fn what_an_object_has_made_goes_when_the_prefab_no_longer_asks_for_it() {
    let folder = folder();
    let map = |fixtures| {
        format!(
            "(version: 1, children: [(objects: [TileMap({fixtures} rows: [((0, 0), [0, 0])], tileset: {{0: (shapes: [(shape: Rect((max: (4, 4))))])}})])])"
        )
    };
    let mut studio = Studio::new(folder.write("a.ron", map("fixtures: [0],")));
    studio.instantiate("a.ron");
    for (text, fixtures) in [(map(""), 0), (map("fixtures: [1],"), 2), ("(version: 1)".into(), 0)] {
        studio.run(1);
        studio.rewrite("a.ron", &text);
        assert_eq!(studio.scene().iter::<Fixture>().count(), fixtures);
        assert!(!studio.save("level.ron").contains("overrides"));
    }
}

#[test]
fn overrides_reach_the_right_node_of_an_instance_whose_nodes_reuse_scattered_ids() {
    let folder = folder();
    let nodes = String::from_iter((0..40).map(|number| format!("(z: {number}),")));
    folder.write("row.ron", format!("(version: 1, children: [{nodes}])"));
    let mut studio = Studio::new(&folder);

    let earlier = [(); 40].map(|()| studio.scene().spawn_node(Vec2::ZERO));
    (0..40).for_each(|number| _ = studio.scene().destroy(earlier[number * 7 % 40]));
    studio.run(1);

    let row = studio.instantiate("row.ron");
    let nodes = Vec::from_iter(studio.scene().node(row).unwrap().children().map(|child| child.id()));
    for (number, &node) in nodes.iter().enumerate() {
        assert!(!studio.scene().is_overridden(node, "z").unwrap());
        studio.set(node, "z", 99);
        assert!(studio.scene().is_overridden(node, "z").unwrap());
        studio.scene().revert(node, "z").unwrap();
        assert_eq!(studio.get::<i16>(node, "z"), number as i16);
    }
}
