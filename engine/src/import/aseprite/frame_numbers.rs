//! Works out which of a sprite's frames an export holds.
//!
//! Tags, slices and cels keep the sprite's own frame numbers, even when frames are left out. Only the frames' names
//! tell which are left: `{frame}` counts the frames that were chosen, empty ones included, and `{tagframe}` counts
//! within a tag.

use std::collections::BTreeMap;

const ADVICE: &str =
    "Export every frame, with Ignore Empty off, or set the item filename to `{title} #{tag} {tagframe}`";

/// A tag's name, and its first and last frames.
pub(super) type TagSpan<'a> = (&'a str, [usize; 2]);

/// A map from each of the sprite's frame numbers that the sheet has to that frame's index in the sheet.
pub(super) struct FrameNumbers(BTreeMap<usize, usize>);

/// Frames whose names differ only in a number.
struct Series {
    /// The name without its number.
    pattern: String,
    /// Each frame's number, with its index in the sheet.
    frames: BTreeMap<usize, usize>,
}

impl FrameNumbers {
    /// Returns the numbers for a sheet that has all `count` frames, in order.
    pub(super) fn complete(count: usize) -> Self {
        Self((0..count).map(|index| (index, index)).collect())
    }

    /// Infers the numbers from the frames' names. Fails if frames are missing, and the names do not tell which.
    pub(super) fn from_names(names: &[&str], tags: &[TagSpan]) -> Result<Self, String> {
        let Some(last_tagged) = tags.iter().map(|(_, [_, last])| *last).max() else {
            return Ok(Self::complete(names.len()));
        };
        let has_enough = names.len() > last_tagged;

        let by_name = match series(names).as_deref() {
            Some([only]) => only.alone(tags, last_tagged),
            // With Split Layers, each layer is a series, and the tags go to the first.
            Some([first, ..])
                if first.frames.len() > 1 && first.last() >= last_tagged && !first.pattern.contains('#') =>
            {
                first.alone(tags, last_tagged)
            }
            Some(all) => by_tag(all, tags).filter(|numbers| {
                // A digit at the end of a tag's name runs into the frame's number, and that series then has no tag.
                let has_every_tag =
                    tags.iter().all(|&(_, [first, last])| numbers.indices(first, last).next().is_some());
                has_every_tag || !has_enough || all.iter().all(|series| series.tag(tags).is_some())
            }),
            _ => None,
        };

        by_name.or_else(|| has_enough.then(|| Self::complete(names.len()))).ok_or_else(|| {
            format!(
                "its tags reach frame {last_tagged}, but it has {} frames, whose names do not tell which those are. {ADVICE}",
                names.len()
            )
        })
    }

    /// Returns the sheet's index for each frame numbered `first` to `last` that the sheet has.
    pub(super) fn indices(&self, first: usize, last: usize) -> impl Iterator<Item = usize> {
        self.0.range(first..).take_while(move |&(&number, _)| number <= last).map(|(_, &index)| index)
    }

    /// Adds each frame of `series`, with `shift` added to its number.
    fn add(&mut self, series: &Series, shift: isize) {
        for (&number, &index) in &series.frames {
            self.0.entry(number.saturating_add_signed(shift)).or_insert(index);
        }
    }
}

impl Series {
    fn first(&self) -> usize {
        self.frames.first_key_value().map_or(0, |(&number, _)| number)
    }

    fn last(&self) -> usize {
        self.frames.last_key_value().map_or(0, |(&number, _)| number)
    }

    /// Returns the span of the tag with the longest name in the pattern. A name after `#`, where Aseprite puts it, wins
    /// over one in the sprite's title.
    fn tag(&self, tags: &[TagSpan]) -> Option<[usize; 2]> {
        let named = tags.iter().filter(|(name, _)| !name.is_empty() && self.pattern.contains(name));
        let best =
            named.rev().max_by_key(|(name, _)| (self.pattern.contains(&format!("#{name}")), name.len()));
        best.map(|(_, span)| *span)
    }

    /// Whether the numbers are in the form that Aseprite gives them by default, which counts from 0.
    fn has_default_name(&self) -> bool {
        self.pattern.ends_with(" .aseprite") || self.pattern.ends_with(" .ase")
    }

