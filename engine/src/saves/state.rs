//! What a game keeps for its saves: its declarations, and the saves that are on their way to the disk.

use std::{collections::VecDeque, sync::Arc};

use fanlight_render::{Color, Image, glam::UVec2, internal::saving::Known};

use super::{
    error::SavedGameError,
    file::{Header, Identity},
    slots::Slot,
};
use crate::{
    base::{resources::Resources, saving::Format, warning},
    game::GameIn,
    platform::background::BackgroundWorker,
    spatial::space::Space,
};

/// The longest side of a save's picture, in pixels.
const PICTURE_SIDE: u32 = 320;

/// A function that puts a decoded game in place of the running one.
pub(super) type Load<S> = Box<dyn Fn(&mut GameIn<S>)>;

/// A function that decodes a save, from the version that wrote it and its body.
type Decode<S> = fn(&mut GameIn<S>, u32, &[u8]) -> Result<Load<S>, String>;

/// The state of a game's saves. It is among the things that a restore leaves alone.
pub(super) struct Saves<S: Space> {
    pub(super) format: Arc<Format>,
    /// The assets that the game has made in code and named.
    pub(super) named_assets: Vec<Known>,
    /// A copy of the game's resources at the end of setup, for the types that an older save lacks.
    pub(super) defaults: Option<Arc<Resources>>,
    pub(super) after_load: Vec<fn(&mut GameIn<S>, u32)>,
    pub(super) at_exit: Vec<fn(&mut GameIn<S>)>,
    /// The codec, through pointers. It is then compiled only in the engine, and linked only into games that save.
    pub(super) encode: fn(&GameIn<S>, bool) -> Result<Vec<u8>, String>,
    pub(super) decode: Decode<S>,
    pub(super) writer: Writer,
    /// Whether the states have begun to end, so that it is too late to save.
    pub(super) has_ended: bool,
}

/// A game that has been encoded, and has yet to be compressed and written.
pub(super) struct Job {
    pub(super) slot: Slot,
    pub(super) header: Header,
    pub(super) body: Vec<u8>,
}

/// Writes saves in order, off the game's thread.
#[derive(Default)]
pub(super) struct Writer {
    /// The jobs that wait for their picture, or for their tick to be confirmed.
    pub(super) waiting: VecDeque<Job>,
    /// The number of ticks that can no longer be undone, in an online game. A later save must wait.
    pub(super) final_ticks: Option<u64>,
    worker: Option<BackgroundWorker<Result<(), SavedGameError>>>,
    /// The number of jobs whose results have not been taken from the worker.
    running: usize,
    pub(super) error: Option<SavedGameError>,
}

impl<S: Space> Saves<S> {
    pub(super) fn of(game: &GameIn<S>) -> Result<&Self, &'static str> {
        game.lasting.get().ok_or("the game has not called `game.saves` in its setup")
    }

    pub(super) fn identity(&self, game: &GameIn<S>) -> Identity {
        Identity { title: game.origins.title.clone(), version: self.format.version }
    }
}

impl Writer {
    /// Starts the waiting jobs whose ticks are final, each with a small copy of `picture`.
    pub(super) fn start(&mut self, picture: Option<Image>) {
        let picture = picture.map(Arc::new);
        while let Some(Job { slot, mut header, body }) =
            self.waiting.pop_front_if(|job| self.final_ticks.is_none_or(|ticks| job.header.ticks <= ticks))
        {
            let worker = self.worker.clone().map_or_else(|| BackgroundWorker::start("saved games"), Ok);
            let worker = match worker {
                Ok(worker) => self.worker.insert(worker),
                Err(cause) => return self.fail(slot.error("save", cause)),
            };

            let picture = picture.clone();
            worker.submit(move || {
                header.picture = picture.map_or_else(Vec::new, |picture| shrunk(&picture).to_png());
                slot.write(&header.into_file(&body))
            });
            self.running += 1;
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.running > 0 || !self.waiting.is_empty()
    }

    /// Takes the results of the jobs that have finished.
    pub(super) fn poll(&mut self) {
        let finished = self.worker.as_ref().filter(|_| self.running > 0).map_or(0, BackgroundWorker::poll);
        self.take_results(finished);
    }

    /// Starts the waiting jobs with no picture, and waits until every job has finished.
    pub(super) fn wait(&mut self) {
        self.start(None);
        self.take_results(self.running);
    }

    pub(super) fn fail(&mut self, error: SavedGameError) {
        warning!("{error}");
        self.error = Some(error);
    }

    fn take_results(&mut self, count: usize) {
        for _ in 0..count {
            self.running -= 1;
            if let Some(Err(error)) = self.worker.as_ref().map(BackgroundWorker::take) {
                self.fail(error);
            }
        }
    }
}

/// A game that ends with an error still finishes the saves that it has encoded.
impl Drop for Writer {
    fn drop(&mut self) {
        self.wait();
    }
}

/// Returns an opaque copy of `image` that fits a save, in which each pixel is the mean of a square of pixels.
fn shrunk(image: &Image) -> Image {
    let size = image.size();
    let side = size.max_element().div_ceil(PICTURE_SIDE);
    let mean = |x: u32, y: u32| {
        let square =
            (0..side * side).map(|index| UVec2::new(x * side + index % side, y * side + index / side));
        let pixels =
            square.map(|at| at.min(size - 1)).map(|at| image.pixels()[(at.y * size.x + at.x) as usize]);
        let sum = pixels
            .fold([0; 3], |[r, g, b], it| [r + u32::from(it.r), g + u32::from(it.g), b + u32::from(it.b)]);
        let [r, g, b] = sum.map(|channel| (channel / (side * side)) as u8);
        Color::rgba(r, g, b, u8::MAX)
    };
    Image::from_fn((size / side).max(UVec2::ONE), mean).expect("the copy is smaller than the image")
}
