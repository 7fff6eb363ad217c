//! Why a window has given no texture to paint, and what to do about it.

use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;

/// A surface that is broken this many times with no frame in between is given up: about five seconds of tries.
const MOST_BREAKS: u32 = 300;
/// A time-out blocks for a second, and some drivers give one for each frame of a hidden window. After two in a row, no
/// frame is tried for this long, so that the game keeps most of its pace.
const REST: Duration = Duration::from_secs(2);

#[derive(Debug, PartialEq)]
pub(super) enum Setback {
    TimedOut,
    Hidden,
    Outdated,
    Broken(String),
}

impl Setback {
    pub(super) fn sift(current: CurrentSurfaceTexture) -> Result<wgpu::SurfaceTexture, Self> {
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
pub(super) enum Remedy {
    Wait,
    Configure,
    /// Make the surface anew.
    Replace,
}

/// Those since the last frame.
#[derive(Default)]
pub(super) struct Setbacks {
    breaks: u32,
    has_timed_out: bool,
    rests_until: Option<Instant>,
}

impl Setbacks {
    /// Fails, with the cause, once there is no use in trying again.
    pub(super) fn remedy(&mut self, setback: Setback) -> Result<Remedy, String> {
        match setback {
            Setback::TimedOut if self.has_timed_out => self.rests_until = Some(Instant::now() + REST),
            Setback::TimedOut => self.has_timed_out = true,
            Setback::Hidden => {}
            Setback::Outdated => return Ok(Remedy::Configure),
            Setback::Broken(cause) => {
                self.breaks += 1;
                return if self.breaks < MOST_BREAKS { Ok(Remedy::Replace) } else { Err(cause) };
            }
        }
        Ok(Remedy::Wait)
    }

    /// Whether this frame is to be left untried.
    pub(super) fn is_resting(&self) -> bool {
        self.rests_until.is_some_and(|end| Instant::now() < end)
    }
}

#[cfg(test)]
mod tests {
    use CurrentSurfaceTexture::{Lost, Occluded, Outdated, Timeout, Validation};

    use super::*;

    fn meet(setbacks: &mut Setbacks, current: CurrentSurfaceTexture) -> Result<Remedy, String> {
        setbacks.remedy(Setback::sift(current).unwrap_err())
    }

    #[test]
    fn each_failure_to_acquire_has_its_remedy() {
        let remedies = [Timeout, Occluded, Outdated, Lost, Validation]
            .map(|it| meet(&mut Setbacks::default(), it).unwrap());
        assert_eq!(
            remedies,
            [Remedy::Wait, Remedy::Wait, Remedy::Configure, Remedy::Replace, Remedy::Replace]
        );
    }

    #[test]
    fn a_hidden_window_is_waited_for_and_a_broken_one_is_given_up() {
        let mut setbacks = Setbacks::default();
        assert!((0..1000).all(|_| meet(&mut setbacks, Occluded).is_ok() && !setbacks.is_resting()));
        assert_eq!((0..1000).position(|_| meet(&mut setbacks, Lost).is_err()), Some(299));
    }

    #[test]
    fn a_second_time_out_brings_a_rest() {
        let mut setbacks = Setbacks::default();
        let rests = [(); 3].map(|()| {
            meet(&mut setbacks, Timeout).unwrap();
            setbacks.is_resting()
        });
        assert_eq!(rests, [false, true, true]);
    }
}
