use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use glam::{Vec2, Vec3, Vec4};

use super::{
    compile::{Compiled, UNIFORM_BYTES},
    shader::Shader,
};
use crate::{math::color::Color, resources::texture::Texture};

/// A value for one of a shader's uniforms. It converts from `f32`, `i32`, `u32`, `Vec2`, `Vec3` and `Vec4`, and from a
/// [`Color`], which becomes a `vec4f`: premultiplied in 2D, and linear in 3D.
#[derive(Clone, Copy, Debug)]
pub struct Uniform {
    type_name: &'static str,
    bytes: [u8; 16],
    length: usize,
    /// The color that the value was made from, if any.
    #[cfg_attr(not(feature = "3d"), expect(dead_code))]
    color: Option<Color>,
}

impl PartialEq for Uniform {
    fn eq(&self, other: &Self) -> bool {
        self.type_name == other.type_name && self.bytes == other.bytes
    }
}

impl Eq for Uniform {}

impl Hash for Uniform {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.type_name, self.bytes).hash(state);
    }
}

impl Uniform {
    /// Returns the name of the value's type in WGSL.
    #[cfg(feature = "saves")]
    pub(crate) fn type_name(&self) -> &'static str {
        self.type_name
    }
    /// Returns the value as a 3D shader takes it.
    #[cfg(feature = "3d")]
    pub(crate) fn in_linear_light(self) -> Self {
        self.color.map_or(self, |color| color.to_linear().into())
    }
    /// Returns the value's one to four components.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        let number = |&bytes: &[u8; 4]| match self.type_name {
            "i32" => i32::from_ne_bytes(bytes).into(),
            "u32" => u32::from_ne_bytes(bytes).into(),
            _ => f64::from(f32::from_ne_bytes(bytes)),
        };
        self.bytes[..self.length].as_chunks().0.iter().map(number).collect()
    }
}

macro_rules! uniforms {
    ($($rust:ty => $wgsl:literal),*) => {$(
        impl From<$rust> for Uniform {
            fn from(value: $rust) -> Self {
                let length = size_of::<$rust>();
                let mut bytes = [0; 16];
                bytes[..length].copy_from_slice(bytemuck::bytes_of(&value));
                Self { type_name: $wgsl, bytes, length, color: None }
            }
        }
    )*};
}

uniforms!(f32 => "f32", i32 => "i32", u32 => "u32", Vec2 => "vec2f", Vec3 => "vec3f", Vec4 => "vec4f");

impl From<Color> for Uniform {
    fn from(color: Color) -> Self {
        Self { color: Some(color), ..(Vec4::from(color.premultiplied().map(f32::from)) / 255.0).into() }
    }
}

/// The error from setting a uniform of a [`Material`] whose shader has no uniform of that name and type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{shader} has no uniform `{name}: {given}`. It has {declared}")]
pub struct UniformError {
    shader: String,
    name: String,
    given: &'static str,
    declared: String,
}

/// A 2D material: a [`Shader`] with values for its uniforms, which start at zero. Clones are cheap, and changing one
/// does not change the others.
///
/// ```
/// use fanlight_render::{Color, DrawList, Material, Shader, glam::Vec2};
///
/// let flash = Shader::new("flash", "
///     struct Uniforms { amount: f32 }
///
///     fn paint(surface: Surface) -> vec4f {
///         return mix(surface.color, surface.color.aaaa, uniforms.amount);
///     }
/// ")?;
/// let material = Material::new(flash).with("amount", 0.5)?;
///
/// # let mut list = DrawList::default();
/// list.set_material(&material);
/// list.circle(Vec2::ZERO, 10.0, Color::RED);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Material(Arc<MaterialData>);

#[derive(Clone, Debug, PartialEq)]
struct MaterialData {
    shader: Shader,
    /// The uniforms' values, sorted by name. They are kept by name and not by offset, so that they outlast a change to
    /// the shader.
    values: Vec<(String, Uniform)>,
    texture: Option<Texture>,
}

impl Material {
    /// Creates a material of `shader`, with every uniform at zero and no extra texture.
    pub fn new(shader: Shader) -> Self {
        Self(Arc::new(MaterialData { shader, values: Vec::new(), texture: None }))
    }

    /// Sets the member called `name` of the shader's `Uniforms` struct.
    ///
    /// # Errors
    /// If the shader has no uniform of that name and of the value's type.
    pub fn set(&mut self, name: &str, value: impl Into<Uniform>) -> Result<(), UniformError> {
        let value = value.into();
        let compiled = self.0.shader.compiled();
        if offset_of(&compiled, name, value).is_none() {
            let fields = compiled.fields.iter().map(|field| format!("`{}: {}`", field.name, field.type_name));
            let declared = fields.reduce(|all, next| all + ", " + &next).unwrap_or("none".into());
            return Err(UniformError {
                shader: compiled.name.clone(),
                name: name.into(),
                given: value.type_name,
                declared,
            });
        }

        // Keeping the values sorted makes materials equal whatever order they were set in.
        let values = &mut Arc::make_mut(&mut self.0).values;
        match values.binary_search_by(|(other, _)| other.as_str().cmp(name)) {
            Ok(index) => values[index].1 = value,
            Err(index) => values.insert(index, (name.into(), value)),
        }
        Ok(())
    }

    /// Returns the material with the uniform called `name` set to `value`. This is the builder form of
    /// [`set`](Self::set).
    ///
    /// # Errors
    /// If the shader has no uniform of that name and of the value's type.
    pub fn with(mut self, name: &str, value: impl Into<Uniform>) -> Result<Self, UniformError> {
        self.set(name, value).map(|()| self)
    }

    /// Returns the material with an extra texture for the shader's `sample_extra` to read, such as noise or a palette.
    #[must_use]
    pub fn with_texture(mut self, texture: Texture) -> Self {
        Arc::make_mut(&mut self.0).texture = Some(texture);
        self
    }

    /// Returns the material's shader.
    pub fn shader(&self) -> &Shader {
        &self.0.shader
    }

    /// Returns the name and the value of each uniform that has been set, sorted by name.
    pub(crate) fn uniforms(&self) -> impl Iterator<Item = (&str, Uniform)> {
        self.0.values.iter().map(|(name, value)| (&**name, *value))
    }

    /// Returns the extra texture that the shader's `sample_extra` reads, if the material has one.
    pub fn texture(&self) -> Option<&Texture> {
        self.0.texture.as_ref()
    }

    /// Returns the shader's current code, and the uniforms as bytes in that code's layout.
    pub(crate) fn packed(&self) -> (Arc<Compiled>, [u8; UNIFORM_BYTES]) {
        let compiled = self.0.shader.compiled();

        let mut bytes = [0; UNIFORM_BYTES];
        for (name, value) in &self.0.values {
            // The shader may have been replaced by one that lacks this uniform.
            if let Some(offset) = offset_of(&compiled, name, *value) {
                bytes[offset..][..value.length].copy_from_slice(&value.bytes[..value.length]);
            }
        }
        (compiled, bytes)
    }
}

/// Returns the byte offset of the uniform called `name`, if `shader` has one of the same type as `value`.
fn offset_of(shader: &Compiled, name: &str, value: Uniform) -> Option<usize> {
    shader
        .fields
        .iter()
        .find(|field| field.name == name && field.type_name == value.type_name)
        .map(|field| field.offset)
}
