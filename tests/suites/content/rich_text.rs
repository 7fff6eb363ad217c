//! Spans that are laid out together.

use fanlight::{
    prelude::*,
    render::{Primitive, ViewInfo},
};

use crate::support::{noise, texture};

/// Returns each glyph's character, or `#` for a picture, with its color and its place.
fn marks(draw: impl FnOnce(&mut DrawList)) -> Vec<(char, Color, Rect)> {
    let mut list = DrawList::new(ViewInfo::new(uvec2(600, 600), Camera::default()));
    draw(&mut list);
    let mark = |command: fanlight::render::Command| match command.primitive {
        Primitive::Glyph(glyph) => (glyph.character(), command.color, command.bounds()),
        _ => ('#', command.color, command.bounds()),
    };
    list.commands().map(mark).collect()
}

fn style() -> TextStyle {
    TextStyle::new(20.0, Color::WHITE).with_wrap(110.0)
}

fn rich(text: &RichText) -> Vec<(char, Color, Rect)> {
    marks(|list| list.rich_text(text, Vec2::ZERO, &style()))
}

#[test]
fn colored_spans_lie_where_the_plain_text_would() {
    let text =
        RichText::from("To the <b>ca").with(Span::text("stle ga").with_color(Color::RED)).with("te, now");
    let plain = marks(|list| list.text_with(&text.plain(), Vec2::ZERO, &style()));
    let places = |marks: &[(char, Color, Rect)]| Vec::from_iter(marks.iter().map(|it| (it.0, it.2)));
    assert_eq!(places(&rich(&text)), places(&plain));
    assert_eq!(
        String::from_iter(rich(&text).iter().filter(|it| it.1 == Color::RED).map(|it| it.0)),
        "stlega"
    );
}

#[test]
fn a_picture_takes_room_in_its_line_and_wraps_with_the_words() {
    let picture = Span::image(texture(uvec2(16, 8), noise));
    let text = RichText::from("a").with(picture.clone()).with("b and ").with(picture);
    let marks = rich(&text);
    let pictures = Vec::from_iter(marks.iter().filter(|it| it.0 == '#').map(|it| it.2));

    assert!(
        marks[0].2.max.x <= pictures[0].min.x + 1.0 && pictures[0].max.x <= marks[1].2.min.x + 1.0,
        "{marks:?}"
    );
    assert!(pictures[1].min.y > pictures[0].center().y, "{pictures:?}");
    assert!(pictures.iter().all(|&picture| picture.size().abs_diff_eq(vec2(46.0, 23.0), 0.01)));
    assert!(text.measure(&style()).size().x <= 110.0);
}

#[test]
fn a_span_has_its_own_font() {
    let width =
        |span: Span| RichText::from("a").with(span).measure(&TextStyle::new(20.0, Color::WHITE)).size().x;
    assert!(width(Span::text("iiii").with_font(&Font::monospace())) > width("iiii".into()) + 20.0);
}

#[test]
fn a_typewriter_moves_nothing_that_it_has_shown() {
    let text =
        RichText::from("Żółw ").with(Span::image(texture(uvec2(8, 8), noise))).with(" wanders eastward");
    let whole = rich(&text);
    let mut counts = Vec::new();
    for characters in 0..=text.characters() {
        let typed = text.clone().revealing(characters);
        assert!(rich(&typed).iter().all(|mark| whole.contains(mark)));
        assert_eq!(typed.is_revealed(), characters == text.characters());
        counts.push(rich(&typed).len());
    }
    assert_eq!(counts[..9], [0, 1, 2, 3, 4, 4, 5, 5, 6]);
    assert_eq!(counts.last(), Some(&whole.len()));
}
