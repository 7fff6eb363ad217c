use fanlight::{prelude::*, render::ColorGrade, testing::differing_pixels};

use super::{Screen, assert_near, centers, ink, materials::material, on_each_backend};
use crate::support::{Sketch, fill_with_critters, square};

const INVERT: &str = "fn paint(surface: Surface) -> vec4f { return vec4(surface.color.a - surface.color.rgb, surface.color.a); }";

fn inverted(Color { r, g, b, a }: Color) -> Color {
    Color::rgba(!r, !g, !b, a)
}

/// A square of this side and color in the middle of one view.
fn with_effects(screen: &mut Screen, side: f32, color: Color, effects: &[Effect]) -> Image {
    let block = screen
        .game()
        .scene
        .spawn(Sketch(square(side), move |list: &mut DrawList| list.rect(square(side), color)));
    screen.game().views = vec![effects.iter().cloned().fold(View::default(), View::with_effect)];
    let image = screen.shot();
    screen.game().scene.destroy(block);
    image
}

#[test]
fn a_blur_keeps_the_light_and_spreads_it_by_its_radius() {
    on_each_backend(uvec2(192, 160), |mut screen| {
        for (radius, side) in [(0.0, 10.0), (4.0, 10.0), (11.0, 20.0), (30.0, 40.0)] {
            let image = with_effects(&mut screen, side, Color::RED, &[Effect::blur(radius)]);
            let moment =
                |(at, color): (Vec2, Color)| (at - vec2(96.0, 80.0)).powf(2.0) * f32::from(color.r) / 255.0;
            let spread = (centers(&image).map(moment).sum::<Vec2>() / ink(&image)
                - (side * side - 1.0) / 12.0)
                .abs()
                .powf(0.5);
            assert!((ink(&image) / (side * side) - 1.0).abs() < 0.02, "{radius}: {}", ink(&image));
            assert!(
                spread.abs_diff_eq(Vec2::splat(radius / 2.0), radius * 0.05 + 0.05),
                "{radius}: {spread}"
            );
        }
    });
}

#[test]
fn only_what_is_bright_blooms() {
    on_each_backend(uvec2(96, 96), |mut screen| {
        let bloom = [Effect::bloom(0.6, 1.5, 12.0)];
        assert_eq!(
            with_effects(&mut screen, 16.0, Color::GRAY, &bloom),
            with_effects(&mut screen, 16.0, Color::GRAY, &[])
        );
        let glow = with_effects(&mut screen, 16.0, Color::RED, &bloom);
        let blur = with_effects(&mut screen, 16.0, Color::RED, &[Effect::blur(12.0)]);
        for x in 30..40 {
            assert!(
                glow.pixel(x, 48).r.abs_diff((f32::from(blur.pixel(x, 48).r) * 1.5) as u8) <= 2
                    && blur.pixel(x, 48).r > 5
            );
        }
    });
}

#[test]
fn a_grade_and_a_vignette_follow_their_formulas_in_the_order_given() {
    on_each_backend(uvec2(60, 40), |mut screen| {
        let color = Color::rgb(200, 100, 50);
        let mut graded =
            |grade| with_effects(&mut screen, 99.0, color, &[Effect::color_grade(grade)]).pixel(3, 3);
        assert_eq!(graded(ColorGrade::default()), color);
        assert_near(
            graded(ColorGrade { saturation: 0.0, ..ColorGrade::default() }),
            Color::rgb(118, 118, 118),
        );
        assert_near(graded(ColorGrade { contrast: 0.5, ..ColorGrade::default() }), Color::rgb(164, 114, 89));
        assert_near(
            graded(ColorGrade { tint: Color::YELLOW, brightness: 2.0, ..ColorGrade::default() }),
            Color::rgb(255, 200, 0),
        );

        let image = with_effects(
            &mut screen,
            99.0,
            color,
            &[Effect::vignette(0.5, Color::BLACK), material(INVERT).into()],
        );
        assert_eq!([image.pixel(30, 20), image.pixel(40, 25)], [inverted(color); 2]);
        assert_near(image.pixel(0, 0), Color::WHITE);
    });
}

#[test]
fn an_effect_touches_its_own_view_once_and_not_its_hud() {
    on_each_backend(uvec2(301, 203), |mut screen| {
        fill_with_critters(screen.game(), 300, 4);
        screen
            .game()
            .views
            .iter_mut()
            .for_each(|view| view.set_hud(|_, list| list.rect(square(8.0), Color::RED)));
        screen.0.run(3).unwrap();
        let before = screen.shot();
        let pane = screen.game().panes(uvec2(301, 203))[3];
        screen.game().views[3].effects.push(material(INVERT).into());
        for ((at, old), (_, new)) in centers(&before).zip(centers(&screen.shot())) {
            let is_affected = pane.to_rect().contains(at) && !square(8.0).contains(at - pane.to_rect().min);
            assert_eq!(new, if is_affected { inverted(old) } else { old }, "{at}");
        }
    });
}

#[test]
fn the_screens_effects_come_after_every_view_and_hud() {
    on_each_backend(uvec2(150, 101), |mut screen| {
        fill_with_critters(screen.game(), 200, 4);
        screen.game().views[1].effects.push(Effect::blur(9.0));
        screen.0.run(3).unwrap();
        let before = screen.shot();
        screen.game().effects = vec![material(INVERT).into()];
        assert!(
            before.pixels().iter().map(|&pixel| inverted(pixel)).eq(screen.shot().pixels().iter().copied())
        );
    });
}

#[test]
fn a_view_on_a_texture_has_its_effects_in_the_same_frame() {
    on_each_backend(uvec2(20, 20), |mut screen| {
        let monitor = Texture::blank(uvec2(20, 20)).unwrap();
        screen.game().scene.spawn(Sprite::new(monitor.clone()));
        let feed = View::default()
            .with_layers(Layers::NONE)
            .with_background(Color::RED)
            .with_place(Place::Texture(monitor));
        let swap = material("fn paint(surface: Surface) -> vec4f { return surface.color.grba; }");
        screen.game().views = vec![View::default().with_effect(swap), feed.with_effect(material(INVERT))];
        assert_eq!(screen.shot().pixel(10, 10), Color::rgb(255, 0, 255));
    });
}

#[test]
fn a_blurred_cell_of_a_dynamic_split_is_the_same_with_culling_off() {
    let pictures = [false, true].map(|no_cull| {
        let mut test =
            crate::support::headless(|options| (options.size, options.no_cull) = (uvec2(320, 180), no_cull));
        let game = test.game_mut();
        fill_with_critters(game, 500, 0);
        game.layout = Layout::dynamic(vec2(320.0, 180.0));
        for (position, radius) in [(vec2(-200.0, -90.0), 20.0), (vec2(200.0, 160.0), 0.0)] {
            let node = game.scene.spawn_node(position);
            game.views.push(View::default().following(node).with_effect(Effect::blur(radius)));
        }
        test.run(2).unwrap();
        assert!(test.draw().unwrap()[0].mask.is_some());
        test.screenshot().unwrap()
    });
    assert_eq!(differing_pixels(&pictures[0], &pictures[1], 0), 0);
}
