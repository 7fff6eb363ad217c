//! The 3D draw list, which gathers draw calls into instances by mesh and material without touching the GPU.
//!
//! This file holds [`DrawList3d`] and its draw calls. `batch` is the data that it stores, `command` reads that back,
//! `lighting` chooses lights and shadow maps, `terrain` and `decal` draw those, `billboard` and `name_tags` add 2D drawing,
//! and `hud` projects 3D points for 2D drawing. The folder may use `base`,
//! `math`, `resources` and the 2D list, which records billboards.

pub(crate) mod batch;
mod billboard;
pub(crate) mod command;
mod decal;
mod hud;
pub(crate) mod lighting;
mod name_tags;
mod terrain;

use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use glam::{Affine3A, Quat, UVec2, Vec3};
use rustc_hash::FxHashMap;

use self::{
    batch::{BatchKey, Fade, MeshBatch, MeshInstance, Role, TransparentContent, TransparentDraw},
    lighting::PlacedLight,
    name_tags::NameTags,
};
pub use self::{billboard::RibbonPoint3d, decal::DecalStyle};
use super::{
    d2::{DrawList, ViewInfo},
    shadow_map::ShadowMap,
};
use crate::{
    math::{
        color::Color,
        d3::{Aabb, Camera3d, Frustum, least_stretch},
        layers::Layers,
    },
    resources::d3::{
        environment::Environment,
        light::{Light3d, LightKind},
        material::{Alpha, Material3d},
        mesh::Mesh3d,
        pose::Pose,
        terrain::patch::Patch,
    },
};

/// A list of 3D draw calls for one view: meshes, billboards, lights and the environment.
///
/// A list is plain data, so it can be recorded on any thread and with no GPU.
///
/// Draw calls take coordinates in the *current space*, which starts as the local space of the object being drawn and is
/// changed by calls such as [`translate`](Self::translate). Nearer surfaces hide further ones, whatever the order of
/// the calls. Where two surfaces coincide, the one whose object has the greater `z` shows. A call with a NaN or an
/// infinity in its position or transform paints nothing and is counted in [`skipped`](Self::skipped).
///
/// An object is also drawn once for each shadow map that it is in. A shadow map's list keeps only the meshes that cast
/// shadows.
///
/// ```
/// use fanlight_render::{
///     Color,
///     d3::{DrawList3d, Material3d, Mesh3d},
///     glam::{Vec3, vec3},
/// };
///
/// let cube = Mesh3d::cuboid(Vec3::ONE);
/// let red = Material3d::from(Color::RED);
///
/// let mut list = DrawList3d::default();
/// for level in 0..3 {
///     list.scoped(|list| {
///         list.translate(vec3(0.0, level as f32, -5.0));
///         list.mesh(&cube, &red);
///     });
/// }
/// assert_eq!(list.meshes().count(), 3);
/// ```
pub struct DrawList3d {
    view: ViewInfo<Camera3d>,
    frustum: Frustum,
    /// The shadow map that the list is for, if any, with a number that is unique to this recording of it.
    pub(crate) shadow: Option<(ShadowMap<Camera3d>, u64)>,
    to_world: Affine3A,
    z: i16,
    /// The view layers of the object that is being drawn.
    layers: Layers,
    /// The fading of the objects that are being drawn, if the view fades them.
    fade: Option<Fade>,
    /// How many mesh instances the batches hold in all.
    len: usize,
    skipped: usize,
    pub(crate) batches: Vec<MeshBatch>,
    /// The index of each batch in `batches`.
    numbers: FxHashMap<BatchKey, u32>,
    /// The last frame's instance buffers, emptied.
    ///
    /// Each goes back to the batch with the same key. Otherwise all would grow to the size of the largest.
    spare: FxHashMap<BatchKey, Vec<MeshInstance>>,
    /// The blended meshes and the billboards, in recorded order.
    pub(crate) transparent_draws: Vec<TransparentDraw>,
    pub(crate) poses: Vec<Pose>,
    pub(crate) lights: Vec<PlacedLight>,
    pub(crate) environment: Option<Environment>,
    /// The 2D draw calls of all the billboards, in pane pixels.
    pub(crate) billboard_list: DrawList,
    name_tags: NameTags,
    /// An empty buffer for the patches of a terrain.
    chosen_patches: Vec<Patch>,
}

