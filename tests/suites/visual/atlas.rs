use fanlight::{prelude::*, testing::differing_pixels};

use super::on_each_backend;
use crate::support::{square, texture};

#[test]
fn where_an_image_lands_in_the_atlas_never_changes_a_pixel() {
    let subject = |list: &mut DrawList| {
        let noise = texture(uvec2(9, 7), |x, y| Color::hex((x * 7 + y).wrapping_mul(0x9e37_79b9)));
        for (filter, x) in [(Filter::Nearest, 30.3), (Filter::Linear, 70.6)] {
            let style = SpriteStyle::new().with_size(vec2(33.3, 41.7)).with_rotation(0.3).with_filter(filter);
            list.sprite_with(&noise, vec2(x, 32.1), &style);
        }
        list.text("kept", vec2(2.0, 60.0), 18.0, Color::WHITE);
    };
    on_each_backend(uvec2(100, 90), |mut screen| {
        let expected = screen.sketch(Color::BLACK, subject);
        let mut ballast = Vec::new();
        // Each takes a page, so the atlas grows several times.
        for round in 0..7 {
            ballast.push(texture(uvec2(2048 - round, 2040), |_, _| Color::rgb(255, 0, round as u8)));
            let ballast = ballast.clone();
            let crowded = screen.sketch(Color::BLACK, move |list| {
                for (x, page) in (0..).zip(&ballast) {
                    list.sprite_with(
                        page,
                        vec2(x as f32 + 0.5, 0.5),
                        &SpriteStyle::new().with_size(Vec2::ONE),
                    );
                }
                subject(list);
            });
            assert!((0..=round).all(|x| crowded.pixel(x, 0) == Color::rgb(255, 0, x as u8)));
            assert_eq!(differing_pixels(&crowded, &expected, 0), round as usize + 1);
        }
    });
}

#[test]
fn sprites_shapes_and_text_share_a_draw_call() {
    on_each_backend(uvec2(64, 64), |mut screen| {
        screen.sketch(Color::BLACK, |list| {
            for shade in 0..200 {
                list.set_blend([BlendMode::Alpha, BlendMode::Additive][shade % 2]);
                list.sprite(&texture(uvec2(3, 3), |_, _| Color::hex(shade as u32)), Vec2::ONE);
                list.rect(square(9.0), Color::RED);
                list.text(&shade.to_string(), Vec2::ONE, 9.0, Color::WHITE);
            }
        });
        assert_eq!(screen.0.stats().views[0].draw_calls, 2, "the background, and everything else");
    });
}
