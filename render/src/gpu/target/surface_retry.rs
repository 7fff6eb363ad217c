//! Why a window has given no texture to paint, and what to do about it.

use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;

/// A surface that is broken this many times with no frame in between is given up: about five seconds of tries.
const MOST_BREAKS: u32 = 300;
/// A time-out blocks for a second, and some drivers give one for each frame of a hidden window. After two in a row, no
/// frame is tried for this long, so that the game keeps most of its pace.
const REST: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq)]
pub(in crate::gpu) enum SurfaceFailure {
    TimedOut,
    Hidden,
    Outdated,
    Broken(String),
}

impl SurfaceFailure {
    pub(in crate::gpu) fn sift(current: CurrentSurfaceTexture) -> Result<wgpu::SurfaceTexture, Self> {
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

#[derive(Debug, PartialEq)]
pub(in crate::gpu) enum Recovery {
    Wait,
    Configure,
    /// Make the surface anew.
    Replace,
}

/// Those since the last frame.
#[derive(Default)]
pub(in crate::gpu) struct SurfaceRetry {
    breaks: u32,
    has_timed_out: bool,
    rests_until: Option<Instant>,
}

impl SurfaceRetry {
    /// Fails, with the cause, once there is no use in trying again.
    pub(in crate::gpu) fn recovery(&mut self, setback: SurfaceFailure) -> Result<Recovery, String> {
        match setback {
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

    /// Whether this frame is to be left untried.
    pub(in crate::gpu) fn is_resting(&self) -> bool {
        self.rests_until.is_some_and(|end| Instant::now() < end)
    }
}

#[cfg(test)]
mod tests {
    use CurrentSurfaceTexture::{Lost, Occluded, Outdated, Timeout, Validation};

    use super::*;

    fn meet(retry: &mut SurfaceRetry, current: CurrentSurfaceTexture) -> Result<Recovery, String> {
        retry.recovery(SurfaceFailure::sift(current).unwrap_err())
    }

    #[test]
    fn each_failure_to_acquire_has_its_remedy() {
        let remedies = [Timeout, Occluded, Outdated, Lost, Validation]
            .map(|it| meet(&mut SurfaceRetry::default(), it).unwrap());
        assert_eq!(
            remedies,
            [Recovery::Wait, Recovery::Wait, Recovery::Configure, Recovery::Replace, Recovery::Replace]
        );
    }

    #[test]
    fn a_hidden_window_is_waited_for_and_a_broken_one_is_given_up() {
        let mut retry = SurfaceRetry::default();
        assert!((0..1000).all(|_| meet(&mut retry, Occluded).is_ok() && !retry.is_resting()));
        assert_eq!((0..1000).position(|_| meet(&mut retry, Lost).is_err()), Some(299));
    }

    #[test]
    fn a_second_time_out_brings_a_rest() {
        let mut retry = SurfaceRetry::default();
        let rests = [(); 3].map(|()| {
            meet(&mut retry, Timeout).unwrap();
            retry.is_resting()
        });
        assert_eq!(rests, [false, true, true]);
    }
}