/// Per-instance options for [`DrawList3d::mesh_with`]. Varying them between instances costs no extra draw call.
///
/// More fields may be added, so end a struct literal with `..Default::default()`. A [`Color`] converts to a style with
/// that tint.
///
/// ```
/// use fanlight_render::{
///     Color,
///     d3::{DrawList3d, Material3d, Mesh3d, MeshStyle},
/// };
///
/// let style = MeshStyle { tint: Color::RED, ..Default::default() };
///
/// let mut list = DrawList3d::default();
/// list.mesh_with(&Mesh3d::sphere(0.5), &Material3d::default(), style);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshStyle<'a> {
    /// A color that multiplies the material's color. The default is white.
    ///
    /// If the tint is not opaque, the mesh is blended, whatever its material says.
    pub tint: Color,
    /// The pose that moves the mesh's joints and blends its morph targets. The default, `None`, draws it unposed.
    pub pose: Option<&'a Pose>,
    /// Reserves room for more fields, while still allowing `..Default::default()`.
    #[doc(hidden)]
    pub __more: (),
}

/// # State
///
/// A transform lasts until the end of the enclosing [`scoped`](Self::scoped) call, and never past the end of the
/// object's `draw`.
impl DrawList3d {
    /// Runs `draw`, then restores the current space. Scopes can nest.
    pub fn scoped<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let saved = self.to_world;
        let result = draw(self);
        self.to_world = saved;
        result
    }

    /// Moves the origin of the current space to `offset`, which is measured in that space.
    pub fn translate(&mut self, offset: Vec3) {
        self.to_world.translation = self.to_world(offset).into();
    }

    /// Rotates the current space about its origin.
    pub fn rotate(&mut self, rotation: Quat) {
        self.transform(Affine3A::from_quat(rotation));
    }

    /// Scales the current space about its origin, by a factor for each axis. A negative factor mirrors.
    pub fn scale(&mut self, factors: Vec3) {
        self.transform(Affine3A::from_scale(factors));
    }

    /// Applies `matrix` to everything drawn next, before the transforms already in force.
    pub fn transform(&mut self, matrix: Affine3A) {
        self.to_world *= matrix;
    }

    /// Makes the current space world space, discarding the node's transform and any applied since.
    pub fn world_space(&mut self) {
        self.to_world = Affine3A::IDENTITY;
    }

    /// Returns the view being drawn: its camera, pane size, player and so on.
    ///
    /// All views share the shadow maps of a point light or a spotlight, so a list for one of those has the light's own
    /// view.
    #[inline]
    pub fn view(&self) -> &ViewInfo<Camera3d> {
        &self.view
    }

    /// Returns whether the list is recording shadow casters for a shadow map, and not a view's image.
    #[inline]
    pub fn is_for_shadows(&self) -> bool {
        self.shadow.is_some()
    }

    /// Converts a point from the current space to world space.
    #[inline]
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.to_world.transform_point3(point)
    }

    /// Returns the length of one pixel at `point`. The point and the length are both in the current space.
    pub fn units_per_pixel(&self, point: Vec3) -> f32 {
        let ViewInfo { camera, size, .. } = &self.view;
        camera.units_per_pixel(camera.depth_of(self.to_world(point)), *size) / least_stretch(&self.to_world)
    }

    /// Returns whether a box in the current space touches the frustum, so that a large object can skip unseen parts.
    ///
    /// Always returns `true` when culling is off.
    pub fn sees(&self, bounds: Aabb) -> bool {
        !self.view.cull || self.frustum.padded(1.0).touches(bounds.transformed(&self.to_world))
    }
}

