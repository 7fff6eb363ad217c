//! Values in between. Numbers, vectors, rotations, colors and lists of fractions have them; anything else changes at once.

use fanlight_render::{
    Color,
    glam::{DVec4, Quat, dvec4},
};

use crate::data::reflect::Value;

/// Added to a color's opacity as its weight, so that one which cannot be seen keeps its hue.
const FAINTEST: f64 = 1e-3;

/// Colors are weighted by their opacity, so that fading to a transparent one does not pass through gray.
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

/// The value of the same kind as `like` that has these [`lanes`].
fn shaped(like: &Value, lanes: DVec4) -> Value {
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

/// The items of two lists of fractions that are equally long, side by side.
fn pairs<'a>(from: &'a Value, to: &'a Value) -> Option<impl Iterator<Item = (&'a Value, &'a Value)>> {
    let (Value::List(from), Value::List(to)) = (from, to) else { return None };
    (from.len() == to.len() && from.iter().all(|item| matches!(item, Value::Float(_))))
        .then(|| from.iter().zip(to))
}

/// `None` unless they are of one kind that has values in between. `share` may be beyond 0 and 1.
pub(super) fn between(from: &Value, to: &Value, share: f32) -> Option<Value> {
    if let Some(pairs) = pairs(from, to) {
        return pairs.map(|(from, to)| between(from, to, share)).collect::<Option<_>>().map(Value::List);
    }
    let (start, end) =
        lanes(from).zip(lanes(to)).filter(|_| std::mem::discriminant(from) == std::mem::discriminant(to))?;
    Some(match (share, from, to) {
        (0.0, ..) => from.clone(),
        (1.0, ..) => to.clone(),
        (_, Value::Quat(from), Value::Quat(to)) => Value::Quat(from.slerp(*to, share).normalize()),
        _ => shaped(from, start.lerp(end, share.into())),
    })
}

/// How fast each of a value's lanes changes on the line from `from` to `to`, which takes this many seconds. Of a list, it is
/// each item's first.
pub(super) fn slope(from: &Value, to: &Value, seconds: f64) -> Option<Vec<f32>> {
    let slope = |(from, to)| Some(((lanes(to)? - lanes(from)?) / seconds).as_vec4());
    match pairs(from, to) {
        Some(pairs) => pairs.map(|pair| Some(slope(pair)?.x)).collect(),
        None => Some(slope((from, to))?.to_array().into()),
    }
}

/// `share` of the way along a curve of this many seconds that leaves `from` and reaches `to` at these slopes.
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
        Some(shaped(from, lanes(from)?.lerp(lanes(to)?, share * share * (3.0 - 2.0 * share)) + bow))
    };
    match pairs(from, to) {
        Some(pairs) => {
            pairs.enumerate().map(|(item, pair)| along(item, pair)).collect::<Option<_>>().map(Value::List)
        }
        None => along(0, (from, to)),
    }
}

/// What has nothing in between is whichever weighs more.
pub(super) fn blend(from: &Value, to: &Value, share: f32) -> Value {
    between(from, to, share).unwrap_or_else(|| if share < 0.5 { from } else { to }.clone())
}
