//! Opens a `.gltf` or `.glb` file: its JSON, and the files and bytes that the JSON points to.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use gltf::json::Root;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::{Fallible, ModelFault, specular_glossiness};
use crate::{assets::AssetFile, platform::text_file};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 6] = [
    specular_glossiness::EXTENSION,
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const HEADER_BYTES: usize = 12;
/// A double holds every whole number up to this exactly.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

/// The part of the JSON that says whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Requirements {
    asset: AssetInfo,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct AssetInfo {
    version: String,
}

/// Parses the file's JSON, and returns it with the binary chunk if the file has one.
pub(super) fn open<'a>(file: &'a AssetFile) -> Fallible<(Root, Option<&'a [u8]>)> {
    let (text, binary) = if file.bytes().starts_with(b"glTF") {
        let (json, binary) = split(file.bytes())?;
        (text_file::decode(json).map_err(|error| format!("its JSON, {error}"))?, binary)
    } else {
        (file.text().map_err(ModelFault::Named)?, None)
    };

    let damaged = |error: serde_json::Error| match error.is_eof() {
        true => ModelFault::from("it is cut short"),
        false => format!("it is not glTF 2.0: {error}").into(),
    };
    let text = text.trim_end_matches('\0');

    // The version and the extensions are checked first, since they explain why the rest may fail to parse.
    let Requirements { asset, extensions_required } = serde_json::from_str(text).map_err(damaged)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(format!("it is glTF {}, and only 2.0 can be read", asset.version).into());
    } else if let Some(name) = extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        return Err(format!(
            "it requires the extension {name}, which is not supported. Export it without that"
        )
        .into());
    }

    let root = serde_json::from_str(text).or_else(|error| {
        let repaired = serde_json::from_str(text).map(fitted_to_schema).and_then(serde_json::from_value);
        // Only the first error says where in the text it is.
        repaired.map_err(|_| damaged(error))
    })?;
    Ok((root, binary))
}

/// Turns each whole number that is written with a point or an exponent into an integer. The format allows both
/// spellings.
fn respell_whole_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_whole_numbers),
        Value::Object(members) => members.values_mut().for_each(respell_whole_numbers),
        _ => {
            let whole =
                value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT);
            if let Some(whole) = whole {
                *value = (whole as i64).into();
            }
        }
    }
}

/// Rewrites valid glTF that the `gltf` crate's schema refuses. The schema insists on integers, and on two things that
/// the format lets a file leave out: a scene's nodes, and a channel's target node.
fn fitted_to_schema(mut root: Value) -> Value {
    fn items<'a>(value: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        value.get_mut(key)?.as_array_mut()
    }

    respell_whole_numbers(&mut root);
    for scene in items(&mut root, "scenes").into_iter().flatten().filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in
        items(&mut root, "animations").into_iter().flatten().filter_map(|it| items(it, "channels"))
    {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    root
}

/// Returns the JSON chunk of a `.glb` file, and the binary chunk if there is one. The format says to skip chunks of
/// other types.
fn split(bytes: &[u8]) -> Fallible<(&[u8], Option<&[u8]>)> {
    let length = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map_or(HEADER_BYTES, |&it| u32::from_le_bytes(it) as usize);

    let (header, mut rest) = match bytes.get(..length.max(HEADER_BYTES)) {
        None => return Err(format!("it is cut short: it has {} of its {length} bytes", bytes.len()).into()),
        Some(_) if length < HEADER_BYTES => return Err("its header is damaged".into()),
        Some(bytes) => bytes.split_at(HEADER_BYTES),
    };
    if header[4..8] != 2_u32.to_le_bytes() {
        return Err(format!("it is binary glTF version {}, and only 2 can be read", header[4]).into());
    }

    let mut json = None;
    let mut binary = None;
    while let Some(([size, kind], after_header)) = rest.as_chunks().0.first_chunk().zip(rest.get(8..)) {
        let (chunk, after_chunk) = after_header
            .split_at_checked(u32::from_le_bytes(*size) as usize)
            .ok_or("it is damaged: a chunk is longer than the file")?;
        match kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after_chunk;
    }
    Ok((json.ok_or("it is damaged: it has no JSON chunk")?, binary))
}

/// The location of a buffer or an image: in the URI itself, or in another file.
pub(super) enum Uri {
    Embedded(Vec<u8>),
    Path(String),
}

impl Uri {
    pub(super) fn parse(uri: &str) -> Fallible<Self> {
        match uri.strip_prefix("data:").map(|rest| rest.split_once(";base64,")) {
            Some(Some((_, text))) => {
                let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
                Ok(Self::Embedded(bytes.map_err(|error| format!("its data is damaged: {error}"))?))
            }
            Some(None) => Err("its data is not in base64".into()),
            None if uri.contains("://") => {
                Err(format!("{uri} is not a path: keep the file beside the model").into())
            }
            None => Ok(Self::Path(percent_decode_str(uri).decode_utf8_lossy().into())),
        }
    }
}
