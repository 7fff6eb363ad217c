//! Recording: draw calls become instances, gathered by mesh and material, with no GPU in sight.

pub(crate) mod batch;
pub(crate) mod command;
mod hud;
pub(crate) mod lighting;

use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use glam::{Affine2, Affine3A, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use self::{
    batch::{Batch, BatchKey, MeshInstance, TransparentDraw, Veiled},
    lighting::PlacedLight,
};
use super::{
    d2::{DrawList, ViewInfo},
    shadow_map::ShadowMap,
};
use crate::{
    math::{
        color::Color,
        d3::{Aabb, Camera3d, Frustum, least_stretch},
    },
    resources::d3::{
        environment::Environment,
        light::{Light3d, LightKind},
        material::{Alpha, Material3d},
        mesh::Mesh3d,
        pose::Pose,
    },
};

/// What one view of a 3D scene is to paint, as plain data.
///
/// Draw calls take coordinates in the current space, which starts as that of the object being drawn. What is nearer
/// hides what is further, whatever the order of the calls. Of two surfaces in one place, that with the greater `z` shows.
/// A call with a NaN or an infinity in its place paints nothing
/// and is counted in [`skipped`](Self::skipped).
///
/// An object is also drawn for each shadow map that it is in. Such a list keeps only the meshes that cast shadows.
pub struct DrawList3d {
    view: ViewInfo<Camera3d>,
    frustum: Frustum,
    /// With a number that no other recording of one has.
    pub(crate) shadow: Option<(ShadowMap<Camera3d>, u64)>,
    to_world: Affine3A,
    z: i16,
    len: usize,
    skipped: usize,
    pub(crate) batches: Vec<Batch>,
    numbers: FxHashMap<BatchKey, u32>,
    /// The last frame's buffers, emptied. Each goes back to its own batch, or all would grow to the size of the largest.
    spare: FxHashMap<BatchKey, Vec<MeshInstance>>,
    pub(crate) veils: Vec<TransparentDraw>,
    pub(crate) poses: Vec<Pose>,
    pub(crate) lights: Vec<PlacedLight>,
    pub(crate) environment: Option<Environment>,
    /// What the billboards have drawn, in pane pixels.
    pub(crate) flat: DrawList,
}

/// How a mesh is drawn this time. Changing these costs no draw call.
///
/// More fields may come, so end a literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshStyle<'a> {
    /// Multiplies the material's color. Unless it is opaque, the mesh is blended whatever its material.
    pub tint: Color,
    /// Moves its joints and blends its morphs.
    pub pose: Option<&'a Pose>,
    #[doc(hidden)]
    pub __more: (),
}

/// # State
///
/// The space lasts until the end of the enclosing [`scoped`](Self::scoped), and never past the end of the object's `draw`.
impl DrawList3d {
    /// Runs `draw`, then puts the space back as it was. Scopes nest.
    pub fn scoped<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let saved = self.to_world;
        let result = draw(self);
        self.to_world = saved;
        result
    }

    /// Moves the origin to `offset`.
    pub fn translate(&mut self, offset: Vec3) {
        self.to_world.translation = self.to_world(offset).into();
    }

    /// Turns the axes about the origin.
    pub fn rotate(&mut self, rotation: Quat) {
        self.transform(Affine3A::from_quat(rotation));
    }

    /// Stretches the axes. A negative factor mirrors.
    pub fn scale(&mut self, factors: Vec3) {
        self.transform(Affine3A::from_scale(factors));
    }

    /// Applies `matrix` to all that is drawn next, before the transforms already in force.
    pub fn transform(&mut self, matrix: Affine3A) {
        self.to_world *= matrix;
    }

    /// Switches to world space, leaving the object's node behind.
    pub fn world_space(&mut self) {
        self.to_world = Affine3A::IDENTITY;
    }

    /// The view being drawn. For the shadows of a point or a spot, which all views share, it is the light's own.
    #[inline]
    pub fn view(&self) -> &ViewInfo<Camera3d> {
        &self.view
    }

    /// Whether it is for a shadow map.
    #[inline]
    pub fn is_for_shadows(&self) -> bool {
        self.shadow.is_some()
    }

    /// Where a point of the current space is in the world.
    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.to_world.transform_point3(point)
    }

    /// The length of a pixel in the current space, at one of its points.
    pub fn units_per_pixel(&self, point: Vec3) -> f32 {
        let ViewInfo { camera, size, .. } = &self.view;
        camera.units_per_pixel(camera.depth_of(self.to_world(point)), *size) / least_stretch(&self.to_world)
    }

    /// Whether a box of the current space can affect the picture, so that a large object can draw only what does.
    /// Every box can when culling is off.
    pub fn sees(&self, bounds: Aabb) -> bool {
        !self.view.cull || self.frustum.padded(1.0).touches(bounds.transformed(&self.to_world))
    }
}

