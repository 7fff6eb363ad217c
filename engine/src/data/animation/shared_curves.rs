//! Curves that are prepared once, for every node that plays their clip.

use std::sync::Arc;

use super::{
    curves::{Curves, prepared},
    keyframe::Track,
};
use crate::data::reflect::Value;

/// A clip's tracks, ready to be sampled. The values need no conversion, so nothing here depends on a scene.
#[derive(Default)]
pub(super) struct SharedCurves {
    /// The paths that the curves' properties are indices of. All the clips of one model share the list.
    pub(super) paths: Arc<[Arc<str>]>,
    pub(super) curves: Curves,
}

impl SharedCurves {
    /// Prepares `tracks`, or returns `None` unless all are of the positions, rotations and scales of 3D nodes.
    pub(super) fn of_transforms(tracks: &[Track]) -> Option<Self> {
        let mut curves = Curves::default();
        for (number, Track { path, ease, keys }) in tracks.iter().enumerate() {
            let setting = path.rsplit(':').next()?;
            let fits = |value: &Value| {
                matches!(
                    (setting, value),
                    ("position" | "scale", Value::Vec3(_)) | ("rotation", Value::Quat(_))
                )
            };
            if !keys.iter().all(|key| fits(&key.value)) {
                return None;
            }
            curves.push(number, *ease, prepared(keys, *ease, |value| Ok(value.clone())).ok()?);
        }
        Some(Self { paths: tracks.iter().map(|track| track.path.as_str().into()).collect(), curves })
    }
}
