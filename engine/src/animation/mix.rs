//! Values in between. Numbers, vectors and colors have them; anything else changes at once.

use fanlight_render::{
    Color,
    glam::{DVec4, dvec4},
};

use crate::Value;

/// Added to a color's opacity as its weight, so that one which cannot be seen keeps its hue.
const FAINTEST: f64 = 1e-3;

/// Colors are weighted by their opacity, so that fading to a transparent one does not pass through gray.
pub(super) fn lanes(value: &Value) -> Option<DVec4> {
    match value {
        Value::Vec2(vector) => Some(vector.as_dvec2().extend(0.0).extend(0.0)),
        Value::Color(color) => {
            let [r, g, b, a] = color.to_array().map(f64::from);
            Some(dvec4(r, g, b, 1.0) * (a + FAINTEST))
        }
        other => other.as_number().map(DVec4::splat),
    }
}

/// The value of the same kind as `like` that has these [`lanes`].
pub(super) fn shaped(like: &Value, lanes: DVec4) -> Value {
    match like {
        Value::Int(_) => Value::Int(lanes.x.round() as i128),
        Value::Float(_) => Value::Float(lanes.x as f32),
        Value::Vec2(_) => Value::Vec2(lanes.truncate().truncate().as_vec2()),
        Value::Color(_) => {
            let [r, g, b, a] =
                (lanes / lanes.w.max(FAINTEST)).with_w(lanes.w).round().to_array().map(|it| it as u8);
            Value::Color(Color::rgba(r, g, b, a))
        }
        _ => Value::Double(lanes.x),
    }
}

/// `None` unless they are of one kind that has values in between. `share` may be beyond 0 and 1.
pub(super) fn between(from: &Value, to: &Value, share: f32) -> Option<Value> {
    let (start, end) =
        lanes(from).zip(lanes(to)).filter(|_| std::mem::discriminant(from) == std::mem::discriminant(to))?;
    Some(match share {
        0.0 => from.clone(),
        1.0 => to.clone(),
        _ => shaped(from, start.lerp(end, share.into())),
    })
}

/// What has nothing in between is whichever weighs more.
pub(super) fn blend(from: &Value, to: &Value, share: f32) -> Value {
    between(from, to, share).unwrap_or_else(|| if share < 0.5 { from } else { to }.clone())
}
