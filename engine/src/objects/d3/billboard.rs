//! Pictures and words that face each view.

use fanlight_render::{
    BlendMode, Filter, Rect, SpriteStyle, TextStyle, Texture,
    d3::{Aabb, DrawList3d},
    glam::{Vec2, Vec3},
};

use crate::{
    data::{reflect, reflect::white},
    objects::d2::label::Label,
    scene::{GameObject, GameObject3d},
};

/// A sprite at its node's origin that faces whichever view draws it. It is not lit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Billboard {
    /// Its picture.
    pub texture: Texture,
    /// How that is drawn. Its size is in the node's units.
    pub style: SpriteStyle,
    /// How it combines with what is behind it.
    pub blend: BlendMode,
}

reflect!(Billboard { texture, ..style, blend }, blank: Self::new(white(), Vec2::ONE));

impl Billboard {
    /// The whole texture at this size, smoothed and centered on the origin.
    pub fn new(texture: Texture, size: Vec2) -> Self {
        Self {
            texture,
            style: SpriteStyle::new().with_size(size).with_filter(Filter::Linear),
            blend: BlendMode::Alpha,
        }
    }
}

impl GameObject3d for Billboard {
    fn draw(&self, list: &mut DrawList3d) {
        list.billboard(Vec3::ZERO, |sheet| {
            sheet.set_blend(self.blend);
            sheet.sprite_with(&self.texture, Vec2::ZERO, &self.style);
        });
    }

    fn bounds(&self) -> Aabb {
        Aabb::around_sphere(Vec3::ZERO, reach(self.style.bounds(&self.texture)))
    }
}

/// A [`Label`] at its node's origin that faces whichever view draws it. It is not lit, and is sharp at any distance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label3d {
    /// What it says, and how that looks.
    pub label: Label,
    /// How many of the node's units each of the label's takes. With `None` each takes a pixel, however far away it is.
    pub scale: Option<f32>,
}

reflect!(Label3d { ..label, scale }, blank: Self::new("", TextStyle::new(16.0, fanlight_render::Color::WHITE)));

impl Label3d {
    /// One that is as large on screen at any distance: its style is in pixels.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        Self { label: Label::new(text, style), scale: None }
    }

    /// One that shrinks with distance, with a font of this size in the node's units.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { scale: Some(height / self.label.style().size), ..self }
    }
}

impl GameObject3d for Label3d {
    fn draw(&self, list: &mut DrawList3d) {
        list.billboard(Vec3::ZERO, |sheet| {
            match self.scale {
                Some(scale) => sheet.scale(Vec2::splat(scale)),
                None => {
                    let origin = sheet.to_screen(Vec2::ZERO);
                    sheet.screen_space();
                    sheet.translate(origin);
                }
            }
            self.label.draw(sheet);
        });
    }

    fn bounds(&self) -> Aabb {
        self.cull_bounds(0.0)
    }

    /// Glyphs are fitted to pixels, which can move their ink a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Aabb {
        Aabb::around_sphere(
            Vec3::ZERO,
            reach(self.label.bounds()) * self.scale.unwrap_or(units_per_pixel).abs() + units_per_pixel,
        )
    }
}

/// How far from the origin it goes, however it is turned.
fn reach(area: Rect) -> f32 {
    area.min.abs().max(area.max.abs()).length()
}
