//! Moving nodes between the scenes of a state, with the views that follow them.

use std::iter;

use super::GameIn;
use crate::{
    scene::{Moved, NodeRef, SceneError, SceneIn},
    spatial::space::Space,
    views::view::MAIN_SCENE,
};

/// The moves that the mixer has not yet seen.
#[cfg(feature = "audio")]
#[derive(Clone, Default)]
pub(crate) struct RecentMoves(pub(crate) Vec<Moved>);

#[cfg(feature = "audio")]
impl crate::base::services::Service for RecentMoves {}

/// # Moving between scenes
impl<S: Space> GameIn<S> {
    /// Moves a node, its descendants and all their objects to the scene called `name`, at once. The node becomes
    /// the last top-level node there, and keeps its world transform. A node that is in that scene already stays as it is.
    ///
    /// If a scene is waiting to be [loaded](Self::load_scene) under the name, the node goes into that scene. A hero can
    /// thus be carried into the level that replaces the current one.
    ///
    /// The objects keep all their data, and neither `on_destroy` nor `on_add` runs. They are updated, drawn and found by
    /// queries in the new scene once this tick has ended. Tweens go on, and so do prefab instances, animation and sound.
    /// Timers and events stay with the old scene, so those of the moved nodes end. If the node had a parent, so do the
    /// tweens of its own transform.
    ///
    /// Everything that moves gets a new handle, which the result gives. The handles in the moved objects' registered properties, in views
    /// and in [`destroy_on_leave`](Self::destroy_on_leave) are replaced. A view whose followed nodes have all moved
    /// cuts to the new scene. Nodes that refer to each other must move together, under one parent.
    ///
    /// ```
    /// use fanlight::prelude::*;
    ///
    /// fn enter_cave(game: &mut Game, hero: NodeId) -> GameResult<NodeId> {
    ///     let hero = game.move_to_scene(hero, "cave")?.root();
    ///     let cave = game.scene_named_mut("cave").ok_or("no cave")?;
    ///     cave.node_mut(hero).ok_or("no hero")?.set_position(vec2(40.0, 40.0));
    ///     Ok(hero)
    /// }
    /// ```
    ///
    /// # Errors
    /// If the node is in none of the current state's scenes, or no scene will have that `name` when the tick ends.
    pub fn move_to_scene(&mut self, node: impl Into<NodeRef>, name: &str) -> Result<Moved, SceneError> {
        let node = node.into();
        let top = self.scenes().find_map(|scene| scene.node(node)).ok_or(SceneError::NoSuchNode)?.id();

        let named = self.top.named.iter_mut().map(|(name, scene)| (name.as_str(), scene));
        let mut scenes = Vec::from_iter(iter::once((MAIN_SCENE, &mut self.scene)).chain(named));
        let target = match self.top.loads.iter_mut().rfind(|(other, _)| other == name) {
            Some((_, waiting)) => waiting.as_mut(),
            None => {
                scenes.iter().position(|(other, _)| *other == name).map(|index| scenes.swap_remove(index).1)
            }
        };
        let target = target.ok_or(SceneError::NoSuchScene)?;
        let Some((source_name, source)) = scenes.into_iter().find(|(_, scene)| scene.node(top).is_some())
        else {
            return Ok(Moved::nothing(top));
        };

        source.discard_tile_fixtures(top);
        if source.node(top).is_some_and(|node| node.parent().is_some()) {
            source.end_transform_tweens(top);
        }
        let moved = source.transfer(top.into(), target)?;
        target.relink_properties(&moved);
        target.adopt_tweens(source, &moved);

        for view in &mut self.views {
            view.follow.iter_mut().for_each(|followed| *followed = moved.node_ref(*followed));
            let follows_any_in = |scene: &SceneIn<S>| view.follow.iter().any(|&it| scene.node(it).is_some());
            if view.scene == source_name && !follows_any_in(source) && follows_any_in(target) {
                view.scene = name.to_owned().into();
                view.cut();
            }
        }

        self.top.joins.relink(&moved);
        #[cfg(feature = "audio")]
        self.services.get_or_default::<RecentMoves>().0.push(moved.clone());
        Ok(moved)
    }
}
