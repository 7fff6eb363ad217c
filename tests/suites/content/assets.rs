use std::{
    fs,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use fanlight::{AssetError, AssetFile, AssetSource, Assets, Load, Loading, prelude::*, testing::Headless};
use image::{ExtendedColorType, codecs::jpeg::JpegEncoder};

use super::{Folder, RELOAD_TICKS};
use crate::support::{noise, warnings_about};

/// An asset that holds its file's first line, followed by the stories in the files that its other lines name.
#[derive(Debug)]
struct Story(String);

impl Load for Story {
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        let text = file.text()?;
        let mut lines = text.lines();
        let first = lines.next().ok_or_else(|| file.error("it is empty"))?;
        assert_ne!(first, "panic");
        lines
            .try_fold(Self(first.into()), |story, path| Ok(Self(story.0 + &Self::load(&file.open(path)?)?.0)))
    }
}

#[test]
fn a_file_is_read_once_under_any_of_its_names_and_freed_with_its_last_handle() {
    static LIVING: AtomicUsize = AtomicUsize::new(0);
    struct Counted;
    impl Load for Counted {
        fn load(_: &AssetFile) -> Result<Self, AssetError> {
            assert_eq!(LIVING.fetch_add(1, Ordering::Relaxed), 0);
            Ok(Self)
        }
    }
    impl Drop for Counted {
        fn drop(&mut self) {
            LIVING.fetch_sub(1, Ordering::Relaxed);
        }
    }
    let folder = Folder::new();
    let assets = folder.write("Art/caf\u{e9} one.txt", "").noise("a.png", 2, 2).assets();
    let names = ["Art/caf\u{e9} one.txt", "art\\CAFE\u{301} ONE.TXT", "./Art/../Art/caf\u{e9} one.txt"];
    for _ in 0..3 {
        let handles = names.map(|name| assets.load::<Asset<Counted>>(name).unwrap());
        assert_eq!(LIVING.load(Ordering::Relaxed), 1);
        drop(handles);
        assert_eq!(LIVING.load(Ordering::Relaxed), 0);
    }
    let pixels = Arc::downgrade(&assets.load::<Texture>("a.png").unwrap().image());
    assert!(pixels.upgrade().is_none());
}

#[test]
fn a_texture_that_was_drawn_is_freed_once_it_is_no_longer() {
    let folder = Folder::new();
    let mut test = folder.noise("a.png", 2, 2).game();
    let texture: Texture = test.game().scene.assets().load("a.png").unwrap();
    let pixels = Arc::downgrade(&texture.image());
    let sprite = test.game_mut().scene.spawn(Sprite::new(texture));
    test.paint().unwrap();
    test.game_mut().scene.destroy(sprite);
    test.paint().unwrap();
    assert!(pixels.upgrade().is_none());
}

#[test]
fn sources_are_tried_in_order_and_one_can_be_in_the_program() {
    let folder = Folder::new();
    let assets = folder.write("replay-1.jsonl", "first").assets();
    assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/fixtures"));
    assert_eq!(assets.load::<Asset<Story>>("replay-1.jsonl").unwrap().0, "first");
    assert!(assets.load::<Sound>("TONE.ogg").is_ok());
    assert_eq!(
        assets.load::<Sound>("none.ogg").unwrap_err().to_string(),
        "cannot load none.ogg: there is no such file"
    );

    let path = Assets::default().load::<Texture>("none.png").unwrap_err().path;
    assert_eq!(path, std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join("none.png"));
}

