//! Tells an Ogg file that is cut short from one whose encoder only left out the end-of-stream flag.
//!
//! symphonia reports both in the same way.

use std::io::{self, Read, Seek, SeekFrom};

/// The capture pattern and the version that start each page.
pub(super) const PAGE_MARK: &[u8] = b"OggS\0";
/// The size of a page's fixed header. Its last byte is the number of segments, and a byte for the length of each
/// follows.
const HEADER_BYTES: usize = 27;
const LONGEST_PAGE: usize = HEADER_BYTES + 255 + 255 * 255;

/// Returns whether the file's last page is incomplete. The file is left at its start.
pub(super) fn ends_inside_a_page(file: &mut (impl Read + Seek)) -> io::Result<bool> {
    let length = file.seek(SeekFrom::End(0))?;
    file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_PAGE as u64)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    file.rewind()?;

    let last_page = tail.windows(PAGE_MARK.len()).rposition(|bytes| bytes == PAGE_MARK);
    Ok(last_page.is_some_and(|start| after_page(&tail[start..]).is_none()))
}

/// Returns the bytes after the page that `bytes` start with, or `None` if the page is incomplete.
fn after_page(bytes: &[u8]) -> Option<&[u8]> {
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>()?;
    let (segments, body) = rest.split_at_checked(header[HEADER_BYTES - 1].into())?;
    body.get(segments.iter().copied().map(usize::from).sum()..)
}
