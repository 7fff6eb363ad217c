//! The engine's behavior, with no GPU.

mod bad_numbers;
mod objects;
mod ticks;
