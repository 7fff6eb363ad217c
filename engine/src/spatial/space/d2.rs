use std::convert::Infallible;

use fanlight_render::{
    Camera, Color, DrawList, Layers, Paint, Rect, ShadowMap, Transform, ViewInfo,
    glam::{Affine2, UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles},
    stretch,
};

use super::{
    Space,
    aim::Aim,
    bounds::Bounds,
    cull_rect::{CullRect, OUTWARD, lanes},
};
use crate::spatial::{
    camera::Rig,
    collision::{Collider, Placed, WorldCollider},
};

/// The plane: y points down, and angles are clockwise radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space2d {}

impl Space for Space2d {
    type Vector = Vec2;
    type Bounds = Rect;
    type Transform = Transform;
    type Matrix = Affine2;
    type PackedMatrix = [f32; 6];
    type Collider = Collider;
    type WorldCollider = WorldCollider;
    type Camera = Camera;
    type Lens = Infallible;
    type Rig = Rig;
    type Volume = CullRect;
    type List = DrawList;

    const IDENTITY: Affine2 = Affine2::IDENTITY;
    const EARSHOT: [f32; 2] = [200.0, 1200.0];

    #[inline]
    fn matrix(transform: &Transform) -> Affine2 {
        transform.matrix()
    }

    fn transform(matrix: &Affine2, near: &Transform) -> Transform {
        if matrix.matrix2 == near.matrix().matrix2 {
            return Transform { position: matrix.translation, ..*near };
        }
        // A mirror image can be had by flipping either axis, so x keeps the sign that it has.
        let flip = Vec2::new(near.scale.x.signum(), 1.0);
        let unflipped = Transform::from_matrix(&(*matrix * Affine2::from_scale(flip)));
        unflipped.with_scale(unflipped.scale * flip)
    }

    #[inline]
    fn move_to(transform: &mut Transform, matrix: &mut [f32; 6], position: Vec2) {
        (transform.position, matrix[4], matrix[5]) = (position, position.x, position.y);
    }

    #[inline]
    fn pack(matrix: &Affine2) -> [f32; 6] {
        matrix.to_cols_array()
    }

    #[inline]
    fn unpack(packed: &[f32; 6]) -> Affine2 {
        Affine2::from_cols_array(packed)
    }

    #[inline]
    fn compose(outer: &Affine2, inner: &Affine2) -> Affine2 {
        *outer * *inner
    }

    fn invert(matrix: &Affine2) -> Option<Affine2> {
        matrix.matrix2.determinant().is_normal().then(|| matrix.inverse()).filter(Affine2::is_finite)
    }

    #[inline]
    fn is_finite(matrix: &Affine2) -> bool {
        (Vec4::from(matrix.matrix2.to_cols_array()) + matrix.translation.xyxy()).is_finite()
    }

    #[inline]
    fn blend(from: &Affine2, to: &Affine2, fraction: f32) -> Affine2 {
        // The same arithmetic as `Camera::lerp`, so that a followed node holds exactly still.
        let back = 1.0 - fraction;
        Affine2::from_mat2_translation(
            to.matrix2 - (to.matrix2 - from.matrix2) * back,
            to.translation - (to.translation - from.translation) * back,
        )
    }

    fn least_stretch(matrix: &Affine2) -> f32 {
        stretch(matrix).0
    }

    #[inline]
    fn place(bounds: Rect, matrix: &Affine2) -> Rect {
        bounds.transformed(matrix)
    }

    #[inline]
    fn point(matrix: &Affine2, point: Vec2) -> Vec2 {
        matrix.transform_point2(point)
    }

    #[inline]
    fn offset(matrix: &Affine2, offset: Vec2) -> Vec2 {
        matrix.transform_vector2(offset)
    }

    fn translation(offset: Vec2) -> Affine2 {
        Affine2::from_translation(offset)
    }

    #[inline]
    fn origin(matrix: &Affine2) -> Vec2 {
        matrix.translation
    }

    fn bottom(bounds: Rect) -> f32 {
        bounds.max.y
    }

    fn world_y(y: f32, node: &Affine2) -> f32 {
        node.transform_point2(Vec2::new(0.0, y)).y
    }

    fn blend_cameras(from: &Camera, to: &Camera, fraction: f32) -> Camera {
        if from.is_valid() { from.lerp(to, fraction) } else { *to }
    }

    fn flat(camera: &mut Camera) -> Option<&mut Camera> {
        Some(camera)
    }

    fn flat_list(list: &mut DrawList) -> Option<&mut DrawList> {
        Some(list)
    }

    fn slide(offset: Vec2) -> Affine2 {
        Affine2::from_translation(offset)
    }

    fn scale_and_distance(ViewInfo { camera, .. }: &ViewInfo, node: &Affine2) -> (f32, f32) {
        (camera.zoom * stretch(node).1, camera.center.distance(node.translation))
    }

    fn hud_view(view: &ViewInfo) -> ViewInfo {
        view.with_camera(if view.camera.is_valid() { view.camera } else { Camera::default() })
    }

    fn pointed_at(camera: &Camera, pixel: Vec2, pane: UVec2) -> Vec2 {
        camera.screen_to_world(pixel, pane)
    }

    fn ear_of_camera(camera: &Camera) -> [Vec2; 2] {
        [camera.center, Vec2::from_angle(camera.rotation)]
    }

    fn ear_of_node(node: &Affine2) -> [Vec2; 2] {
        [node.translation, Vec2::X]
    }

