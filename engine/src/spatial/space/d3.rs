use fanlight_render::{
    Camera, Color, DrawList, Layers, ShadowMap, ViewInfo,
    d3::{Aabb, Camera3d, DrawList3d, Frustum, Lens, LightKind, Lighting, Transform3d, least_stretch},
    glam::{Affine3, Affine3A, UVec2, Vec2, Vec3, Vec3A},
};

use super::{
    Space,
    aim::Aim,
    bounds::{Bounds, Volume},
};
use crate::spatial::{
    camera::Rig3d,
    collision::{Collider3d, WorldCollider3d},
};

/// What the audit takes a sky or a sun to paint, since either shows wherever its node is.
const ALL_AROUND: Aabb = Aabb { min: Vec3::splat(-1e9), max: Vec3::splat(1e9) };

/// Space as glTF has it: y is up, axes are right-handed, and lengths are meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space3d {}

impl Space for Space3d {
    type Vector = Vec3;
    type Bounds = Aabb;
    type Transform = Transform3d;
    type Matrix = Affine3A;
    type PackedMatrix = Affine3;
    type Collider = Collider3d;
    type WorldCollider = WorldCollider3d;
    type Camera = Camera3d;
    type Lens = Lens;
    type Rig = Rig3d;
    type Volume = Frustum;
    type List = DrawList3d;

    const IDENTITY: Affine3A = Affine3A::IDENTITY;
    const EARSHOT: [f32; 2] = [4.0, 60.0];

    #[inline]
    fn matrix(transform: &Transform3d) -> Affine3A {
        transform.matrix()
    }

    fn transform(matrix: &Affine3A, near: &Transform3d) -> Transform3d {
        if matrix.matrix3 == near.matrix().matrix3 {
            return Transform3d { position: matrix.translation.into(), ..*near };
        }
        // A mirror image can be had by flipping any axis, so x and y keep the signs that they have.
        let flip = near.scale.signum().with_z(1.0);
        let unflipped = Transform3d::from_matrix(&(*matrix * Affine3A::from_scale(flip)));
        unflipped.with_scale(unflipped.scale * flip)
    }

    #[inline]
    fn move_to(transform: &mut Transform3d, matrix: &mut Affine3, position: Vec3) {
        (transform.position, matrix.translation) = (position, position);
    }

    #[inline]
    fn pack(matrix: &Affine3A) -> Affine3 {
        Affine3 { matrix3: matrix.matrix3.into(), translation: matrix.translation.into() }
    }

    #[inline]
    fn unpack(packed: &Affine3) -> Affine3A {
        Affine3A::from_mat3_translation(packed.matrix3, packed.translation)
    }

    #[inline]
    fn compose(outer: &Affine3A, inner: &Affine3A) -> Affine3A {
        *outer * *inner
    }

    fn invert(matrix: &Affine3A) -> Option<Affine3A> {
        matrix.matrix3.determinant().is_normal().then(|| matrix.inverse()).filter(Affine3A::is_finite)
    }

    #[inline]
    fn is_finite(matrix: &Affine3A) -> bool {
        (matrix.x_axis + matrix.y_axis + matrix.z_axis + matrix.translation).is_finite()
    }

