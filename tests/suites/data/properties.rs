//! Paths, and clones.

use fanlight::Reflect;

use super::*;

#[test]
fn fields_are_listed_read_and_written_by_path() {
    let folder = folder();
    let mut studio = Studio::loaded(&folder, "tank.ron");
    let (tank, barrel) = (studio.find("tank"), studio.find("tank/turret/barrel"));
    let paths = studio.scene().properties(tank);
    assert!(
        ["position", "Sprite.tint", "Turret.stats.range"]
            .iter()
            .all(|path| paths.contains(&path.to_string()))
    );
    assert!(!paths.contains(&"Turret.heat".into()));

    studio.set(tank, "turret/barrel:Sprite.tint", Color::RED);
    studio.set(tank, "turret/barrel:Sprite.tint.a", 128);
    studio.set(barrel, "../..:position.y", 7);
    studio.set(tank, "Turret.stats.shots", 9);
    studio.set(tank, "Turret.target", "flag");
    studio.set(tank, "Turret.mode", "Guarding(post: (1, 2), reach: 3)".parse::<Value>().unwrap());
    studio.set(tank, "Sprite.filter", Filter::Linear.to_value());
    let flag = studio.find("tank/flag");
    let scene = studio.scene();
    let turret = scene.node(tank).unwrap().get::<Turret>().unwrap();
    assert_eq!((turret.stats.shots, turret.target), (9, flag));
    assert_eq!(turret.mode, Mode::Guarding { post: vec2(1.0, 2.0), reach: 3.0 });
    assert_eq!(scene.get(turret.skin).unwrap().style.filter, Filter::Linear);
    assert_eq!(scene.node(barrel).unwrap().get::<Sprite>().unwrap().style.tint, Color::rgba(255, 0, 0, 128));
    assert_eq!(scene.node(tank).unwrap().position(), vec2(0.0, 7.0));
}

#[test]
fn a_second_object_of_a_type_has_a_number_and_what_depends_on_a_field_follows_it() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let style = TextStyle::new(10.0, Color::WHITE);
    let first = studio.scene().spawn(Label::new("a", style.clone()));
    let second = studio.scene().attach(first, Label::new("b", style.clone())).unwrap();
    studio.set(first, "Label[1].text", "much longer");
    assert_eq!(studio.scene().get(second), Some(&Label::new("much longer", style)));
    assert_eq!(studio.get::<String>(first, "Label.text"), "a");
}

#[test]
fn a_wrong_path_or_value_says_what_is_right_and_changes_nothing() {
    let folder = folder();
    let mut studio = Studio::loaded(&folder, "tank.ron");
    let tank = studio.find("tank");
    let before = studio.dump();
    let turret = studio.scene().node(tank).unwrap().handles::<Turret>().next().unwrap();
    for (path, value, advice) in [
        ("turet/barrel:z", Value::from(1), "Did you mean `turret`?"),
        ("Sprit.tint", 1.into(), "Did you mean `Sprite`?"),
        ("Sprite.tnit", 1.into(), "Did you mean `tint`?"),
        ("positon", 1.into(), "Did you mean `position`?"),
        ("Light.radius", 1.into(), "the node has no Light"),
        ("z", 40_000.into(), "from -32768 to 32767"),
        ("z", 0.5.into(), "a whole number"),
        ("Sprite.tint", "red".into(), "a color"),
        ("Sprite.tint.r", 256.into(), "from 0 to 255"),
        ("Sprite.filter", "Linaer".into(), "Did you mean `Linear`?"),
        ("Sprite.texture", "none.png".into(), "there is no such file"),
        ("Turret.skin", turret.into(), "Sprite"),
        ("Turret.skin", ":Turret".into(), "Sprite"),
        ("Turret.target", "nobody".into(), "there is no node `nobody`"),
        ("parallax", Vec2::NAN.into(), "finite"),
    ] {
        let error = studio.scene().set_property(tank, path, value).unwrap_err().to_string();
        assert!(error.starts_with(path) && error.contains(advice), "{error}");
    }
    assert_eq!(studio.dump(), before);
}

#[test]
fn a_clone_refers_to_its_own_parts_and_to_the_same_outsiders() {
    let folder = folder();
    for is_instance in [false, true] {
        let mut studio = if is_instance { Studio::new(&folder) } else { Studio::loaded(&folder, "tank.ron") };
        let tank = if is_instance { studio.instantiate("tank.ron") } else { studio.find("tank") };
        let garage = studio.scene().spawn_node(Vec2::ONE);
        let prey = studio.scene().spawn_node(Vec2::ZERO);
        studio.scene().set_parent(tank, garage, Keep::Local).unwrap();
        studio.set(tank, "Turret.mode", Mode::Hunting(prey).to_value());
        let scene = studio.scene();
        let copy = scene.clone_node(tank).unwrap();

        let node = scene.node(copy).unwrap();
        let turret = node.get::<Turret>().unwrap();
        assert!(scene.node(garage).unwrap().children().map(|it| it.id()).eq([tank, copy]));
        assert_eq!(
            (turret.target, &turret.mode),
            (node.find("turret/barrel").unwrap().id(), &Mode::Hunting(prey))
        );
        assert_eq!(scene.node(turret.skin).unwrap().id(), copy);
        assert_eq!(scene.is_overridden(copy, "Turret.mode"), Ok(is_instance));
    }
}

#[test]
fn a_clone_can_be_of_any_depth_but_not_of_a_type_that_is_not_registered() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    let scene = studio.scene();
    let top = scene.spawn_node(Vec2::ZERO);
    let last = (0..20_000).fold(top, |last, _| scene.spawn_node_under(last, Vec2::X).unwrap());
    let copy = scene.clone_node(top).unwrap();
    assert_eq!(scene.node(copy).unwrap().descendants().last().unwrap().world_position().x, 20_000.0);

    scene.attach(last, Stranger);
    assert!(scene.clone_node(top).unwrap_err().to_string().contains("Stranger is not registered"));
    assert_eq!(scene.roots().count(), 2);
}

#[test]
fn a_type_that_has_been_renamed_is_read_under_both_names() {
    let folder = folder();
    folder.write("old.ron", "(version: 1, objects: [Cannon(motto: \"hi\")])");
    let mut studio = Studio::new(&folder);
    studio.test.game_mut().register::<Turret, _>("Cannon");
    let file = studio.prefab("old.ron");
    studio.scene().load(&file);
    assert!(studio.save("new.ron").contains("Turret("));
}
