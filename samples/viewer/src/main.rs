//! Opens a scene, an image, a sprite, a map, a tileset, a model, a font or a shader, and reloads it whenever it is
//! saved.

mod clips;
mod exhibits;
mod files;
mod flags;
mod model;
mod orbit;
mod panes;
mod subject;

use std::path::Path;

use fanlight::{prelude::*, testing::Headless};

use crate::{
    files::{name_of, protect_sources},
    flags::Flags,
    subject::{Purpose, Subject},
};

/// Writes a 2D file to `out` as a scene file.
fn save(game: &mut Game, file: &Path, out: &Path) -> GameResult {
    let subject = Subject::open(&game.assets, file)?;
    subject.add_stock(&mut game.scene)?;
    protect_sources(&game.assets, out, "saving", "scene")?;
    Ok(game.scene.save(out)?)
}

/// Writes a picture of a 2D file to `out`, at the file's own size.
fn export(Flags { file, frame, options, .. }: &Flags, out: &Path) -> GameResult {
    let mut run = Headless::new(options);
    let game = run.game_mut();
    let subject = Subject::open(&game.assets, file)?;
    let area = subject.show(&mut game.scene, Purpose::Export { frame: frame.unwrap_or(0) })?;
    protect_sources(&game.assets, out, "exporting", "picture")?;

    let size = area.size().floor().max(Vec2::ONE);
    // As in Tiled's own exports, a position between two pixels snaps to the nearer.
    let camera = Camera::at(area.min + size * 0.5).with_pixel_snap(true);
    game.views.push(View::new(camera).with_background(Color::TRANSPARENT));
    run.resize(size.as_uvec2());

    let image = run.screenshot().map_err(|cause| format!("cannot export {}: {cause}", file.display()))?;
    Ok(image.save_png(out)?)
}

fn main() -> ExitCode {
    let flags: Flags = fanlight::parse_flags();

    // Exporting and saving use a game that has no window, and ends as soon as it is set up.
    let mut one_shot = Options::default();
    one_shot.headless = true;
    one_shot.ticks = Some(0);

    if model::is_3d(&flags.file) {
        return model::run(&flags, one_shot);
    } else if let Some(out) = &flags.export {
        // The picture's size is not known yet. `export` paints in a game of its own, and this one only reports warnings
        // and errors.
        return App::new("Viewer").with_options(one_shot).run(|_| export(&flags, out));
    } else if let Some(out) = &flags.save {
        return App::new("Viewer").with_options(one_shot).run(|game| save(game, &flags.file, out));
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
