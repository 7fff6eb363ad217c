//! Replaces a lost graphics device, for windows and for offscreen frames alike.

use std::time::Duration;

use fanlight_render::GpuError;
use web_time::Instant;

use crate::base::error::Error;

/// How often, and how soon, a lost device is opened again.
#[derive(Clone, Copy)]
pub(super) struct RetryPolicy {
    /// After this many retries with no success, the failure is returned as an error.
    pub(super) most_retries: u32,
    /// The least time between two openings. The first retry after a quiet spell is therefore made at once.
    pub(super) interval: Duration,
}

/// Holds a graphics device, and opens another when it is lost. `D` is the device with whatever is lost along with it.
pub(super) struct DeviceSlot<D> {
    /// `None` until a device is first needed, and while it is lost.
    device: Option<D>,
    policy: RetryPolicy,
    /// How many retries have been granted since [`reset_retries`](Self::reset_retries).
    retries: u32,
    /// The earliest time at which a device may be opened.
    next_opening: Instant,
}

impl<D> DeviceSlot<D> {
    pub(super) fn new(device: Option<D>, policy: RetryPolicy) -> Self {
        Self { device, policy, retries: 0, next_opening: Instant::now() }
    }

    /// Runs `work` on the device, after calling `open` if there is none.
    ///
    /// `open` returns `None` while the device is still being opened. This method returns `Ok(None)` if there is no
    /// device for now, and the caller should try again.
    pub(super) fn attempt<R>(
        &mut self,
        open: impl FnOnce() -> Option<Result<D, GpuError>>,
        work: impl FnOnce(&mut D) -> Result<R, Error>,
    ) -> Result<Option<R>, Error> {
        let may_retry = self.retries < self.policy.most_retries;

        let result = match &mut self.device {
            Some(device) => work(device),
            None if Instant::now() < self.next_opening => return Ok(None),
            empty => {
                let start = Instant::now();
                let Some(opened) = open() else { return Ok(None) };
                self.next_opening = start + self.policy.interval;
                match opened {
                    Ok(device) => work(empty.insert(device)),
                    // After a loss, opening fails in all sorts of ways until the driver has returned.
                    Err(_) if self.retries > 0 && may_retry => {
                        self.retries += 1;
                        return Ok(None);
                    }
                    Err(error) => Err(error.into()),
                }
            }
        };

        match result {
            Err(loss @ Error::Gpu(GpuError::Lost(_))) if may_retry => {
                crate::base::warning!("{loss}, and is being opened again");
                self.device = None;
                self.retries += 1;
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.device.is_some()
    }

    /// Gives the next loss the policy's full number of retries.
    pub(super) fn reset_retries(&mut self) {
        self.retries = 0;
    }

    /// Removes the device, so that the next attempt opens another.
    pub(super) fn take(&mut self) -> Option<D> {
        self.device.take()
    }
}
