//! Loading, replacing and unloading scenes.

use std::{cell::RefCell, mem, rc::Rc};

use super::{GameIn, views::SceneViews};
use crate::{
    base::random::Rng, data::animation::Animator, scene::SceneIn, spatial::space::Space,
    views::view::MAIN_SCENE,
};

/// A callback that [`GameIn::furnish_scenes`] runs on each new scene.
pub(super) type SceneInitializer<S> = Rc<RefCell<dyn FnMut(&mut SceneIn<S>)>>;

/// # Scenes
///
/// A state has a main scene, which is [`scene`](Self::scene), and any number of others. All of them tick,
/// in the order they were loaded, and each view shows one. Loading and unloading happen when the tick ends.
impl<S: Space> GameIn<S> {
    /// Creates an empty scene, to fill and then pass to [`load_scene`](Self::load_scene). Handles into the scene work
    /// before it is loaded.
    pub fn new_scene(&mut self) -> SceneIn<S> {
        let mut scene = SceneIn::new(self.assets.clone(), self.scene.problems.clone());
        self.furnish(&mut scene);
        scene
    }

    /// Gives a bare scene the input, the types, the random number generator and all else that every scene has.
    pub(super) fn furnish(&mut self, scene: &mut SceneIn<S>) {
        scene.services.insert(self.copy_input());
        scene.services.insert(SceneViews::<S>::new());
        scene.services.insert(self.type_registry.clone());

        // Stream numbers count down from the top of the range, to keep clear of the streams that games choose.
        scene.resources.insert(Rng::stream(self.seed, self.scenes_made.wrapping_neg()));
        self.scenes_made += 1;

        self.scene_initializers.iter().for_each(|furnish| furnish.borrow_mut()(scene));
    }

    /// Calls `furnish` with each scene of the current state, and with every scene that is created from now on. Use it
    /// to give all scenes a resource.
    pub fn furnish_scenes(&mut self, mut furnish: impl FnMut(&mut SceneIn<S>) + 'static) {
        self.note_addition(&furnish);
        self.scenes_mut().for_each(&mut furnish);
        self.top.loads.iter_mut().filter_map(|(_, scene)| scene.as_mut()).for_each(&mut furnish);
        self.scene_initializers.push(Rc::new(RefCell::new(furnish)));
    }

    /// Loads `scene` under `name` when the tick ends. A scene that already has the name, such as [`MAIN_SCENE`], is
    /// unloaded first.
    pub fn load_scene(&mut self, name: impl Into<String>, scene: SceneIn<S>) {
        self.top.loads.push((name.into(), Some(scene)));
    }

    /// Unloads the scene called `name` when the tick ends: runs `on_destroy` for all its objects, and drops it. The
    /// main scene is replaced by an empty one.
    pub fn unload_scene(&mut self, name: impl Into<String>) {
        self.top.loads.push((name.into(), None));
    }

    /// Returns the scene that is loaded under `name`.
    pub fn scene_named(&self, name: &str) -> Option<&SceneIn<S>> {
        self.top.scene(&self.scene, name)
    }

    /// Returns the scene that is loaded under `name`, mutably.
    pub fn scene_named_mut(&mut self, name: &str) -> Option<&mut SceneIn<S>> {
        let named = self.top.named.iter_mut().find(|(other, _)| other == name).map(|(_, scene)| scene);
        if name == MAIN_SCENE { Some(&mut self.scene) } else { named }
    }

    /// Returns the scene called `name` in the nearest state below the current one that has such a scene. A pause menu or
    /// a map screen reads the game that it covers this way. A main scene with no nodes, as a menu's is, is passed over.
    pub fn scene_below(&self, name: &str) -> Option<&SceneIn<S>> {
        let mut scenes = self.covered.iter().rev().filter_map(|entry| entry.data.scene(&entry.scene, name));
        let filled = scenes.clone().find(|scene| name != MAIN_SCENE || scene.roots().next().is_some());
        filled.or_else(|| scenes.next())
    }

    /// Iterates over the scenes of all the states below the current one, starting with the nearest state's main scene.
    pub fn scenes_below(&self) -> impl Iterator<Item = &SceneIn<S>> {
        self.covered.iter().rev().flat_map(|entry| entry.data.scenes(&entry.scene))
    }

    /// Does this tick's share of hot reloading, and refreshes the scenes of every state if anything has changed. Returns
    /// whether anything has.
    pub(crate) fn reload_assets(&mut self) -> bool {
        let has_reloaded = self.assets.poll(self.ticks);
        if has_reloaded {
            self.refresh_languages();
        }

        let has_changed = self.assets.take_renewal() || has_reloaded;
        if has_changed {
            let covered = self.covered.iter_mut().flat_map(|entry| entry.data.scenes_mut(&mut entry.scene));
            let renew = |scene: &mut SceneIn<S>| {
                if has_reloaded || scene.has_outdated_instances() || Animator::any_outdated(scene) {
                    // Animated poses must not be mistaken for overrides of a prefab.
                    Animator::let_go(scene);
                    scene.refresh_instances();

                    // An image may have come back at another size.
                    scene.measure_again();
                }
            };

            covered.for_each(renew);
            self.scenes_mut().for_each(renew);
        }
        has_changed
    }

    /// Loads and unloads the scenes that were requested, and applies whatever has been done to the scenes since the
    /// last tick.
    pub(super) fn finish_loads(&mut self) {
        self.share_input();
        self.share_views();
        self.scenes_mut().for_each(SceneIn::catch_up);

        for (name, scene) in mem::take(&mut self.top.loads) {
            // There is always a main scene, so unloading it loads an empty one.
            let scene = scene.or_else(|| (name == MAIN_SCENE).then(|| self.new_scene()));
            match (scene, self.scene_named_mut(&name)) {
                (Some(new), Some(loaded)) => mem::replace(loaded, new).unload(),
                (Some(new), None) => self.top.named.push((name.clone(), new)),
                (None, _) => self
                    .top
                    .named
                    .extract_if(.., |(other, _)| *other == name)
                    .for_each(|(_, scene)| scene.unload()),
            }

            self.share_views();
            self.scenes_mut().for_each(SceneIn::catch_up);
            self.views.iter_mut().filter(|view| view.scene == name).for_each(|view| view.cut());
        }

        self.forget_destroyed_nodes();
    }
}

/// # Random numbers
impl<S: Space> SceneIn<S> {
    /// The scene's random number generator, which is derived from the game's seed.
    pub fn rng(&mut self) -> &mut Rng {
        self.resource_mut()
    }
}
