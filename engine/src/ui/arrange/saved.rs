//! The form that a menu's page has in a saved game, for `serde(with)`.
//!
//! A loaded page is never painted. The next `show` only carries each focus and the scrolling over from it. So the form has
//! no theme and no pictures.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Arranged, PlacedWidget};
use crate::ui::{theme::Theme, widget::WidgetKind};

pub(in crate::ui) fn serialize<Id: Copy + Serialize, W: Serializer>(
    page: &Option<Arc<Arranged<Id>>>,
    writer: W,
) -> Result<W::Ok, W::Error> {
    let without_picture = |placed: &PlacedWidget<Id>| {
        let mut widget = placed.widget.clone();
        if matches!(widget.kind, WidgetKind::RichText(_) | WidgetKind::Sprite(_) | WidgetKind::Custom(_)) {
            widget.kind = WidgetKind::Label(String::new());
        }
        PlacedWidget { widget, row_widths: placed.row_widths.clone(), ..*placed }
    };
    page.as_ref().map(|page| Vec::from_iter(page.placed.iter().map(without_picture))).serialize(writer)
}

pub(in crate::ui) fn deserialize<'de, Id: Deserialize<'de>, R: Deserializer<'de>>(
    reader: R,
) -> Result<Option<Arc<Arranged<Id>>>, R::Error> {
    // No font has this revision, so the rows of lists are measured again.
    let arranged = |placed| Arranged { placed, theme: Theme::default(), font_revision: Some(u64::MAX) };
    Ok(Option::deserialize(reader)?.map(arranged).map(Arc::new))
}
