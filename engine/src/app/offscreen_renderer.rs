//! A device that paints frames with no window.

use fanlight_render::{GpuError, GpuOptions, Offscreen, Renderer, glam::UVec2};

use crate::base::error::Error;

/// It is opened when it is first needed, and again if it is lost.
pub(crate) struct OffscreenRenderer {
    options: GpuOptions,
    renderer: Option<Renderer>,
    target: Option<Offscreen>,
}

impl OffscreenRenderer {
    /// It starts with `renderer`, if there is one.
    pub(crate) fn new(options: GpuOptions, renderer: Option<Renderer>) -> Self {
        Self { options, renderer, target: None }
    }

    /// Runs `work` on a target of this size. If the device is lost, it runs once more on a new one.
    pub(crate) fn work<R>(
        &mut self,
        size: UVec2,
        mut work: impl FnMut(&Offscreen, &mut Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        match self.attempt(size, &mut work) {
            Err(loss @ Error::Gpu(GpuError::Lost(_))) => {
                crate::base::warning!("{loss}, and is being opened again");
                self.attempt(size, work)
            }
            result => result,
        }
    }

    fn attempt<R>(
        &mut self,
        size: UVec2,
        work: impl FnOnce(&Offscreen, &mut Renderer) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let result = self.prepare(size).and_then(|(target, renderer)| work(target, renderer));
        // Such a device fails for good.
        if let Err(Error::Gpu(GpuError::Lost(_) | GpuError::OutOfMemory | GpuError::Device(_))) = result {
            (self.target, self.renderer) = (None, None);
        }
        result
    }

    fn prepare(&mut self, size: UVec2) -> Result<(&Offscreen, &mut Renderer), Error> {
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            unopened => unopened.insert(pollster::block_on(Renderer::new(self.options))?),
        };
        self.target.take_if(|target| target.size() != size);
        let target = match &mut self.target {
            Some(target) => target,
            unmade => unmade.insert(Offscreen::new(renderer, size)?),
        };
        Ok((target, renderer))
    }
}
