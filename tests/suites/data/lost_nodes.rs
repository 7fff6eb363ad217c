//! What leads to a node that a prefab has lost leads to it again when it returns.

use super::*;

const LEVEL: &str = r#"(version: 1, children: [
    (id: "boss", name: "boss", prefab: "tank.ron", overrides: { "Turret.mode": Hunting("boss/barrel") },
        children: [(name: "sight", under: "barrel", position: (1, 2))]),
    (name: "guard", objects: [Turret(target: "boss/barrel", skin: "boss/barrel")]),
])"#;

const WITHOUT_TURRET: &str = r#"(version: 1, name: "tank", objects: [Turret])"#;

#[track_caller]
fn assert_whole(studio: &Studio) {
    let [boss, guard, barrel] = ["boss", "guard", "boss/turret/barrel"].map(|path| studio.find(path));
    let skin = studio.test.game().scene.node(barrel).unwrap().handles::<Sprite>().next().unwrap();
    assert_eq!(studio.get::<NodeId>(guard, "Turret.target"), barrel);
    assert_eq!(studio.get::<Handle<Sprite>>(guard, "Turret.skin"), skin);
    assert_eq!(studio.get::<Mode>(boss, "Turret.mode"), Mode::Hunting(barrel));
    assert_eq!(studio.get::<Vec2>(studio.find("boss/turret/barrel/sight"), "position"), vec2(1.0, 2.0));
}

#[test]
fn references_and_children_come_back_across_reloads_saves_and_loads() {
    let tank = TANK.replace("z: 1,", "position: (30, 0),");
    for (is_lost_live, is_saved, is_back_live) in [
        (true, false, true),
        (false, false, true),
        (true, true, true),
        (true, true, false),
        (false, true, false),
    ] {
        let folder = folder();
        folder.write("level.ron", LEVEL).write("tank.ron", if is_lost_live { &tank } else { WITHOUT_TURRET });
        let mut studio = Studio::loaded(&folder, "level.ron");
        // A second reload must not make it forget.
        (0..2).for_each(|_| studio.rewrite("tank.ron", WITHOUT_TURRET));
        assert_eq!(studio.get::<NodeId>(studio.find("guard"), "Turret.target"), NodeId::default());
        studio.find("boss/sight");
        if is_saved {
            studio.save("level.ron");
            studio = Studio::loaded(&folder, "level.ron");
            studio.save("level.ron");
        }

        studio.rewrite("tank.ron", &tank);
        if !is_back_live {
            studio = Studio::loaded(&folder, "level.ron");
        }
        assert_whole(&studio);
    }
}

#[test]
fn a_reference_that_the_game_has_changed_meanwhile_stays_changed() {
    let folder = folder();
    folder.write("level.ron", LEVEL);
    let mut studio = Studio::loaded(&folder, "level.ron");
    studio.rewrite("tank.ron", WITHOUT_TURRET);
    let guard = studio.find("guard");
    studio.set(guard, "Turret.target", Value::None);
    studio.rewrite("tank.ron", TANK);
    assert_eq!(studio.get::<NodeId>(guard, "Turret.target"), NodeId::default());
}
