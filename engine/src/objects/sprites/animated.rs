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

/// The most seconds of a clip that one tick plays.
const LONGEST_ADVANCE: f32 = 60.0;

/// A sprite at its node's origin that plays the clips of a [`SpriteSheet`].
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
#[cfg_attr(all(feature = "saves", feature = "aseprite"), derive(serde::Serialize, serde::Deserialize))]
pub struct AnimatedSprite {
    /// The size, origin, tint and other settings that each frame is drawn with. The style's `source` is not used.
    pub style: SpriteStyle,
    /// A factor on the playback speed. The default is 1, and 0 holds the current frame.
    pub speed: f32,
    sheet: Asset<SpriteSheet>,
    /// The name of the current clip, or `None` for the sheet's timeline.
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
    /// Creates a sprite that is centered on its node and plays the sheet's whole [timeline](SpriteSheet::timeline).
    pub fn new(sheet: Asset<SpriteSheet>) -> Self {
        let mut sprite = Self {
            style: SpriteStyle::default(),
            speed: 1.0,
            sheet,
            clip: None,
            playhead: Playhead::default(),
            frame: 0,
            begun: Vec::new(),
        };
        sprite.restart();
        sprite
    }

    /// Returns the sprite with this [`style`](Self::style).
    #[must_use]
    pub fn with_style(self, style: SpriteStyle) -> Self {
        Self { style, ..self }
    }

    /// Starts the clip called `name`, unless that is already the current clip. It is therefore safe to call in every
    /// tick.
    ///
    /// # Errors
    /// Fails if the sheet has no clip of that name. The sprite then keeps playing its current clip.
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

    /// Rewinds the current clip to its start.
    pub fn restart(&mut self) {
        self.playhead = Playhead::default();
        self.begun.clear();
        self.find_frame();
    }

    /// Returns the sheet that holds the sprite's frames and clips.
    pub fn sheet(&self) -> &Asset<SpriteSheet> {
        &self.sheet
    }

    /// Returns the name of the current clip, or `None` if the sprite is playing the sheet's timeline.
    pub fn clip(&self) -> Option<&str> {
        self.clip.as_deref()
    }

    /// Returns the index of the current frame in the sheet's [`frames`](SpriteSheet::frames).
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// Whether a clip that does not loop has shown its last frame for the whole of its time.
    pub fn is_finished(&self) -> bool {
        self.playhead.is_finished
    }

    /// Returns the events of each clip step that began in the last update, in order, even if a step was too short to be
    /// seen. Code that calls this once per tick sees each event once.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        let clip = clip_of(&self.sheet, self.clip());
        self.begun
            .iter()
            .filter_map(|&step| clip.steps.get(step))
            .flat_map(|step| &step.events)
            .map(String::as_str)
    }

    /// Draws the sprite with changes for one view. Call this from the `draw` of an object that holds the sprite.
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

/// Returns the clip called `name`. With no name, or if a reload has removed the clip, returns the timeline.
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
