//! Scenes as data: properties, files, prefabs, animation and the inspector.

mod animator;
mod bad_files;
mod comments;
mod files;
pub(crate) mod fuzzed;
mod inspector;
mod levels;
mod long_lists;
mod lost_nodes;
mod model;
mod play_on;
mod player;
mod prefabs;
mod properties;
mod ron_grammar;
mod storage;

use std::{collections::BTreeMap, fs};

use fanlight::{Instance, Node, NodeRef, Value, prelude::*, testing::Headless};

use crate::content::{Folder, RELOAD_TICKS};

#[derive(Clone, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Idle,
    Hunting(NodeId),
    Guarding {
        post: Vec2,
        reach: f32,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Stats {
    range: f32,
    shots: u32,
}

#[derive(Clone, Debug, PartialEq)]
struct Turret {
    stats: Stats,
    mode: Mode,
    motto: String,
    target: NodeId,
    skin: Handle<Sprite>,
    waypoints: Vec<Vec2>,
    precise: f64,
    heat: u32,
}

impl Default for Turret {
    fn default() -> Self {
        Self {
            stats: Stats { range: 300.0, shots: 3 },
            mode: Default::default(),
            motto: Default::default(),
            target: Default::default(),
            skin: Default::default(),
            waypoints: Default::default(),
            precise: Default::default(),
            heat: Default::default(),
        }
    }
}

reflect!(enum Mode { Idle, Hunting(prey), Guarding { post, reach } });
reflect!(Stats { range, shots });
reflect!(Turret { stats, mode, motto, target, skin, waypoints, precise });

impl Component for Turret {}

struct Stranger;

impl Component for Stranger {}

const TANK: &str = r##"(
    version: 1,
    name: "tank",
    objects: [Sprite(texture: "art.png"), Turret(target: "barrel", skin: ".")],
    children: [
        (id: "turret", name: "turret", children: [(id: "barrel", name: "barrel", z: 1, objects: [Sprite(tint: "#00ff00")])]),
        (id: "flag", name: "flag", position: (5, 0)),
    ],
)"##;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.noise("art.png", 8, 8).write("tank.ron", TANK);
    folder
}

/// A game that reads from a folder, and knows the [`Turret`].
struct Studio<'a> {
    folder: &'a Folder,
    test: Headless,
}

impl<'a> Studio<'a> {
    fn new(folder: &'a Folder) -> Self {
        let mut test = folder.game();
        test.game_mut().register::<Turret, _>("Turret");
        Self { folder, test }
    }

    fn loaded(folder: &'a Folder, name: &str) -> Self {
        let mut studio = Self::new(folder);
        let file = studio.prefab(name);
        studio.scene().load(&file);
        studio
    }

    fn scene(&mut self) -> &mut Scene {
        &mut self.test.game_mut().scene
    }

    #[track_caller]
    fn prefab(&self, name: &str) -> Asset<Prefab> {
        self.test.game().assets.load(name).unwrap_or_else(|error| panic!("{error}"))
    }

    fn instantiate(&mut self, name: &str) -> NodeId {
        let prefab = self.prefab(name);
        self.scene().instantiate(&prefab)
    }

    #[track_caller]
    fn find(&self, path: &str) -> NodeId {
        self.test
            .game()
            .scene
            .find(path)
            .unwrap_or_else(|| panic!("{path} is not in\n{}", self.test.game().scene))
            .id()
    }

    #[track_caller]
    fn get<T: fanlight::Reflect>(&self, node: impl Into<NodeRef>, path: &str) -> T {
        self.test.game().scene.property(node, path).unwrap().get().unwrap()
    }

    #[track_caller]
    fn set(&mut self, node: impl Into<NodeRef>, path: &str, value: impl Into<Value>) {
        self.scene().set_property(node, path, value).unwrap();
    }

    /// Returns the file's text.
    #[track_caller]
    fn save(&mut self, name: &str) -> String {
        let path = self.folder.path(name);
        self.scene().save(&path).unwrap_or_else(|error| panic!("{error}"));
        let text = fs::read_to_string(path).unwrap();
        // This gives it a later time, for hot reload.
        self.folder.write(name, &text);
        text
    }

    fn run(&mut self, ticks: u64) {
        self.test.run(ticks).unwrap();
    }

    fn rewrite(&mut self, name: &str, text: &str) {
        self.folder.write(name, text);
        self.run(RELOAD_TICKS);
    }

    /// Every property of every node, in order. Handles are written as places in the scene, and textures as their pixels.
    fn dump(&self) -> Vec<String> {
        let scene = &self.test.game().scene;
        let nodes =
            Vec::from_iter(scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants())));
        let own = |node: Node| {
            Vec::from_iter(node.objects().filter(|&it| scene.downcast::<Instance>(it).is_none()))
        };
        let mut places = BTreeMap::new();
        for (place, &node) in nodes.iter().enumerate() {
            places.insert(format!("{:?}", node.id()), format!("node {place}"));
            places.extend(
                own(node)
                    .into_iter()
                    .enumerate()
                    .map(|(rank, it)| (format!("{it:?}"), format!("object {place}.{rank}"))),
            );
        }
        let line = |node: Node, path: String| {
            let value = scene.property(node.id(), &path).unwrap();
            let text = value
                .get::<Texture>()
                .map_or(format!("{value:?}"), |texture| format!("{:?}", texture.image().pixels()));
            let has_handles = text.contains("Id(");
            let text = places
                .iter()
                .filter(|_| has_handles)
                .fold(text, |text, (handle, place)| text.replace(handle, place));
            format!("{} {path} = {text}", places[&format!("{:?}", node.id())])
        };
        let parent =
            |node: Node| format!("under {:?}", node.parent().map(|it| &places[&format!("{:?}", it.id())]));
        let lines = |&node: &Node| {
            Vec::from_iter(
                scene.properties(node.id()).into_iter().map(|path| line(node, path)).chain([parent(node)]),
            )
        };
        nodes.iter().flat_map(lines).collect()
    }
}

#[track_caller]
fn assert_alike(one: &Studio, other: &Studio) {
    let one = one.dump();
    let other = other.dump();
    assert_eq!(one.iter().zip(&other).find(|(one, other)| one != other), None);
    assert_eq!(one.len(), other.len());
}