    fn outline(hud: &mut DrawList, bounds: Rect, [margin, width]: [f32; 2], color: Color) {
        let pixel = hud.units_per_pixel();
        hud.rect(bounds.inflated(margin * pixel), Paint::outline(width * pixel, color));
    }

    fn volume(view: &ViewInfo) -> Option<CullRect> {
        view.camera.is_valid().then(|| CullRect::new(view))
    }

    fn begin_view(list: &mut DrawList, view: ViewInfo) {
        list.reset(view);
    }

    #[inline]
    fn begin_object(list: &mut DrawList, placement: Option<&Affine2>, z: i16) {
        list.begin_object(placement, z);
    }

    fn mark_y_sorted(list: &mut DrawList, start: usize, z: i16, group: u64, y: f32) {
        list.mark_y_sorted(start, z, group, y);
    }

    fn cast_shadows(list: &mut DrawList, mut near: impl FnMut(Rect, &mut dyn FnMut(&WorldCollider))) {
        list.cast_shadows(|area, layers, walls| {
            near(area, &mut |solid| {
                // A light that is carried is inside its bearer, who must not smother it.
                let holds_light =
                    || solid.bounds().contains(area.center()) && solid.distance(area.center()) <= 0.0;
                if solid.layers().intersects(layers) && !holds_light() {
                    walls.extend(solid.walls());
                }
            });
        });
    }

    fn shadow_maps(_: &[DrawList], _: &mut Vec<ShadowMap<Camera>>) -> Option<&'static str> {
        None
    }

    fn begin_shadows(_: &mut DrawList, _: &ShadowMap<Camera>) {}

    fn camera_of(list: &DrawList) -> &Camera {
        &list.view().camera
    }

    #[inline]
    fn commands(list: &DrawList) -> usize {
        list.len()
    }

    #[inline]
    fn skipped(list: &DrawList) -> usize {
        list.skipped()
    }

    fn painted(list: &DrawList) -> impl Iterator<Item = Rect> {
        let to_world = list.view().camera.matrix(list.view().size).inverse();
        let lit = list.lights().map(move |light| {
            let circle = to_world * light.to_pixels;
            let reach = Vec2::from([0, 1].map(|row| circle.matrix2.row(row).length()));
            Rect::from_center_size(circle.translation, 2.0 * reach)
        });
        let painted = list.commands().filter(|command| command.color.a > 0).filter_map(move |command| {
            command.bounds().intersection(command.clip.bounds())?;
            command.bounds_in(&to_world).intersection(command.clip.bounds_in(&to_world)?)
        });
        painted.chain(lit)
    }
}

impl Aim<Space2d> for Rig {
    fn begin_tick(&mut self, seconds: f32) {
        self.advance(seconds);
    }

    fn is_new(&self) -> bool {
        !self.has_begun
    }

    fn snap(&mut self, camera: &mut Camera, nodes: &[Affine2], begins_blend: bool) {
        self.jump_to(camera, around(nodes), nodes.len() > 1);
        if begins_blend {
            self.hold();
        }
    }

    fn follow(&mut self, camera: &mut Camera, before: &[Affine2], nodes: &[Affine2], dt: f32) {
        let subjects = around(nodes);
        self.pursue(camera, subjects, nodes.len() > 1, subjects.center() - around(before).center(), dt);
    }

    fn use_lens(_: &mut Camera, lens: &Infallible) {
        match *lens {}
    }

    fn keep_clear(&mut self, _: &mut Camera, _: impl Fn(Vec2, Vec2, Layers) -> Option<f32>) {}

    fn frame(&self, camera: Camera, pane: UVec2, fraction: f32) -> Camera {
        self.fit(camera, pane, fraction)
    }

    fn flat_confine(&self, camera: Camera, pane: UVec2) -> Camera {
        self.confine(camera, pane)
    }

    fn flat_subject(&self, fraction: f32) -> Option<(Vec2, Vec2)> {
        Some(self.subject_and_shake(fraction))
    }
}

fn around(nodes: &[Affine2]) -> Rect {
    Rect::around(nodes.iter().map(|node| node.translation)).unwrap_or_default()
}

impl Bounds for Rect {
    type Point = [f32; 2];
    type Vector = Vec2;

    const EVERYTHING: Self = Self::EVERYTHING;

    #[inline]
    fn from_extremes(min: [f32; 2], max: [f32; 2]) -> Self {
        Self { min: Vec2::from(min), max: Vec2::from(max) }
    }

    #[inline]
    fn extremes(self) -> ([f32; 2], [f32; 2]) {
        (self.min.into(), self.max.into())
    }

    #[inline]
    fn between(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    #[inline]
    fn ends(self) -> (Vec2, Vec2) {
        (self.min, self.max)
    }

    #[inline]
    fn ordered(self) -> Self {
        Self::from_corners(self.min, self.max)
    }

    #[inline]
    fn is_finite(self) -> bool {
        lanes(self).is_finite()
    }

    fn magnitude(self) -> f32 {
        lanes(self).abs().max_element()
    }

    #[inline]
    fn same(self, other: Self) -> bool {
        lanes(self).cmpeq(lanes(other)).all()
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { min: lanes(self).min(lanes(other)).xy(), max: lanes(self).max(lanes(other)).zw() }
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        self.overlaps(other)
    }

    #[inline]
    fn overhang(self, inner: Self) -> f32 {
        ((lanes(inner) - lanes(self)) * OUTWARD).max_element()
    }
}
