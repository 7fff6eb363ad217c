use crate::{ClipDirection, SpriteClip, SpriteSheet};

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
/// An export of only some frames keeps the tags of all, so a tag is cut down to the frames that there are.
pub(super) fn add_clips(sheet: &mut SpriteSheet, tags: Vec<Tag>, file: &str) -> Result<(), String> {
    let (timeline, mut bytes) = (&sheet.timeline.steps, 0);
    for Tag { name, frames: [first, last], direction, passes } in tags {
        if last >= timeline.len() || first > last {
            crate::warning!("{file} lacks some of frames {first} to {last}, which the tag {name:?} is on");
        }
        let Some(steps) = timeline.get(first..=last.min(timeline.len() - 1)).filter(|it| !it.is_empty())
        else {
            continue;
        };
        let events = steps.iter().flat_map(|step| &step.events);
        bytes += size_of_val(steps) + events.map(|event| size_of::<String>() + event.len()).sum::<usize>();
        if bytes > MOST_BYTES {
            return Err("its tags would take more than 64 MiB".into());
        }
        let clip = || SpriteClip { steps: steps.to_vec(), direction, passes: (passes > 0).then_some(passes) };
        sheet.clips.entry(name).or_insert_with(clip);
    }
    Ok(())
}

pub(super) fn check_slice_name(name: &str) -> Result<(), String> {
    if name.len() > LONGEST_NAME { Err("a slice's name is longer than 1,024 bytes".into()) } else { Ok(()) }
}
