//! A parser from RON text to a syntax tree that knows its line numbers. All of RON's published grammar is accepted.
//!
//! The `ron` crate reads only into types that are known beforehand: its own dynamic value drops the names of
//! variants, and has no positions for errors.
//!
//! This folder may use `Value` and `platform`, and knows nothing of scenes or registered types.

mod grammar;
mod literals;
mod parser;
mod tree;

pub(crate) use self::{
    grammar::parse,
    tree::{Fault, Item, Syntax},
};
