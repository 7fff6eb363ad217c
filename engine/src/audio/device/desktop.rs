//! Keeps the mix playing on the system's default device, whichever that is and whenever there is one.
//!
//! kira's own back end tries only once when a device goes, and panics if the next is busy.

use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use super::{SharedRenderer, Status};
use cpal::{
    ErrorKind, FromSample, I24, SampleFormat, SizedSample, U24,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, select};

/// The time between searches for a device, and between checks on the one that is playing.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A device that has asked for no samples in this many checks is taken to have gone.
const MOST_SILENT_POLLS: u32 = 6;

/// The number of frames that are mixed at a time, before they are converted to the device's format.
const BUFFER_FRAMES: usize = 4096;

/// A handle to the thread that finds a device and plays on it. Dropping the handle stops the device.
pub(in crate::audio) struct SoundDevice {
    reports: Receiver<Status>,
    /// `None` until the first try has ended.
    status: Option<Status>,
    /// Never sent on. Dropping this sender tells the thread to end.
    _stop: Sender<()>,
}

impl SoundDevice {
    pub(in crate::audio) fn start(renderer: SharedRenderer) -> Self {
        let (report, reports) = crossbeam_channel::unbounded();
        let (_stop, stopped) = crossbeam_channel::bounded(0);

        // Opening a device can block for seconds, so the game's thread never does.
        let started = thread::Builder::new().name("fanlight-sound".into()).spawn(move || {
            // ALSA would print a dozen lines of its own about a missing device.
            let attempt = || {
                #[cfg(target_os = "linux")]
                let _error_handler = alsa::Output::local_error_handler();
                play(&renderer, &report, &stopped)
            };

            while let Err(cause) = attempt() {
                _ = report.send(Status::Missing(cause.to_string()));
                if stopped.recv_timeout(POLL_INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        Self { reports, status: started.err().map(|cause| Status::Missing(cause.to_string())), _stop }
    }

    /// Returns the thread's latest report, or `None` until its first try has ended.
    pub(in crate::audio) fn status(&mut self) -> Option<&Status> {
        self.status = self.reports.try_iter().last().or(self.status.take());
        self.status.as_ref()
    }

    /// Plays on for `time`, and then stops the device.
    pub(in crate::audio) fn drain(mut self, time: Duration) {
        if matches!(self.status(), Some(Status::Playing)) {
            thread::sleep(time);
        }
    }
}

/// Plays on the default device, and follows changes of the default, until `stopped` disconnects. Returns an error if
/// there is no device or it fails.
fn play(
    renderer: &SharedRenderer,
    report: &Sender<Status>,
    stopped: &Receiver<()>,
) -> Result<(), Box<dyn Error>> {
    let host = cpal::default_host();
    loop {
        let device = host.default_output_device().ok_or("the system has no default")?;
        let default_config = device.default_output_config()?;
        let config = default_config.config();

        let (fail, failed) = crossbeam_channel::bounded(1);
        let has_mixed = Arc::new(AtomicBool::new(false));
        let shared = Arc::clone(renderer);
        let mixed_flag = Arc::clone(&has_mixed);
        let mix = move |samples: &mut [f32]| {
            mixed_flag.store(true, Ordering::Relaxed);
            // The device's callback must never wait for a lock.
            let Ok(mut renderer) = shared.try_lock() else { return samples.fill(0.0) };
            renderer.fill(samples, config.channels, config.sample_rate);
        };
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                _ = fail.try_send(error);
            }
        };

        let open = match default_config.sample_format() {
            SampleFormat::I8 => open_stream::<i8>,
            SampleFormat::I16 => open_stream::<i16>,
            SampleFormat::I24 => open_stream::<I24>,
            SampleFormat::I32 => open_stream::<i32>,
            SampleFormat::I64 => open_stream::<i64>,
            SampleFormat::U8 => open_stream::<u8>,
            SampleFormat::U16 => open_stream::<u16>,
            SampleFormat::U24 => open_stream::<U24>,
            SampleFormat::U32 => open_stream::<u32>,
            SampleFormat::U64 => open_stream::<u64>,
            SampleFormat::F32 => open_stream::<f32>,
            SampleFormat::F64 => open_stream::<f64>,
            other => return Err(format!("it takes only {other} samples").into()),
        };
        let stream = open(&device, config, mix, on_error)?;
        stream.play()?;
        _ = report.send(Status::Playing);

        let mut silent_polls = 0;
        // On macOS a stream follows the default by itself, and asking for that makes it crackle.
        while cfg!(target_os = "macos")
            || host.default_output_device().map(|it| it.id().ok()) == Some(device.id().ok())
        {
            select! {
                recv(stopped) -> _ => return Ok(()),
                recv(failed) -> error => return Err(error?.into()),
                default(POLL_INTERVAL) => {}
            }

            silent_polls = if has_mixed.swap(false, Ordering::Relaxed) { 0 } else { silent_polls + 1 };
            if silent_polls == MOST_SILENT_POLLS {
                return Err("it stopped playing".into());
            }
        }
    }
}

/// Opens a stream that converts what `mix` writes to samples of type `T`.
fn open_stream<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut mix: impl FnMut(&mut [f32]) + Send + 'static,
    on_error: impl FnMut(cpal::Error) + Send + 'static,
) -> Result<cpal::Stream, cpal::Error> {
    let mut buffer = vec![0.0; BUFFER_FRAMES * usize::from(config.channels)];
    let convert = move |output: &mut [T], _: &_| {
        for part in output.chunks_mut(buffer.len()) {
            let mixed = &mut buffer[..part.len()];
            mix(mixed);
            part.iter_mut().zip(mixed).for_each(|(sample, mixed)| *sample = T::from_sample(*mixed));
        }
    };
    device.build_output_stream(config, convert, on_error, None)
}
