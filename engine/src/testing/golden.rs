//! Compares frames with golden images.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use fanlight_render::{Color, Image, ImageError};

/// The environment variable that, when set to `1`, makes checks write ("bless") golden images in place of failing.
pub const BLESS_VARIABLE: &str = "FANLIGHT_BLESS";

/// A golden image: a PNG file that a frame must look like.
///
/// When a frame does not match, `NAME.actual.png` and `NAME.diff.png` are written beside the file. The diff shows the
/// pixels that differ in red. The next check that passes removes both.
///
/// ```no_run
/// # use fanlight::testing::{Golden, Headless};
/// # let mut test = Headless::default();
/// Golden::new("tests/golden/title.png").assert(&test.screenshot()?);
/// # Ok::<(), fanlight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Golden {
    path: PathBuf,
    /// The largest difference in a channel, out of 255, at which two pixels count as equal.
    levels: u8,
    /// The fraction of the pixels that may differ.
    share: f64,
    bless: bool,
}

/// The reason why a frame fails the comparison with its golden image.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GoldenError {
    /// The frame looks different, or there is nothing to compare it with.
    #[error(
        "the frame does not match {}: {reason}. Look at {}; if it is right, run again with {BLESS_VARIABLE}=1",
        golden.display(),
        actual.display()
    )]
    Mismatch {
        /// The path of the golden image.
        golden: PathBuf,
        /// The path that the frame was written to.
        actual: PathBuf,
        /// How the two images differ, or why the golden image could not be read.
        reason: String,
    },
    /// An image could not be written.
    #[error(transparent)]
    Image(#[from] ImageError),
}

impl Golden {
    /// Refers to the golden image at `path`, with the default tolerance: each channel may be 3 levels of 255 off, for
    /// different drivers' rounding, and one pixel in 100,000 may be further off.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let bless = env::var_os(BLESS_VARIABLE).is_some_and(|value| value == "1");
        Self { path: path.into(), levels: 3, share: 0.00001, bless }
    }

    /// Sets the tolerance: `share` of the pixels, from 0 to 1, may have a channel more than `levels` of 255 off.
    #[must_use]
    pub fn with_tolerance(self, levels: u8, share: f64) -> Self {
        Self { levels, share, ..self }
    }

    /// Protects the file from being overwritten under [`BLESS_VARIABLE`], for a picture that another program made.
    #[must_use]
    pub fn never_blessed(self) -> Self {
        Self { bless: false, ..self }
    }

    /// Asserts that `frame` matches the golden image.
    ///
    /// # Panics
    /// If [`check`](Self::check) fails.
    #[track_caller]
    pub fn assert(&self, frame: &Image) {
        if let Err(error) = self.check(frame) {
            panic!("{error}");
        }
    }

    /// Compares `frame` with the golden image. If [`BLESS_VARIABLE`] is `1`, a frame that would fail becomes the golden
    /// image.
    ///
    /// # Errors
    /// If the frame differs by more than the tolerance, the golden image cannot be read, or an image cannot be written.
    pub fn check(&self, frame: &Image) -> Result<(), GoldenError> {
        let [actual, diff] = ["actual.png", "diff.png"].map(|extension| self.path.with_extension(extension));
        for leftover in [&actual, &diff] {
            // Usually there is none.
            let _ = fs::remove_file(leftover);
        }

        let golden = Image::load(&self.path);
        let reason = match &golden {
            Err(error) => error.to_string(),
            Ok(golden) if golden.size() != frame.size() => format!("it is {frame:?}, not {golden:?}"),
            Ok(golden) => {
                let count = differing_pixels(golden, frame, self.levels);
                let allowed = (self.share * frame.pixels().len() as f64) as usize;
                if count <= allowed {
                    return Ok(());
                }

                if !self.bless {
                    difference(golden, frame, self.levels)?.save_png(&diff)?;
                }
                format!("{count} pixels differ, and {allowed} may (see {})", diff.display())
            }
        };

        if self.bless {
            return Ok(save(frame, &self.path)?);
        }

        save(frame, &actual)?;
        Err(GoldenError::Mismatch { golden: self.path.clone(), actual, reason })
    }
}

/// Counts the pixels that have a channel more than `levels` of 255 apart in the two images.
///
/// # Panics
/// If the images' sizes differ.
#[track_caller]
pub fn differing_pixels(a: &Image, b: &Image, levels: u8) -> usize {
    assert_eq!(a.size(), b.size(), "the images differ in size");
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| differ(**a, **b, levels)).count()
}

/// Whether two pixels differ. They are compared premultiplied, since the color of a nearly transparent pixel is mostly
/// rounding error.
fn differ(a: Color, b: Color, levels: u8) -> bool {
    a.premultiplied().into_iter().zip(b.premultiplied()).any(|(a, b)| a.abs_diff(b) > levels)
}

/// Returns the golden image in dim gray, with the pixels that differ in red.
fn difference(golden: &Image, frame: &Image, levels: u8) -> Result<Image, ImageError> {
    Image::from_fn(golden.size(), |x, y| {
        let [r, g, b, _] = golden.pixel(x, y).premultiplied();
        let dim = r.max(g).max(b) / 3;
        if differ(golden.pixel(x, y), frame.pixel(x, y), levels) {
            Color::RED
        } else {
            Color::rgb(dim, dim, dim)
        }
    })
}

fn save(image: &Image, path: &Path) -> Result<(), ImageError> {
    // If this fails, so does writing, with the better message.
    let _ = path.parent().map(fs::create_dir_all);
    image.save_png(path)
}

#[cfg(test)]
mod tests {
    use fanlight_render::glam::uvec2;

    use super::*;

    fn frame(spot: Color) -> Image {
        Image::from_fn(uvec2(4, 4), |x, y| if (x, y) == (1, 2) { spot } else { Color::GRAY }).unwrap()
    }

    #[test]
    fn a_missing_image_fails_until_blessed_and_a_mismatch_leaves_evidence() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join("new").join(name);
        let golden = Golden::new(path("spot.png")).never_blessed();
        assert!(golden.check(&frame(Color::BLUE)).unwrap_err().to_string().contains(BLESS_VARIABLE));
        Golden { bless: true, ..golden.clone() }.check(&frame(Color::BLUE)).unwrap();

        assert!(golden.check(&frame(Color::GREEN)).unwrap_err().to_string().contains("1 pixels differ"));
        assert_eq!(Image::load(path("spot.actual.png")).unwrap(), frame(Color::GREEN));
        let diff = Image::load(path("spot.diff.png")).unwrap();
        assert_eq!((diff.pixel(1, 2), diff.pixel(0, 0)), (Color::RED, Color::rgb(42, 42, 42)));

        golden.check(&frame(Color::rgb(3, 0, 252))).unwrap();
        assert!(!path("spot.actual.png").exists() && !path("spot.diff.png").exists());
        assert!(golden.check(&frame(Color::rgb(4, 0, 255))).is_err());
    }
}
