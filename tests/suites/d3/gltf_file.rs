//! Writes glTF files for the tests to read.

use base64::{Engine, prelude::BASE64_STANDARD};
use fanlight::{d3::*, prelude::*, testing::Headless3d};
use serde_json::{Value, json};

use crate::{content::Folder, support::noise};

#[derive(Clone)]
pub(crate) struct File {
    pub(crate) json: Value,
    pub(crate) bytes: Vec<u8>,
}

impl File {
    /// One node, with a square from -1 to 1 that faces along z.
    pub(crate) fn square() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "square"}]});
        let mut file = Self { json, bytes: Vec::new() };
        let positions =
            file.floats("VEC3", &[-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
        let indices = file.accessor("SCALAR", 5121, 6, &[0, 1, 2, 2, 1, 3]);
        let uvs = file.floats("VEC2", &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        file.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices, "material": 0}]}]);
        file.json["materials"] = json!([{"extensions": {"KHR_materials_unlit": {}}}]);
        file
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()}));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        views.len() - 1
    }

    pub(crate) fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({"bufferView": view, "type": kind, "componentType": component, "count": count}));
        accessors.len() - 1
    }

    pub(crate) fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width =
            if kind == "MAT4" { 16 } else { kind.strip_prefix("VEC").map_or(1, |it| it.parse().unwrap()) };
        self.accessor(
            kind,
            5126,
            numbers.len() / width,
            &Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes())),
        )
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn animate(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        kind: &str,
        values: &[f32],
    ) {
        let sampler = json!({"input": self.floats("SCALAR", &[0.0, 2.0]), "output": self.floats(kind, values), "interpolation": interpolation});
        self.json["animations"] = json!([{"name": "move", "samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": node, "path": path}}]}]);
    }

    pub(crate) fn text(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": uri}]);
        json.to_string()
    }

    pub(crate) fn embedded(&self) -> String {
        self.text(Some(&format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(&self.bytes)
        )))
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut text = self.text(None).into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [whole, json, binary] = [28 + text.len() + self.bytes.len(), text.len(), self.bytes.len()]
            .map(|it| (it as u32).to_le_bytes());
        [b"glTF\x02\0\0\0", &whole[..], &json, b"JSON", &text, &binary, b"BIN\0", &self.bytes].concat()
    }

    pub(crate) fn add_to(&self, test: &mut Headless3d) -> NodeId {
        let folder = Folder::new();
        let game = test.game_mut();
        let model =
            game.assets.load(folder.write("model.glb", self.glb()).path("model.glb").to_str().unwrap());
        game.scene.instantiate(&model.unwrap_or_else(|error| panic!("{error}")))
    }

    /// A model with a texture, a skin of two joints, a morph, an animation, a camera and a light.
    pub(crate) fn rich() -> Self {
        let mut file = Self::square();
        let image = file.view(&Image::from_fn(uvec2(2, 2), noise).unwrap().to_png());
        file.primitive()["attributes"]["JOINTS_0"] =
            file.accessor("VEC4", 5121, 4, &[0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]).into();
        let weights = file.accessor("VEC4", 5121, 4, &[255, 0, 0, 0].repeat(4));
        file.json["accessors"][weights]["normalized"] = true.into();
        file.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
        file.primitive()["targets"] = json!([{"POSITION": file.floats("VEC3", &[0.0, -1.0, 0.0].repeat(4))}]);
        let binds =
            [Vec3::ZERO, Vec3::NEG_Y].map(|it| fanlight::glam::Mat4::from_translation(it).to_cols_array());
        file.json["skins"] =
            json!([{"joints": [1, 2], "inverseBindMatrices": file.floats("MAT4", binds.as_flattened())}]);
        file.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "name": "square", "translation": [90, 0, 0]},
            {"name": "rig:hip", "children": [2, 3], "camera": 0},
            {"name": "a/b", "translation": [0, 1, 0]},
            {"name": "a/b", "scale": [4, 4, 4], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ]);
        file.animate(2, "translation", "LINEAR", "VEC3", &[0.0, 1.0, 0.0, 0.0, 5.0, 0.0]);
        file.json["scenes"][0]["nodes"] = json!([0, 1]);
        file.json["images"] = json!([{"bufferView": image, "mimeType": "image/png"}]);
        file.json["textures"] = json!([{"source": 0}]);
        file.json["materials"][0]["emissiveTexture"] = json!({"index": 0});
        file.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 2, "zfar": 9, "aspectRatio": 2}}]);
        let light = json!({"type": "spot", "intensity": 7, "range": 20, "color": [1, 0, 0], "spot": {"outerConeAngle": 0.5}});
        file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
        file
    }
}
