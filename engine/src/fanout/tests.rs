//! Runs the scene, the index, the fan-out and the audit in a small 3D space, to hold them to being generic.

use std::convert::Infallible;

use fanlight_render::{
    Camera, ViewInfo,
    glam::{Affine3A, UVec2, Vec2, Vec3, vec3},
};

use super::*;
use crate::{
    game::GameIn,
    scene::{ContextIn, Kind},
    space::{Aim, Bounds, Volume},
    view::ViewIn,
};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cuboid(Vec3, Vec3);

impl Bounds for Cuboid {
    type Point = [f32; 3];
    const EVERYTHING: Self = Self(Vec3::NEG_INFINITY, Vec3::INFINITY);

    fn from_extremes(min: [f32; 3], max: [f32; 3]) -> Self {
        Self(min.into(), max.into())
    }
    fn extremes(self) -> ([f32; 3], [f32; 3]) {
        (self.0.into(), self.1.into())
    }
    fn ordered(self) -> Self {
        self
    }
    fn is_finite(self) -> bool {
        self.0.is_finite() && self.1.is_finite()
    }
    fn magnitude(self) -> f32 {
        self.0.abs().max(self.1.abs()).max_element()
    }
    fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
    fn overlaps(self, other: Self) -> bool {
        self.0.cmple(other.1).all() && other.0.cmple(self.1).all()
    }
    fn overhang(self, inner: Self) -> f32 {
        (inner.0 - self.0).max(self.1 - inner.1).max_element()
    }
}

/// Looks along z from `eye`, and spreads by `slope` to each side.
#[derive(Clone, Copy)]
struct Pyramid {
    eye: Vec3,
    slope: f32,
}

const SLOPE_PER_PIXEL: f32 = 1e-3;

impl Volume<Cuboid> for Pyramid {
    fn padded(&self, pixels: f32) -> Self {
        Self { slope: self.slope + pixels * SLOPE_PER_PIXEL, ..*self }
    }
    fn touches(&self, Cuboid(min, max): Cuboid) -> bool {
        let aside = (min - self.eye).max(self.eye - max).truncate().max_element();
        aside.max(0.0) <= (max.z - self.eye.z) * self.slope
    }
    fn units_per_pixel(&self, bounds: Cuboid) -> f32 {
        (bounds.1.z - self.eye.z).abs().max(1.0) * SLOPE_PER_PIXEL
    }
}

#[derive(Debug, Default, PartialEq)]
struct Points {
    eye: Vec3,
    origin: Vec3,
    drawn: Vec<Vec3>,
}

#[derive(Debug)]
enum Space3d {}

impl Space for Space3d {
    type Bounds = Cuboid;
    type Transform = Vec3;
    type Matrix = Affine3A;
    type PackedMatrix = Affine3A;
    type Collider = Infallible;
    type Solid = ();
    type Camera = Vec3;
    type Rig = ();
    type Volume = Pyramid;
    type List = Points;
    const IDENTITY: Affine3A = Affine3A::IDENTITY;

    fn matrix(position: &Vec3) -> Affine3A {
        Affine3A::from_translation(*position)
    }
    fn transform(matrix: &Affine3A, _: &Vec3) -> Vec3 {
        matrix.translation.into()
    }
    fn pack(matrix: &Affine3A) -> Affine3A {
        *matrix
    }
    fn unpack(matrix: &Affine3A) -> Affine3A {
        *matrix
    }
    fn compose(outer: &Affine3A, inner: &Affine3A) -> Affine3A {
        *outer * *inner
    }
    fn invert(matrix: &Affine3A) -> Option<Affine3A> {
        Some(matrix.inverse())
    }
    fn solid(collider: Infallible, _: &Affine3A) -> ((), Cuboid) {
        match collider {}
    }
    fn bottom(bounds: Cuboid) -> f32 {
        bounds.0.y
    }
    fn world_y(y: f32, node: &Affine3A) -> f32 {
        node.translation.y + y
    }
    fn scale_and_distance(eye: &Vec3, node: &Affine3A) -> (f32, f32) {
        let distance = eye.distance(node.translation.into());
        ((distance * SLOPE_PER_PIXEL).recip(), distance)
    }
    fn mark_y_sorted(_: &mut Points, _: usize, _: i16, _: u64, _: f32) {}
    fn is_finite(matrix: &Affine3A) -> bool {
        matrix.is_finite()
    }
    fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
        Affine3A { translation: from.translation.lerp(to.translation, fraction), ..*to }
    }
    fn least_stretch(_: &Affine3A) -> f32 {
        1.0
    }
    fn place(bounds: Cuboid, matrix: &Affine3A) -> Cuboid {
        Cuboid(matrix.transform_point3(bounds.0), matrix.transform_point3(bounds.1))
    }
    fn blend_cameras(from: &Vec3, to: &Vec3, fraction: f32) -> Vec3 {
        from.lerp(*to, fraction)
    }
    fn flat(_: &mut Vec3) -> Option<&mut Camera> {
        None
    }
    fn slide(_: Vec2) -> Affine3A {
        Affine3A::IDENTITY
    }
    fn hud_camera(_: &Vec3) -> Camera {
        Camera::default()
    }
    fn volume(view: &ViewInfo<Vec3>) -> Option<Pyramid> {
        Some(Pyramid { eye: view.camera, slope: 0.5 })
    }
    fn begin_view(list: &mut Points, view: ViewInfo<Vec3>) {
        list.eye = view.camera;
        list.drawn.clear();
    }
    fn begin_object(list: &mut Points, placement: Option<&Affine3A>, _: i16) {
        list.origin = placement.map_or(Vec3::ZERO, |matrix| matrix.translation.into());
    }
    fn cast_shadows(_: &mut Self::List, _: impl FnMut(Self::Bounds, &mut dyn FnMut(&Self::Solid))) {}
    fn camera_of(list: &Points) -> &Vec3 {
        &list.eye
    }
    fn commands(list: &Points) -> usize {
        list.drawn.len()
    }
    fn skipped(_: &Points) -> usize {
        0
    }
    fn painted(list: &Points) -> impl Iterator<Item = Cuboid> {
        list.drawn.iter().map(|&point| Cuboid(point, point))
    }
}

