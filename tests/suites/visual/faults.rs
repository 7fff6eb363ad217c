//! A game's own passes, and a device that is lost or too small.

use std::{cell::Cell, rc::Rc};

use fanlight::{
    Error,
    generic::{GameIn, HeadlessIn, Playable},
    prelude::*,
    render::{Backend, GpuError, raw::wgpu},
};

use super::on_each_backend;
use crate::support::{BACKENDS, Sketch, headless, square};

fn in_play<S: Playable>(
    backend: Backend,
    smallest_limits: bool,
    setup: impl Fn(&mut GameIn<S>) -> GameResult,
) -> HeadlessIn<S> {
    let mut options = Options::default();
    options.gpu.backend = backend;
    options.gpu.smallest_limits = smallest_limits;
    options.size = uvec2(480, 270);
    let mut test = HeadlessIn::new(&options);
    setup(test.game_mut()).unwrap();
    test.run(300).unwrap();
    test
}

/// One game keeps its device. The other has WebGL2's limits, and loses it between frames and in the middle of one.
fn assert_unharmed<S: Playable>(setup: impl Fn(&mut GameIn<S>) -> GameResult) {
    for &backend in BACKENDS {
        let [mut spared, mut harmed] = [false, true].map(|is_small| in_play(backend, is_small, &setup));
        let device = Rc::new(Cell::new(None));
        let is_doomed = Rc::new(Cell::new(false));
        let last_device = Rc::clone(&device);
        let doom = Rc::clone(&is_doomed);
        harmed.game_mut().add_pass(move |frame| {
            last_device.set(Some((frame.device.clone(), frame.device_number)));
            if doom.take() {
                frame.device.destroy();
            }
        });
        let mut numbers = Vec::new();
        for round in 0..4 {
            is_doomed.set(round == 2);
            assert!(
                harmed.screenshot().unwrap() == spared.screenshot().unwrap(),
                "round {round} on {backend}"
            );
            let (device, number) = device.take().unwrap();
            numbers.push(number);
            if round == 0 {
                device.destroy();
                assert!(harmed.screenshot().unwrap() == spared.screenshot().unwrap(), "on {backend}");
            }
            [&mut spared, &mut harmed].into_iter().for_each(|test| test.run(20).unwrap());
        }
        assert!(
            numbers[0] != numbers[1] && numbers[1] != numbers[2] && numbers[2] == numbers[3],
            "{numbers:?}"
        );
    }
}

#[test]
fn a_2d_game_looks_the_same_after_its_device_is_destroyed_and_with_webgl2_s_limits() {
    let counts = Some(arena::Counts { people: 0, bots: 4 });
    assert_unharmed(|game| arena::setup(game, arena::Overrides { counts, site: None, split: None }));
}

#[test]
fn a_3d_game_looks_the_same_after_its_device_is_destroyed_and_with_webgl2_s_limits() {
    let counts = Some(derby::Counts { people: 0, bots: 2 });
    assert_unharmed(|game| derby::setup(game, derby::Rules { counts, seconds: 60 }));
}

#[test]
fn a_device_that_is_lost_in_every_frame_is_an_error() {
    let mut test = headless(|options| options.size = uvec2(8, 8));
    test.game_mut().add_pass(|frame| frame.device.destroy());
    assert!(matches!(test.paint(), Err(Error::Gpu(GpuError::Lost(_)))));
}

#[test]
fn a_texture_or_a_target_past_the_limit_is_an_error_that_the_next_frame_gets_over() {
    for &backend in BACKENDS {
        let mut test = headless(|options| {
            (options.gpu.backend, options.gpu.smallest_limits, options.size) = (backend, true, uvec2(8, 8))
        });
        let game = test.game_mut();
        game.views.push(View::default().with_background(Color::RED));
        let wide = game.scene.spawn(Sprite::new(Texture::blank(uvec2(2049, 1)).unwrap()));
        assert_eq!(
            test.paint().unwrap_err().to_string(),
            "cannot draw a texture of 2049x1 pixels: this device allows 2048 on a side"
        );
        test.game_mut().scene.destroy(wide);
        test.resize(uvec2(4, 2049));
        assert!(matches!(test.paint(), Err(Error::Gpu(GpuError::TargetSize { limit: 2048, .. }))));
        test.resize(uvec2(4, 2048));
        assert_eq!(test.screenshot().unwrap().pixels(), [Color::RED; 4 * 2048]);
    }
}

#[test]
fn more_changes_of_material_than_a_buffer_holds_are_an_error() {
    let source = "struct Uniforms { level: f32 } fn paint(surface: Surface) -> vec4f { return vec4f(uniforms.level); }";
    let materials = [0.0, 1.0]
        .map(|level| Material::new(Shader::new("level", source).unwrap()).with("level", level).unwrap());
    let mut test = headless(|options| options.gpu.backend = Backend::Noop);
    test.game_mut().views.push(View::default());
    test.game_mut().scene.spawn(Sketch(square(2.0), move |list: &mut DrawList| {
        for material in materials.iter().cycle().take(1 << 20) {
            list.set_material(material);
            list.rect(square(2.0), Color::WHITE);
        }
    }));
    assert_eq!(
        test.paint().unwrap_err().to_string(),
        "one frame has more than 1048576 changes of material or clip"
    );
}

#[test]
fn a_pass_of_a_game_s_own_paints_over_the_frame_and_a_wrong_one_is_an_error() {
    on_each_backend(uvec2(4, 1), |mut screen| {
        screen.game().views.push(View::default().with_background(Color::RED));
        let width = Rc::new(Cell::new(2));
        let scissor = Rc::clone(&width);
        screen.game().add_pass(move |frame| {
            let source = "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
                return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
            }
            @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }";
            let module = &frame.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            let pipeline = frame.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(frame.target.texture().format().into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let target = wgpu::RenderPassColorAttachment {
                view: frame.target,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let mut pass = frame.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.set_scissor_rect(0, 0, scissor.get(), 1);
            pass.draw(0..3, 0..1);
        });
        assert_eq!(screen.shot().pixels(), [Color::WHITE, Color::WHITE, Color::RED, Color::RED]);
        width.set(5);
        assert!(
            matches!(screen.0.paint(), Err(Error::Gpu(GpuError::Device(cause))) if cause.contains("cissor"))
        );
    });
}