#[test]
fn an_error_names_the_file_what_led_to_it_and_the_cause() {
    let folder = Folder::new();
    folder.write("a.txt", "A\nsub/b.txt").write("sub/b.txt", "B\nc.txt").write("loop.txt", "L\nloop.txt");
    assert_eq!(
        folder.error::<Asset<Story>>("a.txt"),
        "cannot load sub/c.txt, named by sub/b.txt, named by a.txt: there is no such file"
    );
    assert!(folder.error::<Asset<Story>>("loop.txt").contains("in a circle"));
    assert_eq!(folder.error::<Asset<Story>>("sub"), "cannot load sub: it is not a file");
    assert_eq!(
        folder.write("l.txt", b"ok\ncaf\xe9").error::<Asset<Story>>("l.txt"),
        "cannot load l.txt, line 2: it is not UTF-8 text. Save it as UTF-8"
    );
    assert_eq!(
        folder.error::<Texture>("a.txt"),
        "cannot load a.txt: it is not a PNG, JPEG, GIF, BMP or WebP image"
    );
    assert!(
        folder
            .write("f.ttf", &dejavu::sans::regular()[..90_000])
            .error::<Font>("f.ttf")
            .contains("f.ttf: it is not a whole")
    );
    let shader = "\u{feff}fn paint(surface: Surface) -> vec4f {\r\n\r\n return nothing;\r\n}";
    assert!(
        folder.write("s.wgsl", shader).error::<Shader>("s.wgsl").starts_with("cannot load s.wgsl, line 3: ")
    );
}

#[test]
fn a_jpeg_loads_whatever_it_is_called_and_no_image_loads_cut_short_or_too_large() {
    let folder = Folder::new();
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 95)
        .encode(&[200, 100, 50].repeat(24 * 16), 24, 16, ExtendedColorType::Rgb8)
        .unwrap();
    let image = folder.write("photo.png", &jpeg).load::<Texture>("photo.png").unwrap().image();
    assert!(
        image.size() == uvec2(24, 16)
            && image.pixel(20, 9).to_array().iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 2)
    );

    let png = fs::read(folder.noise("a.png", 9, 9).path("a.png")).unwrap();
    // A PNG's last 20 bytes come after all its pixels.
    for (bytes, spare) in [(&jpeg, 0), (&png, 20)] {
        assert!((0..bytes.len() - spare).all(|length| Image::decode(&bytes[..length]).is_err()));
    }
    let size = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
    jpeg[size..size + 4].fill(0xf0);
    assert!(folder.write("huge.jpg", &jpeg).error::<Texture>("huge.jpg").contains("61680x61680 pixels"));
}

#[test]
fn a_saved_image_reaches_a_sleeping_sprite_at_its_new_size_and_a_broken_one_changes_nothing() {
    warnings_about("");
    let folder = Folder::new();
    let mut test = folder.noise("hot.png", 4, 4).game();
    let texture: Texture = test.game().assets.load("HOT.png").unwrap();
    let sprite = test.game_mut().scene.spawn(Sprite::new(texture.clone()));
    test.game_mut().scene.sleep(sprite);
    test.run(1).unwrap();

    folder.write("hot.png", "half saved");
    test.run(3 * RELOAD_TICKS).unwrap();
    assert_eq!((texture.image().pixel(3, 3), warnings_about("hot.png").len()), (noise(3, 3), 1));

    fs::remove_file(folder.path("hot.png")).unwrap();
    test.run(RELOAD_TICKS).unwrap();
    folder.image("hot.png", uvec2(10, 6), |_, _| Color::RED);
    test.run(RELOAD_TICKS).unwrap();
    assert_eq!(texture.image().pixel(9, 5), Color::RED);
    assert_eq!(test.game().scene.world_bounds(sprite).unwrap().size(), vec2(10.0, 6.0));
    assert!(test.game().scene.is_asleep(sprite));
}

#[test]
fn an_asset_follows_every_file_that_is_part_of_it_when_it_is_refreshed() {
    let folder = Folder::new();
    let mut test = folder.write("a.txt", "A\nb.txt").write("b.txt", "B").game();
    let mut story: Asset<Story> = test.game().assets.load("a.txt").unwrap();
    let mut after = |name: &str, text: &str| {
        folder.write(name, text);
        test.run(RELOAD_TICKS).unwrap();
        (story.0.clone(), story.refresh(), story.0.clone())
    };
    assert_eq!(after("b.txt", "C"), ("AB".into(), true, "AC".into()));
    assert_eq!(after("b.txt", "D\nlater.txt"), ("AC".into(), false, "AC".into()));
    assert_eq!(after("later.txt", "E"), ("AC".into(), true, "ADE".into()));
}

