//! Opens a scene, an image, a sprite, a map, a tileset, a model, a font or a shader, and shows it again whenever it is saved.

mod exhibits;
mod model;
mod orbit;
mod panes;
mod subject;

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::Parser;
use fanlight::{Assets, prelude::*, testing::Headless};

use crate::subject::{Purpose, Subject};

/// Shows a scene file, an image, an Aseprite file, a sprite sheet in JSON, a Tiled map, tileset or world, a glTF model, a font or a WGSL shader.
///
/// Drag or use the arrow keys to pan or to go round a model, and the wheel or + and - to zoom. Home starts over. Tab plays the next clip.
#[derive(Parser)]
struct Flags {
    /// The file to open
    file: PathBuf,
    /// How many panes to show it in
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=16))]
    views: u8,
    /// Write it to a PNG file on a transparent ground, and open no window; a model takes --size, and the rest their own
    #[arg(long, value_name = "OUT.png")]
    export: Option<PathBuf>,
    /// Write it as a scene file, and open no window
    #[arg(long, value_name = "OUT.ron", conflicts_with = "export")]
    save: Option<PathBuf>,
    /// The frame of a sprite to export, from 0
    #[arg(long, value_name = "N", requires = "export")]
    frame: Option<usize>,
    #[command(flatten)]
    staging: model::Staging,
    #[command(flatten)]
    options: Options,
}

fn spare_sources(assets: &Assets, out: &Path, writing: &str, result: &str) -> GameResult {
    let is_out = |source: &PathBuf| {
        fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(source).is_ok_and(|it| it == out))
    };
    match assets.files().into_iter().find(is_out) {
        Some(source) => Err(format!(
            "{writing} there would replace {}, which the {result} is made from",
            source.display()
        )
        .into()),
        None => Ok(()),
    }
}

fn save(game: &mut Game, file: &Path, out: &Path) -> GameResult {
    let subject = Subject::open(&game.assets, file)?;
    subject.add_stock(&mut game.scene)?;
    spare_sources(&game.assets, out, "saving", "scene")?;
    Ok(game.scene.save(out)?)
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn export(Flags { file, frame, options, .. }: &Flags, out: &Path) -> GameResult {
    let mut run = Headless::new(options);
    let game = run.game_mut();
    let subject = Subject::open(&game.assets, file)?;
    let area = subject.show(&mut game.scene, Purpose::Export { frame: frame.unwrap_or(0) })?;
    spare_sources(&game.assets, out, "exporting", "picture")?;
    let size = area.size().floor().max(Vec2::ONE);
    // As in Tiled's own exports, what lies between two pixels goes to the nearer.
    let camera = Camera::at(area.min + size * 0.5).with_pixel_snap(true);
    game.views.push(View::new(camera).with_background(Color::TRANSPARENT));
    run.resize(size.as_uvec2());
    let image = run.screenshot().map_err(|cause| format!("cannot export {}: {cause}", file.display()))?;
    Ok(image.save_png(out)?)
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let mut brief = Options::default();
    (brief.headless, brief.ticks) = (true, Some(0));
    if model::is_3d(&flags.file) {
        return model::run(&flags, brief);
    } else if let Some(out) = &flags.export {
        // The picture's size is not known yet, so this game only reports warnings and errors for the one that paints it.
        return App::new("Viewer").with_options(brief).run(|_| export(&flags, out));
    } else if let Some(out) = &flags.save {
        return App::new("Viewer").with_options(brief).run(|game| save(game, &flags.file, out));
    }
    App::new("Viewer").with_options(flags.options.clone()).run(|game| {
        game.assets.set_hot_reload(true);
        let subject = Subject::open(&game.assets, &flags.file)?;
        let area = subject.show(&mut game.scene, Purpose::Browse)?;
        let title = name_of(&flags.file);
        panes::open(game, flags.views.into(), flags.options.size, area, subject.background(), title);
        Ok(())
    })
}
