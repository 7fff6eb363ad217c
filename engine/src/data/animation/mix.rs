//! Interpolating values. Numbers, vectors, rotations, colors and lists of floats can be interpolated. Anything else
//! changes at once.

use fanlight_render::{
    Color,
    glam::{DVec4, Quat, Vec3, dvec4},
};

use crate::data::reflect::Value;

/// Added to a color's opacity to give its weight, so that a fully transparent color keeps its hue.
const FAINTEST: f64 = 1e-3;

/// The dot product of two rotations that are 5 degrees apart, which most neighboring keys of a skeleton's clips are
/// within. Between closer rotations, a straight line is within 0.0002 degrees of the arc, and much quicker.
const CLOSE_ROTATIONS: f32 = 0.999;

/// Returns a value's components as four numbers. Colors are premultiplied by their opacity, so that fading to a
/// transparent color does not pass through gray.
fn lanes(value: &Value) -> Option<DVec4> {
    match value {
        Value::Vec2(vector) => Some(vector.as_dvec2().extend(0.0).extend(0.0)),
        Value::Vec3(vector) => Some(vector.as_dvec3().extend(0.0)),
        Value::Quat(turn) => Some(turn.as_dquat().into()),
        Value::Color(color) => {
            let [r, g, b, a] = color.to_array().map(f64::from);
            Some(dvec4(r, g, b, 1.0) * (a + FAINTEST))
        }
        other => other.as_number().map(DVec4::splat),
    }
}

/// Returns the value of the same kind as `like` that has these [`lanes`].
fn from_lanes(like: &Value, lanes: DVec4) -> Value {
    match like {
        Value::Int(_) => Value::Int(lanes.x.round() as i128),
        Value::Float(_) => Value::Float(lanes.x as f32),
        Value::Vec2(_) => Value::Vec2(lanes.truncate().truncate().as_vec2()),
        Value::Vec3(_) => Value::Vec3(lanes.truncate().as_vec3()),
        Value::Quat(turn) => {
            Value::Quat(lanes.try_normalize().map_or(*turn, |it| Quat::from_vec4(it.as_vec4())))
        }
        Value::Color(_) => {
            let [r, g, b, a] =
                (lanes / lanes.w.max(FAINTEST)).with_w(lanes.w).round().to_array().map(|it| it as u8);
            Value::Color(Color::rgba(r, g, b, a))
        }
        _ => Value::Double(lanes.x),
    }
}

/// Pairs up the items of two lists of floats. Returns `None` unless both values are lists of the same length.
fn pairs<'a>(from: &'a Value, to: &'a Value) -> Option<impl Iterator<Item = (&'a Value, &'a Value)>> {
    let (Value::List(from), Value::List(to)) = (from, to) else { return None };
    (from.len() == to.len() && from.iter().all(|item| matches!(item, Value::Float(_))))
        .then(|| from.iter().zip(to))
}

/// Interpolates linearly, or spherically for rotations. `share` may be outside 0 to 1. Returns `None` unless both
/// values are of one kind that can be interpolated.
pub(super) fn between(from: &Value, to: &Value, share: f32) -> Option<Value> {
    if let Some(pairs) = pairs(from, to) {
        return pairs.map(|(from, to)| between(from, to, share)).collect::<Option<_>>().map(Value::List);
    }

    let (start, end) =
        lanes(from).zip(lanes(to)).filter(|_| std::mem::discriminant(from) == std::mem::discriminant(to))?;
    Some(match (share, from, to) {
        (0.0, ..) => from.clone(),
        (1.0, ..) => to.clone(),
        (_, Value::Quat(from), Value::Quat(to)) => Value::Quat(from.blend(to, share)),
        _ => from_lanes(from, start.lerp(end, share.into())),
    })
}

