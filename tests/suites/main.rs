//! Fanlight's suites. Run one with `tests/run visual::`, for example.

mod content;
mod contract;
#[cfg(feature = "corpus")]
mod corpus;
mod couch;
mod d3;
mod data;
mod endings;
mod engine;
mod fanout;
mod games;
mod online;
mod physics;
mod programs;
mod saves;
mod scene;
mod snapshots;
mod support;
mod visual;
#[cfg(target_os = "linux")]
mod window;
