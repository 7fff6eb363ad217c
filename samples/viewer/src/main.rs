//! Opens an image, a sprite, a map, a tileset, a font or a shader, and shows it again whenever it is saved.

mod exhibits;
mod panes;
mod subject;

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::Parser;
use fanlight::{prelude::*, testing::Headless};

use crate::subject::{Purpose, Subject};

/// Shows a PNG or JPEG image, an Aseprite file or its JSON export, a Tiled map or tileset, a font or a WGSL shader.
///
/// Drag or use the arrow keys to pan, and the wheel or + and - to zoom. Home starts over. Tab plays the next clip.
#[derive(Parser)]
struct Flags {
    /// The file to open
    file: PathBuf,
    /// How many panes to show it in
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=16))]
    views: u8,
    /// Write it to a PNG file at its own size, on a transparent ground, and open no window
    #[arg(long, value_name = "OUT.png")]
    export: Option<PathBuf>,
    /// The frame of a sprite to export, from 0
    #[arg(long, value_name = "N", requires = "export")]
    frame: Option<usize>,
    #[command(flatten)]
    options: Options,
}

fn export(Flags { file, frame, options, .. }: &Flags, out: &Path) -> SetupResult {
    let mut run = Headless::new(options);
    let game = run.game_mut();
    let subject = Subject::open(&game.assets, file)?;
    let area = subject.show(&mut game.scene, Purpose::Export { frame: frame.unwrap_or(0) })?;
    let is_out = |source: &&PathBuf| {
        fs::canonicalize(out).is_ok_and(|out| fs::canonicalize(source).is_ok_and(|it| it == out))
    };
    if let Some(source) = game.assets.files().iter().find(is_out) {
        return Err(format!(
            "exporting there would replace {}, which the picture is made from",
            source.display()
        )
        .into());
    }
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
    if let Some(out) = &flags.export {
        // The picture's size is not known yet, so this game only reports warnings and errors for the one that paints it.
        let mut options = Options::default();
        (options.headless, options.ticks) = (true, Some(0));
        return App::new("Viewer").with_options(options).run(|_| export(&flags, out));
    }
    App::new("Viewer").with_options(flags.options.clone()).run(|game| {
        game.assets.set_hot_reload(true);
        let subject = Subject::open(&game.assets, &flags.file)?;
        let area = subject.show(&mut game.scene, Purpose::Browse)?;
        let title = flags.file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        panes::open(game, flags.views.into(), flags.options.size, area, subject.background(), title);
        Ok(())
    })
}
