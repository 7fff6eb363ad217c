//! Runs and times a Bevy app with no window. The 3D peer uses this file too.

use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, Viewport},
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages},
        renderer::{
            RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue, WgpuWrapper,
        },
        settings::RenderCreation,
        view::screenshot::{Screenshot, save_to_disk},
    },
    tasks::block_on,
    window::ExitCondition,
};
use std::{sync::Arc, time::Instant};
use workload::{Args, HEIGHT, Scenario, WARM_UP_FRAMES, WIDTH};

#[derive(Component)]
pub struct Mover {
    pub centre: [f32; 2],
    pub velocity: [f32; 2],
}

#[derive(Component)]
pub struct ViewIndex(pub u32);

#[derive(Resource)]
pub struct Run {
    pub scenario: Scenario,
    pub frame: u32,
    pub last_frame: u32,
}

fn noop_device() -> RenderCreation {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default())).expect("noop adapter");
    let (device, queue) = block_on(adapter.request_device(&default())).expect("noop device");
    RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    )
}

/// Returns the components that put a camera in pane number `view` of `target`.
pub fn pane(scenario: Scenario, view: u32, target: &Handle<Image>, background: Color) -> impl Bundle + use<> {
    let [x, y, width, height] = scenario.viewport(view);
    let viewport = Viewport {
        physical_position: UVec2::new(x, y),
        physical_size: UVec2::new(width, height),
        ..default()
    };
    let clear_color = if view == 0 { ClearColorConfig::Custom(background) } else { ClearColorConfig::None };
    (
        Camera { order: view as isize, viewport: Some(viewport), clear_color, ..default() },
        RenderTarget::from(target.clone()),
        Msaa::Off,
        ViewIndex(view),
    )
}

/// Times the scene that the command line names. `plugin` adds the systems, and `populate` the entities.
pub fn run(plugin: fn(&mut App), populate: fn(&mut World, Scenario, &Handle<Image>)) {
    let args = Args::parse();
    let total = WARM_UP_FRAMES + args.frames;
    let mut render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    if args.noop {
        render.render_creation = noop_device();
    }
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(window).set(render).set(ImagePlugin::default_nearest()))
        .insert_resource(Run { scenario: args.scenario, frame: 0, last_frame: total - 1 })
        .add_plugins(plugin);
    app.finish();
    app.cleanup();

    let size = Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 };
    let mut target = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    target.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(target);
    populate(app.world_mut(), args.scenario, &target);

    let device = app.world().resource::<RenderDevice>().clone();
    let frame = |app: &mut App| {
        let start = Instant::now();
        app.update();
        device.poll(PollType::wait_indefinitely()).expect("device poll");
        start.elapsed().as_secs_f64() * 1e3
    };

    let frame_ms = (0..total).map(|_| frame(&mut app)).collect::<Vec<_>>().split_off(WARM_UP_FRAMES as usize);
    if let Some(path) = args.screenshot.clone() {
        app.world_mut().spawn(Screenshot::image(target)).observe(save_to_disk(path));
        for _ in 0..8 {
            frame(&mut app);
        }
    }
    args.report("bevy", frame_ms);
}
