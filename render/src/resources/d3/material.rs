use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    ops::Deref,
    sync::Arc,
};

use glam::Affine2;

use crate::{
    base::weak::WeakHandle,
    math::color::Color,
    resources::texture::{Filter, Texture},
};

/// What a surface's opacity does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// It is there only where its opacity, from 0 to 1, is at least this: for leaves and fences.
    Mask(f32),
    /// What is behind shows through. Such surfaces are painted from far to near by their middles, and cast no shadows.
    Blend,
    /// As `Blend`, but it brightens what is behind: for light and fire.
    Additive,
}

/// What is beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap3d {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The edge, drawn out.
    Clamp,
}

/// A texture, and how it is laid on a mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureMap {
    /// It can be one that a view paints.
    pub texture: Texture,
    /// Mipmapped by default.
    pub filter: Filter,
    /// Across and down.
    pub wrap: [Wrap3d; 2],
    /// Applied to the mesh's uvs.
    pub transform: Affine2,
    /// Whether it goes by the mesh's second uvs.
    pub uses_second_uvs: bool,
}

impl TextureMap {
    /// Smooth and repeating, by the mesh's uvs as they are.
    pub fn new(texture: Texture) -> Self {
        let (filter, wrap) = (Filter::Mipmapped, Default::default());
        Self { texture, filter, wrap, transform: Affine2::IDENTITY, uses_second_uvs: false }
    }

    /// With this [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// With this [`wrap`](Self::wrap) both ways.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap3d) -> Self {
        Self { wrap: [wrap; 2], ..self }
    }

    /// With this [`transform`](Self::transform).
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

/// How a [`Material3d`] looks, in glTF's metallic-roughness terms. Give what matters, and take the rest from the default,
/// which is white and fairly rough.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Its color and opacity.
    pub color: Color,
    /// Multiplies that.
    pub color_map: Option<TextureMap>,
    /// From 0 for paint, stone or skin to 1 for bare metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// Its green multiplies the roughness, and its blue how metallic it is.
    pub metallic_roughness_map: Option<TextureMap>,
    /// The way that each point faces: red is right in the texture, green up, and blue outward.
    pub normal_map: Option<TextureMap>,
    /// Multiplies how far that leans.
    pub normal_scale: f32,
    /// The light that it gives off. It lights nothing else.
    pub emissive: Color,
    /// Multiplies that.
    pub emissive_strength: f32,
    /// Multiplies that too.
    pub emissive_map: Option<TextureMap>,
    /// Its red is how much of the ambient light reaches each point.
    pub occlusion_map: Option<TextureMap>,
    /// How much that counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// What its opacity does.
    pub alpha: Alpha,
    /// Whether it has just its own color, whatever the lights and the tone mapping.
    pub is_unlit: bool,
    /// Whether the backs of its triangles are drawn too.
    pub is_double_sided: bool,
    /// Whether it casts shadows, if it is opaque or masked.
    pub casts_shadows: bool,
    #[doc(hidden)]
    pub __more: (),
}

impl Surface {
    /// In the order that shaders have them.
    pub(crate) fn maps(&self) -> [Option<&TextureMap>; 5] {
        [
            &self.color_map,
            &self.emissive_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
        ]
        .map(Option::as_ref)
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
        }
    }
}

/// A [`Surface`] that is ready to draw with, and dereferences to it. It never changes, and its clones are cheap.
///
/// Materials with the same settings and the same textures are equal. To color many things differently in one draw
/// call, give them one material and a [tint](crate::d3::MeshStyle::tint) each.
#[derive(Clone)]
pub struct Material3d(Arc<Shared>);

struct Shared {
    key: MaterialKey,
    surface: Surface,
}

/// What equal materials share. Their order does not depend on what other textures a program has made.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MaterialKey {
    /// A hash.
    pub(crate) settings: u64,
    newest_texture: Option<u64>,
    /// A hash of which they are.
    pub(crate) textures: u64,
}

impl Material3d {
    /// Takes over a surface.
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
        let [mut settings, mut textures] = [(); 2].map(|()| DefaultHasher::new());
        (color, emissive, mode, numbers.map(f32::to_bits), flags).hash(&mut settings);
        for map in surface.maps() {
            map.map(|it| {
                (it.filter, it.wrap, it.transform.to_cols_array().map(f32::to_bits), it.uses_second_uvs)
            })
            .hash(&mut settings);
            map.map(|it| it.texture.id()).hash(&mut textures);
        }
        let newest_texture = surface.maps().into_iter().flatten().map(|map| map.texture.id()).max();
        let key = MaterialKey { settings: settings.finish(), newest_texture, textures: textures.finish() };
        Self(Arc::new(Shared { key, surface }))
    }

    /// One of a single color that no light changes. It is blended unless the color is opaque.
    pub fn unlit(color: Color) -> Self {
        Self::from(color).with(|surface| surface.is_unlit = true)
    }

    /// A material like this one, but for what `change` does.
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

/// It is blended unless the color is opaque.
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
