use fanlight::{prelude::*, render::Primitive};

fn sans() -> Font {
    Font::from_bytes(dejavu::sans::regular()).unwrap()
}

fn style() -> TextStyle {
    TextStyle::new(20.0, Color::WHITE).with_font(&sans())
}

/// Each glyph's character and box, in paint order.
fn glyphs(text: &str, style: &TextStyle) -> Vec<(char, Rect)> {
    let mut list = DrawList::default();
    list.text_with(text, Vec2::ZERO, style);
    let glyph = |command: fanlight::render::Command| match command.primitive {
        Primitive::Glyph(glyph) => (glyph.character(), command.bounds()),
        other => panic!("{other:?}"),
    };
    list.commands().map(glyph).collect()
}

fn left_to_right(text: &str, style: &TextStyle) -> String {
    let mut glyphs = glyphs(text, style);
    glyphs.sort_by(|a, b| a.1.center().x.total_cmp(&b.1.center().x));
    glyphs.into_iter().map(|glyph| glyph.0).collect()
}

/// The box around the glyphs on each line.
fn lines(text: &str, style: &TextStyle) -> Vec<Rect> {
    let line = |glyph: &(char, Rect)| (glyph.1.center().y / (style.size * style.line_height)).floor();
    let glyphs = glyphs(text, style);
    glyphs
        .chunk_by(|a, b| line(a) == line(b))
        .map(|line| line.iter().map(|glyph| glyph.1).reduce(Rect::union).unwrap())
        .collect()
}

#[test]
fn text_is_shaped_with_kerning_ligatures_and_joining() {
    let (style, count) = (style(), |text| glyphs(text, &style()).len());
    let width = |text| style.measure(text).size().x;
    assert!(width("AV") < width("A") + width("V") - 0.5);
    assert_eq!([count("fi"), count("\u{644}\u{627}")], [1, 1]);
    assert!(width("\u{633}\u{633}\u{633}") < 2.6 * width("\u{633}"));
}

#[test]
fn right_to_left_runs_are_turned_round_and_their_paragraphs_start_on_the_right() {
    assert_eq!(left_to_right("a \u{5d0}\u{5d1} 12 z", &style()), "a12\u{5d1}\u{5d0}z");
    assert_eq!(left_to_right("\u{5d0} ab \u{5d1}", &style()), "\u{5d1}ab\u{5d0}");
    let [latin, hebrew] = lines("ab\n\u{5d0}\u{5d1}", &style().with_wrap(200.0))[..] else { panic!() };
    assert!(latin.min.x < 3.0 && hebrew.max.x > 196.0, "{latin:?} and {hebrew:?}");
}

#[test]
fn fonts_are_tried_in_turn_and_what_none_has_is_a_box() {
    let bold = Font::from_bytes(dejavu::sans::bold()).unwrap();
    let size = |text, font: &Font| glyphs(text, &style().with_font(font))[0].1.size();
    let chain = Font::monospace().with_fallback(&bold).with_fallback(&sans());
    assert_eq!(
        [size("W", &chain), size("\u{5e9}", &chain)],
        [size("W", &Font::monospace()), size("\u{5e9}", &bold)]
    );
    assert!(size("\u{5e9}", &bold) != size("\u{5e9}", &sans()) && size("W", &bold) != size("W", &chain));
    for font in [chain, sans(), Font::default()] {
        assert!(size("\u{6f22}", &font).min_element() > 6.0);
    }
}

#[test]
fn wrapped_lines_fit_their_box_and_line_up_as_asked() {
    let text = "Some words of several lengths, and an extraordinarilylongonethatcannotfit too.";
    for (align, left, right) in
        [(Align::Left, true, false), (Align::Right, false, true), (Align::Center, false, false)]
    {
        let style = style().with_wrap(180.0).with_align(align).with_line_height(1.5);
        let lines = lines(text, &style);
        let measure = style.measure(text);
        assert!(
            lines.len() >= 5 && measure.size().abs_diff_eq(vec2(180.0, 30.0 * lines.len() as f32), 1.0),
            "{measure:?}"
        );
        for line in lines {
            let holds = if left {
                line.min.x < 4.0
            } else if right {
                line.max.x > 176.0
            } else {
                (line.center().x - 90.0).abs() < 3.0
            };
            assert!(holds && measure.encloses(line), "{align:?}: {line:?}");
        }
    }
    let justified =
        lines("aa bb cc dd ee aa bb cc dd ee aa", &style().with_wrap(150.0).with_align(Align::Justify));
    assert!(justified[0].max.x > 146.0 && justified.last().unwrap().max.x < 120.0, "{justified:?}");
}