    /// Returns what to add to the series' numbers if it holds the frames of the tag on `first..=last`, or `None` if it
    /// cannot hold them.
    fn shift_into(&self, [first, last]: [usize; 2]) -> Option<isize> {
        let length = last.checked_sub(first)?.saturating_add(1);
        let first_signed = isize::try_from(first).ok()?;

        if self.last() < length {
            // The numbers count from 0 within the tag.
            Some(first_signed)
        } else if self.first() == 1 && self.last() == length && !self.has_default_name() {
            // The numbers count from 1 within the tag.
            Some(first_signed - 1)
        } else {
            // The numbers can only be the sprite's own.
            (self.first() >= first && self.last() <= last).then_some(0)
        }
    }

    /// Returns the numbers for an export that has only this series, or `None` if they are ambiguous.
    fn alone(&self, tags: &[TagSpan], last_tagged: usize) -> Option<FrameNumbers> {
        let has_gaps = self.frames.len() <= self.last() - self.first();
        let counts_from_one = self.first() == 1 && !has_gaps && !self.has_default_name();
        let is_from_zero = self.first() == 0 || counts_from_one;

        // A default name with no `#` has only the sprite's title.
        let may_name_a_tag = self.pattern.contains('#') || !self.has_default_name();
        let named_shift = self.tag(tags).filter(|_| may_name_a_tag).and_then(|tag| self.shift_into(tag));
        let length = |[first, last]: [usize; 2]| last.saturating_sub(first).saturating_add(1);

        let shift = if self.last() - usize::from(counts_from_one) >= last_tagged {
            // The series reaches the last tagged frame, so it is the whole sprite.
            -isize::from(counts_from_one)
        } else if let Some(shift) = named_shift {
            // The series is the tag that it is named after.
            shift
        } else if let [(_, only)] = *tags
            && self.frames.len() == length(only)
        {
            // The series is as long as the only tag.
            self.shift_into(only)?
        } else if (has_gaps || !is_from_zero) && self.fits_no_later_tag(tags) {
            // Ignore Empty has left out the last frames too.
            0
        } else {
            return None;
        };

        let mut numbers = FrameNumbers(BTreeMap::new());
        numbers.add(self, shift);
        Some(numbers)
    }

    /// Whether the series is too long for every tag that starts after frame 0. An export of one tag counts from 0
    /// again, so the series could otherwise be such a tag.
    fn fits_no_later_tag(&self, tags: &[TagSpan]) -> bool {
        tags.iter().all(|&(_, [first, last])| first == 0 || last.saturating_sub(first) < self.last())
    }
}

/// Returns the numbers for an export with a series for each tag, or `None` if the names are not of that kind.
fn by_tag(all: &[Series], tags: &[TagSpan]) -> Option<FrameNumbers> {
    let tagged = Vec::from_iter(all.iter().filter_map(|series| Some((series, series.tag(tags)?))));
    let (_, first_tag) = tagged.first()?;

    // A title or a layer may have a tag's name, which then is in every series.
    if tagged.len() > 1 && tagged.iter().all(|(_, tag)| tag == first_tag) {
        return None;
    }

    // With `{frame}` and no Split Tags, numbers run on from one tag to the next.
    let is_within =
        |(series, [first, last]): &(&Series, [usize; 2])| series.first() >= *first && series.last() <= *last;
    let is_running_on = tagged.iter().all(is_within);

    let mut numbers = FrameNumbers(BTreeMap::new());
    for &(series, tag) in &tagged {
        numbers.add(series, if is_running_on { 0 } else { series.shift_into(tag)? });
    }
    Some(numbers)
}

/// Groups the names into series, in the order of their first frames. Returns `None` if a name has no number, or two
/// names are the same.
fn series(names: &[&str]) -> Option<Vec<Series>> {
    let mut all = Vec::<Series>::new();
    let mut places = BTreeMap::new();

    for (index, name) in names.iter().enumerate() {
        let (pattern, number) = split_number(name)?;
        let place = *places.entry(pattern.clone()).or_insert(all.len());
        if place == all.len() {
            all.push(Series { pattern, frames: BTreeMap::new() });
        }
        if all[place].frames.insert(number, index).is_some() {
            return None;
        }
    }
    Some(all)
}

/// Returns `name` without its last number, and that number.
pub(super) fn split_number(name: &str) -> Option<(String, usize)> {
    let (head, after) = name.split_at(name.rfind(|it: char| it.is_ascii_digit())? + 1);
    let before = head.trim_end_matches(|it: char| it.is_ascii_digit());
    Some(([before, after].concat(), head[before.len()..].parse().ok()?))
}
