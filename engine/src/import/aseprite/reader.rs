//! The little-endian fields that an Aseprite file is made of.

use std::io::Read;

use flate2::read::ZlibDecoder;

const CUT_SHORT: &str = "it is cut short or damaged";

/// A cursor over the bytes that are yet to be read.
#[derive(Clone, Copy)]
pub(super) struct ByteReader<'a>(pub(super) &'a [u8]);

impl<'a> ByteReader<'a> {
    /// Splits off the next `length` bytes.
    pub(super) fn take(&mut self, length: usize) -> Result<Self, String> {
        self.0.split_off(..length).map(Self).ok_or_else(|| CUT_SHORT.into())
    }

    /// Splits off a frame or a chunk, which starts with a length that includes the length's own four bytes.
    pub(super) fn block(&mut self) -> Result<Self, String> {
        let length = self.u32()?.checked_sub(4).ok_or(CUT_SHORT)?;
        self.take(length as usize)
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        Ok(self.take(N)?.0.try_into().expect("so many were taken"))
    }

    pub(super) fn u8(&mut self) -> Result<u8, String> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16, String> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn i16(&mut self) -> Result<i16, String> {
        self.array().map(i16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn i32(&mut self) -> Result<i32, String> {
        self.array().map(i32::from_le_bytes)
    }

    /// Reads the bytes of a string, which starts with its length.
    pub(super) fn text(&mut self) -> Result<&'a [u8], String> {
        let length = self.u16()?;
        Ok(self.take(length.into())?.0)
    }

    pub(super) fn string(&mut self) -> Result<String, String> {
        Ok(String::from_utf8_lossy(self.text()?).into_owned())
    }

    /// Decompresses the remaining bytes with zlib, and returns the first `length` bytes of the result.
    pub(super) fn inflate(self, length: usize) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        match ZlibDecoder::new(self.0).take(length as u64).read_to_end(&mut bytes) {
            Ok(unpacked) if unpacked == length => Ok(bytes),
            _ => Err("its compressed pixels are cut short or damaged".into()),
        }
    }
}
