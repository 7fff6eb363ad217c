//! Records a device's errors for the next check, where wgpu would otherwise panic.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use super::error::GpuError;

/// The failures that wgpu's callbacks have reported.
#[derive(Default)]
struct Reports {
    /// The first error. Later errors are only its consequences.
    first: OnceLock<GpuError>,
    /// The reason that the device was lost, if it was.
    loss: OnceLock<String>,
}

/// Watches a device for errors and for its loss.
pub(in crate::gpu) struct Faults {
    device: wgpu::Device,
    reports: Arc<Reports>,
}

impl Faults {
    /// Installs the error and device-lost callbacks on `device`.
    pub(in crate::gpu) fn watch(device: &wgpu::Device) -> Self {
        let reports = Arc::new(Reports::default());

        let on_error = Arc::clone(&reports);
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.first.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
                other => GpuError::Device(other.to_string()),
            });
        }));

        let on_loss = Arc::clone(&reports);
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

    /// Blocks until the device has finished all submitted work.
    pub(in crate::gpu) fn wait(&self) -> Result<(), GpuError> {
        self.wait_for(None)
    }

    /// Blocks until the device has finished `submission`, or with `None` all submitted work.
    pub(in crate::gpu) fn wait_for(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), GpuError> {
        self.check()?;
        self.poll(submission).map_err(|cause| self.explain(cause))?;
        self.check()
    }

    /// Returns the root cause of a failure, or `symptom` if no cause has been reported.
    ///
    /// A lost device fails in many ways, and reports that it is lost only when it is polled.
    pub(in crate::gpu) fn explain(&self, symptom: impl fmt::Display) -> GpuError {
        let Reports { first, loss } = &*self.reports;
        if loss.get().is_none() {
            _ = self.poll(None);
        }

        match (first.get(), loss.get()) {
            (Some(GpuError::OutOfMemory), _) => GpuError::OutOfMemory,
            (_, Some(cause)) if cause.to_lowercase().contains("out of memory") => GpuError::OutOfMemory,
            (_, Some(cause)) => GpuError::Lost(cause.clone()),
            (Some(first), None) => first.clone(),
            (None, None) => GpuError::Device(symptom.to_string()),
        }
    }

    fn poll(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), String> {
        // A browser's only thread cannot wait.
        let wait = if cfg!(target_family = "wasm") {
            wgpu::PollType::Poll
        } else {
            wgpu::PollType::Wait { submission_index, timeout: None }
        };
        // wgpu panics, and calls no handler, if the device is lost while it waits.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(polled) => polled.map(drop).map_err(|cause| cause.to_string()),
            Err(_) => Err(self.reports.loss.get_or_init(|| "it stopped responding".into()).clone()),
        }
    }
}
