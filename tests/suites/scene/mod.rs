//! The scene graph, with no GPU.

mod components;
mod crowds;
mod events;
mod model;
mod nodes;
mod paint_order;
mod queries;
mod states;
mod travel;
