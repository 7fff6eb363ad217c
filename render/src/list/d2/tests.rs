use glam::{Vec2, uvec2, vec2};

use super::*;
use crate::{
    math::{
        color::Color,
        d2::{PixelRect, camera::Camera},
    },
    resources::{
        image::Image,
        text::TextStyle,
        texture::{Filter, Texture},
    },
};

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// Returns a list whose world space is pane pixels.
fn list() -> DrawList {
    DrawList::new(ViewInfo::new(uvec2(200, 100), Camera::at(vec2(100.0, 50.0))))
}

fn texture() -> Texture {
    Texture::new(Image::from_fn(uvec2(8, 4), |_, _| Color::WHITE).unwrap())
}

fn shade(red: u8) -> Color {
    Color::rgb(red, 0, 0)
}

#[test]
fn lists_can_cross_threads() {
    fn assert_shareable<T: Send + Sync>() {}
    assert_shareable::<Recording>();
    assert_eq!(size_of::<Texture>(), size_of::<usize>());
}

#[test]
fn z_orders_commands_across_parts_and_keeps_ties_as_recorded() {
    let mut parts = [list(), list()];
    for (part, z, red) in [(0, 1, 3), (0, 0, 1), (0, 1, 4), (1, -1, 0), (1, 0, 2), (1, 1, 5)] {
        parts[part].set_z(z);
        parts[part].rect(UNIT, shade(red));
    }
    let mut recording = Recording { parts: parts.into(), ..Recording::default() };
    recording.hud.set_z(i16::MIN);
    recording.hud.rect(UNIT, shade(6));
    assert!(recording.commands().map(|command| command.color.r).eq(0..7));
}

#[test]
fn state_that_changes_nothing_opens_no_span() {
    let mut list = list();
    for _ in 0..3 {
        list.begin_object(None, 0);
        list.scoped(|list| list.set_blend(BlendMode::Additive));
        list.rect(UNIT, Color::RED);
        list.set_z(4);
    }
    list.begin_object(None, 0);
    assert_eq!(list.spans.len(), 1);
}

#[test]
fn scopes_and_objects_end_all_state() {
    let disturb = |list: &mut DrawList| {
        list.screen_space();
        list.rotate(1.0);
        list.clip(UNIT);
        list.set_z(9);
        list.set_blend(BlendMode::Multiply);
        list.set_pixel_snap(true);
    };
    let [mut plain, mut scoped, mut next_object] = [list(), list(), list()];
    scoped.scoped(disturb);
    disturb(&mut next_object);
    next_object.begin_object(None, 0);
    for list in [&mut plain, &mut scoped, &mut next_object] {
        list.rect(Rect::new(0.3, 0.3, 5.0, 5.0), Color::RED);
    }
    assert_eq!(scoped, plain);
    assert_eq!(next_object, plain);
}

#[test]
fn transforms_apply_innermost_first() {
    let mut list = list();
    list.begin_object(Some(&Affine2::from_translation(vec2(10.0, 0.0))), 0);
    list.scale(Vec2::splat(2.0));
    list.translate(vec2(0.0, 5.0));
    list.rect(UNIT, Color::RED);
    assert_eq!(list.commands().next().unwrap().bounds(), Rect::new(10.0, 10.0, 2.0, 2.0));
    assert_eq!(list.units_per_pixel(), 0.5);
    assert_eq!(list.visible_rect(), Rect::new(-5.5, -5.5, 101.0, 51.0));
}

#[test]
fn a_source_is_cut_down_to_its_texture() {
    let mut list = list();
    let texture = texture();
    for source in [PixelRect::new(6, 1, u32::MAX, 2), PixelRect::new(8, 0, 4, 4)] {
        list.sprite_with(&texture, Vec2::ZERO, &SpriteStyle::new().with_source(source));
    }
    let source = PixelRect::new(6, 1, 2, 2);
    let primitives: Vec<_> = list.commands().map(|command| command.primitive).collect();
    assert_eq!(primitives, [Primitive::Sprite { texture: &texture, source, filter: Filter::Nearest }]);
}

#[test]
fn a_style_knows_the_bounds_of_what_it_draws() {
    let mut list = list();
    let texture = texture();
    let style = SpriteStyle::new().with_origin(vec2(0.1, 1.0)).with_rotation(0.6).with_flip_x(true);
    list.sprite_with(&texture, Vec2::ZERO, &style);
    let drawn = list.commands().next().unwrap().bounds();
    let said = style.bounds(&texture);
    assert!(drawn.min.abs_diff_eq(said.min, 1e-4) && drawn.max.abs_diff_eq(said.max, 1e-4));
}

