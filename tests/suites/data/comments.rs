//! What people have typed into a file survives its being saved.

use super::*;

const TYPED: &str = r##"// The first level.
/* By /* two */ of us. */
(
    version: 1, // Do not raise.
    children: [
        // The boss waits here.
        (
            name: "boss", // Not "// a comment".
            z: 0, // The default.
            objects: [
                Sprite(tint: "#ff0000"), // Angry.
                // A second one.
                Sprite(
                    // Calm.
                    tint: "#0000ff",
                ),
            ],
        ),
        (id: "lamp", name: "lamp"), // Moves.
        (name: "doomed" /* Goes. */),
        // More to come.
    ],
)
// The end."##;

const SAVED: &str = r##"// The first level.
/* By /* two */ of us. */
(
    version: 2, // Do not raise.
    /* Goes. */
    children: [
        // The boss waits here.
        // The default.
        (
            id: "boss",
            name: "boss", // Not "// a comment".
            objects: [
                Sprite( // Angry.
                    tint: "#ff0000",
                ),
                // A second one.
                Sprite(
                    // Calm.
                    tint: "#0000ff",
                ),
            ],
            children: [
                ( // Moves.
                    id: "lamp",
                    name: "torch",
                ),
            ],
        ),
        // More to come.
    ],
)
// The end.
"##;

#[test]
fn each_comment_stays_with_its_value_or_goes_to_what_is_left_around_that() {
    for (line_ending, name) in [("\n", "level.ron"), ("\r\n", "level.ron"), ("\n", "another.ron")] {
        let folder = folder();
        folder.write("level.ron", TYPED.replace('\n', line_ending));
        let mut studio = Studio::loaded(&folder, "level.ron");
        let [boss, lamp, doomed] = ["boss", "lamp", "doomed"].map(|name| studio.find(name));
        studio.scene().set_parent(lamp, boss, Keep::Local).unwrap();
        studio.set(lamp, "name", "torch");
        studio.scene().destroy(doomed);

        assert_eq!(studio.save(name), SAVED);
        assert_eq!(Studio::loaded(&folder, name).save(name), SAVED);
    }
}

#[test]
fn comments_put_at_random_all_survive_once_each_and_change_nothing_else() {
    let folder = files::furnished_folder();
    for seed in 0..12 {
        let mut first = Studio::new(&folder);
        files::fill(first.scene(), seed);
        let name = format!("{seed}.ron");
        let mut rng = Rng::new(seed);
        let plain = first.save(&name);
        let forms = |line: &str, number| {
            [
                format!("// <{number}>\n{line}"),
                format!("{line} // <{number}>"),
                format!("/* <{number}>\n*/ {line}"),
            ]
        };
        let lines =
            plain.lines().enumerate().map(|(number, line)| forms(line, number)[rng.index(3)].clone() + "\n");
        folder.write(&name, String::from_iter(lines));

        let mut second = Studio::loaded(&folder, &name);
        let doomed = second.scene().roots().next().map(|node| node.id()).unwrap_or_default();
        second.scene().destroy(doomed);
        let is_saved = second.scene().save(folder.path(&name)).is_ok();
        let text = if is_saved { second.save(&name) } else { first.save(&name) };
        assert!(
            (0..plain.lines().count()).all(|number| text.matches(&format!("<{number}>")).count() == 1),
            "{text}"
        );
        assert_alike(&Studio::loaded(&folder, &name), if is_saved { &second } else { &first });
    }
}

#[test]
fn a_destroyed_node_s_comment_does_not_go_to_its_namesake() {
    let folder = folder();
    let nodes = "// Holds the key\n(id: \"foe\", name: \"foe\"),\n(id: \"foe-2\", name: \"foe\"),\n";
    folder.write("level.ron", format!("(\nversion: 1,\nchildren: [\n{nodes}],\n)"));
    let mut studio = Studio::loaded(&folder, "level.ron");
    let first = studio.find("foe");
    studio.scene().destroy(first);
    let saved = studio.save("level.ron");
    assert!(saved.contains("// Holds the key\n    children: ["), "{saved}");
}
