//! Turns Aseprite's tags into clips, for both the binary format and the JSON export.

use super::frame_numbers::FrameNumbers;
use crate::{
    base::warning,
    objects::sprites::{ClipDirection, ClipStep, SpriteClip, SpriteSheet},
};

/// The limit on the memory for steps and their events, in a timeline or in all the clips together.
pub(super) const MOST_BYTES: usize = 1 << 26;
/// The limit on the length of a slice's name, in bytes. Each of the slice's keys holds a copy of the name.
const LONGEST_NAME: usize = 1024;

/// A named run of frames.
pub(super) struct Tag {
    pub(super) name: String,
    /// The numbers of the first and the last frame.
    pub(super) frames: [usize; 2],
    pub(super) direction: ClipDirection,
    /// How many times the frames are played. Zero means that they loop.
    pub(super) passes: u32,
}

/// Adds a clip for each tag to `sheet`, whose timeline must be complete. As in Aseprite, the first tag with a given
/// name wins.
///
/// `numbers` has the sprite's own number for each frame of the sheet. An export may lack some of a tag's frames.
pub(super) fn add_clips(
    sheet: &mut SpriteSheet,
    tags: Vec<Tag>,
    numbers: &FrameNumbers,
    file: &str,
) -> Result<(), String> {
    let mut bytes = 0;
    for Tag { name, frames: [first, last], direction, passes } in tags {
        let steps = Vec::from_iter(numbers.indices(first, last).map(|index| &sheet.timeline.steps[index]));
        if steps.is_empty() {
            warning!("{file} has none of frames {first} to {last}, which the tag {name:?} is on");
            continue;
        }

        let events = steps.iter().flat_map(|step| &step.events);
        bytes += steps.len() * size_of::<ClipStep>()
            + events.map(|event| size_of::<String>() + event.len()).sum::<usize>();
        if bytes > MOST_BYTES {
            return Err("its tags would take more than 64 MiB".into());
        }

        let clip = || SpriteClip {
            steps: steps.into_iter().cloned().collect(),
            direction,
            passes: (passes > 0).then_some(passes),
        };
        sheet.clips.entry(name).or_insert_with(clip);
    }
    Ok(())
}

pub(super) fn check_slice_name(name: &str) -> Result<(), String> {
    if name.len() > LONGEST_NAME { Err("a slice's name is longer than 1,024 bytes".into()) } else { Ok(()) }
}
