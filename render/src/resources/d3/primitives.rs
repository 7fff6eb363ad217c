//! Simple shapes as meshes.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::{
    geometry::{Geometry, GeometryError},
    mesh::Mesh3d,
};

/// The number of faces around a full circle of a round shape.
const SIDES: u32 = 32;

/// A simple 3D shape, centered on the origin, with lengths in meters. Round shapes go round the y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Primitive3d {
    /// A box of this size. Each face shows a whole texture.
    Cuboid(Vec3),
    /// A rectangle of this size along x and z, which faces up.
    Plane(Vec2),
    /// A sphere of this radius.
    Sphere(f32),
    /// A cylinder of this radius and height.
    Cylinder(f32, f32),
    /// A cone of this radius and height, with its point at the top.
    Cone(f32, f32),
    /// A capsule of this radius and height. The height includes the rounded ends.
    Capsule(f32, f32),
    /// A torus: a ring of the first radius, made of a tube of the second.
    Torus(f32, f32),
}

impl Primitive3d {
    /// Creates a mesh of the shape.
    ///
    /// # Errors
    /// If a number is not finite.
    pub fn mesh(self) -> Result<Mesh3d, GeometryError> {
        Mesh3d::with_primitive(self.geometry(), Some(self))
    }

    /// Returns the shape's vertices and triangles, with normals and uvs.
    pub fn geometry(self) -> Geometry {
        // The points of a clockwise arc of an outline, each with its normal.
        let arc = |center: Vec2, radius: f32, from: f32, angle: f32| {
            let steps = (angle / TAU * SIDES as f32).round() as u32;
            let ways =
                (0..=steps).map(move |step| Vec2::from_angle(from - angle * step as f32 / steps as f32));
            ways.map(move |way| (center + way * radius.abs(), way))
        };

        // A shape of straight sides. Each corner appears twice, with the normal of each side, so that it looks sharp.
        let flats = |corners: &[Vec2]| {
            let face = |ends: &[Vec2]| {
                [ends[0], ends[1]].map(|end| (end, (ends[1] - ends[0]).perp().normalize_or_zero()))
            };
            lathe(&Vec::from_iter(corners.windows(2).flat_map(face)))
        };

        match self {
            Self::Cuboid(size) => {
                let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y));
                faces(size, sides.into_iter().chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)]))
            }
            Self::Plane(size) => faces(Vec3::new(size.x, 0.0, size.y), [(Vec3::Y, Vec3::NEG_Z)]),
            Self::Sphere(radius) => lathe(&Vec::from_iter(arc(Vec2::ZERO, radius, FRAC_PI_2, PI))),
            Self::Cylinder(radius, height) | Self::Cone(radius, height) => {
                let rim = Vec2::X * radius.abs();
                let top = Vec2::Y * height.abs() * 0.5;
                match self {
                    Self::Cone(..) => flats(&[top, rim - top, -top]),
                    _ => flats(&[top, rim + top, rim - top, -top]),
                }
            }
            Self::Capsule(radius, height) => {
                let top = Vec2::Y * (height.abs() * 0.5 - radius.abs()).clamp(0.0, f32::INFINITY);
                let ends = arc(top, radius, FRAC_PI_2, FRAC_PI_2).chain(arc(-top, radius, 0.0, FRAC_PI_2));
                lathe(&Vec::from_iter(ends))
            }
            Self::Torus(radius, tube) => lathe(&Vec::from_iter(arc(Vec2::X * radius.abs(), tube, PI, TAU))),
        }
    }
}

/// Returns some faces of a box of `size`. Each face is given as its normal, and the direction that is up on it.
fn faces(size: Vec3, faces: impl IntoIterator<Item = (Vec3, Vec3)>) -> Geometry {
    let mut geometry = Geometry::default();
    for (first, (normal, up)) in (0..).step_by(4).zip(faces) {
        for uv in [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)] {
            let on_unit_cube = normal * 0.5 + up.cross(normal) * (uv.x - 0.5) + up * (0.5 - uv.y);
            geometry.positions.push(on_unit_cube * size.abs());
            geometry.normals.push(normal);
            geometry.uvs.push(uv);
        }
        geometry.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    }
    geometry
}

