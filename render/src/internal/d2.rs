//! The engine's own items that exist with or without the `3d` feature.

use std::sync::Arc;

use glam::{Affine2, DVec2, Mat2, Vec2};

use super::expose::expose;
pub use crate::{
    base::{warning::show_warning, weak::WeakHandle},
    list::{d2::snap, shadow_map::ShadowMap},
    math::d2::stretch,
    resources::text::{BitmapFont, BitmapGlyph, KeptText, Picture, age_text_caches},
};
use crate::{
    gpu::{Backend, Frame},
    list::d2::{Clip, Command, DrawList, SpriteStyle, ViewInfo},
    math::{
        curve::Curve,
        d2::{Mask, Rect},
        layers::Layers,
    },
    resources::{
        image::Image,
        shading::{Material, Shader, Uniform},
        text::{Font, TextStyle},
        texture::Texture,
    },
};

/// Returns a copy of `view` that has another camera.
pub fn with_camera<C, D>(view: &ViewInfo<C>, camera: D) -> ViewInfo<D> {
    view.with_camera(camera)
}

expose! {
    BackendInternal for Backend {
        fn needs_gl(self: Self) -> impl Future<Output = bool>;
    }

    FrameInternal for Frame<'_> {
        fn compile_for_every_target(self: &mut Self);
    }

    ClipInternal for Clip {
        fn bounds_in(self: &Self, from_pixels: &Affine2) -> Option<Rect>;
    }

    CommandInternal for Command<'_> {
        fn bounds_in(self: &Self, from_pixels: &Affine2) -> Rect;
    }

    DrawListInternal for DrawList {
        fn cast_shadows(self: &mut Self, walls: impl FnMut(Rect, Layers, &mut Vec<[Vec2; 2]>));
        fn set_world_origin(self: &mut Self, pixel: Vec2);
        fn kept_text(self: &mut Self, text: &str, kept: &KeptText, position: Vec2, style: &TextStyle);
        fn shadowed_area(self: &Self) -> Option<Rect>;
        fn begin_object(self: &mut Self, placement: Option<&Affine2>, z: i16);
        fn mark_y_sorted(self: &mut Self, start: usize, z: i16, group: u64, y: f32);
    }

    SpriteStyleInternal for SpriteStyle {
        fn flips(self: &Self) -> Mat2;
    }

    CurveInternal for Curve<f32> {
        fn peak(self: &Self) -> f32;
    }

    MaskInternal for Mask {
        fn new(polygons: impl IntoIterator<Item = impl IntoIterator<Item = DVec2>>) -> Self;
        fn pieces(self: &Self) -> impl Iterator<Item = &[Vec2]>;
    }

    UniformInternal for Uniform {
        fn numbers(self: &Self) -> Vec<f64>;
    }

    MaterialInternal for Material {
        fn uniforms(self: &Self) -> impl Iterator<Item = (&str, Uniform)>;
    }

    ShaderInternal for Shader {
        fn downgrade(self: &Self) -> WeakHandle<Self>;
    }

    FontInternal for Font {
        fn from_bitmaps(name: &str, font: &BitmapFont) -> Self;
        fn replace(self: &mut Self, new: &Self);
        fn revision(self: &Self) -> u64;
        fn downgrade(self: &Self) -> WeakHandle<Self>;
    }

    TextureInternal for Texture {
        fn reload(self: &mut Self, image: Arc<Image>);
        fn is_edited(self: &Self) -> bool;
        fn downgrade(self: &Self) -> WeakHandle<Self>;
    }
}
