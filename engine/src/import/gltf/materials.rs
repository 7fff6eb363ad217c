//! Imports a model's materials and their textures.

use fanlight_render::{
    Color, Filter, Image, Texture,
    d3::{Alpha, Material3d, Surface, TextureMap, Wrap3d},
    glam::{Affine2, Vec3},
};
use gltf::json::{
    self, Index,
    extensions::texture::TextureTransform,
    material::AlphaMode,
    texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked,
};
use rustc_hash::FxHashMap;

use super::{
    Fallible, ModelFault, container::Uri, data::Data, item, known, specular_glossiness::SpecularGlossiness,
    within,
};

/// The index that the schema gives a texture whose image is left out.
const NO_SOURCE: usize = u32::MAX as usize;

/// A cache of a model's materials and images, each of which is imported when it is first used.
pub(super) struct Materials<'a> {
    data: &'a Data<'a>,
    images: FxHashMap<usize, Texture>,
    /// The surfaces, by the material's index. Converting a material may create textures, so it is done only once.
    surfaces: FxHashMap<usize, Surface>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(data: &'a Data<'a>) -> Self {
        Self { data, images: FxHashMap::default(), surfaces: FxHashMap::default() }
    }

    /// Returns the material at `index`, or glTF's default material for `None`.
    pub(super) fn get(&mut self, index: Option<Index<json::Material>>) -> Fallible<Material3d> {
        let Some(index) = index else { return Ok(self.surface(&json::Material::default())?.into()) };
        let material = item(&self.data.root.materials, index, "material")?;

        if !self.surfaces.contains_key(&index.value()) {
            let surface = self.surface(material).and_then(|surface| self.converted(material, surface));
            self.surfaces.insert(index.value(), surface.map_err(within("material", index.value()))?);
        }
        Ok(self.surfaces[&index.value()].clone().into())
    }

    /// Returns `surface` with the material's specular-glossiness values in place of its own, if the material has any.
    fn converted(&mut self, material: &json::Material, surface: Surface) -> Fallible<Surface> {
        let Some(values) = SpecularGlossiness::of(material)? else { return Ok(surface) };
        let diffuse_map = self.map_of(&values.diffuse_texture)?;
        let specular_map = self.map_of(&values.specular_glossiness_texture)?;
        values.convert(self.data, surface, diffuse_map, specular_map)
    }

    fn map_of(&mut self, info: &Option<Info>) -> Fallible<Option<TextureMap>> {
        let Some(info) = info else { return Ok(None) };
        self.map(
            info.index,
            info.tex_coord,
            info.extensions.as_ref().and_then(|it| it.texture_transform.as_ref()),
        )
    }

    fn surface(&mut self, material: &json::Material) -> Fallible<Surface> {
        let pbr = &material.pbr_metallic_roughness;
        let extensions = material.extensions.as_ref();
        let normal = material.normal_texture.as_ref().map(|it| {
            self.map(
                it.index,
                it.tex_coord,
                transform_in(it.extensions.as_ref().map(|it| &it.others))?.as_ref(),
            )
        });
        let occlusion = material.occlusion_texture.as_ref().map(|it| {
            self.map(
                it.index,
                it.tex_coord,
                transform_in(it.extensions.as_ref().map(|it| &it.others))?.as_ref(),
            )
        });

        let color = Color::from_linear(pbr.base_color_factor.0.into());
        let exact_alpha = pbr.base_color_factor.0[3];
        // A mask's cutoff is rounded as the color's alpha has been, so that an alpha which just meets the cutoff still
        // does.
        let rounded =
            |cutoff: f32| if color.a > 0 { cutoff / exact_alpha * color.to_linear().w } else { cutoff };

        Ok(Surface {
            color,
            color_map: self.map_of(&pbr.base_color_texture)?,
            metallic: pbr.metallic_factor.0,
            roughness: pbr.roughness_factor.0,
            metallic_roughness_map: self.map_of(&pbr.metallic_roughness_texture)?,
            normal_map: normal.transpose()?.flatten(),
            normal_scale: material.normal_texture.as_ref().map_or(1.0, |it| it.scale),
            emissive: Color::from_linear(Vec3::from(material.emissive_factor.0).extend(1.0)),
            emissive_strength: extensions
                .and_then(|it| it.emissive_strength.as_ref())
                .map_or(1.0, |it| it.emissive_strength.0),
            emissive_map: self.map_of(&material.emissive_texture)?,
            occlusion_map: occlusion.transpose()?.flatten(),
            occlusion_strength: material.occlusion_texture.as_ref().map_or(1.0, |it| it.strength.0),
            alpha: match known(material.alpha_mode, "alpha mode")? {
                AlphaMode::Opaque => Alpha::Opaque,
                AlphaMode::Mask => Alpha::Mask(rounded(material.alpha_cutoff.unwrap_or_default().0)),
                AlphaMode::Blend => Alpha::Blend,
            },
            is_unlit: extensions.is_some_and(|it| it.unlit.is_some()),
            is_double_sided: material.double_sided,
            casts_shadows: true,
            ..Default::default()
        })
    }

    /// Imports a texture with its sampler and transform. Returns `None` for a texture that has no image, or has one
    /// only through an extension.
    fn map(
        &mut self,
        index: Index<json::Texture>,
        set: u32,
        transform: Option<&TextureTransform>,
    ) -> Fallible<Option<TextureMap>> {
        let texture = item(&self.data.root.textures, index, "texture")?;
        if texture.source.value() == NO_SOURCE {
            return Ok(None);
        }

        let default_sampler = Sampler::default();
        let sampler = texture
            .sampler
            .map_or(Ok(&default_sampler), |it| item(&self.data.root.samplers, it, "sampler"))?;

        let mut map = TextureMap::new(self.image(texture.source)?);
        map.filter = match (sampler.mag_filter, sampler.min_filter) {
            (Some(Checked::Valid(MagFilter::Nearest)), _) => Filter::Nearest,
            (_, Some(Checked::Valid(MinFilter::Nearest | MinFilter::Linear))) => Filter::Linear,
            _ => Filter::Mipmapped,
        };
        map.wrap = [known(sampler.wrap_s, "wrap")?, known(sampler.wrap_t, "wrap")?].map(|wrap| match wrap {
            WrappingMode::ClampToEdge => Wrap3d::Clamp,
            WrappingMode::MirroredRepeat => Wrap3d::Mirror,
            WrappingMode::Repeat => Wrap3d::Repeat,
        });

        // glTF's rotation is counterclockwise on the image, whose v axis runs down.
        let matrix = |it: &TextureTransform| {
            Affine2::from_scale_angle_translation(it.scale.0.into(), -it.rotation.0, it.offset.0.into())
        };
        map.transform = transform.map_or(Affine2::IDENTITY, matrix);
        map.uses_second_uvs = match transform.and_then(|it| it.tex_coord).unwrap_or(set) {
            set @ 2.. => {
                return Err(
                    format!("it uses TEXCOORD_{set}, and only the first two sets are supported").into()
                );
            }
            set => set == 1,
        };
        Ok(Some(map))
    }

    fn image(&mut self, index: Index<json::Image>) -> Fallible<Texture> {
        if let Some(texture) = self.images.get(&index.value()) {
            return Ok(texture.clone());
        }

        let data = self.data;
        let image = item(&data.root.images, index, "image")?;
        let decode =
            |bytes: &[u8]| Ok(Texture::new(Image::decode(bytes).map_err(|error| error.to_string())?));
        let read = || match (image.uri.as_deref().map(Uri::parse).transpose()?, image.buffer_view) {
            (Some(Uri::Path(path)), _) => data.file.load(&path).map_err(ModelFault::Named),
            (Some(Uri::Embedded(bytes)), _) => decode(&bytes),
            (None, Some(view)) => decode(data.view(view)?.0),
            (None, None) => Err("it has neither a uri nor a buffer view".into()),
        };

        let texture: Texture = read().map_err(within("image", index.value()))?;
        data.reserve(texture.size().element_product() as usize, size_of::<Color>())?;
        Ok(self.images.entry(index.value()).or_insert(texture).clone())
    }
}

/// Finds a texture transform among the extensions that the schema left unparsed. The schema parses transforms only for
/// some maps.
fn transform_in(
    others: Option<&serde_json::Map<String, serde_json::Value>>,
) -> Fallible<Option<TextureTransform>> {
    let value = others.and_then(|others| others.get("KHR_texture_transform")).cloned();
    Ok(value
        .map(serde_json::from_value)
        .transpose()
        .map_err(|error| format!("its texture transform is damaged: {error}"))?)
}
