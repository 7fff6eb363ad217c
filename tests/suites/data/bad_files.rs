//! Scene files that are wrong.

use proptest::proptest;

use super::*;
use crate::support::{seeded, warnings_about};

fn error(folder: &Folder, name: &str) -> String {
    let error = Studio::new(folder).test.game().assets.load::<Asset<Prefab>>(name).unwrap_err().to_string();
    error.replace(folder.path("").to_str().unwrap(), "")
}

/// Bad text to put after the first two lines of a file, with the line and the cause of its error.
const FAULTS: [(&str, usize, &str); 24] = [
    ("z: 1\nname: \"a\"", 4, "expected `,` or the `)` for line 1, but found `name:`"),
    ("name: \"a", 3, "a string is never closed"),
    ("/* z: 1", 3, "a comment is never closed"),
    ("z: 1x", 3, "`1x` is not a number"),
    ("z: 1,\nz: 2", 4, "`z` is given twice"),
    ("name: \"C:\\art\"", 3, "Write a backslash as"),
    ("objects: [\nSprte()]", 4, "there is no registered type `Sprte`. Did you mean `Sprite`?"),
    ("objects: [Sprite(\n\ntin: 1)]", 5, "there is no Sprite field `tin`. Did you mean `tint`?"),
    ("objects: [Turret(stats: (\nrang: 1))]", 4, "Did you mean `stats.range`?"),
    ("objects: [Turret(mode: Guarding(post: (1, 2)))]", 3, "Turret.mode: `reach` is missing"),
    ("objects: [Sprite(texture: \"no.png\")]", 3, "no.png, named by a.ron: there is no such file"),
    ("objects: [Sprite(texture: Image(0))]", 3, "the file has no image 0"),
    ("objects: [TileMap(grid: (size: (0, 1)))]", 3, "a cell cannot have a size"),
    ("objects: [TileMap(rows: [((2147483647, 0), [1, 2])])]", 3, "from the origin"),
    ("objects: [Trail(width: [])]", 3, "a curve needs at least one value"),
    (
        "objects: [Turret(\ntarget: \"b\")], children: [(name: \"bb\")]",
        4,
        "there is no node `b`. Did you mean `bb`?",
    ),
    ("childern: []", 3, "Did you mean `children`?"),
    ("position: 4", 3, "position: expected `(x, y)`, but found 4"),
    ("layers: [32]", 3, "numbered from 0 to 31"),
    ("removed: []", 3, "only a node with a `prefab` can have `removed`"),
    ("children: [(id: \"x\"),\n(id: \"x\")]", 4, "the id `x` is taken"),
    ("prefab: \"tank.ron\",\noverrides: {\"barrel:Sprite.tnt\": 1}", 4, "Did you mean `tint`?"),
    ("prefab: \"none.ron\"", 3, "none.ron: there is no such file"),
    ("children: [\n(prefab: \"./A.RON\")]", 4, "a prefab includes itself: a.ron includes a.ron"),
];

#[test]
fn each_fault_gives_its_file_line_and_cause() {
    let folder = folder();
    for (text, line, cause) in FAULTS {
        let error = error(folder.write("a.ron", format!("(\nversion: 1,\n{text}\n)")), "a.ron");
        assert!(
            error.starts_with(&format!("cannot load a.ron, line {line}: ")) && error.contains(cause),
            "{error}"
        );
    }
    for (text, cause) in [
        (
            "(\nshiny: true,\nversion: 3)",
            "line 3: it is of version 3, and this program reads up to version 2",
        ),
        ("(z: 1)", "line 1: it has no version. Add `version: 2,`"),
        ("", "line 1: expected a value, but the text ends"),
    ] {
        assert_eq!(error(folder.write("a.ron", text), "a.ron"), format!("cannot load a.ron, {cause}"));
    }
}

#[test]
fn a_fault_in_an_included_file_names_both_and_a_circle_is_spelled_out() {
    let folder = folder();
    folder
        .write("a.ron", "(version: 1, prefab: \"in/b.ron\")")
        .write("in/b.ron", "(version: 1,\nprefab: \"../a.ron\")");
    let cause = "a prefab includes itself: a.ron includes b.ron includes a.ron";
    assert_eq!(error(&folder, "a.ron"), format!("cannot load in/b.ron, line 2, named by a.ron: {cause}"));
}

