//! The draw calls of a frame: as few as paint order, clips and blend modes allow.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::{Clip, PixelRect, Rect, list::Kind};

/// `Pane` in `quad.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PaneUniform {
    origin: [f32; 2],
    size: [f32; 2],
    clip_count: [u32; 4],
    /// Two rows of a matrix for each tilted clip.
    clips: [[f32; 4]; 2 * Clip::MAX_TILTED],
}

const _: () = assert!(size_of::<PaneUniform>() == 256, "the size is also the alignment of dynamic offsets");

/// The cheapest fragment shader that can paint a batch.
///
/// A GPU skips the branches that a pixel does not take, but a software rasterizer runs them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shading {
    Solid,
    Nearest,
    Any,
}

impl Shading {
    /// `kinds` has bit `k` set if the batch holds an instance of [`Kind`] `k`.
    pub(super) fn for_kinds(kinds: u32) -> Self {
        const SOLID: u32 = 1 << Kind::Solid as u32;
        const NEAREST: u32 = 1 << Kind::Nearest as u32;
        match kinds {
            SOLID => Self::Solid,
            NEAREST => Self::Nearest,
            _ => Self::Any,
        }
    }
}

/// A batch of more instances than this keeps its cheap shader, at the price of a draw call.
const WORTH_A_DRAW_CALL: usize = 128;

/// The pixels that one view's draw calls may touch.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Area {
    /// Which of the frame's textures it is on, or `None` for the frame's own target.
    pub(super) texture: Option<usize>,
    pub(super) viewport: PixelRect,
    /// The number of its mask, or zero. Masks are numbered upward as they are written to the stencil, so a
    /// pixel is inside one if it holds that number or more, and one pipeline serves views with no mask too.
    pub(super) mask: u8,
}

/// One draw call.
pub(super) struct Batch {
    pub(super) area: Area,
    /// It paints the view's background, and writes its mask in doing so.
    pub(super) writes_mask: bool,
    pub(super) scissor: PixelRect,
    /// An index into [`Batches::uniforms`].
    pub(super) uniform: usize,
    pub(super) multiply: bool,
    pub(super) shading: Shading,
    /// Which of the frame's blocks of instances.
    pub(super) block: usize,
    pub(super) instances: Range<u32>,
}

#[derive(Default)]
pub(super) struct Batches {
    pub(super) list: Vec<Batch>,
    pub(super) uniforms: Vec<PaneUniform>,
    /// Batches before this one take no more instances.
    sealed: usize,
}

impl Batches {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.uniforms.clear();
        self.sealed = 0;
    }

    /// Makes the next batch a draw call of its own.
    pub(super) fn seal(&mut self) {
        self.sealed = self.list.len();
    }

    /// The index of the uniform for drawing in `viewport` under `clip`.
    pub(super) fn uniform(&mut self, viewport: PixelRect, clip: &Clip) -> usize {
        let mut uniform = PaneUniform {
            origin: viewport.origin().as_vec2().into(),
            size: viewport.size().as_vec2().into(),
            clip_count: [clip.tilted().len() as u32, 0, 0, 0],
            ..PaneUniform::zeroed()
        };
        for (rows, to_unit) in uniform.clips.as_chunks_mut().0.iter_mut().zip(clip.tilted()) {
            let [xx, xy, yx, yy, x, y] = to_unit.to_cols_array();
            *rows = [[xx, yx, x, 0.0], [xy, yy, y, 0.0]];
        }
        if self.uniforms.last() != Some(&uniform) {
            self.uniforms.push(uniform);
        }
        self.uniforms.len() - 1
    }

    /// Adds a draw call, or lengthens the last one if it can share its state and a shader.
    pub(super) fn push(&mut self, batch: Batch) {
        let state = |batch: &Batch| {
            (batch.area, batch.writes_mask, batch.scissor, batch.uniform, batch.multiply, batch.block)
        };
        let is_cheap =
            |batch: &Batch| batch.shading != Shading::Any && batch.instances.len() > WORTH_A_DRAW_CALL;
        let follows = |last: &Batch| {
            state(last) == state(&batch)
                && last.instances.end == batch.instances.start
                && (last.shading == batch.shading || !(is_cheap(last) || is_cheap(&batch)))
        };
        match self.list[self.sealed..].last_mut() {
            Some(last) if follows(last) => {
                last.instances.end = batch.instances.end;
                if last.shading != batch.shading {
                    last.shading = Shading::Any;
                }
            }
            _ => self.list.push(batch),
        }
    }
}

/// The pixels of `viewport` whose centers are inside `clip`.
pub(super) fn scissor(viewport: PixelRect, clip: Rect) -> PixelRect {
    let edge = |point: glam::Vec2| -> UVec2 {
        viewport.origin().saturating_add((point - 0.5).ceil().as_uvec2().min(viewport.size()))
    };
    PixelRect::between(edge(clip.min), edge(clip.max))
}
