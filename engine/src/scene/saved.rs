//! The form that a scene has in a saved game.
//!
//! The form lists nodes and objects with their indices and generations, so every handle works after a load, and new nodes
//! get the handles that they would have got. A scene is rebuilt through the usual spawning, with no hook. So the form
//! holds no cache, and a save whose parts do not fit together is refused.

use std::{any::Any, mem};

use fanlight_render::glam::Vec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    Attach, LevelOfDetail, NodeId, ObjectId, SceneIn, fresh_scene_id,
    nodes::{
        node_data::{NodeData, Settings},
        pose::SavedPose,
        tree::ROOT,
    },
    storage::{
        arena::{NONE, SavedArena},
        handle::GenerationalIndex,
        passes::MeasurePass,
        slot::{LifeStage, SleepState, Slot},
        store::Store,
    },
    tick::{events::SavedChannel, timers::SavedTimers},
};
use crate::{
    base::saving::{Erased, Format, Values, loaded_id, saved_as, unerase},
    spatial::space::Space,
};

const INCONSISTENT: &str = "its nodes and objects do not fit together";

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedScene<S: Space> {
    id: SceneId,
    tick: u32,
    time: f64,
    dt: f32,
    node_arena: SavedArena,
    slot_arena: SavedArena,
    /// In hierarchy order.
    nodes: Vec<SavedNode<S>>,
    /// In the order of their updates.
    stores: Vec<SavedStore>,
    addressed: Vec<NodeId>,
    events: Vec<SavedChannel>,
    timers: SavedTimers,
    resources: Vec<Values>,
    services: Vec<Values>,
}

/// The id of a scene, which a load replaces with a new one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SceneId(#[serde(deserialize_with = "loaded_scene_id")] u32);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedNode<S: Space> {
    index: u32,
    parent: u32,
    /// The slots of the node's objects, in order.
    objects: Vec<u32>,
    spawn_tick: u32,
    is_culled: bool,
    is_saved: bool,
    settings: Settings,
    pose: Option<SavedPose<S>>,
    extras: Option<Box<NodeExtras>>,
}

#[derive(Serialize, Deserialize)]
struct NodeExtras {
    name: String,
    tag: String,
    detail: Option<LevelOfDetail>,
    parallax: Option<Vec2>,
}

#[derive(Serialize, Deserialize)]
struct SavedStore {
    objects: Values,
    /// The slot of each object.
    slots: Vec<u32>,
    /// The number of objects, from the first, that are updated.
    awake: usize,
    /// The slots of the sleeping objects.
    asleep: Vec<u32>,
    journal: Option<Vec<ObjectId>>,
}

/// The maker for the role of an object.
#[derive(Clone)]
struct MakeObject<S: Space> {
    add_store: fn(&mut SceneIn<S>) -> u16,
    attach: fn(&mut SceneIn<S>, NodeId, Erased),
}

/// The decoded objects that have yet to be put on their nodes, by slot.
type Unplaced<S> = FxHashMap<u32, (Erased, MakeObject<S>)>;

saved_as!(
    GenerationalIndex: (u32, u32, SceneId) = |it| Ok((it.index, it.generation, SceneId(it.scene))),
    |(index, generation, SceneId(scene))| Ok(GenerationalIndex { index, generation, scene }),
);

pub(super) fn loaded_scene_id<'de, R: Deserializer<'de>>(reader: R) -> Result<u32, R::Error> {
    match u32::deserialize(reader)? {
        GenerationalIndex::STAND_IN => Ok(GenerationalIndex::STAND_IN),
        saved => {
            let id = loaded_id("scene", saved.into(), || fresh_scene_id().into());
            id.map(|id| id as u32).map_err(serde::de::Error::custom)
        }
    }
}

impl Format {
    /// Lets a `T` be an object.
    pub(crate) fn allow_object<S: Space, T: Attach<S, How>, How>(&mut self) {
        let attach = |scene: &mut SceneIn<S>, node, object| _ = unerase::<T>(object).insert(scene, node);
        self.add_maker::<T, _>(MakeObject { add_store: T::add_store, attach });
    }
}

