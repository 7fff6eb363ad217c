//! Keeps the mix playing on the system's default device, whichever that is and whenever there is one.
//!
//! kira's own back end tries only once when a device goes, and panics if the next is busy.

use std::{
    mem,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use cpal::{
    ErrorKind, FromSample, I24, SampleFormat, SizedSample, U24,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, select};
use kira::backend::Renderer;

/// How often a device is looked for, or looked at.
const INTERVAL: Duration = Duration::from_millis(500);
/// One that has asked for no samples in this many looks is taken to have gone.
const MOST_SILENT_LOOKS: u32 = 6;

/// How many frames are mixed at a time, before they are converted to the device's format.
const BUFFER_FRAMES: usize = 4096;

/// A device has it to itself while it plays.
pub(super) type SharedRenderer = Arc<Mutex<TunedRenderer>>;
/// Why no device is playing, unless one is.
type Status = Result<(), String>;

/// kira's mixer, and the sample rate that it is set to.
pub(super) struct TunedRenderer(pub(super) Renderer, pub(super) u32);

impl TunedRenderer {
    pub(super) fn fill(&mut self, samples: &mut [f32], channels: u16, sample_rate: u32) {
        if mem::replace(&mut self.1, sample_rate) != sample_rate {
            self.0.on_change_sample_rate(sample_rate);
        }
        self.0.on_start_processing();
        self.0.process(samples, channels);
    }
}

/// Dropping it stops the device.
pub(super) struct SoundDevice {
    news: Receiver<Status>,
    /// `None` until the first try has ended.
    status: Option<Status>,
    _stop: Sender<()>,
}

impl SoundDevice {
    pub(super) fn start(renderer: SharedRenderer) -> Self {
        let ((report, news), (_stop, stopped)) =
            (crossbeam_channel::unbounded(), crossbeam_channel::bounded(0));
        // Opening a device can block for seconds, so the game's thread never does.
        let started = thread::Builder::new().name("fanlight-sound".into()).spawn(move || {
            // ALSA would print a dozen lines of its own about a missing device.
            let attempt = || {
                #[cfg(target_os = "linux")]
                let _complaints = alsa::Output::local_error_handler();
                play(&renderer, &report, &stopped)
            };
            while let Err(cause) = attempt() {
                _ = report.send(Err(cause.to_string()));
                if stopped.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
            }
        });
        Self { news, status: started.err().map(|cause| Err(cause.to_string())), _stop }
    }

    pub(super) fn status(&mut self) -> Option<&Status> {
        self.status = self.news.try_iter().last().or(self.status.take());
        self.status.as_ref()
    }
}

/// Plays until it is stopped, or says why it cannot.
fn play(
    renderer: &SharedRenderer,
    report: &Sender<Status>,
    stopped: &Receiver<()>,
) -> Result<(), Box<dyn std::error::Error>> {
    let host = cpal::default_host();
    loop {
        let device = host.default_output_device().ok_or("the system has no default")?;
        let offer = device.default_output_config()?;
        let config = offer.config();
        let ((fail, failed), has_mixed) = (crossbeam_channel::bounded(1), Arc::new(AtomicBool::new(false)));
        let (shared, pulse) = (Arc::clone(renderer), Arc::clone(&has_mixed));
        let mix = move |samples: &mut [f32]| {
            pulse.store(true, Ordering::Relaxed);
            let Ok(mut renderer) = shared.try_lock() else { return samples.fill(0.0) };
            renderer.fill(samples, config.channels, config.sample_rate);
        };
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                _ = fail.try_send(error);
            }
        };
        let open = match offer.sample_format() {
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
        _ = report.send(Ok(()));

        let mut silent_looks = 0;
        // On macOS a stream follows the default by itself, and asking for that makes it crackle.
        while cfg!(target_os = "macos")
            || host.default_output_device().map(|it| it.id().ok()) == Some(device.id().ok())
        {
            select! {
                recv(stopped) -> _ => return Ok(()),
                recv(failed) -> error => return Err(error?.into()),
                default(INTERVAL) => {}
            }
            silent_looks = if has_mixed.swap(false, Ordering::Relaxed) { 0 } else { silent_looks + 1 };
            if silent_looks == MOST_SILENT_LOOKS {
                return Err("it stopped playing".into());
            }
        }
    }
}

/// A stream that converts what `mix` writes to samples of type `T`.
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
