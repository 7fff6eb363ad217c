//! [`Reflect`] for the meshes, materials, lights, lenses and colliders of 3D.

use std::collections::BTreeMap;

use fanlight_render::{
    Color,
    d3::{
        Aabb, Alpha, Environment, Fit, Fog, Geometry, HeightMap, Lens, Light3d, LightKind, Material3d,
        Mesh3d, Morph, Primitive3d, Projection, Shader3d, Shading, Sky, Surface, TextureMap, ToneMapping,
        Transform3d, Wrap3d,
    },
    glam::Vec3,
    internal::{Mesh3dInternal as _, ShadingInternal as _},
};

use super::{
    graphics::{read_uniforms, white, written_uniforms},
    reader::Reader,
    traits::Reflect,
    value::{Opaque, Value},
};
use crate::{
    data::reflect,
    spatial::collision::{Collider3d, ColliderShape3d as Shape},
};

reflect!(Aabb { min, max });
reflect!(Transform3d { position, rotation, scale, skew });

reflect!(
    enum Projection {
        Perspective(angle),
        Orthographic(height),
    }, others: _
);
reflect!(
    enum Fit {
        SameArea,
        Height,
        Width,
        AtLeast,
        AtMost,
    }, others: _
);
reflect!(Lens { projection, aspect, fit, near, far });

reflect!(enum LightKind { Directional, Point, Spot(inner, outer) }, others: _);
reflect!(Light3d {
    kind, color, intensity, range, cascades, resolution, shadows,
}, blank: Light3d::point(Color::WHITE, 30.0, 10.0));

reflect!(enum ToneMapping { Neutral, Filmic, Clip }, others: _);
reflect!(Sky { zenith, horizon, ground, panorama, hdr, light });
reflect!(Fog { color, start, end });
reflect!(Environment { sky, light_above, light_below, ambient, fog, exposure, tone_mapping });

reflect!(enum Alpha { Opaque, Mask(cutoff), Blend, Additive }, others: _);
reflect!(
    enum Wrap3d {
        Repeat,
        Mirror,
        Clamp,
    }, others: _
);
reflect!(Surface {
    color,
    color_map,
    metallic,
    roughness,
    metallic_roughness_map,
    normal_map,
    normal_scale,
    emissive,
    emissive_strength,
    emissive_map,
    occlusion_map,
    occlusion_strength,
    alpha,
    is_unlit,
    is_double_sided,
    casts_shadows,
    shading,
});

/// The form of a [`Shading`] in files.
#[derive(Default)]
struct ShadingData {
    shader: Option<Shader3d>,
    uniforms: BTreeMap<String, Value>,
    textures: [Option<TextureMap>; 3],
    reach: Option<f32>,
}

reflect!(ShadingData { shader, uniforms, textures, reach });

/// Written as a variant, which makes a shading a single property: its uniforms make sense only with its shader.
impl Reflect for Shading {
    fn to_value(&self) -> Value {
        let data = ShadingData {
            shader: Some(self.shader()),
            uniforms: written_uniforms(self.uniforms()),
            textures: self.textures.clone(),
            reach: Some(self.reach),
        };
        Value::Variant("Shading".into(), Some(data.to_value().into()))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let ShadingData { shader, uniforms, textures, reach } = ShadingData::from_value(value, reader)?;
        let mut shading = Self::new(shader.ok_or("`shader` is missing")?);
        shading.textures = textures;
        shading.reach = reach.unwrap_or(shading.reach);
        read_uniforms(uniforms, |name, uniform| shading.set(name, uniform)).map(|()| shading)
    }
}

impl Reflect for Material3d {
    fn to_value(&self) -> Value {
        Surface::to_value(self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Surface::from_value(value, reader).map(Self::new)
    }

    fn get_at(&self, steps: &[u8]) -> Value {
        Surface::get_at(self, steps)
    }

    fn set_at(&mut self, steps: &[u8], value: &Value, reader: &mut Reader) -> Result<(), String> {
        let mut surface = Surface::clone(self);
        surface.set_at(steps, value, reader).map(|()| *self = Self::new(surface))
    }
}

/// The full form of a [`TextureMap`] in files.
struct MapFields {
    map: TextureMap,
}

reflect!(
    MapFields { texture: map.texture, filter: map.filter, wrap: map.wrap, transform: map.transform, uses_second_uvs: map.uses_second_uvs },
    blank: Self { map: white().into() },
);

/// Written as a record of fields. A texture alone is read too.
impl Reflect for TextureMap {
    fn to_value(&self) -> Value {
        MapFields { map: self.clone() }.to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::Text(_) | Value::Opaque(_) => Reflect::from_value(value, reader).map(Self::new),
            _ => MapFields::from_value(value, reader).map(|fields| fields.map),
        }
    }
}

