//! Loading, replacing and unloading scenes.

use std::{iter, mem};

use super::GameIn;
use crate::{base::random::Rng, scene::SceneIn, spatial::space::Space, views::view::MAIN_SCENE};

pub(super) type Furnisher<S> = Box<dyn FnMut(&mut SceneIn<S>)>;

/// # Scenes
///
/// A state has a main scene, which is [`scene`](Self::scene), and any number of others. All of them tick,
/// in the order they were loaded, and each view shows one. Loading and unloading happen when the tick ends.
impl<S: Space> GameIn<S> {
    /// An empty scene, to fill and then load. Its handles work from the start.
    pub fn new_scene(&mut self) -> SceneIn<S> {
        let mut scene = SceneIn::new(self.assets.clone(), self.scene.problems.clone());
        scene.services.insert(self.copy_input());
        scene.services.insert(self.type_registry.clone());
        // From the top of the range, to keep clear of the streams that games choose.
        scene.resources.insert(Rng::stream(self.seed, self.scenes_made.wrapping_neg()));
        self.scenes_made += 1;

        self.furnishers.iter_mut().for_each(|furnish| furnish(&mut scene));
        scene
    }

    /// Calls `furnish` with each scene of the present state, and with every scene that is made from now on:
    /// to give them all a resource.
    pub fn furnish_scenes(&mut self, mut furnish: impl FnMut(&mut SceneIn<S>) + 'static) {
        self.scenes_mut().for_each(&mut furnish);
        self.top.loads.iter_mut().filter_map(|(_, scene)| scene.as_mut()).for_each(&mut furnish);
        self.furnishers.push(Box::new(furnish));
    }

    /// Loads `scene` under `name`. One that has the name already, such as [`MAIN_SCENE`], is unloaded first.
    pub fn load_scene(&mut self, name: impl Into<String>, scene: SceneIn<S>) {
        self.top.loads.push((name.into(), Some(scene)));
    }

    /// Runs `on_destroy` for all that a scene holds, and drops it. The main scene is left empty.
    pub fn unload_scene(&mut self, name: impl Into<String>) {
        self.top.loads.push((name.into(), None));
    }

    /// The scene that is loaded under `name`.
    pub fn scene_named(&self, name: &str) -> Option<&SceneIn<S>> {
        self.top.scene(&self.scene, name)
    }

    /// The scene that is loaded under `name`, to change.
    pub fn scene_named_mut(&mut self, name: &str) -> Option<&mut SceneIn<S>> {
        let named = self.top.named.iter_mut().find(|(other, _)| other == name).map(|(_, scene)| scene);
        if name == MAIN_SCENE { Some(&mut self.scene) } else { named }
    }

    /// Does this tick's share of hot reloading. An image may come back at another size.
    pub(crate) fn reload_assets(&mut self) {
        let has_reloaded = self.assets.poll(self.ticks);
        if self.assets.take_renewal() || has_reloaded {
            let covered = self.covered.iter_mut().flat_map(|entry| {
                iter::once(&mut entry.scene).chain(entry.rest.named.iter_mut().map(|(_, scene)| scene))
            });
            let renew = |scene: &mut SceneIn<S>| {
                if has_reloaded || scene.has_outdated_instances() {
                    crate::data::animation::Animator::let_go(scene);
                    scene.refresh_instances();
                    scene.measure_again();
                }
            };
            covered.for_each(renew);
            self.scenes_mut().for_each(renew);
        }
    }

    /// Also takes in whatever has been done to the scenes since the last tick.
    pub(super) fn finish_loads(&mut self) {
        self.share_input();
        self.scenes_mut().for_each(SceneIn::catch_up);
        for (name, scene) in mem::take(&mut self.top.loads) {
            let scene = scene.or_else(|| (name == MAIN_SCENE).then(|| self.new_scene()));
            match (scene, self.scene_named_mut(&name)) {
                (Some(new), Some(loaded)) => mem::replace(loaded, new).unload(),
                (Some(new), None) => self.top.named.push((name.clone(), new)),
                (None, _) => {
                    self.top.named.extract_if(.., |(other, _)| *other == name).for_each(|it| it.1.unload())
                }
            }
            self.scenes_mut().for_each(SceneIn::catch_up);
            self.views.iter_mut().filter(|view| view.scene == name).for_each(|view| view.cut());
        }
        self.forget_lost_belongings();
    }
}

/// # Random numbers
impl<S: Space> SceneIn<S> {
    /// The scene's random generator, which follows from the game's seed.
    pub fn rng(&mut self) -> &mut Rng {
        self.resource_mut()
    }
}
