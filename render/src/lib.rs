//! Fanlight's renderer: geometry, color, cameras, draw lists, text and the wgpu back end.
//!
//! This crate knows nothing of scenes. Any code can record drawing commands into a [`DrawList`], on any thread and with
//! no GPU, because a list is plain data. A [`Renderer`] then paints the lists of each view into a target: a
//! [`WindowSurface`] or an [`Offscreen`] image.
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
//!
//! # Conventions
//!
//! * A *pane* is the rectangle of the target that one view is painted in.
//! * In 2D, y points down and angles are clockwise radians. The `d3` module, which needs the `3d` feature, has its own
//!   conventions.
//! * Colors are sRGB. They are blended with premultiplied alpha in that encoding, as Tiled and Aseprite blend them.
//! * The hidden `internal` module serves the engine, and may change in any release.
//!
//! # Layers of the source
//!
//! Each folder may use only those above it.
//!
//! | Folder | Holds |
//! |---|---|
//! | `base` | Unique ids, weak handles, warnings and memory prefetching |
//! | `math` | Geometry, cameras, color, curves and layers |
//! | `resources` | Images, textures, meshes, fonts, shaders and light settings |
//! | `list` | Draw lists |
//! | `gpu` | The wgpu back end |

mod base;
#[cfg(feature = "3d")]
pub mod d3;
mod gpu;
#[doc(hidden)]
pub mod internal;
mod list;
mod math;
mod resources;

pub use glam;

pub use self::{
    gpu::{Backend, Cost, Frame, GpuError, GpuOptions, Offscreen, Renderer, WindowSurface, raw},
    list::d2::{
        BlendMode, Clip, Command, DrawList, LightCommand, Paint, Primitive, Recording, RibbonPoint, RichText,
        Span, SpriteStyle, ViewInfo,
    },
    math::{
        color::Color,
        curve::{Curve, Mix},
        d2::{Mask, PixelRect, Rect, Transform, camera::Camera},
        layers::Layers,
    },
    resources::{
        image::{Image, ImageError},
        light::{Ambient, LightStyle},
        mesh::{Cap, Fill, Join, Mesh, MeshError, Path, Stroke, Vertex, Wrap},
        shading::{ColorGrade, Effect, Material, Shader, ShaderError, Uniform, UniformError},
        text::{Align, Font, FontError, Glyph, TextStyle},
        texture::{Filter, Texture},
    },
};
