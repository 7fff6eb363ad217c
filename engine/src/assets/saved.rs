//! The form that an [`Asset`] has in a saved game: its name, or else its value.

use std::any::{TypeId, type_name};

use fanlight_render::internal::saving;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Asset, Assets, Load, Loadable};
use crate::base::{
    resources::MakeResource,
    saving::{Session, Shared, Values, decode, encode, unerase},
};

impl<T: Load> Shared for Asset<T> {
    fn address(&self) -> usize {
        self.weak().address()
    }

    fn is_edited(&self) -> bool {
        Loadable::has_edits(self)
    }

    fn encode_contents(&self) -> Result<Vec<u8>, String> {
        let describe = || format!("an asset that was made in code, of type {}", type_name::<T>());
        let value: &T = self;
        let values = Values::encode::<MakeResource>(TypeId::of::<T>(), &[value], describe);
        encode(&values.ok_or_else(|| format!("it holds {}", describe()))?)
    }

    fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
        let (value, _) = decode::<Values>(bytes)?.decode_required::<MakeResource>()?;
        let is_right_type = value.is::<T>();
        is_right_type
            .then(|| Self::new(unerase(value)))
            .ok_or_else(|| format!("an asset is not a {}", type_name::<T>()))
    }

    fn load_file(name: &str) -> Result<Self, String> {
        Session::input::<Assets>()?.load(name).map_err(|error| error.to_string())
    }
}

impl<T: Load> Serialize for Asset<T> {
    fn serialize<W: Serializer>(&self, writer: W) -> Result<W::Ok, W::Error> {
        saving::serialize(self, writer)
    }
}

impl<'de, T: Load> Deserialize<'de> for Asset<T> {
    fn deserialize<R: Deserializer<'de>>(reader: R) -> Result<Self, R::Error> {
        saving::deserialize(reader)
    }
}
