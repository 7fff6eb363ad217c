//! Reflection for sounds and buses, so that they can be saved and inspected as properties.

use std::sync::{Arc, LazyLock};

use super::{
    bus::Bus,
    sound::{Sound, SoundSource},
};
use crate::{
    assets::Loadable,
    base::intern::intern,
    data::{
        reflect,
        reflect::{Opaque, Reader, Reflect, Value},
    },
};

reflect!(Sound { file: source, volume, pitch, is_looped, bus, fade_in, range }, blank: Self::silence());

impl Sound {
    /// Returns a sound of one silent sample, which stands in until a real one is set.
    pub(super) fn silence() -> Self {
        static SILENCE: LazyLock<Sound> =
            LazyLock::new(|| Sound::from_samples(8000, 1, &[0.0]).expect("the format is sound"));
        SILENCE.clone()
    }
}

impl Reflect for SoundSource {
    fn to_value(&self) -> Value {
        let sound = Sound { source: self.clone(), ..Sound::silence() };
        let (address, kind) = match self {
            Self::Memory(_) => (sound.weak().address(), "sound"),
            Self::File(path) => (Arc::as_ptr(path).addr(), "stream"),
        };
        Opaque::wrap(sound, address, kind)
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        reader.asset(value).map(|sound: Sound| sound.source)
    }
}

impl Reflect for Bus {
    fn to_value(&self) -> Value {
        self.0.into()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        String::from_value(value, reader).map(intern).map(Self::new)
    }
}