/// Returns the surface made by revolving an outline about the y axis. The outline runs from top to bottom, and gives
/// each point with its normal.
fn lathe(outline: &[(Vec2, Vec2)]) -> Geometry {
    let length =
        outline.windows(2).map(|pair| pair[0].0.distance(pair[1].0)).sum::<f32>().max(f32::MIN_POSITIVE);
    let mut geometry = Geometry::default();
    // The fraction of the outline so far, which is the texture's v.
    let mut along = 0.0;

    for (row, &(point, normal)) in outline.iter().enumerate() {
        let above = outline[row.saturating_sub(1)].0;
        along += above.distance(point) / length;

        // The first vertex of a ring is repeated at its end, where the texture's u is 1.
        for side in 0..=SIDES {
            let (sin, cos) = (TAU * (side % SIDES) as f32 / SIDES as f32).sin_cos();
            let turned = |it: Vec2| Vec3::new(-sin * it.x, it.y, -cos * it.x);
            geometry.positions.push(turned(point));
            geometry.normals.push(turned(normal));
            geometry.uvs.push(vec2(side as f32 / SIDES as f32, along));
        }

        // Join this ring to the one above. Triangles of no area are left out: at the axis, and between equal rings.
        let has_width = |it: Vec2| it.x > length * 1e-6;
        for below in (0..SIDES).map(|side| row as u32 * (SIDES + 1) + side).filter(|_| above != point) {
            let top = below - (SIDES + 1);
            if has_width(point) {
                geometry.triangles.push([top, below, below + 1]);
            }
            if has_width(above) {
                geometry.triangles.push([top, below + 1, top + 1]);
            }
        }
    }
    geometry
}

/// # Simple shapes
///
/// Each of these meshes is a [`Primitive3d`], centered on the origin, with lengths in meters. The functions panic if a
/// number is not finite.
impl Mesh3d {
    /// Creates a box of this size, centered on the origin. Panics if the size is not finite.
    #[track_caller]
    pub fn cuboid(size: Vec3) -> Self {
        Self::simple(Primitive3d::Cuboid(size))
    }

    /// Creates a rectangle of this size along x and z, which faces up. Panics if the size is not finite.
    #[track_caller]
    pub fn plane(size: Vec2) -> Self {
        Self::simple(Primitive3d::Plane(size))
    }

    /// Creates a sphere, centered on the origin. Panics if the radius is not finite.
    #[track_caller]
    pub fn sphere(radius: f32) -> Self {
        Self::simple(Primitive3d::Sphere(radius))
    }

    /// Creates an upright cylinder, centered on the origin. Panics if a length is not finite.
    #[track_caller]
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::simple(Primitive3d::Cylinder(radius, height))
    }

    /// Creates a cone that points up, centered on the origin. Panics if a length is not finite.
    #[track_caller]
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::simple(Primitive3d::Cone(radius, height))
    }

    /// Creates an upright capsule, whose `height` includes its rounded ends. Panics if a length is not finite.
    #[track_caller]
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::simple(Primitive3d::Capsule(radius, height))
    }

    /// Creates a level ring of this `radius`, made of a tube with the radius `tube`. Panics if a length is not finite.
    #[track_caller]
    pub fn torus(radius: f32, tube: f32) -> Self {
        Self::simple(Primitive3d::Torus(radius, tube))
    }

    #[track_caller]
    fn simple(primitive: Primitive3d) -> Self {
        let Ok(mesh) = primitive.mesh() else { panic!("{primitive:?} is not finite") };
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encloses_its_volume_and_faces_outward() {
        let volumes = [
            (Primitive3d::Cuboid(Vec3::new(1.0, 2.0, -3.0)), 6.0),
            (Primitive3d::Sphere(2.0), PI * 32.0 / 3.0),
            (Primitive3d::Cylinder(1.0, 3.0), PI * 3.0),
            (Primitive3d::Cone(1.0, 3.0), PI),
            (Primitive3d::Capsule(1.0, 5.0), PI * (3.0 + 4.0 / 3.0)),
            (Primitive3d::Torus(3.0, 1.0), 6.0 * PI * PI),
        ];
        for (primitive, expected) in volumes {
            let Geometry { positions, normals, triangles, .. } = primitive.geometry();
            let mut volume = 0.0;
            for corners in triangles {
                let [a, b, c] = corners.map(|corner| positions[corner as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
                let face = (b - a).cross(c - a).normalize();
                assert!(corners.iter().all(|&it| normals[it as usize].dot(face) > 0.95), "{primitive:?}");
            }
            assert!((volume / expected - 1.0).abs() < 0.02, "{primitive:?} holds {volume}");
        }
    }
}
