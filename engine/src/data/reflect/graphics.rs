//! [`Reflect`] for colors, styles, layers, meshes and materials.

use std::{collections::BTreeMap, sync::LazyLock};

use fanlight_render::{
    Align, BlendMode, Color, Curve, Fill, Filter, Image, Layers, LightStyle, Material, Mesh, Mix, PixelRect,
    Rect, Shader, SpriteStyle, TextStyle, Texture, Transform, Uniform, UniformError, Vertex, Wrap,
    glam::{UVec2, Vec2, Vec3, Vec4},
    internal::{MaterialInternal as _, UniformInternal as _},
};

use super::{
    macros::variant_of, numbers::written_as, packed::unpacked, reader::Reader, traits::Reflect, value::Value,
};
use crate::{data::reflect, scene::LevelOfDetail};

/// Returns the texture that an object has until it is given one: a single white texel, so that a size and a tint make a
/// plain box.
pub(crate) fn white() -> Texture {
    static WHITE: LazyLock<Texture> = LazyLock::new(|| {
        Texture::new(Image::from_fn(UVec2::ONE, |_, _| Color::WHITE).expect("one texel is within the limit"))
    });
    WHITE.clone()
}

impl Reflect for Color {
    fn to_value(&self) -> Value {
        Value::Color(*self)
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        let hex = |text: &str| {
            let digits =
                text.strip_prefix('#').filter(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
            let number = u32::from_str_radix(digits, 16).ok()?;
            let [r, g, b, a] = match digits.len() {
                3 => {
                    // Each digit is doubled: `#f80` is `#ff8800`.
                    let [r, g, b] = [8, 4, 0].map(|shift| (number >> shift & 15) * 17);
                    r << 24 | g << 16 | b << 8 | 255
                }
                6 => number << 8 | 255,
                8 => number,
                _ => return None,
            }
            .to_be_bytes();
            Some(Self::rgba(r, g, b, a))
        };

        match value {
            Value::Color(color) => Some(*color),
            Value::Text(text) => hex(text),
            _ => None,
        }
        .ok_or_else(|| value.mismatch("a color, as in \"#ff8000\" or \"#ff800080\""))
    }
}

/// Written as a list of layer numbers, as `All`, or as `AllBut` and a list.
impl Reflect for Layers {
    fn to_value(&self) -> Value {
        let list =
            |layers: Self| Vec::from_iter((0..32).filter(|&it| layers.intersects(Self::only(it)))).to_value();
        match u32::from(*self).count_ones() {
            32 => Value::Variant("All".into(), None),
            17.. => Value::Variant("AllBut".into(), Some(Value::Tuple(vec![list(!*self)]).into())),
            _ => list(*self),
        }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        if let Value::Variant(..) = value {
            return match variant_of(value, &["All", "AllBut"])? {
                ("All", _) => Ok(Self::ALL),
                (_, inner) => <(Self,)>::from_value(inner, reader).map(|(others,)| !others),
            };
        }

        Vec::from_value(value, reader)?.into_iter().try_fold(Self::NONE, |all, layer: u32| match layer {
            ..32 => Ok(all | Self::only(layer)),
            _ => Err(format!("there is no layer {layer}: they are numbered from 0 to 31")),
        })
    }
}

/// Written as a list of `(point, value)`. A list of evenly spaced values, or a single value, is read too.
impl<T: Mix + Reflect> Reflect for Curve<T> {
    fn to_value(&self) -> Value {
        self.keys().to_vec().to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let Value::List(items) = value else { return T::from_value(value, reader).map(Self::from) };

        let spaced = |values: Vec<T>| {
            (0..).map(|index| index as f32 / (items.len().max(2) - 1) as f32).zip(values).collect()
        };
        let keys: Vec<(f32, T)> =
            Vec::from_value(value, reader).map(spaced).or_else(|_| Vec::from_value(value, reader))?;
        if keys.is_empty() || !keys.iter().all(|key| key.0.is_finite()) {
            return Err("a curve needs at least one value, and finite points".into());
        }

        Ok(Self::new(keys))
    }
}

/// Implements [`Reflect`] for the renderer's unit enums, which may have variants that a `match` here cannot know of.
macro_rules! choices {
    ($($type:ident { $($variant:ident)* })*) => {$(
        impl Reflect for $type {
            fn to_value(&self) -> Value {
                Value::Variant(format!("{self:?}").into(), None)
            }

            fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
                let (name, _) = variant_of(value, &[$(stringify!($variant)),*])?;
                Ok([$((stringify!($variant), Self::$variant)),*].into_iter().find(|it| it.0 == name).expect("it is listed").1)
            }
        }
    )*};
}

choices! {
    Filter { Nearest Linear Mipmapped }
    BlendMode { Alpha Additive Multiply }
    Align { Start Left Center Right Justify }
    Wrap { Clamp Repeat Radial }
}

