//! Each draw call against arithmetic, and all of them against one golden image.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fanlight::{
    prelude::*,
    testing::{Golden, differing_pixels},
};

use super::{assert_near, centers, ink, inked_area, on_each_backend};
use crate::support::{golden_path, square, texture};

const SIZE: UVec2 = uvec2(64, 64);
const MIDDLE: Vec2 = vec2(32.3, 31.6);

fn star(radius: f32) -> Vec<Vec2> {
    (0..10)
        .map(|point| {
            Vec2::from_angle(point as f32 * TAU / 10.0 - FRAC_PI_2) * radius * [1.0, 0.45][point % 2]
        })
        .collect()
}

#[test]
fn a_rectangle_on_whole_pixels_is_exact_and_one_between_them_is_shared() {
    on_each_backend(SIZE, |mut screen| {
        let rect = Rect::new(3.0, 5.0, 20.0, 7.0);
        let image = screen.sketch(Color::BLACK, move |list| list.rect(rect, Color::RED));
        assert!(
            centers(&image)
                .all(|(at, color)| color == if rect.contains(at) { Color::RED } else { Color::BLACK })
        );

        let image =
            screen.sketch(Color::BLACK, move |list| list.rect(rect.translated(vec2(0.25, 0.5)), Color::RED));
        for (x, y, red) in [(3, 8, 191), (23, 8, 64), (10, 5, 128), (3, 5, 96), (24, 8, 0)] {
            assert_near(image.pixel(x, y), Color::rgb(red, 0, 0));
        }
    });
}

#[test]
fn shapes_cover_their_area_under_any_transform() {
    const RED: Color = Color::RED;
    type Case = (fn(&mut DrawList), f32);
    let cases: [Case; 9] = [
        (|list| list.circle(Vec2::ZERO, 14.0, RED), PI * 196.0),
        (|list| list.circle(Vec2::ZERO, 14.0, Paint::outline(2.0, RED)), PI * (196.0 - 144.0)),
        (|list| list.rounded_rect(square(24.0), 6.0, RED), 576.0 - (4.0 - PI) * 36.0),
        (|list| list.rect(square(24.0), Paint::outline(3.0, RED)), 576.0 - 324.0),
        (|list| list.rect(square(10.0), Paint::outline(99.0, RED)), 100.0),
        (|list| list.line(vec2(-12.0, -9.0), vec2(12.0, 9.0), 0.3, RED), 9.0),
        (|list| list.capsule(vec2(-10.0, 0.0), vec2(10.0, 0.0), 4.0, RED), 160.0 + PI * 16.0),
        (|list| list.polygon(&star(18.0), RED), 5.0 * 18.0 * 8.1 * (TAU / 10.0).sin()),
        (
            |list| list.polygon(&[vec2(-9.0, 0.0), vec2(0.0, 15.0), vec2(0.0, 15.0), vec2(12.0, 0.0)], RED),
            157.5,
        ),
    ];
    let sheared = Affine2::from_cols(vec2(1.0, 0.2), vec2(0.5, 0.9), Vec2::ZERO);
    on_each_backend(SIZE, |mut screen| {
        for matrix in
            [Affine2::IDENTITY, Affine2::from_angle(0.6), Affine2::from_scale(vec2(-1.5, 0.7)), sheared]
        {
            for (index, (draw, area)) in cases.into_iter().enumerate() {
                let image = screen.sketch(Color::BLACK, move |list| {
                    list.translate(MIDDLE);
                    list.transform(matrix);
                    draw(list);
                });
                let ratio = ink(&image) / (area * matrix.matrix2.determinant().abs());
                assert!((ratio - 1.0).abs() < 0.03, "shape {index} under {matrix} has {ratio} of its area");
                assert!(
                    image.pixels().iter().any(|pixel| (10..245).contains(&pixel.r)),
                    "shape {index} is jagged"
                );
            }
        }
    });
}

