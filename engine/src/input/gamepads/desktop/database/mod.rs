//! Finds a pad's mapping among the user's own and those of SDL_GameControllerDB.
//!
//! To update the text files here, copy each platform's lines from a newer `gamecontrollerdb.txt`.

use std::{cmp::Reverse, env, fs};

use super::{
    inputs::{Inputs, MICROSOFT},
    mapping::Mapping,
};
use crate::platform::text_file;

/// The platform's name in a mapping, and its part of the database.
const PLATFORM: (&str, &str) = cfg_select! {
    windows => { ("Windows", include_str!("windows.txt")) }
    target_os = "macos" => { ("Mac OS X", include_str!("macos.txt")) }
    _ => { ("Linux", include_str!("linux.txt")) }
};

/// The variable holds mappings. Steam sets it for the games that it starts.
const MAPPINGS_VARIABLE: &str = "SDL_GAMECONTROLLERCONFIG";
/// The variable holds the path of a file of mappings.
const FILE_VARIABLE: &str = "SDL_GAMECONTROLLERCONFIG_FILE";

pub(super) struct Database {
    /// A mapping on each line. Later lines win.
    users_own: String,
}

/// The parts of SDL's identifier for a kind of pad.
#[derive(Clone, Copy, PartialEq)]
struct Guid {
    /// The bus, the vendor, the product and the driver. SDL's checksum of the pad's name is left out.
    model: [u8; 16],
    firmware: u16,
}

impl Guid {
    fn new(mut bytes: [u8; 16]) -> Self {
        let firmware = u16::from_le_bytes([bytes[12], bytes[13]]);
        bytes[2..4].fill(0);
        bytes[12..14].fill(0);
        Self { model: bytes, firmware }
    }
}

impl Database {
    pub(super) fn with_users_mappings() -> Self {
        let from_file = env::var_os(FILE_VARIABLE).filter(|path| !path.is_empty()).and_then(|path| {
            let bytes = fs::read(&path).map_err(|cause| cause.to_string());
            let text = bytes.and_then(|bytes| text_file::decode(&bytes).map_err(|cause| cause.to_string()));
            text.inspect_err(|cause| {
                crate::base::warning!("cannot read the gamepad mappings in {}: {cause}", path.display())
            })
            .ok()
        });
        let users_own =
            [from_file, env::var(MAPPINGS_VARIABLE).ok()].map(Option::unwrap_or_default).join("\n");

        // The published database has comments, and a line for the pads that SDL reads through XInput.
        let is_entry =
            |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("xinput,");
        for line in
            users_own.lines().map(str::trim).filter(is_entry).filter(|line| is_for_this_platform(line))
        {
            if split_line(line).is_none() {
                crate::base::warning!(
                    "a gamepad mapping is left out, since it does not start with a GUID and a name: {line:.40}"
                );
            }
        }
        Self { users_own }
    }

    /// Returns the user's own mapping for the pad's model, or else the built-in mapping.
    pub(super) fn mapping(&self, guid: [u8; 16], inputs: &Inputs) -> Option<Mapping> {
        [&self.users_own, PLATFORM.1]
            .into_iter()
            .find_map(|lines| best_mapping(lines, Guid::new(guid), inputs))
    }
}

/// Returns the mapping for exactly this pad, or else the mapping for the model's nearest firmware that fits the pad.
fn best_mapping(lines: &str, own: Guid, inputs: &Inputs) -> Option<Mapping> {
    let of_model = lines.lines().rev().filter_map(|line| {
        let (guid, entries) = split_line(line.trim())?;
        (guid.model == own.model && is_for_this_platform(line)).then_some((guid, entries))
    });
    let fitting = of_model
        .map(|(guid, entries)| (guid.firmware.abs_diff(own.firmware), Mapping::parse(entries, inputs)))
        .filter(|(distance, mapping)| *distance == 0 || mapping.missing_inputs == 0);

    // An Xbox model has a layout for each of its drivers, all of which call the inputs by their right names.
    let usual = if inputs.vendor == Some(MICROSOFT) { Mapping::usual(inputs) } else { Mapping::default() };
    let rank = |(distance, mapping): &(u16, Mapping)| {
        (*distance != 0, Reverse(mapping.agreement(&usual)), *distance)
    };
    fitting.min_by_key(rank).map(|(_, mapping)| mapping)
}

/// The identifier that a line starts with, and the entries after the pad's name.
fn split_line(line: &str) -> Option<(Guid, &str)> {
    let (digits, rest) = line.split_once(',').filter(|(digits, _)| digits.len() == 32)?;
    let guid = Guid::new(u128::from_str_radix(digits, 16).ok()?.to_be_bytes());
    Some((guid, rest.split_once(',')?.1))
}

fn is_for_this_platform(line: &str) -> bool {
    line.split(',').filter_map(|entry| entry.trim().strip_prefix("platform:")).all(|name| name == PLATFORM.0)
}
