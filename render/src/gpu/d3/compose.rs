//! Turns a 3D view into passes: its shadows, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::UVec2;

use super::{
    DrawStep, ShadowPass, State3d, ViewPass,
    draws::{blended, opaque},
    pipelines::{PassKind, ViewTarget},
    uniforms::{CameraUniform, SceneryUniform},
};
use crate::{
    base::warning::show_warning,
    gpu::{
        d2::{
            batch::{DrawArea, scissor},
            compose::{Composer, ScratchImage, ViewContents},
        },
        device::{FORMAT, error::GpuError},
        target::frame::Cost,
    },
    list::{
        d2::Recording,
        d3::{
            DrawList3d,
            batch::{MeshBatch, Role, TransparentContent, TransparentDraw},
        },
    },
    math::d2::{PixelRect, Rect},
    resources::{
        d3::{
            environment::{Environment, Sky},
            material::Material3d,
            shading::{develop, glow},
        },
        shading::{Effect, EffectKind},
    },
};

/// The targets of a masked view are a multiple of this many pixels, so that a turning cell seldom needs new ones.
const CELL_STEP: u32 = 256;

/// The texture layers that every WebGL2 device allows. Lights that would need more have no shadows.
const MOST_SHARED_SHADOWS: usize = 256;
/// The samples per pixel of a view with MSAA.
const SAMPLES: u32 = 4;

/// A 3D view that is being added to a frame.
#[derive(Clone, Copy)]
struct View<'a> {
    recording: &'a Recording<DrawList3d>,
    contents: &'a ViewContents,
    shadows: &'a [&'a DrawList3d],
    environment: &'a Environment,
    /// Whether the alpha of the view's target is coverage. `scenery.wgsl` describes the alternative.
    has_coverage: bool,
}