#[test]
fn a_see_through_polygon_shows_no_seams_and_stays_within_a_pixel_of_its_points() {
    on_each_backend(SIZE, |mut screen| {
        let points: Vec<_> = star(30.0).into_iter().map(|point| point + MIDDLE).collect();
        let bounds = Rect::around(points.clone()).unwrap();
        let image = screen.sketch(Color::BLACK, move |list| list.polygon(&points, Color::RED.faded(0.5)));
        assert!(
            centers(&image)
                .all(|(at, color)| color.r <= 128 && (at.distance(MIDDLE) > 12.0 || color.r == 128))
        );
        assert!(bounds.inflated(1.0).encloses(inked_area(&image)));
    });
}

#[test]
fn a_polygon_thinner_than_a_pixel_is_as_faint_as_it_is_thin() {
    on_each_backend(SIZE, |mut screen| {
        let sliver = [(5.0, 20.3), (55.0, 20.3), (55.0, 20.5), (5.0, 20.5)].map(Vec2::from);
        let ink = ink(&screen.sketch(Color::BLACK, move |list| list.polygon(&sliver, Color::RED)));
        assert!((8.0..12.0).contains(&ink), "{ink}");
    });
}

#[test]
fn blend_modes_follow_their_formulas_on_encoded_values() {
    let ground = Color::rgb(200, 100, 40);
    let paint = Color::rgba(100, 200, 255, 102);
    let cases = [
        (BlendMode::Alpha, Color::rgb(160, 140, 126)),
        (BlendMode::Additive, Color::rgb(240, 180, 142)),
        (BlendMode::Multiply, Color::rgb(151, 91, 40)),
    ];
    on_each_backend(SIZE, |mut screen| {
        for (blend, expected) in cases {
            let image = screen.sketch(ground, move |list| {
                list.set_blend(blend);
                list.rect(Rect::new(0.0, 0.0, 8.0, 8.0), paint);
                list.sprite(&texture(uvec2(4, 4), |_, _| paint), vec2(20.0, 20.0));
            });
            assert_near(image.pixel(4, 4), expected);
            assert_near(image.pixel(20, 20), expected);
            assert_eq!(image.pixel(8, 8), ground);
        }
        let image = screen.sketch(Color::TRANSPARENT, move |list| list.rect(square(8.0), paint));
        assert_near(image.pixel(1, 1), paint);
        assert_eq!(image.pixel(9, 9), Color::TRANSPARENT);
    });
}

#[test]
fn sprite_options_put_each_texel_where_they_say() {
    let texel = |x: u32, y: u32| Color::rgb(x as u8 * 30, y as u8 * 30, 200);
    let base = SpriteStyle::new().with_source(PixelRect::new(2, 1, 4, 3)).with_origin(Vec2::ZERO);
    type Place = fn(u32, u32) -> (u32, u32);
    let cases: [(SpriteStyle, Place); 6] = [
        (base, |x, y| (20 + x, 20 + y)),
        (base.with_flip_x(true), |x, y| (23 - x, 20 + y)),
        (base.with_flip_y(true), |x, y| (20 + x, 22 - y)),
        (base.with_origin(Vec2::ONE), |x, y| (16 + x, 17 + y)),
        (base.with_rotation(FRAC_PI_2), |x, y| (19 - y, 20 + x)),
        (base.with_filter(Filter::Linear), |x, y| (20 + x, 20 + y)),
    ];
    on_each_backend(SIZE, |mut screen| {
        for (style, place) in cases {
            let image = screen.sketch(Color::BLACK, move |list| {
                list.sprite_with(&texture(uvec2(8, 8), texel), vec2(20.0, 20.0), &style);
            });
            for (x, y) in (0..12).map(|index| (index % 4, index / 4)) {
                assert_eq!(image.pixel(place(x, y).0, place(x, y).1), texel(2 + x, 1 + y), "{style:?}");
            }
            assert_eq!(image.pixels().iter().filter(|&&pixel| pixel != Color::BLACK).count(), 12);
        }
    });
}