reflect!(enum Primitive3d {
    Cuboid(size), Plane(size), Sphere(radius), Cylinder(radius, height), Cone(radius, height), Capsule(radius, height), Torus(radius, tube),
}, others: _);
reflect!(Morph { positions, normals });
reflect!(Geometry {
    positions,
    triangles,
    normals,
    uvs,
    second_uvs,
    colors,
    tangents,
    joints,
    weights,
    morphs
});

/// Written as the mesh's primitive, or as `Geometry` and its fields. Until it is written, the value holds the mesh
/// whole, so that the instances of a prefab share it.
impl Reflect for Mesh3d {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        let spelled = |opaque: &Opaque| {
            let mesh: &Self = opaque.get()?;
            let geometry = || Value::Variant("Geometry".into(), Some(mesh.geometry().to_packed().into()));
            Some(mesh.primitive().map_or_else(geometry, |primitive| primitive.to_value()))
        };
        Value::Opaque(Opaque::spelled_by(self.clone(), self.key() as usize, "mesh", spelled))
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let made = match value {
            Value::Opaque(opaque) => return opaque.get().cloned().ok_or_else(|| value.mismatch("a mesh")),
            Value::Variant(name, _) if name == "Geometry" => Self::new(Geometry::from_value(value, reader)?),
            _ => Primitive3d::from_value(value, reader)?.mesh(),
        };
        made.map_err(|error| error.to_string())
    }
}

/// The form of a 3D collider's shape in files. Capsules and cylinders stand along y, with `length` between the centers
/// of their ends.
enum ShapeInFile3d {
    Sphere(f32),
    Capsule { length: f32, radius: f32 },
    Cylinder { length: f32, radius: f32 },
    Box(f32, f32, f32),
    Convex(Vec<Vec3>),
    Triangles(Mesh3d),
    Heights(HeightMap),
}

reflect!(enum ShapeInFile3d {
    Sphere(radius), Capsule { length, radius }, Cylinder { length, radius }, Box(width, height, depth), Convex(points), Triangles(mesh),
    Heights(map),
});
reflect!(
    Collider3d { shape, offset: placement.translation, axes: placement.matrix3, layers, mask },
    blank: Self::sphere(Vec3::ZERO, 0.5),
);

impl Reflect for Shape {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        match *self {
            Self::Sphere { radius } => ShapeInFile3d::Sphere(radius),
            Self::Capsule { half_length, radius } => {
                ShapeInFile3d::Capsule { length: 2.0 * half_length, radius }
            }
            Self::Cylinder { half_length, radius } => {
                ShapeInFile3d::Cylinder { length: 2.0 * half_length, radius }
            }
            Self::Box { half_size: Vec3 { x, y, z } } => ShapeInFile3d::Box(2.0 * x, 2.0 * y, 2.0 * z),
            Self::Convex(ref hull) => ShapeInFile3d::Convex(hull.source.to_vec()),
            Self::Triangles(ref mesh) => ShapeInFile3d::Triangles(mesh.source.clone()),
            Self::Heights(ref map) => ShapeInFile3d::Heights(map.clone()),
        }
        .to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match ShapeInFile3d::from_value(value, reader)? {
            ShapeInFile3d::Sphere(radius) => Self::Sphere { radius: radius.abs() },
            ShapeInFile3d::Capsule { length, radius } => {
                Self::Capsule { half_length: length.abs() / 2.0, radius: radius.abs() }
            }
            ShapeInFile3d::Cylinder { length, radius } => {
                Self::Cylinder { half_length: length.abs() / 2.0, radius: radius.abs() }
            }
            ShapeInFile3d::Box(x, y, z) => Self::Box { half_size: Vec3::new(x, y, z).abs() / 2.0 },
            ShapeInFile3d::Heights(map) => Self::Heights(map),
            ShapeInFile3d::Convex(points) => {
                Collider3d::convex(&points).map_err(|error| error.to_string())?.shape
            }
            ShapeInFile3d::Triangles(mesh) => {
                Collider3d::triangles(&mesh).map_err(|error| error.to_string())?.shape
            }
        })
    }
}
