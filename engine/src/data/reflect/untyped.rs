//! [`Reflect`] for [`Value`] itself, as the value of a keyframe or a tween needs.
//!
//! Files hold references as plain text, which only a field's type gives a meaning to. A `Value` has no such type, so
//! each reference in it is marked with its kind.

use fanlight_render::Texture;

use super::{
    macros::items,
    reader::{Files, Reader},
    traits::Reflect,
    value::Value,
};
use crate::scene::{NodeId, ObjectId};

const NODE: &str = "NodeAt";
const OBJECT: &str = "ObjectAt";
const ASSET: &str = "AssetAt";

impl Reflect for Value {
    fn to_value(&self) -> Value {
        let mut value = self.clone();
        value.for_each_atom(&mut |atom| {
            let mark = match atom {
                Self::Node(_) => NODE,
                Self::Object(_) => OBJECT,
                Self::Opaque(_) => ASSET,
                _ => return,
            };
            *atom = Self::Variant(mark.into(), Some(Self::Tuple(vec![std::mem::take(atom)]).into()));
        });
        value
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let mut value = value.clone();
        unmark(&mut value, reader).map(|()| value)
    }
}

/// Replaces each marked reference in `value` with the node, object or asset that it names.
fn unmark(value: &mut Value, reader: &mut Reader) -> Result<(), String> {
    match value {
        Value::Variant(mark, Some(inner)) if [NODE, OBJECT, ASSET].contains(&&**mark) => {
            let [marked] = items(inner)?;
            *value = match (&**mark, marked, reader.files) {
                (NODE, ..) => NodeId::from_value(marked, reader)?.to_value(),
                (OBJECT, ..) => ObjectId::from_value(marked, reader)?.to_value(),
                // The asset is loaded once its type is known, by its name from the top of the assets.
                (_, Value::Text(path), Files::Beside(file, _)) => file.resolve(path).into(),
                _ => Texture::from_value(marked, reader).map_or_else(|_| marked.clone(), Value::from),
            };
            Ok(())
        }
        Value::Variant(_, Some(inner)) => unmark(inner, reader),
        Value::List(items) | Value::Tuple(items) => {
            items.iter_mut().try_for_each(|item| unmark(item, reader))
        }
        Value::Record(fields) => fields.iter_mut().try_for_each(|(_, item)| unmark(item, reader)),
        Value::Map(pairs) => {
            pairs.iter_mut().flat_map(|(key, item)| [key, item]).try_for_each(|item| unmark(item, reader))
        }
        _ => Ok(()),
    }
}
