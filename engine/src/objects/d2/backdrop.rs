use fanlight_render::{
    BlendMode, Color, DrawList, Fill, Filter, Material, Rect, SpriteStyle, Texture,
    glam::{BVec2, Vec2},
};

use crate::{
    data::{reflect, reflect::white},
    scene::{Context, GameObject},
};

/// An image with its top left corner at its node's origin, which can repeat without end, as for a sky or a floor.
///
/// The image is drawn at one unit per texel.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let clouds = Texture::blank(uvec2(64, 64))?;
/// // A band of clouds that repeats to the left and to the right.
/// scene.spawn(Backdrop::new(clouds, true, false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Backdrop {
    /// The image to draw.
    pub texture: Texture,
    /// A color that multiplies every texel. The default is white.
    pub tint: Color,
    /// The filter that the texture is sampled with. The default is [`Filter::Nearest`].
    pub filter: Filter,
    /// How the backdrop is blended with what is under it. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
    /// A custom shader to draw the backdrop with. The default is `None`.
    pub material: Option<Material>,
    repeats: BVec2,
}

reflect!(Backdrop { texture, repeats, tint, filter, blend, material }, blank: Self::new(white(), false, false));

impl Backdrop {
    /// Creates a backdrop that repeats along x, along y, along both or along neither.
    ///
    /// A repeating backdrop turns culling off for its node.
    pub fn new(texture: Texture, repeat_x: bool, repeat_y: bool) -> Self {
        Self {
            texture,
            tint: Color::WHITE,
            filter: Filter::default(),
            blend: BlendMode::default(),
            material: None,
            repeats: BVec2::new(repeat_x, repeat_y),
        }
    }

    /// Whether the backdrop repeats along each axis.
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
            let one_copy = self.bounds();
            let area = Rect {
                min: Vec2::select(self.repeats, Rect::EVERYTHING.min, one_copy.min),
                max: Vec2::select(self.repeats, Rect::EVERYTHING.max, one_copy.max),
            };
            list.pattern(area, Fill::from(&self.texture).with_tint(self.tint).with_filter(self.filter));
        } else {
            let style =
                SpriteStyle::new().with_origin(Vec2::ZERO).with_tint(self.tint).with_filter(self.filter);
            list.sprite_with(&self.texture, Vec2::ZERO, &style);
        }
    }

    /// Returns the bounds of one copy of the image, even if the backdrop repeats.
    fn bounds(&self) -> Rect {
        Rect::from_min_size(Vec2::ZERO, self.texture.size().as_vec2())
    }
}
