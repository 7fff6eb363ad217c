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
    base::capture::Copier,
    scene::{
        SceneIn,
        storage::{
            handle::{NodeId, NodeRef},
            slot::SleepState,
        },
    },
    spatial::space::Space,
};

/// A list of the events of type `E` that were delivered for this tick. It dereferences to a slice, and does not borrow
/// the scene, so the scene can be changed while it is read.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Damage(u32);
///
/// struct Health(u32);
///
/// impl Component for Health {
///     fn tick(&mut self, context: &mut Context) {
///         // Sent during the last tick, with `scene.send_to(node, Damage(3))`.
///         for Damage(amount) in &context.events_for::<Damage>(context.id()) {
///             self.0 = self.0.saturating_sub(*amount);
///             if self.0 == 0 {
///                 context.destroy_this();
///             }
///         }
///     }
/// }
/// ```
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

/// The address of an event: a node's index and generation, or `None` for a broadcast.
type Recipient = Option<(u32, u32)>;

fn address_of(NodeId(key): NodeId) -> Recipient {
    Some((key.index, key.generation))
}

/// The events of one type.
struct EventChannel<E> {
    /// The events that wait for the next tick.
    sent: Vec<(Recipient, E)>,
    /// The events that can be read in this tick, sorted by address and then in the order sent.
    delivered: Arc<Vec<E>>,
    /// The address of each delivered event.
    addresses: Vec<Recipient>,
}

/// Events with their type erased, each with its recipient.
#[cfg(feature = "saves")]
type ErasedEvents<'a> = Vec<(Recipient, &'a dyn Any)>;

/// An [`EventChannel`] with its type erased.
trait AnyChannel: Any + Send + Sync {
    fn deliver(&mut self);

    /// Returns a copy for a snapshot, or `None` if the type of event is not captured.
    fn copy(&self, copier: &mut Copier) -> Option<Box<dyn AnyChannel>>;

    /// Returns the name of the events' type, the delivered events, and the events that wait.
    #[cfg(feature = "saves")]
    fn contents(&self) -> (&'static str, [ErasedEvents<'_>; 2]);
}

impl<E: Any + Send + Sync> AnyChannel for EventChannel<E> {
    fn copy(&self, copier: &mut Copier) -> Option<Box<dyn AnyChannel>> {
        // An empty channel needs its rule too, or whether a snapshot fails would depend on the tick.
        let copy = copier.require::<E>("event")?;
        let sent = self.sent.iter().map(|(address, event)| (*address, copy(event, copier))).collect();
        Some(Box::new(Self {
            sent,
            delivered: Arc::clone(&self.delivered),
            addresses: self.addresses.clone(),
        }))
    }
    #[cfg(feature = "saves")]
    fn contents(&self) -> (&'static str, [ErasedEvents<'_>; 2]) {
        let delivered = self.addresses.iter().zip(&*self.delivered).map(|(&to, event)| (to, event as _));
        let sent = self.sent.iter().map(|(to, event)| (*to, event as _));
        (std::any::type_name::<E>(), [delivered.collect(), sent.collect()])
    }

    fn deliver(&mut self) {
        if Arc::get_mut(&mut self.delivered).is_none() {
            // An `Events` from the last tick is still held, so its buffer cannot be reused.
            self.delivered = Arc::default();
        }
        let delivered = Arc::get_mut(&mut self.delivered).expect("it is not shared");
        delivered.clear();
        self.addresses.clear();

        // The sort is stable, so the events of each address stay in the order sent.
        self.sent.sort_by_key(|(address, _)| *address);
        for (address, event) in self.sent.drain(..) {
            self.addresses.push(address);
            delivered.push(event);
        }
    }
}

/// A channel for each type of event that has been sent.
#[derive(Default)]
pub(in crate::scene) struct Channels(FxHashMap<TypeId, Box<dyn AnyChannel>>);

impl Channels {
    pub(in crate::scene) fn copy(&self, copier: &mut Copier) -> Self {
        Self(self.0.iter().filter_map(|(&id, channel)| Some((id, channel.copy(copier)?))).collect())
    }
    fn deliver(&mut self) {
        self.0.values_mut().for_each(|channel| channel.deliver());
    }

    fn send<E: Any + Send + Sync>(&mut self, address: Recipient, event: E) {
        let new = || EventChannel::<E> { sent: Vec::new(), delivered: Arc::default(), addresses: Vec::new() };
        let channel: &mut dyn Any =
            self.0.entry(TypeId::of::<E>()).or_insert_with(|| Box::new(new())).as_mut();
        let channel = channel.downcast_mut::<EventChannel<E>>().expect("a channel is filed under its type");
        channel.sent.push((address, event));
    }

