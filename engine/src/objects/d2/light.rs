use fanlight_render::{Ambient, Color, DrawList, LightStyle, Rect, glam::Vec2};

use crate::{
    data::reflect,
    scene::{Context, GameObject},
};

/// A light at its node's origin, which turns and scales with the node. Only views that it reaches pay for it.
///
/// Its shadows are cast by every collider on its [`shadows`](LightStyle::shadows) layers, seen or not, apart
/// from one that it is inside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// How it shines.
    pub style: LightStyle,
}

reflect!(Light { ..style }, blank: Self::new(LightStyle::point(100.0, Color::WHITE)));

impl Light {
    /// One that shines like this.
    pub fn new(style: LightStyle) -> Self {
        Self { style }
    }
}

impl GameObject for Light {
    fn draw(&self, list: &mut DrawList) {
        list.light(Vec2::ZERO, &self.style);
    }

    /// Only its origin, so that queries do not find it all over.
    fn bounds(&self) -> Rect {
        Rect::default()
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        Rect::default().inflated(self.style.radius.abs())
    }
}

/// The light that falls everywhere, in each view that sees its node's layers. It turns culling off for the node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AmbientLight {
    /// Its color, and what it falls on.
    pub ambient: Ambient,
}

reflect!(AmbientLight { color: ambient.color, top: ambient.top }, blank: Self::new(Color::WHITE));

impl AmbientLight {
    /// A [`Color`] converts to light that falls on everything but the HUD.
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