/// # Drawing
impl DrawList3d {
    /// Draws a mesh at the origin of the current space, with no tint and no pose.
    #[inline]
    pub fn mesh(&mut self, mesh: &Mesh3d, material: &Material3d) {
        self.mesh_with(mesh, material, MeshStyle::default());
    }

    /// Draws a mesh at the origin of the current space, with the tint and the pose of a [`MeshStyle`].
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
        let tint = self.fade.map_or(tint, |fade| tint.faded(fade.opacity));
        let is_faded = !is_blended && tint.a < u8::MAX;
        let is_hidden = self.fade.is_some_and(|fade| fade.opacity <= 0.0);
        let is_left_out = is_hidden || (self.is_for_shadows() && (is_blended || !material.casts_shadows));
        if !self.accepts(is_finite && pose.is_none_or(Pose::is_finite)) || is_left_out {
            return;
        }

        let key = BatchKey {
            z: self.z,
            role: Role::Mesh,
            material: material.key(),
            mesh: mesh.key(),
            is_mirrored: (matrix3.determinant() < 0.0) != pose.is_some_and(|pose| pose.mirrors(mesh)),
            is_blended: is_blended || is_faded,
            is_faded,
            is_morphed: pose.is_some() && !mesh.geometry().morphs.is_empty(),
            is_skinned: pose.is_some_and(|pose| pose.skins(mesh)),
        };
        let batch = self.batch_for(key, mesh, material);

        // Blended instances are painted back to front, so each one needs its own depth.
        if key.is_blended {
            let own_center = || self.to_world(pose.map_or(mesh.bounds(), |pose| pose.bounds(mesh)).center());
            // A node that a view fades writes its depth, so it comes last and hides nothing that is blended.
            let (z, center) = match self.fade.filter(|_| is_faded) {
                Some(fade) => (i16::MAX, fade.center),
                None => (self.z, own_center()),
            };
            let content = TransparentContent::Mesh { batch, instance: self.batches[batch].instances.len() };
            self.transparent_draws.push(TransparentDraw {
                z,
                depth: self.view.camera.depth_of(center),
                content,
            });
        }

        let instance = MeshInstance::new(self.to_world, tint, self.poses.len() as u32, self.layers);
        self.batches[batch].instances.push(instance);
        if let Some(pose) = pose {
            self.poses.push(pose.clone());
        }
        self.len += 1;
    }

    /// Adds a light at the origin of the current space, pointing along its negative z axis.
    ///
    /// The range of a point light or a spotlight is scaled with the current space.
    pub fn light(&mut self, light: &Light3d) {
        let scale = if light.kind == LightKind::Directional { 1.0 } else { least_stretch(&self.to_world) };
        let light = light.with_range(light.range * scale);
        let position = self.to_world(Vec3::ZERO);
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

    /// Sets the view's sky, ambient light, fog and tone mapping. The last call wins.
    pub fn environment(&mut self, environment: &Environment) {
        self.environment = Some(environment.clone());
    }

    /// Returns `is_finite`, and counts a skipped call if it is false.
    #[inline]
    fn accepts(&mut self, is_finite: bool) -> bool {
        self.skipped += usize::from(!is_finite);
        is_finite
    }

    /// Returns the index of the batch for `key`, which is started if there is none.
    #[inline]
    fn batch_for(&mut self, key: BatchKey, mesh: &Mesh3d, material: &Material3d) -> usize {
        self.numbers.get(&key).map(|&it| it as usize).unwrap_or_else(|| self.add_batch(key, mesh, material))
    }

    /// Starts an empty batch for `key`, and returns its index.
    #[cold]
    fn add_batch(&mut self, key: BatchKey, mesh: &Mesh3d, material: &Material3d) -> usize {
        let instances = self.spare.remove(&key).unwrap_or_default();
        self.numbers.insert(key, self.batches.len() as u32);
        self.batches.push(MeshBatch {
            key,
            mesh: mesh.clone(),
            patch: None,
            material: material.clone(),
            instances,
        });
        self.batches.len() - 1
    }
}

