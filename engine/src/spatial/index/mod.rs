//! The spatial index, or broad phase: it finds the objects that may be in a view or in a box. It uses only the `Bounds`
//! and `Volume` traits of `space`.
//!
//! There are two tiers. Resting entries are in an R-tree ([`resting`]), which is quick to search and slow to change.
//! Moving entries are in flat arrays ([`movers`]), which are the opposite. An entry leaves the tree the moment it
//! changes, and [`upkeep`] moves it back once it has been still for a while. [`entries`] records which tier each id is
//! in, and [`search`] queries both.
//!
//! Views scan the movers. A game's queries do too, until there are enough of them in a tick ([`demand`]) to pay for
//! building a temporary tree of the movers ([`bvh`]), or a grid for small queries of one size ([`hash_grid`]).
//!
//! The tiers affect only speed: every search gives the same set whichever tier its entries are in, in no particular
//! order.

mod bvh;
mod demand;
mod entries;
mod extent;
mod hash_grid;
mod movers;
mod resting;
mod search;
#[cfg(test)]
mod tests;
mod upkeep;

pub(crate) use self::{
    bvh::Bvh,
    entries::Index,
    extent::{Extent, padding},
    movers::{Hint, Stretch},
    search::Scope,
};
