//! What follows a match.

mod initials;
mod results;

pub(crate) use self::{
    initials::Initials,
    results::{Again, Results, Standing},
};
