use fanlight::{
    Backdrop, Stagger,
    prelude::*,
    render::{Ambient, Join, Path, Stroke},
    testing::{Golden, Headless},
};

use super::on_each_backend;
use crate::support::{golden_path, headless, square, texture};

/// Fills a night scene with one of each stock object, moving where it can.
fn fill(game: &mut Game) {
    let scene = &mut game.scene;
    let floor = texture(uvec2(32, 32), |x, y| {
        Color::hex(if (x / 16 + y / 16) % 2 == 0 { 0x8c93a8 } else { 0x7c8398 })
    });
    scene.spawn(Backdrop::new(floor, true, true));

    let brick = texture(uvec2(16, 16), |x, y| {
        Color::hex(if y % 8 == 0 || (x + y / 8 * 8) % 16 == 0 { 0x4a3028 } else { 0xc0694a })
    });
    let mut bricks = Tileset::from_grid(&brick, uvec2(16, 16));
    bricks
        .get_mut(0)
        .unwrap()
        .shapes
        .push(fanlight::MapObject::new(fanlight::MapShape::Rect(Rect::new(0.0, 0.0, 16.0, 16.0))));
    let mut walls = TileMap::new(bricks, Grid::orthogonal(Vec2::splat(16.0))).with_fixtures(Layers::DEFAULT);
    [(-3, 2), (-2, 2), (-1, 2), (-1, 3), (3, -1), (-9, 4), (7, 5)]
        .into_iter()
        .for_each(|cell| _ = walls.set(cell.into(), Tile::new(0)));
    scene.spawn(walls);
    let hexagon = texture(uvec2(20, 22), |x, y| {
        Color::hex(0x58b368)
            .faded(f32::from((x as f32 - 9.5).abs() * 0.55 + (y as f32 - 10.5).abs() < 10.0 && x % 19 != 0))
    });
    let mut meadow = TileMap::new(
        Tileset::from_grid(&hexagon, uvec2(20, 22)),
        Grid::hexagonal(vec2(20.0, 22.0), 10.0, Stagger::OddRows),
    );
    (0..12).for_each(|index| _ = meadow.set(ivec2(index % 4, index / 4), Tile::new(0)));
    scene.spawn_at(vec2(70.0, 110.0), meadow);

    let mut stains = Decals::new(64);
    let blot = Particles::default().frames[0].texture.clone();
    for step in 0..9 {
        let style = SpriteStyle::new()
            .with_size(vec2(22.0, 12.0))
            .with_rotation(step as f32)
            .with_tint(Color::hex(0x301010));
        stains.add(&blot, vec2(-110.0 + 14.0 * step as f32, 120.0 + 6.0 * (step % 2) as f32), &style);
    }
    scene.spawn(stains);
    scene.spawn(AmbientLight::new(Ambient::new(Color::hex(0x30385c)).up_to(0)));
    scene.spawn_at(
        vec2(0.0, 10.0),
        Light::new(
            LightStyle::point(260.0, Color::hex(0xffc880)).with_intensity(1.0).with_shadows(Layers::ALL),
        ),
    );
    let beam = LightStyle::cone(300.0, 0.8, Color::hex(0x80d0ff))
        .with_direction(0.15)
        .with_intensity(1.3)
        .with_shadows(Layers::ALL);
    scene.spawn_at(vec2(-310.0, 60.0), Light::new(beam));

    let unlit = scene.spawn_node(Vec2::ZERO);
    scene.node_mut(unlit).unwrap().set_z(1);
    let fire = Particles {
        rate: 60.0,
        lifetime: 0.4..0.8,
        radius: 6.0,
        speed: 5.0..30.0,
        gravity: vec2(0.0, -160.0),
        size: [16.0, 20.0, 4.0].into(),
        color: [Color::hex(0xffd070), Color::hex(0xff5010).faded(0.6), Color::TRANSPARENT].into(),
        blend: BlendMode::Additive,
        ..Particles::default()
    };
    scene.spawn_under(unlit, vec2(0.0, 10.0), Emitter::new(fire));
    let comet = scene.spawn_node(vec2(220.0, 70.0));
    let trail = Trail::new(0.5, [12.0, 0.0], [Color::WHITE, Color::hex(0x40e0ff), Color::TRANSPARENT]);
    scene.spawn_under(unlit, Vec2::ZERO, trail.following(comet, vec2(55.0, 0.0)));

    let star =
        Path::through((0..5).map(|point| Vec2::from_angle(point as f32 * 2.513 - 1.571) * 48.0)).close();
    scene.spawn_under(
        unlit,
        vec2(-250.0, -105.0),
        Figure::new(star.fill().unwrap(), Fill::radial(Vec2::ZERO, 48.0, [Color::YELLOW, Color::RED])),
    );
    let wave =
        Path::new().cubic_to(vec2(30.0, -70.0), vec2(50.0, 70.0), vec2(80.0, 0.0)).line_to(vec2(80.0, -40.0));
    let rainbow = Fill::linear(Vec2::ZERO, vec2(80.0, 0.0), [Color::hex(0xff60a0), Color::hex(0x60c0ff)]);
    scene.spawn_under(
        unlit,
        vec2(-180.0, -105.0),
        Figure::new(wave.stroke(Stroke::new(9.0).with_join(Join::Miter)).unwrap(), rainbow),
    );

    let frame = texture(uvec2(7, 7), |x, y| {
        Color::hex([0x10142a, 0xe0c070, 0x806030, 0x202848][x.min(y).min(6 - x).min(6 - y) as usize])
    });
    scene.spawn_under(
        unlit,
        vec2(180.0, -95.0),
        NineSlice::new(frame, PixelRect::new(3, 3, 1, 1), vec2(240.0, 130.0)),
    );
    let style =
        TextStyle::new(15.0, Color::WHITE).with_font(&Font::from_bytes(dejavu::sans::regular()).unwrap());
    let words = "Long lines wrap between their words, in any font and any script.\nשלום עולם, 2 שחקנים\nمرحبا بالعالم\nNo font has 漢.";
    scene.spawn_under(unlit, vec2(70.0, -152.0), Label::new(words, style.with_wrap(220.0)));
    let title = TextStyle::new(34.0, Color::hex(0xffe080))
        .with_outline(3.0, Color::hex(0x502010))
        .with_shadow(vec2(3.0, 4.0), Color::BLACK.faded(0.6));
    scene.spawn_under(
        unlit,
        Transform::at(vec2(-15.0, -120.0)).with_rotation(-0.2),
        Label::new("Night", title.centered()),
    );
    let blink = SpriteSheet::from_grid(
        &texture(uvec2(8, 4), |x, _| [Color::RED, Color::GREEN][x as usize / 4]),
        uvec2(4, 4),
    );
    scene.spawn_under(
        unlit,
        vec2(300.0, 160.0),
        AnimatedSprite::new(Asset::new(blink)).with_style(SpriteStyle::new().with_size(square(12.0).size())),
    );

    game.add_step(Phase::Step, move |game| _ = game.scene.node_mut(comet).unwrap().rotate(0.14));
}

