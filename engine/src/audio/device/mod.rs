//! The device that plays the mix.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;

use std::{
    mem,
    sync::{Arc, Mutex},
};

use kira::backend::Renderer;

pub(super) use self::system::SoundDevice;

/// The renderer as threads share it. While a device plays, only that device locks it.
pub(super) type SharedRenderer = Arc<Mutex<MixRenderer>>;

/// The state of the device.
pub(super) enum Status {
    Playing,
    /// No device may play yet, which is no fault.
    #[cfg(target_family = "wasm")]
    NotAllowed,
    /// No device is playing, for this reason.
    Missing(String),
}

/// The renderer of kira's mix, and the sample rate that it is set to.
pub(super) struct MixRenderer {
    pub(super) renderer: Renderer,
    pub(super) sample_rate: u32,
}

impl MixRenderer {
    pub(super) fn fill(&mut self, samples: &mut [f32], channels: u16, sample_rate: u32) {
        if mem::replace(&mut self.sample_rate, sample_rate) != sample_rate {
            self.renderer.on_change_sample_rate(sample_rate);
        }

        self.renderer.on_start_processing();
        self.renderer.process(samples, channels);
    }
}
