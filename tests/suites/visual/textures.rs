use fanlight::{prelude::*, render::Wrap, testing::differing_pixels};

use super::{assert_near, centers, on_each_backend};
use crate::support::{noise, texture};

const CORNER: SpriteStyle = SpriteStyle::new().with_origin(Vec2::ZERO);

#[test]
fn a_texture_too_large_for_the_atlas_draws_in_order_among_others() {
    on_each_backend(uvec2(40, 8), |mut screen| {
        let wide = texture(uvec2(5000, 1100), noise);
        let dot = texture(uvec2(1, 1), |_, _| Color::RED);
        let image = screen.sketch(Color::BLACK, move |list| {
            list.sprite_with(&dot, vec2(0.0, 0.0), &CORNER);
            list.sprite_with(&wide, vec2(-4960.0, -1092.0), &CORNER);
            list.sprite_with(&dot, vec2(1.0, 0.0), &CORNER);
        });
        let expected = |x, y| if (x, y) == (1, 0) { Color::RED } else { noise(x + 4960, y + 1092) };
        assert_eq!(image, Image::from_fn(uvec2(40, 8), expected).unwrap());
    });
}

#[test]
fn every_clone_shows_an_edit_or_a_new_image_in_the_next_frame() {
    for (side, filter) in [(8, Filter::Nearest), (2100, Filter::Nearest), (8, Filter::Mipmapped)] {
        on_each_backend(uvec2(12, 8), |mut screen| {
            let mut canvas = texture(uvec2(side, 8), noise);
            let mut check = |canvas: &Texture| {
                let shown = canvas.clone();
                let pixels = canvas.image();
                let image = screen.sketch(Color::BLUE, move |list| {
                    list.sprite_with(&shown, Vec2::ZERO, &CORNER.with_filter(filter))
                });
                for (at, color) in centers(&image).map(|(at, color)| (at.as_uvec2(), color)) {
                    assert_near(
                        color,
                        if at.x < pixels.size().x { pixels.pixel(at.x, at.y) } else { Color::BLUE },
                    );
                }
            };
            check(&canvas);
            canvas.clone().edit(PixelRect::new(2, 3, 4, 99), |_, _, old| Color { r: 255, ..old });
            canvas.edit(PixelRect::new(7, 0, 1, 1), |_, _, _| Color::GREEN);
            assert_eq!((canvas.image().pixel(5, 7).r, canvas.image().pixel(1, 7)), (255, noise(1, 7)));
            check(&canvas);
            canvas.replace(Image::from_fn(uvec2(10, 8), |x, y| noise(y, x)).unwrap());
            check(&canvas);
        });
    }
}

#[test]
fn mipmaps_show_the_mean_of_fine_detail_at_any_distance() {
    on_each_backend(uvec2(16, 16), |mut screen| {
        let lines = texture(uvec2(512, 384), |x, _| if x % 4 == 0 { Color::WHITE } else { Color::BLACK });
        for side in [16.0, 37.0, 1.0] {
            let lines = lines.clone();
            let style = CORNER.with_size(Vec2::splat(side)).with_filter(Filter::Mipmapped);
            let image =
                screen.sketch(Color::hex(0x404040), move |list| list.sprite_with(&lines, Vec2::ZERO, &style));
            image.pixels().iter().for_each(|&pixel| assert_near(pixel, Color::hex(0x404040)));
        }
    });
}

#[test]
fn a_pattern_repeats_part_of_a_texture_far_from_the_origin() {
    on_each_backend(uvec2(50, 30), |mut screen| {
        let fill = Fill::from(&texture(uvec2(12, 12), noise)).with_source(PixelRect::new(2, 3, 7, 5));
        let image = screen.sketch(Color::BLACK, move |list| {
            list.translate(vec2(-70_003.0, 500_000.0));
            list.pattern(Rect::EVERYTHING, fill);
        });
        assert_eq!(image, Image::from_fn(uvec2(50, 30), |x, y| noise(2 + (x + 3) % 7, 3 + y % 5)).unwrap());
    });
}