#[test]
fn the_stock_objects_match_their_golden_image() {
    on_each_backend(uvec2(640, 360), |mut screen| {
        fill(screen.game());
        let view = View::default().with_effect(Effect::bloom(0.85, 0.6, 14.0));
        screen.game().views.push(view.with_effect(Effect::vignette(0.6, Color::BLACK.faded(0.5))));
        screen.0.run(60).unwrap();
        Golden::new(golden_path("content.png")).with_tolerance(6, 0.001).assert(&screen.shot());
    });
}

#[test]
fn the_stock_objects_pass_the_audit_and_look_the_same_whatever_the_threads_and_culling() {
    let run = |configure: &dyn Fn(&mut Options)| {
        let mut test: Headless = headless(|options| {
            options.size = uvec2(400, 300);
            configure(options);
        });
        fill(test.game_mut());
        let cameras = [
            (0.0, 0.0, 0.4, 0.0),
            (240.0, 30.0, 3.1, 0.7),
            (-200.0, 90.0, 1.7, 0.0),
            (-10.0, -125.0, 14.0, 0.0),
        ];
        test.game_mut().views = cameras
            .map(|(x, y, zoom, turn)| View::new(Camera::at(vec2(x, y)).with_zoom(zoom).with_rotation(turn)))
            .into();
        test.run(45).unwrap();
        test.set_fraction(0.4);
        test.screenshot().unwrap()
    };
    let expected = run(&|options| options.audit = true);
    assert_eq!(run(&|options| options.no_cull = true), expected);
    assert_eq!(run(&|options| options.threads = 5.try_into().ok()), expected);
}
