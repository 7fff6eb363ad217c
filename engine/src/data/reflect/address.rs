//! The text that names a node or an object, and the splitting of property paths.

use std::{fmt, sync::Arc};

use super::{type_info::TypeInfo, types::Types};

/// A node, or one of its objects, as text names it: `turret/barrel`, `barrel:Sprite` or `:Sprite[1]`.
#[derive(Clone)]
pub(crate) struct Address {
    /// The node's path or key. Empty for the node that paths start from.
    pub(crate) node: Arc<str>,
    /// The object's type, and its number among the node's objects of that type. `None` addresses the node itself.
    pub(crate) object: Option<(Arc<TypeInfo>, usize)>,
}

impl Address {
    /// The first number of the objects that an instance adds, which is written `[+0]`. The separate range keeps their
    /// numbers from shifting when the prefab gains objects.
    pub(crate) const ADDED: usize = 1 << 20;

    pub(crate) fn parse(text: &str, types: &Types) -> Result<Self, String> {
        let (node, object) =
            text.rsplit_once(':').map_or((text, None), |(node, object)| (node, Some(object)));
        Self::new(node, object, types)
    }

    fn new(node: &str, object: Option<&str>, types: &Types) -> Result<Self, String> {
        let find = |object: &str| {
            let numbered = object.strip_suffix(']').and_then(|it| it.split_once('['));
            let read = |number: &str| {
                let first = if number.starts_with('+') { Self::ADDED } else { 0 };
                Some(first + usize::from(number.parse::<u16>().ok()?))
            };
            let (name, number) =
                numbered.and_then(|(name, number)| Some((name, read(number)?))).unwrap_or((object, 0));
            types.named(name).map(|info| (Arc::clone(info), number))
        };

        Ok(Self { node: if node == "." { "" } else { node }.into(), object: object.map(find).transpose()? })
    }

    /// Returns the description of the object's type, or of a node's settings.
    pub(crate) fn info<'a>(&'a self, types: &'a Types) -> &'a Arc<TypeInfo> {
        self.object.as_ref().map_or(&types.node, |(info, _)| info)
    }

    /// Returns the path of one of the addressed node's or object's properties.
    pub(crate) fn path_to(&self, field: &str) -> String {
        match (&*self.node, &self.object) {
            ("", None) => field.into(),
            (node, None) => format!("{node}:{field}"),
            // A path to an object of the starting node has no leading colon.
            (node, Some(_)) => format!("{}.{field}", &self.to_string()[usize::from(node.is_empty())..]),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.object {
            None => f.write_str(if self.node.is_empty() { "." } else { &self.node }),
            Some((info, 0)) => write!(f, "{}:{}", self.node, info.name),
            Some((info, number @ Self::ADDED..)) => {
                write!(f, "{}:{}[+{}]", self.node, info.name, number - Self::ADDED)
            }
            Some((info, number)) => write!(f, "{}:{}[{number}]", self.node, info.name),
        }
    }
}

/// Splits a property path into the address of the property's owner and the name of the field.
pub(crate) fn split_path<'a>(path: &'a str, types: &Types) -> Result<(Address, &'a str), String> {
    let (node, rest) = path.rsplit_once(':').unwrap_or(("", path));

    // Type names start with a capital, and a node's settings do not.
    let (object, field) = match rest.starts_with(char::is_uppercase) {
        true => rest.split_once('.').map_or((Some(rest), ""), |(object, field)| (Some(object), field)),
        false => (None, rest),
    };
    Ok((Address::new(node, object, types)?, field))
}