#[test]
fn filters_step_or_ramp_and_a_tint_multiplies() {
    on_each_backend(SIZE, |mut screen| {
        for (filter, reds) in [
            (Filter::Nearest, [0, 0, 0, 0, 128, 128, 128, 128]),
            (Filter::Linear, [0, 0, 16, 48, 80, 112, 128, 128]),
        ] {
            let image = screen.sketch(Color::BLACK, move |list| {
                // The clear texel's own color must not show in the ramp.
                let texture =
                    texture(uvec2(2, 1), |x, _| [Color::rgba(0, 255, 0, 0), Color::WHITE][x as usize]);
                let style = SpriteStyle::new().with_size(vec2(8.0, 2.0)).with_tint(Color::rgb(128, 0, 0));
                list.sprite_with(&texture, vec2(4.0, 1.0), &style.with_filter(filter));
            });
            (0..).zip(reds).for_each(|(x, red)| assert_near(image.pixel(x, 0), Color::rgb(red, 0, 0)));
        }
    });
}

#[test]
fn clips_nest_turn_with_their_space_and_end_with_their_scope() {
    let outer = Rect::new(10.2, 12.7, 40.0, 30.0);
    let inner = Rect::new(-25.0, -8.0, 50.0, 16.0);
    let tilt = Affine2::from_angle_translation(0.7, MIDDLE);
    on_each_backend(SIZE, |mut screen| {
        let image = screen.sketch(Color::BLACK, move |list| {
            list.clip(outer);
            list.scoped(|list| {
                list.transform(tilt);
                list.clip(inner);
                list.sprite_with(
                    &texture(UVec2::ONE, |_, _| Color::RED),
                    Vec2::ZERO,
                    &SpriteStyle::new().with_size(Vec2::splat(500.0)),
                );
                list.clip(Rect::new(f32::NAN, 0.0, 9.0, 9.0));
                list.rect(square(500.0), Color::GREEN);
            });
            list.set_blend(BlendMode::Additive);
            list.rect(square(500.0), Color::BLUE);
        });
        for (at, color) in centers(&image) {
            let in_both = outer.contains(at) && inner.contains(tilt.inverse().transform_point2(at));
            assert_eq!(
                color,
                Color::rgb(255 * u8::from(in_both), 0, 255 * u8::from(outer.contains(at))),
                "at {at}"
            );
        }
    });
}

#[test]
fn new_text_appears_in_the_same_frame_inside_its_measure_and_sharp_at_any_zoom() {
    on_each_backend(uvec2(400, 200), |mut screen| {
        for (text, size) in [("Quiz", 13.0), ("jÅ|ß\nЖ→", 31.3), ("漢", 60.0)] {
            let at = vec2(200.3, 100.0);
            let style = move || TextStyle::new(size, Color::RED).centered();
            let measure = style().measure(text).translated(at);
            let image = screen.sketch(Color::BLACK, move |list| list.text_with(text, at, &style()));
            let inked = inked_area(&image);
            assert!(
                measure.inflated(1.0).encloses(inked) && inked.size().cmpgt(measure.size() * 0.5).all(),
                "{text}"
            );

            let zoomed = screen.sketch(Color::BLACK, move |list| {
                list.scale(Vec2::splat(8.0));
                list.text_with(text, at / 8.0, &TextStyle::new(size / 8.0, Color::RED).centered());
            });
            assert_eq!(differing_pixels(&image, &zoomed, 0), 0, "{text}");

            let turned = screen.sketch(Color::BLACK, move |list| {
                list.transform(Affine2::from_angle_translation(0.9, at));
                list.text_with(text, Vec2::ZERO, &style());
            });
            assert!((ink(&turned) / ink(&image) - 1.0).abs() < 0.05, "{text}");
        }
    });
}

#[test]
fn a_view_can_hold_more_than_one_block_of_instances() {
    on_each_backend(uvec2(640, 480), |mut screen| {
        let image = screen.sketch(Color::BLUE, |list| {
            let dot = texture(UVec2::ONE, |_, _| Color::RED);
            (0..640 * 480)
                .for_each(|index| list.sprite(&dot, uvec2(index % 640, index / 640).as_vec2() + 0.5));
        });
        assert!(image.pixels().iter().all(|&pixel| pixel == Color::RED));
    });
}

