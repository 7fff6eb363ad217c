//! The 2D draw list, which turns draw calls into quad instances in pane pixels without touching the GPU.
//!
//! This file holds [`DrawList`] itself. Its draw calls are in `shapes`, `sprite`, `text`, `rich_text`, `meshes` and `lights`, and
//! the state that they are made under is in `state`. `recording` puts a view's lists in paint order, and `command`
//! reads them back. The folder may use `base`, `math` and `resources`.

mod clip;
mod command;
mod images;
mod instance;
mod lights;
mod meshes;
mod recording;
mod rich_text;
mod rim;
mod shapes;
mod span;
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
    rich_text::RichText,
    shapes::Paint,
    span::Span,
    sprite::SpriteStyle,
    state::BlendMode,
    view_info::ViewInfo,
};
use self::{
    images::ImageTable,
    lights::LightList,
    meshes::MeshScratch,
    rim::Rim,
    state::{DrawState, StyleSpan, YSortedObject},
};
pub(crate) use self::{
    images::{ImageKey, ImageSource},
    instance::{Instance, InstanceKind, Quad},
    recording::Run,
};
use crate::{
    math::d2::Rect,
    resources::{shading::Material, text::forget_dropped_fonts},
};

/// A list of 2D draw calls for one view: sprites, shapes, text, meshes and lights.
///
/// A list is plain data, so it can be recorded on any thread and with no GPU. It is drawn for one *pane*, which is the
/// rectangle of the window that the view fills. *Pane pixels* are physical pixels from the pane's top left.
///
/// Draw calls take coordinates in the *current space*, which starts as the local space of the object being drawn and is
/// changed by calls such as [`translate`](Self::translate). Later calls paint over earlier ones, unless
/// [`set_z`](Self::set_z) says otherwise. A call with a NaN or an infinity in its geometry paints nothing and is
/// counted in [`skipped`](Self::skipped).
///
/// ```
/// use fanlight_render::{Color, DrawList, Paint, Rect, glam::vec2};
///
/// fn draw_health_bar(list: &mut DrawList, health: f32) {
///     list.scoped(|list| {
///         list.translate(vec2(-20.0, -30.0));
///         list.rect(Rect::new(0.0, 0.0, 40.0 * health, 6.0), Color::GREEN);
///         list.rect(Rect::new(0.0, 0.0, 40.0, 6.0), Paint::outline(1.0, Color::WHITE));
///     });
/// }
///
/// let mut list = DrawList::default();
/// draw_health_bar(&mut list, 0.5);
/// assert_eq!(list.commands().count(), 2);
/// ```
pub struct DrawList {
    view: ViewInfo,
    world_to_pixels: Affine2,
    state: DrawState,
    /// Whether anything in `state` but its transform may differ from how an object starts.
    restyled: bool,
    /// Whether the transform in `state` may differ from `world_to_pixels`.
    placed: bool,
    skipped: usize,

    pub(crate) instances: Vec<Instance>,
    pub(crate) images: ImageTable,
    /// The strings that have been drawn, each followed by a line break.
    pub(crate) strings: String,
    /// The style of each range of instances. Never empty: the last span is open, and takes new instances.
    spans: Vec<StyleSpan>,
    /// Every clip that a span refers to. The first clips nothing.
    clips: Vec<Clip>,
    /// Every material that a span refers to. Spans number them from 1, and zero means no material.
    pub(crate) materials: Vec<Material>,
    pub(crate) lighting: LightList,
    /// The objects of y-sorted subtrees, in recorded order. Read only if some list of the view has `uses_y` set.
    y_sorted: Vec<YSortedObject>,
    /// Whether `set_y` has been called.
    uses_y: bool,

    rim: Rim,
    scratch: MeshScratch,
}

impl DrawList {
    /// Creates an empty list for `view`. The current space is world space.
    pub fn new(view: ViewInfo) -> Self {
        let world_to_pixels = view.camera.matrix(view.size);
        let state = DrawState::new(world_to_pixels, view.camera.pixel_snap, 0);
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
            spans: vec![StyleSpan { start: 0, style: state.style }],
            clips: vec![Clip::NONE],
            y_sorted: Vec::new(),
            uses_y: false,
            materials: Vec::new(),
            lighting: LightList::default(),
            rim: Rim::default(),
            scratch: MeshScratch::default(),
        }
    }

    /// Empties the list for another frame of `view`, keeping its allocations.
    ///
    /// The code that runs the frame calls this. An object's `draw` should not.
    pub fn reset(&mut self, view: ViewInfo) {
        self.world_to_pixels = view.camera.matrix(view.size);
        self.state = DrawState::new(self.world_to_pixels, view.camera.pixel_snap, 0);
        self.view = view;
        self.restyled = false;
        self.placed = false;
        self.skipped = 0;

        self.instances.clear();
        self.images.clear();
        self.strings.clear();
        self.spans.clear();
        self.spans.push(StyleSpan { start: 0, style: self.state.style });
        self.clips.truncate(1);
        self.materials.clear();
        self.lighting.clear();
        self.y_sorted.clear();
        self.uses_y = false;

        forget_dropped_fonts();
    }

    /// Returns the view being drawn: its camera, pane size, player and so on.
    #[inline]
    pub fn view(&self) -> &ViewInfo {
        &self.view
    }

    /// Returns how many GPU instances the list holds.
    ///
    /// A sprite or a shape takes one, text takes one per glyph, and a mesh takes one or two per triangle.
    #[inline]
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Returns whether the list holds no instances. Lights are not counted.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty()
    }

    /// Returns how many draw calls were dropped because their geometry held a NaN or an infinity.
    #[inline]
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Transforms `rect` to pane pixels, snapping it if pixel snapping is on.
    ///
    /// Returns `None`, and counts a skipped call, if the result is not finite.
    #[inline]
    fn quad(&mut self, rect: Rect, to_pixels: &Affine2) -> Option<Quad> {
        let quad = Quad::new(rect, to_pixels);
        self.accepts(quad.is_finite()).then(|| if self.state.snap { quad.snapped() } else { quad })
    }

    /// Returns `finite`, and counts a skipped call if it is false.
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
