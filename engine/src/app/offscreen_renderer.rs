//! A graphics device that paints frames with no window.

use std::time::Duration;

use fanlight_render::{GpuError, GpuOptions, Offscreen, Renderer, glam::UVec2};

use super::device_slot::{DeviceSlot, RetryPolicy};
use crate::{base::error::Error, platform::task};

/// The caller is waiting for its frame, so a lost device is replaced once, with no delay.
const RETRY_POLICY: RetryPolicy = RetryPolicy { most_retries: 1, interval: Duration::ZERO };

/// A renderer with an offscreen target. The device is opened when it is first needed, and again if it is lost.
pub(crate) struct OffscreenRenderer {
    options: GpuOptions,
    device: DeviceSlot<OffscreenDevice>,
}

impl OffscreenRenderer {
    /// Creates an offscreen renderer that starts with the device of `renderer`, if there is one.
    pub(crate) fn new(options: GpuOptions, renderer: Option<Renderer>) -> Self {
        Self { options, device: DeviceSlot::new(renderer.map(OffscreenDevice::new), RETRY_POLICY) }
    }

    /// Runs `work` on a target of `size` pixels. If the device is lost, `work` runs once more on a new device.
    pub(crate) fn work<R>(
        &mut self,
        size: UVec2,
        mut work: impl FnMut(&Offscreen, &mut Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.device.reset_retries();

        loop {
            let open = || Some(OffscreenDevice::open(self.options));
            let attempt = self.device.attempt(open, |device| device.work(size, &mut work));

            // A device that has failed in one of these ways never works again.
            if let Err(Error::Gpu(GpuError::Lost(_) | GpuError::OutOfMemory | GpuError::Device(_))) = attempt
            {
                self.device.take();
            }

            if let Some(output) = attempt? {
                return Ok(output);
            }
        }
    }
}

/// An open device, and the target that it last painted.
struct OffscreenDevice {
    target: Option<Offscreen>,
    renderer: Renderer,
}

impl OffscreenDevice {
    fn new(renderer: Renderer) -> Self {
        Self { target: None, renderer }
    }

    fn open(options: GpuOptions) -> Result<Self, GpuError> {
        let refusal = || GpuError::Device("a browser cannot wait for an offscreen device".into());
        task::wait_for(Renderer::new(options)).ok_or_else(refusal)?.map(Self::new)
    }

    /// Runs `work` on a target of `size` pixels, reusing the last target if it has that size.
    fn work<R>(
        &mut self,
        size: UVec2,
        work: impl FnOnce(&Offscreen, &mut Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.target.take_if(|target| target.size() != size);
        let target = match &mut self.target {
            Some(target) => target,
            empty => empty.insert(Offscreen::new(&self.renderer, size)?),
        };

        work(target, &mut self.renderer)
    }
}
