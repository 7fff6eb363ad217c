//! Billboards are 2D instances, which the 2D pipelines draw into a 3D pass with a sheet each.

use std::ops::Range;

use super::DrawStep;
use crate::{
    gpu::{
        d2::{
            batch::DrawArea,
            compose::{Composer, ViewContents},
            upload::BLOCK_INSTANCES,
        },
        device::error::GpuError,
    },
    list::{
        d2::{Recording, ViewInfo},
        d3::{
            DrawList3d,
            batch::{TransparentContent, TransparentDraw},
        },
    },
    resources::d3::environment::Fog,
};

impl Composer<'_> {
    /// Uploads the billboards among `transparent_draws` and queues their draw calls.
    ///
    /// `runs` holds the indices of the view's runs, in recorded order.
    pub(super) fn billboards(
        &mut self,
        (recording, contents, runs): (&Recording<DrawList3d>, &ViewContents, &[usize]),
        fog: Option<Fog>,
        transparent_draws: &[(usize, &TransparentDraw)],
        scratch_area: DrawArea,
    ) -> Result<Vec<DrawStep>, GpuError> {
        // Gather the instances from back to front, with a `Sheet` of `billboard.wgsl` for each.
        let mut instances = Vec::new();
        let mut sheets = Vec::new();
        let mut groups = Vec::<(usize, Range<usize>)>::new();
        for &(part, TransparentDraw { depth, content, .. }) in transparent_draws {
            let TransparentContent::Billboard { sheet, instances: own } = content else { continue };
            let list = &recording.parts[part];

            // A billboard may span several runs. Consecutive billboards in the same run share one group.
            let first = runs.partition_point(|&it| {
                (contents.runs[it].list, contents.runs[it].instances.end) <= (part, own.start)
            });
            let overlaps =
                runs[first..].iter().map(|&it| (it, contents.runs[it].list, contents.runs[it].within(own)));
            for (run, _, range) in overlaps.take_while(|(_, list, range)| *list == part && !range.is_empty())
            {
                let start = groups.pop_if(|last| last.0 == run).map_or(instances.len(), |last| last.1.start);
                instances.extend_from_slice(&list.billboard_list.instances[range]);
                groups.push((run, start..instances.len()));
            }

            let ViewInfo { camera, size, .. } = list.view();
            let terms = camera.lens.depth_terms();
            let clip = |depth: f32| (terms.x * depth + terms.y) / camera.lens.spread(depth);
            let soft_range = clip(*depth) - clip(depth + sheet.softness);
            let thickness = fog.map_or(0.0, |fog| fog.thickness(sheet.position.distance(camera.position)));
            let stride = size.as_vec2() / camera.rendered_size(*size).as_vec2();

            let sharpness = if soft_range.is_normal() { soft_range.recip() } else { 0.0 };
            let values = [
                clip(*depth).clamp(0.0, 1.0),
                sheet.opacity * (1.0 - thickness),
                sharpness,
                stride.x,
                stride.y,
            ];
            sheets.resize(instances.len(), values);
        }

        let first_batch = self.plan.uploader.batches.list.len();
        let first_block = self.plan.uploader.staging.blocks.len();
        let group = |(run, range): &(usize, Range<usize>)| {
            let mut group = contents.group(recording, *run);
            group.instances = &instances[range.clone()];
            group
        };
        self.paint(scratch_area, groups.iter().map(group))?;

        // Each block of instances gets a parallel block of sheets.
        let uploader = &mut self.plan.uploader;
        let mut steps = Vec::new();
        let mut start = first_batch;
        for (block, sheets) in (first_block..).zip(sheets.chunks(BLOCK_INSTANCES)) {
            let end =
                start + uploader.batches.list[start..].partition_point(|batch| batch.settings.block == block);
            steps.push(DrawStep::Billboards { batches: start..end, sheets: uploader.staging.blocks.len() });
            uploader
                .staging
                .add_block(self.gpu, self.encoder, size_of_val(sheets))?
                .copy_from_slice(bytemuck::cast_slice(sheets));
            start = end;
        }
        Ok(steps)
    }
}

impl ViewContents {
    /// Returns the indices of the runs in recorded order: by list, and then by instance.
    pub(super) fn as_recorded(&self) -> Vec<usize> {
        let mut numbers = Vec::from_iter(0..self.runs.len());
        numbers.sort_by_key(|&it| (self.runs[it].list, self.runs[it].instances.start));
        numbers
    }
}
