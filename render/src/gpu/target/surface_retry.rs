//! The reasons that a window gives no texture to paint, and how to recover from each.

use std::time::Duration;

use web_time::Instant;
use wgpu::CurrentSurfaceTexture;

/// How many times a surface may break with no frame in between before it is given up: about five seconds of tries.
const MOST_BREAKS: u32 = 300;
/// How long no frame is tried after two time-outs in a row, so that the game keeps most of its pace.
///
/// A time-out blocks for a second, and some drivers give one for each frame of a hidden window.
const REST: Duration = Duration::from_secs(2);

/// The reason that a surface gave no texture.
#[derive(Debug, PartialEq)]
pub(in crate::gpu) enum SurfaceFailure {
    TimedOut,
    Hidden,
    Outdated,
    Broken(String),
}

impl SurfaceFailure {
    /// Separates a usable texture from the ways in which acquiring one can fail.
    pub(in crate::gpu) fn classify(current: CurrentSurfaceTexture) -> Result<wgpu::SurfaceTexture, Self> {
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                Ok(texture)
            }
            CurrentSurfaceTexture::Timeout => Err(Self::TimedOut),
            CurrentSurfaceTexture::Occluded => Err(Self::Hidden),
            CurrentSurfaceTexture::Outdated => Err(Self::Outdated),
            CurrentSurfaceTexture::Lost => Err(Self::Broken("its surface keeps being lost".into())),
            CurrentSurfaceTexture::Validation => Err(Self::Broken("its surface is refused".into())),
        }
    }
}

/// The action to take before the next attempt to acquire a texture.
#[derive(Debug, PartialEq)]
pub(in crate::gpu) enum Recovery {
    Wait,
    Configure,
    /// Create the surface again.
    Replace,
}

/// The failures of a surface since its last successful frame.
#[derive(Default)]
pub(in crate::gpu) struct SurfaceRetry {
    breaks: u32,
    has_timed_out: bool,
    rests_until: Option<Instant>,
}

impl SurfaceRetry {
    /// Records a failure and returns the response to it. Fails, with the cause, once there is no use in trying again.
    pub(in crate::gpu) fn recovery(&mut self, failure: SurfaceFailure) -> Result<Recovery, String> {
        match failure {
            SurfaceFailure::TimedOut if self.has_timed_out => self.rests_until = Some(Instant::now() + REST),
            SurfaceFailure::TimedOut => self.has_timed_out = true,
            SurfaceFailure::Hidden => {}
            SurfaceFailure::Outdated => return Ok(Recovery::Configure),
            SurfaceFailure::Broken(cause) => {
                self.breaks += 1;
                return if self.breaks < MOST_BREAKS { Ok(Recovery::Replace) } else { Err(cause) };
            }
        }
        Ok(Recovery::Wait)
    }

    /// Returns whether this frame should be skipped, because of recent time-outs.
    pub(in crate::gpu) fn is_resting(&self) -> bool {
        self.rests_until.is_some_and(|end| Instant::now() < end)
    }
}

#[cfg(test)]
mod tests {
    use CurrentSurfaceTexture::{Lost, Occluded, Outdated, Timeout, Validation};

    use super::*;

    fn recover_from(retry: &mut SurfaceRetry, current: CurrentSurfaceTexture) -> Result<Recovery, String> {
        retry.recovery(SurfaceFailure::classify(current).unwrap_err())
    }

    #[test]
    fn each_failure_to_acquire_has_its_recovery() {
        let recoveries = [Timeout, Occluded, Outdated, Lost, Validation]
            .map(|it| recover_from(&mut SurfaceRetry::default(), it).unwrap());
        assert_eq!(
            recoveries,
            [Recovery::Wait, Recovery::Wait, Recovery::Configure, Recovery::Replace, Recovery::Replace]
        );
    }

    #[test]
    fn a_hidden_window_is_waited_for_and_a_broken_one_is_given_up() {
        let mut retry = SurfaceRetry::default();
        assert!((0..1000).all(|_| recover_from(&mut retry, Occluded).is_ok() && !retry.is_resting()));
        assert_eq!((0..1000).position(|_| recover_from(&mut retry, Lost).is_err()), Some(299));
    }

    #[test]
    fn a_second_time_out_brings_a_rest() {
        let mut retry = SurfaceRetry::default();
        let rests = [(); 3].map(|()| {
            recover_from(&mut retry, Timeout).unwrap();
            retry.is_resting()
        });
        assert_eq!(rests, [false, true, true]);
    }
}
