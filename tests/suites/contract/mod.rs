//! The rules that objects must keep. Breaking some of them fails to compile, and the audit catches the rest.

mod audit;
mod layers;

use std::{env, fs, path::Path, process::Command};

/// Returns the first line of each of the compiler's errors for a file in `must-not-compile`.
///
/// The file is checked against the engine that this run has just built. A cargo project of its own would take minutes
/// to check every dependency again.
fn errors(file: &str) -> Vec<String> {
    let libraries = env::current_exe().unwrap().with_file_name("");
    let is_engine = |name: &str| name.starts_with("libfanlight-") && name.ends_with(".rlib");
    let engines = fs::read_dir(&libraries)
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.file_name().to_str().is_some_and(is_engine));
    let engine = engines.max_by_key(|entry| entry.metadata().unwrap().modified().unwrap()).unwrap().path();

    let output = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "--emit=metadata", "--out-dir", env!("CARGO_TARGET_TMPDIR")])
        .args([
            format!("--extern=fanlight={}", engine.display()),
            format!("-Ldependency={}", libraries.display()),
        ])
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("must-not-compile").join(file))
        .output();

    let messages = String::from_utf8(output.unwrap().stderr).unwrap();
    messages.lines().filter(|line| line.starts_with("error[")).map(String::from).collect()
}

#[test]
fn changing_a_field_in_draw_or_holding_a_cell_or_rc_fails_to_compile() {
    for (file, reason) in [
        ("change_in_draw.rs", "cannot assign to `self.draws`"),
        ("hold_a_cell.rs", "between threads safely"),
        ("hold_an_rc.rs", "between threads safely"),
    ] {
        let errors = errors(file);
        assert!(
            !errors.is_empty() && errors.iter().all(|error| error.contains(reason)),
            "{file}: {errors:?}"
        );
    }
}

#[test]
fn a_query_about_a_component_which_would_find_nothing_fails_to_compile() {
    let errors = errors("query_a_component.rs");
    assert!(matches!(&errors[..], [error] if error.contains("GameObject")), "{errors:?}");
}

#[test]
fn spawning_an_object_in_a_scene_of_the_other_dimension_fails_to_compile_and_says_why() {
    for (file, space) in [("spawn_2d_in_3d.rs", "Space3d"), ("spawn_3d_in_2d.rs", "Space2d")] {
        let reason = format!("{space}` scene: 2D objects go only in 2D scenes, 3D objects only in 3D scenes");

        // Each file spawns an object with bounds, and a component.
        let errors = errors(file);
        assert!(
            errors.len() == 2 && errors.iter().all(|error| error.contains(&reason)),
            "{file}: {errors:?}"
        );
    }
}