#[test]
fn a_saved_shader_keeps_its_materials_values() {
    let folder = Folder::new();
    let source = |fields: &str, color: &str| {
        format!("struct Uniforms {{ {fields} }} fn paint(s: Surface) -> vec4f {{ return {color}; }}")
    };
    let mut test = folder.write("a.wgsl", source("level: f32", "vec4(uniforms.level, 0.0, 0.0, 1.0)")).game();
    test.resize(uvec2(2, 2));
    let material = Material::new(test.game().assets.load("a.wgsl").unwrap()).with("level", 0.2).unwrap();
    test.game_mut().effects.push(material.into());
    let mut after = |text: &str| {
        folder.write("a.wgsl", text);
        test.run(RELOAD_TICKS).unwrap();
        test.screenshot().unwrap().pixel(0, 0)
    };
    assert_eq!(after("fn paint("), Color::rgb(51, 0, 0));
    assert_eq!(
        after(&source("added: vec4f, level: f32", "vec4(uniforms.added.x, uniforms.level, 0.0, 1.0)")),
        Color::rgb(0, 51, 0)
    );
}

/// Returns the loaded text and the progress in each tick of a game that loads four files in the background.
fn loading_screen(folder: &Folder, options: &Options) -> Vec<(String, f32)> {
    let mut test = Headless::open("Loader", options).unwrap();
    let seen = Arc::new(Mutex::new(Vec::new()));
    let game = test.game_mut();
    let log = Arc::clone(&seen);
    game.assets.mount(AssetSource::folder(folder.path("")));
    let all: [Loading<Asset<Story>>; 4] =
        ["a.txt", "none.txt", "panic.txt", "b.txt"].map(|name| game.assets.load_in_background(name));
    assert!(all.iter().all(|it| it.get().is_none()) && game.assets.progress().total == 4);
    game.add_step(Phase::Step, move |game| {
        let arrived = all
            .iter()
            .filter_map(Loading::get)
            .map(|result| result.map_or("!".into(), |story| story.0.clone()));
        log.lock().unwrap().push((arrived.collect(), game.assets.progress().fraction()));
    });
    test.run(5).unwrap();
    test.finish().unwrap();
    drop(test);
    seen.lock().unwrap().clone()
}