/// # Drawing
impl DrawList3d {
    /// A mesh as it is.
    #[inline]
    pub fn mesh(&mut self, mesh: &Mesh3d, material: &Material3d) {
        self.mesh_with(mesh, material, MeshStyle::default());
    }

    /// A mesh with a tint or a pose.
    #[inline]
    pub fn mesh_with(
        &mut self,
        mesh: &Mesh3d,
        material: &Material3d,
        MeshStyle { tint, pose, .. }: MeshStyle,
    ) {
        let is_blended = tint.a < u8::MAX || matches!(material.alpha, Alpha::Blend | Alpha::Additive);
        let Affine3A { matrix3, translation } = self.to_world;
        let is_finite = (matrix3.x_axis + matrix3.y_axis + matrix3.z_axis + translation).is_finite();
        let is_left_out = self.is_for_shadows() && (is_blended || !material.casts_shadows);
        if !self.accepts(is_finite && pose.is_none_or(Pose::is_finite)) || is_left_out {
            return;
        }
        let key = BatchKey {
            z: self.z,
            material: material.key(),
            mesh: mesh.key(),
            is_mirrored: (matrix3.determinant() < 0.0) != pose.is_some_and(|pose| pose.mirrors(mesh)),
            is_blended,
            is_morphed: pose.is_some() && !mesh.geometry().morphs.is_empty(),
            is_skinned: pose.is_some_and(|pose| pose.skins(mesh)),
        };
        let batch = self
            .numbers
            .get(&key)
            .map(|&it| it as usize)
            .unwrap_or_else(|| self.add_batch(key, mesh, material));
        if is_blended {
            let center = pose.map_or(mesh.bounds(), |pose| pose.bounds(mesh)).center();
            let what = Veiled::Mesh { batch, instance: self.batches[batch].instances.len() };
            self.veils.push(TransparentDraw {
                z: self.z,
                depth: self.view.camera.depth_of(self.to_world(center)),
                what,
            });
        }
        let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(self.to_world).transpose();
        let rows = [x_axis, y_axis, z_axis].map(Vec4::into);
        self.batches[batch].instances.push(MeshInstance { rows, tint, pose: self.poses.len() as u32 });
        if let Some(pose) = pose {
            self.poses.push(pose.clone());
        }
        self.len += 1;
    }

    /// Any 2D drawing, on a sheet through `position` that faces this view: a sprite, a label, a health bar.
    ///
    /// `draw` starts with its origin at `position`, x to the right and y down the pane, in the current space's units. It
    /// is not lit and casts no shadow, what is nearer hides it, and it is sorted among what is blended. Within it, later
    /// calls always paint over earlier ones. It is not called where the view cannot see that deep, or for shadows.
    pub fn billboard(&mut self, position: Vec3, draw: impl FnOnce(&mut DrawList)) {
        let (position, ViewInfo { camera, size, .. }) = (self.to_world(position), &self.view);
        let (depth, start, size, camera) = (camera.depth_of(position), self.flat.len(), *size, *camera);
        let is_seen = !self.is_for_shadows() && (camera.lens.near..=camera.lens.far).contains(&depth);
        if self.accepts(depth.is_finite()) && is_seen {
            let scale = Vec2::splat(least_stretch(&self.to_world) / camera.units_per_pixel(depth, size));
            self.flat.begin_sheet(Affine2::from_scale_angle_translation(
                scale,
                0.0,
                camera.project(position, depth, size),
            ));
            draw(&mut self.flat);
            let what = Veiled::Billboard { position, instances: start..self.flat.len() };
            self.veils.extend((start < self.flat.len()).then_some(TransparentDraw {
                z: self.z,
                depth,
                what,
            }));
        }
    }

