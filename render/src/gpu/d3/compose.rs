//! Turns a 3D view into passes: its shadows, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::UVec2;

use super::{
    Draw, ShadowPass, Stage, Step, ViewPass,
    pipelines::Purpose,
    uniforms::{Eye, Scenery},
};
use crate::{
    gpu::{
        d2::{
            batch::Area,
            compose::{Composer, Contents},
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
            batch::{Batch, BatchKey, MeshInstance, TransparentDraw, Veiled},
        },
    },
    math::d3::Camera3d,
    resources::d3::{
        environment::Environment,
        material::{Material3d, Surface},
    },
};

/// Every WebGL2 device can have this many layers in a texture. Lights that would need more have no shadows.
const MOST_SHARED_SHADOWS: usize = 256;
const SAMPLES: u32 = 4;

/// Instances of one batch, in paint order.
#[derive(Clone, Copy)]
struct Stretch<'a> {
    list: &'a DrawList3d,
    batch: &'a Batch,
    instances: &'a [MeshInstance],
}

/// The steps of a pass as they are added.
struct Steps {
    purpose: Purpose,
    list: Vec<Step>,
    /// That of the last step, if it draws meshes.
    last: Option<BatchKey>,
}

impl Composer<'_> {
    /// Uploads one view and queues its passes. What it returns leaves out the 2D draw calls.
    pub(in crate::gpu) fn view_3d(
        &mut self,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
    ) -> Result<Cost, GpuError> {
        let mut stage = self.plan.stage.take().unwrap_or_else(|| Box::new(Stage::new(self.gpu)));
        let (mut cost, shared, poses) = (Cost::default(), stage.shared_shadows.len(), stage.poses.len());
        let result = self.with_contents(recording, |this, contents, area, part| {
            if let Some(texture) = &recording.texture {
                stage.painted.push((area.pass, stage.materials.maps.painted(this.gpu, texture)));
            }
            if recording.parts.is_empty()
                && recording.effects.is_empty()
                && matches!(recording.background.a, 0 | u8::MAX)
            {
                return this.paint_in_place(recording, contents, area, iter::empty());
            }
            let (sheet, picture) = this.sheet(area.pass, recording.viewport.size(), part);
            this.plan.passes.list[sheet.pass].ground = clear_color(recording.background);
            if let Some(first) = recording.parts.first() {
                let pass = this.scene(&mut stage, (recording, contents), first.view(), shadows, sheet)?;
                let steps = pass.cascades.iter().flat_map(|cascade| &cascade.steps).chain(&pass.steps);
                cost.draw_calls = steps.filter(|step| !matches!(step, Step::Billboards { .. })).count();
                cost.shadow_passes = pass.cascades.len();
                stage.views.push(pass);
            }
            this.paint_from(picture, recording, contents, area)
        });
        (cost.shared_shadow_passes, cost.poses) =
            (stage.shared_shadows.len() - shared, stage.poses.len() - poses);
        self.plan.stage = Some(stage);
        result.map(|()| cost)
    }

    fn scene(
        &mut self,
        stage: &mut Stage,
        (recording, contents): (&Recording<DrawList3d>, &Contents),
        view: &ViewInfo<Camera3d>,
        shadows: &[&DrawList3d],
        sheet: Area,
    ) -> Result<ViewPass, GpuError> {
        let (parts, environment, samples) =
            (&recording.parts, recording.environment(), if view.camera.msaa { SAMPLES } else { 1 });
        let mut scenery = Scenery::new(view, &environment);
        let cascades = self.light(stage, recording, shadows, &mut scenery)?;

        let mut steps = Steps::new(Purpose::View { samples, is_mirrored: view.camera.is_mirrored });
        self.draw(stage, &opaque(parts), &mut steps)?;
        steps.list.extend(self.sky(stage, &environment, samples)?);
        let is_mesh = |(_, veil): &(usize, &TransparentDraw)| matches!(veil.what, Veiled::Mesh { .. });
        let runs = contents.as_recorded();
        for veils in DrawList3d::blended(parts).chunk_by(|a, b| is_mesh(a) == is_mesh(b)) {
            if is_mesh(&veils[0]) {
                self.draw(stage, &blended(parts, veils), &mut steps)?;
            } else {
                steps.list.extend(self.billboards(
                    (recording, contents, &runs),
                    environment.fog,
                    veils,
                    sheet,
                )?);
            }
        }
        let (eye, scenery) =
            (stage.uniforms.push(&Eye::new(&view.camera, view.size)), stage.uniforms.push(&scenery));
        Ok(ViewPass {
            number: sheet.pass,
            size: sheet.viewport.size(),
            samples,
            eye,
            scenery,
            cascades,
            steps: steps.list,
        })
    }

    /// Queues the shared shadows that no earlier view has, and returns the cascades.
    fn light(
        &mut self,
        stage: &mut Stage,
        recording: &Recording<DrawList3d>,
        shadows: &[&DrawList3d],
        scenery: &mut Scenery,
    ) -> Result<Vec<ShadowPass>, GpuError> {
        let (view, mut cascades) = (recording.parts[0].view(), Vec::new());
        for light in &recording.lighting().lights {
            let casters =
                |map| shadows.iter().find_map(|&list| Some((list, list.shadow.filter(|it| it.0 == map)?)));
            let maps: Vec<_> =
                light.shadow_maps(view).map(casters).collect::<Option<_>>().unwrap_or_default();
            let layer = match maps.first() {
                None => None,
                Some(_) if light.is_directional() => {
                    for (list, (map, _)) in &maps {
                        scenery.add_cascade(light, &view.camera, map);
                        cascades.extend(self.shadow(stage, list)?);
                    }
                    Some(0)
                }
                Some((_, (_, number))) => {
                    let (key, layer) = ((*number, maps.len()), stage.shared_shadows.len());
                    let is_new = !stage.shared_layers.contains_key(&key);
                    if is_new && layer + maps.len() <= MOST_SHARED_SHADOWS {
                        stage.shared_layers.insert(key, layer);
                        for (list, _) in &maps {
                            let pass = self.shadow(stage, list)?;
                            stage.shared_shadows.extend(pass);
                        }
                    } else if is_new && !mem::replace(&mut stage.has_lacked_layers, true) {
                        crate::warning!(
                            "a frame's points and spots can have {MOST_SHARED_SHADOWS} shadow maps, so later views lack some shadows"
                        );
                    }
                    stage.shared_layers.get(&key).copied()
                }
            };
            scenery.add_light(light, &view.camera, layer.map(|layer| (layer, maps[0].1.0, maps.len())));
        }
        Ok(cascades)
    }

    fn shadow(&mut self, stage: &mut Stage, list: &DrawList3d) -> Result<Option<ShadowPass>, GpuError> {
        let mut steps = Steps::new(Purpose::Shadows);
        self.draw(stage, &opaque(slice::from_ref(list)), &mut steps)?;
        Ok(list.shadow.map(|(map, _)| {
            let eye = stage.uniforms.push(&Eye::new(&map.camera, UVec2::ONE));
            ShadowPass { side: map.side, eye, steps: steps.list }
        }))
    }

    fn sky(
        &mut self,
        stage: &mut Stage,
        environment: &Environment,
        samples: u32,
    ) -> Result<Option<Step>, GpuError> {
        let Some(sky) = &environment.sky else { return Ok(None) };
        let material = Material3d::new(Surface { color_map: sky.panorama.clone(), ..Surface::default() });
        let pipeline = stage.pipelines.for_sky(self.gpu, samples, sky.panorama.is_some());
        Ok(Some(Step::Sky(pipeline, stage.materials.get(self.gpu, &stage.layouts, &material)?)))
    }

    /// Uploads `stretches`, and adds a draw call for each that cannot lengthen the one before.
    fn draw(
        &mut self,
        stage: &mut Stage,
        mut stretches: &[Stretch],
        steps: &mut Steps,
    ) -> Result<(), GpuError> {
        while !stretches.is_empty() {
            let mut count = 0;
            let fitting = stretches.iter().take_while(|it| {
                let fits = count + it.instances.len() <= BLOCK_INSTANCES;
                count += if fits { it.instances.len() } else { 0 };
                fits
            });
            let (now, later) = stretches.split_at(fitting.count());
            let (block, mut start) = (self.plan.uploader.staging.blocks.len(), 0);
            let mut memory = self.plan.uploader.staging.add_block(
                self.gpu,
                self.encoder,
                count * size_of::<MeshInstance>(),
            )?;
            for stretch in now {
                let end = start + stretch.instances.len();
                stretch.write(
                    stage,
                    memory.slice(start * size_of::<MeshInstance>()..end * size_of::<MeshInstance>()),
                );
                match steps.list.last_mut() {
                    Some(Step::Meshes(draw))
                        if steps.last == Some(stretch.batch.key) && draw.block == block =>
                    {
                        draw.instances.end = end as u32;
                    }
                    _ => steps.list.push(Step::Meshes(Draw {
                        pipeline: stage.pipelines.for_batch(self.gpu, stretch.batch, steps.purpose),
                        mesh: stage.meshes.get(self.gpu, &stage.layouts, &stretch.batch.mesh),
                        material: stage.materials.get(self.gpu, &stage.layouts, &stretch.batch.material)?,
                        block,
                        instances: start as u32..end as u32,
                    })),
                }
                (steps.last, start) = (Some(stretch.batch.key), end);
            }
            stretches = later;
        }
        Ok(())
    }
}

