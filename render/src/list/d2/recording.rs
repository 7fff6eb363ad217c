//! A whole view's lists, and the order in which their contents are painted.

use std::{ops::Range, slice};

use super::{
    DrawList,
    clip::Clip,
    command::Command,
    instance::InstanceKind,
    lights::LightCommand,
    state::{BlendMode, SpanStyle, StyleSpan},
};
use crate::{
    math::{
        color::Color,
        d2::{Mask, PixelRect},
    },
    resources::{
        light::Ambient,
        shading::{Effect, Material},
        texture::Texture,
    },
};

/// Everything that one view paints in one frame: its background, scene, effects and HUD.
///
/// Pass a recording to [`Frame::add`](crate::Frame::add) to paint it, or read it back with [`commands`](Self::commands)
/// in a test.
///
/// `L` is the type of list that the scene records into: [`DrawList`] in 2D, and `DrawList3d` in 3D.
///
/// ```
/// use fanlight_render::{Camera, Color, DrawList, PixelRect, Recording, ViewInfo, glam::{Vec2, uvec2}};
///
/// let size = uvec2(320, 180);
/// let mut list = DrawList::new(ViewInfo::new(size, Camera::default()));
/// list.text("Game over", Vec2::ZERO, 16.0, Color::WHITE);
///
/// let recording = Recording::new(PixelRect::from_size(size), Color::BLACK, list);
/// assert_eq!(recording.text(), "Game over");
/// ```
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Recording<L = DrawList> {
    /// The rectangle of the render target that the view fills, in pixels.
    pub viewport: PixelRect,
    /// The part of the viewport that the view paints, or `None` for all of it.
    pub mask: Option<Mask>,
    /// A texture to render into, replacing its pixels, or `None` to paint on the frame's own target.
    ///
    /// Views that render into textures are painted first, so other views show what this frame has put there.
    pub texture: Option<Texture>,
    /// The color that is painted over the viewport before the scene.
    pub background: Color,
    /// The scene's draw lists, in order. Different threads may have recorded them.
    ///
    /// How the scene is divided into lists never changes what is painted.
    pub parts: Vec<L>,
    /// Post-processing effects, applied in order to the background and the lit scene.
    ///
    /// If the view has a mask, the effects work on the mask's bounding box.
    pub effects: Vec<Effect>,
    /// The HUD's draw list, which is painted over the scene and its effects, whatever its z.
    pub hud: DrawList,
}

/// Instances of one list that share a style.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The index of the list within its recording, where the HUD comes last.
    pub(crate) list: usize,
    pub(crate) instances: Range<usize>,
    pub(crate) blend: BlendMode,
    pub(crate) z: i16,
    clip: u32,
    material: u32,
    /// The run's y-sorted group and its y in that group, if they can affect the order.
    ///
    /// A run at a z other than its object's has none. It must keep its recorded order whether or not the view sees an
    /// object that calls `set_y`.
    y_key: Option<(u64, f32)>,
}

impl Run {
    pub(crate) fn clip<'a>(&self, list: &'a DrawList) -> &'a Clip {
        &list.clips[self.clip as usize]
    }

    pub(crate) fn material<'a>(&self, list: &'a DrawList) -> Option<&'a Material> {
        list.materials.get(self.material.checked_sub(1)? as usize)
    }

    /// Returns the part of `instances` that belongs to this run.
    #[cfg(feature = "3d")]
    pub(crate) fn within(&self, instances: &Range<usize>) -> Range<usize> {
        self.instances.start.max(instances.start)..self.instances.end.min(instances.end)
    }

    fn commands(self, list: &DrawList) -> impl Iterator<Item = Command<'_>> {
        let heads =
            self.instances.clone().filter(|&index| list.instances[index].kind() != InstanceKind::Tail);
        heads.map(move |index| Command::new(list, &self, index))
    }
}

