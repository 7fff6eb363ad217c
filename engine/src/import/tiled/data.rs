//! Decodes the tile numbers in a layer's cells, in each encoding and compression that Tiled writes.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT};
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use crate::assets::AssetError;

/// Returns the tile numbers in `block`, which is `data` or one of its chunks. Fails unless there are exactly `count`.
pub(super) fn numbers(data: Element, block: Element, count: usize) -> Result<Vec<u32>, AssetError> {
    // One number more than `count` is read, which is enough to detect a surplus without decoding all of it.
    let numbers: Vec<u32> = match data.text("encoding") {
        None => block
            .all("tile")
            .map(|tile| Ok(tile.whole("gid")?.unwrap_or(0)))
            .collect::<Result<_, AssetError>>()?,
        Some("csv") => {
            let text = block.content();
            let number = |word: &str| {
                // A script that writes JSON may give whole numbers a point.
                word.trim_end_matches(".0")
                    .parse()
                    .map_err(|_| block.error(format!("{word:.20} is not the number of a tile")))
            };
            let words =
                text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty());
            words.take(count + 1).map(number).collect::<Result<_, _>>()?
        }
        Some("base64") => {
            let bytes =
                unpack(&base64(block)?, data.text("compression").unwrap_or_default(), 4 * (count + 1));
            bytes
                .map_err(|cause| block.error(cause))?
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect()
        }
        Some(other) => return Err(data.error(format!("the encoding {other:?} is not supported"))),
    };

    match numbers.len() {
        found if found > count => Err(block.error(format!("the layer has more than its {count} cells"))),
        found if found < count => {
            Err(block.error(format!("the layer has only {found} of its {count} cells")))
        }
        _ => Ok(numbers),
    }
}

/// Decodes the content of `element` from base64, ignoring whitespace.
pub(super) fn base64(element: Element) -> Result<Vec<u8>, AssetError> {
    let mut text = element.content().into_owned();
    text.retain(|character| !character.is_whitespace());
    STANDARD_PAD_INDIFFERENT
        .decode(text)
        .map_err(|cause| element.error(format!("its base64 is damaged ({cause})")))
}

/// Decompresses `packed`, and stops after `most` bytes.
fn unpack(packed: &[u8], compression: &str, most: usize) -> Result<Vec<u8>, String> {
    let damaged =
        |cause: &dyn std::fmt::Display| format!("its {compression} data is cut short or damaged ({cause})");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(MultiGzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|cause| damaged(&cause))?),
        other => return Err(format!("the compression {other:?} is not supported")),
    };

    let mut bytes = Vec::new();
    reader.take(most as u64).read_to_end(&mut bytes).map_err(|cause| damaged(&cause))?;
    Ok(bytes)
}
