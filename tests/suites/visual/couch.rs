//! Cells, polygons, textures that views paint, dividers and menus.

use fanlight::{
    Control, PadFamily,
    prelude::*,
    testing::{Golden, differing_pixels},
    ui::{Lobby, Menu, PauseMenu, Rebinding, Widget},
};

use super::{Screen, assert_near, centers, on_each_backend};
use crate::{
    couch::{Hands, furnish},
    support::{Block, Sketch, fill_with_critters, golden_path, headless, square, texture},
};

#[test]
fn cells_paint_every_pixel_once() {
    let target = uvec2(97, 61);
    let mut veil = Color::WHITE;
    veil.a = 100;
    on_each_backend(target, |mut screen| {
        let mut rng = Rng::new(3);
        screen.game().layout = Layout::dynamic(target.as_vec2()).with_dividers(0.0, Color::BLACK);
        for round in 0..60 {
            // On a lattice, dividers run through pixels' centers and meet four at a time.
            let mut place = || {
                vec2(rng.index(5) as f32, rng.index(5) as f32) * 90.0
                    + rng.direction() * (round % 2 * 30) as f32
            };
            screen.game().views =
                (0..2 + round % 3).map(|_| View::new(Camera::at(place())).with_background(veil)).collect();
            let wrong =
                Vec::from_iter(centers(&screen.shot()).filter(|(_, pixel)| pixel.a != veil.a).take(9));
            assert!(wrong.is_empty(), "round {round}: {wrong:?}");
        }
    });
}

#[test]
fn a_cell_shows_what_its_camera_would_alone_and_culling_changes_no_pixel() {
    let target = uvec2(240, 150);
    on_each_backend(target, |mut screen| {
        fill_with_critters(screen.game(), 500, 0);
        screen.0.run(3).unwrap();
        screen.game().layout = Layout::dynamic(target.as_vec2()).with_dividers(0.0, Color::BLACK);
        let places = [vec2(-200.0, -90.0), vec2(250.0, -10.0), vec2(-30.0, 260.0)];
        screen.game().views = places.map(|at| View::new(Camera::at(at))).into();
        let together = screen.shot();
        let masks: Vec<_> = screen.0.draw().unwrap().iter().map(|cell| cell.mask.clone().unwrap()).collect();
        let cameras = [0, 1, 2].map(|view| screen.game().window_camera(view, target).unwrap());
        screen.game().layout = Layout::auto();
        for (index, (mask, camera)) in masks.into_iter().zip(cameras).enumerate() {
            screen.game().views =
                (0..index).map(|_| View::overlay(|_, _| {})).chain([View::new(camera)]).collect();
            let alone = screen.shot();
            // The rasterizer may give either cell a pixel whose center is within a 256th of a pixel of the edge.
            let is_inside = |at: Vec2| {
                Rect::from_center_size(at, Vec2::splat(0.01))
                    .corners()
                    .into_iter()
                    .all(|it| mask.contains(it))
            };
            let pairs = centers(&together).zip(alone.pixels()).filter(|((at, _), _)| is_inside(*at));
            assert_eq!(
                pairs.map(|((at, cell), alone)| assert_eq!(cell, *alone, "at {at}")).count().min(5000),
                5000
            );
        }
    });
}

#[test]
fn a_polygon_view_paints_only_its_polygon_hud_included() {
    on_each_backend(uvec2(40, 40), |mut screen| {
        let flood = |_: &Scene, list: &mut DrawList| list.rect(square(500.0), Color::RED);
        let corners = vec![vec2(0.5, -0.25), vec2(1.25, 0.5), vec2(0.5, 1.25), vec2(-0.25, 0.5)];
        let diamond = View::default().with_place(Place::Polygon(corners)).with_hud(flood);
        screen.game().views = vec![diamond, View::default().with_background(Color::BLUE)];
        for (at, color) in centers(&screen.shot()) {
            let out = (at - 20.0).abs().element_sum() - 30.0;
            assert!(out == 0.0 || color == if out < 0.0 { Color::RED } else { Color::BLUE }, "at {at}");
        }
    });
}

