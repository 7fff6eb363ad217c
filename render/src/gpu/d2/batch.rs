//! The draw calls of a frame: as few as paint order, clips and blend modes allow.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

use crate::{
    gpu::images::Binding,
    list::d2::{Clip, Kind},
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::shading::{Compiled, UNIFORM_BYTES},
};

/// `Pane` in `quad.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PaneUniform {
    origin: [f32; 2],
    size: [f32; 2],
    clip_count: [u32; 4],
    /// Two rows of a matrix for each tilted clip.
    clips: [[f32; 4]; 2 * Clip::MAX_TILTED],
}

/// The cheapest fragment shader that can paint a batch. `Any` can do all that the two before it can, and `Full` more.
///
/// A GPU skips the branches that a pixel does not take, but a software rasterizer runs them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::gpu) enum Shading {
    Solid,
    Nearest,
    Any,
    Full,
    Light,
    Illumination,
    Brightening,
    Material,
    Effect,
}

impl Shading {
    /// The bits of the kinds that only `Full` can paint.
    pub(in crate::gpu) const FULL_KINDS: u32 =
        1 << Kind::Mipmapped as u32 | 1 << Kind::Triangle as u32 | 1 << Kind::Tail as u32;

    /// `kinds` has bit `k` set if the batch holds an instance of [`Kind`] `k`.
    pub(in crate::gpu) fn for_kinds(kinds: u32) -> Self {
        const SOLID: u32 = 1 << Kind::Solid as u32;
        const NEAREST: u32 = 1 << Kind::Nearest as u32;
        match kinds {
            SOLID => Self::Solid,
            NEAREST => Self::Nearest,
            _ if kinds & Self::FULL_KINDS == 0 => Self::Any,
            _ => Self::Full,
        }
    }

    /// The cheapest that can stand in for both.
    fn with(self, other: Self) -> Self {
        if self == other { self } else { self.max(other).max(Self::Any) }
    }
}

/// How a draw call's paint combines with what is under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::gpu) enum Blend {
    Over,
    Multiply,
    /// Adds a light to the light buffer, or a shadow for the next light.
    Light,
    /// Multiplies by twice the paint.
    Illuminate,
}

/// A material as a frame has it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct Custom {
    /// An index into [`Batches::shaders`].
    pub(in crate::gpu) shader: usize,
    /// An index into [`Batches::uniforms`].
    pub(in crate::gpu) uniform: usize,
    pub(in crate::gpu) texture: Binding,
}

/// A batch of more instances than this keeps its cheap shader, at the price of a draw call.
const WORTH_A_DRAW_CALL: usize = 128;

/// The pixels that one view's draw calls may touch.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct Area {
    /// Which of the frame's passes.
    pub(in crate::gpu) pass: usize,
    pub(in crate::gpu) viewport: PixelRect,
    /// The part of the viewport that is wanted.
    pub(in crate::gpu) bounds: PixelRect,
    /// The number of its mask, or zero. Masks are numbered upward as they are written to the stencil, so a
    /// pixel is inside one if it holds that number or more, and one pipeline serves views with no mask too.
    pub(in crate::gpu) mask: u8,
}

/// All that two draw calls must share to be one.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct Settings {
    pub(in crate::gpu) area: Area,
    /// It paints the view's background, and writes its mask in doing so.
    pub(in crate::gpu) writes_mask: bool,
    pub(in crate::gpu) scissor: PixelRect,
    /// An index into [`Batches::uniforms`].
    pub(in crate::gpu) pane: usize,
    pub(in crate::gpu) blend: Blend,
    pub(in crate::gpu) images: Binding,
    pub(in crate::gpu) custom: Option<Custom>,
    /// Which of the frame's blocks of instances.
    pub(in crate::gpu) block: usize,
}

/// One draw call.
pub(in crate::gpu) struct Batch {
    pub(in crate::gpu) settings: Settings,
    pub(in crate::gpu) shading: Shading,
    pub(in crate::gpu) instances: Range<u32>,
    /// Its color, if all it does is to fill its viewport with an opaque one.
    pub(in crate::gpu) fill: Option<Color>,
}

