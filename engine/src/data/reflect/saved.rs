//! The forms that values, properties and addresses have in a saved game. A type or a field is saved by its name.

use std::sync::Arc;

#[cfg(feature = "3d")]
use fanlight_render::d3::Mesh3d;
use fanlight_render::{
    Color, Font, Shader, Texture,
    glam::{Quat, Vec2, Vec3},
};
use serde::{Deserialize, Serialize};

use super::{Address, Binding, Files, Link, Opaque, Reader, Reflect, Target, TypeInfo, Types, Value};
use crate::{
    assets::Assets,
    base::saving::{Session, saved_as},
    scene::{NodeId, ObjectId},
};

#[derive(Serialize, Deserialize)]
enum SavedValue {
    None,
    Bool(bool),
    Int(i128),
    Float(f32),
    Double(f64),
    Text(String),
    Vec2(Vec2),
    Vec3(Vec3),
    Quat(Quat),
    Color(Color),
    List(Vec<Self>),
    Tuple(Vec<Self>),
    Record(Vec<(String, Self)>),
    Map(Vec<(Self, Self)>),
    Variant(String, Option<Box<Self>>),
    Node(NodeId),
    Object(ObjectId),
    Link(Address),
    Texture(Texture),
    Font(Font),
    Shader(Shader),
    #[cfg(feature = "3d")]
    Mesh(Mesh3d),
}

saved_as!(Value: SavedValue = SavedValue::of, |saved| Ok(saved.into_value()));

impl SavedValue {
    fn of(value: &Value) -> Result<Self, String> {
        let all = |items: &[Value]| items.iter().map(Self::of).collect::<Result<_, _>>();
        Ok(match *value {
            Value::None => Self::None,
            Value::Bool(it) => Self::Bool(it),
            Value::Int(it) => Self::Int(it),
            Value::Float(it) => Self::Float(it),
            Value::Double(it) => Self::Double(it),
            Value::Text(ref it) => Self::Text(it.clone()),
            Value::Vec2(it) => Self::Vec2(it),
            Value::Vec3(it) => Self::Vec3(it),
            Value::Quat(it) => Self::Quat(it),
            Value::Color(it) => Self::Color(it),
            Value::Node(it) => Self::Node(it),
            Value::Object(it) => Self::Object(it),
            Value::List(ref items) => Self::List(all(items)?),
            Value::Packed(ref list) => Self::List(all(&Vec::from_iter(list.items()))?),
            Value::Tuple(ref items) => Self::Tuple(all(items)?),
            Value::Record(ref fields) => {
                let fields = fields.iter().map(|(name, field)| Ok((name.to_string(), Self::of(field)?)));
                Self::Record(fields.collect::<Result<_, String>>()?)
            }
            Value::Map(ref pairs) => {
                let pairs = pairs.iter().map(|(key, item)| Ok((Self::of(key)?, Self::of(item)?)));
                Self::Map(pairs.collect::<Result<_, String>>()?)
            }
            Value::Variant(ref name, ref inner) => {
                Self::Variant(name.to_string(), inner.as_deref().map(Self::of).transpose()?.map(Box::new))
            }
            Value::Opaque(ref opaque) => Self::of_opaque(opaque)?,
        })
    }

    /// Saves shared data as itself, or else as a scene file would: spelled out, or as the name of its asset.
    fn of_opaque(opaque: &Opaque) -> Result<Self, String> {
        let itself = opaque.get().cloned().map(Self::Texture);
        let itself = itself.or_else(|| opaque.get().cloned().map(Self::Font));
        let itself = itself.or_else(|| opaque.get().cloned().map(Self::Shader));
        let itself = itself.or_else(|| opaque.get().map(|Link(address)| Self::Link(Address::clone(address))));
        #[cfg(feature = "3d")]
        let itself = itself.or_else(|| opaque.get().cloned().map(Self::Mesh));

        if let Some(itself) = itself {
            Ok(itself)
        } else if let Some(spelled) = (opaque.spelled)(opaque) {
            Self::of(&spelled)
        } else {
            let name = Session::input::<Assets>()?.name_of(opaque.address);
            name.map(Self::Text).ok_or_else(|| format!("an animated {} must come from a file", opaque.kind))
        }
    }

