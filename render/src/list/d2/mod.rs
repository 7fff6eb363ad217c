//! Recording: draw calls become instances in pane pixels, with no GPU in sight.

mod clip;
mod command;
mod images;
mod instance;
mod lights;
mod meshes;
mod recording;
mod rim;
mod shapes;
mod sprite;
mod state;
mod text;
mod view_info;

use std::fmt;

use glam::Affine2;

pub use self::{
    clip::Clip,
    command::{Command, Primitive},
    instance::snap,
    lights::LightCommand,
    meshes::RibbonPoint,
    recording::Recording,
    shapes::Paint,
    sprite::SpriteStyle,
    state::BlendMode,
    view_info::ViewInfo,
};
use self::{
    images::ImageTable,
    lights::Lighting,
    meshes::MeshScratch,
    rim::Rim,
    state::{Span, Standing, State},
};
pub(crate) use self::{
    images::{ImageKey, ImageSource},
    instance::{Instance, Kind, Quad},
    recording::Run,
};
use crate::{
    math::d2::Rect,
    resources::{shading::Material, text::forget_dropped_fonts},
};

/// What one view is to paint, as plain data.
///
/// Draw calls take coordinates in the current space, which starts as that of the object being drawn.
/// Later calls paint over earlier ones, unless [`set_z`](Self::set_z) says otherwise. A call with a NaN
/// or an infinity in its geometry paints nothing and is counted in [`skipped`](Self::skipped).
pub struct DrawList {
    view: ViewInfo,
    world_to_pixels: Affine2,
    state: State,
    /// Whether anything in `state` but its transform may differ from how an object starts.
    restyled: bool,
    /// Whether the transform in `state` may differ from `world_to_pixels`.
    placed: bool,
    skipped: usize,

    pub(crate) instances: Vec<Instance>,
    pub(crate) images: ImageTable,
    /// The strings that have been drawn, each followed by a line break.
    pub(crate) strings: String,
    /// Never empty: the last one is open, and takes the instances pushed from now on.
    spans: Vec<Span>,
    /// The first one clips nothing.
    clips: Vec<Clip>,
    /// Numbered from 1.
    pub(crate) materials: Vec<Material>,
    pub(crate) lighting: Lighting,
    /// Read only if some part of the view `uses_y`.
    standings: Vec<Standing>,
    uses_y: bool,

    rim: Rim,
    scratch: MeshScratch,
}

impl DrawList {
    /// An empty list for `view`, in world space.
    pub fn new(view: ViewInfo) -> Self {
        let world_to_pixels = view.camera.matrix(view.size);
        let state = State::new(world_to_pixels, view.camera.pixel_snap, 0);
        Self {
            view,
            world_to_pixels,
            state,
            restyled: false,
            placed: false,
            skipped: 0,
            instances: Vec::new(),
            images: ImageTable::default(),
            strings: String::new(),
            spans: vec![Span { start: 0, style: state.style }],
            clips: vec![Clip::NONE],
            standings: Vec::new(),
            uses_y: false,
            materials: Vec::new(),
            lighting: Lighting::default(),
            rim: Rim::default(),
            scratch: MeshScratch::default(),
        }
    }

    /// Empties the list for another frame, keeping its memory. For whoever runs the frame; `draw` has no use
    /// for it.
    pub fn reset(&mut self, view: ViewInfo) {
        self.world_to_pixels = view.camera.matrix(view.size);
        self.state = State::new(self.world_to_pixels, view.camera.pixel_snap, 0);
        self.view = view;
        (self.restyled, self.placed) = (false, false);
        self.skipped = 0;
        self.instances.clear();
        self.images.clear();
        self.strings.clear();
        self.spans.clear();
        self.spans.push(Span { start: 0, style: self.state.style });
        self.clips.truncate(1);
        self.materials.clear();
        self.lighting.clear();
        self.standings.clear();
        self.uses_y = false;
        forget_dropped_fonts();
    }

    /// The view being drawn.
    #[inline]
    pub fn view(&self) -> &ViewInfo {
        &self.view
    }

    /// How many records it holds for the GPU. Text takes one a glyph, and a mesh one or two a triangle.
    #[inline]
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Whether nothing has been recorded.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// How many draw calls were dropped because their geometry was not finite.
    #[inline]
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Where `rect` lands in the pane, snapped if that is on, or `None` if that is nowhere.
    #[inline]
    fn quad(&mut self, rect: Rect, to_pixels: &Affine2) -> Option<Quad> {
        let quad = Quad::new(rect, to_pixels);
        self.accepts(quad.is_finite()).then(|| if self.state.snap { quad.snapped() } else { quad })
    }

    /// Passes `finite` on, counting a skipped call if it is false.
    #[inline]
    fn accepts(&mut self, finite: bool) -> bool {
        if !finite {
            self.skipped += 1;
        }
        finite
    }
}

impl Default for DrawList {
    fn default() -> Self {
        Self::new(ViewInfo::default())
    }
}

/// Lists are equal when they paint the same commands and lights in the same order.
impl PartialEq for DrawList {
    fn eq(&self, other: &Self) -> bool {
        self.commands().eq(other.commands())
            && self.lighting.ambient == other.lighting.ambient
            && self.lights().eq(other.lights())
    }
}

impl fmt::Debug for DrawList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.commands()).finish()
    }
}

#[cfg(test)]
mod tests;
