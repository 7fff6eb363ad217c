//! The forms that the meshes, materials, skies and height maps of 3D have in a saved game.

use glam::{UVec2, Vec3};
use half::f16;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{
    geometry::Geometry,
    hdr::HdrImage,
    material::{Material3d, Surface, TextureMap},
    mesh::Mesh3d,
    primitives::Primitive3d,
    shading::{Shader3d, Shading},
    terrain::{changes::ChunkChange, height_map::HeightMap},
};
use crate::{
    base::saving::{Shared, decode, encode, known_values, saved_as, saved_once},
    resources::shading::Uniform,
};

saved_once!(Mesh3d, Material3d, Shader3d, HdrImage, HeightMap);

#[derive(Serialize, Deserialize)]
enum SavedMesh<G> {
    Primitive(Primitive3d),
    Geometry(G),
}

impl Shared for Mesh3d {
    fn address(&self) -> usize {
        std::ptr::from_ref(self.geometry()).addr()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode(&self.primitive().map_or(SavedMesh::Geometry(self.geometry()), SavedMesh::Primitive))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let made = match decode::<SavedMesh<Geometry>>(bytes)? {
            SavedMesh::Primitive(primitive) => primitive.mesh(),
            SavedMesh::Geometry(geometry) => Self::new(geometry),
        };
        made.map_err(|error| error.to_string())
    }

    fn placeholder() -> Option<Self> {
        Primitive3d::Cuboid(Vec3::splat(1e-4)).mesh().ok()
    }
}

impl Shared for Material3d {
    fn address(&self) -> usize {
        std::ptr::from_ref::<Surface>(self).addr()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        encode::<Surface>(self)
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        decode::<Surface>(bytes).map(Self::new)
    }
}

impl Shared for Shader3d {
    fn address(&self) -> usize {
        self.downgrade().address()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        let compiled = Shading::new(self.clone()).compiled();
        encode(&(&compiled.name, &compiled.own_source))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let (name, source): (String, String) = decode(bytes)?;
        Self::new(&name, &source).map_err(|error| error.to_string())
    }
}

#[derive(Serialize, Deserialize)]
struct SavedShading {
    shader: Shader3d,
    uniforms: Vec<(String, Uniform)>,
    textures: [Option<TextureMap>; 3],
    reach: f32,
}

saved_as!(
    Shading: SavedShading = |shading| Ok(SavedShading {
        shader: shading.shader(),
        uniforms: shading.uniforms().map(|(name, value)| (name.into(), value)).collect(),
        textures: shading.textures.clone(),
        reach: shading.reach,
    }),
    |saved| {
        let mut shading = Shading::new(saved.shader).with_reach(saved.reach);
        shading.textures = saved.textures;
        // A newer version of the shader may lack a uniform, as after a hot reload.
        saved.uniforms.into_iter().for_each(|(name, value)| _ = shading.set(&name, value));
        Ok(shading)
    },
);

/// Saved as its size, and the red, green and blue of each texel as little-endian 16-bit floats.
impl Shared for HdrImage {
    fn address(&self) -> usize {
        self.downgrade().address()
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        let pixels = self.pixels();
        let channels = pixels.texels.iter().flat_map(|texel| &texel[..3]);
        encode(&(pixels.size, ByteBuf::from(Vec::from_iter(channels.flat_map(|bits| bits.to_le_bytes())))))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let (size, bytes): (UVec2, ByteBuf) = decode(bytes)?;
        let texels = bytes.as_chunks::<2>().0.as_chunks::<3>().0;
        if texels.len() as u64 != size.as_u64vec2().element_product() {
            return Err("an HDR image has the wrong number of texels".into());
        }
        let light =
            |x, y| texels[(y * size.x + x) as usize].map(|bits| f16::from_le_bytes(bits).to_f32()).into();
        Self::from_fn(size, light).map_err(|error| error.to_string())
    }
}

/// A height map, as the chunks in which it differs from a map that has a name, or from flat ground.
#[derive(Serialize, Deserialize)]
struct SavedHeights {
    base: Option<HeightMap>,
    size: UVec2,
    changes: Vec<ChunkChange>,
}

impl Shared for HeightMap {
    fn address(&self) -> usize {
        Self::address(self)
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        let size = self.size();
        let from =
            |base: Option<Self>| SavedHeights { changes: self.changes_since(base.as_ref()), base, size };
        let bases = known_values::<Self>()?.into_iter().filter(|base| base.size() == size);
        let nearest = bases.map(|base| from(Some(base))).min_by_key(|saved| saved.changes.len());
        encode(&nearest.unwrap_or_else(|| from(None)))
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let SavedHeights { base, size, changes } = decode(bytes)?;
        match base {
            // The image has been given another size, so the edits no longer fit it, as after a hot reload.
            Some(base) if base.size() != size => Ok(base),
            base => Self::with_changes(base.as_ref(), size, &changes).map_err(|error| error.to_string()),
        }
    }
}
