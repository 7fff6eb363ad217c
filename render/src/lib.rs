//! Fanlight's renderer: geometry, color, cameras, draw lists, text and the wgpu back end.
//!
//! This crate knows nothing of scenes. Anything can record into a [`DrawList`], which is plain data,
//! on any thread and with no GPU. A [`Renderer`] then paints the lists of each view into a target.
//!
//! Coordinates are y-down and angles are clockwise radians. Colors are sRGB, and are blended
//! premultiplied in that encoding, as Tiled and Aseprite blend them.
//!
//! ```
//! use fanlight_render::{Camera, Color, DrawList, ViewInfo, glam::{uvec2, vec2}};
//!
//! let mut list = DrawList::new(ViewInfo::new(uvec2(200, 100), Camera::at(vec2(30.0, 0.0))));
//! list.circle(vec2(30.0, 0.0), 10.0, Color::WHITE);
//!
//! let circle = list.commands().next().unwrap();
//! assert_eq!(circle.bounds().center(), vec2(100.0, 50.0));
//! ```

mod camera;
mod color;
mod curve;
#[cfg(feature = "3d")]
pub mod d3;
mod geometry;
mod gpu;
mod id;
mod image;
mod light;
mod list;
mod mesh;
#[doc(hidden)]
pub mod prefetch;
mod shading;
mod shadow_map;
mod text;
mod texture;
mod weak;

pub use glam;

pub use self::{
    camera::Camera,
    color::Color,
    curve::{Curve, Mix},
    geometry::{Mask, PixelRect, Rect, Transform, stretch},
    gpu::{Backend, Cost, Frame, GpuError, Offscreen, Presentation, Renderer, WindowSurface},
    image::{Image, ImageError},
    light::{Ambient, LightStyle},
    list::{
        BlendMode, Clip, Command, DrawList, Filter, LightCommand, Paint, Primitive, Recording, RibbonPoint,
        SpriteStyle, ViewInfo,
    },
    mesh::{Cap, Fill, Join, Mesh, MeshError, Path, Stroke, Vertex, Wrap},
    shading::{ColorGrade, Effect, Material, Shader, ShaderError, Uniform, UniformError},
    shadow_map::ShadowMap,
    text::{Align, Font, FontError, Glyph, TextStyle},
    texture::Texture,
    weak::WeakHandle,
};
