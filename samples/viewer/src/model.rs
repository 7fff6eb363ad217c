//! Models and 3D scene files: framing them, lighting them and playing their animations.

use std::{collections::BTreeSet, error::Error, path::Path};

use fanlight::{
    AnimationPlayer, AssetSource, Assets,
    d3::*,
    prelude::*,
    testing::{Headless, Headless3d},
};

use crate::{Flags, name_of, orbit, spare_sources};

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// How a model is shown.
#[derive(Clone, clap::Args)]
pub(crate) struct Staging {
    /// Look at a model from this many degrees to the right of its front
    #[arg(long, value_name = "DEGREES", default_value = "30", allow_negative_numbers = true, value_parser = finite)]
    yaw: f32,
    /// And from this many degrees above
    #[arg(long, value_name = "DEGREES", default_value = "20", allow_negative_numbers = true, value_parser = finite)]
    pitch: f32,
    /// The animation of a model to play (default: the first by name, and every other that moves something else)
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// How many seconds into that to start, or to export
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = finite)]
    time: f32,
}

/// How many moments of a clip are looked at to frame it.
const MOMENTS: u8 = 12;

fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a number")
}

fn load(assets: &Assets, file: &Path) -> Fallible<Asset<Prefab>> {
    assets.mount(AssetSource::folder(file.with_file_name("")));
    Ok(assets.load(&name_of(file))?)
}

/// A scene file does not say which it is, so it is taken for 3D if it gets further as that.
pub(crate) fn is_3d(file: &Path) -> bool {
    let progress = |assets: &Assets| {
        let error = load(assets, file).err();
        error.map_or(usize::MAX, |error| {
            error.downcast_ref().and_then(|it: &fanlight::AssetError| it.line).unwrap_or(0)
        })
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

/// `brief` are the options of a game that ends as soon as it is set up.
pub(crate) fn run(flags: &Flags, brief: Options) -> ExitCode {
    let app = App3d::new("Viewer");
    match (&flags.export, &flags.save) {
        (Some(out), _) => app.with_options(brief).run(|_| export(flags, out)),
        (_, Some(out)) => app.with_options(brief).run(|game| {
            let file = load(&game.assets, &flags.file)?;
            game.scene.load(&file);
            spare_sources(&game.assets, out, "saving", "scene")?;
            Ok(game.scene.save(out)?)
        }),
        _ => app.with_options(flags.options.clone()).run(|game| {
            game.assets.set_hot_reload(true);
            let (root, camera, bounds) = stage(game, flags)?;
            orbit::open(game, flags, root, camera, bounds);
            Ok(())
        }),
    }
}

fn export(flags: &Flags, out: &Path) -> GameResult {
    if flags.frame.is_some() {
        return Err("a model has no frames: choose a moment with --clip and --time".into());
    }
    let mut run = Headless3d::new(&flags.options);
    let game = run.game_mut();
    let (_, camera, bounds) = stage(game, flags)?;
    spare_sources(&game.assets, out, "exporting", "picture")?;
    game.scene.iter_mut::<AnimationPlayer>().for_each(|(_, player)| player.speed = 0.0);
    game.views
        .push(View3d::new(camera.framing(bounds, flags.options.size)).with_background(Color::TRANSPARENT));
    let image = run
        .run(1)
        .and_then(|()| run.screenshot())
        .map_err(|cause| format!("cannot export {}: {cause}", flags.file.display()))?;
    Ok(image.save_png(out)?)
}

/// Returns the model's root, a camera that looks the way that the flags say, and the box to frame.
fn stage(
    game: &mut Game3d,
    Flags { file, staging, export, .. }: &Flags,
) -> Fallible<(NodeId, Camera3d, Aabb)> {
    let model = load(&game.assets, file)?;
    let (root, bounds) = (game.scene.instantiate(&model), extent(&model, staging, export.is_none())?);
    play(&mut game.scene, root, staging.clip.as_deref(), staging.time)?;

    let (size, turn) = (bounds.size().length(), |yaw: f32, pitch: f32| {
        Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch)
    });
    let mut camera =
        Camera3d::default().with_lens(Lens::perspective(0.6).with_range(size / 100.0, size * 100.0));
    camera.rotation = turn(staging.yaw.to_radians(), staging.pitch.to_radians());
    if game.scene.iter::<Environment>().next().is_none() {
        game.scene.spawn(Environment { ambient: 0.55, ..Environment::default() });
    }
    if game.scene.iter::<Light3d>().next().is_none() {
        let yaw = staging.yaw.to_radians();
        for (yaw, pitch, intensity) in [(yaw - 0.7, 0.75, 2.0), (yaw + 2.4, 0.3, 0.8)] {
            game.scene.spawn_at(
                Transform3d::IDENTITY.with_rotation(turn(yaw, pitch)),
                Light3d::directional(Color::WHITE, intensity),
            );
        }
    }
    Ok((root, camera, bounds))
}

/// A player plays one clip, so each further one gets a player of its own.
pub(crate) fn play(scene: &mut Scene3d, root: NodeId, clip: Option<&str>, time: f32) -> Fallible<()> {
    let players =
        Vec::from_iter(scene.node(root).into_iter().flat_map(|root| root.handles::<AnimationPlayer>()));
    players.iter().skip(1).for_each(|&player| _ = scene.detach(player));
    let Some(first) = players.first().and_then(|&player| scene.get_mut(player)) else {
        return clip.map_or(Ok(()), |clip| {
            Err(format!("there is no clip {clip:?}: the model has no animations").into())
        });
    };
    let (clips, mut moved) = (first.clips().clone(), BTreeSet::new());
    let mut apart = clips.iter().filter(|(_, it)| it.tracks.iter().all(|track| moved.insert(&track.path)));
    let Some(name) = clip.or_else(|| Some(apart.next()?.0)).or(clips.keys().next().map(String::as_str))
    else {
        return Ok(());
    };
    first.play(name)?;
    first.seek(time);
    for (name, other) in apart.filter(|_| clip.is_none()) {
        let mut player = AnimationPlayer::default().with_clip(name, other.clone());
        player.play(name)?;
        player.seek(time);
        scene.attach(root, player);
    }
    Ok(())
}

/// The box around all that it draws, with some room: at the start, or all through its clips if it `moves`. It tries the
/// model in a game of its own.
fn extent(model: &Asset<Prefab>, staging: &Staging, moves: bool) -> Fallible<Aabb> {
    let mut options = Options::default();
    options.no_cull = true;
    let mut trial = Headless3d::new(&options);
    let game = trial.game_mut();
    let root = game.scene.instantiate(model);
    play(&mut game.scene, root, staging.clip.as_deref(), staging.time)?;
    game.views.push(View3d::default());
    let mut bounds = None;
    for moment in 0..if moves { MOMENTS } else { 1 } {
        for (_, player) in trial.game_mut().scene.iter_mut::<AnimationPlayer>() {
            let length =
                player.clip().and_then(|name| player.clips().get(name)).map_or(0.0, |clip| clip.duration());
            player.seek(staging.time + length * f32::from(moment) / f32::from(MOMENTS));
        }
        trial.run(1)?;
        let now = Aabb::around(trial.draw()?[0].meshes().flat_map(|mesh| mesh.positions()));
        bounds = bounds.into_iter().chain(now).reduce(Aabb::union);
    }
    let bounds =
        bounds.filter(|it| it.size().length().is_normal()).unwrap_or(Aabb::around_sphere(Vec3::ZERO, 1.0));
    Ok(bounds.inflated(bounds.size().max_element() * 0.03))
}
