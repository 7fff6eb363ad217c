use fanlight::{ClipDirection, prelude::*};

fn sprite(clip: SpriteClip) -> AnimatedSprite {
    let sheet = SpriteSheet::from_grid(&Texture::blank(uvec2(34, 17)).unwrap(), uvec2(8, 8));
    assert_eq!(sheet.frames[5].source, PixelRect::new(8, 8, 8, 8));
    let mut sprite = AnimatedSprite::new(Asset::new(sheet.with_clip("go", clip)));
    sprite.play("go").unwrap();
    sprite
}

/// The frame before each of so many ticks, or a dot once it has finished.
fn frames(mut sprite: AnimatedSprite, dt: f32, ticks: usize) -> String {
    let tick = |_| {
        let shown = if sprite.is_finished() { ".".into() } else { sprite.frame().to_string() };
        sprite.update(dt);
        shown
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn each_direction_loops_or_stops_after_its_passes() {
    let cases = [
        (ClipDirection::Forward, "2342342342", "234234...."),
        (ClipDirection::Reverse, "4324324324", "432432...."),
        (ClipDirection::PingPong, "2343234323", "23432....."),
        (ClipDirection::PingPongReverse, "4323432343", "43234....."),
    ];
    for (direction, looped, twice) in cases {
        let clip = SpriteClip::new(2..5, 0.1).with_direction(direction);
        assert_eq!(frames(sprite(clip.clone()), 0.1, 10), looped);
        assert_eq!(frames(sprite(clip.with_passes(2)), 0.1, 10), twice);
        assert_eq!(frames(sprite(SpriteClip::new([7], 0.1).with_direction(direction)), 0.1, 3), "777");
    }
}

#[test]
fn each_frame_lasts_its_own_time_and_nothing_drifts_in_an_hour() {
    let hour = frames(sprite(SpriteClip::timed([(0, 0.05), (1, 0.1), (2, 0.25)])), 1.0 / 60.0, 216_000);
    assert!(hour.as_bytes().chunks(24).all(|cycle| cycle == b"000111111222222222222222"));
}

#[test]
fn events_fire_once_each_even_for_frames_that_a_long_tick_skips() {
    let mut sprite =
        sprite(SpriteClip::new(0..3, 0.1).with_event(0, "lift").with_event(2, "land").with_passes(2));
    let heard = [0.01, 0.01, 0.35, 9.0, 9.0].map(|dt| {
        sprite.update(dt);
        sprite.events().collect::<Vec<_>>().join(" ")
    });
    assert_eq!(heard, ["lift", "", "land lift", "land", ""]);
    assert!(sprite.is_finished() && sprite.frame() == 2);
}

#[test]
fn playing_the_same_clip_goes_on_and_an_unknown_one_is_named() {
    let mut sprite = sprite(SpriteClip::new(0..8, 0.1));
    sprite.speed = 2.0;
    sprite.update(0.1);
    sprite.play("go").unwrap();
    assert_eq!(sprite.play("og").unwrap_err().to_string(), "there is no clip `og`. Did you mean `go`?");
    assert_eq!(sprite.frame(), 2);
    for speed in [f32::NAN, -1.0, 0.0] {
        sprite.speed = speed;
        sprite.update(0.1);
    }
    assert_eq!(sprite.frame(), 2);
    sprite.restart();
    assert_eq!(sprite.frame(), 0);
}
