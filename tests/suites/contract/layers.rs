//! Holds the folders of both libraries to one direction of imports.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Each folder may use only those before it.
const ENGINE: &[&str] = &[
    "base",
    "platform",
    "assets",
    "language",
    "spatial",
    "scene",
    "data",
    "objects",
    "import",
    "input",
    "views",
    "game",
    "physics",
    "navigation",
    "audio",
    "ui",
    "saves",
    "online",
    "devtools",
    "app",
    "testing",
];
const RENDER: &[&str] = &["base", "math", "resources", "list", "gpu", "internal"];

fn source_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| source_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.to_owned())),
    }
}

/// The first name of each path that starts with `prefix`, outside comments. A group in braces gives a name for each member.
fn first_names(source: &str, prefix: &str) -> Vec<String> {
    let code = String::from_iter(
        source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]),
    );
    let name = |text: &str| {
        String::from_iter(
            text.trim_start().chars().take_while(|&it| it.is_alphanumeric() || "_!".contains(it)),
        )
    };

    let mut names = Vec::new();
    // An exported macro can name only what is public, so `$crate` is left out.
    for (start, _) in code.match_indices(prefix).filter(|(start, _)| !code[..*start].ends_with(['$', ':'])) {
        let path = &code[start + prefix.len()..];
        let mut depth = 0;
        names.push(name(path));
        for (index, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => names.push(name(&path[index + 1..])),
                _ => {}
            }
        }
    }
    // A macro that is exported has no other path than the crate's root.
    names.retain(|name| {
        !name.is_empty() && !name.ends_with('!') && !["reflect", "__warning"].contains(&&**name)
    });
    names
}

fn check(library: &str, layers: &[&str]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(library).join("src");
    let mut faults = Vec::new();
    for file in source_files(&root) {
        let relative = file.strip_prefix(&root).unwrap();
        let folder = relative.iter().next().unwrap().to_str().unwrap();
        // These two only export.
        if ["lib.rs", "d3.rs"].contains(&folder) {
            continue;
        }
        let own = layers
            .iter()
            .position(|layer| *layer == folder)
            .unwrap_or_else(|| panic!("{folder} is in no layer"));

        let source = fs::read_to_string(&file).unwrap();
        let depth = relative.iter().count() - usize::from(relative.ends_with("mod.rs"));
        let before_tests = source.split("#[cfg(test)]").next().unwrap();
        let names =
            [first_names(&source, "crate::"), first_names(before_tests, &"super::".repeat(depth))].concat();
        faults.extend(
            names
                .iter()
                .filter(|name| !layers[..=own].contains(&&***name))
                .map(|name| format!("{} uses {name}", relative.display())),
        );
    }
    assert!(
        faults.is_empty(),
        "import from the owning module, and only from an earlier layer:\n{}",
        faults.join("\n")
    );
}

#[test]
fn the_engine_imports_in_one_direction_and_never_through_its_root() {
    check("engine", ENGINE);
}

#[test]
fn the_renderer_imports_in_one_direction_and_never_through_its_root() {
    check("render", RENDER);
}

#[test]
fn the_check_sees_each_member_of_a_group_and_no_comment() {
    let source =
        "use crate::{\n    Game,\n    scene::{Node, Scene},\n};\n// crate::ui\nfn f() { crate::app::run() }";
    assert_eq!(first_names(source, "crate::"), ["Game", "scene", "app"]);
}