    fn into_value(self) -> Value {
        let all = |items: Vec<Self>| items.into_iter().map(Self::into_value).collect();
        match self {
            Self::None => Value::None,
            Self::Bool(it) => Value::Bool(it),
            Self::Int(it) => Value::Int(it),
            Self::Float(it) => Value::Float(it),
            Self::Double(it) => Value::Double(it),
            Self::Text(it) => Value::Text(it),
            Self::Vec2(it) => Value::Vec2(it),
            Self::Vec3(it) => Value::Vec3(it),
            Self::Quat(it) => Value::Quat(it),
            Self::Color(it) => Value::Color(it),
            Self::Node(it) => Value::Node(it),
            Self::Object(it) => Value::Object(it),
            Self::List(items) => Value::List(all(items)),
            Self::Tuple(items) => Value::Tuple(all(items)),
            Self::Record(fields) => Value::Record(
                fields.into_iter().map(|(name, field)| (name.into(), field.into_value())).collect(),
            ),
            Self::Map(pairs) => Value::Map(
                pairs.into_iter().map(|(key, item)| (key.into_value(), item.into_value())).collect(),
            ),
            Self::Variant(name, inner) => Value::Variant(name.into(), inner.map(|it| it.into_value().into())),
            Self::Link(address) => Link::to(address),
            Self::Texture(texture) => texture.to_value(),
            Self::Font(font) => font.to_value(),
            Self::Shader(shader) => shader.to_value(),
            #[cfg(feature = "3d")]
            Self::Mesh(mesh) => mesh.to_value(),
        }
    }
}

/// Converts a value from a save to a `T`, and loads the assets that it names.
pub(crate) fn from_saved_value<T: Reflect>(value: &Value) -> Result<T, String> {
    let assets = Session::input::<Assets>()?;
    T::from_value(value, &mut Reader { files: Files::Top(&assets), ..Reader::default() })
}

/// Returns the registered type called `name`, or the settings of a node for an empty name.
pub(crate) fn saved_type(name: &str) -> Result<Arc<TypeInfo>, String> {
    let types = Session::input::<Arc<Types>>()?;
    if name.is_empty() { Ok(Arc::clone(&types.node)) } else { types.named(name).cloned() }
}

saved_as!(
    Address: (Arc<str>, Option<(String, usize)>) = |Address { node, object }| {
        Ok((Arc::clone(node), object.as_ref().map(|(info, number)| (info.name.into(), *number))))
    },
    |(node, object)| {
        let object = object.map(|(name, number)| saved_type(&name).map(|info| (info, number)));
        Ok(Address { node, object: object.transpose()? })
    },
);

#[derive(Serialize, Deserialize)]
struct SavedBinding {
    target: Target,
    type_name: String,
    field: String,
    lane: Option<usize>,
}

saved_as!(
    Binding: SavedBinding = |&Binding { target, ref info, leaf, lane }| {
        Ok(SavedBinding { target, type_name: info.name.into(), field: info.leaves[leaf].path.clone(), lane })
    },
    |SavedBinding { target, type_name, field, lane }| {
        let info = saved_type(&type_name)?;
        Ok(Binding { target, leaf: info.leaf(&field)?, info, lane })
    },
);

impl Binding {
    /// Loads the assets that a value from a save names, as the property's type needs them.
    pub(crate) fn with_assets_loaded(&self, value: Value) -> Result<Value, String> {
        if !value.any_atom(&|atom| matches!(atom, Value::Text(_))) {
            return Ok(value);
        }
        let assets = Session::input::<Assets>()?;
        let types = Session::input::<Arc<Types>>()?;
        self.info
            .check(self.leaf, &value, &types, Files::Top(&assets), &|_| None)
            .map(super::packed::unpacked)
    }
}