    #[inline]
    fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
        // The same arithmetic as `Camera3d::lerp`, so that a followed node holds still.
        let back = 1.0 - fraction;
        Affine3A {
            matrix3: to.matrix3 - (to.matrix3 - from.matrix3) * back,
            translation: to.translation - (to.translation - from.translation) * back,
        }
    }

    fn least_stretch(matrix: &Affine3A) -> f32 {
        least_stretch(matrix)
    }

    #[inline]
    fn place(bounds: Aabb, matrix: &Affine3A) -> Aabb {
        bounds.transformed(matrix)
    }

    #[inline]
    fn point(matrix: &Affine3A, point: Vec3) -> Vec3 {
        matrix.transform_point3(point)
    }

    #[inline]
    fn offset(matrix: &Affine3A, offset: Vec3) -> Vec3 {
        matrix.transform_vector3(offset)
    }

    fn translation(offset: Vec3) -> Affine3A {
        Affine3A::from_translation(offset)
    }

    #[inline]
    fn origin(matrix: &Affine3A) -> Vec3 {
        matrix.translation.into()
    }

    /// Depth decides what hides what, so y-sorting changes nothing.
    fn bottom(_: Aabb) -> f32 {
        0.0
    }

    fn world_y(_: f32, _: &Affine3A) -> f32 {
        0.0
    }

    fn blend_cameras(from: &Camera3d, to: &Camera3d, fraction: f32) -> Camera3d {
        if from.is_valid() { from.lerp(to, fraction) } else { *to }
    }

    fn flat_list(_: &mut DrawList3d) -> Option<&mut DrawList> {
        None
    }

    fn flat(_: &mut Camera3d) -> Option<&mut Camera> {
        None
    }

    fn slide(_: Vec2) -> Affine3A {
        Affine3A::IDENTITY
    }

    fn scale_and_distance(ViewInfo { camera, size, .. }: &ViewInfo<Camera3d>, node: &Affine3A) -> (f32, f32) {
        let distance = camera.position.distance(node.translation.into());
        (least_stretch(node) / camera.units_per_pixel(distance, *size), distance)
    }

    fn hud_view(view: &ViewInfo<Camera3d>) -> ViewInfo {
        view.flattened()
    }

    fn pointed_at(camera: &Camera3d, pixel: Vec2, pane: UVec2) -> Vec2 {
        camera.picture_point(pixel, pane)
    }

    fn ear_of_camera(camera: &Camera3d) -> [Vec3; 2] {
        [camera.position, camera.right()]
    }

    fn ear_of_node(node: &Affine3A) -> [Vec3; 2] {
        [node.translation, node.x_axis.normalize_or_zero()].map(Vec3::from)
    }

    fn outline(hud: &mut DrawList, bounds: Aabb, [_, width]: [f32; 2], color: Color) {
        bounds.edges().for_each(|[from, to]| hud.line_3d(from, to, width, color));
    }

    fn volume(view: &ViewInfo<Camera3d>) -> Option<Frustum> {
        view.camera.is_valid().then(|| Frustum::new(&view.camera, view.size))
    }

    fn begin_view(list: &mut DrawList3d, view: ViewInfo<Camera3d>) {
        list.reset(view);
    }

    #[inline]
    fn begin_object(list: &mut DrawList3d, placement: Option<&Affine3A>, z: i16) {
        list.begin_object(placement, z);
    }

    fn mark_y_sorted(_: &mut DrawList3d, _: usize, _: i16, _: u64, _: f32) {}

    fn cast_shadows(_: &mut DrawList3d, _: impl FnMut(Aabb, &mut dyn FnMut(&WorldCollider3d))) {}

    fn shadow_maps(parts: &[DrawList3d], maps: &mut Vec<ShadowMap<Camera3d>>) -> Option<&'static str> {
        const { assert!(Lighting::MOST_LIGHTS == 32 && Lighting::MOST_SHADOWED == 4) };
        let lighting = Lighting::of(parts);
        maps.extend(lighting.lights.iter().flat_map(|light| light.shadow_maps(parts[0].view())));
        lighting.is_over_limit.then_some("32 lights, with shadows from one directional light and 4 others")
    }

    fn begin_shadows(list: &mut DrawList3d, map: &ShadowMap<Camera3d>) {
        list.begin_shadows(map);
    }

    fn camera_of(list: &DrawList3d) -> &Camera3d {
        &list.view().camera
    }

    #[inline]
    fn commands(list: &DrawList3d) -> usize {
        list.len()
    }

    #[inline]
    fn skipped(list: &DrawList3d) -> usize {
        list.skipped()
    }

    fn painted(list: &DrawList3d) -> impl Iterator<Item = Aabb> {
        let meshes = list.meshes().filter_map(|mesh| Aabb::around(mesh.positions()));
        let lights = list.lights().map(|it| match it.light.kind {
            LightKind::Directional => ALL_AROUND,
            _ => Aabb::around_sphere(it.position, it.light.range),
        });
        let billboards = list.billboards().filter_map(|billboard| billboard.bounds());
        meshes.chain(billboards).chain(lights).chain(list.last_environment().map(|_| ALL_AROUND))
    }
}

impl Aim<Space3d> for Rig3d {
    fn begin_tick(&mut self, seconds: f32) {
        self.advance(seconds);
    }

    fn is_new(&self) -> bool {
        !self.has_begun
    }

    fn snap(&mut self, camera: &mut Camera3d, nodes: &[Affine3A], begins_blend: bool) {
        self.jump_to(camera, nodes);
        if begins_blend {
            self.hold();
        }
    }

    fn follow(&mut self, camera: &mut Camera3d, _: &[Affine3A], nodes: &[Affine3A], dt: f32) {
        self.pursue(camera, nodes, dt);
    }

    fn use_lens(camera: &mut Camera3d, lens: &Lens) {
        camera.lens = *lens;
    }

    fn keep_clear(&mut self, camera: &mut Camera3d, cast: impl Fn(Vec3, Vec3, Layers) -> Option<f32>) {
        self.avoid_walls(camera, cast);
    }

    fn frame(&self, camera: Camera3d, pane: UVec2, fraction: f32) -> Camera3d {
        self.fit(camera, pane, fraction)
    }

    fn flat_confine(&self, camera: Camera, _: UVec2) -> Camera {
        camera
    }

    fn flat_subject(&self, _: f32) -> Option<(Vec2, Vec2)> {
        None
    }
}

impl Bounds for Aabb {
    type Point = [f32; 3];
    type Vector = Vec3;

    const EVERYTHING: Self = Self::EVERYTHING;

    #[inline]
    fn from_extremes(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    #[inline]
    fn extremes(self) -> ([f32; 3], [f32; 3]) {
        (self.min.into(), self.max.into())
    }

    #[inline]
    fn between(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    #[inline]
    fn ends(self) -> (Vec3, Vec3) {
        (self.min, self.max)
    }

    #[inline]
    fn ordered(self) -> Self {
        Self::from_corners(self.min, self.max)
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn magnitude(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    #[inline]
    fn same(self, other: Self) -> bool {
        (Vec3A::from(self.min).cmpeq(other.min.into()) & Vec3A::from(self.max).cmpeq(other.max.into())).all()
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        self.union(other)
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        self.overlaps(other)
    }

    #[inline]
    fn overhang(self, inner: Self) -> f32 {
        (inner.min - self.min).max(self.max - inner.max).max_element()
    }
}

impl Volume<Aabb> for Frustum {
    #[inline]
    fn padded(&self, pixels: f32) -> Self {
        self.padded(pixels)
    }

    #[inline]
    fn touches(&self, bounds: Aabb) -> bool {
        self.touches(bounds)
    }

    fn units_per_pixel(&self, bounds: Aabb) -> f32 {
        self.units_per_pixel(bounds)
    }
}
