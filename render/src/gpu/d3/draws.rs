//! Uploads the instances of meshes, and turns them into draw calls.

use std::slice;

use super::{MeshDraw, State3d, pipelines::PassKind};
use crate::{
    gpu::{
        d2::{compose::Composer, upload::BLOCK_INSTANCES},
        device::{Gpu, error::GpuError},
    },
    list::d3::{
        DrawList3d,
        batch::{MeshBatch, MeshInstance, TransparentContent, TransparentDraw},
    },
};

/// Instances of one batch, in paint order.
#[derive(Clone, Copy)]
pub(super) struct InstanceSlice<'a> {
    list: &'a DrawList3d,
    batch: &'a MeshBatch,
    instances: &'a [MeshInstance],
}

/// Draw calls, each with the batch that it is for.
pub(super) type Draws<'a> = Vec<(MeshDraw, &'a MeshBatch)>;

impl Composer<'_> {
    /// Uploads `slices`, and returns a draw call for each one that cannot extend the draw call before it.
    pub(super) fn upload_meshes<'a>(
        &mut self,
        state_3d: &mut State3d,
        mut slices: &[InstanceSlice<'a>],
        pass_kind: PassKind,
    ) -> Result<Draws<'a>, GpuError> {
        let mut draws = Draws::new();
        while !slices.is_empty() {
            // Take as many slices as fit in one staging block.
            let mut count = 0;
            let fitting = slices.iter().take_while(|it| {
                let fits = count + it.instances.len() <= BLOCK_INSTANCES;
                count += if fits { it.instances.len() } else { 0 };
                fits
            });
            let (now, later) = slices.split_at(fitting.count());

            let staging = &mut self.plan.uploader.staging;
            let block = staging.blocks.len();
            let mut memory = staging.add_block(self.gpu, self.encoder, count * size_of::<MeshInstance>())?;
            let mut start = 0;
            for instance_slice @ InstanceSlice { batch, .. } in now {
                let end = start + instance_slice.instances.len();
                instance_slice.write(
                    state_3d,
                    memory.slice(start * size_of::<MeshInstance>()..end * size_of::<MeshInstance>()),
                );

                match draws.last_mut() {
                    Some((draw, last)) if last.key == batch.key && draw.block == block => {
                        draw.instances.end = end as u32
                    }
                    _ => {
                        let draw = MeshDraw {
                            pipeline: state_3d.pipelines.for_batch(self.gpu, batch, pass_kind),
                            mesh: state_3d.meshes.get(self.gpu, &state_3d.layouts, batch),
                            material: state_3d.materials.get(self.gpu, &state_3d.layouts, &batch.material)?,
                            block,
                            instances: start as u32..end as u32,
                        };
                        draws.push((draw, batch));
                    }
                }
                start = end;
            }

            slices = later;
        }

        Ok(draws)
    }
}

impl MeshDraw {
    /// Returns the same draw call for another kind of pass.
    pub(super) fn for_pass(
        &self,
        gpu: &Gpu,
        state_3d: &mut State3d,
        batch: &MeshBatch,
        pass_kind: PassKind,
    ) -> Self {
        Self { pipeline: state_3d.pipelines.for_batch(gpu, batch, pass_kind), ..self.clone() }
    }
}

impl InstanceSlice<'_> {
    fn is_drawn(&self) -> bool {
        self.batch.patch.is_some() || !self.batch.mesh.geometry().triangles.is_empty()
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
pub(super) fn opaque(parts: &[DrawList3d]) -> Vec<InstanceSlice<'_>> {
    let slices = DrawList3d::opaque(parts).into_iter().flat_map(|(list, batch)| {
        batch.instances.chunks(BLOCK_INSTANCES).map(move |instances| InstanceSlice { list, batch, instances })
    });
    slices.filter(InstanceSlice::is_drawn).collect()
}

/// Returns a slice of one instance for each mesh among `transparent_draws`.
pub(super) fn blended<'a>(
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
