//! Encoded values of a type that the holder cannot name.

use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{
    format::Erased,
    session::{note_missing, with_session},
};

/// A list of values of one type, with the name that the game saves the type under.
///
/// Each method takes the type `M` of the [maker](super::Format::add_maker) for the values' role.
#[derive(Serialize, Deserialize)]
pub(crate) struct Values {
    name: String,
    count: usize,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Values {
    /// Encodes values of the type with this id. Returns `None` if the type is left out of snapshots. Also returns `None` if
    /// the values cannot be saved, and then notes them as missing, in the words of `describe`.
    pub(crate) fn encode<M: Any + Clone>(
        id: TypeId,
        values: &[&dyn Any],
        describe: impl FnOnce() -> String,
    ) -> Option<Self> {
        let format =
            with_session(|session| (!session.captures.is_left_out(id)).then(|| Arc::clone(&session.format)));
        let format = format.ok()??;

        let Some(name) = format.maker::<M>(id).and(format.name_of(id)) else {
            note_missing(describe());
            return None;
        };
        let bytes = format.encode(id, values);
        let bytes = bytes.map_err(|cause| note_missing(format!("{}: {cause}", describe()))).ok()?;
        Some(Self { name: name.into(), count: values.len(), bytes })
    }

    /// Decodes and migrates the values, and returns them with their maker. Returns `None` if the game has discarded their
    /// type, or if it lacks the type and there are no values.
    pub(crate) fn decode<M: Any + Clone>(&self) -> Result<Option<(Vec<Erased>, M)>, String> {
        let Self { name, count, bytes } = self;
        let (format, version) = with_session(|session| (Arc::clone(&session.format), session.version))?;

        let Some((id, maker)) = format.type_named(name).and_then(|id| Some((id, format.maker(id)?))) else {
            let is_harmless = *count == 0 || format.is_discarded(name);
            return if is_harmless { Ok(None) } else { Err(format!("the game has no type `{name}`")) };
        };
        let values =
            format.decode(name, id, version, bytes).map_err(|cause| format!("in `{name}`, {cause}"))?;
        if values.len() != *count {
            return Err(format!("it has the wrong number of `{name}`"));
        }
        Ok(Some((values, maker)))
    }

    /// Decodes a list of one value, as [`decode`](Self::decode) does.
    pub(crate) fn decode_one<M: Any + Clone>(&self) -> Result<Option<(Erased, M)>, String> {
        Ok(self.decode()?.and_then(|(mut values, maker)| Some((values.pop()?, maker))))
    }

    /// Decodes a list of one value, whose type the game must still have.
    pub(crate) fn decode_required<M: Any + Clone>(&self) -> Result<(Erased, M), String> {
        self.decode_one()?.ok_or_else(|| format!("the game has no type `{}`", self.name))
    }
}