fn gallery(list: &mut DrawList) {
    let [pink, blue, gold] = [0xff5d73, 0x4cc9f0, 0xffc145].map(Color::hex);
    let arrow = texture(uvec2(8, 8), |x, y| {
        if x <= y { Color::rgb(255, 30 * y as u8, 30 * x as u8) } else { Color::TRANSPARENT }
    });
    let big = SpriteStyle::new().with_size(Vec2::splat(44.0));
    let cells: [&dyn Fn(&mut DrawList); 12] = [
        &|list| list.rounded_rect(square(50.0), 12.0, pink),
        &|list| list.circle(Vec2::ZERO, 26.0, Paint::outline(5.0, blue)),
        &|list| list.polygon(&star(30.0), gold),
        &|list| {
            (0..12).for_each(|ray| {
                list.line(
                    Vec2::ZERO,
                    Vec2::from_angle(ray as f32 * 0.52) * 30.0,
                    0.25 * (ray + 1) as f32,
                    Color::WHITE,
                )
            })
        },
        &|list| list.sprite_with(&arrow, Vec2::ZERO, &big),
        &|list| list.sprite_with(&arrow, Vec2::ZERO, &big.with_filter(Filter::Linear).with_rotation(0.4)),
        &|list| {
            list.set_blend(BlendMode::Additive);
            for (lamp, color) in [Color::RED, Color::GREEN, Color::BLUE].into_iter().enumerate() {
                list.circle(Vec2::from_angle(lamp as f32 * TAU / 3.0) * 11.0, 19.0, color);
            }
        },
        &|list| {
            list.rect(square(44.0), Color::WHITE);
            list.set_blend(BlendMode::Multiply);
            list.capsule(vec2(-20.0, -20.0), vec2(20.0, 20.0), 10.0, gold);
            list.capsule(vec2(20.0, -20.0), vec2(-20.0, 20.0), 10.0, blue);
        },
        &|list| list.text_with("Two\nlines", Vec2::ZERO, &TextStyle::new(20.0, gold).centered()),
        &|list| {
            list.rotate(-0.5);
            list.text_with("Tilt", Vec2::ZERO, &TextStyle::new(24.0, blue).centered());
        },
        &|list| {
            list.rotate(0.5);
            list.clip(square(42.0));
            list.circle(vec2(8.0, 0.0), 26.0, pink);
        },
        &|list| {
            list.circle(vec2(-8.0, 0.0), 20.0, gold);
            list.set_z(-1);
            list.circle(vec2(8.0, 0.0), 20.0, blue);
        },
    ];
    for (index, cell) in (0..).zip(cells) {
        list.scoped(|list| {
            list.translate(uvec2(index % 4, index / 4).as_vec2() * 80.0 + 40.0);
            cell(list);
        });
    }
}

#[test]
fn the_gallery_matches_its_golden_image() {
    on_each_backend(uvec2(320, 240), |mut screen| {
        Golden::new(golden_path("gallery.png")).assert(&screen.sketch(Color::hex(0x1a2036), gallery));
        // The background, then one call before and after each change of blend equation or clip.
        assert_eq!(screen.0.stats().views[0].draw_calls, 6);
    });
}

#[test]
fn one_shape_does_not_put_many_sprites_on_the_slow_shader() {
    on_each_backend(uvec2(8, 8), |mut screen| {
        for (sprites, draw_calls) in [(10, 2), (1000, 3)] {
            let dot = texture(UVec2::ONE, |_, _| Color::RED);
            screen.sketch(Color::BLACK, move |list| {
                (0..sprites).for_each(|_| list.sprite(&dot, Vec2::ZERO));
                list.set_z(1);
                list.circle(Vec2::ZERO, 2.0, Color::WHITE);
            });
            assert_eq!(screen.0.stats().views[0].draw_calls, draw_calls);
        }
    });
}
