use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

use glam::Affine2;

use super::shading::Shading;
use crate::{
    base::weak::WeakHandle,
    math::color::Color,
    resources::texture::{Filter, Texture},
};

/// The alpha mode of a [`Surface`], which decides how its opacity is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Alpha {
    /// Alpha is ignored, and the surface is fully opaque. This is the default.
    #[default]
    Opaque,
    /// The surface is drawn only where its opacity, from 0 to 1, is at least this cutoff. This suits leaves and fences.
    Mask(f32),
    /// The surface is blended over what is behind it. Such surfaces are painted from far to near by their centers, and
    /// cast no shadows.
    Blend,
    /// The surface's color is added to what is behind it, which suits light and fire. Such surfaces are painted from
    /// far to near by their centers, and cast no shadows.
    Additive,
}

/// The wrap mode of a [`TextureMap`], which decides what shows beyond the texture's edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Wrap3d {
    /// Tiles the texture. This is the default.
    #[default]
    Repeat,
    /// Tiles the texture, with every other copy mirrored.
    Mirror,
    /// Stretches the outermost texels outward.
    Clamp,
}

/// A texture, with the settings for sampling it on a 3D mesh. A [`Texture`] converts to one with the defaults.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TextureMap {
    /// The texture to sample, which can be one that a view paints.
    pub texture: Texture,
    /// The way that the texture is sampled between its texels. The default is [`Filter::Mipmapped`].
    pub filter: Filter,
    /// The wrap modes along u (across) and v (down). Both repeat by default.
    pub wrap: [Wrap3d; 2],
    /// The matrix that is applied to the mesh's texture coordinates. The default is the identity.
    pub transform: Affine2,
    /// Whether the texture is placed by the mesh's second set of texture coordinates. Off by default.
    pub uses_second_uvs: bool,
}

impl TextureMap {
    /// Creates a mipmapped, repeating map that uses the mesh's first texture coordinates as they are.
    pub fn new(texture: Texture) -> Self {
        Self {
            texture,
            filter: Filter::Mipmapped,
            wrap: [Wrap3d::Repeat; 2],
            transform: Affine2::IDENTITY,
            uses_second_uvs: false,
        }
    }

    /// Returns the map with this texture [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns the map with this [`wrap`](Self::wrap) mode along both axes.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap3d) -> Self {
        Self { wrap: [wrap; 2], ..self }
    }

    /// Returns the map with this [`transform`](Self::transform) of its texture coordinates.
    #[must_use]
    pub fn with_transform(self, transform: Affine2) -> Self {
        Self { transform, ..self }
    }
}

impl From<Texture> for TextureMap {
    fn from(texture: Texture) -> Self {
        Self::new(texture)
    }
}

/// The settings of a [`Material3d`], in the terms of glTF's metallic-roughness model. Set the fields that matter, and
/// take the rest from the default, which is white and fairly rough, with no textures.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Surface {
    /// The base color and the opacity. The default is opaque white.
    pub color: Color,
    /// A texture that multiplies the base [`color`](Self::color).
    pub color_map: Option<TextureMap>,
    /// The metalness, from 0 for paint, stone or skin to 1 for bare metal. The default is 0.
    pub metallic: f32,
    /// The roughness, from 0 for a mirror to 1 for chalk. The default is 0.7.
    pub roughness: f32,
    /// A texture whose green channel multiplies [`roughness`](Self::roughness), and whose blue channel multiplies
    /// [`metallic`](Self::metallic).
    pub metallic_roughness_map: Option<TextureMap>,
    /// A tangent-space normal map: red points right in the texture, green up, and blue out of the surface.
    pub normal_map: Option<TextureMap>,
    /// The factor for how far the [`normal_map`](Self::normal_map) tilts the normals. The default is 1.
    pub normal_scale: f32,
    /// The color of the light that the surface gives off, which lights nothing else. The default is black.
    pub emissive: Color,
    /// The factor for the [`emissive`](Self::emissive) color. The default is 1.
    pub emissive_strength: f32,
    /// A texture that multiplies the [`emissive`](Self::emissive) color.
    pub emissive_map: Option<TextureMap>,
    /// An ambient occlusion texture, whose red channel is how much of the ambient light reaches each point.
    pub occlusion_map: Option<TextureMap>,
    /// The strength of the [`occlusion_map`](Self::occlusion_map), from 0 to 1. The default is 1.
    pub occlusion_strength: f32,
    /// The alpha mode, which decides how the opacity is used. The default is [`Alpha::Opaque`].
    pub alpha: Alpha,
    /// Whether the surface shows just its own color, unaffected by lights and tone mapping. Off by default.
    pub is_unlit: bool,
    /// Whether the backs of triangles are drawn too. Off by default.
    pub is_double_sided: bool,
    /// Whether the surface casts shadows, which only an opaque or masked one can. On by default.
    pub casts_shadows: bool,
    /// The game's own shader, which can change the vertices, the surface and the lighting. The default is `None`.
    pub shading: Option<Shading>,
    #[doc(hidden)]
    #[cfg_attr(feature = "saves", serde(skip))]
    pub __more: (),
}

impl Surface {
    /// Returns the texture maps, in the order that the shaders bind them.
    pub(crate) fn maps(&self) -> [Option<&TextureMap>; 8] {
        let [first, second, third] = self.shading.as_ref().map_or(&[None, None, None], |it| &it.textures);
        [
            &self.color_map,
            &self.emissive_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
            first,
            second,
            third,
        ]
        .map(Option::as_ref)
    }

