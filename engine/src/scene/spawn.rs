//! Creating nodes and objects.
//!
//! The first object of a type creates that type's store, whose vtable names the loops in `tick` and `visibility`.
//! That is why this file stands above all of the scene's folders.

use std::any::{TypeId, type_name};

use fanlight_render::Layers;

use crate::{
    scene::{
        SceneIn,
        nodes::{node_data::NodeData, tree::ROOT},
        objects::{adapter::ObjectAdapter, attach::Attach},
        storage::{
            arena::NONE,
            handle::{Handle, NodeId, NodeRef},
            slot::{LifeStage, SleepState, Slot},
            store::{Row, Store, StoreVtable},
        },
        tick::{measure, update},
        visibility::draw,
    },
    spatial::space::Space,
};

/// # Spawning
///
/// An object is a [`GameObject`](crate::scene::GameObject) or a [`Component`](crate::scene::Component). A new
/// object's handle works at once. Its `on_add` runs when the tick ends, and from then on it is updated, drawn and
/// found by queries.
///
/// A new node comes last among its siblings. A transform can be given as just a position.
impl<S: Space> SceneIn<S> {
    /// Puts `object` on a new top-level node at the origin, so that the object's own space is world space.
    pub fn spawn<T: Attach<S, How>, How>(&mut self, object: T) -> Handle<T> {
        self.spawn_at(S::Transform::default(), object)
    }

    /// Puts `object` on a new top-level node that has this transform.
    pub fn spawn_at<T: Attach<S, How>, How>(
        &mut self,
        transform: impl Into<S::Transform>,
        object: T,
    ) -> Handle<T> {
        let node = self.spawn_node(transform);
        object.insert(self, node)
    }

    /// Puts `object` on a new child of `parent`, with this local transform. Returns `None` if `parent` is gone.
    pub fn spawn_under<T: Attach<S, How>, How>(
        &mut self,
        parent: impl Into<NodeRef>,
        transform: impl Into<S::Transform>,
        object: T,
    ) -> Option<Handle<T>> {
        let node = self.spawn_node_under(parent, transform)?;
        Some(object.insert(self, node))
    }

    /// Puts `object` on an existing node, after the objects already there. Returns `None` if the node is gone.
    pub fn attach<T: Attach<S, How>, How>(
        &mut self,
        node: impl Into<NodeRef>,
        object: T,
    ) -> Option<Handle<T>> {
        let node = self.node(node)?.id();
        Some(object.insert(self, node))
    }

    /// Creates a top-level node with no objects. An empty node costs nothing in a frame.
    pub fn spawn_node(&mut self, transform: impl Into<S::Transform>) -> NodeId {
        self.add_node(ROOT, transform.into())
    }

    /// Creates a child of `parent` with no objects. Returns `None` if `parent` is gone.
    pub fn spawn_node_under(
        &mut self,
        parent: impl Into<NodeRef>,
        transform: impl Into<S::Transform>,
    ) -> Option<NodeId> {
        Some(self.add_node(self.node_index(parent.into())?, transform.into()))
    }

    pub(in crate::scene) fn add_node(&mut self, parent: u32, transform: S::Transform) -> NodeId {
        let node = self.nodes.insert(NodeData::new(self.tick));
        self.tree.reset(node);
        self.link(node, parent, None);

        self.inherit(node);
        self.place_anew(node, transform, true);
        self.node_id(node)
    }

    /// Returns the number of the store for the object type of `K`, which is created on first use.
    #[inline]
    pub(in crate::scene) fn store_for<K: ObjectAdapter<S>>(&mut self) -> u16 {
        *self.store_of_type.entry(TypeId::of::<K::Object>()).or_insert_with(|| {
            self.stores.push(Store::new(K::REGISTER, vtable_of::<S, K>()));
            u16::try_from(self.stores.len() - 1).expect("a scene holds at most 65,536 types")
        })
    }

    /// Gives `object` a slot and a row, and appends it to the objects of `node`, which must be alive.
    pub(in crate::scene) fn insert<K: ObjectAdapter<S>>(
        &mut self,
        node: NodeId,
        object: K::Object,
    ) -> Handle<K::Object> {
        let node = self.node_index(node.into()).expect("objects are inserted only on living nodes");
        let store = self.store_for::<K>();

        let data = &mut self.nodes[node];
        let objects = &mut self.stores[usize::from(store)];
        let pose = self.poses.of(node);
        let slot = self.slots.insert(Slot {
            order: self.tree.order(node),
            pose,
            layers: Layers::NONE,
            z: 0,
            active: true,
            special: false,
            node,
            next: NONE,
            rank: if data.last_object == NONE { 0 } else { self.slots[data.last_object].rank + 1 },
            row: objects.rows.len() as u32,
            store,
            stage: LifeStage::Fresh,
            sleep: SleepState::Awake,
        });

        match data.last_object {
            NONE => data.first_object = slot,
            last => self.slots[last].next = slot,
        }
        data.last_object = slot;

        // The row goes at the back of the store, where no running loop reaches it.
        objects.rows.push(Row::new(slot, node, pose, data.culled));
        objects.objects_mut().push(object);
        self.copy_settings_to_slot(slot);

        self.pending.fresh.push(slot);
        self.pending.touched = true;
        self.len += 1;
        Handle::new(self.object_id(slot))
    }
}

/// Builds the table of loops that are compiled for the object type of `K`.
fn vtable_of<S: Space, K: ObjectAdapter<S>>() -> StoreVtable<S> {
    StoreVtable {
        is_spatial: K::IS_SPATIAL,
        on_add: |scene, slot| update::run_hook(scene, slot, K::ON_ADD),
        on_destroy: |scene, slot| update::run_hook(scene, slot, K::ON_DESTROY),
        update: update::update_store::<S, K>,
        measure: if K::IS_SPATIAL { measure::measure_store::<S, K> } else { |_, _, _| {} },
        draw: draw::draw_run::<S, K>,
        cull_bounds: |store, row, units_per_pixel| K::CULL_BOUNDS(&store.objects()[row], units_per_pixel),
        sort_y: |store, row| store.get(row).and_then(K::SORT_Y),
        type_name: |store, row| {
            let object = (row < store.rows.len()).then(|| store.get(row)).flatten();
            object.map_or(type_name::<K::Object>(), K::TYPE_NAME)
        },
        swap: |store, a, b| store.objects_mut::<K::Object>().swap(a, b),
        pop: |store| drop(store.objects_mut::<K::Object>().pop()),
        hand_over: |store, scene, node| {
            let object = store.objects_mut::<K::Object>().pop().expect("a row has just been removed");
            scene.insert::<K>(node, object).id()
        },
        as_any: |store, row| Some(store.get::<K::Object>(row)?),
        copy: Store::copy::<K::Object>,
        adopt: Store::adopt::<K::Object>,
        relink: |store, row, moved| {
            if let Some((relink, object)) = store.options.on_move::<K::Object>().zip(store.get_mut(row)) {
                relink(object, moved);
            }
        },
    }
}