impl Aim<Space3d> for () {
    fn begin_tick(&mut self, _: f32) {}
    fn is_new(&self) -> bool {
        false
    }
    fn snap(&mut self, eye: &mut Vec3, nodes: &[Affine3A], _: bool) {
        *eye = nodes[0].translation.into();
    }
    fn follow(&mut self, eye: &mut Vec3, _: &[Affine3A], nodes: &[Affine3A], _: f32) {
        self.snap(eye, nodes, false);
    }
    fn frame(&self, eye: Vec3, _: UVec2, _: f32) -> Vec3 {
        eye
    }
    fn flat_subject(&self, _: f32) -> Option<(Vec2, Vec2)> {
        None
    }
}

struct Star {
    velocity: Vec3,
}

impl Kind<Space3d> for Star {
    type Object = Self;
    const ON_ADD: fn(&mut Self, &mut ContextIn<Space3d>) = |_, _| {};
    const TICK: fn(&mut Self, &mut ContextIn<Space3d>) = |star, context| {
        let position = context.this().transform() + star.velocity;
        context.this_mut().set_transform(position);
    };
    const UPDATE: fn(&mut Self, f32) = |_, _| {};
    const ON_DESTROY: fn(&mut Self, &mut ContextIn<Space3d>) = |_, _| {};
    const DRAW: fn(&Self, &mut Points) = |_, list| list.drawn.push(list.origin);
    const BOUNDS: fn(&Self) -> Cuboid = |_| Cuboid(Vec3::ZERO, Vec3::ZERO);
    const CULL_BOUNDS: fn(&Self, f32) -> Cuboid = |star, _| Self::BOUNDS(star);
    const TYPE_NAME: fn(&Self) -> &'static str = |_| "Star";
}

#[test]
fn a_3d_space_is_culled_by_frustum_and_recorded_in_order_through_both_tiers() {
    let (mut game, mut rng) = (GameIn::<Space3d>::new(0), crate::Rng::new(5));
    let galaxy = game.scene.spawn_node(Vec3::X);
    let stars: Vec<_> = (0..3000)
        .map(|index| {
            let node = game
                .scene
                .spawn_node_under(galaxy, Vec3::from([(); 3].map(|()| rng.range(-100.0..100.0))))
                .unwrap();
            let velocity = if index % 10 == 0 { vec3(0.0, 0.0, -0.5) } else { Vec3::ZERO };
            game.scene.insert::<Star>(node, Star { velocity });
            node
        })
        .collect();
    game.views = vec![ViewIn::new(Vec3::ZERO), ViewIn::new(vec3(30.0, 0.0, -50.0))];
    game.catch_up();
    (0..3).for_each(|_| _ = game.tick(|_| {}));
    assert_eq!(game.scene.moving(), 300);
    Audit::new().check(&game, UVec2::splat(100).into()).unwrap();

    let mut drawn = Vec::new();
    let collect = |recording: &Recording<Points>| {
        drawn.push(recording.parts.iter().flat_map(|part| part.drawn.clone()).collect::<Vec<_>>());
        Ok(())
    };
    FanOut::new(NonZeroUsize::new(3), true)
        .record(game.shots(UVec2::splat(100).into(), 1.0), collect)
        .unwrap();
    for (view, drawn) in game.views.iter().zip(drawn) {
        let pyramid = Pyramid { eye: view.camera, slope: 0.5 };
        let inside = |point: &Vec3| pyramid.touches(Cuboid(*point, *point));
        let all = stars.iter().map(|&star| game.scene.node(star).unwrap().transform() + Vec3::X);
        let expected: Vec<_> = all.filter(inside).collect();
        assert!(expected.len() > 50 && drawn.len() < expected.len() + 20);
        assert_eq!(drawn.into_iter().filter(inside).collect::<Vec<_>>(), expected);
    }
}
