//! Models and 3D scene files: loading, framing, lighting, exporting and saving them.

use std::path::Path;

use fanlight::{
    AnimationPlayer, AssetError, AssetSource, Assets,
    d3::*,
    prelude::*,
    testing::{Headless, Headless3d},
};

use crate::{
    clips,
    files::{Fallible, name_of, protect_sources},
    flags::{Flags, ModelFlags},
    orbit,
};

/// The number of times at which a clip is sampled to find the model's bounds.
const MOMENTS: u8 = 12;

fn load(assets: &Assets, file: &Path) -> Fallible<Asset<Prefab>> {
    assets.mount(AssetSource::folder(file.with_file_name("")));
    Ok(assets.load(&name_of(file))?)
}

/// Returns whether `file` is a model or a 3D scene file.
///
/// A scene file does not say how many dimensions it has, so it counts as 3D if it loads further in 3D than in 2D.
pub(crate) fn is_3d(file: &Path) -> bool {
    // Progress is the line of the first error, or `usize::MAX` if the whole file loads.
    let progress = |assets: &Assets| {
        let error = load(assets, file).err();
        error
            .map_or(usize::MAX, |error| error.downcast_ref().and_then(|it: &AssetError| it.line).unwrap_or(0))
    };
    match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "gltf" | "glb" => true,
        "ron" => match progress(&Headless::default().game().assets) {
            usize::MAX => false,
            flat => progress(&Headless3d::default().game().assets) > flat,
        },
        _ => false,
    }
}

/// Exports, saves or shows a 3D file, as the flags say.
///
/// `one_shot` holds the options of a game that ends as soon as it is set up.
pub(crate) fn run(flags: &Flags, one_shot: Options) -> ExitCode {
    let app = App3d::new("Viewer");
    match (&flags.export, &flags.save) {
        (Some(out), _) => app.with_options(one_shot).run(|_| export(flags, out)),
        (_, Some(out)) => app.with_options(one_shot).run(|game| {
            let file = load(&game.assets, &flags.file)?;
            game.scene.load(&file);
            protect_sources(&game.assets, out, "saving", "scene")?;
            Ok(game.scene.save(out)?)
        }),
        _ => app.with_options(flags.options.clone()).run(|game| {
            game.assets.set_hot_reload(true);
            let (root, camera, bounds) = set_up_scene(game, flags)?;
            orbit::open(game, flags, root, camera, bounds);
            Ok(())
        }),
    }
}

/// Writes a picture of the model to `out`.
fn export(flags: &Flags, out: &Path) -> GameResult {
    if flags.frame.is_some() {
        return Err("a model has no frames: choose a moment with --clip and --time".into());
    }

    let mut run = Headless3d::new(&flags.options);
    let game = run.game_mut();
    let (_, camera, bounds) = set_up_scene(game, flags)?;
    protect_sources(&game.assets, out, "exporting", "picture")?;

    for (_, player) in game.scene.iter_mut::<AnimationPlayer>() {
        player.speed = 0.0;
    }

    game.views
        .push(View3d::new(camera.framing(bounds, flags.options.size)).with_background(Color::TRANSPARENT));

    let image = run
        .run(1)
        .and_then(|()| run.screenshot())
        .map_err(|cause| format!("cannot export {}: {cause}", flags.file.display()))?;
    Ok(image.save_png(out)?)
}

/// Puts the model into the game's scene, with an environment and lights if it has none of its own.
///
/// Returns the model's root, a camera turned as the flags say, and the bounds to frame.
fn set_up_scene(
    game: &mut Game3d,
    Flags { file, model: flags, export, .. }: &Flags,
) -> Fallible<(NodeId, Camera3d, Aabb)> {
    let model = load(&game.assets, file)?;
    let root = game.scene.instantiate(&model);
    let bounds = extent(&model, flags, export.is_none())?;
    clips::play(&mut game.scene, root, flags.clip.as_deref(), flags.time)?;

    let size = bounds.size().length();
    let turn = |yaw: f32, pitch: f32| Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch);
    let mut camera =
        Camera3d::default().with_lens(Lens::perspective(0.6).with_range(size / 100.0, size * 100.0));
    camera.rotation = turn(flags.yaw.to_radians(), flags.pitch.to_radians());

    if game.scene.iter::<Environment>().next().is_none() {
        game.scene.spawn(Environment { ambient: 0.55, ..Environment::default() });
    }
    if game.scene.iter::<Light3d>().next().is_none() {
        let yaw = flags.yaw.to_radians();
        for (yaw, pitch, intensity) in [(yaw - 0.7, 0.75, 2.0), (yaw + 2.4, 0.3, 0.8)] {
            game.scene.spawn_at(
                Transform3d::IDENTITY.with_rotation(turn(yaw, pitch)),
                Light3d::directional(Color::WHITE, intensity),
            );
        }
    }

    Ok((root, camera, bounds))
}

/// Returns the bounds of all that the model draws, with a margin: at the start or, if it `moves`, all through its
/// clips. The model is measured in a separate headless game.
fn extent(model: &Asset<Prefab>, flags: &ModelFlags, moves: bool) -> Fallible<Aabb> {
    let mut options = Options::default();
    options.no_cull = true;
    let mut trial = Headless3d::new(&options);

    let game = trial.game_mut();
    let root = game.scene.instantiate(model);
    clips::play(&mut game.scene, root, flags.clip.as_deref(), flags.time)?;
    game.views.push(View3d::default());

    let mut bounds = None;
    for moment in 0..if moves { MOMENTS } else { 1 } {
        for (_, player) in trial.game_mut().scene.iter_mut::<AnimationPlayer>() {
            let length =
                player.clip().and_then(|name| player.clips().get(name)).map_or(0.0, |clip| clip.duration());
            player.seek(flags.time + length * f32::from(moment) / f32::from(MOMENTS));
        }

        trial.run(1)?;
        let now = Aabb::around(trial.draw()?[0].meshes().flat_map(|mesh| mesh.positions()));
        bounds = bounds.into_iter().chain(now).reduce(Aabb::union);
    }

    let bounds =
        bounds.filter(|it| it.size().length().is_normal()).unwrap_or(Aabb::around_sphere(Vec3::ZERO, 1.0));
    Ok(bounds.inflated(bounds.size().max_element() * 0.03))
}
