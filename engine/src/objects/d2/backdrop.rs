use fanlight_render::{
    BlendMode, Color, DrawList, Fill, Filter, Material, Rect, SpriteStyle, Texture,
    glam::{BVec2, Vec2},
};

use crate::{
    data::{reflect, reflect::white},
    scene::{Context, GameObject},
};

/// A picture with its top left at its node's origin, which can repeat without end: a sky, or a floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Backdrop {
    /// What it shows.
    pub texture: Texture,
    /// Multiplies every texel.
    pub tint: Color,
    /// How the texture is read.
    pub filter: Filter,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// The shader that it is painted with, if any.
    pub material: Option<Material>,
    repeats: BVec2,
}

reflect!(Backdrop { texture, repeats, tint, filter, blend, material }, blank: Self::new(white(), false, false));

impl Backdrop {
    /// One that repeats along each axis that is true. If either is, it turns culling off for its node.
    pub fn new(texture: Texture, repeat_x: bool, repeat_y: bool) -> Self {
        let (filter, blend, material) = Default::default();
        Self { texture, tint: Color::WHITE, filter, blend, material, repeats: BVec2::new(repeat_x, repeat_y) }
    }

    /// Whether it repeats along each axis.
    pub fn repeats(&self) -> BVec2 {
        self.repeats
    }
}

impl GameObject for Backdrop {
    fn on_add(&mut self, context: &mut Context) {
        if self.repeats.any() {
            context.this_mut().set_culled(false);
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.set_blend(self.blend);
        list.set_material(&self.material);
        if self.repeats.any() {
            let (one, all) = (self.bounds(), Rect::EVERYTHING);
            let area = Rect {
                min: Vec2::select(self.repeats, all.min, one.min),
                max: Vec2::select(self.repeats, all.max, one.max),
            };
            list.pattern(area, Fill::from(&self.texture).with_tint(self.tint).with_filter(self.filter));
        } else {
            let style =
                SpriteStyle::new().with_origin(Vec2::ZERO).with_tint(self.tint).with_filter(self.filter);
            list.sprite_with(&self.texture, Vec2::ZERO, &style);
        }
    }

    /// Those of one copy.
    fn bounds(&self) -> Rect {
        Rect::from_min_size(Vec2::ZERO, self.texture.size().as_vec2())
    }
}
