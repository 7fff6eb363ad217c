use super::frame_numbers::FrameNumbers;
use crate::objects::sprites::{ClipDirection, ClipStep, SpriteClip, SpriteSheet};

/// Of steps and their events, in a timeline or in all the clips together.
pub(super) const MOST_BYTES: usize = 1 << 26;
/// Of a slice, whose keys each repeat it.
const LONGEST_NAME: usize = 1024;

/// A named run of frames.
pub(super) struct Tag {
    pub(super) name: String,
    pub(super) frames: [usize; 2],
    pub(super) direction: ClipDirection,
    /// Zero loops.
    pub(super) passes: u32,
}

/// Makes each tag a clip of `sheet`, whose timeline is complete. As in Aseprite, a name means the first that has it.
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
            crate::base::warning!(
                "{file} has none of frames {first} to {last}, which the tag {name:?} is on"
            );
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
