//! The states: the title with its lobby, the delve itself, and its ending.

pub(crate) mod delve;
pub(crate) mod ending;
pub(crate) mod title;

pub(crate) use self::{delve::Delve, title::Title};
