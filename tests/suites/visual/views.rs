use fanlight::{Error, prelude::*, render::GpuError, testing::differing_pixels};

use super::{assert_near, centers, inked_area, on_each_backend};
use crate::support::{Sketch, fill_with_critters, square};

#[test]
fn each_of_1_to_16_views_looks_as_it_would_alone() {
    let target = uvec2(333, 251);
    on_each_backend(target, |mut screen| {
        fill_with_critters(screen.game(), 250, 16);
        screen.0.run(5).unwrap();
        let cameras: Vec<_> = screen.game().views.iter().map(|view| view.camera).collect();
        for count in 1..=16 {
            screen.0.resize(target);
            screen.game().views = cameras[..count].iter().copied().map(View::new).collect();
            let together = screen.shot();
            let panes = screen.game().panes(target);
            for (index, pane) in panes.into_iter().enumerate() {
                // The others keep their numbers, but get no pixels.
                for (other, view) in screen.game().views.iter_mut().enumerate() {
                    view.place = if other == index { Place::Pane } else { Place::Rect(Rect::default()) };
                }
                screen.0.resize(pane.size());
                let differing = differing_pixels(&together.cropped(pane).unwrap(), &screen.shot(), 0);
                assert_eq!(differing, 0, "view {index} of {count}");
            }
        }
    });
}

#[test]
fn circles_stay_round_in_every_layout() {
    let target = uvec2(410, 130);
    on_each_backend(target, |mut screen| {
        screen
            .game()
            .scene
            .spawn(Sketch(square(20.0), |list: &mut DrawList| list.circle(Vec2::ZERO, 10.0, Color::RED)));
        let strips = [(Layout::grid(1, 4), 4), (Layout::grid(9, 1), 9)];
        for (layout, count) in (1..=16).map(|count| (Layout::auto(), count)).chain(strips) {
            screen.game().layout = layout;
            screen.game().views.resize_with(count, View::default);
            let image = screen.shot();
            for pane in screen.game().panes(target) {
                for (at, color) in centers(&image.cropped(pane).unwrap()) {
                    let expected = (10.5 - at.distance(pane.size().as_vec2() / 2.0)).clamp(0.0, 1.0);
                    assert!((f32::from(color.r) / 255.0 - expected).abs() < 0.02, "{count} panes, at {at}");
                }
            }
        }
    });
}

#[test]
fn a_background_touches_its_own_pixels_once_even_where_views_overlap() {
    on_each_backend(uvec2(41, 21), |mut screen| {
        let inset = View::default()
            .with_place(Place::Rect(Rect::new(0.25, 0.25, 0.5, 0.5)))
            .with_background(Color::WHITE.faded(0.5));
        let [left, right] = [Color::RED, Color::BLUE].map(|color| View::default().with_background(color));
        screen.game().views = vec![left, right, inset];
        for (at, color) in centers(&screen.shot()) {
            let under = if at.x < 20.0 { Color::RED } else { Color::BLUE };
            let is_inset = Rect::new(10.0, 5.0, 21.0, 11.0).contains(at);
            assert_near(color, if is_inset { under.lerp(Color::WHITE, 0.5) } else { under });
        }
    });
}

#[test]
fn moving_one_camera_changes_no_other_pane() {
    let target = uvec2(200, 160);
    on_each_backend(target, |mut screen| {
        fill_with_critters(screen.game(), 400, 4);
        screen.0.run(3).unwrap();
        let before = screen.shot();
        screen.game().views[2].camera = Camera::at(vec2(40.0, 9.0)).with_zoom(0.4).with_rotation(2.0);
        let after = screen.shot();
        let changed: Vec<_> = screen
            .game()
            .panes(target)
            .into_iter()
            .map(|pane| before.cropped(pane) != after.cropped(pane))
            .collect();
        assert_eq!(changed, [false, false, true, false]);
    });
}

#[test]
fn a_hud_is_anchored_and_clipped_to_its_pane_on_ultrawide_too() {
    on_each_backend(uvec2(860, 180), |mut screen| {
        let corner = |_: &Scene, list: &mut DrawList| {
            list.rect(square(20.0).translated(list.view().size.as_vec2()), Color::RED)
        };
        screen.game().layout = Layout::grid(2, 2);
        screen.game().views.resize_with(4, View::default);
        screen.game().views[0] =
            View::new(Camera::at(Vec2::ONE).with_zoom(3.0).with_rotation(1.0)).with_hud(corner);
        assert_eq!(inked_area(&screen.shot()), Rect::new(420.5, 80.5, 9.0, 9.0));
    });
}

#[test]
fn the_picture_returns_after_one_pixel_no_pixels_and_too_many() {
    let target = uvec2(120, 90);
    on_each_backend(target, |mut screen| {
        fill_with_critters(screen.game(), 100, 4);
        screen.0.run(2).unwrap();
        let before = screen.shot();
        screen.0.resize(UVec2::ONE);
        assert_eq!(screen.shot().pixel(0, 0).a, 255);
        for size in [UVec2::ZERO, uvec2(5, 0), uvec2(1 << 20, 5)] {
            screen.0.resize(size);
            assert!(matches!(screen.0.screenshot(), Err(Error::Gpu(GpuError::TargetSize { .. }))));
        }
        screen.0.resize(target);
        assert_eq!(screen.shot(), before);
    });
}

#[test]
fn a_tall_target_is_read_back_whole() {
    on_each_backend(uvec2(2047, 2100), |mut screen| {
        screen.game().layout = Layout::grid(1, 100);
        screen.game().views = (0..100).map(|row| View::default().with_background(Color::hex(row))).collect();
        assert!(centers(&screen.shot()).all(|(at, color)| color == Color::hex(at.y as u32 / 21)));
    });
}

#[test]
fn wild_but_finite_numbers_paint_without_a_fault() {
    on_each_backend(uvec2(32, 32), |mut screen| {
        let image = screen.sketch(Color::BLACK, |list| {
            for size in [1e-30, 1e-6, 1e9, 1e18, 3e38] {
                list.circle(Vec2::ONE, size, Color::BLUE);
                list.line(Vec2::ZERO, Vec2::splat(size), size, Color::BLUE);
                list.polygon(&[Vec2::ZERO, Vec2::X * size, Vec2::Y * size], Color::BLUE);
                list.text("W", Vec2::ONE, size, Color::BLUE);
                list.scoped(|list| {
                    list.scale(vec2(size, 0.0));
                    list.clip(square(size));
                    list.rect(square(3.0), Color::BLUE);
                });
            }
            list.rect(Rect::new(-1e6, -1e6, 2e6, 2e6), Color::GREEN);
        });
        assert!(image.pixels().iter().all(|&pixel| pixel == Color::GREEN));
    });
}
