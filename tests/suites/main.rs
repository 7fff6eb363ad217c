//! Fanlight's suites. Run one with `tests/run visual::`, for example.

mod contract;
mod couch;
mod engine;
mod fanout;
mod programs;
mod scene;
mod support;
mod visual;
#[cfg(target_os = "linux")]
mod window;
