use fanlight_render::{Ambient, Color, DrawList, LightStyle, Rect, glam::Vec2};

use crate::{
    data::reflect,
    scene::{Context, GameObject},
};

/// A 2D light at its node's origin, which turns and scales with the node. The light costs nothing in views that it does
/// not reach.
///
/// Every collider on the light's [`shadows`](LightStyle::shadows) layers casts a shadow, whether or not it is visible,
/// unless the light is inside that collider.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let torch = LightStyle::point(200.0, Color::YELLOW).with_shadows(Layers::ALL);
/// scene.spawn_at(vec2(320.0, 180.0), Light::new(torch));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Light {
    /// The light's radius, color, intensity, cone and shadow layers.
    pub style: LightStyle,
}

reflect!(Light { ..style }, blank: Self::new(LightStyle::point(100.0, Color::WHITE)));

impl Light {
    /// Creates a light with this style.
    pub fn new(style: LightStyle) -> Self {
        Self { style }
    }
}

impl GameObject for Light {
    fn draw(&self, list: &mut DrawList) {
        list.light(Vec2::ZERO, &self.style);
    }

    /// Returns only the light's origin, so that queries do not find the light everywhere that it shines.
    fn bounds(&self) -> Rect {
        Rect::default()
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        Rect::default().inflated(self.style.radius.abs())
    }
}

/// The 2D light that falls everywhere, in each view that sees its node's layers.
///
/// An ambient light turns culling off for its node.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let dusk = Color::rgb(60, 60, 110);
/// scene.spawn(AmbientLight::new(dusk));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct AmbientLight {
    /// The light's color, and which draws the light falls on.
    pub ambient: Ambient,
}

reflect!(AmbientLight { color: ambient.color, top: ambient.top }, blank: Self::new(Color::WHITE));

impl AmbientLight {
    /// Creates an ambient light. A plain [`Color`] gives light that falls on everything but the HUD.
    pub fn new(ambient: impl Into<Ambient>) -> Self {
        Self { ambient: ambient.into() }
    }
}

impl GameObject for AmbientLight {
    fn on_add(&mut self, context: &mut Context) {
        context.this_mut().set_culled(false);
    }

    fn draw(&self, list: &mut DrawList) {
        list.ambient_light(self.ambient);
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}
