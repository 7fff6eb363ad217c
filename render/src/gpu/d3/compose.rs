//! Turns a 3D view into passes: its shadows, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::UVec2;

use super::{
    DrawStep, MeshDraw, ShadowPass, State3d, ViewPass,
    pipelines::PassKind,
    uniforms::{CameraUniform, SceneryUniform},
};
use crate::{
    base::warning::show_warning,
    gpu::{
        d2::{
            batch::DrawArea,
            compose::{Composer, ViewContents},
            passes::clear_color,
            upload::BLOCK_INSTANCES,
        },
        device::error::GpuError,
        target::frame::Cost,
    },
    list::{
        d2::{Recording, ViewInfo},
        d3::{
            DrawList3d,
            batch::{BatchKey, MeshBatch, MeshInstance, TransparentContent, TransparentDraw},
        },
    },
    math::d3::Camera3d,
    resources::d3::{
        environment::Environment,
        material::{Material3d, Surface},
    },
};

/// The texture layers that every WebGL2 device allows. Lights that would need more have no shadows.
const MOST_SHARED_SHADOWS: usize = 256;
/// The samples per pixel of a view with MSAA.
const SAMPLES: u32 = 4;

/// Instances of one batch, in paint order.
#[derive(Clone, Copy)]
struct InstanceSlice<'a> {
    list: &'a DrawList3d,
    batch: &'a MeshBatch,
    instances: &'a [MeshInstance],
}

/// The steps of a pass as they are added.
struct StepList {
    pass_kind: PassKind,
    list: Vec<DrawStep>,
    /// The batch key of the last step, if that step draws meshes.
    last: Option<BatchKey>,
}

impl Composer<'_> {
    /// Uploads one 3D view and queues its passes. The returned cost leaves out the 2D draw calls.
    pub(in crate::gpu) fn view_3d(
        &mut self,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
    ) -> Result<Cost, GpuError> {
        let mut state_3d = self.plan.state_3d.take().unwrap_or_else(|| Box::new(State3d::new(self.gpu)));
        let mut cost = Cost::default();
        let shared = state_3d.shared_shadows.len();
        let poses = state_3d.poses.len();

        let result = self.with_contents(recording, |this, contents, area, part| {
            if let Some(texture) = &recording.texture {
                state_3d.painted.push((area.pass, state_3d.materials.maps.painted(this.gpu, texture)));
            }

            // A view with only a background and a HUD needs no pass of its own.
            if recording.parts.is_empty()
                && recording.effects.is_empty()
                && matches!(recording.background.a, 0 | u8::MAX)
            {
                return this.paint_in_place(recording, contents, area, iter::empty());
            }

            let (scratch_area, picture) = this.scratch_pass(area.pass, recording.viewport.size(), part);
            this.plan.passes.list[scratch_area.pass].background = clear_color(recording.background);
            if let Some(first) = recording.parts.first() {
                let pass =
                    this.scene(&mut state_3d, (recording, contents), first.view(), shadows, scratch_area)?;
                let steps = pass.cascades.iter().flat_map(|cascade| &cascade.steps).chain(&pass.steps);
                cost.draw_calls = steps.filter(|step| !matches!(step, DrawStep::Billboards { .. })).count();
                cost.shadow_passes = pass.cascades.len();
                state_3d.views.push(pass);
            }

            this.paint_from(picture, recording, contents, area)
        });

        cost.shared_shadow_passes = state_3d.shared_shadows.len() - shared;
        cost.poses = state_3d.poses.len() - poses;
        self.plan.state_3d = Some(state_3d);
        result.map(|()| cost)
    }

    /// Queues a view's shadows, and then its opaque meshes, its sky and its transparent draws.
    fn scene(
        &mut self,
        state_3d: &mut State3d,
        (recording, contents): (&Recording<DrawList3d>, &ViewContents),
        view: &ViewInfo<Camera3d>,
        shadows: &[&DrawList3d],
        scratch_area: DrawArea,
    ) -> Result<ViewPass, GpuError> {
        let parts = &recording.parts;
        let environment = recording.environment();
        let samples = if view.camera.msaa { SAMPLES } else { 1 };

        let mut scenery = SceneryUniform::new(view, &environment);
        let cascades = self.light(state_3d, recording, shadows, &mut scenery)?;

        let mut steps = StepList::new(PassKind::View { samples, is_mirrored: view.camera.is_mirrored });
        self.draw(state_3d, &opaque(parts), &mut steps)?;
        steps.list.extend(self.sky(state_3d, &environment, samples)?);

        // Blended meshes and billboards are sorted together but use different pipelines, so they take turns.
        let is_mesh = |(_, transparent): &(usize, &TransparentDraw)| {
            matches!(transparent.content, TransparentContent::Mesh { .. })
        };
        let runs = contents.as_recorded();
        for transparent_draws in DrawList3d::blended(parts).chunk_by(|a, b| is_mesh(a) == is_mesh(b)) {
            if is_mesh(&transparent_draws[0]) {
                self.draw(state_3d, &blended(parts, transparent_draws), &mut steps)?;
            } else {
                steps.list.extend(self.billboards(
                    (recording, contents, &runs),
                    environment.fog,
                    transparent_draws,
                    scratch_area,
                )?);
            }
        }

        let eye = state_3d.uniforms.push(&CameraUniform::new(&view.camera, view.size));
        let scenery = state_3d.uniforms.push(&scenery);
        Ok(ViewPass {
            number: scratch_area.pass,
            size: scratch_area.viewport.size(),
            samples,
            eye,
            scenery,
            cascades,
            steps: steps.list,
        })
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
        let mut steps = StepList::new(PassKind::Shadows);
        self.draw(state_3d, &opaque(slice::from_ref(list)), &mut steps)?;
        Ok(list.shadow.map(|(map, _)| {
            let eye = state_3d.uniforms.push(&CameraUniform::new(&map.camera, UVec2::ONE));
            ShadowPass { side: map.side, eye, steps: steps.list }
        }))
    }

    /// Returns the step that paints the sky, if the environment has one.
    fn sky(
        &mut self,
        state_3d: &mut State3d,
        environment: &Environment,
        samples: u32,
    ) -> Result<Option<DrawStep>, GpuError> {
        let Some(sky) = &environment.sky else { return Ok(None) };
        let material = Material3d::new(Surface { color_map: sky.panorama.clone(), ..Surface::default() });
        let pipeline = state_3d.pipelines.for_sky(self.gpu, samples, sky.panorama.is_some());
        Ok(Some(DrawStep::Sky(pipeline, state_3d.materials.get(self.gpu, &state_3d.layouts, &material)?)))
    }

    /// Uploads `slices`, and adds a draw call for each one that cannot extend the draw call before it.
    fn draw(
        &mut self,
        state_3d: &mut State3d,
        mut slices: &[InstanceSlice],
        steps: &mut StepList,
    ) -> Result<(), GpuError> {
        while !slices.is_empty() {
            // Take as many slices as fit in one staging block.
            let mut count = 0;
            let fitting = slices.iter().take_while(|it| {
                let fits = count + it.instances.len() <= BLOCK_INSTANCES;
                count += if fits { it.instances.len() } else { 0 };
                fits
            });
            let (now, later) = slices.split_at(fitting.count());

            let block = self.plan.uploader.staging.blocks.len();
            let mut start = 0;
            let mut memory = self.plan.uploader.staging.add_block(
                self.gpu,
                self.encoder,
                count * size_of::<MeshInstance>(),
            )?;

            for instance_slice in now {
                let end = start + instance_slice.instances.len();
                instance_slice.write(
                    state_3d,
                    memory.slice(start * size_of::<MeshInstance>()..end * size_of::<MeshInstance>()),
                );

                match steps.list.last_mut() {
                    Some(DrawStep::Meshes(draw))
                        if steps.last == Some(instance_slice.batch.key) && draw.block == block =>
                    {
                        draw.instances.end = end as u32;
                    }
                    _ => steps.list.push(DrawStep::Meshes(MeshDraw {
                        pipeline: state_3d.pipelines.for_batch(
                            self.gpu,
                            instance_slice.batch,
                            steps.pass_kind,
                        ),
                        mesh: state_3d.meshes.get(self.gpu, &state_3d.layouts, &instance_slice.batch.mesh),
                        material: state_3d.materials.get(
                            self.gpu,
                            &state_3d.layouts,
                            &instance_slice.batch.material,
                        )?,
                        block,
                        instances: start as u32..end as u32,
                    })),
                }

                steps.last = Some(instance_slice.batch.key);
                start = end;
            }
            slices = later;
        }
        Ok(())
    }
}

