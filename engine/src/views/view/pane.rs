use std::{
    any::type_name,
    borrow::Cow,
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use fanlight_render::{Color, DrawList, Effect, Layers};

use super::{aim::Aiming, place::Place};
use crate::{
    scene::{NodeRef, SceneIn},
    spatial::space::{Space, Space2d},
};

/// The name of the scene that `game.scene` is, and that a view shows unless told otherwise.
pub const MAIN_SCENE: &str = "main";

/// One pane of a 2D game.
pub type View = ViewIn<Space2d>;

type DrawHud<S> = dyn Fn(&SceneIn<S>, &mut DrawList) + Send + Sync;

pub(crate) struct Hud<S: Space> {
    pub(crate) draw: Box<DrawHud<S>>,
    pub(crate) type_name: &'static str,
}

/// A camera on a scene, and where its picture goes. Its pixels are what it would have drawn alone.
pub struct ViewIn<S: Space> {
    /// What it looks through. Frames between ticks blend from the camera of the tick before.
    pub camera: S::Camera,
    /// The nodes that the camera is moved after in every tick, just before [`Phase::Late`](crate::Phase::Late).
    ///
    /// It cuts to a single node that is new or has teleported. With several it draws back to show them all.
    /// It stays where it is once they are gone.
    pub follow: Vec<NodeRef>,
    /// How the camera follows them, and how it suits its pane.
    pub rig: S::Rig,
    /// The name of the scene it shows. While none is loaded under that name, it shows only its background.
    pub scene: Cow<'static, str>,
    /// It draws only the nodes that are on one of these layers.
    pub layers: Layers,
    /// Where its picture goes.
    pub place: Place,
    /// Whether it leaves that place for a pane that the layout has to spare, when it has one.
    pub takes_spare_pane: bool,
    /// The one window it is in, from 0. With `None`, panes are dealt evenly among the windows, a player's
    /// other views go with their pane, and the rest are in every window.
    pub window: Option<usize>,
    /// Painted under everything. Where it is not opaque, earlier views show through.
    pub background: Color,
    /// Applied in turn to its background and its scene, but not to its HUD.
    pub effects: Vec<Effect>,
    /// The seat whose view it is. The view is removed when that player leaves.
    pub player: Option<usize>,
    /// Whether sounds are heard from where it looks, if it takes a pane. On by default.
    pub listens: bool,
    pub(crate) hud: Option<Hud<S>>,
    /// Tells it from other views as they come and go.
    pub(crate) id: u64,
    pub(super) aiming: Aiming<S>,
}

impl<S: Space> ViewIn<S> {
    /// A pane that shows every layer of the main scene, with a black background and no HUD.
    pub fn new(camera: S::Camera) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            camera,
            follow: Vec::new(),
            rig: S::Rig::default(),
            scene: MAIN_SCENE.into(),
            layers: Layers::ALL,
            place: Place::Pane,
            takes_spare_pane: false,
            window: None,
            background: Color::BLACK,
            effects: Vec::new(),
            player: None,
            listens: true,
            hud: None,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            aiming: Aiming::default(),
        }
    }

    /// Nothing but a HUD, over all the panes.
    pub fn overlay(hud: impl Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static) -> Self {
        Self { layers: Layers::NONE, place: Place::Over, background: Color::TRANSPARENT, ..Self::default() }
            .with_hud(hud)
    }

    /// With one more node to [`follow`](Self::follow).
    #[must_use]
    pub fn following(mut self, node: impl Into<NodeRef>) -> Self {
        self.follow.push(node.into());
        self
    }

    /// With this [`rig`](Self::rig).
    #[must_use]
    pub fn with_rig(self, rig: S::Rig) -> Self {
        Self { rig, ..self }
    }

    /// Showing this [`scene`](Self::scene).
    #[must_use]
    pub fn with_scene(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { scene: name.into(), ..self }
    }

    /// With these [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// With this [`place`](Self::place).
    #[must_use]
    pub fn with_place(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// One that [`takes_spare_pane`](Self::takes_spare_pane).
    #[must_use]
    pub fn or_spare_pane(self) -> Self {
        Self { takes_spare_pane: true, ..self }
    }

    /// In this [`window`](Self::window).
    #[must_use]
    pub fn in_window(self, window: usize) -> Self {
        Self { window: Some(window), ..self }
    }

    /// With this [`background`](Self::background).
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// With one more of its [`effects`](Self::effects).
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<Effect>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// With this [`player`](Self::player).
    #[must_use]
    pub fn with_player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// With this HUD. See [`set_hud`](Self::set_hud).
    #[must_use]
    pub fn with_hud(mut self, hud: impl Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static) -> Self {
        self.set_hud(hud);
        self
    }

    /// Gives it a HUD, which is drawn over the scene, starts in screen space and is clipped to the pane.
    ///
    /// Like an object's `draw`, it only reads, and may run on any thread.
    pub fn set_hud<H: Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static>(&mut self, hud: H) {
        self.hud = Some(Hud { draw: Box::new(hud), type_name: type_name::<H>() });
    }
}

impl<S: Space> Default for ViewIn<S> {
    fn default() -> Self {
        Self::new(S::Camera::default())
    }
}

impl<S: Space> fmt::Debug for ViewIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("camera", &self.camera)
            .field("player", &self.player)
            .finish_non_exhaustive()
    }
}
