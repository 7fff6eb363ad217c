//! Values that lead to nodes, objects and assets.

use std::{
    any::{TypeId, type_name},
    fmt,
    sync::Arc,
};

use fanlight_render::{Font, Shader, Texture};

use super::{
    Reflect,
    binding::Address,
    reader::{Files, Reader},
    types::Types,
    value::{Opaque, Value},
};
use crate::{
    assets::{Asset, Load, Loadable},
    scene::{Handle, NodeId, NodeRef, ObjectId},
};

/// A node or an object that text names, and that is yet to be looked up.
#[derive(Clone)]
pub(crate) struct Link(pub(crate) Arc<Address>);

impl Link {
    pub(crate) fn to(address: Address) -> Value {
        let link = Self(Arc::new(address));
        Opaque::wrap(link.clone(), Arc::as_ptr(&link.0).addr(), "reference")
    }

    pub(crate) fn of(value: &Value) -> Option<&Address> {
        if let Value::Opaque(opaque) = value { opaque.get().map(|link: &Self| &*link.0) } else { None }
    }

    pub(crate) fn is_in(value: &Value) -> bool {
        value.any_atom(&|atom| Self::of(atom).is_some())
    }

    /// Puts what `change` gives in the place of each link in `value`.
    pub(crate) fn replace_in(value: &mut Value, mut change: impl FnMut(&Address) -> Value) {
        value.for_each_atom(&mut |atom| {
            if let Some(changed) = Self::of(atom).map(&mut change) {
                *atom = changed;
            }
        });
    }
}

impl Reader<'_> {
    /// Notes what `text` names, and gives the number of its stand-in. `complete` may add the object that it leaves out.
    fn link(
        &mut self,
        text: &str,
        complete: impl FnOnce(&mut Address, &Types) -> Result<(), String>,
    ) -> Result<u32, String> {
        let types = self.types.ok_or("there is no scene to look a name up in")?;
        let mut address = Address::parse(text, types)?;
        complete(&mut address, types)?;
        self.links.push(Link(address.into()));
        Ok(self.links.len() as u32 - 1)
    }

    /// Turns the stand-ins in a value that has been read into links.
    pub(super) fn restore_links(&self, value: &mut Value) {
        value.for_each_atom(&mut |atom| {
            let number = match *atom {
                Value::Node(node) => node.stand_in_number(),
                Value::Object(object) => object.stand_in_number(),
                _ => None,
            };
            if let Some(Link(address)) = number.and_then(|number| self.links.get(number as usize)) {
                *atom = Link::to(Address::clone(address));
            }
        });
    }
}

impl Reflect for NodeId {
    fn to_value(&self) -> Value {
        if *self == Self::default() { Value::None } else { Value::Node(*self) }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let is_node = |address: &mut Address, _: &_| {
            address.object.is_none().then_some(()).ok_or_else(|| value.mismatch("a node"))
        };
        match value {
            Value::None => Ok(Self::default()),
            Value::Node(node) => Ok(*node),
            Value::Text(text) => reader.link(text, is_node).map(Self::stand_in),
            other => Err(other.mismatch("a node")),
        }
    }
}

impl Reflect for ObjectId {
    fn to_value(&self) -> Value {
        if *self == Self::default() { Value::None } else { Value::Object(*self) }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let mismatch = || value.mismatch("an object, as in \"node:Type\"");
        match value {
            Value::None => Ok(Self::default()),
            Value::Object(object) => Ok(*object),
            Value::Text(text) => reader
                .link(text, |address, _| address.object.as_ref().map(drop).ok_or_else(mismatch))
                .map(Self::stand_in),
            _ => Err(mismatch()),
        }
    }
}

/// The node alone will do for its first object of the type.
impl<T: 'static> Reflect for Handle<T> {
    fn to_value(&self) -> Value {
        self.id().to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let (wanted, mismatch) = (TypeId::of::<T>(), || value.mismatch(&format!("a {}", type_name::<T>())));
        let complete = |address: &mut Address, types: &Types| {
            let info = types.of(wanted).ok_or_else(|| format!("{} is not registered", type_name::<T>()))?;
            let (given, _) = address.object.get_or_insert_with(|| (Arc::clone(info), 0));
            (given.id == wanted).then_some(()).ok_or_else(mismatch)
        };
        let object = match value {
            Value::Text(text) => ObjectId::stand_in(reader.link(text, complete)?),
            other => ObjectId::from_value(other, reader)?,
        };
        let is_wrong =
            reader.type_of.and_then(|type_of| type_of(object)).is_some_and(|given| given != wanted);
        if is_wrong { Err(mismatch()) } else { Ok(Self::new(object)) }
    }
}

impl Reflect for NodeRef {
    fn to_value(&self) -> Value {
        match self {
            Self::Node(node) => node.to_value(),
            Self::Of(object) => object.to_value(),
        }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::Text(text) if text.contains(':') => ObjectId::from_value(value, reader).map(Self::Of),
            Value::Object(object) => Ok(Self::Of(*object)),
            _ => NodeId::from_value(value, reader).map(Self::Node),
        }
    }
}

fn hold<T: Loadable>(asset: &T, kind: &'static str) -> Value {
    let mut opaque = Opaque::spelled_by(asset.clone(), asset.weak().address(), kind, |_| None);
    opaque.has_edits = asset.has_edits();
    Value::Opaque(opaque)
}

/// The path of a file, or `Image(n)` for one of those that are inside a scene file.
impl Reflect for Texture {
    fn to_value(&self) -> Value {
        hold(self, "texture")
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match (value, reader.files) {
            (Value::Variant(name, Some(inner)), Files::Beside(_, images)) if name == "Image" => {
                let (number,) = <(usize,)>::from_value(inner, reader)?;
                images.get(number).cloned().ok_or_else(|| format!("the file has no image {number}"))
            }
            _ => reader.asset(value),
        }
    }
}

macro_rules! assets {
    ($([$($parameter:ident)?] $type:ty = $kind:expr;)*) => {$(
        impl$(<$parameter: Load>)? Reflect for $type {
            fn to_value(&self) -> Value {
                hold(self, $kind)
            }

            fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
                reader.asset(value)
            }
        }
    )*};
}

assets! {
    [] Font = "font";
    [] Shader = "shader";
    [T] Asset<T> = type_name::<T>().rsplit("::").next().unwrap_or("asset");
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}
