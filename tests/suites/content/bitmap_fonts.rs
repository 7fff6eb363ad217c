use fanlight::prelude::*;

use super::{Folder, RELOAD_TICKS};

/// A font as Hiero and Glyph Designer write it: with negative spacing, a count that is one off, and an extra key.
const TEXT: &str = r#"info face="Pixel Sans" size=-8 smooth=0 padding=1,1,1,1 spacing=-2,-2
common lineHeight=8 base=6 scaleW=8 scaleH=8 pages=1 packed=0
page id=0 file="pixel sans.png"
chars count=4
char id=32   x=0 y=0 width=0 height=0 xoffset=0 yoffset=0  xadvance=3 page=0 chnl=0 letter="space"
char id=65   x=0 y=0 width=4 height=6 xoffset=0 yoffset=0  xadvance=5 page=0 chnl=0 letter="""
char id=233  x=4 y=0 width=3 height=4 xoffset=1 yoffset=2  xadvance=4 page=0 chnl=0 letter="="
kernings count=1
kerning first=65 second=233 amount=-1
"#;

fn xml() -> String {
    let element = |line: &str| {
        let (tag, rest) = line.split_once(' ').unwrap();
        let pairs = rest
            .split_whitespace()
            .filter_map(|word| word.split_once('='))
            .filter(|(_, value)| !value.contains('"'));
        let attributes = String::from_iter(pairs.map(|(key, value)| format!(" {key}='{value}'")));
        format!("<{tag}{attributes} file='pixel sans.png'/>\n")
    };
    format!("<?xml version='1.0'?>\n<font>{}</font>", String::from_iter(TEXT.lines().map(element)))
}

fn binary() -> Vec<u8> {
    let words = |words: &[i16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let characters =
        [[32, 0, 0, 0, 0, 0, 0, 0, 3, 0], [65, 0, 0, 0, 4, 6, 0, 0, 5, 0], [233, 0, 4, 0, 3, 4, 1, 2, 4, 0]];
    let blocks = [
        words(&[-8, 0]),
        words(&[8, 6, 8, 8, 1, 0]),
        b"pixel sans.png\0".into(),
        words(characters.as_flattened()),
        words(&[65, 0, 233, 0, -1]),
    ];
    let block =
        |(kind, bytes): (u8, Vec<u8>)| [&[kind][..], &(bytes.len() as u32).to_le_bytes(), &bytes].concat();
    b"BMF\x03".iter().copied().chain((1..).zip(blocks).flat_map(block)).collect()
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.noise("pixel sans.png", 8, 8).write("a.fnt", TEXT);
    folder
}

/// Where each letter of `text` is drawn, from a corner at the origin.
fn letters(text: &str, style: &TextStyle) -> Vec<Rect> {
    let mut list = DrawList::default();
    list.screen_space();
    list.text_with(text, Vec2::ZERO, style);
    list.commands().map(|command| command.bounds()).collect()
}

fn style(font: &Font) -> TextStyle {
    TextStyle::new(16.0, Color::WHITE).with_font(font).with_line_height(1.0)
}

#[test]
fn each_format_places_kerns_and_wraps_letters_by_its_numbers() {
    let folder = folder();
    folder
        .write("b.fnt", xml())
        .write("c.fnt", binary())
        .write("d.fnt", format!("\u{feff}{}", TEXT.replace('\n', "\r\n")));
    for name in ["a.fnt", "b.fnt", "c.fnt", "d.fnt"] {
        let style = style(&folder.load(name).unwrap_or_else(|error| panic!("{error}")));
        let [capital, accent] = [Rect::new(0.0, 0.0, 8.0, 12.0), Rect::new(10.0, 4.0, 6.0, 8.0)];
        assert_eq!(letters("Aé A", &style), [capital, accent, capital.translated(vec2(22.0, 0.0))], "{name}");
        assert_eq!(letters("Aé A", &style.with_wrap(25.0))[2], capital.translated(vec2(0.0, 16.0)), "{name}");
    }
}

#[test]
fn a_character_that_a_bitmap_font_lacks_comes_from_the_default_font() {
    let style = style(&folder().load("a.fnt").unwrap());
    let usual = TextStyle::new(16.0, Color::WHITE).measure("x").size().x;
    assert!((style.measure("AxA").size().x - 20.0 - usual).abs() < 0.01);
    assert_eq!(letters("AxA", &style).len(), 3);
}

#[test]
fn a_white_on_black_page_is_tinted_on_a_clear_ground_and_reloads() {
    let folder = folder();
    let paint =
        |column| {
            _ = folder.image("pixel sans.png", uvec2(8, 8), |x, _| {
                if x == column { Color::WHITE } else { Color::BLACK }
            })
        };
    paint(0);
    let mut test = folder.game();
    let font = test.game().assets.load("a.fnt").unwrap();
    test.resize(uvec2(32, 32));
    test.game_mut().views[0] = View::default().with_background(Color::BLUE);
    test.game_mut().scene.spawn(Label::new("A", TextStyle::new(8.0, Color::RED).with_font(&font)));
    let row = |test: &mut fanlight::testing::Headless| {
        test.screenshot().unwrap().cropped(PixelRect::new(16, 19, 2, 1)).unwrap()
    };
    assert_eq!(row(&mut test).pixels(), [Color::RED, Color::BLUE]);

    paint(1);
    test.run(RELOAD_TICKS).unwrap();
    assert_eq!(row(&mut test).pixels(), [Color::BLUE, Color::RED]);
}

#[test]
fn a_bad_bitmap_font_is_refused_with_its_line() {
    let folder = folder();
    for (from, to, expected) in [
        ("width=4", "width=40", "a.fnt, line 6: the character lies outside its page"),
        ("xadvance=5", "xadvance=wide", "a.fnt, line 6: the xadvance of a `char` is \"wide\""),
        ("page id=0", "page id=1", "a.fnt, line 5: there is no page 0"),
        ("pixel sans.png", "gone.png", "gone.png, named by a.fnt: there is no such file"),
        ("count=4", "count=90", "cut short: it has 3 of its 90"),
        ("size=-8", "size=20000", "line 1: the font's size is 20000"),
    ] {
        let error = folder.write("a.fnt", TEXT.replace(from, to)).error::<Font>("a.fnt");
        assert!(error.contains(expected), "{error}");
    }
    assert!(folder.write("a.fnt", &binary()[..70]).error::<Font>("a.fnt").contains("cut short"));
}