#[test]
fn the_mipmaps_of_a_texture_show_what_a_view_paints_on_it() {
    on_each_backend(uvec2(8, 8), |mut screen| {
        let game = screen.game();
        let picture = Texture::blank(uvec2(64, 64)).unwrap();
        let mut minimap = Sprite::new(picture.clone());
        minimap.style = minimap.style.with_size(Vec2::splat(8.0)).with_filter(Filter::Mipmapped);
        game.scene.spawn(minimap);
        for color in [Color::rgb(200, 0, 0), Color::rgb(0, 0, 100)] {
            let stripes = View::overlay(move |_, list| {
                (0..16).for_each(|number| list.rect(Rect::new(number as f32 * 4.0, 0.0, 1.0, 64.0), color));
            });
            let stripes = stripes.with_background(Color::BLACK).with_place(Place::Texture(picture.clone()));
            screen.game().views = vec![View::default(), stripes];
            assert_near(screen.shot().pixel(4, 4), Color::rgb(color.r / 4, 0, color.b / 4));
        }
    });
}

#[test]
fn a_texture_that_a_view_paints_is_shown_by_others_in_the_same_frame() {
    on_each_backend(uvec2(64, 32), |mut screen| {
        let game = screen.game();
        let picture = Texture::blank(uvec2(16, 16)).unwrap();
        let far = Vec2::splat(900.0);
        let subject = game.scene.spawn_at(far, Block { rect: Rect::new(0.0, -8.0, 8.0, 4.0), number: 0 });
        game.scene.spawn(Sprite::new(picture.clone()));
        let camera = View::new(Camera::at(far))
            .with_background(Color::BLUE)
            .with_place(Place::Texture(picture.clone()));
        let glass = View::overlay(|_, _| {}).with_place(Place::Texture(picture));
        game.views = vec![View::default(), View::default(), camera, glass];
        for number in [0xff0000, 0x00ff00] {
            screen.game().scene.get_mut(subject).unwrap().number = number;
            for (at, color) in centers(&screen.shot()) {
                let at = at % 32.0 - 16.0;
                let expected = match (Rect::new(0.0, -8.0, 8.0, 4.0).contains(at), square(16.0).contains(at))
                {
                    (true, _) => Color::hex(number),
                    (_, true) => Color::BLUE,
                    _ => Color::BLACK,
                };
                assert_near(color, expected);
            }
        }
    });
}

#[test]
fn dividers_lie_on_whole_pixels_between_panes_and_not_round_the_window() {
    on_each_backend(uvec2(1280, 720), |mut screen| {
        for width in [3, 4] {
            screen.game().layout = Layout::auto().with_dividers(width as f32, Color::RED);
            screen.game().views.resize_with(4, View::default);
            let image = screen.shot();
            let count = |color| image.pixels().iter().filter(|&&pixel| pixel == color).count();
            assert_eq!(count(Color::BLACK), (1280 - width) * (720 - width));
            assert_eq!(count(Color::RED) + count(Color::BLACK), 1280 * 720);
        }
    });
}

#[test]
fn culled_and_unculled_frames_are_identical_under_parallax() {
    let frames = [false, true].map(|no_cull| {
        let mut screen = Screen(headless(|options| {
            (options.no_cull, options.audit, options.size) = (no_cull, true, uvec2(300, 200))
        }));
        let game = screen.game();
        fill_with_critters(game, 50, 4);
        for factor in [vec2(0.0, 0.0), vec2(0.3, 1.0), vec2(2.5, -1.0)] {
            let layer = game.scene.spawn_node(Transform::at(factor).with_rotation(factor.x));
            game.scene.node_mut(layer).unwrap().set_parallax(factor);
            for _ in 0..200 {
                let at = game.scene.rng().direction() * game.scene.rng().range(0.0..500.0);
                let star =
                    Sketch(square(16.0), |list: &mut DrawList| list.circle(Vec2::ZERO, 8.0, Color::YELLOW));
                game.scene.spawn_under(layer, at, star);
            }
        }
        screen.0.set_fraction(0.4);
        Vec::from_iter((0..8).map(|_| screen.0.run(3).map(|()| screen.shot()).unwrap()))
    });
    assert!(frames[0].iter().zip(&frames[1]).all(|(culled, whole)| differing_pixels(culled, whole, 0) == 0));
}

