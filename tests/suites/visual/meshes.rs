use std::f32::consts::PI;

use fanlight::{
    prelude::*,
    render::{Cap, Path, RibbonPoint, Stroke, Vertex},
    testing::differing_pixels,
};

use super::{assert_near, centers, ink, on_each_backend};
use crate::support::{noise, texture};

fn quad(area: Rect, color: impl Fn(Vec2) -> Color) -> Mesh {
    let corners = Rect::new(0.0, 0.0, 1.0, 1.0).corners();
    let vertices =
        corners.map(|uv| Vertex::at(area.min + uv * area.size()).with_uv(uv).with_color(color(uv)));
    Mesh::new(vertices.into(), vec![[0, 1, 2], [1, 2, 3]]).unwrap()
}

#[test]
fn a_textured_mesh_paints_what_the_sprite_does() {
    on_each_backend(uvec2(60, 40), |mut screen| {
        for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmapped] {
            let art = texture(uvec2(48, 8), noise);
            let area = Rect::new(5.0, 4.0, 16.0, 24.0);
            let fill = Fill::from(&art).with_filter(filter).with_tint(Color::YELLOW);
            let style =
                SpriteStyle::new().with_size(area.size()).with_filter(filter).with_tint(Color::YELLOW);
            let sprite =
                screen.sketch(Color::BLUE, move |list| list.sprite_with(&art, area.center(), &style));
            let mesh = screen.sketch(Color::BLUE, move |list| list.mesh(&quad(area, |_| Color::WHITE), fill));
            assert_eq!(differing_pixels(&mesh, &sprite, 1), 0, "{filter:?}");
        }
    });
}

#[test]
fn vertex_colors_and_gradients_follow_their_formulas() {
    on_each_backend(uvec2(100, 100), |mut screen| {
        let area = Rect::new(0.0, 0.0, 100.0, 100.0);
        let ramp = [Color::BLACK, Color::RED];
        let mut check = |mesh: Mesh, fill: Fill, share: &dyn Fn(Vec2) -> f32| {
            let image = screen.sketch(Color::BLUE, move |list| list.mesh(&mesh, fill));
            centers(&image)
                .for_each(|(at, color)| assert_near(color, Color::BLACK.lerp(Color::RED, share(at))));
        };
        let white = quad(area, |_| Color::WHITE);
        check(quad(area, |uv| ramp[uv.y as usize]), Color::WHITE.into(), &|at| at.y / 100.0);
        check(white.clone(), Fill::linear(vec2(20.0, 10.0), vec2(60.0, 50.0), ramp), &|at| {
            (at.x + at.y - 30.0) / 80.0
        });
        check(white, Fill::radial(vec2(30.0, 40.0), 50.0, ramp), &|at| at.distance(vec2(30.0, 40.0)) / 50.0);

        let glow = Fill::radial(vec2(30.0, 40.0), 50.0, ramp);
        let image = screen.sketch(Color::BLUE, move |list| list.pattern(Rect::EVERYTHING, glow));
        let expected = |at: Vec2| Color::BLACK.lerp(Color::RED, at.distance(vec2(30.0, 40.0)) / 50.0);
        centers(&image).for_each(|(at, color)| assert_near(color, expected(at)));
    });
}

#[test]
fn paths_and_ribbons_cover_their_true_area_however_thin() {
    on_each_backend(uvec2(120, 120), |mut screen| {
        let line = Path::through([vec2(10.0, 20.0), vec2(90.0, 80.0)]);
        let ring = Path::ellipse(Rect::new(20.0, 20.0, 80.0, 80.0));
        let cases = [
            (ring.fill(), PI * 1600.0),
            (ring.stroke(Stroke::new(6.0)), PI * 80.0 * 6.0),
            (line.stroke(Stroke::new(10.0)), 1000.0 + PI * 25.0),
            (line.stroke(Stroke::new(0.3).with_cap(Cap::Flat)), 30.0),
        ];
        for (mesh, area) in cases {
            // The second takes the way of meshes that are not of one color.
            for fill in
                [Color::RED.faded(0.5).into(), Fill::linear(Vec2::ZERO, Vec2::X, Color::RED.faded(0.5))]
            {
                let mesh = mesh.clone().unwrap();
                let image = screen.sketch(Color::BLACK, move |list| list.mesh(&mesh, fill));
                assert!(
                    (2.0 * ink(&image) - area).abs() < area * 0.01 + 5.0,
                    "{} for {area}",
                    2.0 * ink(&image)
                );
                assert!(image.pixels().iter().all(|pixel| pixel.r <= 129), "something is painted twice");
            }
        }
        let point = |x: f32| RibbonPoint::new(vec2(10.0 + x, 30.0 + x * 0.75), x / 4.0, Color::RED);
        let wedge = screen
            .sketch(Color::BLACK, move |list| list.ribbon([0.0, 40.0, 40.0, 80.0].map(point), Color::WHITE));
        assert!((ink(&wedge) - 1000.0).abs() < 25.0, "{}", ink(&wedge));
    });
}

#[test]
fn a_triangle_survives_the_end_of_a_block_of_instances() {
    on_each_backend(uvec2(8, 8), |mut screen| {
        let image = screen.sketch(Color::BLACK, |list| {
            // With the background, these leave room for the first half of one triangle.
            (2..1 << 18).for_each(|_| list.rect(Rect::new(-9.0, 0.0, 1.0, 1.0), Color::WHITE));
            list.mesh(&quad(Rect::new(0.0, 0.0, 8.0, 8.0), |_| Color::WHITE), &texture(uvec2(8, 8), noise));
        });
        assert_eq!(image, Image::from_fn(uvec2(8, 8), noise).unwrap());
    });
}

#[test]
fn huge_text_keeps_sharp_edges_and_its_weight() {
    on_each_backend(uvec2(400, 400), |mut screen| {
        let mut letter = |size: f32, outline: f32| {
            let style = TextStyle::new(size, Color::RED).with_outline(size * outline, Color::RED).centered();
            screen.sketch(Color::BLACK, move |list| list.text_with("e", vec2(200.0, 170.0), &style))
        };
        for outline in [0.0, 0.03] {
            let ratio = ink(&letter(520.0, outline)) / ink(&letter(130.0, outline));
            assert!((ratio - 16.0).abs() < 0.3, "{ratio}");
        }
        let close = letter(20_000.0, 0.0);
        let soft = close.pixels().iter().filter(|pixel| (1..255).contains(&pixel.r)).count();
        assert!(ink(&letter(4000.0, 0.0)) > 1000.0 && soft < 1000, "{soft}");
    });
}