/// Saving.
impl<S: Space> SceneIn<S> {
    pub(crate) fn saved_id(&self) -> SceneId {
        SceneId(self.id)
    }

    /// Returns the saved form of a scene that has caught up.
    pub(crate) fn to_saved(&self) -> SavedScene<S> {
        SavedScene {
            id: self.saved_id(),
            tick: self.tick,
            time: self.time,
            dt: self.dt,
            node_arena: self.nodes.to_saved(),
            slot_arena: self.slots.to_saved(),
            nodes: self.tree.subtree(ROOT).skip(1).map(|node| self.saved_node(node)).collect(),
            stores: self.stores.iter().filter_map(|store| self.save_store(store)).collect(),
            addressed: self.pending.addressed.clone(),
            events: self.events.to_saved(),
            timers: self.save_timers(),
            resources: self.resources.to_saved(),
            services: self.services.to_saved(),
        }
    }

    fn saved_node(&self, index: u32) -> SavedNode<S> {
        let data = &self.nodes[index];
        let follow = |slot: u32| (slot != NONE).then_some(slot);
        let objects = std::iter::successors(follow(data.first_object), |&slot| follow(self.slots[slot].next));
        let extras = || NodeExtras {
            name: self.names.get(index).into(),
            tag: self.tags.get(index).into(),
            detail: self.details.get(&index).cloned(),
            parallax: self.parallax.get(&index).copied(),
        };
        SavedNode {
            index,
            parent: self.tree.parent(index),
            objects: objects.collect(),
            spawn_tick: data.spawn_tick,
            is_culled: data.culled,
            is_saved: data.saved,
            settings: data.local,
            pose: self.save_pose(index),
            extras: data.has_extras.then(|| extras().into()),
        }
    }

    fn save_store(&self, store: &Store<S>) -> Option<SavedStore> {
        let objects: Vec<&dyn Any> =
            (0..store.rows.len()).filter_map(|row| (store.vtable.as_any)(store, row)).collect();
        let slots = Vec::from_iter(store.rows.iter().map(|row| row.slot));
        Some(SavedStore {
            objects: Values::encode::<MakeObject<S>>(store.type_id, &objects, || self.describe_store(store))?,
            asleep: slots
                .iter()
                .copied()
                .filter(|&slot| self.slots[slot].sleep == SleepState::Asleep)
                .collect(),
            slots,
            awake: store.awake,
            journal: store.journal.clone(),
        })
    }
}

/// Loading.
impl<S: Space> SceneIn<S> {
    /// Rebuilds a scene. It takes over the services of `furnished`, a new scene, and the resources that the save predates.
    pub(crate) fn from_saved(saved: SavedScene<S>, mut furnished: Self) -> Result<Self, String> {
        let mut scene = Self::new(furnished.assets.clone(), furnished.problems.clone());
        scene.id = saved.id.0;
        scene.tick = saved.tick;
        scene.time = saved.time;
        scene.dt = saved.dt;
        scene.resources.load(&saved.resources, &furnished.resources)?;
        scene.services = mem::take(&mut furnished.services);
        scene.services.load(&saved.services)?;

        // A store whose type the game has discarded is left out, with its objects.
        let mut unplaced = Unplaced::default();
        let mut stores = Vec::new();
        for store in saved.stores {
            let Some((objects, maker)) = store.objects.decode::<MakeObject<S>>()? else { continue };
            if usize::from((maker.add_store)(&mut scene)) != stores.len()
                || objects.len() != store.slots.len()
            {
                return Err(INCONSISTENT.into());
            }
            unplaced.extend(store.slots.iter().zip(objects).map(|(&slot, it)| (slot, (it, maker.clone()))));
            stores.push(store);
        }

        let node_indices = [ROOT].into_iter().chain(saved.nodes.iter().map(|node| node.index));
        let slots = saved.nodes.iter().flat_map(|node| node.objects.iter().copied());
        let are_sound = saved.node_arena.fits(node_indices) && saved.slot_arena.fits(slots);
        if !are_sound {
            return Err(INCONSISTENT.into());
        }
        scene.nodes = saved.node_arena.vacant(NodeData::new(0));
        scene.slots = saved.slot_arena.vacant(Slot::VACANT);

        let mut is_present = vec![false; scene.nodes.as_slice().len()];
        is_present[ROOT as usize] = true;
        for node in &saved.nodes {
            if !is_present.get(node.parent as usize).is_some_and(|&it| it) {
                return Err(INCONSISTENT.into());
            }
            is_present[node.index as usize] = true;
            scene.load_node(node, &mut unplaced);
        }
        scene.nodes.take_free_list(saved.node_arena);
        scene.slots.take_free_list(saved.slot_arena);

        scene.propagate();
        for node in &saved.nodes {
            scene.nodes[node.index].spawn_tick = node.spawn_tick;
            node.pose.iter().for_each(|pose| scene.load_motion(node.index, pose));
        }
        scene.load_rows(stores)?;
        scene.remove_emptied(&saved.nodes);

        scene.pending.addressed = saved.addressed;
        scene.events.load(&saved.events)?;
        scene.load_timers(saved.timers)?;
        Ok(scene)
    }