#[test]
fn widgets_and_screens_match_their_golden_images() {
    on_each_backend(uvec2(800, 450), |screen| {
        let mut screen = Screen(furnish(screen.0));
        let check = |screen: &mut Screen, name: &str| Golden::new(golden_path(name)).assert(&screen.shot());
        screen.game().views.push(View::default().with_background(Color::hex(0x30506a)));
        screen.game().push_state(Lobby::new("Lobby", 4, |_| {}).with_subtitle("A line about the game"));
        [Key::Space, Key::Enter, Key::Enter].into_iter().for_each(|key| screen.0.tap(key));
        screen.0.pick_up(0);
        check(&mut screen, "lobby.png");

        screen.game().replace_state(PauseMenu::new());
        screen.0.tap(Key::Down);
        check(&mut screen, "pause.png");
        screen.game().replace_state(Rebinding::new(2));
        screen.0.tap_pad(0, Pad::South);
        check(&mut screen, "rebinding.png");

        screen.game().pop_state();
        screen.0.run(1).unwrap();
        let mut menu = Menu::for_everyone();
        let image = texture(uvec2(4, 4), |x, y| Color::rgb(x as u8 * 80, y as u8 * 80, 200));
        screen.game().add_step(Phase::Step, move |game| {
            let rows = [
                Widget::row([
                    Widget::image(image.clone()).with_min_size(Vec2::splat(24.0)),
                    Widget::label("Label"),
                ]),
                Widget::bar(0.7),
                Widget::row([Widget::toggle(0, "On", true), Widget::toggle(1, "Off", false)]),
                Widget::slider(2, "Slider", 0.3),
                Widget::list(3, [("One", "1"), ("Two", "2"), ("Three", "3"), ("Four", "4")], 3),
                Widget::button(4, "Button"),
            ];
            menu.show(game, Widget::column(rows).in_panel());
        });
        screen.0.run(1).unwrap();
        screen.0.tap(Key::W);
        check(&mut screen, "widgets.png");
    });
}

#[test]
fn glyphs_of_every_family_and_of_keys() {
    use Pad::*;
    let pads = [
        [South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger],
        [Select, Start, LeftStickPress, RightStickPress, DPadUp, DPadRight, LeftStickLeft, RightStickDown],
    ];
    let families = [PadFamily::Xbox, PadFamily::PlayStation, PadFamily::Nintendo];
    let mut lines = Vec::from(families.map(|family| {
        RichText::from_iter(pads.concat().into_iter().map(|pad| Control::Pad(pad).glyph(family)))
    }));

    let keys = [Key::W, Key::Up, Key::Space, Key::ShiftLeft, Key::Numpad0].map(Control::Key);
    let clicks =
        [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Back].map(Control::Mouse);
    lines.push(keys.into_iter().chain(clicks).map(|control| control.glyph(PadFamily::Xbox)).collect());

    let mut test = furnish(headless(|options| options.size = uvec2(640, 260)));
    test.tap(Key::Space);
    test.pick_up(0);
    let [keys, pad] = [0, 1].map(|seat| test.game().players.get(seat).glyph(crate::couch::MOVE));
    lines.push(RichText::from("Walk with ").with(keys).with(" or ").with(pad).with("."));

    let view = View::default().with_background(Color::hex(0x35507a)).with_hud(move |_, list| {
        for (row, line) in lines.iter().enumerate() {
            list.rich_text(line, vec2(10.0, 14.0 + 48.0 * row as f32), &TextStyle::new(26.0, Color::WHITE));
        }
    });
    test.game_mut().views.push(view);
    Golden::new(golden_path("glyphs.png")).assert(&test.screenshot().unwrap());
}
