//! Converts a material of glTF's older specular-glossiness model to metalness and roughness.

use fanlight_render::{
    Color, Image, Texture,
    d3::{Surface, TextureMap},
    glam::{UVec2, Vec3, Vec4},
};
use gltf::json::{Material, texture::Info};
use serde::Deserialize;

use super::{Fallible, data::Data};

pub(super) const EXTENSION: &str = "KHR_materials_pbrSpecularGlossiness";
/// The fraction of light that a non-metal reflects head-on.
const DIELECTRIC: f32 = 0.04;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SpecularGlossiness {
    diffuse_factor: Option<[f32; 4]>,
    pub(super) diffuse_texture: Option<Info>,
    specular_factor: Option<[f32; 3]>,
    glossiness_factor: Option<f32>,
    pub(super) specular_glossiness_texture: Option<Info>,
}

impl SpecularGlossiness {
    /// Returns the material's values for this extension, if it has any.
    pub(super) fn of(material: &Material) -> Fallible<Option<Self>> {
        let values = material.extensions.as_ref().and_then(|extensions| extensions.others.get(EXTENSION));
        Ok(values
            .map(Self::deserialize)
            .transpose()
            .map_err(|error| format!("its {EXTENSION} is damaged: {error}"))?)
    }

    /// Replaces the color, metalness and roughness of `surface`.
    pub(super) fn convert(
        &self,
        data: &Data,
        surface: Surface,
        diffuse_map: Option<TextureMap>,
        specular_map: Option<TextureMap>,
    ) -> Fallible<Surface> {
        let diffuse = self.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
        let glossiness = self.glossiness_factor.unwrap_or(1.0);
        let Some(specular_map) = specular_map else {
            // The default specular of 1 would make a white mirror of a material that gives only its diffuse color.
            let specular = self.specular_factor.map_or(Vec3::splat(DIELECTRIC), Vec3::from);
            let (color, metallic) = color_and_metalness(diffuse, specular);
            let roughness = 1.0 - glossiness;
            return Ok(Surface {
                color,
                color_map: diffuse_map,
                metallic,
                roughness,
                metallic_roughness_map: None,
                ..surface
            });
        };

        // Metalness differs from texel to texel, so both maps are made anew.
        let specular = self.specular_factor.map_or(Vec3::ONE, Vec3::from).extend(glossiness);
        let specular_image = specular_map.texture.image();
        let diffuse_image = diffuse_map.as_ref().map(|map| map.texture.image());
        let size = diffuse_image.iter().fold(specular_image.size(), |size, image| size.max(image.size()));
        data.reserve(size.element_product() as usize, 2 * size_of::<Color>())?;

        let mut metallic_roughness = Vec::new();
        let colors = Image::from_fn(size, |x, y| {
            let texel = |image: &Image| {
                let at = UVec2::new(x, y) * image.size() / size;
                image.pixel(at.x, at.y).to_linear()
            };

            let specular = specular * texel(&specular_image);
            let diffuse = diffuse * diffuse_image.as_deref().map_or(Vec4::ONE, texel);
            let (color, metallic) = color_and_metalness(diffuse, specular.truncate());

            let byte = |share: f32| (share * 255.0).round() as u8;
            metallic_roughness.extend([0, byte(1.0 - specular.w), byte(metallic), u8::MAX]);
            color
        });
        let texture =
            |image: Result<Image, _>| Texture::new(image.expect("the sides are those of the two images"));

        let mut color_map = diffuse_map.unwrap_or_else(|| specular_map.clone());
        color_map.texture = texture(colors);
        let mut metallic_roughness_map = specular_map;
        metallic_roughness_map.texture = texture(Image::from_rgba(size, &metallic_roughness));
        Ok(Surface {
            color: Color::WHITE,
            color_map: Some(color_map),
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_map: Some(metallic_roughness_map),
            ..surface
        })
    }
}

/// Returns the base color and the metalness that reflect as much light, diffusely and head-on, as `diffuse` and
/// `specular` do.
fn color_and_metalness(diffuse: Vec4, specular: Vec3) -> (Color, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    // A base color `c` of metalness `m` scatters `c (1 - m)` on this scale, and reflects `DIELECTRIC (1 - m) + c m`.
    let scattered = diffuse.truncate() * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let reflected = brightness(specular);

    // Eliminating `c` leaves a quadratic equation in `m`.
    let linear = brightness(scattered) + reflected - 2.0 * DIELECTRIC;
    let constant = (DIELECTRIC - reflected).min(0.0);
    let root = ((linear * linear - 4.0 * DIELECTRIC * constant).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metalness = if reflected > DIELECTRIC { root.clamp(0.0, 1.0) } else { 0.0 };

    // The sum of `c (1 - m)` and `c m`.
    let color = scattered + (specular - DIELECTRIC * (1.0 - metalness)).max(Vec3::ZERO);
    (Color::from_linear(color.min(Vec3::ONE).extend(diffuse.w)), metalness)
}
