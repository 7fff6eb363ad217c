//! [`Reflect`] for the handles of nodes, objects and assets.

use std::any::{TypeId, type_name};

use fanlight_render::{Font, Shader, Texture};

use super::{
    reader::{Files, LinkKind, Reader},
    traits::Reflect,
    value::{Opaque, Value},
};
use crate::{
    assets::{Asset, Load, Loadable},
    scene::{Handle, NodeId, NodeRef, ObjectId},
};

impl Reflect for NodeId {
    fn to_value(&self) -> Value {
        if *self == Self::default() { Value::None } else { Value::Node(*self) }
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let mismatch = || value.mismatch("a node");
        match value {
            Value::None => Ok(Self::default()),
            Value::Node(node) => Ok(*node),
            Value::Text(text) => reader.link(text, LinkKind::Node)?.map(Self::stand_in).ok_or_else(mismatch),
            _ => Err(mismatch()),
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
            Value::Text(text) => {
                reader.link(text, LinkKind::AnyObject)?.map(Self::stand_in).ok_or_else(mismatch)
            }
            _ => Err(mismatch()),
        }
    }
}

/// Written as the path of an object. The path of a node alone stands for the node's first object of type `T`.
impl<T: 'static> Reflect for Handle<T> {
    fn to_value(&self) -> Value {
        self.id().to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let wanted = TypeId::of::<T>();
        let name = type_name::<T>();
        let mismatch = || value.mismatch(&format!("a {name}"));

        let object = match value {
            Value::Text(text) => {
                let number = reader.link(text, LinkKind::Object { id: wanted, name })?;
                ObjectId::stand_in(number.ok_or_else(mismatch)?)
            }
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

/// Wraps an asset in a value. `kind` is the noun that error messages use for the asset.
fn opaque_asset<T: Loadable>(asset: &T, kind: &'static str) -> Value {
    let mut opaque = Opaque::spelled_by(asset.clone(), asset.weak().address(), kind, |_| None);
    opaque.has_edits = asset.has_edits();
    Value::Opaque(opaque)
}

/// Written as the path of a file, or as `Image(n)` for an image that is embedded in the scene file.
impl Reflect for Texture {
    fn to_value(&self) -> Value {
        opaque_asset(self, "texture")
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
                opaque_asset(self, $kind)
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

#[cfg(feature = "3d")]
assets! {
    [] fanlight_render::d3::Shader3d = "3D shader";
    [] fanlight_render::d3::HdrImage = "HDR image";
}
