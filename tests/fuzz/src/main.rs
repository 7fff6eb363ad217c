//! The fuzz target that `FANLIGHT_LOADER` names. `tests/fuzz/run` builds and starts it.

#![no_main]

mod loaders;
mod numbers;

use std::{env, sync::LazyLock};

use self::loaders::Bench;

static BENCH: LazyLock<Bench> = LazyLock::new(Bench::new);
static LOADER: LazyLock<String> =
    LazyLock::new(|| env::var("FANLIGHT_LOADER").expect("FANLIGHT_LOADER names a loader"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(BENCH.load(&LOADER, bytes)));

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fanlight::Rng::new(seed.into());
    let text = str::from_utf8(&bytes[..size]).ok().filter(|_| rng.chance(0.6));
    match text.and_then(|text| numbers::replace_one(text, &mut rng)).filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});
