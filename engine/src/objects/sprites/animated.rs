use fanlight_render::{DrawList, Rect, SpriteStyle};

use super::{
    clip::{Playhead, SpriteClip},
    sheet::SpriteSheet,
};
use crate::{
    assets::Asset,
    data::{animation::NoSuchAnimation, reflect::unknown},
    objects::d2::variation::Variation,
    scene::GameObject,
};

/// A tick plays at most this many seconds of a clip.
const LONGEST_ADVANCE: f32 = 60.0;

/// Plays the clips of a sheet at its node's origin.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let texture = Texture::blank(uvec2(64, 16))?;
/// let sheet = SpriteSheet::from_grid(&texture, uvec2(16, 16))
///     .with_clip("walk", SpriteClip::new(0..4, 0.125).with_event(2, "footstep"));
/// let mut hero = AnimatedSprite::new(Asset::new(sheet));
/// hero.play("walk")?;
///
/// hero.update(0.25);
/// assert!(hero.frame() == 2 && hero.events().eq(["footstep"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct AnimatedSprite {
    /// How it shows each frame.
    pub style: SpriteStyle,
    /// Multiplies the pace. At 0 it holds its frame.
    pub speed: f32,
    sheet: Asset<SpriteSheet>,
    /// `None` for the timeline.
    clip: Option<String>,
    playhead: Playhead,
    frame: usize,
    /// The steps that began in the last update.
    begun: Vec<usize>,
}

#[cfg(feature = "aseprite")]
crate::reflect!(
    AnimatedSprite {
        sheet, speed, ..style,
        clip(|this| this.clip.clone(), |this, clip| {
            this.clip = clip;
            this.restart();
            Ok(())
        }),
        playhead, begun,
    },
    blank: {
        static EMPTY: std::sync::LazyLock<Asset<SpriteSheet>> = std::sync::LazyLock::new(|| Asset::new(SpriteSheet::new(Vec::new())));
        Self::new(EMPTY.clone())
    },
    changed: Self::find_frame,
);

impl AnimatedSprite {
    /// Centered, and playing the sheet's whole timeline.
    pub fn new(sheet: Asset<SpriteSheet>) -> Self {
        let (style, playhead, begun) = Default::default();
        let mut sprite = Self { style, speed: 1.0, sheet, clip: None, playhead, frame: 0, begun };
        sprite.restart();
        sprite
    }

    /// With this [`style`](Self::style).
    #[must_use]
    pub fn with_style(self, style: SpriteStyle) -> Self {
        Self { style, ..self }
    }

    /// Starts a clip, unless that is the one it has. So it can be called in every tick.
    ///
    /// # Errors
    /// If the sheet has none of that name. It then goes on as before.
    pub fn play(&mut self, name: &str) -> Result<(), NoSuchAnimation> {
        if !self.sheet.clips.contains_key(name) {
            return Err(NoSuchAnimation(unknown("clip", name, self.sheet.clips.keys())));
        }
        if self.clip() != Some(name) {
            self.clip = Some(name.into());
            self.restart();
        }
        Ok(())
    }

    /// Goes back to the start of its clip.
    pub fn restart(&mut self) {
        self.playhead = Playhead::default();
        self.begun.clear();
        self.find_frame();
    }

    /// Its sheet.
    pub fn sheet(&self) -> &Asset<SpriteSheet> {
        &self.sheet
    }

    /// The name of its clip, unless it is playing the timeline.
    pub fn clip(&self) -> Option<&str> {
        self.clip.as_deref()
    }

    /// The frame that it shows, as an index into the sheet's.
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// Whether a clip that does not loop has shown its last frame for the whole of its time.
    pub fn is_finished(&self) -> bool {
        self.playhead.is_finished
    }

    /// The events of each step that began in its last update, in order, even if that step was too short to
    /// be seen. Whatever reads them once a tick sees each once.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        let clip = clip_of(&self.sheet, self.clip());
        self.begun
            .iter()
            .filter_map(|&step| clip.steps.get(step))
            .flat_map(|step| &step.events)
            .map(String::as_str)
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        if let Some(frame) = self.sheet.frames.get(self.frame) {
            frame.draw(list, variation.offset, &variation.applied_to(self.style));
        }
    }

    fn find_frame(&mut self) {
        let clip = clip_of(&self.sheet, self.clip());
        self.frame = clip.step_after(self.playhead.count).map_or(0, |step| clip.steps[step].frame);
    }
}

/// The timeline stands in for a clip that a reload has taken away.
fn clip_of<'a>(sheet: &'a SpriteSheet, name: Option<&str>) -> &'a SpriteClip {
    name.and_then(|name| sheet.clips.get(name)).unwrap_or(&sheet.timeline)
}

impl GameObject for AnimatedSprite {
    fn update(&mut self, dt: f32) {
        self.sheet.refresh();
        self.begun.clear();
        let seconds = if dt * self.speed > 0.0 { LONGEST_ADVANCE.min(dt * self.speed) } else { 0.0 };
        self.playhead.advance(clip_of(&self.sheet, self.clip.as_deref()), seconds, &mut self.begun);
        self.find_frame();
    }

    fn draw(&self, list: &mut DrawList) {
        self.draw_with(list, &Variation::NONE);
    }

    fn bounds(&self) -> Rect {
        self.sheet.frames.get(self.frame).map_or(Rect::default(), |frame| frame.bounds(&self.style))
    }
}
