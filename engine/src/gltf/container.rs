//! The JSON of a model, and the files and bytes that it points to.

use std::borrow::Cow;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use gltf::{Glb, json::Root};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::{Fallible, Fault};
use crate::{AssetFile, text_file};

/// Those that a file can require.
const EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const HEADER_BYTES: usize = 12;

/// What says whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Needs {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

/// With the binary chunk, if it has one.
pub(super) fn open<'a>(file: &'a AssetFile) -> Fallible<(Root, Option<Cow<'a, [u8]>>)> {
    let (text, binary) = if file.bytes().starts_with(b"glTF") {
        let Glb { json, bin, .. } = split(file.bytes())?;
        (text_file::decode(&json), bin)
    } else {
        (file.text().map_err(Fault::Named)?, None)
    };
    let damaged = |error: serde_json::Error| match error.is_eof() {
        true => Fault::from("it is cut short"),
        false => format!("it is not glTF 2.0: {error}").into(),
    };
    let text = text.trim_end_matches('\0');
    let Needs { asset, extensions_required } = serde_json::from_str(text).map_err(damaged)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(format!("it is glTF {}, and only 2.0 can be read", asset.version).into());
    } else if let Some(name) = extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        return Err(format!(
            "it requires the extension {name}, which is not supported. Export it without that"
        )
        .into());
    }
    let root = serde_json::from_str(text).or_else(|error| {
        let mended = serde_json::from_str(text).map(mended).and_then(serde_json::from_value);
        // Only the first error says where in the text it is.
        mended.map_err(|_| damaged(error))
    })?;
    Ok((root, binary))
}

/// The schema insists on two things that the format lets a file leave out: a scene's nodes, and a channel's.
fn mended(mut root: Value) -> Value {
    fn items<'a>(value: &'a mut Value, key: &str) -> Option<&'a mut Vec<Value>> {
        value.get_mut(key)?.as_array_mut()
    }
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

fn split(bytes: &[u8]) -> Fallible<Glb<'_>> {
    let length = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map_or(HEADER_BYTES, |&it| u32::from_le_bytes(it) as usize);
    match bytes.get(..length.max(HEADER_BYTES)) {
        None => Err(format!("it is cut short: it has {} of its {length} bytes", bytes.len()).into()),
        Some(_) if length < HEADER_BYTES => Err("its header is damaged".into()),
        Some(bytes) => Glb::from_slice(bytes).map_err(|error| format!("it is damaged: {error}").into()),
    }
}

/// Where a buffer or an image is.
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
