//! TODO

pub(crate) mod fanout;
pub(crate) mod layout;
pub(crate) mod view;