/// # Running a frame
///
/// These methods serve the code that runs the frame. An object's `draw` does not need them.
impl DrawList3d {
    /// Creates an empty list for `view`. The current space is world space.
    pub fn new(view: ViewInfo<Camera3d>) -> Self {
        Self {
            frustum: Frustum::new(&view.camera, view.size),
            billboard_list: DrawList::new(view.flattened()),
            view,
            shadow: None,
            to_world: Affine3A::IDENTITY,
            z: 0,
            layers: Layers::DEFAULT,
            chosen_patches: Vec::new(),
            fade: None,
            name_tags: NameTags::default(),
            len: 0,
            skipped: 0,
            batches: Vec::new(),
            numbers: FxHashMap::default(),
            spare: FxHashMap::default(),
            transparent_draws: Vec::new(),
            poses: Vec::new(),
            lights: Vec::new(),
            environment: None,
        }
    }

    /// Empties the list for another frame of `view`, keeping its allocations.
    pub fn reset(&mut self, view: ViewInfo<Camera3d>) {
        self.spare.clear();
        for MeshBatch { key, mut instances, .. } in self.batches.drain(..) {
            instances.clear();
            self.spare.insert(key, instances);
        }

        self.billboard_list.reset(view.flattened());
        self.frustum = Frustum::new(&view.camera, view.size);
        self.view = view;

        self.shadow = None;
        self.environment = None;
        self.fade = None;
        self.layers = Layers::DEFAULT;
        self.name_tags.clear();
        self.len = 0;
        self.skipped = 0;
        self.numbers.clear();
        self.transparent_draws.clear();
        self.poses.clear();
        self.lights.clear();
        self.begin_object(None, 0);
    }

    /// Makes a freshly reset list record the shadow casters of `map`.
    pub(crate) fn begin_shadows(&mut self, map: &ShadowMap<Camera3d>) {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        self.frustum = Frustum::new(&map.camera, UVec2::splat(map.side));
        self.shadow = Some((*map, NEXT.fetch_add(1, Ordering::Relaxed)));
    }

    /// Fades the meshes and billboards of the next objects, or with `None` stops doing so.
    pub(crate) fn set_fade(&mut self, fade: Option<Fade>) {
        self.fade = fade;
    }

    /// Sets the view layers of the next objects, by which decals choose their surfaces.
    #[inline]
    pub(crate) fn set_layers(&mut self, layers: Layers) {
        self.layers = layers;
    }

    /// Starts the next object, whose world transform is `placement`, or the identity if that is `None`.
    ///
    /// Blended draws are sorted by `z` before their depth, and opaque meshes are painted in order of `z`.
    #[inline]
    pub(crate) fn begin_object(&mut self, placement: Option<&Affine3A>, z: i16) {
        self.to_world = placement.copied().unwrap_or_default();
        self.z = z;
    }

    /// Returns how many mesh instances the list holds, plus the 2D instances of its billboards.
    #[inline]
    pub fn len(&self) -> usize {
        self.len + self.billboard_list.len()
    }

    /// Returns whether the list holds no meshes and no billboards. Lights are not counted.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns how many draw calls, including those in billboards, were dropped for holding a NaN or an infinity.
    #[inline]
    pub fn skipped(&self) -> usize {
        self.skipped + self.billboard_list.skipped()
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

/// Gives the 2D list that the billboards are recorded in.
#[doc(hidden)]
impl AsRef<DrawList> for DrawList3d {
    fn as_ref(&self) -> &DrawList {
        &self.billboard_list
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
        let mut list = DrawList3d::default();
        let material = Material3d::default();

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
