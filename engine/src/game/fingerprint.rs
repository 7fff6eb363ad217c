//! Hashing a game's state, part by part, so that two states can be compared and their first difference named.

use std::{
    any::Any,
    fmt::{self, Debug, Write},
    hash::{DefaultHasher, Hash, Hasher},
    mem,
};

use super::{GameIn, state_data::StateData};
use crate::{
    base::resources::Resources,
    data::reflect::{Target, Value},
    scene::{NodeId, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// A hash of each part of a game's state, in a fixed order.
pub(crate) struct Fingerprint(Vec<(Part, u64)>);

/// A part of a game, with the name of its type.
#[derive(Clone, Copy)]
enum Part {
    Clock,
    State(&'static str),
    Resource(&'static str),
    Node(NodeId),
    Object(&'static str, NodeId),
}

/// A hasher that text can be written to.
#[derive(Default)]
struct TextHasher(DefaultHasher);

impl Write for TextHasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.write(text.as_bytes());
        Ok(())
    }
}

/// Returns a hash of a value's `Debug` text, which gives every bit of a float.
fn hash_of(value: &dyn Debug) -> u64 {
    let mut hasher = TextHasher::default();
    write!(hasher, "{value:?}").ok();
    hasher.0.finish()
}

/// Adds a property's value to a hash. An asset counts only by its kind, since its address differs from run to run.
fn hash_value(value: &Value, hasher: &mut DefaultHasher) {
    mem::discriminant(value).hash(hasher);
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().for_each(|item| hash_value(item, hasher)),
        Value::Packed(list) => hasher.write(list.bytes()),
        Value::Record(fields) => fields.iter().for_each(|(_, field)| hash_value(field, hasher)),
        Value::Map(pairs) => {
            pairs.iter().flat_map(|(key, value)| [key, value]).for_each(|it| hash_value(it, hasher))
        }
        Value::Variant(name, content) => {
            name.hash(hasher);
            content.iter().for_each(|content| hash_value(content, hasher));
        }
        Value::Opaque(opaque) => opaque.kind.hash(hasher),
        Value::Bool(value) => value.hash(hasher),
        Value::Int(number) => number.hash(hasher),
        Value::Float(number) => number.to_bits().hash(hasher),
        Value::Vec2(vector) => vector.to_array().map(f32::to_bits).hash(hasher),
        Value::Vec3(vector) => vector.to_array().map(f32::to_bits).hash(hasher),
        Value::Color(color) => color.to_array().hash(hasher),
        Value::Text(text) => text.hash(hasher),
        plain => hash_of(plain).hash(hasher),
    }
}

impl<S: Space> GameIn<S> {
    /// Returns a hash of the game's state: its states, nodes, objects and resources. Within one build of a game, it is the
    /// same for the same seed and input, at any thread count and window size. It reads everything, so it is slow.
    ///
    /// A stock object counts by its properties, and any other
    /// [captured](Self::capture) value by its `Debug` text. So that text must not list a `HashMap`, whose order is random.
    /// Views, and types that are not captured, do not count.
    pub fn checksum(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.fingerprint().0.iter().for_each(|(_, hash)| hash.hash(&mut hasher));
        hasher.finish()
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let seats = Vec::from_iter(self.players.iter().map(|player| (player.seat(), player.is_bot())));
        let mut parts =
            vec![(Part::Clock, hash_of(&(self.ticks, self.scenes_made, seats, self.changes.len())))];
        self.add_resources(&self.resources, &mut parts);

        let covered = self.covered.iter().map(|entry| (&entry.scene, &entry.data));
        for (main, data) in covered.chain([(&self.scene, &self.top)]) {
            self.add_state(main, data, &mut parts);
        }
        Fingerprint(parts)
    }

    fn add_state(&self, main: &SceneIn<S>, data: &StateData<S>, parts: &mut Vec<(Part, u64)>) {
        let state = data.state.as_ref().map(|state| state.as_any());
        parts.extend(state.and_then(|(name, state)| Some((Part::State(name), self.hash_captured(state)?))));

        for scene in data.scenes(main) {
            parts.push((Part::Clock, hash_of(&(scene.time(), data.time_scale))));
            self.add_resources(&scene.resources, parts);
            for node in scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants())) {
                self.add_node(scene, node, parts);
            }
        }
    }

    fn add_resources(&self, resources: &Resources, parts: &mut Vec<(Part, u64)>) {
        let hashed = |(name, resource)| Some((Part::Resource(name), self.hash_captured(resource)?));
        parts.extend(resources.by_name().into_iter().filter_map(hashed));
    }

    /// Adds a node's objects and then the node, since an object is the likelier cause if both differ.
    fn add_node(&self, scene: &SceneIn<S>, node: NodeIn<S>, parts: &mut Vec<(Part, u64)>) {
        let types = scene.types();
        let mut is_cosmetic = node.objects().next().is_some();
        for object in node.objects() {
            let Some(((id, name), value)) = scene.type_of(object).zip(scene.as_any(object)) else { continue };
            is_cosmetic &= self.captures.is_left_out(id);

            // The `Debug` text of a stock object leaves out much, and has some things that differ from run to run.
            let is_stock = ["fanlight::", "fanlight_render::"].iter().any(|own| name.starts_with(own));
            let hash = match types.of(id).filter(|_| is_stock) {
                Some(info) => {
                    let mut hasher = DefaultHasher::new();
                    let leaves = (0..info.leaves.len())
                        .filter_map(|leaf| info.read_packed(scene, Target::Object(object), leaf));
                    leaves.for_each(|value| hash_value(&value, &mut hasher));
                    Some(hasher.finish())
                }
                None => self.hash_captured(value),
            };
            parts.extend(hash.map(|hash| (Part::Object(name, node.id()), hash)));
        }

        if !is_cosmetic {
            let settings =
                (node.name(), node.tag(), node.is_active(), node.is_visible(), node.layers(), node.z());
            parts.push((Part::Node(node.id()), hash_of(&(node.transform(), settings))));
        }
    }

    fn hash_captured(&self, value: &dyn Any) -> Option<u64> {
        self.captures.as_debug(value).map(hash_of)
    }

    /// Lists what snapshots leave out of every scene, as [`SceneIn::left_out`] does.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = (NodeId, Option<ObjectId>)> {
        self.scenes().chain(self.scenes_below()).flat_map(|scene| scene.left_out(&self.captures))
    }

    /// Returns the name of the type of an object that snapshots leave out, if the game has one.
    #[cfg(feature = "online")]
    pub(crate) fn left_out_type(&self) -> Option<&'static str> {
        let first_in = |scene: &SceneIn<S>| {
            scene.left_out(&self.captures).find_map(|(_, object)| scene.type_of(object?))
        };
        self.scenes().chain(self.scenes_below()).find_map(first_in).map(|(_, name)| name)
    }

    /// Describes the first part of the game that differs from what `expected` says, if any does.
    pub(crate) fn first_difference(&self, expected: &Fingerprint) -> Option<String> {
        let Fingerprint(found) = self.fingerprint();
        let same =
            found.iter().zip(&expected.0).take_while(|(found, expected)| found.1 == expected.1).count();
        let (part, _) = found.get(same).or(expected.0.get(same))?;

        let name_of = |node: NodeId| {
            let scene = self.scenes().chain(self.scenes_below()).find(|scene| scene.node(node).is_some());
            scene.unwrap_or(&self.scene).describe(node)
        };
        Some(match *part {
            Part::Clock => "the time, the seats or the stack of states".into(),
            Part::State(name) => format!("the state {name}"),
            Part::Resource(name) => format!("the resource {name}"),
            Part::Node(node) => format!("the transform or a setting of the node {}", name_of(node)),
            Part::Object(name, node) => format!("the object {name}, on {}", name_of(node)),
        })
    }
}