#[test]
fn a_turned_circle_has_the_bounds_of_a_circle() {
    let mut list = list();
    list.rotate(0.7);
    list.circle(Vec2::ZERO, 10.0, Color::RED);
    assert!(list.commands().next().unwrap().bounds().size().abs_diff_eq(Vec2::splat(20.0), 1e-4));
}

#[test]
fn a_number_that_is_not_finite_skips_the_call_wherever_it_is() {
    let texture = texture();
    let style = SpriteStyle::new();
    type Call<'a> = &'a dyn Fn(&mut DrawList, f32);
    let calls: [Call; 15] = [
        &|list, bad| list.rect(Rect::new(0.0, 0.0, bad, 1.0), Color::RED),
        &|list, bad| list.rounded_rect(UNIT, bad, Color::RED),
        &|list, bad| list.rect(UNIT, Paint::outline(bad, Color::RED)),
        &|list, bad| list.circle(Vec2::ONE, bad, Color::RED),
        &|list, bad| list.line(Vec2::ZERO, vec2(bad, 1.0), 1.0, Color::RED),
        &|list, bad| list.line(Vec2::ZERO, Vec2::ONE, bad, Color::RED),
        &|list, bad| list.capsule(vec2(1.0, bad), Vec2::ONE, 1.0, Color::RED),
        &|list, bad| list.polygon(&[Vec2::ZERO, Vec2::X, vec2(0.0, bad)], Color::RED),
        &|list, bad| list.sprite(&texture, vec2(bad, 0.0)),
        &|list, bad| list.sprite_with(&texture, Vec2::ONE, &style.with_rotation(bad)),
        &|list, bad| list.sprite_with(&texture, Vec2::ONE, &style.with_origin(vec2(bad, 0.0))),
        &|list, bad| list.text("a", vec2(0.0, bad), 10.0, Color::RED),
        &|list, bad| list.text("a", Vec2::ONE, bad, Color::RED),
        &|list, bad| {
            list.text_with("a", Vec2::ONE, &TextStyle::new(9.0, Color::RED).with_anchor(vec2(bad, 0.0)));
        },
        &|list, bad| {
            list.rotate(bad);
            list.rect(UNIT, Color::RED);
        },
    ];
    for (index, call) in calls.iter().enumerate() {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let mut list = list();
            call(&mut list, bad);
            assert_eq!((list.len(), list.skipped()), (0, 1), "call {index} with {bad}");
        }
    }
}

#[test]
fn shapes_with_no_area_record_nothing_and_are_no_fault() {
    let mut list = list();
    list.circle(Vec2::ONE, -3.0, Color::RED);
    list.line(Vec2::ONE, Vec2::ONE, 2.0, Color::RED);
    list.rect(UNIT, Paint::outline(0.0, Color::RED));
    list.rect(Rect::new(0.0, 0.0, -4.0, 2.0), Color::RED);
    list.scoped(|list| {
        list.scale(Vec2::X);
        list.rect(UNIT, Color::RED);
    });
    list.polygon(&[], Color::RED);
    list.polygon(&[Vec2::ONE], Color::RED);
    list.polygon(&[Vec2::ZERO, Vec2::ONE, Vec2::splat(2.0)], Color::RED);
    list.text(" \n", Vec2::ONE, 12.0, Color::RED);
    assert_eq!((list.len(), list.skipped()), (0, 0));
}

#[test]
fn text_stays_inside_its_measure() {
    for (anchor, rotation) in [(Vec2::ZERO, 0.0), (vec2(0.5, 1.0), 0.0), (Vec2::ONE, 0.8)] {
        let mut list = list();
        let text = "jÅ_ W\n|gy";
        let style = TextStyle::new(31.0, Color::WHITE).with_anchor(anchor);
        list.rotate(rotation);
        list.text_with(text, Vec2::ZERO, &style);
        let measure = style.measure(text).inflated(0.75);
        assert_eq!(list.len(), 7);
        assert!(
            list.commands().all(|glyph| measure.encloses(glyph.bounds_in(&Affine2::from_angle(-rotation))))
        );
    }
}

#[test]
fn clipping_to_everything_clips_nothing_and_a_nan_clip_is_counted() {
    let mut list = list();
    list.clip(Rect::EVERYTHING);
    list.rect(UNIT, Color::RED);
    assert_eq!(list.commands().next().unwrap().clip.bounds(), Rect::EVERYTHING);
    list.clip(Rect::new(f32::NAN, 0.0, 1.0, 1.0));
    assert_eq!(list.skipped(), 1);
}
