//! Faults that show only while things move.

use std::num::NonZeroUsize;

use fanlight::{prelude::*, testing::differing_pixels};

use super::{Screen, on_each_backend};
use crate::support::{BACKENDS, Sketch, fill_with_critters, headless, square, texture};

#[test]
fn culled_and_unculled_frames_are_identical_at_any_thread_count() {
    for &backend in BACKENDS {
        let mut screens = [(true, 1), (false, 1), (false, 3)].map(|(no_cull, threads)| {
            let mut screen = Screen(headless(|options| {
                options.gpu.backend = backend;
                options.size = uvec2(301, 203);
                options.no_cull = no_cull;
                options.threads = NonZeroUsize::new(threads);
            }));
            fill_with_critters(screen.game(), 250, 6);
            screen
        });
        for frame in 0..24 {
            let [unculled, culled, threaded] = screens.each_mut().map(|screen| {
                screen.0.run(2).unwrap();
                screen.0.set_fraction([1.0, 0.6, 0.1][frame % 3]);
                screen.shot()
            });
            assert_eq!(differing_pixels(&culled, &unculled, 0), 0, "frame {frame} on {backend}");
            assert_eq!(differing_pixels(&culled, &threaded, 0), 0, "frame {frame} on {backend}");
        }
        let [all, some, _] =
            screens.map(|screen| screen.0.stats().views.iter().map(|view| view.visible).sum::<usize>());
        assert!(some > 30 && some < all / 2, "{some} of {all} objects passed culling");
    }
}

#[test]
fn objects_at_equal_depth_never_flicker() {
    for &backend in BACKENDS {
        for threads in [1, 2, 8] {
            let mut screen = Screen(headless(|options| {
                options.gpu.backend = backend;
                options.size = uvec2(8, 8);
                options.threads = NonZeroUsize::new(threads);
            }));
            screen.game().views.push(View::default());
            let layer = |number| crate::support::Block { rect: square(100.0), number };
            let pile: Vec<_> = (0..1500).map(|number| screen.game().scene.spawn(layer(number))).collect();
            // They keep passing between the tiers, and between awake and asleep.
            screen.game().add_step(Phase::Step, move |game| {
                for _ in 0..40 {
                    let one = pile[game.scene.rng().index(pile.len())];
                    let shift = game.scene.rng().direction();
                    game.scene.node_mut(one).unwrap().set_position(shift);
                    if shift.x > 0.0 {
                        game.scene.sleep(one);
                    }
                }
            });
            for _ in 0..12 {
                screen.0.run(5).unwrap();
                assert_eq!(screen.shot().pixel(4, 4), Color::hex(1499));
            }
        }
    }
}

#[test]
fn a_followed_sprite_holds_still_under_pixel_snapping_in_odd_and_even_panes() {
    on_each_backend(UVec2::ONE, |mut screen| {
        let game = screen.game();
        let picture = texture(uvec2(7, 10), |x, y| Color::rgb(x as u8 * 40, y as u8 * 25, 255));
        let hero = game.scene.spawn_at(vec2(1234.5, -777.25), Sprite::new(picture));
        game.add_step(Phase::Step, move |game| {
            _ = game.scene.node_mut(hero).unwrap().translate(vec2(0.37, -1.13))
        });
        for (size, zoom) in
            [(uvec2(40, 40), 1.0), (uvec2(41, 39), 1.0), (uvec2(41, 40), 3.0), (uvec2(40, 41), 1.7)]
        {
            screen.0.resize(size);
            screen.game().views =
                vec![View::new(Camera::default().with_zoom(zoom).with_pixel_snap(true)).following(hero)];
            let first = screen.shot();
            assert_eq!(first.pixel(20, 20).b, 255);
            for frame in 0..25 {
                screen.0.run(1).unwrap();
                screen.0.set_fraction(frame as f32 * 0.618 % 1.0);
                assert_eq!(screen.shot(), first, "{size} at zoom {zoom}");
            }
        }
    });
}

#[test]
fn no_seam_opens_between_tiles_and_no_neighbor_bleeds_in() {
    on_each_backend(uvec2(256, 256), |mut screen| {
        // The tile is the green middle of a red sheet. It is see-through, so an overlap would show too.
        let source = PixelRect::new(4, 4, 8, 8);
        let inside = |x, y| !source.intersection(PixelRect::new(x, y, 1, 1)).is_empty();
        let sheet =
            texture(uvec2(16, 16), |x, y| if inside(x, y) { Color::GREEN.faded(0.5) } else { Color::RED });
        let map = screen.game().scene.spawn(Sketch(square(1000.0), move |list: &mut DrawList| {
            let seen = list.visible_rect();
            let filter = [Filter::Nearest, Filter::Linear][list.view().index % 2];
            let first = (seen.min / 8.0).floor().as_ivec2();
            let last = (seen.max / 8.0).floor().as_ivec2();
            let style = SpriteStyle::new().with_source(source).with_origin(Vec2::ZERO).with_filter(filter);
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                list.sprite_with(&sheet, vec2(x as f32, y as f32) * 8.0, &style.with_flip_x(x % 2 == 0));
            }
        }));
        let mut rng = Rng::new(2);
        for round in 0..24 {
            let place = Transform::at(rng.direction()).with_scale(Vec2::splat(rng.range(0.8..1.3)));
            screen.game().scene.node_mut(map).unwrap().teleport(if round % 2 == 0 {
                place
            } else {
                Transform::IDENTITY
            });
            let view = |_| {
                let halves = Camera::at(vec2(0.5, 0.25)).with_zoom([0.5, 1.0, 2.0][rng.index(3)]);
                let anywhere =
                    Camera::at(rng.direction() * rng.range(0.0..200.0)).with_zoom(rng.range(0.3..5.0));
                let camera = if rng.chance(0.2) { halves } else { anywhere };
                View::new(
                    camera.with_rotation(rng.range(-3.0..1.0).max(0.0)).with_pixel_snap(rng.chance(0.3)),
                )
            };
            screen.game().views = (0..16).map(view).collect();
            let wrong =
                screen.shot().pixels().iter().filter(|&&pixel| pixel != Color::rgb(0, 128, 0)).count();
            assert_eq!(wrong, 0, "in round {round}");
        }
    });
}
