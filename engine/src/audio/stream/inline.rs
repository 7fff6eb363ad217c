//! Plays a stream that is decoded as it is mixed, since kira's streaming sounds need threads.
//!
//! The methods have the names and the meanings of those of kira's own sounds.

use std::{
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    vec,
};

use kira::{
    Decibels, Frame, Panning, Parameter, PlaybackRate, Tween,
    info::Info,
    interpolate_frame,
    sound::{PlaybackState, Sound, SoundData},
};

use super::Stream;

/// The settings that the game changes while the stream plays.
struct Controls {
    volume: Parameter<Decibels>,
    panning: Parameter<Panning>,
    rate: Parameter<PlaybackRate>,
    /// The fade of a pause, a resume or a stop.
    fade: Parameter<Decibels>,
    state: PlaybackState,
}

/// The game's handle to a playing stream.
#[derive(Clone)]
pub(in crate::audio) struct StreamHandle(Arc<Mutex<Controls>>);

/// A stream as a sound in kira's mix.
pub(in crate::audio) struct InlineStream {
    stream: Stream,
    handle: StreamHandle,
    /// The rest of the last packet.
    packet: vec::IntoIter<Frame>,
    /// The two frames before the current position, and the two after it. A frame outside the file is `None`.
    window: [Option<Frame>; 4],
    /// The position after the second frame of the window, in frames.
    offset: f64,
}

pub(in crate::audio) fn sound_data(stream: Stream) -> InlineStream {
    let controls = Controls {
        volume: fixed(Decibels::IDENTITY),
        panning: fixed(Panning::CENTER),
        rate: fixed(PlaybackRate(1.0)),
        fade: fixed(Decibels::IDENTITY),
        state: PlaybackState::Playing,
    };
    let handle = StreamHandle(Arc::new(Mutex::new(controls)));

    // Three steps bring the file's first frame to the window's second place.
    InlineStream { stream, handle, packet: Vec::new().into_iter(), window: [None; 4], offset: 3.0 }
}

fn fixed<T: kira::Tweenable>(value: T) -> Parameter<T> {
    Parameter::new(kira::Value::Fixed(value), value)
}

impl InlineStream {
    pub(in crate::audio) fn volume(self, volume: Decibels) -> Self {
        self.handle.controls().volume = fixed(volume);
        self
    }

    pub(in crate::audio) fn panning(self, panning: Panning) -> Self {
        self.handle.controls().panning = fixed(panning);
        self
    }

    pub(in crate::audio) fn playback_rate(self, rate: PlaybackRate) -> Self {
        self.handle.controls().rate = fixed(rate);
        self
    }

    /// Returns the sound at the current position, and then moves on by `step` of the file's frames.
    fn next_frame(&mut self, step: f64) -> Frame {
        while self.offset >= 1.0 {
            if self.packet.len() == 0 {
                self.packet = self.stream.read().unwrap_or_default().into_iter();
            }

            self.window.rotate_left(1);
            self.window[3] = self.packet.next();
            self.offset -= 1.0;
        }

        let [before, current, next, after] = self.window.map(Option::unwrap_or_default);
        let frame = interpolate_frame(before, current, next, after, self.offset as f32);
        self.offset += step;
        frame
    }
}

impl SoundData for InlineStream {
    type Error = Infallible;
    type Handle = StreamHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, StreamHandle), Infallible> {
        let handle = self.handle.clone();
        Ok((Box::new(self), handle))
    }
}

impl Sound for InlineStream {
    fn process(&mut self, output: &mut [Frame], dt: f64, info: &Info) {
        let handle = self.handle.clone();
        let controls = &mut *handle.controls();
        if matches!(controls.state, PlaybackState::Paused | PlaybackState::Stopped) {
            return output.fill(Frame::ZERO);
        }

        let count = output.len() as f64;
        controls.volume.update(dt * count, info);
        controls.panning.update(dt * count, info);
        controls.rate.update(dt * count, info);
        let has_faded = controls.fade.update(dt * count, info);

        let step = controls.rate.value().0 * f64::from(self.stream.sample_rate) * dt;
        for (frame, number) in output.iter_mut().zip(1_u32..) {
            let share = f64::from(number) / count;
            let gain =
                [&controls.volume, &controls.fade].map(|it| it.interpolated_value(share).as_amplitude());
            *frame = (self.next_frame(step) * gain[0] * gain[1])
                .panned(controls.panning.interpolated_value(share));
        }

        controls.state = match controls.state {
            _ if self.window.iter().all(Option::is_none) => PlaybackState::Stopped,
            PlaybackState::Pausing if has_faded => PlaybackState::Paused,
            PlaybackState::Resuming if has_faded => PlaybackState::Playing,
            PlaybackState::Stopping if has_faded => PlaybackState::Stopped,
            state => state,
        };
    }

