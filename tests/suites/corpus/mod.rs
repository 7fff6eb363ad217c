//! Real files from the folder that `FANLIGHT_CORPUS` names, and Tiled's own renderer as the judge of maps.

mod generated;
mod images;
mod maps;
mod models;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use fanlight::prelude::*;

use crate::programs::{VIEWER, command};

/// The files in a part of the corpus that have this extension, of which there is at least one.
fn files(part: &str, extension: &str) -> Vec<PathBuf> {
    let corpus = env::var_os("FANLIGHT_CORPUS").expect("FANLIGHT_CORPUS must name the corpus's folder");
    let mut ahead = vec![Path::new(&corpus).join(part)];
    let mut files = Vec::new();
    while let Some(path) = ahead.pop() {
        if path.is_dir() {
            ahead.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == extension) {
            files.push(path);
        }
    }
    assert!(!files.is_empty(), "the corpus has no .{extension} file in {part}");
    files.sort();
    files
}

/// The picture that `command` writes to the path that it is given last, or else what it says.
fn picture(command: impl FnOnce(&Path) -> Command) -> Result<Image, String> {
    let folder = tempfile::tempdir().unwrap();
    let output = command(folder.path()).arg(folder.path().join("out.png")).output().unwrap();
    Image::load(folder.path().join("out.png")).map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

fn export(file: &Path, frame: usize) -> Result<Image, String> {
    picture(|folder| {
        let mut viewer = command(VIEWER, folder, &format!("--frame {frame}"));
        viewer.arg(file).arg("--export");
        viewer
    })
}

fn tiled(map: &Path) -> Image {
    let rasterizer = |folder: &Path| {
        let mut rasterizer = command("tmxrasterizer", folder, "--no-smoothing");
        rasterizer.env("QT_QPA_PLATFORM", "offscreen").arg(map);
        rasterizer
    };
    picture(rasterizer).unwrap()
}

/// How many pixels are more than 2 levels apart, premultiplied.
#[track_caller]
fn mismatches(ours: &Image, theirs: &Image) -> usize {
    assert_eq!(ours.size(), theirs.size());
    let differ = |(a, b): &(&Color, &Color)| {
        a.premultiplied().iter().zip(b.premultiplied()).any(|(a, b)| a.abs_diff(b) > 2)
    };
    ours.pixels().iter().zip(theirs.pixels()).filter(differ).count()
}
