//! Fanlight's renderer: geometry, color, cameras, draw lists, text and the wgpu back end.
//!
//! This crate knows nothing of scenes. Anything can record into a [`DrawList`], which is plain data,
//! on any thread and with no GPU. A [`Renderer`] then paints the lists of each view into a target.
//!
//! Coordinates are y-down and angles are clockwise radians. Colors are sRGB, and are blended
//! premultiplied in that encoding, as Tiled and Aseprite blend them.
//!
//! Items that are hidden from these pages serve the engine, and may change in any release.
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
#[cfg(feature = "3d")]
mod geometry_3d;
mod gpu;
mod id;
mod image;
mod layers;
mod light;
mod list;
mod mesh;
#[doc(hidden)]
pub mod prefetch;
mod shading;
mod shadow_map;
mod text;
mod texture;
mod warning;
mod weak;

pub use glam;

pub use self::{
    camera::Camera,
    color::Color,
    curve::{Curve, Mix},
    geometry::{Mask, PixelRect, Rect, Transform},
    gpu::{Backend, Cost, Frame, GpuError, GpuOptions, Offscreen, Renderer, WindowSurface, raw},
    image::{Image, ImageError},
    layers::Layers,
    light::{Ambient, LightStyle},
    list::{
        BlendMode, Clip, Command, DrawList, LightCommand, Paint, Primitive, Recording, RibbonPoint,
        SpriteStyle, ViewInfo,
    },
    mesh::{Cap, Fill, Join, Mesh, MeshError, Path, Stroke, Vertex, Wrap},
    shading::{ColorGrade, Effect, Material, Shader, ShaderError, Uniform, UniformError},
    text::{Align, Font, FontError, Glyph, TextStyle},
    texture::{Filter, Texture},
};
#[doc(hidden)]
pub use self::{
    geometry::stretch,
    list::snap,
    shadow_map::ShadowMap,
    text::{BitmapFont, BitmapGlyph, Picture},
    weak::WeakHandle,
};

#[doc(hidden)]
pub use self::warning::show_warning;
