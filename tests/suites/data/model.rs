//! Three files that include each other and a living scene above them, edited at random, against a naive model.
//!
//! The model knows a node by the tags from the root down to it, which no edit changes.

use std::collections::BTreeSet;

use proptest::proptest;

use super::*;
use crate::support::seeded;

const FIELDS: [&str; 3] = ["name", "z", "Turret.stats.shots"];
/// The level that is never reloaded from a file of its own.
const LIVE: usize = 3;

type Tags = Vec<u32>;
type Flat = BTreeMap<Tags, [u32; 3]>;

#[derive(Default)]
struct Layer {
    /// Each with whether it is an instance of the level below.
    added: Vec<(Tags, bool)>,
    set: BTreeMap<(Tags, usize), u32>,
    removed: BTreeSet<Tags>,
}

fn flatten(layers: &[Layer]) -> Flat {
    let (layer, below) = layers.split_last().unwrap();
    let mut flat = Flat::from([(Vec::new(), [0, 0, 3])]);
    for (tags, is_instance) in &layer.added {
        let inner = if *is_instance { flatten(below) } else { [(Vec::new(), [0, 0, 3])].into() };
        flat.extend(inner.into_iter().map(|(rest, values)| ([&tags[..], &rest].concat(), values)));
    }
    for ((tags, field), value) in &layer.set {
        flat.get_mut(tags).into_iter().for_each(|values| values[*field] = *value);
    }
    flat.retain(|tags, _| !layer.removed.iter().any(|removed| tags.starts_with(removed)));
    flat
}

fn nodes(studio: &Studio) -> BTreeMap<Tags, NodeId> {
    let root = studio.test.game().scene.roots().next().unwrap();
    let tags = |node: Node| {
        let lineage =
            std::iter::successors(Some(node), |it| it.parent()).take_while(|it| it.id() != root.id());
        Vec::from_iter(lineage.map(|it| it.tag().parse().unwrap())).into_iter().rev().collect()
    };
    [root].into_iter().chain(root.descendants()).map(|node| (tags(node), node.id())).collect()
}

fn observe(studio: &Studio) -> Flat {
    let values = |node| {
        [studio.get::<String>(node, "name").len() as u32, studio.get(node, "z"), studio.get(node, FIELDS[2])]
    };
    nodes(studio).into_iter().map(|(tags, node)| (tags, values(node))).collect()
}

struct World {
    rng: Rng,
    layers: [Layer; 4],
    tags_used: u32,
}

impl World {
    fn add(&mut self, studio: &mut Studio, level: usize, (parent, node): (Tags, NodeId), is_instance: bool) {
        self.tags_used += 1;
        let child = match is_instance.then(|| studio.prefab(&format!("{}.ron", level - 1))) {
            Some(prefab) => studio.scene().instantiate_under(node, &prefab).unwrap(),
            None => {
                let turret = studio.scene().spawn_under(node, Vec2::ZERO, Turret::default()).unwrap();
                studio.scene().node(turret).unwrap().id()
            }
        };
        studio.set(child, "tag", self.tags_used.to_string());
        self.layers[level].added.push(([&parent[..], &[self.tags_used]].concat(), is_instance));
    }

    fn edit(&mut self, studio: &mut Studio, level: usize) {
        let all = Vec::from_iter(nodes(studio));
        let (tags, node) = all[self.rng.index(all.len())].clone();
        let field = self.rng.index(3);
        let value = self.rng.index(4) as u32;
        let layer = &self.layers[level];
        let is_inherited = !tags.is_empty() && !layer.added.contains(&(tags.clone(), false));
        let was_set = layer.set.contains_key(&(tags.clone(), field));
        assert_eq!(studio.scene().is_overridden(node, FIELDS[field]), Ok(is_inherited && was_set));
        // What a level above has put under a node that is removed moves to another parent, which the model cannot follow.
        let mut above = self.layers[level + 1..].iter().flat_map(|layer| &layer.added);
        let can_go = tags.last().is_some_and(|tag| !above.any(|added| added.0.contains(tag)));
        match self.rng.index(10) {
            0..4 => {
                studio.set(
                    node,
                    FIELDS[field],
                    if field == 0 { Value::from("n".repeat(value as usize)) } else { value.into() },
                );
                self.layers[level].set.insert((tags, field), value);
            }
            4 if is_inherited => {
                studio.scene().revert(node, FIELDS[field]).unwrap();
                self.layers[level].set.remove(&(tags, field));
            }
            5 if level != LIVE && studio.get::<u32>(node, "z") != value => {
                studio.scene().node_mut(node).unwrap().set_z(value as i16);
                self.layers[level].set.insert((tags, 1), value);
            }
            6 => studio.scene().reorder(node, value as usize).unwrap(),
            7 if can_go => {
                studio.scene().destroy(node);
                self.layers[level].added.retain(|added| !added.0.starts_with(&tags));
                self.layers[level].removed.insert(tags);
            }
            _ => self.add(studio, level, (tags, node), level > 0 && value == 0 && all.len() < 40),
        }
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { max_shrink_iters: 0, ..seeded(40) })]

    #[test]
    fn random_edits_at_every_level_reach_what_the_model_says_live_and_on_load(seed: u64) {
        let folder = Folder::new();
        let mut world = World { rng: Rng::new(seed), layers: Default::default(), tags_used: 0 };
        for level in 0..=LIVE {
            let name = format!("{level}.ron");
            let mut editor = Studio::loaded(folder.write(&name, "(version: 1, objects: [Turret])"), &name);
            let root = nodes(&editor).pop_first().unwrap();
            [false, level > 0, level == 1].into_iter().for_each(|is_instance| world.add(&mut editor, level, root.clone(), is_instance));
            editor.save(&name);
        }
        let mut live = Studio::loaded(&folder, "3.ron");
        for step in 0..40 {
            match world.rng.index(LIVE + 1) {
                LIVE => world.edit(&mut live, LIVE),
                level => {
                    let mut editor = Studio::loaded(&folder, &format!("{level}.ron"));
                    world.edit(&mut editor, level);
                    editor.save(&format!("{level}.ron"));
                    assert_eq!(observe(&editor), flatten(&world.layers[..=level]));
                    live.run(RELOAD_TICKS);
                }
            }
            assert_eq!(observe(&live), flatten(&world.layers), "live, after step {step}");
        }
        live.save("3.ron");
        assert_alike(&Studio::loaded(&folder, "3.ron"), &live);
    }
}
