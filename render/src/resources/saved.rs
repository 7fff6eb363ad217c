//! The forms that images, meshes, shaders and fonts have in a saved game.

use glam::{UVec2, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{
    image::Image,
    mesh::{Mesh, Vertex},
    shading::{Material, Shader, Uniform},
    text::{Font, FontParts},
    texture::Texture,
};
use crate::{
    base::saving::{Shared, decode, encode, saved_as, saved_once},
    math::color::Color,
};

saved_once!(Texture, Mesh, Shader, Font);

saved_as!(
    Image: (UVec2, ByteBuf) = |image| Ok((image.size(), bytemuck::cast_slice(image.pixels()).to_vec().into())),
    |(size, bytes)| Image::from_rgba(size, &bytes).map_err(|error| error.to_string()),
);

impl Shared for Texture {
    fn address(&self) -> usize {
        self.downgrade().address()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode(&*self.image())
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        decode(bytes).map(Self::new)
    }

    fn placeholder() -> Option<Self> {
        Image::from_fn(UVec2::ONE, |_, _| Color::WHITE).ok().map(Self::new)
    }
}

impl Shared for Mesh {
    fn address(&self) -> usize {
        Self::address(self)
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode(&(self.vertices(), self.triangles(), self.is_smoothed()))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let (vertices, triangles, is_smoothed): (Vec<Vertex>, Vec<[u32; 3]>, bool) = decode(bytes)?;
        let mesh = Self::new(vertices, triangles).map_err(|error| error.to_string())?;
        Ok(if is_smoothed { mesh.smoothed() } else { mesh })
    }
}

impl Shared for Shader {
    fn address(&self) -> usize {
        self.downgrade().address()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        let compiled = self.compiled();
        encode(&(&compiled.name, &compiled.own_source))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let (name, source): (String, String) = decode(bytes)?;
        Self::new(&name, &source).map_err(|error| error.to_string())
    }
}

impl Shared for Font {
    fn address(&self) -> usize {
        self.downgrade().address()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode(&self.parts().ok_or("a bitmap font must be an asset to be saved")?)
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        Ok(match decode(bytes)? {
            FontParts::Default => Self::default(),
            FontParts::Monospace => Self::monospace(),
            FontParts::Chain([first, fallback]) => first.with_fallback(&fallback),
            FontParts::File(bytes) => Self::from_bytes(bytes).map_err(|error| error.to_string())?,
        })
    }
}

#[derive(Serialize, Deserialize)]
enum SavedUniform {
    F32(f32),
    I32(i32),
    U32(u32),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
}

saved_as!(
    Uniform: SavedUniform = |uniform| {
        let numbers = uniform.numbers();
        let floats = Vec::from_iter(numbers.iter().map(|&number| number as f32));
        Ok(match uniform.type_name() {
            "f32" => SavedUniform::F32(floats[0]),
            "i32" => SavedUniform::I32(numbers[0] as i32),
            "u32" => SavedUniform::U32(numbers[0] as u32),
            "vec2f" => SavedUniform::Vec2(Vec2::from_slice(&floats)),
            "vec3f" => SavedUniform::Vec3(Vec3::from_slice(&floats)),
            _ => SavedUniform::Vec4(Vec4::from_slice(&floats)),
        })
    },
    |saved| Ok(match saved {
        SavedUniform::F32(value) => value.into(),
        SavedUniform::I32(value) => value.into(),
        SavedUniform::U32(value) => value.into(),
        SavedUniform::Vec2(value) => value.into(),
        SavedUniform::Vec3(value) => value.into(),
        SavedUniform::Vec4(value) => value.into(),
    }),
);

#[derive(Serialize, Deserialize)]
struct SavedMaterial {
    shader: Shader,
    uniforms: Vec<(String, Uniform)>,
    texture: Option<Texture>,
}

saved_as!(
    Material: SavedMaterial = |material| Ok(SavedMaterial {
        shader: material.shader().clone(),
        uniforms: material.uniforms().map(|(name, value)| (name.into(), value)).collect(),
        texture: material.texture().cloned(),
    }),
    |saved| {
        let mut material = saved.texture.into_iter().fold(Material::new(saved.shader), Material::with_texture);
        // A newer version of the shader may lack a uniform, as after a hot reload.
        saved.uniforms.into_iter().for_each(|(name, value)| _ = material.set(&name, value));
        Ok(material)
    },
);

/// The edits of the textures that a save refers to by name.
#[derive(Debug, Serialize, Deserialize)]
pub struct TextureEdits(Vec<(Texture, Image)>);

impl TextureEdits {
    /// Copies the pixels of those of the `named` textures that have been edited.
    pub fn of(named: Vec<Texture>) -> Self {
        let with_pixels = |texture: Texture| {
            let image = Image::clone(&texture.image());
            (texture, image)
        };
        Self(named.into_iter().filter(Texture::is_edited).map(with_pixels).collect())
    }

    /// Undoes the edits that the `named` textures have now, and makes the saved edits.
    pub fn apply(&self, named: Vec<Texture>) {
        named.into_iter().for_each(|mut texture| texture.revert());
        self.0.iter().for_each(|(texture, image)| texture.clone().replace(image.clone()));
    }
}
