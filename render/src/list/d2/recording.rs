//! A whole view's lists, and the order in which their contents are painted.

use std::{ops::Range, slice};

use super::{
    DrawList,
    clip::Clip,
    command::Command,
    instance::Kind,
    lights::LightCommand,
    state::{BlendMode, Span, Style},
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

/// All that one view paints in one frame.
///
/// `L` is the kind of list that the view's scene records into.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Recording<L = DrawList> {
    /// The view's pixels in the target.
    pub viewport: PixelRect,
    /// The part of the viewport that it paints, if not all.
    pub mask: Option<Mask>,
    /// The texture whose picture it replaces, if it is not painted on the frame's own target. Such views
    /// are painted first, so the others show what this frame has put there.
    pub texture: Option<Texture>,
    /// Painted over the viewport first.
    pub background: Color,
    /// The scene, in consecutive parts that different threads may have recorded. Where it is cut never
    /// changes what is painted.
    pub parts: Vec<L>,
    /// Applied in turn to the background and the lit scene. With a mask, their picture is the box around it.
    pub effects: Vec<Effect>,
    /// Painted over all that, whatever its z.
    pub hud: DrawList,
}

/// Instances of one list that share a style.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// Which list, counting a recording's HUD last.
    pub(crate) list: usize,
    pub(crate) instances: Range<usize>,
    pub(crate) blend: BlendMode,
    pub(crate) z: i16,
    clip: u32,
    material: u32,
    /// Its y-sorted group and its y there, if that can matter. A part at another z than its object's has
    /// none: it must keep its recorded order whether or not the view sees an object that sets a y.
    standing: Option<(u64, f32)>,
}

impl Run {
    pub(crate) fn clip<'a>(&self, list: &'a DrawList) -> &'a Clip {
        &list.clips[self.clip as usize]
    }

    pub(crate) fn material<'a>(&self, list: &'a DrawList) -> Option<&'a Material> {
        list.materials.get(self.material.checked_sub(1)? as usize)
    }

    /// Those of `instances` that are its own.
    #[cfg(feature = "3d")]
    pub(crate) fn within(&self, instances: &Range<usize>) -> Range<usize> {
        self.instances.start.max(instances.start)..self.instances.end.min(instances.end)
    }

    fn commands(self, list: &DrawList) -> impl Iterator<Item = Command<'_>> {
        let heads = self.instances.clone().filter(|&index| list.instances[index].kind() != Kind::Tail);
        heads.map(move |index| Command::new(list, &self, index))
    }
}

/// Appends the runs of `lists`, numbered from `first`, in paint order: by z, by y within a y-sorted group,
/// and otherwise as recorded.
fn append_runs(lists: &[impl AsRef<DrawList>], first: usize, runs: &mut Vec<Run>) {
    let (start, uses_y) = (runs.len(), lists.iter().any(|list| list.as_ref().uses_y));
    for (number, list) in (first..).zip(lists.iter().map(AsRef::as_ref)) {
        let ends = list.spans.iter().skip(1).map(|next| next.start).chain([list.instances.len()]);
        let mut standings = if uses_y { &list.standings[..] } else { &[] };
        for (&Span { start: mut from, style: Style { z, y, blend, clip, material } }, end) in
            list.spans.iter().zip(ends)
        {
            while from < end {
                standings =
                    &standings[usize::from(standings.first().is_some_and(|it| it.instances.end <= from))..];
                let (until, standing) = match standings.first() {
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
                    standing,
                });
                from = until.min(end);
            }
        }
    }
    runs[start..].sort_unstable_by_key(|run| (run.z, run.list, run.instances.start));
    if uses_y {
        let (group, y) = (
            |run: &Run| (run.z, run.standing.map(|it| it.0)),
            |run: &Run| run.standing.map_or(0.0, |it| it.1),
        );
        for together in runs[start..].chunk_by_mut(|a, b| group(a) == group(b)) {
            together.sort_by(|a, b| y(a).total_cmp(&y(b)));
        }
    }
}

impl DrawList {
    /// What has been recorded, in paint order.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut runs = Vec::new();
        append_runs(slice::from_ref(self), 0, &mut runs);
        runs.into_iter().flat_map(|run| run.commands(self))
    }

    /// Those of some of its instances, as they were recorded.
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
    /// A recording of one list and no HUD.
    pub fn new(viewport: PixelRect, background: Color, list: DrawList) -> Self {
        Self { viewport, background, parts: vec![list], ..Self::default() }
    }

    /// The scene's lights.
    pub fn lights(&self) -> impl Iterator<Item = LightCommand> {
        self.parts.iter().flat_map(DrawList::lights)
    }

    /// The light that falls everywhere, unless the scene has no lighting at all.
    pub fn ambient_light(&self) -> Option<Ambient> {
        let has_lights = self.parts.iter().any(|list| list.lighting.has_lights());
        let set = self.parts.iter().rev().find_map(|list| list.lighting.ambient);
        set.or(has_lights.then_some(Ambient::new(Color::WHITE)))
    }
}

impl<L: AsRef<DrawList>> Recording<L> {
    /// The scene's commands and then the HUD's, in paint order. A 3D scene's are those of its billboards, as recorded.
    pub fn commands(&self) -> impl Iterator<Item = Command<'_>> {
        let mut runs = Vec::new();
        self.append_runs(&mut runs);
        runs.into_iter().flat_map(|run| {
            let list = self.list(run.list);
            run.commands(list)
        })
    }

    /// The strings that have been drawn, in the order of the calls, with line breaks between.
    pub fn text(&self) -> String {
        let mut text: String = self.lists().map(|list| list.strings.as_str()).collect();
        text.pop();
        text
    }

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

    /// Whether all but their lists are the same.
    pub(crate) fn has_setting_of(&self, other: &Self) -> bool {
        (self.viewport, &self.mask, &self.texture, self.background, &self.effects)
            == (other.viewport, &other.mask, &other.texture, other.background, &other.effects)
    }
}

/// Recordings are equal when they paint the same, however they are cut into parts.
impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        self.has_setting_of(other)
            && self.ambient_light() == other.ambient_light()
            && self.lights().eq(other.lights())
            && self.commands().eq(other.commands())
    }
}