/// Appends the runs of `lists`, numbered from `first`, in paint order: by z, by y within a y-sorted group,
/// and otherwise as recorded.
fn append_runs(lists: &[impl AsRef<DrawList>], first: usize, runs: &mut Vec<Run>) {
    let start = runs.len();
    let uses_y = lists.iter().any(|list| list.as_ref().uses_y);

    // Cut each span wherever a y-sorted object begins or ends, so that every run has a single sort key.
    for (number, list) in (first..).zip(lists.iter().map(AsRef::as_ref)) {
        let ends = list.spans.iter().skip(1).map(|next| next.start).chain([list.instances.len()]);
        let mut y_sorted = if uses_y { &list.y_sorted[..] } else { &[] };
        for (&StyleSpan { start: mut from, style: SpanStyle { z, y, blend, clip, material } }, end) in
            list.spans.iter().zip(ends)
        {
            while from < end {
                // Move on from an object that ends before this run starts.
                y_sorted =
                    &y_sorted[usize::from(y_sorted.first().is_some_and(|it| it.instances.end <= from))..];
                let (until, y_key) = match y_sorted.first() {
                    Some(it) if it.instances.start <= from => {
                        (it.instances.end, (z == it.z).then_some((it.group, y.unwrap_or(it.y))))
                    }
                    next => (next.map_or(end, |it| it.instances.start), None),
                };

                runs.push(Run {
                    list: number,
                    instances: from..until.min(end),
                    blend,
                    z,
                    clip,
                    material,
                    y_key,
                });
                from = until.min(end);
            }
        }
    }

    runs[start..].sort_unstable_by_key(|run| (run.z, run.list, run.instances.start));

    // Objects were recorded in order of y, so only `set_y` makes this sort necessary. It is stable, to keep ties.
    if uses_y {
        let group = |run: &Run| (run.z, run.y_key.map(|it| it.0));
        let y = |run: &Run| run.y_key.map_or(0.0, |it| it.1);
        for together in runs[start..].chunk_by_mut(|a, b| group(a) == group(b)) {
            together.sort_by(|a, b| y(a).total_cmp(&y(b)));
        }
    }
}

impl DrawList {
    /// Returns the commands that have been recorded, in paint order, for tests and tools.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut runs = Vec::new();
        append_runs(slice::from_ref(self), 0, &mut runs);
        runs.into_iter().flat_map(|run| run.commands(self))
    }

    /// Returns the commands of a range of instances, in recorded order.
    #[cfg(feature = "3d")]
    pub(crate) fn commands_in(&self, instances: &Range<usize>) -> Vec<Command<'_>> {
        let mut runs = Vec::new();
        append_runs(slice::from_ref(self), 0, &mut runs);
        runs.sort_by_key(|run| run.instances.start);

        let narrowed = runs.into_iter().map(|run| Run { instances: run.within(instances), ..run });
        narrowed.flat_map(|run| run.commands(self)).collect()
    }
}

impl AsRef<Self> for DrawList {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl Recording {
    /// Creates a recording whose scene is one list, with no mask, effects or HUD.
    pub fn new(viewport: PixelRect, background: Color, list: DrawList) -> Self {
        Self { viewport, background, parts: vec![list], ..Self::default() }
    }

    /// Returns the scene's lights, in recorded order.
    pub fn lights(&self) -> impl Iterator<Item = LightCommand> {
        self.parts.iter().flat_map(DrawList::lights)
    }

    /// Returns the last ambient light that the scene set, or white if it has lights but set none.
    ///
    /// Returns `None` if the scene has no lighting at all.
    pub fn ambient_light(&self) -> Option<Ambient> {
        let has_lights = self.parts.iter().any(|list| list.lighting.has_lights());
        let set = self.parts.iter().rev().find_map(|list| list.lighting.ambient);
        set.or(has_lights.then_some(Ambient::new(Color::WHITE)))
    }
}

impl<L: AsRef<DrawList>> Recording<L> {
    /// Returns the scene's commands and then the HUD's, in paint order.
    ///
    /// For a 3D scene, the scene's commands are those of its billboards, as recorded.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut runs = Vec::new();
        self.append_runs(&mut runs);
        runs.into_iter().flat_map(|run| {
            let list = self.list(run.list);
            run.commands(list)
        })
    }

    /// Returns the strings that the scene and the HUD have drawn, in the order of the calls, joined by line breaks.
    pub fn text(&self) -> String {
        let mut text: String = self.lists().map(|list| list.strings.as_str()).collect();
        text.pop();
        text
    }

    /// Appends the scene's runs and then the HUD's, in paint order.
    pub(crate) fn append_runs(&self, runs: &mut Vec<Run>) {
        append_runs(&self.parts, 0, runs);
        append_runs(slice::from_ref(&self.hud), self.parts.len(), runs);
    }

    pub(crate) fn lists(&self) -> impl Iterator<Item = &DrawList> {
        self.parts.iter().map(L::as_ref).chain([&self.hud])
    }

    pub(crate) fn list(&self, number: usize) -> &DrawList {
        self.parts.get(number).map_or(&self.hud, L::as_ref)
    }

    /// Returns whether two recordings are equal in everything but their lists.
    pub(crate) fn has_same_settings(&self, other: &Self) -> bool {
        (self.viewport, &self.mask, &self.texture, self.background, &self.effects)
            == (other.viewport, &other.mask, &other.texture, other.background, &other.effects)
    }
}

/// Recordings are equal when they paint the same, however they are cut into parts.
impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_settings(other)
            && self.ambient_light() == other.ambient_light()
            && self.lights().eq(other.lights())
            && self.commands().eq(other.commands())
    }
}
