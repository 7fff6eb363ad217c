//! The scene reader against RON's published grammar, with the `ron` crate as the judge.

use std::ops::Range;

use fanlight::{Value, prelude::*};
use proptest::prelude::*;

use super::{Studio, folder};
use crate::support::seeded;

/// Both readers must take each text, and agree on its value.
macro_rules! assert_agree {
    ($type:ty: $texts:expr) => {
        for text in $texts {
            let text: &str = &text;
            let theirs: $type =
                ron::from_str(text).unwrap_or_else(|error| panic!("ron refuses {text}: {error}"));
            let ours = text.parse::<Value>().unwrap_or_else(|cause| panic!("{text}: {cause}"));
            assert_eq!(ours.get::<$type>(), Some(theirs), "{text}");
        }
    };
}

#[test]
fn every_kind_of_literal_reads_as_the_ron_crate_reads_it() {
    assert_agree!(i64: ["+7", "-0x1F", "0b1_01", "-0o17", "1_000i64", "0x1f32", "-9223372036854775808"]);
    assert_agree!(u8: ["b'a'", r"b'\xff'", r"b'\n'", "0xffu8", "7_u8"]);
    assert_agree!(f64: ["1.", ".5", "-.5e-1", "1e3", "1E+_3", "1_0.2_5", "2.5f64", "3f64", "-inf", "+inf", "inff64"]);
    assert_agree!(f32: ["0.1f32", "inff32"]);
    assert_agree!(String: [
        r#""\x41\xc3\xa9\u{1F3AE}\'\0""#, "\"a\\\n  \n\tb\"", "\"two\nlines\"", r#"r"\n""#, r###"r##"a "# b"##"###,
    ]);
    assert_agree!(Range<f32>: ["0.2..0.6", "-1.0..-0.5", "1..2", "1e-1..inf", "(start: 1, end: 2)", "Range(start: 1, end: 2)"]);
    assert_agree!(Option<(f32, f32)>: [
        "None", "Some /* a /*/ b */ */ ((1, 2,))", "#![enable(implicit_some)] (1, 2)",
        "# ! [ enable ( unwrap_variant_newtypes, ) ] // ]\n Some(1, 2)", "\u{200e}Some((1,\u{2028}2))\u{200f}",
    ]);

    for text in ["'é'", r"'\''", r"'\u{41}'", "'\"'"] {
        assert_eq!(text.parse(), Ok(Value::Text(ron::from_str::<char>(text).unwrap().into())));
    }
    for text in [r#"b"a\xff""#, r##"br#"a"b"#"##] {
        let ron::Value::Bytes(bytes) = ron::from_str(text).unwrap() else { panic!("{text}") };
        assert_eq!(text.parse::<Value>().unwrap().get(), Some(bytes));
    }
    for text in [
        "1..",
        "..2",
        "..=2",
        "..",
        "1..=2",
        "b'a'..b'z'",
        "r#a.b-c(r#1: NaNf32)",
        "e\u{301}t\u{b7}e",
        "info",
    ] {
        let value: Value = text.parse().unwrap_or_else(|cause| panic!("{text}: {cause}"));
        assert_eq!(value.to_string().parse::<Value>().unwrap().to_string(), value.to_string());
    }
    for text in
        ["1..=", "'ab'", r#""\xff""#, r#""\q""#, "0x", "1.5u8", "b'ab'", "/* /* */ 1", "#![enable(a) 1"]
    {
        assert!(text.parse::<Value>().is_err() && ron::from_str::<ron::Value>(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn what_the_ron_crate_writes_in_any_style_is_read(
        value in any::<(Vec<Option<String>>, i64, Option<(f64, bool)>)>(),
        [has_suffixes, is_escaped, is_unwrapped] in any::<[bool; 3]>(),
    ) {
        let mut style = ron::ser::PrettyConfig::new().number_suffixes(has_suffixes).escape_strings(is_escaped);
        style.extensions.set(ron::extensions::Extensions::UNWRAP_VARIANT_NEWTYPES, is_unwrapped);
        assert_agree!((Vec<Option<String>>, i64, Option<(f64, bool)>): [ron::ser::to_string_pretty(&value, style).unwrap()]);
    }
}

#[derive(Default)]
struct Pickup {
    r#type: u8,
    delay: Range<f32>,
}

reflect!(Pickup { r#type, delay });
impl Component for Pickup {}

#[test]
fn a_scene_file_may_have_ranges_and_raw_names_and_must_be_text() {
    let folder = folder();
    let mut studio = Studio::new(&folder);
    studio.test.game_mut().register::<Pickup, _>("Pickup");
    folder.write("a.ron", "Scene(version: 1, objects: [Pickup(r#type: b'k', delay: 0.5..=2)])");
    studio.instantiate("a.ron");
    let (_, pickup) = studio.scene().iter::<Pickup>().next().unwrap();
    assert_eq!((pickup.r#type, pickup.delay.clone()), (b'k', 0.5..2.0));

    folder.write("b.ron", b"(\n    version: 1,\n    name: \"caf\xe9\",\n)");
    let error = studio.test.game().assets.load::<Asset<Prefab>>("b.ron").unwrap_err();
    assert_eq!((error.line, &*error.cause), (Some(3), "it is not UTF-8 text. Save it as UTF-8"));
    assert!(studio.scene().save(folder.path("b.ron")).unwrap_err().to_string().contains("line 3"));
}