#[derive(Default)]
pub(in crate::gpu) struct Batches {
    pub(in crate::gpu) list: Vec<Batch>,
    /// Those of panes and of materials. Their size is also the alignment of dynamic offsets.
    pub(in crate::gpu) uniforms: Vec<[u8; UNIFORM_BYTES]>,
    pub(in crate::gpu) shaders: Vec<Arc<Compiled>>,
    /// The uniforms that were asked for last.
    last_pane: usize,
    last_material: usize,
    /// Batches before this one take no more instances.
    sealed: usize,
}

impl Batches {
    pub(in crate::gpu) fn clear(&mut self) {
        self.list.clear();
        self.uniforms.clear();
        self.shaders.clear();
        self.sealed = 0;
    }

    /// Makes the next batch a draw call of its own.
    pub(in crate::gpu) fn seal(&mut self) {
        self.sealed = self.list.len();
    }

    /// The index of the uniform for drawing in `viewport` under `clip`.
    pub(in crate::gpu) fn pane(&mut self, viewport: PixelRect, clip: &Clip) -> usize {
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
        self.last_pane = self.uniform(bytemuck::cast(uniform), self.last_pane);
        self.last_pane
    }

    pub(in crate::gpu) fn custom(
        &mut self,
        shader: Arc<Compiled>,
        values: [u8; UNIFORM_BYTES],
        texture: Binding,
    ) -> Custom {
        let known = self.shaders.iter().position(|other| other.id == shader.id);
        self.shaders.extend(known.is_none().then_some(shader));
        self.last_material = self.uniform(values, self.last_material);
        Custom { shader: known.unwrap_or(self.shaders.len() - 1), uniform: self.last_material, texture }
    }

    /// Adds a draw call, or lengthens the last one if it can share its state and a shader.
    pub(in crate::gpu) fn push(&mut self, batch: Batch) {
        let follows = |last: &Batch| {
            let shading = last.shading.with(batch.shading);
            let would_slow = |it: &Batch| it.shading != shading && it.instances.len() > WORTH_A_DRAW_CALL;
            last.settings == batch.settings
                && batch.fill.is_none()
                && last.instances.end == batch.instances.start
                && !(would_slow(last) || would_slow(&batch))
        };
        match self.list[self.sealed..].last_mut() {
            Some(last) if follows(last) => {
                (last.instances.end, last.shading) = (batch.instances.end, last.shading.with(batch.shading));
            }
            _ => self.list.push(batch),
        }
    }

    /// If a pass begins with panes of one background that tile a target of this size: that color, and the number of the last
    /// batch that fills one. Clearing to it then does the same for much less.
    pub(in crate::gpu) fn common_ground(&self, pass: usize, size: UVec2) -> Option<(Color, usize)> {
        let (mut panes, mut left) = (Vec::<PixelRect>::new(), size.element_product());
        let mut own =
            self.list.iter().enumerate().filter(|(_, batch)| batch.settings.area.pass == pass).peekable();
        let color = own.peek()?.1.fill?;
        for (number, Batch { settings: Settings { area: Area { viewport, .. }, .. }, fill, .. }) in own {
            if *fill == Some(color) && panes.iter().all(|pane| pane.intersection(*viewport).is_empty()) {
                left -= viewport.size().element_product();
                panes.push(*viewport);
            } else if fill.is_some() || panes.last() != Some(viewport) {
                return None;
            }
            if left == 0 {
                return Some((color, number));
            }
        }
        None
    }

    /// The index of a uniform with these bytes, which is `likely` if that has them.
    fn uniform(&mut self, bytes: [u8; UNIFORM_BYTES], likely: usize) -> usize {
        if self.uniforms.get(likely) == Some(&bytes) {
            return likely;
        }
        self.uniforms.push(bytes);
        self.uniforms.len() - 1
    }
}

/// The pixels of `viewport` whose centers are inside `clip`.
pub(in crate::gpu) fn scissor(viewport: PixelRect, clip: Rect) -> PixelRect {
    let edge = |point: glam::Vec2| -> UVec2 {
        viewport.origin().saturating_add((point - 0.5).ceil().as_uvec2().min(viewport.size()))
    };
    PixelRect::between(edge(clip.min), edge(clip.max))
}