#[test]
fn background_loads_arrive_in_order_and_a_replay_has_them_in_the_ticks_it_recorded() {
    let folder = Folder::new();
    let mut options = Options::default();
    folder.write("a.txt", "A").write("b.txt", "B").write("panic.txt", "panic");
    options.record = Some(folder.path("run.replay"));
    let stages = [("A", 0.25), ("A!", 0.5), ("A!!", 0.75), ("A!!B", 1.0), ("A!!B", 1.0)]
        .map(|(text, share)| (text.to_owned(), share));
    assert_eq!(loading_screen(&folder, &options), stages);

    // As if the first three had been ready at once.
    let replay = fs::read_to_string(folder.path("run.replay")).unwrap();
    folder.write("run.replay", replay.replacen(r#""loaded":1"#, r#""loaded":3"#, 1));
    options.replay = options.record.take();
    assert_eq!(loading_screen(&folder, &options)[..2], stages[2..4]);
}

#[test]
fn gif_bmp_and_webp_images_load_and_are_refused_when_cut_short() {
    for name in ["red-blue.gif", "red-blue.bmp", "red-blue.webp"] {
        let bytes = std::fs::read(crate::couch::fixture("images").join(name)).unwrap();
        assert_eq!(Image::decode(&bytes).unwrap().pixels(), [Color::RED, Color::BLUE], "{name}");
        let error = Image::decode(&bytes[..bytes.len() / 2]).unwrap_err();
        assert!(error.to_string().contains("cut short"), "{name}: {error}");
    }
}

#[test]
fn a_saved_font_reaches_a_label_through_a_chain_of_fallbacks() {
    let folder = Folder::new();
    let mut test = folder.write("a.ttf", dejavu::sans::regular()).game();
    let chain = test.game().assets.load::<Font>("a.ttf").unwrap().with_fallback(&Font::default());
    let style = |font: &Font| TextStyle::new(20.0, Color::WHITE).with_font(font);
    let label = test.game_mut().scene.spawn(Label::new("illicit", style(&chain)));
    test.draw().unwrap();

    folder.write("a.ttf", dejavu::sans_mono::regular());
    test.run(RELOAD_TICKS).unwrap();
    let expected = style(&Font::from_bytes(dejavu::sans_mono::regular()).unwrap()).measure("illicit");
    assert_eq!(test.game().scene.world_bounds(label), Some(expected));
}

#[test]
fn a_saved_font_reaches_labels_that_are_awake_asleep_or_outside_the_scene() {
    let folder = Folder::new();
    let mut test = folder.write("a.ttf", dejavu::sans::regular()).game();
    let style = |font: &Font| TextStyle::new(20.0, Color::WHITE).with_font(font);
    let outside = Label::new("illicit", style(&test.game().assets.load("a.ttf").unwrap()));
    let [awake, asleep] = [(); 2].map(|()| test.game_mut().scene.spawn(outside.clone()));
    test.game_mut().scene.sleep(asleep);
    test.run(2).unwrap();

    folder.write("a.ttf", dejavu::sans_mono::regular());
    test.run(RELOAD_TICKS).unwrap();

    let expected = style(&Font::from_bytes(dejavu::sans_mono::regular()).unwrap());
    let scene = &test.game().scene;
    for label in [&outside, scene.get(awake).unwrap(), scene.get(asleep).unwrap()] {
        super::text::assert_label_shows(label, "illicit", &expected);
        assert_eq!(label, &outside);
    }
}

#[test]
fn a_menus_list_is_laid_out_as_a_new_one_would_be_whatever_happens_to_its_rows_and_font() {
    use fanlight::ui::{Menu, Theme, Widget};

    let folder = Folder::new();
    let mut test = folder.write("a.ttf", dejavu::sans::regular()).game();
    let font: Font = test.game().assets.load("a.ttf").unwrap();
    let mut rng = Rng::new(5);
    let mut kept = Menu::for_everyone();
    let mut rows = vec![("illicit".to_owned(), "1".to_owned()); 8];

    for round in 0..80 {
        let place = rng.range(0.0..rows.len() as f32 - 0.5) as usize;
        let row = ("i".repeat(rng.range(1.0..60.0) as usize), round.to_string());
        match round % 4 {
            0 => rows.insert(place, row),
            1 => rows[place] = row,
            2 => _ = rows.remove(place),
            _ => rows.reverse(),
        }

        if round == 25 {
            test.game_mut().resources.get_or_default::<Theme>().font = Some(font.clone());
        } else if round == 50 {
            folder.write("a.ttf", dejavu::sans_mono::regular());
            test.run(RELOAD_TICKS).unwrap();
        }

        let mut fresh = Menu::for_everyone();
        for menu in [&mut kept, &mut fresh] {
            menu.show(test.game_mut(), Widget::list(0, rows.clone(), 3).in_panel());
        }

        let views = test.draw().unwrap();
        let boxes = |view: usize| Vec::from_iter(views[view].commands().map(|command| command.bounds()));
        assert!(!boxes(views.len() - 1).is_empty());
        assert_eq!(boxes(views.len() - 2), boxes(views.len() - 1), "round {round}");
        fresh.hide(test.game_mut());
    }
}