    /// Returns the furthest that the surface's shader can move a vertex, in the mesh's units. An object's cull bounds
    /// must allow for that.
    pub fn reach(&self) -> f32 {
        // A box must be finite to be in the index.
        self.shading.as_ref().filter(|it| it.reach > 0.0).map_or(0.0, |it| it.reach.min(1e6))
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            __more: (),
            color: Color::WHITE,
            color_map: None,
            metallic: 0.0,
            roughness: 0.7,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            emissive_map: None,
            occlusion_map: None,
            occlusion_strength: 1.0,
            alpha: Alpha::Opaque,
            is_unlit: false,
            is_double_sided: false,
            casts_shadows: true,
            shading: None,
        }
    }
}

/// A 3D material: a [`Surface`] that is ready to draw with. A material dereferences to its surface and never changes,
/// and its clones are cheap.
///
/// Materials with the same settings and the same textures are equal. To color many things differently in one draw call,
/// give them one material and a [tint](crate::d3::MeshStyle::tint) each.
///
/// ```
/// use fanlight_render::{Color, d3::{Material3d, Surface}};
///
/// let gold = Material3d::new(Surface { color: Color::hex(0xffd700), metallic: 1.0, ..Default::default() });
/// let polished = gold.with(|surface| surface.roughness = 0.1);
/// assert_eq!(polished.metallic, 1.0);
/// ```
#[derive(Clone)]
pub struct Material3d(Arc<Material3dData>);

/// The state that the clones of a [`Material3d`] share.
struct Material3dData {
    key: MaterialKey,
    surface: Surface,
}

/// The key that equal materials share. The order of keys does not depend on what other textures a program has made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MaterialKey {
    /// A hash of everything but the textures' ids.
    pub(crate) settings: u64,
    /// The greatest id among the textures. It orders materials of equal settings by when their textures were made.
    newest_texture: Option<u64>,
    /// A hash of the ids of the textures and the shader.
    pub(crate) textures: u64,
}

impl Material3d {
    /// Creates a material with the settings of `surface`.
    pub fn new(surface: Surface) -> Self {
        let Surface { color, metallic, roughness, normal_scale, emissive, emissive_strength, .. } = surface;
        let (mode, cutoff) = match surface.alpha {
            Alpha::Opaque => (0, 0.0),
            Alpha::Mask(cutoff) => (1, cutoff),
            Alpha::Blend => (2, 0.0),
            Alpha::Additive => (3, 0.0),
        };
        let numbers =
            [metallic, roughness, normal_scale, emissive_strength, surface.occlusion_strength, cutoff];
        let flags = [surface.is_unlit, surface.is_double_sided, surface.casts_shadows];

        // Texture ids depend on what else a program has made, so they are hashed apart from the settings.
        let mut settings = DefaultHasher::new();
        let mut textures = DefaultHasher::new();
        (color, emissive, mode, numbers.map(f32::to_bits), flags).hash(&mut settings);
        if let Some(shading) = &surface.shading {
            shading.hash_into(&mut settings, &mut textures);
        }

        for map in surface.maps() {
            let sampling = map.map(|it| {
                (it.filter, it.wrap, it.transform.to_cols_array().map(f32::to_bits), it.uses_second_uvs)
            });
            sampling.hash(&mut settings);

            let texture_id = map.map(|it| it.texture.id());
            texture_id.hash(&mut textures);
        }

        let newest_texture = surface.maps().into_iter().flatten().map(|map| map.texture.id()).max();
        let key = MaterialKey { settings: settings.finish(), newest_texture, textures: textures.finish() };
        Self(Arc::new(Material3dData { key, surface }))
    }

    /// Creates a material of a single color that no light changes. It uses [`Alpha::Blend`] unless the color is opaque.
    pub fn unlit(color: Color) -> Self {
        Self::from(color).with(|surface| surface.is_unlit = true)
    }

    /// Returns a new material, made from a copy of this one's surface that `change` has edited.
    #[must_use]
    pub fn with(&self, change: impl FnOnce(&mut Surface)) -> Self {
        let mut surface = self.0.surface.clone();
        change(&mut surface);
        Self::new(surface)
    }

    #[inline]
    pub(crate) fn key(&self) -> MaterialKey {
        self.0.key
    }

    /// Returns a weak handle that tells only whether the material is still alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<()> {
        WeakHandle::new(&self.0, drop)
    }
}

impl Deref for Material3d {
    type Target = Surface;

    #[inline]
    fn deref(&self) -> &Surface {
        &self.0.surface
    }
}

impl Default for Material3d {
    fn default() -> Self {
        Self::new(Surface::default())
    }
}

impl From<Surface> for Material3d {
    fn from(surface: Surface) -> Self {
        Self::new(surface)
    }
}

/// Creates a lit material of one color, which uses [`Alpha::Blend`] unless the color is opaque.
impl From<Color> for Material3d {
    fn from(color: Color) -> Self {
        let alpha = if color.a == u8::MAX { Alpha::Opaque } else { Alpha::Blend };
        Self::new(Surface { color, alpha, ..Surface::default() })
    }
}

impl From<Texture> for Material3d {
    fn from(texture: Texture) -> Self {
        Self::new(Surface { color_map: Some(texture.into()), ..Surface::default() })
    }
}

impl PartialEq for Material3d {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Debug for Material3d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.surface.fmt(f)
    }
}