#[test]
fn a_smooth_texture_that_repeats_mixes_its_opposite_edges() {
    on_each_backend(uvec2(4, 1), |mut screen| {
        let pair = texture(uvec2(2, 1), |x, _| Color::rgb(200 * x as u8, 0, 0));
        let fill = Fill::from(&pair).with_filter(Filter::Linear).with_wrap(Wrap::Repeat);
        let fill = fill.with_mapping(Affine2::from_scale(vec2(0.25, 1.0)));
        let image =
            screen.sketch(Color::BLACK, move |list| list.pattern(Rect::new(0.0, 0.0, 4.0, 1.0), fill));
        assert_eq!(Vec::from_iter(image.pixels().iter().map(|pixel| pixel.r)), [50, 50, 150, 150]);
    });
}

#[test]
fn all_eight_flips_of_a_sprite_and_of_a_nine_slice_move_each_texel_rightly() {
    on_each_backend(uvec2(9, 9), |mut screen| {
        for flips in 0..8 {
            let [flip_x, flip_y, diagonal] = [1, 2, 4].map(|bit| flips & bit != 0);
            let style = CORNER.with_flip_x(flip_x).with_flip_y(flip_y).with_flip_diagonal(diagonal);
            // Where a pixel of a picture of this size was before the flips.
            let unflipped = |x: u32, y: u32, size: UVec2| {
                let x = if flip_x { size.x - 1 - x } else { x };
                let y = if flip_y { size.y - 1 - y } else { y };
                if diagonal { (y, x) } else { (x, y) }
            };
            let size = if diagonal { uvec2(3, 4) } else { uvec2(4, 3) };
            let plain = screen.sketch(Color::BLACK, move |list| {
                list.sprite_with(&texture(uvec2(4, 3), noise), Vec2::ZERO, &style)
            });
            let expected =
                Image::from_fn(size, |x, y| Some(unflipped(x, y, size)).map(|(x, y)| noise(x, y)).unwrap());
            assert_eq!(plain.cropped(PixelRect::from_size(size)), expected.ok(), "{flips}");

            let panel = screen.sketch(Color::BLACK, move |list| {
                list.nine_slice(
                    &texture(uvec2(4, 3), noise),
                    Vec2::ZERO,
                    PixelRect::new(2, 1, 1, 1),
                    &style.with_size(Vec2::splat(9.0)),
                );
            });
            let expected = Image::from_fn(uvec2(9, 9), |x, y| {
                let (x, y) = unflipped(x, y, uvec2(9, 9));
                noise(if x == 8 { 3 } else { x.min(2) }, if y == 8 { 2 } else { y.min(1) })
            });
            assert_eq!(differing_pixels(&panel, &expected.unwrap(), 0), 0, "{flips}");
        }
    });
}

#[test]
fn no_seam_opens_in_a_tile_map_at_any_pan_zoom_or_turn() {
    on_each_backend(uvec2(97, 61), |mut screen| {
        // Only the second tile is white, so a gap or a neighbor's texel would show.
        let sheet = texture(uvec2(48, 16), |x, _| if x / 16 == 1 { Color::WHITE } else { Color::RED });
        let mut map =
            TileMap::new(Tileset::from_grid(&sheet, uvec2(16, 16)), Grid::orthogonal(Vec2::splat(16.0)));
        for (x, y) in (-40..40).flat_map(|x| (-40..40).map(move |y| (x, y))) {
            map.set(ivec2(x + 1000, y), Tile::new(1).with_flip_x(x % 2 == 0).with_flip_diagonal(y % 3 == 0));
        }
        let map = screen.game().scene.spawn(map);
        let mut rng = Rng::new(3);
        for round in 0..24 {
            screen.game().scene.get_mut(map).unwrap().filter = [Filter::Nearest, Filter::Linear][round % 2];
            let camera =
                Camera::at(vec2(16_000.0, 0.0) + rng.direction() * 99.0).with_zoom(rng.range(0.2..5.0));
            screen.game().views = vec![View::new(camera.with_rotation((round / 12) as f32 * rng.fraction()))];
            assert!(screen.shot().pixels().iter().all(|&pixel| pixel == Color::WHITE), "{camera:?}");
        }
    });
}
