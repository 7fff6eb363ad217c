//! Sprites and text that face the camera of each view.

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

/// An unlit sprite at its node's origin in a 3D scene, which faces the camera of whichever view draws it.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let coin = Texture::blank(uvec2(16, 16))?;
/// scene.spawn_at(vec3(0.0, 1.0, 0.0), Billboard::new(coin, vec2(0.5, 0.5)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Billboard {
    /// The image to draw.
    pub texture: Texture,
    /// The size, origin, tint and other settings that the image is drawn with. The size is in the node's units.
    pub style: SpriteStyle,
    /// How the billboard is blended with what is behind it. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
}

reflect!(Billboard { texture, ..style, blend }, blank: Self::new(white(), Vec2::ONE));

impl Billboard {
    /// Creates a billboard of the whole of `texture`, centered on the node and linearly filtered. `size` is in the
    /// node's units.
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
        list.billboard(Vec3::ZERO, |plane| {
            plane.set_blend(self.blend);
            plane.sprite_with(&self.texture, Vec2::ZERO, &self.style);
        });
    }

    fn bounds(&self) -> Aabb {
        Aabb::around_sphere(Vec3::ZERO, bounding_radius(self.style.bounds(&self.texture)))
    }
}

/// An unlit [`Label`] at its node's origin in a 3D scene, which faces the camera of whichever view draws it.
///
/// The text is sharp at any distance.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let sign = Label3d::new("Exit", TextStyle::new(32.0, Color::WHITE)).with_height(0.4);
/// scene.spawn_at(vec3(0.0, 2.5, 0.0), sign);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Label3d {
    /// The text and its style.
    pub label: Label,
    /// The size of one unit of the label, in the node's units. With `None`, the default, one unit of the label is one
    /// pixel at any distance.
    pub scale: Option<f32>,
    /// Whether the label is a name tag: nothing in the scene hides it, and it moves up to clear other name tags. Off by
    /// default.
    pub is_name_tag: bool,
}

reflect!(Label3d { ..label, scale, is_name_tag }, blank: Self::new("", TextStyle::new(16.0, fanlight_render::Color::WHITE)));

impl Label3d {
    /// Creates a label that has the same size on screen at any distance. Lengths in `style` are in pixels.
    pub fn new(text: impl Into<String>, style: TextStyle) -> Self {
        Self { label: Label::new(text, style), scale: None, is_name_tag: false }
    }

    /// Returns the label with a font size of `height` in the node's units, so that the text shrinks with distance.
    #[must_use]
    pub fn with_height(self, height: f32) -> Self {
        Self { scale: Some(height / self.label.style().size), ..self }
    }

    /// Returns the label as a [name tag](Self::is_name_tag), which keeps clear of other name tags.
    #[must_use]
    pub fn into_name_tag(self) -> Self {
        Self { is_name_tag: true, ..self }
    }
}

impl GameObject3d for Label3d {
    fn update(&mut self, dt: f32) {
        GameObject::update(&mut self.label, dt);
    }

    fn draw(&self, list: &mut DrawList3d) {
        if self.is_name_tag {
            let pixels = self.scale.map_or(1.0, |scale| scale / list.units_per_pixel(Vec3::ZERO));
            return list.name_tag(Vec3::ZERO, self.label.text(), self.label.style(), pixels);
        }

        list.billboard(Vec3::ZERO, |plane| {
            match self.scale {
                Some(scale) => plane.scale(Vec2::splat(scale)),
                None => {
                    let origin = plane.to_screen(Vec2::ZERO);
                    plane.screen_space();
                    plane.translate(origin);
                }
            }
            self.label.draw(plane);
        });
    }

    fn bounds(&self) -> Aabb {
        self.cull_bounds(0.0)
    }

    /// Returns the bounds with a margin of one pixel, since fitting glyphs to pixels can move them a little.
    fn cull_bounds(&self, units_per_pixel: f32) -> Aabb {
        let radius = bounding_radius(self.label.bounds()) * self.scale.unwrap_or(units_per_pixel).abs();
        Aabb::around_sphere(Vec3::ZERO, radius + units_per_pixel)
    }
}

/// Returns the distance from the origin to the furthest corner of `area`.
fn bounding_radius(area: Rect) -> f32 {
    area.min.abs().max(area.max.abs()).length()
}
