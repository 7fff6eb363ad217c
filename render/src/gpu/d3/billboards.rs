//! Billboards are 2D instances, which the 2D pipelines draw into a 3D pass with a depth each.

use std::ops::Range;

use super::Step;
use crate::{
    gpu::{
        d2::{
            batch::Area,
            compose::{Composer, Contents},
            upload::BLOCK_INSTANCES,
        },
        device::error::GpuError,
    },
    list::{
        d2::{Recording, ViewInfo},
        d3::{
            DrawList3d,
            batch::{TransparentDraw, Veiled},
        },
    },
    resources::d3::environment::Fog,
};

impl Composer<'_> {
    /// Uploads `veils` and queues their draw calls. `runs` are the numbers of the view's runs, as they were recorded.
    pub(super) fn billboards(
        &mut self,
        (recording, contents, runs): (&Recording<DrawList3d>, &Contents, &[usize]),
        fog: Option<Fog>,
        veils: &[(usize, &TransparentDraw)],
        sheet: Area,
    ) -> Result<Vec<Step>, GpuError> {
        let (mut instances, mut depths, mut pieces) =
            (Vec::new(), Vec::new(), Vec::<(usize, Range<usize>)>::new());
        for &(part, TransparentDraw { depth, what, .. }) in veils {
            let (Veiled::Billboard { position, instances: own }, list) = (what, &recording.parts[part])
            else {
                continue;
            };
            let first = runs.partition_point(|&it| {
                (contents.runs[it].list, contents.runs[it].instances.end) <= (part, own.start)
            });
            let overlaps =
                runs[first..].iter().map(|&it| (it, contents.runs[it].list, contents.runs[it].within(own)));
            for (run, _, range) in overlaps.take_while(|(_, list, range)| *list == part && !range.is_empty())
            {
                let start = pieces.pop_if(|last| last.0 == run).map_or(instances.len(), |last| last.1.start);
                instances.extend_from_slice(&list.flat.instances[range]);
                pieces.push((run, start..instances.len()));
            }
            let ViewInfo { camera, .. } = list.view();
            let (terms, thickness) =
                (camera.lens.depth_terms(), fog.map(|fog| fog.thickness(position.distance(camera.position))));
            let clip = ((terms.x * depth + terms.y) / camera.lens.spread(*depth)).clamp(0.0, 1.0);
            depths.resize(instances.len(), [clip, 1.0 - thickness.unwrap_or(0.0)]);
        }

        let (first_batch, first_block) =
            (self.plan.uploader.batches.list.len(), self.plan.uploader.staging.blocks.len());
        let piece = |(run, range): &(usize, Range<usize>)| {
            let mut piece = contents.piece(recording, *run);
            piece.instances = &instances[range.clone()];
            piece
        };
        self.paint(sheet, pieces.iter().map(piece))?;

        let (uploader, mut steps, mut start) = (&mut self.plan.uploader, Vec::new(), first_batch);
        for (block, depths) in (first_block..).zip(depths.chunks(BLOCK_INSTANCES)) {
            let end =
                start + uploader.batches.list[start..].partition_point(|batch| batch.settings.block == block);
            steps.push(Step::Billboards { batches: start..end, depths: uploader.staging.blocks.len() });
            uploader
                .staging
                .add_block(self.gpu, self.encoder, size_of_val(depths))?
                .copy_from_slice(bytemuck::cast_slice(depths));
            start = end;
        }
        Ok(steps)
    }
}

impl Contents {
    /// The numbers of its runs, by list and then by instance.
    pub(super) fn as_recorded(&self) -> Vec<usize> {
        let mut numbers = Vec::from_iter(0..self.runs.len());
        numbers.sort_by_key(|&it| (self.runs[it].list, self.runs[it].instances.start));
        numbers
    }
}
