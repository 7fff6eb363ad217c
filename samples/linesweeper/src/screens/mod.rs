//! The screens that follow a match: signing a high score, and the results.
//!
//! This folder may use `high_scores` and `style`.

mod initials;
mod results;

pub(crate) use self::{
    initials::Initials,
    results::{Again, Results, Standing},
};
