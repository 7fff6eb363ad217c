//! Typed messages, which arrive in the tick after they are sent.

use std::{
    any::{Any, TypeId},
    fmt, mem,
    ops::{Deref, Range},
    slice,
    sync::Arc,
};

use rustc_hash::FxHashMap;

use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::{NodeId, NodeRef},
            slot::Rest,
        },
    },
    spatial::space::Space,
};

/// Some of this tick's events, as a slice. It does not borrow the scene, so you can change the scene while
/// you read them.
pub struct Events<E> {
    all: Option<Arc<Vec<E>>>,
    range: Range<usize>,
}

impl<E> Deref for Events<E> {
    type Target = [E];

    fn deref(&self) -> &[E] {
        self.all.as_ref().map_or(&[], |all| &all[self.range.clone()])
    }
}

impl<'a, E> IntoIterator for &'a Events<E> {
    type Item = &'a E;
    type IntoIter = slice::Iter<'a, E>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<E: fmt::Debug> fmt::Debug for Events<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

/// A node's index and generation, or `None` for everyone.
type Recipient = Option<(u32, u32)>;

fn address_of(NodeId(key): NodeId) -> Recipient {
    Some((key.index, key.generation))
}

struct EventChannel<E> {
    sent: Vec<(Recipient, E)>,
    /// Sorted by address, and then in the order sent.
    delivered: Arc<Vec<E>>,
    addresses: Vec<Recipient>,
}

trait AnyChannel: Any + Send + Sync {
    fn deliver(&mut self);
}

impl<E: Any + Send + Sync> AnyChannel for EventChannel<E> {
    fn deliver(&mut self) {
        if Arc::get_mut(&mut self.delivered).is_none() {
            // Someone has kept the last tick's events.
            self.delivered = Arc::default();
        }
        let delivered = Arc::get_mut(&mut self.delivered).expect("it is not shared");
        delivered.clear();
        self.addresses.clear();
        self.sent.sort_by_key(|(address, _)| *address);
        for (address, event) in self.sent.drain(..) {
            self.addresses.push(address);
            delivered.push(event);
        }
    }
}

#[derive(Default)]
pub(in crate::scene) struct Channels(FxHashMap<TypeId, Box<dyn AnyChannel>>);

impl Channels {
    fn deliver(&mut self) {
        self.0.values_mut().for_each(|channel| channel.deliver());
    }

    fn send<E: Any + Send + Sync>(&mut self, address: Recipient, event: E) {
        let new = || EventChannel::<E> { sent: Vec::new(), delivered: Arc::default(), addresses: Vec::new() };
        let channel: &mut dyn Any =
            self.0.entry(TypeId::of::<E>()).or_insert_with(|| Box::new(new())).as_mut();
        channel
            .downcast_mut::<EventChannel<E>>()
            .expect("a channel is filed under its type")
            .sent
            .push((address, event));
    }

    fn read<E: Any>(&self, address: Recipient) -> Option<Events<E>> {
        let channel: &dyn Any = self.0.get(&TypeId::of::<E>())?.as_ref();
        let EventChannel { delivered, addresses, .. } = channel.downcast_ref::<EventChannel<E>>()?;
        let range = addresses.partition_point(|other| *other < address)
            ..addresses.partition_point(|other| *other <= address);
        Some(Events { all: Some(Arc::clone(delivered)), range })
    }
}

/// # Events
///
/// Any type can be an event. One sent during a tick can be read throughout the next, by any number of
/// readers, in the order of sending; so what an object reads never depends on who was updated first.
/// While the game is paused, events wait.
impl<S: Space> SceneIn<S> {
    /// Sends an event to whoever reads its type. Sleeping objects miss it.
    pub fn send<E: Any + Send + Sync>(&mut self, event: E) {
        self.events.send(None, event);
    }

    /// Sends an event to one node, waking its objects. Says whether the node was still there.
    pub fn send_to<E: Any + Send + Sync>(&mut self, node: impl Into<NodeRef>, event: E) -> bool {
        let Some(node) = self.node_index(node.into()) else { return false };
        self.events.send(address_of(self.node_id(node)), event);
        self.pending.addressed.push(self.node_id(node));
        self.for_slots_on(node, Self::wake_slot);
        true
    }

    /// What [`send`](Self::send) sent during the last tick.
    pub fn events<E: Any>(&self) -> Events<E> {
        self.read_events(Some(None))
    }

    /// What [`send_to`](Self::send_to) sent to this node during the last tick.
    pub fn events_for<E: Any>(&self, node: impl Into<NodeRef>) -> Events<E> {
        self.read_events(self.node(node).map(|node| address_of(node.id())))
    }

    /// Also wakes the objects that have fallen asleep since something was sent to their nodes.
    pub(in crate::scene) fn deliver_events(&mut self) {
        for node in mem::take(&mut self.pending.addressed) {
            let Some(node) = self.node_index(node.into()) else { continue };
            self.for_slots_on(node, |scene, slot| {
                if scene.slots[slot].rest != Rest::Awake {
                    scene.wake_slot(slot);
                }
            });
        }
        self.catch_up();
        self.events.deliver();
    }

    fn read_events<E: Any>(&self, address: Option<Recipient>) -> Events<E> {
        let events = address.filter(|_| self.dt > 0.0).and_then(|address| self.events.read(address));
        events.unwrap_or(Events { all: None, range: 0..0 })
    }
}
