//! Compiling shaders ahead of the first frame that needs them.

use fanlight_render::{Texture, glam::UVec2};

use super::GameIn;
use crate::{
    base::{error::GameResult, services::Service},
    scene::SceneIn,
    spatial::space::Space,
    views::{
        layout::{Glide, Layout, PerView},
        view::{Place, Split, ViewFrame, ViewIn, ViewSet},
    },
};

/// The most warm-ups that wait for a frame. A run that paints nothing drops the oldest.
const MOST_WAITING: usize = 64;
/// The size of a warm-up's picture. Pipelines do not depend on it.
const PICTURE_SIZE: UVec2 = UVec2::splat(64);

/// Marks the scene of a warm-up, which must have no effect outside itself.
#[derive(Clone)]
pub(crate) struct WarmUpMark;

impl Service for WarmUpMark {}

/// A scene that is painted once, on a texture that nothing shows.
pub(crate) struct WarmUp<S: Space> {
    view: ViewIn<S>,
    scene: SceneIn<S>,
    layout: Layout,
    glide: Glide,
    split: Split,
}

impl<S: Space> WarmUp<S> {
    pub(crate) fn view_frames(&self) -> PerView<ViewFrame<'_, S>> {
        let Self { view, scene, layout, glide, split } = self;
        let set = ViewSet { views: std::slice::from_ref(view), layout, glide, split, beneath: None };
        let mut view_frames = set.view_frames(PICTURE_SIZE.into(), 1.0);
        for view_frame in &mut view_frames {
            view_frame.scene = Some(scene);
        }
        view_frames
    }
}

impl<S: Space> GameIn<S> {
    /// Compiles the shaders that some objects will need, so that play does not stutter when the objects first appear.
    /// Call it during setup, or while a loading screen shows.
    ///
    /// `fill` spawns a sample of each object into a temporary scene. The next frame paints that scene once through
    /// `view`, out of sight and with culling off, and then drops it. Several warm-ups take a frame each. The view's
    /// effects and HUD are painted too. The scene makes no sound and is never ticked, so an emitter needs a `burst`.
    ///
    /// A compiled [`Shader`](fanlight_render::Shader) is kept for as long as the game keeps a clone of it, or of a
    /// material that uses it. If the graphics device is lost, shaders are compiled again as they are used.
    ///
    /// ```
    /// use fanlight::prelude::*;
    ///
    /// fn prepare_explosions(game: &mut Game) -> GameResult {
    ///     game.warm_up(View::default().with_effect(Effect::blur(4.0)), |scene| {
    ///         scene.spawn(Light::new(LightStyle::point(80.0, Color::WHITE)));
    ///         Ok(())
    ///     })
    /// }
    /// ```
    ///
    /// # Errors
    /// Returns any error from `fill`.
    pub fn warm_up(
        &mut self,
        view: ViewIn<S>,
        fill: impl FnOnce(&mut SceneIn<S>) -> GameResult,
    ) -> GameResult {
        // Adding a warm-up must not change the random numbers of the scenes that come after it.
        let scenes_made = self.scenes_made;
        let mut scene = SceneIn::new(self.assets.clone(), self.scene.problems.clone());
        scene.services.insert(WarmUpMark);
        self.furnish(&mut scene);
        self.scenes_made = scenes_made;

        fill(&mut scene)?;
        scene.catch_up();

        let mut view = view.with_place(Place::Texture(Texture::blank(PICTURE_SIZE)?));
        view.window = None;
        if self.warm_ups.len() == MOST_WAITING {
            self.warm_ups.pop_front();
        }
        self.warm_ups.push_back(WarmUp {
            view,
            scene,
            layout: Layout::default(),
            glide: Glide::default(),
            split: Split::default(),
        });
        Ok(())
    }
}
