use fanlight::{
    glam::{Vec3, vec3},
    prelude::*,
    testing::differing_pixels,
};

use super::{assert_near, centers, on_each_backend};
use crate::support::{noise, texture};

pub(super) fn material(source: &str) -> Material {
    Material::new(Shader::new("test.wgsl", source).unwrap())
}

#[test]
fn a_material_that_changes_nothing_paints_every_kind_of_draw_as_usual() {
    let draw = |list: &mut DrawList| {
        let art = texture(uvec2(9, 9), noise);
        list.sprite_with(
            &art,
            vec2(10.0, 10.0),
            &SpriteStyle::new().with_rotation(0.4).with_filter(Filter::Linear),
        );
        list.circle(vec2(30.0, 12.0), 9.0, Paint::outline(3.0, Color::RED.faded(0.7)));
        list.polygon(&[vec2(45.0, 2.0), vec2(60.0, 9.0), vec2(48.0, 22.0)], Color::GREEN);
        list.set_blend(BlendMode::Additive);
        list.text("Ag", vec2(2.0, 20.0), 16.0, Color::YELLOW);
        list.set_blend(BlendMode::Multiply);
        list.pattern(Rect::new(30.0, 20.0, 30.0, 15.0), &art);
    };
    on_each_backend(uvec2(64, 40), |mut screen| {
        let usual = screen.sketch(Color::GRAY, draw);
        let custom = screen.sketch(Color::GRAY, move |list| {
            list.set_material(&material("fn paint(surface: Surface) -> vec4f { return surface.color; }"));
            draw(list);
        });
        assert_eq!(differing_pixels(&custom, &usual, 1), 0);
    });
}

#[test]
fn uniforms_of_each_type_reach_the_shader_and_each_object_keeps_its_own() {
    let base = material(
        "struct Uniforms { count: u32, shade: vec3f, sign: i32, shift: vec2f, gain: f32, color: vec4f }
         fn paint(surface: Surface) -> vec4f {
             let red = f32(uniforms.count) * uniforms.gain + f32(uniforms.sign) * uniforms.shift.y;
             return vec4(red, uniforms.shade.z, uniforms.color.b, 1.0);
         }",
    );
    let base = base.with("count", 4_u32).and_then(|it| it.with("shade", vec3(0.0, 0.0, 0.2))).unwrap();
    let base = base.with("sign", -1).and_then(|it| it.with("shift", vec2(9.0, 0.2))).unwrap();
    let base = base.with("color", Color::BLUE.faded(0.4)).unwrap();
    on_each_backend(uvec2(3, 1), |mut screen| {
        let base = base.clone();
        let image = screen.sketch(Color::BLACK, move |list| {
            for (x, gain) in [(0.0, 0.1), (1.0, 0.2)] {
                list.scoped(|list| {
                    list.set_material(&base.clone().with("gain", gain).unwrap());
                    list.rect(Rect::new(x, 0.0, 1.0, 1.0), Color::WHITE);
                });
            }
            list.rect(Rect::new(2.0, 0.0, 1.0, 1.0), Color::WHITE);
        });
        assert_eq!(image.pixels(), [Color::rgb(51, 51, 102), Color::rgb(153, 51, 102), Color::WHITE]);
    });
    for error in [base.clone().with("gain", Vec3::ONE), base.with("gian", 1.0)].map(Result::unwrap_err) {
        assert!(
            error.to_string().starts_with("test.wgsl has no uniform `g")
                && error.to_string().contains("`gain: f32`")
        );
    }
}

#[test]
fn a_shader_reads_its_sprite_its_own_texture_and_where_it_is() {
    on_each_backend(uvec2(8, 8), |mut screen| {
        let mirror = material(
            "fn paint(surface: Surface) -> vec4f {
                 let own = sample_nearest(vec2(1.0 - surface.uv.x, surface.uv.y));
                 return vec4(own.r, sample_extra(surface.pixel / 4.0).g, sample(surface.uv).b * surface.size.x / 8.0, 1.0);
             }",
        );
        let image = screen.sketch(Color::BLACK, move |list| {
            list.set_material(&mirror.with_texture(texture(uvec2(4, 4), |x, y| noise(y, x))));
            let style = SpriteStyle::new().with_source(PixelRect::new(3, 0, 8, 8));
            list.sprite_with(&texture(uvec2(20, 8), noise), vec2(4.0, 4.0), &style);
        });
        for (UVec2 { x, y }, color) in centers(&image).map(|(at, color)| (at.as_uvec2(), color)) {
            assert_near(color, Color::rgb(noise(10 - x, y).r, noise(y % 4, x % 4).g, noise(3 + x, y).b));
        }
    });
}

#[test]
fn objects_with_equal_materials_share_a_draw_call() {
    on_each_backend(uvec2(8, 8), |mut screen| {
        let shared = material(
            "struct Uniforms { a: f32 } fn paint(surface: Surface) -> vec4f { return vec4(uniforms.a); }",
        );
        screen.sketch(Color::BLACK, move |list| {
            for _ in 0..50 {
                list.set_material(&shared.clone().with("a", 0.5).unwrap());
                list.circle(Vec2::ONE, 2.0, Color::RED);
                list.set_material(None);
            }
        });
        assert_eq!(screen.0.stats().views[0].draw_calls, 2);
    });
}
