use std::{fmt, path::PathBuf};

/// Why an asset could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct AssetError {
    /// The file that is at fault.
    pub path: PathBuf,
    /// The line that is wrong, from 1, if one is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// The file that names it, the file that names that one, and so on.
    pub referrers: Vec<PathBuf>,
}

impl AssetError {
    /// With this [`line`](Self::line).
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