    fn read<E: Any>(&self, address: Recipient) -> Option<Events<E>> {
        let channel: &dyn Any = self.0.get(&TypeId::of::<E>())?.as_ref();
        let EventChannel { delivered, addresses, .. } = channel.downcast_ref::<EventChannel<E>>()?;

        let start = addresses.partition_point(|other| *other < address);
        let end = addresses.partition_point(|other| *other <= address);
        Some(Events { all: Some(Arc::clone(delivered)), range: start..end })
    }
}

/// # Events
///
/// Any type can be an event. One sent during a tick can be read throughout the next, by any number of
/// readers, in the order of sending; so what an object reads never depends on who was updated first.
/// While the game is paused, events wait.
impl<S: Space> SceneIn<S> {
    /// Broadcasts an event to every reader of its type in the next tick. Sleeping objects miss it.
    pub fn send<E: Any + Send + Sync>(&mut self, event: E) {
        self.events.send(None, event);
    }

    /// Sends an event to one node for the next tick, and wakes the node's objects. Returns `false` if the node is gone.
    pub fn send_to<E: Any + Send + Sync>(&mut self, node: impl Into<NodeRef>, event: E) -> bool {
        let Some(node) = self.node_index(node.into()) else { return false };
        self.events.send(address_of(self.node_id(node)), event);
        self.pending.addressed.push(self.node_id(node));

        self.for_slots_on(node, Self::wake_slot);
        true
    }

    /// Returns the events of type `E` that [`send`](Self::send) broadcast during the last tick.
    pub fn events<E: Any>(&self) -> Events<E> {
        self.read_events(Some(None))
    }

    /// Returns the events of type `E` that [`send_to`](Self::send_to) sent to `node` during the last tick.
    pub fn events_for<E: Any>(&self, node: impl Into<NodeRef>) -> Events<E> {
        self.read_events(self.node(node).map(|node| address_of(node.id())))
    }

    /// Makes the sent events readable, and wakes objects that have fallen asleep since an event was sent to their node.
    pub(in crate::scene) fn deliver_events(&mut self) {
        for node in mem::take(&mut self.pending.addressed) {
            let Some(node) = self.node_index(node.into()) else { continue };
            self.for_slots_on(node, |scene, slot| {
                if scene.slots[slot].sleep != SleepState::Awake {
                    scene.wake_slot(slot);
                }
            });
        }

        self.catch_up();
        self.events.deliver();
    }

    /// Returns the events for an address. There are none in a paused tick, or if `address` is `None`.
    fn read_events<E: Any>(&self, address: Option<Recipient>) -> Events<E> {
        let events = address.filter(|_| self.dt > 0.0).and_then(|address| self.events.read(address));
        events.unwrap_or(Events { all: None, range: 0..0 })
    }
}

#[cfg(feature = "saves")]
mod saved {
    use std::any::Any;

    use serde::{Deserialize, Serialize};

    use super::{Channels, Recipient};
    use crate::base::saving::{Erased, Format, Values, unerase};

    #[derive(Serialize, Deserialize)]
    pub(in crate::scene) struct SavedChannel {
        /// The delivered events, and then those that wait.
        events: Values,
        addresses: Vec<Recipient>,
        delivered: usize,
    }

    /// The maker for the role of an event.
    #[derive(Clone)]
    struct MakeEvent(fn(&mut Channels, Recipient, Erased));

    impl Format {
        /// Lets an `E` be an event.
        pub(crate) fn allow_event<E: Any + Send + Sync>(&mut self) {
            self.add_maker::<E, _>(MakeEvent(|channels, to, event| channels.send(to, unerase::<E>(event))));
        }
    }

    impl Channels {
        pub(in crate::scene) fn to_saved(&self) -> Vec<SavedChannel> {
            let save = |(&id, channel): (_, &dyn super::AnyChannel)| {
                let (name, [delivered, sent]) = channel.contents();
                let (addresses, events): (_, Vec<_>) = delivered.iter().chain(&sent).copied().unzip();
                // An empty channel needs its type too, or whether a save fails would depend on the tick.
                let events = Values::encode::<MakeEvent>(id, &events, || format!("the event {name}"))?;
                Some(SavedChannel { events, addresses, delivered: delivered.len() })
            };
            self.0.iter().map(|(id, channel)| (id, &**channel)).filter_map(save).collect()
        }

        pub(in crate::scene) fn load(&mut self, saved: &[SavedChannel]) -> Result<(), String> {
            for SavedChannel { events, addresses, delivered } in saved {
                let Some((events, MakeEvent(send))) = events.decode()? else { continue };
                let mut events = addresses.iter().zip(events);

                let mut own = Self::default();
                events.by_ref().take(*delivered).for_each(|(&to, event)| send(&mut own, to, event));
                own.deliver();
                events.for_each(|(&to, event)| send(&mut own, to, event));
                self.0.extend(own.0);
            }
            Ok(())
        }
    }
}

#[cfg(feature = "saves")]
pub(in crate::scene) use self::saved::SavedChannel;
