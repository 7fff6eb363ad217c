//! The machinery with which each layer writes its part of a saved game, and reads it back.
//!
//! A [`Format`] lists a game's types and functions by name. [`Values`] are values of one such type, encoded. A
//! [`Session`] is the context of one save or load. The `saves` layer has the public API and the files.

mod format;
mod session;
mod values;

pub(crate) use fanlight_render::internal::saving::{Shared, decode, encode, saved_as, saved_once};

pub(crate) use self::{
    format::{Erased, Format, unerase},
    session::{Session, loaded_id, note_missing, with_session},
    values::Values,
};
