//! A game's shader for meshes, and the values that a material gives it.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::MESH_TEMPLATE;
use crate::{
    base::weak::WeakHandle,
    resources::{
        d3::material::TextureMap,
        shading::{Compiled, Material, Shader, ShaderError, UNIFORM_BYTES, Uniform, UniformError},
    },
};

/// A game's own WGSL for meshes, which can move vertices, set the surface and replace the lighting. Instancing, skinning,
/// shadows and fog go on working.
///
/// The source defines any of these functions. If it declares `struct Uniforms`, it can read their values from `uniforms`.
///
/// | Function | Purpose |
/// |---|---|
/// | `fn move_vertex(vertex: Vertex) -> Vertex` | Changes a vertex after skinning, for views and for shadows |
/// | `fn set_surface(surface: Surface) -> Surface` | Changes a pixel's surface before it is lit. It may `discard` |
/// | `fn direct_light(surface: Surface, light: Light) -> vec3f` | Returns what the surface reflects of one light |
/// | `fn ambient_light(surface: Surface) -> vec3f` | Returns what the surface reflects of the ambient light |
///
/// Positions and directions are in world space, and colors are linear and not premultiplied.
///
/// | Type | Fields |
/// |---|---|
/// | `Vertex` | `position`, `normal`, `uv` and `color`. To read only: `local`, the position in the mesh, and `origin`, the mesh's position |
/// | `Surface` | `color`, `normal`, `metallic`, `roughness`, `emissive` and `occlusion`. To read only: `position`, `to_eye`, `uv`, `pixel`, `depth` and `is_front` |
/// | `Light` | `direction`, toward the light; `color`, as it arrives; and `shadow`, from 0 in full shadow to 1 |
///
/// | In scope | Meaning |
/// |---|---|
/// | `time() -> f32` | The scene's time in seconds, which starts again at 0 every hour |
/// | `texture_0` to `texture_2`, `sampler_0` to `sampler_2` | The [textures](Shading::textures), with their texels as stored |
/// | `to_linear(vec3f) -> vec3f` | Decodes an sRGB color |
/// | `scene_depth(pixel: vec2f) -> f32` | The depth in meters of the opaque mesh at a pixel. Meshes whose shader calls this are left out |
/// | `sky_light(direction: vec3f, roughness: f32) -> vec3f` | The ambient light from a direction |
/// | `standard_light(surface, light)`, `standard_ambient(surface)` | The engine's own lighting |
///
/// The last three rows are not for `move_vertex`. Clones are cheap, and a shader is equal only to its clones.
///
/// ```
/// use fanlight_render::d3::Shader3d;
///
/// let stripes = Shader3d::new("stripes", "
///     fn set_surface(surface: Surface) -> Surface {
///         var striped = surface;
///         striped.emissive = surface.color.rgb * step(0.5, fract(surface.position.y - time()));
///         return striped;
///     }
/// ")?;
/// # Ok::<(), fanlight_render::ShaderError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shader3d(Shader);

impl Shader3d {
    /// Creates a shader from WGSL `source`, which is validated with no GPU. Error messages call the shader `name`.
    ///
    /// # Errors
    /// If the source is not valid, defines none of the four functions, has bindings of its own, has over 256 bytes of
    /// uniforms, or has a uniform of a type that [`Uniform`] cannot hold.
    pub fn new(name: &str, source: &str) -> Result<Self, ShaderError> {
        Shader::from_template(&MESH_TEMPLATE, name, source).map(Self)
    }

    /// Replaces the shader's code with that of `other`, for every clone. Materials keep the values whose names and
    /// types still fit.
    pub fn replace(&mut self, other: &Self) {
        self.0.replace(&other.0);
    }

    /// Returns a weak handle, which does not keep the shader alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<Self> {
        self.0.downgrade_as(Self)
    }
}

/// A [`Shader3d`] with values for its uniforms and textures, for [`Surface::shading`](crate::d3::Surface::shading).
///
/// ```
/// use fanlight_render::{Color, d3::{Material3d, Shader3d, Shading, Surface}};
///
/// let shader = Shader3d::new("glow", "
///     struct Uniforms { color: vec4f }
///
///     fn ambient_light(surface: Surface) -> vec3f {
///         return uniforms.color.rgb * (1.0 - dot(surface.normal, surface.to_eye));
///     }
/// ")?;
/// let shading = Shading::new(shader).with("color", Color::GREEN)?;
/// let ghost = Material3d::new(Surface { shading: Some(shading), ..Default::default() });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    values: Material,
    /// The shader's `texture_0` to `texture_2`, each with the filter and the wrap modes of its sampler. A missing texture
    /// is white.
    pub textures: [Option<TextureMap>; 3],
    /// The furthest that `move_vertex` can move a vertex, in the mesh's units. The default is 1.
    ///
    /// A longer move is shortened. `Model` has this as its `cull_margin`, and an object of your own must too.
    pub reach: f32,
}

impl Shading {
    /// Creates a shading with every uniform at zero, and no textures.
    pub fn new(shader: Shader3d) -> Self {
        Self { values: Material::new(shader.0), textures: [None, None, None], reach: 1.0 }
    }

    /// Sets the member called `name` of the shader's `Uniforms` struct. A `Color` becomes a linear `vec4f`.
    ///
    /// # Errors
    /// If the shader has no uniform of that name and of the value's type.
    pub fn set(&mut self, name: &str, value: impl Into<Uniform>) -> Result<(), UniformError> {
        self.values.set(name, value.into().in_linear_light())
    }

    /// Returns the shading with the uniform called `name` set to `value`. This is the builder form of
    /// [`set`](Self::set).
    ///
    /// # Errors
    /// If the shader has no uniform of that name and of the value's type.
    pub fn with(mut self, name: &str, value: impl Into<Uniform>) -> Result<Self, UniformError> {
        self.set(name, value).map(|()| self)
    }

    /// Returns the shading with `map` as the texture with this `number`, from 0 to 2.
    ///
    /// # Panics
    /// If `number` is over 2.
    #[must_use]
    pub fn with_texture(mut self, number: usize, map: impl Into<TextureMap>) -> Self {
        self.textures[number] = Some(map.into());
        self
    }

    /// Returns the shading with this [`reach`](Self::reach), in the mesh's units.
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Returns the shader.
    pub fn shader(&self) -> Shader3d {
        Shader3d(self.values.shader().clone())
    }

    /// Returns the name and the value of each uniform that has been set, sorted by name.
    pub(crate) fn uniforms(&self) -> impl Iterator<Item = (&str, Uniform)> {
        self.values.uniforms()
    }

    pub(crate) fn compiled(&self) -> Arc<Compiled> {
        self.values.shader().compiled()
    }

    /// Returns the shader's current code, and the uniforms as bytes in that code's layout.
    pub(crate) fn packed(&self) -> (Arc<Compiled>, [u8; UNIFORM_BYTES]) {
        self.values.packed()
    }

    /// Hashes the shading, apart from its textures. The shader's identity depends on what else a program has made, so it
    /// goes into `identities`.
    pub(crate) fn hash_into(&self, settings: &mut impl Hasher, identities: &mut impl Hasher) {
        (&self.compiled().name, self.reach.to_bits()).hash(settings);
        self.uniforms().for_each(|uniform| uniform.hash(settings));
        self.values.shader().id().hash(identities);
    }
}
