use std::collections::VecDeque;

use fanlight_render::{DrawList, Rect, SpriteStyle, Texture, glam::Vec2};

use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// The share of its life, and of the capacity, over which a mark fades out.
const FADING: f32 = 0.2;

/// Marks that stay where they are put, in its node's space: scorches, tracks and stains. Give the node a z just
/// above the ground's. Newer marks cover older ones.
#[derive(Clone, Debug)]
pub struct Decals {
    /// How many seconds a mark lasts. It is infinite unless changed.
    pub lifetime: f32,
    capacity: usize,
    /// Oldest first.
    marks: VecDeque<Decal>,
    /// Those of each mark, kept apart for a quick search.
    areas: VecDeque<Rect>,
    bounds: Option<Rect>,
    time: f64,
}

#[derive(Clone, Debug)]
struct Decal {
    texture: Texture,
    position: Vec2,
    style: SpriteStyle,
    born: f64,
}

reflect!(
    Decal { texture, position, style, born },
    blank: Self { texture: white(), position: Vec2::ZERO, style: SpriteStyle::new(), born: 0.0 },
);
reflect!(
    Decals {
        capacity(|this| this.capacity, |this, capacity| {
            this.capacity = capacity;
            this.remove_oldest(this.len().saturating_sub(capacity));
            Ok(())
        }),
        lifetime,
        time,
        marks(|this| Vec::from(this.marks.clone()), |this, marks| {
            this.clear();
            marks.into_iter().for_each(|mark| this.push(mark));
            Ok(())
        }),
    },
    blank: Self::new(256),
);

impl Decals {
    /// With room for this many marks. As it fills, the oldest fade out to make way.
    pub fn new(capacity: usize) -> Self {
        let (marks, areas) = Default::default();
        Self { lifetime: f32::INFINITY, capacity, marks, areas, bounds: None, time: 0.0 }
    }

    /// With this [`lifetime`](Self::lifetime).
    #[must_use]
    pub fn with_lifetime(self, lifetime: f32) -> Self {
        Self { lifetime, ..self }
    }

    /// Leaves a mark that looks as [`DrawList::sprite_with`] would draw it. One that is not finite is left out.
    pub fn add(&mut self, texture: &Texture, position: Vec2, style: &SpriteStyle) {
        self.push(Decal { texture: texture.clone(), position, style: *style, born: self.time });
        self.remove_oldest(self.len().saturating_sub(self.capacity));
    }

    /// Removes every mark.
    pub fn clear(&mut self) {
        self.remove_oldest(self.len());
    }

    /// How many marks there are.
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    fn push(&mut self, mut mark: Decal) {
        let area = mark.style.bounds(&mark.texture).translated(mark.position);
        if !area.is_finite() {
            return;
        }
        // Its size is settled now, so that a texture which is reloaded cannot outgrow its area.
        mark.style.size =
            mark.style.size.or_else(|| Some(mark.style.with_rotation(0.0).bounds(&mark.texture).size()));
        self.marks.push_back(mark);
        self.areas.push_back(area);
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
    }

    fn remove_oldest(&mut self, count: usize) {
        self.marks.drain(..count);
        self.areas.drain(..count);
        self.bounds.take_if(|_| self.marks.is_empty());
    }

    fn age(&self, mark: &Decal) -> f32 {
        (self.time - mark.born) as f32 / self.lifetime
    }
}

impl GameObject for Decals {
    fn update(&mut self, dt: f32) {
        self.time += f64::from(dt);
        self.remove_oldest(self.marks.partition_point(|mark| self.age(mark) >= 1.0));
    }

    fn draw(&self, list: &mut DrawList) {
        let visible = list.visible_rect();
        for (index, _) in self.areas.iter().enumerate().filter(|(_, area)| area.overlaps(visible)) {
            let (mark, newer) = (&self.marks[index], self.len() - 1 - index);
            let left = (1.0 - self.age(mark)).min(1.0 - newer as f32 / self.capacity as f32);
            list.sprite_with(
                &mark.texture,
                mark.position,
                &mark.style.with_tint(mark.style.tint.faded(left / FADING)),
            );
        }
    }

    /// Around every mark that it has had since it was last empty.
    fn bounds(&self) -> Rect {
        self.bounds.unwrap_or_default()
    }
}