written_as! {
    PixelRect: [u32; 4] = |it| [it.x, it.y, it.width, it.height], |[x, y, width, height]| PixelRect::new(x, y, width, height);
    Vertex: (Vec2, Vec2, Color) = |it| (it.position, it.uv, it.color), |(at, uv, color)| Vertex::at(at).with_uv(uv).with_color(color);
}

reflect!(
    enum LevelOfDetail {
        ByScale(scales),
        ByDistance(distances),
    }
);
reflect!(Rect { min, max });
reflect!(Transform { position, rotation, scale, skew });
reflect!(SpriteStyle { source, size, origin, rotation, flip_x, flip_y, flip_diagonal, tint, filter });
reflect!(Fill { tint, texture, source, filter, wrap, mapping }, blank: Color::WHITE.into());
reflect!(TextStyle { size, color, anchor, font, wrap, align, line_height, outline, shadow }, blank: TextStyle::new(16.0, Color::WHITE));
reflect!(LightStyle { radius, color, intensity, direction, spread, softness, shadows }, blank: LightStyle::point(100.0, Color::WHITE));

/// The form of a [`Mesh`] in files.
enum MeshData {
    Sharp { vertices: Vec<Vertex>, triangles: Vec<[u32; 3]> },
    Smooth { vertices: Vec<Vertex>, triangles: Vec<[u32; 3]> },
}

reflect!(enum MeshData { Sharp { vertices, triangles }, Smooth { vertices, triangles } });

impl Reflect for Mesh {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        unpacked(self.to_packed())
    }

    fn to_packed(&self) -> Value {
        let vertices = self.vertices().into();
        let triangles = self.triangles().into();
        if self.is_smoothed() {
            MeshData::Smooth { vertices, triangles }
        } else {
            MeshData::Sharp { vertices, triangles }
        }
        .to_packed()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match MeshData::from_value(value, reader)? {
            MeshData::Sharp { vertices, triangles } => Self::new(vertices, triangles),
            MeshData::Smooth { vertices, triangles } => Self::new(vertices, triangles).map(Self::smoothed),
        }
        .map_err(|error| error.to_string())
    }
}

/// The form of a [`Material`] in files.
#[derive(Default)]
struct MaterialData {
    shader: Option<Shader>,
    texture: Option<Texture>,
    uniforms: BTreeMap<String, Value>,
}

reflect!(MaterialData { shader, texture, uniforms });

/// Written as a variant, which makes a material a single property: its uniforms make sense only with its shader.
impl Reflect for Material {
    fn to_value(&self) -> Value {
        let uniforms = written_uniforms(self.uniforms());
        let data =
            MaterialData { shader: Some(self.shader().clone()), texture: self.texture().cloned(), uniforms };
        Value::Variant("Material".into(), Some(data.to_value().into()))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let MaterialData { shader, texture, uniforms } = MaterialData::from_value(value, reader)?;
        let mut material = Self::new(shader.ok_or("`shader` is missing")?);
        if let Some(texture) = texture {
            material = material.with_texture(texture);
        }

        read_uniforms(uniforms, |name, uniform| material.set(name, uniform)).map(|()| material)
    }
}

/// Converts a shader's uniforms to their form in files.
pub(super) fn written_uniforms<'a>(
    uniforms: impl Iterator<Item = (&'a str, Uniform)>,
) -> BTreeMap<String, Value> {
    let one = |&number: &f64| {
        if f64::from(number as f32) == number { Value::Float(number as f32) } else { Value::Double(number) }
    };
    let written = |numbers: Vec<f64>| match &numbers[..] {
        [only] => one(only),
        _ => Value::Tuple(numbers.iter().map(one).collect()),
    };
    uniforms.map(|(name, uniform)| (name.into(), written(uniform.numbers()))).collect()
}

/// Passes each uniform of a file to `set`. A file does not say which type a uniform has, so each reading is tried until
/// the shader accepts one.
pub(super) fn read_uniforms(
    uniforms: BTreeMap<String, Value>,
    mut set: impl FnMut(&str, Uniform) -> Result<(), UniformError>,
) -> Result<(), String> {
    for (name, value) in uniforms {
        let readings = [
            value.get::<f32>().map(Uniform::from),
            value.get::<i32>().map(Uniform::from),
            value.get::<u32>().map(Uniform::from),
            value.get::<Vec2>().map(Uniform::from),
            value.get::<[f32; 3]>().map(|it| Vec3::from(it).into()),
            value.get::<[f32; 4]>().map(|it| Vec4::from(it).into()),
            value.get::<Color>().map(Uniform::from),
        ];

        let mut result = Err(value.mismatch("a number, up to four in brackets, or a color"));
        for reading in readings.into_iter().flatten() {
            result = result.or_else(|_| set(&name, reading).map_err(|error| error.to_string()));
        }
        result?;
    }

    Ok(())
}
