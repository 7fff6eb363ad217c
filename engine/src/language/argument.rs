//! The values that fill the variables of a message.

use fanlight_render::Span;

/// The value of a variable in a translated message. Numbers, strings and [`Span`]s convert to it.
///
/// ```
/// use fanlight::Argument;
///
/// let arguments = [("name", Argument::from("Ada")), ("coins", Argument::from(3))];
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument {
    /// A number, which can choose a plural form.
    Number(f64),
    /// Plain text, which can choose a variant. The text is never read as Fluent syntax or as markup.
    Text(String),
    /// A styled text or a picture, for [`Translator::rich_text`](super::Translator::rich_text).
    Span(Span),
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl From<$type> for Argument {
            fn from(number: $type) -> Self {
                Self::Number(number as f64)
            }
        }
    )*};
}

numbers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f64);

impl From<f32> for Argument {
    fn from(number: f32) -> Self {
        // Widening 0.1 would show it as 0.10000000149011612.
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Span> for Argument {
    fn from(span: Span) -> Self {
        Self::Span(span)
    }
}