    /// A light at the origin, which points along negative z.
    pub fn light(&mut self, light: &Light3d) {
        let scale = if light.kind == LightKind::Directional { 1.0 } else { least_stretch(&self.to_world) };
        let (light, position) = (light.with_range(light.range * scale), self.to_world(Vec3::ZERO));
        let direction = self.to_world.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z);
        let cone = if let LightKind::Spot(inner, outer) = light.kind { inner + outer } else { 0.0 };
        let shines = light.intensity > 0.0 && (light.range > 0.0 || light.kind == LightKind::Directional);
        // A directional light's range limits only its shadows, which end at the far plane anyway.
        let range =
            if light.kind == LightKind::Directional { light.range.clamp(0.0, 1.0) } else { light.range };
        if self.accepts((position + range + light.intensity + cone).is_finite())
            && shines
            && !self.is_for_shadows()
        {
            self.lights.push(PlacedLight { light, position, direction });
        }
    }

    /// Sets the view's sky, ambient light, fog and tone mapping. The last one set counts.
    pub fn environment(&mut self, environment: &Environment) {
        self.environment = Some(environment.clone());
    }

    #[inline]
    fn accepts(&mut self, is_finite: bool) -> bool {
        self.skipped += usize::from(!is_finite);
        is_finite
    }

    #[cold]
    fn add_batch(&mut self, key: BatchKey, mesh: &Mesh3d, material: &Material3d) -> usize {
        let instances = self.spare.remove(&key).unwrap_or_default();
        self.numbers.insert(key, self.batches.len() as u32);
        self.batches.push(Batch { key, mesh: mesh.clone(), material: material.clone(), instances });
        self.batches.len() - 1
    }
}

/// # For whoever runs the frame
///
/// `draw` has no use for these.
impl DrawList3d {
    /// An empty list for `view`, in world space.
    pub fn new(view: ViewInfo<Camera3d>) -> Self {
        let (batches, numbers, spare, veils, poses, lights) = Default::default();
        Self {
            frustum: Frustum::new(&view.camera, view.size),
            flat: DrawList::new(view.flattened()),
            view,
            shadow: None,
            to_world: Affine3A::IDENTITY,
            z: 0,
            len: 0,
            skipped: 0,
            batches,
            numbers,
            spare,
            veils,
            poses,
            lights,
            environment: None,
        }
    }

    /// Empties the list for another frame, keeping its memory.
    pub fn reset(&mut self, view: ViewInfo<Camera3d>) {
        self.spare.clear();
        for Batch { key, mut instances, .. } in self.batches.drain(..) {
            instances.clear();
            self.spare.insert(key, instances);
        }
        self.flat.reset(view.flattened());
        (self.frustum, self.view) = (Frustum::new(&view.camera, view.size), view);
        (self.shadow, self.environment, self.len, self.skipped) = (None, None, 0, 0);
        self.numbers.clear();
        self.veils.clear();
        self.poses.clear();
        self.lights.clear();
        self.begin_object(None, 0);
    }

    /// Makes a list that has just been reset one for the casters of `map`.
    #[doc(hidden)]
    pub fn begin_shadows(&mut self, map: &ShadowMap<Camera3d>) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        self.frustum = Frustum::new(&map.camera, UVec2::splat(map.side));
        self.shadow = Some((*map, NEXT.fetch_add(1, Ordering::Relaxed)));
    }

    /// Starts on an object, placed in the world by `placement`. What is blended is sorted by `z` before its depth, and
    /// what is not is painted in its order.
    #[inline]
    #[doc(hidden)]
    pub fn begin_object(&mut self, placement: Option<&Affine3A>, z: i16) {
        (self.to_world, self.z) = (placement.copied().unwrap_or_default(), z);
    }

    /// How many meshes it holds, and records for its billboards.
    #[inline]
    pub fn len(&self) -> usize {
        self.len + self.flat.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many draw calls were dropped because they were not finite.
    #[inline]
    pub fn skipped(&self) -> usize {
        self.skipped + self.flat.skipped()
    }
}

impl Default for MeshStyle<'_> {
    #[inline]
    fn default() -> Self {
        Self { tint: Color::WHITE, pose: None, __more: () }
    }
}

impl From<Color> for MeshStyle<'_> {
    #[inline]
    fn from(tint: Color) -> Self {
        Self { tint, pose: None, __more: () }
    }
}

impl Default for DrawList3d {
    fn default() -> Self {
        Self::new(ViewInfo::new(UVec2::ZERO, Camera3d::default()))
    }
}

/// The list of its billboards.
#[doc(hidden)]
impl AsRef<DrawList> for DrawList3d {
    fn as_ref(&self) -> &DrawList {
        &self.flat
    }
}

impl fmt::Debug for DrawList3d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.meshes()).entries(self.billboards()).entries(self.lights()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_memory_kept_does_not_grow_as_the_largest_batch_changes_its_place() {
        let meshes = [(); 20].map(|()| Mesh3d::cuboid(Vec3::ONE));
        let (mut list, material) = (DrawList3d::default(), Material3d::default());
        for frame in 0..meshes.len() {
            list.reset(list.view().clone());
            for number in (0..meshes.len()).map(|it| (it + frame) % meshes.len()) {
                (0..if number == 0 { 1000 } else { 1 }).for_each(|_| list.mesh(&meshes[number], &material));
            }
        }
        let kept: usize = list.batches.iter().map(|batch| batch.instances.capacity()).sum();
        assert!(kept < 2 * list.len(), "room for {kept}");
    }
}
