//! The facts that a capture needs beyond the nodes and objects that it can see.
//!
//! State that no object holds, such as a tween, is saved as a carrier: an extra component that puts the state back when
//! it is added, and then detaches itself.

use std::{any::TypeId, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use super::part::Part;
use crate::{
    base::services::Service,
    data::reflect::{Reflect, Types},
    scene::{NodeId, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// A callback that adds one service's amendments. An error is the reason why the nodes cannot be saved.
type Amender<S> = fn(&SceneIn<S>, &mut Amendments) -> Result<(), String>;

/// A service of the scene that lists its amenders.
#[derive(Clone)]
struct Amenders<S: Space>(Vec<Amender<S>>);

impl<S: Space> Service for Amenders<S> {}

impl<S: Space> Default for Amenders<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Adjustments to what one capture saves, gathered from the scene's services.
#[derive(Default)]
pub(crate) struct Amendments {
    /// The root of the subtree that is being captured, or `None` for the whole scene.
    pub(crate) root: Option<NodeId>,
    /// The nodes that captured objects refer to, and that an earlier attempt has left out.
    pub(crate) referenced: FxHashSet<NodeId>,
    /// Overrides whether a node is saved.
    pub(crate) is_saved: FxHashMap<NodeId, bool>,
    /// The objects of which only some leaves are saved, with those leaves.
    pub(crate) partial: FxHashMap<ObjectId, Vec<usize>>,
    /// The carriers to save after each node's own objects.
    pub(super) carriers: FxHashMap<NodeId, Vec<Part>>,
}

impl Amendments {
    /// Adds an amender to a scene. Amenders run in the order that they were registered.
    pub(crate) fn register<S: Space>(scene: &mut SceneIn<S>, amender: Amender<S>) {
        scene.services.get_or_default::<Amenders<S>>().0.push(amender);
    }

    /// Runs all of a scene's amenders.
    pub(super) fn gather<S: Space>(
        scene: &SceneIn<S>,
        root: Option<NodeId>,
        referenced: FxHashSet<NodeId>,
    ) -> Result<Self, String> {
        let mut this = Self { root, referenced, ..Self::default() };
        let Amenders(amenders) = scene.services.expect::<Amenders<S>>();
        amenders.iter().try_for_each(|amend| amend(scene, &mut this))?;
        Ok(this)
    }

    /// Whether a node is within the subtree that is being captured.
    #[cfg(feature = "tiled")]
    pub(crate) fn covers<S: Space>(&self, node: NodeIn<S>) -> bool {
        self.root.is_none_or(|root| node.is_within(root))
    }

    /// Whether a node is to be saved.
    pub(crate) fn saves<S: Space>(&self, node: NodeIn<S>) -> bool {
        self.is_saved.get(&node.id()).copied().unwrap_or(node.is_saved())
    }

    /// Saves `carrier` as if it were the last object on `node`.
    pub(crate) fn add_carrier<T: Reflect>(&mut self, types: &Types, node: NodeId, carrier: &T) {
        self.carriers.entry(node).or_default().push(part_for(types, carrier));
    }

    #[cfg(feature = "tiled")]
    pub(crate) fn has_carrier(&self, node: NodeId) -> bool {
        self.carriers.contains_key(&node)
    }
}

/// Converts a stock object that is not in a scene to a part.
pub(super) fn part_for<T: Reflect>(types: &Types, object: &T) -> Part {
    let info = Arc::clone(types.of(TypeId::of::<T>()).expect("stock objects are registered"));
    let values = info.leaves.iter().map(|leaf| leaf.of(object)).enumerate();
    let properties = values.filter(|(leaf, value)| !value.is_same(&info.leaves[*leaf].default)).collect();
    Part { info, number: 0, properties }
}