    fn finished(&self) -> bool {
        self.handle.state() == PlaybackState::Stopped
    }
}

impl StreamHandle {
    pub(in crate::audio) fn state(&self) -> PlaybackState {
        self.controls().state
    }

    pub(in crate::audio) fn set_volume(&mut self, volume: Decibels, tween: Tween) {
        self.controls().volume.set(volume.into(), tween);
    }

    pub(in crate::audio) fn set_panning(&mut self, panning: Panning, tween: Tween) {
        self.controls().panning.set(panning.into(), tween);
    }

    pub(in crate::audio) fn set_playback_rate(&mut self, rate: PlaybackRate, tween: Tween) {
        self.controls().rate.set(rate.into(), tween);
    }

    pub(in crate::audio) fn pause(&mut self, tween: Tween) {
        self.fade(PlaybackState::Pausing, Decibels::SILENCE, tween);
    }

    pub(in crate::audio) fn resume(&mut self, tween: Tween) {
        self.fade(PlaybackState::Resuming, Decibels::IDENTITY, tween);
    }

    pub(in crate::audio) fn stop(&mut self, tween: Tween) {
        self.fade(PlaybackState::Stopping, Decibels::SILENCE, tween);
    }

    fn fade(&mut self, state: PlaybackState, volume: Decibels, tween: Tween) {
        let mut controls = self.controls();
        if controls.state != PlaybackState::Stopped {
            controls.state = state;
            controls.fade.set(volume.into(), tween);
        }
    }

    fn controls(&self) -> MutexGuard<'_, Controls> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::{iter, path::Path};

    use kira::info::MockInfoBuilder;

    use super::*;

    fn open(is_looped: bool) -> Stream {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/sounds/tone.flac");
        Stream::open(&path.into(), is_looped).unwrap()
    }

    fn file_frames() -> Vec<Frame> {
        let mut stream = open(false);
        iter::from_fn(|| stream.read()).flatten().collect()
    }

    fn mix(sound: &mut InlineStream, count: usize) -> Vec<Frame> {
        let mut frames = vec![Frame::ZERO; count];
        let dt = f64::from(sound.stream.sample_rate).recip();
        frames.chunks_mut(128).for_each(|part| sound.process(part, dt, &MockInfoBuilder::new().build()));
        frames
    }

    fn are_close(ours: &[Frame], expected: impl IntoIterator<Item = Frame>) -> bool {
        ours.iter().zip(expected).all(|(ours, expected)| (ours.left - expected.left).abs() < 1e-3)
    }

    #[test]
    fn a_stream_gives_the_file_s_frames_and_then_ends_or_loops_with_no_gap() {
        let file = file_frames();
        let mut once = sound_data(open(false));
        assert!(are_close(&mix(&mut once, file.len() + 8), file.iter().copied()) && once.finished());

        let mut looped = sound_data(open(true)).playback_rate(PlaybackRate(2.0));
        assert!(are_close(&mix(&mut looped, 2 * file.len()), file.iter().copied().cycle().step_by(2)));
        assert!(!looped.finished());
    }

    #[test]
    fn a_paused_stream_is_silent_keeps_its_place_and_can_be_stopped() {
        let mut sound = sound_data(open(true));
        let mut handle = sound.handle.clone();
        let at_once = Tween { duration: Default::default(), ..Tween::default() };
        handle.pause(at_once);
        mix(&mut sound, 128);
        assert_eq!(mix(&mut sound, 1000), [Frame::ZERO; 1000]);

        handle.resume(at_once);
        assert!(are_close(&mix(&mut sound, 512)[128..], file_frames().into_iter().skip(256)));

        handle.stop(at_once);
        mix(&mut sound, 128);
        assert!(sound.finished());
    }
}