    /// Spawns a node at its own index, and its objects in their own slots.
    fn load_node(&mut self, saved: &SavedNode<S>, unplaced: &mut Unplaced<S>) {
        let index = saved.index;
        self.nodes.use_next(index);
        let node = self.add_node(saved.parent, S::Transform::default());
        if let Some(pose) = &saved.pose {
            self.place(index, pose.transform, true);
        }

        let data = &mut self.nodes[index];
        data.culled = saved.is_culled;
        data.saved = saved.is_saved;
        data.local = saved.settings;
        if let Some(extras) = &saved.extras {
            data.has_extras = true;
            self.names.set(index, &extras.name);
            self.tags.set(index, &extras.tag);
            self.details.extend(extras.detail.clone().map(|detail| (index, detail)));
            self.parallax.extend(extras.parallax.map(|factor| (index, factor)));
        }
        self.inherit(index);

        for &slot in &saved.objects {
            if let Some((object, maker)) = unplaced.remove(&slot) {
                self.slots.use_next(slot);
                (maker.attach)(self, node, object);
                self.slots[slot].stage = LifeStage::Added;
            }
        }
    }

    /// Measures every active object, and then gives the stores their saved order, sleep and journals.
    fn load_rows(&mut self, saved: Vec<SavedStore>) -> Result<(), String> {
        self.pending = Default::default();
        for (number, saved) in saved.into_iter().enumerate() {
            let is_own = |slot: &u32| {
                let slot = self.slots.as_slice().get(*slot as usize);
                slot.is_some_and(|slot| slot.stage == LifeStage::Added && usize::from(slot.store) == number)
            };
            let rows = self.stores[number].rows.len();
            let are_own = saved.slots.iter().chain(&saved.asleep).all(is_own);
            if !are_own || rows != saved.slots.len() || saved.awake > rows {
                return Err(INCONSISTENT.into());
            }

            for &slot in &saved.slots {
                if self.slots[slot].active {
                    self.stores[number].move_to_awake(self.slots[slot].row as usize, &mut self.slots);
                }
            }
            (self.stores[number].vtable.measure)(self, number as u16, MeasurePass::BetweenTicks);

            let store = &mut self.stores[number];
            for (row, &slot) in saved.slots.iter().enumerate() {
                store.swap(row, self.slots[slot].row as usize, &mut self.slots);
            }
            store.awake = saved.awake;
            store.has_stale_rows = false;
            store.journal = saved.journal;
            saved.asleep.iter().for_each(|&slot| self.slots[slot].sleep = SleepState::Asleep);
        }
        Ok(())
    }

    /// Frees the slots of the objects that were left out or discarded, and removes each node that held nothing else.
    fn remove_emptied(&mut self, saved: &[SavedNode<S>]) {
        for node in saved.iter().rev() {
            let gone = node.objects.iter().filter(|&&slot| self.slots[slot].stage != LifeStage::Added);
            let gone = Vec::from_iter(gone.copied());
            gone.iter().for_each(|&slot| self.slots.release(slot));

            let is_emptied = !gone.is_empty() && gone.len() == node.objects.len();
            if is_emptied && self.tree.children(node.index).next().is_none() {
                self.destroy(self.node_id(node.index));
            }
        }
        self.catch_up();
    }
}
