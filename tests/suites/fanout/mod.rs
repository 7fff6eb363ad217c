//! Recording on many threads gives what one thread would, and culling loses nothing.

mod broad_phase;
mod parallel;