#[test]
fn nesting_and_growth_stop_at_their_limits() {
    let folder = folder();
    let nested =
        |depth: usize| format!("(version: 1, {}{})", "children: [(".repeat(depth), ")]".repeat(depth));
    assert!(
        error(folder.write("a.ron", nested(129)), "a.ron")
            .ends_with("line 1: nodes are nested more than 128 deep")
    );
    assert!(
        error(folder.write("a.ron", nested(100_000)), "a.ron")
            .ends_with("brackets are nested more than 320 deep")
    );

    for (copies, last_good, cause) in
        [(1, 15, "prefabs are nested more than 16 deep"), (120, 2, "it has more than 1048576 nodes")]
    {
        folder.write("0.ron", "(version: 1)");
        for level in 1..=last_good + 1 {
            let child = format!("(prefab: \"{}.ron\"),", level - 1);
            folder.write(
                &format!("{level}.ron"),
                format!("(version: 1, children: [{}])", child.repeat(copies)),
            );
        }
        Studio::new(&folder).prefab(&format!("{last_good}.ron"));
        assert!(error(&folder, &format!("{}.ron", last_good + 1)).ends_with(cause));
    }
}

#[test]
fn a_prefab_that_is_saved_with_a_fault_leaves_the_living_scene_as_it_was_until_it_is_mended() {
    warnings_about("");
    let folder = folder();
    folder
        .write("a.ron", "(version: 1, z: 1)")
        .write("outer.ron", "(version: 1, children: [(prefab: \"a.ron\", name: \"in\")])");
    let mut studio = Studio::new(&folder);
    let outer = studio.instantiate("outer.ron");
    let before = studio.dump();
    for (text, line, cause) in FAULTS.into_iter().chain([("prefab: \"outer.ron\"", 3, "includes itself")]) {
        studio.rewrite("a.ron", &format!("(\nversion: 1,\n{text}\n)"));
        assert_eq!(studio.dump(), before);
        let said = warnings_about(&format!("{}, line {line}", folder.path("a.ron").display()));
        assert!(said.iter().any(|it| it.contains(cause.rsplit(": ").next().unwrap())), "{cause}: {said:?}");
    }
    studio.rewrite("a.ron", "(version: 1, z: 2)");
    assert_eq!(studio.get::<i16>(outer, "in:z"), 2);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_file_is_refused_by_line_or_else_loads_and_saves(place: usize, length in 0..12_usize, patch in "[-()\\[\\]{}\",:0-9a-z/.é]{0,3}") {
        let folder = folder();
        let mut text = fs::read_to_string(crate::couch::fixture("scene-1.ron")).unwrap();
        let place = place % (text.len() - length);
        text.replace_range(place..place + length, &patch);
        folder.write("a.ron", text).write("scene-1-tank.ron", TANK);
        let mut studio = Studio::new(&folder);
        match studio.test.game().assets.load("a.ron") {
            Ok(file) => {
                studio.scene().load(&file);
                studio.save("b.ron");
                assert_alike(&Studio::loaded(&folder, "b.ron"), &studio);
            }
            Err(error) => assert!(error.line.is_some(), "{error}"),
        }
    }
}

#[test]
fn the_manuals_examples_load_without_a_word() {
    warnings_about("");
    let blocks = |page: &'static str| {
        Vec::from_iter(page.split("```ron").skip(1).map(|rest| rest.split("```").next().unwrap()))
    };
    let files = blocks(include_str!("../../../reference-docs/reference/scene-files.md"));
    let folder = folder();
    let animator = blocks(include_str!("../../../reference-docs/reference/animation.md"))[0];
    folder
        .noise("art/hull.png", 4, 4)
        .noise("art/gun.png", 4, 4)
        .write("tank.ron", files[0].replace("range: 300", "precise: 300"));
    folder.write("level.ron", files[1].replace("Turret.range", "Turret.precise"));
    folder.write(
        "hero.ron",
        format!(
            "(version: 1, objects: [{animator}], children: [(name: \"body\", children: [(name: \"arm\")])])"
        ),
    );
    let mut studio = Studio::loaded(&folder, "level.ron");
    let hero = studio.instantiate("hero.ron");
    studio.run(30);
    assert_eq!(studio.get::<f64>(studio.find("tank/barrel/sight"), "../..:Turret.precise"), 900.0);
    assert!(studio.get::<f32>(hero, "body:position.y") < 0.0);
    assert!(
        warnings_about(&folder.path("").to_string_lossy()).is_empty()
            && warnings_about("its track body").is_empty()
    );
}