impl Composer<'_> {
    /// Uploads one 3D view and queues its passes. The returned cost leaves out the 2D draw calls.
    pub(in crate::gpu) fn view_3d(
        &mut self,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
    ) -> Result<Cost, GpuError> {
        let mut state_3d = self.plan.state_3d.take().unwrap_or_else(|| Box::new(State3d::new(self.gpu)));
        let shared = state_3d.shared_shadows.len();
        let poses = state_3d.poses.len();
        let skies = state_3d.skies.unfiltered.len();
        let views = state_3d.views.len();
        let patches = state_3d.meshes.patches.uploads;

        let environment = &recording.environment();
        let is_opaque =
            recording.background.a == u8::MAX || environment.sky.as_ref().is_some_and(Sky::is_opaque);
        let has_coverage = !is_opaque || self.gpu.hdr_format.has_srgb_suffix();
        let result = self.with_contents(recording, |this, contents, area, part| {
            this.compose_3d(
                &mut state_3d,
                View { recording, contents, shadows, environment, has_coverage },
                area,
                part,
            )
        });

        let pass = state_3d.views.get(views);
        let cost = Cost {
            draw_calls: pass.map_or(0, ViewPass::draw_calls),
            shadow_passes: pass.map_or(0, |pass| pass.cascades.len()),
            shared_shadow_passes: state_3d.shared_shadows.len() - shared,
            poses: state_3d.poses.len() - poses,
            filtered_skies: state_3d.skies.unfiltered.len() - skies,
            terrain_patches: state_3d.meshes.patches.uploads - patches,
        };
        self.plan.state_3d = Some(state_3d);
        result.map(|()| cost)
    }

    /// Queues the passes that paint `part` of a view on its `area`.
    fn compose_3d(
        &mut self,
        state_3d: &mut State3d,
        view: View,
        area: DrawArea,
        part: PixelRect,
    ) -> Result<(), GpuError> {
        let View { recording, contents, .. } = view;
        if let Some(texture) = &recording.texture {
            state_3d.painted.push((area.pass, state_3d.materials.maps.painted(self.gpu, texture)));
        }

        // A view with only a background and a HUD needs no pass of its own.
        if recording.parts.is_empty()
            && recording.effects.is_empty()
            && matches!(recording.background.a, 0 | u8::MAX)
        {
            return self.paint_in_place(recording, contents, area, iter::empty());
        }

        let pane = recording.viewport.size();
        let size = recording.parts.first().map_or(pane, |first| first.view().camera.rendered_size(pane));
        let scale = size.as_vec2() / pane.as_vec2();
        let Rect { min, max } = part.to_rect();
        let rendered_part = scissor(
            PixelRect::from_size(size),
            Rect { min: (min * scale).floor(), max: (max * scale).ceil() },
        );
        let room =
            if recording.mask.is_some() { size.map(|side| side.next_multiple_of(CELL_STEP)) } else { size };
        let (light_area, light) = self.scratch_pass_of(self.gpu.hdr_format, area.pass, room, rendered_part);

        let background = recording.background.to_linear();
        let [r, g, b, a] =
            (background.with_w(view.has_coverage.into()) * background.w).to_array().map(f64::from);
        self.plan.passes.list[light_area.pass].background = wgpu::Color { r, g, b, a };
        if !recording.parts.is_empty() {
            // Billboards are in the pane's pixels, whatever the size of the target.
            let billboard_area =
                DrawArea { viewport: PixelRect::from_size(pane), bounds: part, ..light_area };
            let pass = self.scene(state_3d, view, billboard_area)?;
            state_3d.views.push(pass);
        }

        let picture = self.develop(light, view, part.size(), area.pass)?;
        self.paint_from(picture, part, recording, contents, area)
    }

    /// Turns a view's `light` into a picture of `size` pixels, with the view's effects.
    fn develop(
        &mut self,
        mut light: ScratchImage,
        view: View,
        size: UVec2,
        reader: usize,
    ) -> Result<ScratchImage, GpuError> {
        let effects = &view.recording.effects;
        let scale = light.source.height as f32 / size.y as f32;
        for Effect(effect) in effects {
            if let &EffectKind::Bloom { threshold, intensity, radius, .. } = effect {
                light = self.bloom(light, &glow(threshold), intensity, radius * scale, reader)?;
            }
        }

        let mut picture =
            self.shade(light, &develop(view.environment.tone_mapping, view.has_coverage), FORMAT, reader)?;
        if picture.source.size() != size {
            (_, picture) = self.copy(picture, size, reader)?;
        }

        self.apply(effects.iter().filter(|it| !matches!(it.0, EffectKind::Bloom { .. })), picture, reader)
    }

    /// Queues a view's shadows, and then its opaque meshes, its sky, its decals and its transparent draws.
    fn scene(
        &mut self,
        state_3d: &mut State3d,
        view: View,
        billboard_area: DrawArea,
    ) -> Result<ViewPass, GpuError> {
        let View { recording, environment, has_coverage, .. } = view;
        let parts = &recording.parts;
        let info = parts[0].view();
        let camera = &info.camera;
        let target =
            ViewTarget { samples: if camera.msaa { SAMPLES } else { 1 }, is_mirrored: camera.is_mirrored };

        let maps = &mut state_3d.materials.maps;
        let (sky, is_unfiltered) = match &environment.sky {
            Some(sky) => state_3d.skies.get(self.gpu, maps, sky)?,
            None => (state_3d.skies.none(self.gpu, maps), false),
        };
        let mut scenery = SceneryUniform::new(info, environment, &sky, has_coverage);
        if is_unfiltered {
            state_3d.skies.unfiltered.push((sky.clone(), state_3d.uniforms.push(&scenery)));
        }
        let cascades = self.light(state_3d, recording, view.shadows, &mut scenery)?;

        let mut draws = self.upload_meshes(state_3d, &opaque(parts), PassKind::View(target))?;
        let decals = Vec::from_iter(draws.extract_if(.., |(_, batch)| batch.key.role == Role::Decal));
        let has_occlusion = camera.ambient_occlusion > 0.0;
        let mut depth_draws = Vec::new();
        if has_occlusion || !decals.is_empty() || parts.iter().any(needs_depths) {
            let kind =
                if decals.is_empty() { PassKind::OpaqueDepths(target) } else { PassKind::Receivers(target) };
            let opaque = draws.iter().filter(|(_, batch)| !batch.key.is_overlay() && !reads_depths(batch));
            depth_draws.extend(opaque.map(|(draw, batch)| draw.for_pass(self.gpu, state_3d, batch, kind)));
        }
        let has_decals = !decals.is_empty() && !depth_draws.is_empty();

        let mut steps = Vec::from_iter(draws.into_iter().map(|(draw, _)| DrawStep::Meshes(draw)));
        if let Some(sky) = &environment.sky {
            let pipeline = state_3d.pipelines.for_sky(self.gpu, target.samples, sky.hdr.is_some());
            steps.push(DrawStep::Sky(
                pipeline,
                state_3d.materials.get(self.gpu, &state_3d.layouts, &Material3d::default())?,
            ));
        }
        steps.extend(decals.into_iter().filter(|_| has_decals).map(|(draw, _)| DrawStep::Decals(draw)));
        self.transparent_steps(state_3d, view, target, billboard_area, &mut steps)?;

        Ok(ViewPass {
            number: billboard_area.pass,
            size: camera.rendered_size(info.size),
            samples: target.samples,
            has_coverage,
            has_occlusion: has_occlusion && !depth_draws.is_empty(),
            sky,
            depth_draws,
            has_decals,
            eye: state_3d.uniforms.push(&CameraUniform::new(camera, info.size, info.time)),
            scenery: state_3d.uniforms.push(&scenery),
            cascades,
            steps,
        })
    }

    /// Adds the steps that paint a view's blended meshes, faded meshes and billboards, from far to near.
    fn transparent_steps(
        &mut self,
        state_3d: &mut State3d,
        View { recording, contents, environment, .. }: View,
        target: ViewTarget,
        billboard_area: DrawArea,
        steps: &mut Vec<DrawStep>,
    ) -> Result<(), GpuError> {
        let parts = &recording.parts;
        let runs = contents.as_recorded();

        // The three kinds are sorted together but are drawn in different ways, so they take turns.
        let kind_of = |&(part, transparent): &(usize, &TransparentDraw)| match transparent.content {
            TransparentContent::Mesh { batch, .. } if parts[part].batches[batch].key.is_faded => {
                Transparency::Faded(transparent.depth)
            }
            TransparentContent::Mesh { .. } => Transparency::Blended,
            TransparentContent::Billboard { .. } => Transparency::Billboard,
        };
        for group in DrawList3d::blended(parts).chunk_by(|a, b| kind_of(a) == kind_of(b)) {
            let kind = kind_of(&group[0]);
            if kind == Transparency::Billboard {
                steps.extend(self.billboards(
                    (recording, contents, &runs),
                    environment.fog,
                    group,
                    billboard_area,
                )?);
                continue;
            }

            // Writing a faded model's depth first leaves only its nearest surfaces to be blended.
            let draws = self.upload_meshes(state_3d, &blended(parts, group), PassKind::View(target))?;
            for (draw, batch) in draws.iter().filter(|_| kind != Transparency::Blended) {
                steps.push(DrawStep::Meshes(draw.for_pass(
                    self.gpu,
                    state_3d,
                    batch,
                    PassKind::DepthOfView(target),
                )));
            }
            steps.extend(draws.into_iter().map(|(draw, _)| DrawStep::Meshes(draw)));
        }

        Ok(())
    }

    /// Adds the view's lights to `scenery`, queues the shared shadow maps that no earlier view has, and returns the
    /// passes of the view's cascades.
    fn light(
        &mut self,
        state_3d: &mut State3d,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
        scenery: &mut SceneryUniform,
    ) -> Result<Vec<ShadowPass>, GpuError> {
        let view = recording.parts[0].view();
        let mut cascades = Vec::new();
        for light in &recording.lighting().lights {
            // A light casts shadows only if every one of its maps has a list of casters.
            let casters =
                |map| shadows.iter().find_map(|&list| Some((list, list.shadow.filter(|it| it.0 == map)?)));
            let maps: Vec<_> =
                light.shadow_maps(view).map(casters).collect::<Option<_>>().unwrap_or_default();

            let layer = match maps.first() {
                None => None,
                Some(_) if light.is_directional() => {
                    for (list, (map, _)) in &maps {
                        scenery.add_cascade(light, &view.camera, map);
                        cascades.extend(self.shadow(state_3d, list)?);
                    }
                    Some(0)
                }
                Some((_, (_, number))) => {
                    let key = (*number, maps.len());
                    let layer = state_3d.shared_shadows.len();
                    let is_new = !state_3d.shared_layers.contains_key(&key);
                    if is_new && layer + maps.len() <= MOST_SHARED_SHADOWS {
                        state_3d.shared_layers.insert(key, layer);
                        for (list, _) in &maps {
                            let pass = self.shadow(state_3d, list)?;
                            state_3d.shared_shadows.extend(pass);
                        }
                    } else if is_new && !mem::replace(&mut state_3d.has_lacked_layers, true) {
                        show_warning(
                            module_path!(),
                            format_args!(
                                "a frame's points and spots can have {MOST_SHARED_SHADOWS} shadow maps, so later views lack some shadows"
                            ),
                        );
                    }
                    state_3d.shared_layers.get(&key).copied()
                }
            };

            scenery.add_light(light, &view.camera, layer.map(|layer| (layer, maps[0].1.0, maps.len())));
        }
        Ok(cascades)
    }

    /// Uploads a list of shadow casters and returns its pass, or `None` if the list is not for a shadow map.
    fn shadow(&mut self, state_3d: &mut State3d, list: &DrawList3d) -> Result<Option<ShadowPass>, GpuError> {
        let draws = self.upload_meshes(state_3d, &opaque(slice::from_ref(list)), PassKind::Shadows)?;
        Ok(list.shadow.map(|(map, _)| {
            let eye = state_3d.uniforms.push(&CameraUniform::new(&map.camera, UVec2::ONE, list.view().time));
            ShadowPass { side: map.side, eye, draws: draws.into_iter().map(|(draw, _)| draw).collect() }
        }))
    }
}

/// The way that a transparent draw is painted.
#[derive(Clone, Copy, PartialEq)]
enum Transparency {
    Blended,
    /// A mesh of the faded model that is at this depth.
    Faded(f32),
    Billboard,
}

impl ViewPass {
    /// Returns the number of the view's own 3D draw calls.
    fn draw_calls(&self) -> usize {
        let shadows: usize = self.cascades.iter().map(|cascade| cascade.draws.len()).sum();
        let steps = self.steps.iter().filter(|step| !matches!(step, DrawStep::Billboards { .. })).count();
        shadows + self.depth_draws.len() + 2 * usize::from(self.has_occlusion) + steps
    }
}

/// Whether a batch's shader reads the depths of the opaque meshes.
fn reads_depths(batch: &MeshBatch) -> bool {
    batch.material.shading.as_ref().is_some_and(|shading| shading.compiled().mentions("scene_depth"))
}

/// Whether anything in `list` reads the depths of the opaque meshes.
fn needs_depths(list: &DrawList3d) -> bool {
    let is_soft = |it: &TransparentDraw| matches!(it.content, TransparentContent::Billboard { sheet, .. } if sheet.softness > 0.0);
    list.batches.iter().any(reads_depths) || list.transparent_draws.iter().any(is_soft)
}
