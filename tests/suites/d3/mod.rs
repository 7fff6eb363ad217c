//! Three dimensions. Pixels are checked on each back end, against arithmetic where that is possible.

mod agents;
mod cameras;
mod clips;
mod containment;
mod decals;
mod files;
mod gltf;
pub(crate) mod gltf_file;
mod guarantees;
mod levels;
mod lights;
mod navigation;
mod outdoor_files;
mod physics;
mod posing;
mod queries;
pub(crate) mod ragdolls;
mod shaders;
mod sightlines;
mod sky;
mod split;
mod surfaces;
mod terrain;
mod terrain_physics;

use fanlight::{AssetSource, d3::*, prelude::*, testing::Headless3d};

use crate::{content::Folder, support::BACKENDS};

/// The side of the usual target.
const SIDE: u32 = 64;

pub(crate) fn game(configure: impl FnOnce(&mut Options)) -> Headless3d {
    let mut options = Options::default();
    configure(&mut options);
    Headless3d::new(&options)
}

fn game_in(folder: &Folder) -> Headless3d {
    let mut test = Headless3d::default();
    test.game_mut().assets.mount(AssetSource::folder(folder.path("")));
    test.game_mut().assets.set_hot_reload(true);
    test.game_mut().views.push(View3d::new(front()));
    test
}

/// Runs `check` on a new game for each back end, whose one view has `camera`.
pub(crate) fn on_each_backend(camera: Camera3d, check: impl Fn(&mut Headless3d)) {
    for &backend in BACKENDS {
        println!("on {backend}");
        let mut test = game(|options| (options.gpu.backend, options.size) = (backend, UVec2::splat(SIDE)));
        test.game_mut().views.push(View3d::new(camera));
        check(&mut test);
    }
}

/// A camera that shows from -4 to 4 along x and y, at 8 pixels to the meter.
fn front() -> Camera3d {
    Camera3d::at(Vec3::Z * 10.0)
        .with_lens(Lens::orthographic(8.0).with_fit(Fit::Height, 1.0).with_range(0.0, 100.0))
}

/// A camera that shows from -4 to 4 along x and z, from above, with negative z at the top.
fn overhead() -> Camera3d {
    let mut camera = front();
    camera.position = Vec3::Y * 10.0;
    camera.rotation = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    camera
}

/// A square that faces along z.
fn card(side: f32) -> Mesh3d {
    let mut geometry = Primitive3d::Plane(Vec2::splat(side)).geometry();
    geometry.positions.iter_mut().chain(&mut geometry.normals).for_each(|it| *it = vec3(it.x, -it.z, it.y));
    Mesh3d::new(geometry).unwrap()
}

/// No ambient light, and no tone mapping.
fn darkness() -> Environment {
    Environment { ambient: 0.0, tone_mapping: ToneMapping::Clip, ..Environment::default() }
}

/// The color where each point appears in the first view.
#[track_caller]
pub(crate) fn colors_at<const COUNT: usize>(test: &mut Headless3d, points: [Vec3; COUNT]) -> [Color; COUNT] {
    let image = test.screenshot().unwrap_or_else(|error| panic!("{error}"));
    let camera = test.game().pane_camera(0, image.size()).unwrap();
    let pane = test.game().panes(image.size())[0];
    points.map(|point| {
        let pixel = camera.world_to_screen(point, pane.size()).unwrap().as_uvec2() + pane.origin();
        image.pixel(pixel.x, pixel.y)
    })
}

/// The color that shows this much linear light.
fn lit(red: f32, green: f32, blue: f32) -> Color {
    Color::from_linear(Vec4::new(red, green, blue, 1.0))
}

fn gray(light: f32) -> Color {
    lit(light, light, light)
}

#[track_caller]
fn assert_near<const COUNT: usize>(actual: [Color; COUNT], expected: [Color; COUNT]) {
    let channels = |colors: [Color; COUNT]| colors.into_iter().flat_map(Color::to_array);
    assert!(
        channels(actual).zip(channels(expected)).all(|(a, b)| a.abs_diff(b) <= 3),
        "{actual:?} is not {expected:?}"
    );
}

#[track_caller]
fn assert_at(actual: Vec3, expected: Vec3, within: f32) {
    assert!(actual.distance(expected) <= within, "{actual} is not {expected}");
}

/// An object that is only its bounds and a closure.
struct Sketch<F>(Aabb, F);

impl<F: Fn(&mut DrawList3d) + Send + Sync + 'static> GameObject3d for Sketch<F> {
    fn draw(&self, list: &mut DrawList3d) {
        self.1(list);
    }

    fn bounds(&self) -> Aabb {
        self.0
    }
}