impl StepList {
    fn new(pass_kind: PassKind) -> Self {
        Self { pass_kind, list: Vec::new(), last: None }
    }
}

impl InstanceSlice<'_> {
    fn is_drawn(&self) -> bool {
        !self.batch.mesh.geometry().triangles.is_empty()
    }

    /// Copies the instances to `memory`, replacing each pose's index with its offset in the frame's pose texture.
    fn write(&self, state_3d: &mut State3d, mut memory: wgpu::WriteOnly<'_, [u8]>) {
        if !self.batch.key.is_posed() {
            return memory.copy_from_slice(bytemuck::cast_slice(self.instances));
        }

        memory.into_chunks::<{ size_of::<MeshInstance>() }>().0.write_iter(self.instances.iter().map(
            |&instance| {
                let mut placed = instance;
                placed.pose =
                    state_3d.poses.start(&self.list.poses[instance.pose as usize], self.list.view().fraction);
                bytemuck::cast(placed)
            },
        ));
    }
}

/// Returns the opaque instances of `parts` in paint order, in slices that each fit a staging block.
fn opaque(parts: &[DrawList3d]) -> Vec<InstanceSlice<'_>> {
    let slices = DrawList3d::opaque(parts).into_iter().flat_map(|(list, batch)| {
        batch.instances.chunks(BLOCK_INSTANCES).map(move |instances| InstanceSlice { list, batch, instances })
    });
    slices.filter(InstanceSlice::is_drawn).collect()
}

/// Returns a slice of one instance for each mesh among `transparent_draws`.
fn blended<'a>(
    parts: &'a [DrawList3d],
    transparent_draws: &[(usize, &TransparentDraw)],
) -> Vec<InstanceSlice<'a>> {
    let instance_slice = |&(part, transparent): &(usize, &TransparentDraw)| {
        let TransparentContent::Mesh { batch, instance } = &transparent.content else { return None };
        let list = &parts[part];
        let batch = &list.batches[*batch];
        Some(InstanceSlice { list, batch, instances: slice::from_ref(&batch.instances[*instance]) })
    };
    transparent_draws.iter().filter_map(instance_slice).filter(InstanceSlice::is_drawn).collect()
}
