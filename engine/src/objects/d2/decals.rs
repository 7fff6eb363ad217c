use std::collections::VecDeque;

use fanlight_render::{DrawList, Rect, SpriteStyle, Texture, glam::Vec2};

use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// A mark fades out over this last fraction of its lifetime, and of its way to being the oldest of a full set.
const FADE_FRACTION: f32 = 0.2;

/// A set of marks that stay where they are put, in the node's space, such as scorches, tracks and stains.
///
/// Give the node a z just above the ground's. Newer marks cover older ones.
///
/// ```
/// # use fanlight::prelude::*;
/// # let scorch = Texture::blank(uvec2(16, 16))?;
/// let mut marks = Decals::new(200).with_lifetime(30.0);
/// marks.add(&scorch, vec2(120.0, 80.0), &SpriteStyle::new());
/// assert_eq!(marks.len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Decals {
    /// How long a mark lasts, in seconds. The default is infinite.
    pub lifetime: f32,
    capacity: usize,
    /// The marks, oldest first.
    marks: VecDeque<Decal>,
    /// The bounds of each mark, stored separately so that culling can scan them quickly.
    areas: VecDeque<Rect>,
    bounds: Option<Rect>,
    time: f64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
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
    /// Creates an empty set with room for `capacity` marks. As the set fills, the oldest marks fade out to make room.
    pub fn new(capacity: usize) -> Self {
        Self {
            lifetime: f32::INFINITY,
            capacity,
            marks: VecDeque::new(),
            areas: VecDeque::new(),
            bounds: None,
            time: 0.0,
        }
    }

    /// Returns the set with this [`lifetime`](Self::lifetime) for its marks, in seconds.
    #[must_use]
    pub fn with_lifetime(self, lifetime: f32) -> Self {
        Self { lifetime, ..self }
    }

    /// Adds a mark that looks as [`DrawList::sprite_with`] would draw it. A mark whose bounds are not finite is
    /// ignored.
    pub fn add(&mut self, texture: &Texture, position: Vec2, style: &SpriteStyle) {
        self.push(Decal { texture: texture.clone(), position, style: *style, born: self.time });
        self.remove_oldest(self.len().saturating_sub(self.capacity));
    }

    /// Removes every mark.
    pub fn clear(&mut self) {
        self.remove_oldest(self.len());
    }

    /// Returns the number of marks.
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// Whether there are no marks.
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    fn push(&mut self, mut mark: Decal) {
        let area = mark.style.bounds(&mark.texture).translated(mark.position);
        if !area.is_finite() {
            return;
        }

        // The mark's size is fixed now, so that a texture which is reloaded cannot outgrow the mark's area.
        mark.style.size =
            mark.style.size.or_else(|| Some(mark.style.with_rotation(0.0).bounds(&mark.texture).size()));

        self.marks.push_back(mark);
        self.areas.push_back(area);
        self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
    }

    fn remove_oldest(&mut self, count: usize) {
        self.marks.drain(..count);
        self.areas.drain(..count);
        if self.marks.is_empty() {
            self.bounds = None;
        }
    }

    /// Returns the fraction of its lifetime that `mark` has lived.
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
            let mark = &self.marks[index];
            let newer_marks = self.len() - 1 - index;

            // A mark ends when its time is up or when newer marks push it out, whichever is nearer.
            let life_left = (1.0 - self.age(mark)).min(1.0 - newer_marks as f32 / self.capacity as f32);
            let tint = mark.style.tint.faded(life_left / FADE_FRACTION);
            list.sprite_with(&mark.texture, mark.position, &mark.style.with_tint(tint));
        }
    }

    /// Returns a box around every mark that has been added since the set was last empty.
    fn bounds(&self) -> Rect {
        self.bounds.unwrap_or_default()
    }
}