impl Steps {
    fn new(purpose: Purpose) -> Self {
        Self { purpose, list: Vec::new(), last: None }
    }
}

impl Stretch<'_> {
    fn is_drawn(&self) -> bool {
        !self.batch.mesh.geometry().triangles.is_empty()
    }

    fn write(&self, stage: &mut Stage, mut memory: wgpu::WriteOnly<'_, [u8]>) {
        if !self.batch.key.is_posed() {
            return memory.copy_from_slice(bytemuck::cast_slice(self.instances));
        }
        memory.into_chunks::<{ size_of::<MeshInstance>() }>().0.write_iter(self.instances.iter().map(
            |&instance| {
                let mut placed = instance;
                placed.pose =
                    stage.poses.start(&self.list.poses[instance.pose as usize], self.list.view().fraction);
                bytemuck::cast(placed)
            },
        ));
    }
}

fn opaque(parts: &[DrawList3d]) -> Vec<Stretch<'_>> {
    let stretches = DrawList3d::opaque(parts).into_iter().flat_map(|(list, batch)| {
        batch.instances.chunks(BLOCK_INSTANCES).map(move |instances| Stretch { list, batch, instances })
    });
    stretches.filter(Stretch::is_drawn).collect()
}

fn blended<'a>(parts: &'a [DrawList3d], veils: &[(usize, &TransparentDraw)]) -> Vec<Stretch<'a>> {
    let stretch = |&(part, veil): &(usize, &TransparentDraw)| {
        let (Veiled::Mesh { batch, instance }, list) = (&veil.what, &parts[part]) else { return None };
        let batch = &list.batches[*batch];
        Some(Stretch { list, batch, instances: slice::from_ref(&batch.instances[*instance]) })
    };
    veils.iter().filter_map(stretch).filter(Stretch::is_drawn).collect()
}
