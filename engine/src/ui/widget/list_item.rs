//! The rows of a list.

/// A row of a [list](super::Widget::list). A string converts to a row, and so does a pair of text and detail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ListItem {
    /// The text on the left of the row.
    pub text: String,
    /// The text on the right of the row, in the accent color.
    pub detail: String,
}

impl From<&str> for ListItem {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for ListItem {
    fn from(text: String) -> Self {
        (text, "").into()
    }
}

impl<A: Into<String>, B: Into<String>> From<(A, B)> for ListItem {
    fn from((text, detail): (A, B)) -> Self {
        Self { text: text.into(), detail: detail.into() }
    }
}