/// Returns the change per second of each lane, on the line from `from` to `to` that takes `seconds`. For a list,
/// returns one number for each item.
pub(super) fn slope(from: &Value, to: &Value, seconds: f64) -> Option<Vec<f32>> {
    let slope = |(from, to)| Some(((lanes(to)? - lanes(from)?) / seconds).as_vec4());
    match pairs(from, to) {
        Some(pairs) => pairs.map(|pair| Some(slope(pair)?.x)).collect(),
        None => Some(slope((from, to))?.to_array().into()),
    }
}

/// Returns the value at `share` of the way along a cubic Hermite curve that takes `seconds`, and that leaves `from` and
/// reaches `to` at the given slopes.
pub(super) fn curve(
    [from, to]: [&Value; 2],
    [leaving, arriving]: [&[f32]; 2],
    seconds: f64,
    share: f64,
) -> Option<Value> {
    let along = |first: usize, (from, to): (&Value, &Value)| {
        let [leaving, arriving] = [leaving, arriving].map(|slope| {
            DVec4::from(
                [0, 1, 2, 3].map(|lane| slope.get(first + lane).map_or(0.0, |&it| f64::from(it) * seconds)),
            )
        });
        let bow = (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share);
        Some(from_lanes(from, lanes(from)?.lerp(lanes(to)?, share * share * (3.0 - 2.0 * share)) + bow))
    };
    match pairs(from, to) {
        Some(pairs) => {
            pairs.enumerate().map(|(item, pair)| along(item, pair)).collect::<Option<_>>().map(Value::List)
        }
        None => along(0, (from, to)),
    }
}

/// A value that an animator can blend.
pub(super) trait Blend: Clone {
    /// Interpolates two values. For values that cannot be interpolated, returns whichever has more weight.
    fn blend(&self, to: &Self, share: f32) -> Self;
}

impl Blend for Value {
    fn blend(&self, to: &Self, share: f32) -> Self {
        between(self, to, share).unwrap_or_else(|| if share < 0.5 { self } else { to }.clone())
    }
}

/// A 3D position, rotation or scale. Unlike a [`Value`], it is cheap to copy and to drop.
#[derive(Clone, Copy)]
pub(super) enum TransformValue {
    Vector(Vec3),
    Rotation(Quat),
}

impl TransformValue {
    #[inline(always)]
    pub(super) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Vec3(vector) => Some(Self::Vector(vector)),
            Value::Quat(turn) => Some(Self::Rotation(turn)),
            _ => None,
        }
    }
}

impl From<TransformValue> for Value {
    fn from(value: TransformValue) -> Self {
        match value {
            TransformValue::Vector(vector) => Self::Vec3(vector),
            TransformValue::Rotation(turn) => Self::Quat(turn),
        }
    }
}

// The arithmetic below is that of `between`, so that a pose does not depend on how its properties are reached.

impl Blend for Vec3 {
    #[inline(always)]
    fn blend(&self, to: &Self, share: f32) -> Self {
        match share {
            0.0 => *self,
            1.0 => *to,
            _ => self.as_dvec3().lerp(to.as_dvec3(), share as f64).as_vec3(),
        }
    }
}

impl Blend for Quat {
    #[inline(always)]
    fn blend(&self, to: &Self, share: f32) -> Self {
        match share {
            0.0 => *self,
            1.0 => *to,
            _ if self.dot(*to) > CLOSE_ROTATIONS && share.abs() < 1.0 => {
                (*self + (*to - *self) * share).normalize()
            }
            _ => self.slerp(*to, share).normalize(),
        }
    }
}

impl Blend for TransformValue {
    #[inline(always)]
    fn blend(&self, to: &Self, share: f32) -> Self {
        match (self, to) {
            (Self::Vector(from), Self::Vector(to)) => Self::Vector(from.blend(to, share)),
            (Self::Rotation(from), Self::Rotation(to)) => Self::Rotation(from.blend(to, share)),
            _ if share < 0.5 => *self,
            _ => *to,
        }
    }
}
