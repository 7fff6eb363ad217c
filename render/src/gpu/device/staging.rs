//! Memory that the CPU fills and the GPU draws from, used again every frame.

use wgpu::{BufferUsages, util::StagingBelt};

use super::{Gpu, error::GpuError};

const CHUNK_BYTES: u64 = 1 << 20;

/// The place in a buffer where the GPU will find a block of instances.
pub(in crate::gpu) struct Block {
    buffer: wgpu::Buffer,
    offset: u64,
}

impl Block {
    /// Returns the buffer from `skipped` bytes into the block.
    pub(in crate::gpu) fn slice(&self, skipped: usize) -> wgpu::BufferSlice<'_> {
        self.buffer.slice(self.offset + skipped as u64..)
    }
}

/// The upload memory for instances and uniforms.
pub(in crate::gpu) struct Staging {
    belt: StagingBelt,
    /// The device's own copies of the blocks, or `None` if it draws straight from the belt.
    copies: Option<Vec<wgpu::Buffer>>,
    /// The current frame's blocks, in the order that they were added.
    pub(in crate::gpu) blocks: Vec<Block>,
}

impl Staging {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        let direct = gpu.device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
        let usages =
            BufferUsages::COPY_SRC | if direct { BufferUsages::VERTEX } else { BufferUsages::empty() };
        let belt = StagingBelt::new_with_buffer_usages(gpu.device.clone(), CHUNK_BYTES, usages);
        Self { belt, copies: (!direct).then(Vec::new), blocks: Vec::new() }
    }

    /// Adds a block of `bytes` bytes, which must not be zero, and returns its memory for the caller to fill.
    pub(in crate::gpu) fn add_block(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bytes: usize,
    ) -> Result<wgpu::BufferViewMut, GpuError> {
        let index = self.blocks.len();
        let size = nonzero(bytes);
        let staged = self.belt.allocate(size, nonzero(4));
        let mut block = Block { buffer: staged.buffer().clone(), offset: staged.offset() };
        let memory = staged.get_mapped_range_mut().map_err(|cause| gpu.faults.explain(cause))?;

        if let Some(copies) = &mut self.copies {
            if copies.get(index).is_none_or(|copy| copy.size() < size.get()) {
                copies.truncate(index);
                copies.push(gpu.buffer("instances", size.get().next_power_of_two(), BufferUsages::VERTEX));
            }
            encoder.copy_buffer_to_buffer(&block.buffer, block.offset, &copies[index], 0, size.get());
            block = Block { buffer: copies[index].clone(), offset: 0 };
        }

        self.blocks.push(block);
        Ok(memory)
    }

    /// Copies `bytes` to the start of `buffer`. `StagingBelt::write_buffer` would panic once the device has failed.
    pub(in crate::gpu) fn write(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) -> Result<(), GpuError> {
        if !bytes.is_empty() {
            let staged = self.belt.allocate(nonzero(bytes.len()), nonzero(4));
            staged.get_mapped_range_mut().map_err(|cause| gpu.faults.explain(cause))?.copy_from_slice(bytes);
            encoder.copy_buffer_to_buffer(staged.buffer(), staged.offset(), buffer, 0, bytes.len() as u64);
        }
        Ok(())
    }

    /// Submits the frame. Its staging memory is reused once the device has finished with it.
    pub(in crate::gpu) fn submit(
        &mut self,
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
    ) -> Option<wgpu::SubmissionIndex> {
        self.belt.finish_and_recall_on_submit(&encoder);
        let submission = gpu.queue.submit([encoder.finish()]);
        self.belt.discard_free_chunks();
        submission
    }
}

fn nonzero(bytes: usize) -> wgpu::BufferSize {
    wgpu::BufferSize::new(bytes as u64).expect("empty uploads are left out")
}
