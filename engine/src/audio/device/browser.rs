//! Plays the mix through Web Audio, from the player's first press on. The mixing is done on the game's thread.

use std::{error::Error, mem, sync::Arc, time::Duration};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use super::{SharedRenderer, Status};
use crate::platform::browser::page;

/// The page's sound output. Dropping it stops the sound.
pub(in crate::audio) struct SoundDevice {
    renderer: SharedRenderer,
    stream: Option<cpal::Stream>,
    status: Status,
    is_paused: bool,
}

impl SoundDevice {
    pub(in crate::audio) fn start(renderer: SharedRenderer) -> Self {
        Self { renderer, stream: None, status: Status::NotAllowed, is_paused: false }
    }

    /// Opens the output if the browser has just allowed it, and returns its state.
    pub(in crate::audio) fn status(&mut self) -> Option<&Status> {
        if matches!(self.status, Status::NotAllowed) && page::allows_sound() {
            match open_stream(Arc::clone(&self.renderer)) {
                Ok(stream) => {
                    self.stream = Some(stream);
                    self.status = Status::Playing;
                }
                Err(cause) => self.status = Status::Missing(cause.to_string()),
            }
        }

        Some(&self.status)
    }

    /// Stops or resumes the output. Every sound keeps its place.
    pub(in crate::audio) fn set_paused(&mut self, is_paused: bool) {
        if mem::replace(&mut self.is_paused, is_paused) != is_paused
            && let Some(stream) = &self.stream
            && let Err(cause) = if is_paused { stream.pause() } else { stream.play() }
        {
            self.status = Status::Missing(cause.to_string());
        }
    }

    /// Stops the output at once, since a browser cannot wait.
    pub(in crate::audio) fn drain(self, _: Duration) {}
}

fn open_stream(renderer: SharedRenderer) -> Result<cpal::Stream, Box<dyn Error>> {
    let device = cpal::default_host().default_output_device().ok_or("the browser has no Web Audio")?;
    let config = cpal::StreamConfig { channels: 2, ..device.default_output_config()?.config() };

    // Callbacks go on after a panic has ended the game.
    let mix = move |samples: &mut [f32], _: &_| match renderer.try_lock() {
        Ok(mut renderer) if !page::has_failed() => {
            renderer.fill(samples, config.channels, config.sample_rate)
        }
        _ => samples.fill(0.0),
    };

    let stream = device.build_output_stream(config, mix, |error| log::info!("sound: {error}"), None)?;
    stream.play()?;
    Ok(stream)
}
