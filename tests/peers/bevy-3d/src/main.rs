//! The 3D scenes on Bevy, headless and set up in its favour: no MSAA, no tonemapping, no sky, pipelined rendering.

mod city;
#[path = "../../bevy/src/headless.rs"]
mod headless;
mod troupe;

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, NotShadowCaster},
    prelude::*,
    time::TimeUpdateStrategy,
};
use headless::{Mover, Run, ViewIndex};
use std::{f32::consts::FRAC_PI_3, time::Duration};
use workload::{DT, Scenario};

const SIGHT: f32 = 265.0;
const HAZE: Color = Color::srgb(0.81, 0.89, 0.95);

fn tick(
    mut run: ResMut<Run>,
    mut movers: Query<(&mut Transform, &mut Mover)>,
    mut cameras: Query<(&mut Transform, &ViewIndex), Without<Mover>>,
) {
    if run.frame > run.last_frame {
        return;
    }
    let scenario = run.scenario;
    for (mut transform, mut mover) in &mut movers {
        let Mover { centre, velocity } = &mut *mover;
        scenario.step(centre, velocity);
        transform.translation = Vec3::new(centre[0], 0.0, centre[1]);
    }
    for (mut transform, view) in &mut cameras {
        let [[x, z], ahead] = [run.frame, run.frame + 60].map(|frame| scenario.camera(view.0, frame));
        *transform = if scenario.name == "city" {
            Transform::from_xyz(x, 14.0, z).looking_at(Vec3::new(ahead[0], 4.0, ahead[1]), Vec3::Y)
        } else {
            Transform::from_xyz(x, 10.0, z).looking_at(Vec3::new(0.5, 0.0, 0.5) * scenario.side, Vec3::Y)
        };
    }
    run.frame += 1;
}

/// Spawns `mesh` as object number `index`. If that object moves, its velocity is multiplied by `pace`.
///
/// Bevy has no tint for an instance, and a material for each object would stop it from batching. The objects therefore
/// share the `palette`'s few materials.
fn place(
    world: &mut World,
    scenario: Scenario,
    index: u32,
    mesh: &Handle<Mesh>,
    palette: &Palette,
    pace: f32,
) -> Entity {
    let workload::Object { centre, velocity, tint } = scenario.object(index);
    let shade = tint.iter().fold(0, |shade, &channel| 2 * shade + usize::from(channel >= 128));
    let mut entity = world.spawn((
        Mesh3d(mesh.clone()),
        MeshMaterial3d(palette[shade].clone()),
        Transform::from_xyz(centre[0], 0.0, centre[1]).with_rotation(Quat::from_rotation_y(centre[0])),
    ));
    if let Some(velocity) = velocity {
        entity.insert(Mover { centre, velocity: velocity.map(|it| it * pace) });
    }
    entity.id()
}

type Palette = [Handle<StandardMaterial>; 8];

fn populate(world: &mut World, scenario: Scenario, target: &Handle<Image>) {
    let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
    let mut matte =
        |base_color| materials.add(StandardMaterial { base_color, perceptual_roughness: 0.7, ..default() });
    let palette: Palette = std::array::from_fn(|shade| {
        let [r, g, b] = [4, 2, 1].map(|bit| if shade & bit == 0 { 96 } else { 224 });
        matte(Color::srgb_u8(r, g, b))
    });
    let ground = matte(Color::srgb_u8(0x69, 0x70, 0x5f));

    match scenario.name {
        "city" => city::populate(world, scenario, &palette),
        "troupe" => troupe::populate(world, scenario, &palette),
        other => panic!("{other} is not a 3D scene"),
    }

    let half = scenario.side / 2.0;
    let plane = world.resource_mut::<Assets<Mesh>>().add(Plane3d::new(Vec3::Y, Vec2::splat(half)));
    world.spawn((
        Mesh3d(plane),
        MeshMaterial3d(ground),
        Transform::from_xyz(half, 0.0, half),
        NotShadowCaster,
    ));
    world.insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() });
    world.insert_resource(DirectionalLightShadowMap { size: 1024 });
    world.spawn((
        DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            first_cascade_far_bound: 15.0,
            maximum_distance: 60.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(2.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));

    for view in 0..scenario.views() {
        world.spawn((
            Camera3d::default(),
            headless::pane(scenario, view, target, HAZE),
            Projection::Perspective(PerspectiveProjection {
                fov: FRAC_PI_3,
                near: 0.5,
                far: SIGHT,
                ..default()
            }),
            DistanceFog {
                color: HAZE,
                falloff: FogFalloff::Linear { start: SIGHT / 2.0, end: SIGHT },
                ..default()
            },
            Tonemapping::None,
        ));
    }
}

fn main() {
    let plugin = |app: &mut App| {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)))
            .add_systems(Update, tick);
    };
    headless::run(plugin, populate);
}
