//! Finds where the tags at the end of an MP3 or FLAC file start. symphonia would read them as part of the last packet.

use std::io::{self, Read, Seek, SeekFrom};

const ID3V1_BYTES: usize = 128;
/// An APE tag ends in a footer of this size, and may start with a header of the same size.
const APE_FOOTER_BYTES: usize = 32;

/// Returns the file's length without an ID3v1 tag and an APE tag. The file is left at its start.
pub(super) fn length_before_tags(file: &mut (impl Read + Seek)) -> io::Result<u64> {
    let mut length = file.seek(SeekFrom::End(0))?;
    if bytes_before::<ID3V1_BYTES>(file, length)?.is_some_and(|tag| tag.starts_with(b"TAG")) {
        length -= ID3V1_BYTES as u64;
    }

    if let Some(footer) =
        bytes_before::<APE_FOOTER_BYTES>(file, length)?.filter(|it| it.starts_with(b"APETAGEX"))
    {
        let [.., size, _count, flags, _, _] = footer.as_chunks().0 else {
            unreachable!("a footer has eight words")
        };

        // The stated size leaves out the header, and the top flag says whether there is one.
        let header_bytes = if u32::from_le_bytes(*flags) >> 31 == 1 { APE_FOOTER_BYTES as u64 } else { 0 };
        length = length.saturating_sub(u64::from(u32::from_le_bytes(*size)) + header_bytes);
    }

    file.rewind()?;
    Ok(length)
}

/// Reads the `COUNT` bytes before offset `end`, or returns `None` if there are fewer.
fn bytes_before<const COUNT: usize>(
    file: &mut (impl Read + Seek),
    end: u64,
) -> io::Result<Option<[u8; COUNT]>> {
    let Some(start) = end.checked_sub(COUNT as u64) else { return Ok(None) };
    let mut bytes = [0; COUNT];
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes)?;
    Ok(Some(bytes))
}
