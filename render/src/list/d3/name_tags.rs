//! Texts over a 3D scene that move aside for each other.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::DrawList3d;
use crate::{list::d2::DrawList, math::d2::Rect, resources::text::TextStyle};

/// The name tags of one list.
#[derive(Default)]
pub(super) struct NameTags {
    /// All the tags' texts, one after another.
    text: String,
    tags: Vec<NameTag>,
}

struct NameTag {
    text: Range<usize>,
    style: TextStyle,
    /// The pane pixels for each unit of the style.
    scale: f32,
    /// The tag's origin and the box around its text, in pane pixels, before the tag moves aside.
    origin: Vec2,
    area: Rect,
}

impl NameTags {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.tags.clear();
    }
}

impl DrawList3d {
    /// Draws a line of text over the scene at `position`, moved up as far as it must be to clear other name tags. One unit
    /// of `style` is `scale` pixels.
    ///
    /// A name tag is drawn in the view's HUD, so meshes do not hide the tag, and fog and the view's effects do not change it.
    pub fn name_tag(&mut self, position: Vec3, text: &str, style: &TextStyle, scale: f32) {
        let position = self.to_world(position);
        let camera = &self.view.camera;
        let is_shown = !self.is_for_shadows()
            && self.fade.is_none_or(|fade| fade.opacity > 0.5)
            && camera.depth_of(position) <= camera.lens.far;
        let Some(origin) = camera.world_to_screen(position, self.view.size).filter(|_| is_shown) else {
            return;
        };

        // Only a tag that would show by itself takes part, since culling may have dropped any other.
        let Rect { min, max } = style.measure(text);
        let area = Rect { min: origin + min * scale, max: origin + max * scale };
        if self.accepts(area.is_finite()) && area.overlaps(self.view.area()) {
            let NameTags { text: all, tags } = &mut self.name_tags;
            let start = all.len();
            all.push_str(text);
            tags.push(NameTag { text: start..all.len(), style: style.clone(), scale, origin, area });
        }
    }

    /// Lays out the name tags of a view's `parts`, and draws them in the view's `hud`, whose space is pane pixels.
    pub(crate) fn draw_name_tags(parts: &[Self], hud: &mut DrawList) {
        let all = parts.iter().map(|list| &list.name_tags);
        let mut tags =
            Vec::from_iter(all.flat_map(|it| it.tags.iter().map(|tag| (tag, &it.text[tag.text.clone()]))));
        // The lowest tag stays where it is, and each of the others gives way to those below it.
        tags.sort_by(|(a, _), (b, _)| b.area.max.y.total_cmp(&a.area.max.y));

        let mut placed = Vec::<Rect>::new();
        for (tag, text) in tags {
            let rise = placed.iter().map(|&other| rise_over(tag.area, other)).fold(0.0, f32::max);
            let offset = Vec2::NEG_Y * rise;
            placed.push(Rect { min: tag.area.min + offset, max: tag.area.max + offset });

            hud.scoped(|hud| {
                hud.set_z(i16::MIN);
                hud.translate(tag.origin + offset);
                hud.scale(Vec2::splat(tag.scale));
                hud.text_with(text, Vec2::ZERO, &tag.style);
            });
        }
    }
}

/// Returns how far a tag must rise to clear an `other`. The rise begins while there is still a gap between their sides, so
/// that a tag slides up and does not jump.
fn rise_over(tag: Rect, other: Rect) -> f32 {
    let gap = (other.min.x - tag.max.x).max(tag.min.x - other.max.x);
    (tag.max.y - other.min.y) * (1.0 - gap / tag.size().y).clamp(0.0, 1.0)
}
