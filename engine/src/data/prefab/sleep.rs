//! Keeps objects asleep through a save.

use crate::{
    data::{reflect, reflect::Types},
    scene::{Component, ContextIn, NodeIn, ObjectId, SceneIn},
    spatial::space::Space,
};

/// The types whose sleep is not saved. Physics puts them to sleep by itself, and they have no update to miss.
const LEFT_TO_PHYSICS: [&str; 2] = ["Body", "Fixture"];

/// The carrier that puts a node's sleeping objects back to sleep after a load.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedSleep {
    objects: Vec<ObjectId>,
}

reflect!(SavedSleep { objects });

impl SavedSleep {
    /// Returns the carrier for a node, or `None` if all of the node's objects are awake.
    pub(super) fn of<S: Space>(scene: &SceneIn<S>, types: &Types, node: NodeIn<S>) -> Option<Self> {
        let objects = Vec::from_iter(node.objects().filter(|&object| Self::covers(scene, types, object)));
        (!objects.is_empty()).then_some(Self { objects })
    }

    /// Whether an object is saved as asleep.
    pub(crate) fn covers<S: Space>(scene: &SceneIn<S>, types: &Types, object: ObjectId) -> bool {
        let info = || types.of(scene.type_of(object)?.0);
        scene.is_asleep(object) && info().is_some_and(|info| !LEFT_TO_PHYSICS.contains(&info.name))
    }
}

impl<S: Space> Component<S> for SavedSleep {
    fn on_add(&mut self, context: &mut ContextIn<S>) {
        self.objects.iter().for_each(|&object| context.sleep(object));
        let this = context.id();
        context.detach(this);
    }
}
