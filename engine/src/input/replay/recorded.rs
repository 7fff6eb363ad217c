//! The values that a game's setup has had from outside, in the form that a replay stores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value as Json;

/// The values that have been passed through `Game::recorded`, by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RecordedValues {
    values: BTreeMap<String, Json>,
    /// The values that JSON cannot hold, as RON: an infinity, a NaN, `Some(None)`, or a map whose keys are structs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ron_values: BTreeMap<String, String>,
}

impl RecordedValues {
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.values.contains_key(name) || self.ron_values.contains_key(name)
    }

    #[cfg(feature = "online")]
    pub(crate) fn without(&self, name: &str) -> Self {
        let mut rest = self.clone();
        rest.values.remove(name);
        rest.ron_values.remove(name);
        rest
    }

    /// Returns the value stored under `name`, first storing `value` if there is none.
    pub(crate) fn get_or_insert<T: Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
        value: &T,
    ) -> Result<T, String> {
        if !self.contains(name) {
            self.insert(name, value)?;
        }
        match self.values.get(name) {
            Some(json) => T::deserialize(json).map_err(|cause| cause.to_string()),
            None => ron::from_str(&self.ron_values[name]).map_err(|cause| cause.code.to_string()),
        }
    }

    /// Stores a value. JSON is tried first, since RON cannot read every use of serde's `flatten` and `untagged`.
    fn insert<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: &T) -> Result<(), String> {
        let ron = ron::to_string(value);
        let is_exact = |json: &Json| {
            !has_null(json) || T::deserialize(json).is_ok_and(|copy| ron::to_string(&copy) == ron)
        };
        match serde_json::to_value(value).ok().filter(is_exact) {
            Some(json) => _ = self.values.insert(name.into(), json),
            None => _ = self.ron_values.insert(name.into(), ron.map_err(|cause| cause.to_string())?),
        }
        Ok(())
    }
}

/// serde_json writes `null` for every value that it cannot tell from `None`.
fn has_null(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().any(has_null),
        Json::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}
