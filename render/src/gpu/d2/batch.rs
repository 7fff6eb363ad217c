//! The draw calls of a frame: as few as paint order, clips and blend modes allow.

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::{
    gpu::images::Binding,
    list::d2::{Clip, InstanceKind},
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::shading::{Compiled, UNIFORM_BYTES},
};

/// The viewport and the rotated clips of a draw call. Matches `Pane` in `quad.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PaneUniform {
    origin: [f32; 2],
    size: [f32; 2],
    clip_count: [u32; 4],
    /// Two rows of a matrix for each tilted clip.
    clips: [[f32; 4]; 2 * Clip::MAX_TILTED],
}

/// The cheapest fragment shader that can paint a batch.
///
/// `Any` can paint everything that `Solid` and `Nearest` can, and `Full` can paint more still.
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
    pub(in crate::gpu) const FULL_KINDS: u32 = 1 << InstanceKind::Mipmapped as u32
        | 1 << InstanceKind::Triangle as u32
        | 1 << InstanceKind::Tail as u32;

    /// Returns the cheapest shader for a batch. `kinds` has bit `k` set if the batch holds [`InstanceKind`] `k`.
    pub(in crate::gpu) fn for_kinds(kinds: u32) -> Self {
        const SOLID: u32 = 1 << InstanceKind::Solid as u32;
        const NEAREST: u32 = 1 << InstanceKind::Nearest as u32;
        match kinds {
            SOLID => Self::Solid,
            NEAREST => Self::Nearest,
            _ if kinds & Self::FULL_KINDS == 0 => Self::Any,
            _ => Self::Full,
        }
    }

    /// Returns the cheapest shader that can stand in for both `self` and `other`.
    fn with(self, other: Self) -> Self {
        if self == other { self } else { self.max(other).max(Self::Any) }
    }
}

/// The blend equation of a draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::gpu) enum Blend {
    Over,
    Multiply,
    /// Adds a light to the light buffer, or a shadow for the next light.
    Light,
    /// Multiplies by twice the paint.
    Illuminate,
}

/// A game's material, as indices into the frame's shaders, uniforms and textures.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct MaterialBinding {
    /// An index into [`QuadBatches::shaders`].
    pub(in crate::gpu) shader: usize,
    /// An index into [`QuadBatches::uniforms`].
    pub(in crate::gpu) uniform: usize,
    pub(in crate::gpu) texture: Binding,
}

/// A batch of more instances than this keeps its cheap shader, at the price of a draw call.
const WORTH_A_DRAW_CALL: usize = 128;

/// The pixels that one view's draw calls may touch.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct DrawArea {
    /// The index of the render pass.
    pub(in crate::gpu) pass: usize,
    pub(in crate::gpu) viewport: PixelRect,
    /// The part of the viewport that needs painting.
    pub(in crate::gpu) bounds: PixelRect,
    /// The number of the view's mask, or zero for none.
    ///
    /// Masks are numbered upward as they are written to the stencil buffer. So a pixel is inside a mask if it holds
    /// that number or more, and the same pipeline serves views with no mask too.
    pub(in crate::gpu) mask: u8,
}

/// The state that two draw calls must share to be merged.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) struct BatchState {
    pub(in crate::gpu) area: DrawArea,
    /// Whether the draw call paints the view's background and, in doing so, writes its mask.
    pub(in crate::gpu) writes_mask: bool,
    pub(in crate::gpu) scissor: PixelRect,
    /// An index into [`QuadBatches::uniforms`].
    pub(in crate::gpu) pane: usize,
    pub(in crate::gpu) blend: Blend,
    pub(in crate::gpu) images: Binding,
    pub(in crate::gpu) custom: Option<MaterialBinding>,
    /// The index of the staging block that holds the instances.
    pub(in crate::gpu) block: usize,
}

