//! Conversions between a [`Value`] and Rust's types or text.

use std::str::FromStr;

use fanlight_render::{
    Color, Texture,
    glam::{Quat, Vec2, Vec3},
};

use super::{packed::unpacked, reader::Reader, syntax::parse, traits::Reflect, value::Value};
use crate::scene::{Handle, NodeId, ObjectId};

impl Value {
    /// Converts the value to a `T`. Returns `None` if the value does not fit that type.
    pub fn get<T: Reflect>(&self) -> Option<T> {
        T::from_value(self, &mut Reader::default()).ok()
    }
}

macro_rules! conversions {
    ($($from:ty),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                value.to_value()
            }
        }
    )*};
}

conversions!(
    bool, i16, i32, i64, u8, u32, u64, usize, f32, f64, String, Vec2, Vec3, Quat, Color, NodeId, ObjectId,
    Texture
);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: 'static> From<Handle<T>> for Value {
    fn from(handle: Handle<T>) -> Self {
        handle.to_value()
    }
}

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text, |_, _| false).map(|item| unpacked(item.into_value())).map_err(|fault| fault.cause)
    }
}
