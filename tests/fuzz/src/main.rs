//! The fuzz target that `FANLIGHT_LOADER` names. `tests/fuzz/run` builds and starts it.

#![no_main]

mod loaders;

use std::{env, sync::LazyLock};

use self::loaders::Bench;

static BENCH: LazyLock<Bench> = LazyLock::new(Bench::new);
static LOADER: LazyLock<String> =
    LazyLock::new(|| env::var("FANLIGHT_LOADER").expect("FANLIGHT_LOADER names a loader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(BENCH.load(&LOADER, bytes)));