/// A range of quad instances that is painted by one draw call.
pub(in crate::gpu) struct QuadBatch {
    pub(in crate::gpu) settings: BatchState,
    pub(in crate::gpu) shading: Shading,
    pub(in crate::gpu) instances: Range<u32>,
    /// The batch's color, if all that it does is fill its viewport with an opaque color.
    pub(in crate::gpu) fill: Option<Color>,
}

/// A frame's 2D draw calls, and the uniforms and shaders that they refer to.
#[derive(Default)]
pub(in crate::gpu) struct QuadBatches {
    pub(in crate::gpu) list: Vec<QuadBatch>,
    /// The uniforms of panes and of materials. Their size is also the alignment of dynamic offsets.
    pub(in crate::gpu) uniforms: Vec<[u8; UNIFORM_BYTES]>,
    pub(in crate::gpu) shaders: Vec<Arc<Compiled>>,
    /// The index of the last pane uniform, which the next draw call is likely to repeat.
    last_pane: usize,
    /// The index of the last material uniform.
    last_material: usize,
    /// How many batches at the start of the list can take no more instances.
    sealed: usize,
}

impl QuadBatches {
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

    /// Returns the index of the uniform for drawing in `viewport` under `clip`.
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

    /// Adds a material's shader and uniform values to the frame, reusing earlier ones where possible.
    pub(in crate::gpu) fn custom(
        &mut self,
        shader: Arc<Compiled>,
        values: [u8; UNIFORM_BYTES],
        texture: Binding,
    ) -> MaterialBinding {
        let known = self.shaders.iter().position(|other| other.id == shader.id);
        if known.is_none() {
            self.shaders.push(shader);
        }

        self.last_material = self.uniform(values, self.last_material);
        MaterialBinding {
            shader: known.unwrap_or(self.shaders.len() - 1),
            uniform: self.last_material,
            texture,
        }
    }

    /// Adds a draw call, or lengthens the last one if it can share its state and a shader.
    pub(in crate::gpu) fn push(&mut self, batch: QuadBatch) {
        let follows = |last: &QuadBatch| {
            let shading = last.shading.with(batch.shading);
            let would_slow = |it: &QuadBatch| it.shading != shading && it.instances.len() > WORTH_A_DRAW_CALL;
            last.settings == batch.settings
                && batch.fill.is_none()
                && last.instances.end == batch.instances.start
                && !(would_slow(last) || would_slow(&batch))
        };

        match self.list[self.sealed..].last_mut() {
            Some(last) if follows(last) => {
                last.instances.end = batch.instances.end;
                last.shading = last.shading.with(batch.shading);
            }
            _ => self.list.push(batch),
        }
    }

    /// Checks whether a pass begins with panes of one background color that tile a target of `size`.
    ///
    /// If so, returns that color and the index of the last batch that fills a pane. Clearing to the color then gives
    /// the same pixels for much less work.
    pub(in crate::gpu) fn common_background(&self, pass: usize, size: UVec2) -> Option<(Color, usize)> {
        let mut panes = Vec::<PixelRect>::new();
        let mut left = size.element_product();
        let mut own =
            self.list.iter().enumerate().filter(|(_, batch)| batch.settings.area.pass == pass).peekable();
        let color = own.peek()?.1.fill?;

        for (number, QuadBatch { settings: BatchState { area: DrawArea { viewport, .. }, .. }, fill, .. }) in
            own
        {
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

    /// Returns the index of a uniform that holds `bytes`: `likely` if it matches, or else a new one.
    fn uniform(&mut self, bytes: [u8; UNIFORM_BYTES], likely: usize) -> usize {
        if self.uniforms.get(likely) == Some(&bytes) {
            return likely;
        }

        self.uniforms.push(bytes);
        self.uniforms.len() - 1
    }
}

/// Returns the pixels of `viewport` whose centers are inside `clip`.
pub(in crate::gpu) fn scissor(viewport: PixelRect, clip: Rect) -> PixelRect {
    let edge = |point: Vec2| -> UVec2 {
        viewport.origin().saturating_add((point - 0.5).ceil().as_uvec2().min(viewport.size()))
    };
    PixelRect::between(edge(clip.min), edge(clip.max))
}
