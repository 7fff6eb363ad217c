//! What has gone wrong with a device, kept for the next check where wgpu would panic.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use super::error::GpuError;

#[derive(Default)]
struct Reports {
    /// The rest follow from it.
    first: OnceLock<GpuError>,
    loss: OnceLock<String>,
}

pub(in crate::gpu) struct Faults {
    device: wgpu::Device,
    reports: Arc<Reports>,
}

impl Faults {
    pub(in crate::gpu) fn watch(device: &wgpu::Device) -> Self {
        let reports = Arc::new(Reports::default());
        let (on_error, on_loss) = (Arc::clone(&reports), Arc::clone(&reports));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.first.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Device(other.to_string()),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.loss.get_or_init(|| {
                if message.is_empty() { format!("{reason:?}").to_lowercase() } else { message }
            });
        });
        Self { device: device.clone(), reports }
    }

    /// Fails if anything has been reported.
    pub(in crate::gpu) fn check(&self) -> Result<(), GpuError> {
        let Reports { first, loss } = &*self.reports;
        if first.get().is_none() && loss.get().is_none() { Ok(()) } else { Err(self.explain("it failed")) }
    }

    /// Blocks until the device has done all that it was sent.
    pub(in crate::gpu) fn wait(&self) -> Result<(), GpuError> {
        self.check()?;
        self.poll().map_err(|cause| self.explain(cause))?;
        self.check()
    }

    /// What lies behind a failure. A lost device fails in many ways, and says that it is lost only when it is polled.
    pub(in crate::gpu) fn explain(&self, symptom: impl fmt::Display) -> GpuError {
        let Reports { first, loss } = &*self.reports;
        if loss.get().is_none() {
            _ = self.poll();
        }
        match (first.get(), loss.get()) {
            (Some(GpuError::OutOfMemory), _) => GpuError::OutOfMemory,
            (_, Some(cause)) if cause.to_lowercase().contains("out of memory") => GpuError::OutOfMemory,
            (_, Some(cause)) => GpuError::Lost(cause.clone()),
            (Some(first), None) => first.clone(),
            (None, None) => GpuError::Device(symptom.to_string()),
        }
    }

    fn poll(&self) -> Result<(), String> {
        // wgpu panics, and calls no handler, if the device is lost while it waits.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()))) {
            Ok(polled) => polled.map(drop).map_err(|cause| cause.to_string()),
            Err(_) => Err(self.reports.loss.get_or_init(|| "it stopped responding".into()).clone()),
        }
    }
}