#[test]
fn text_fits_on_one_line_at_the_width_it_was_measured_at() {
    for size in [7.0, 13.3, 64.0] {
        let style = TextStyle::new(size, Color::WHITE).with_font(&sans());
        let measure = style.measure("Press any button");
        assert_eq!(style.with_wrap(measure.size().x).measure("Press any button").size().y, measure.size().y);
    }
}

#[test]
fn the_shadow_is_under_the_outline_which_is_under_the_letters_and_all_are_measured() {
    let style = style().with_outline(3.0, Color::RED).with_shadow(vec2(20.0, -30.0), Color::BLUE);
    let mut list = DrawList::default();
    let label = Label::new("Hi", style.clone());
    label.draw(&mut list);
    assert!(
        list.commands()
            .map(|it| it.color)
            .eq([Color::BLUE, Color::RED, Color::WHITE].into_iter().flat_map(|it| [it; 2]))
    );
    let boxes = glyphs("Hi", &style);
    assert!((boxes[2].1.size() - boxes[4].1.size()).abs_diff_eq(Vec2::splat(6.0), 0.01));
    assert_eq!(boxes[0].1, boxes[2].1.translated(vec2(20.0, -30.0)));
    assert!(boxes.iter().all(|glyph| label.bounds().inflated(0.5).encloses(glyph.1)));
}

#[test]
fn a_font_is_freed_after_its_last_handle() {
    let bytes: std::sync::Arc<[u8]> = dejavu::sans::regular().into();
    let watch = std::sync::Arc::downgrade(&bytes);
    let mut list = DrawList::default();
    list.text_with(
        "kept",
        Vec2::ZERO,
        &TextStyle::new(9.0, Color::RED).with_font(&Font::from_bytes(bytes).unwrap()),
    );
    list.reset(Default::default());
    assert!(watch.upgrade().is_none());
}

/// The color and the box of each command that `draw` records.
fn marks(draw: impl FnOnce(&mut DrawList)) -> Vec<(Color, Rect)> {
    let mut list = DrawList::default();
    draw(&mut list);
    list.commands().map(|command| (command.color, command.bounds())).collect()
}

#[track_caller]
pub(super) fn assert_label_shows(label: &Label, text: &str, style: &TextStyle) {
    assert_eq!(marks(|list| label.draw(list)), marks(|list| list.text_with(text, Vec2::ZERO, style)));
    assert_eq!(label.bounds(), style.measure(text));
}

#[test]
fn a_label_follows_every_change_to_its_text_and_style() {
    const WORDS: &str = "Mind the gap between the platforms";

    let mut test = fanlight::testing::Headless::default();
    let scene = &mut test.game_mut().scene;
    let mut style = TextStyle::new(20.0, Color::WHITE);
    let label = scene.spawn(Label::new("Hi", style.clone()));

    scene.set_property(label, "Label.text", WORDS).unwrap();
    assert_label_shows(scene.get(label).unwrap(), WORDS, &style);

    style = style.with_font(&sans()).with_wrap(150.0).with_align(fanlight::render::Align::Justify);
    scene.get_mut(label).unwrap().set_style(style.clone());
    assert_label_shows(scene.get(label).unwrap(), WORDS, &style);

    // A new size moves the line breaks.
    style.size = 31.0;
    scene.set_property(label, "Label.size", 31.0).unwrap();
    assert_label_shows(scene.get(label).unwrap(), WORDS, &style);

    let copy = scene.clone_node(label).unwrap();
    scene.get_mut(label).unwrap().set_text("Bye");
    assert_label_shows(scene.get(label).unwrap(), "Bye", &style);
    assert_label_shows(scene.node(copy).unwrap().get().unwrap(), WORDS, &style);
}
