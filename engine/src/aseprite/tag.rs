use crate::{Direction, SpriteClip, SpriteSheet};

const MOST_TAGS: usize = 1000;

/// A named run of frames.
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) frames: [usize; 2],
    pub(super) direction: Direction,
    /// Zero loops.
    pub(super) passes: u32,
}

impl Tag {
    /// Makes it a clip of `sheet`, whose timeline is complete. As in Aseprite, a name means the first that has it.
    pub(super) fn add_to(self, sheet: &mut SpriteSheet) -> Result<(), String> {
        let (Self { name, frames: [first, last], direction, passes }, count) = (self, sheet.frames.len());
        let steps = sheet.timeline.steps.get(first..=last).filter(|steps| !steps.is_empty());
        let steps = steps.ok_or(format!(
            "the tag {name:?} runs from frame {first} to {last}, but there are {count} frames"
        ))?;
        if sheet.clips.len() >= MOST_TAGS {
            return Err("it has more than 1,000 tags".into());
        }
        let clip = || SpriteClip { steps: steps.to_vec(), direction, passes: (passes > 0).then_some(passes) };
        sheet.clips.entry(name).or_insert_with(clip);
        Ok(())
    }
}
