//! The error from loading an asset.

use std::{fmt, path::PathBuf};

/// The reason that an asset could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct AssetError {
    /// The path of the file that is at fault.
    pub path: PathBuf,
    /// The number of the faulty line, from 1, if the error is in one line.
    pub line: Option<usize>,
    /// A description of what is wrong.
    pub cause: String,
    /// The chain of files that led to the faulty file: the file that names it, the file that names that one, and so on.
    pub referrers: Vec<PathBuf>,
}

impl AssetError {
    /// Returns the error with this [`line`](Self::line) number, counted from 1.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot load {}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ", line {line}"))?;
        self.referrers.iter().try_for_each(|referrer| write!(f, ", named by {}", referrer.display()))?;
        write!(f, ": {}", self.cause)
    }
}
