//! The command line. The doc comments of the fields are the text of `--help`.

use std::path::PathBuf;

use clap::Parser;
use fanlight::prelude::*;

/// Shows a scene file, an image, an Aseprite file, a sprite sheet in JSON, a Tiled map, tileset or world, a glTF model, a font or a WGSL shader.
///
/// Drag or use the arrow keys to pan or to go round a model, and the wheel or + and - to zoom. Home starts over. Tab plays the next clip.
#[derive(Parser)]
pub(crate) struct Flags {
    /// The file to open
    pub(crate) file: PathBuf,
    /// How many panes to show it in
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=16))]
    pub(crate) views: u8,
    /// Write it to a PNG file on a transparent ground, and open no window; a model takes --size, and the rest their own
    #[arg(long, value_name = "OUT.png")]
    pub(crate) export: Option<PathBuf>,
    /// Write it as a scene file, and open no window
    #[arg(long, value_name = "OUT.ron", conflicts_with = "export")]
    pub(crate) save: Option<PathBuf>,
    /// The frame of a sprite to export, from 0
    #[arg(long, value_name = "N", requires = "export")]
    pub(crate) frame: Option<usize>,
    #[command(flatten)]
    pub(crate) model: ModelFlags,
    #[command(flatten)]
    pub(crate) options: Options,
}

/// The flags that choose the angle from which a model is seen, and its animation.
#[derive(Clone, clap::Args)]
pub(crate) struct ModelFlags {
    /// Look at a model from this many degrees to the right of its front
    #[arg(long, value_name = "DEGREES", default_value = "30", allow_negative_numbers = true, value_parser = finite)]
    pub(crate) yaw: f32,
    /// And from this many degrees above
    #[arg(long, value_name = "DEGREES", default_value = "20", allow_negative_numbers = true, value_parser = finite)]
    pub(crate) pitch: f32,
    /// The animation of a model to play (default: the first by name, and every other that moves something else)
    #[arg(long, value_name = "NAME")]
    pub(crate) clip: Option<String>,
    /// How many seconds into that to start, or to export
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = finite)]
    pub(crate) time: f32,
}

/// Parses a number, and refuses infinity and NaN.
fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("it must be a number")
}
