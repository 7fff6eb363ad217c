//! [`Reflect`] for numbers, strings, vectors and matrices.

use fanlight_render::glam::{
    Affine2, Affine3A, BVec2, EulerRot, IVec2, Mat2, Mat3A, Quat, UVec2, Vec2, Vec3, Vec3A, Vec4,
};

use super::{
    reader::Reader,
    record::{field, fields_of},
    traits::Reflect,
    value::Value,
};

impl Value {
    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number.into()),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Reflect for $type {
            const READS_PACKED: bool = true;

            fn to_value(&self) -> Value {
                Value::Int(*self as i128)
            }

            fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
                let whole = match value {
                    &Value::Int(whole) => Some(whole),
                    other => other.as_number().filter(|number| number.fract() == 0.0).map(|number| number as i128),
                };
                let wanted = || format!("a whole number from {} to {}", Self::MIN, Self::MAX);
                whole.and_then(|whole| whole.try_into().ok()).ok_or_else(|| value.mismatch(&wanted()))
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Reflect for f32 {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        Value::Float(*self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        f64::from_value(value, reader).map(|number| number as Self)
    }
}

impl Reflect for f64 {
    const READS_PACKED: bool = true;

    fn to_value(&self) -> Value {
        Value::Double(*self)
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        value.as_number().ok_or_else(|| value.mismatch("a number"))
    }
}

impl Reflect for bool {
    fn to_value(&self) -> Value {
        Value::Bool(*self)
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        if let Value::Bool(value) = value { Ok(*value) } else { Err(value.mismatch("true or false")) }
    }
}

impl Reflect for String {
    fn to_value(&self) -> Value {
        Value::Text(self.clone())
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        if let Value::Text(text) = value { Ok(text.clone()) } else { Err(value.mismatch("text in quotes")) }
    }
}

impl Reflect for Vec2 {
    fn to_value(&self) -> Value {
        Value::Vec2(*self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::Vec2(vector) => Ok(*vector),
            Value::Variant(_, Some(inner)) => Self::from_value(inner, reader),
            Value::Record(_) => {
                let given = fields_of(value, &["x", "y"])?;
                Ok(Self::new(field(&given, "x", reader)?, field(&given, "y", reader)?))
            }
            other => {
                <[f32; 2]>::from_value(other, reader).map(Self::from).map_err(|_| other.mismatch("`(x, y)`"))
            }
        }
    }
}

impl Reflect for Vec3 {
    fn to_value(&self) -> Value {
        Value::Vec3(*self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        match value {
            Value::Vec3(vector) => Ok(*vector),
            Value::Variant(_, Some(inner)) => Self::from_value(inner, reader),
            other => <[f32; 3]>::from_value(other, reader)
                .map(Self::from)
                .map_err(|_| other.mismatch("`(x, y, z)`")),
        }
    }
}

/// Written as `(x, y, z, w)`. Three numbers are read as rotations about x, y and z in radians: pitch, yaw and roll.
impl Reflect for Quat {
    fn to_value(&self) -> Value {
        Value::Quat(*self)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        let turn = match value {
            Value::Quat(turn) => Ok(*turn),
            other => Reflect::from_value(other, reader).map(Self::from_array).or_else(|_| {
                Vec3::from_value(other, reader).map(|it| Self::from_euler(EulerRot::YXZ, it.y, it.x, it.z))
            }),
        };

        let turn = turn.ok().and_then(unit_rotation);
        turn.ok_or_else(|| value.mismatch("a quaternion, `(x, y, z, w)`, or `(pitch, yaw, roll)`"))
    }
}

/// Returns `turn` with a length of 1, or `None` if it has no direction.
#[inline]
pub(crate) fn unit_rotation(turn: Quat) -> Option<Quat> {
    // A quaternion whose length is 1 except for rounding must read back exactly as it was written.
    let length = turn.length();
    if (length - 1.0).abs() < 1e-6 { Some(turn) } else { length.is_normal().then(|| turn.normalize()) }
}

/// Implements [`Reflect`] for a type by converting to and from another reflected type.
macro_rules! written_as {
    ($($type:ty: $other:ty = $to:expr, $from:expr;)*) => {$(
        impl Reflect for $type {
            fn to_value(&self) -> Value {
                ($to as fn(&Self) -> $other)(self).to_value()
            }

            fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
                <$other>::from_value(value, reader).map($from)
            }
        }
    )*};
}
pub(super) use written_as;

written_as! {
    IVec2: [i32; 2] = IVec2::to_array, IVec2::from;
    UVec2: [u32; 2] = UVec2::to_array, UVec2::from;
    BVec2: [bool; 2] = |it| (*it).into(), BVec2::from;
    Vec3A: Vec3 = |it| (*it).into(), Vec3A::from;
    Vec4: [f32; 4] = Vec4::to_array, Vec4::from;
    Mat3A: [Vec3A; 3] = |it| [it.x_axis, it.y_axis, it.z_axis], |[x, y, z]| Mat3A::from_cols(x, y, z);
    Affine3A: [Vec3A; 4] = |it| [it.x_axis, it.y_axis, it.z_axis, it.translation], |[x, y, z, w]| Affine3A::from_cols(x, y, z, w);
    Mat2: [Vec2; 2] = |it| [it.x_axis, it.y_axis], |[x, y]| Mat2::from_cols(x, y);
    Affine2: [Vec2; 3] = |it| [it.x_axis, it.y_axis, it.translation], |[x, y, z]| Affine2::from_cols(x, y, z);
}
