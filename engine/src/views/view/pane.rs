//! The view type and its settings.

use std::{borrow::Cow, fmt, sync::Arc};

use fanlight_render::{Color, DrawList, Effect, Layers};

use super::{aim::Aiming, fade::Fade, place::Place, see_through::SeeThrough};
use crate::{
    base::callback::Callback,
    scene::{NodeRef, SceneIn},
    spatial::space::{Space, Space2d},
    views::view_id::ViewId,
};

/// The name of the main scene, `game.scene`, which views show by default.
pub const MAIN_SCENE: &str = "main";

/// A view of a 2D game: a camera on a scene, and a place in the window. [`ViewIn`] lists the fields and methods.
///
/// ```
/// use fanlight::prelude::*;
///
/// fn add_view(game: &mut Game, player: usize, hero: NodeId) {
///     let view = View::default().with_player(player).following(hero).with_background(Color::WHITE);
///     game.views.push(view);
/// }
/// ```
pub type View = ViewIn<Space2d>;

pub(crate) type Hud<S> = Callback<Arc<dyn Fn(&SceneIn<S>, &mut DrawList) + Send + Sync>>;

pub(crate) fn hud<S: Space>(draw: impl Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static) -> Hud<S> {
    Callback::new(draw, |draw| Arc::new(draw) as _)
}

/// The HUD of an overlay that has nothing to draw yet.
pub(crate) fn blank_hud<S: Space>(_: &SceneIn<S>, _: &mut DrawList) {}

/// A view: a camera on a scene, and the place where its picture is painted.
///
/// A view paints the same pixels whether or not there are other views. Games name this type through [`View`] in 2D,
/// and through `fanlight::d3::View3d` in 3D.
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct ViewIn<S: Space> {
    /// The view's camera. Frames between ticks interpolate from the camera of the previous tick.
    pub camera: S::Camera,
    /// The nodes that the camera follows. The camera moves in every tick, just before [`Phase::Late`](crate::Phase::Late).
    ///
    /// The camera cuts to a single node that is new or has teleported. With several nodes, the camera zooms out to show
    /// them all. The camera stays still once the nodes are gone.
    pub follow: Vec<NodeRef>,
    /// The camera rig, which decides how the camera follows its nodes and how it fits the pane.
    pub rig: S::Rig,
    /// The name of the scene that the view shows. The default is [`MAIN_SCENE`].
    ///
    /// While no scene is loaded under this name, the view shows only its background.
    pub scene: Cow<'static, str>,
    /// The layers whose nodes the view draws. The default is every layer.
    pub layers: Layers,
    /// The place where the view is painted. The default is a pane of the layout.
    pub place: Place,
    /// Whether the view moves from its [`place`](Self::place) to a spare pane when the layout has one. Off by default.
    pub takes_spare_pane: bool,
    /// The number of the only window that shows the view, from 0. The default is `None`.
    ///
    /// With `None`, panes are spread evenly among the windows, a player's other views are in the same window as that
    /// player's pane, and the remaining views are in every window.
    pub window: Option<usize>,
    /// The color painted behind the scene, black by default. Earlier views show through a background that is not opaque.
    pub background: Color,
    /// The post-processing effects, applied in order to the background and the scene, but not to the HUD.
    pub effects: Vec<Effect>,
    /// The seat of the player who owns the view, if any. The view is removed when that player leaves.
    pub player: Option<usize>,
    /// Whether the view is an audio listener: sounds are heard from where it looks. On by default.
    ///
    /// Only a view that takes a pane listens.
    pub listens: bool,
    /// Whether a [dynamic split](crate::Layout::dynamic) has fixed panes for as long as this view exists. Off by default.
    ///
    /// [`Menu::in_pane`](crate::ui::Menu::in_pane) does this. Turn it on for a player's own full-pane overlay.
    pub holds_panes: bool,
    pub(crate) hud: Option<Hud<S>>,
    pub(crate) id: ViewId,
    /// Whether the view is hidden, because its player is at another machine.
    #[cfg_attr(feature = "saves", serde(skip))]
    pub(crate) is_remote: bool,
    pub(super) fade: Fade,
    pub(super) aiming: Aiming<S>,
    pub(super) see_through: SeeThrough<S>,
}

impl<S: Space> ViewIn<S> {
    /// Creates a view that takes a pane and shows every layer of the main scene, on black and with no HUD.
    pub fn new(camera: S::Camera) -> Self {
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
            holds_panes: false,
            id: ViewId::fresh(),
            is_remote: false,
            fade: Fade::NONE,
            aiming: Aiming::default(),
            see_through: SeeThrough::default(),
        }
    }

    /// Creates a view that draws only a HUD, over all the panes.
    pub fn overlay(hud: impl Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static) -> Self {
        Self { layers: Layers::NONE, place: Place::Over, background: Color::TRANSPARENT, ..Self::default() }
            .with_hud(hud)
    }

    /// Returns the view's handle.
    pub fn id(&self) -> ViewId {
        self.id
    }

    /// Returns the view with one more node for its camera to [`follow`](Self::follow).
    #[must_use]
    pub fn following(mut self, node: impl Into<NodeRef>) -> Self {
        self.follow.push(node.into());
        self
    }

    /// Returns the view with this camera [`rig`](Self::rig).
    #[must_use]
    pub fn with_rig(self, rig: S::Rig) -> Self {
        Self { rig, ..self }
    }

    /// Returns the view set to show the [`scene`](Self::scene) with this name.
    #[must_use]
    pub fn with_scene(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { scene: name.into(), ..self }
    }

    /// Returns the view set to draw only the nodes on these [`layers`](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Returns the view set to be painted in this [`place`](Self::place).
    #[must_use]
    pub fn with_place(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// Returns the view set to [move to a spare pane](Self::takes_spare_pane) when the layout has one.
    #[must_use]
    pub fn or_spare_pane(self) -> Self {
        Self { takes_spare_pane: true, ..self }
    }

    /// Returns the view set to appear only in the [`window`](Self::window) with this number, from 0.
    #[must_use]
    pub fn in_window(self, window: usize) -> Self {
        Self { window: Some(window), ..self }
    }

    /// Returns the view with this [`background`](Self::background) color.
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Returns the view with one more post-processing effect, applied after its other [`effects`](Self::effects).
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<Effect>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Returns the view owned by the [`player`](Self::player) in this seat.
    #[must_use]
    pub fn with_player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// Returns the view with a HUD drawn by this callback. See [`set_hud`](Self::set_hud).
    #[must_use]
    pub fn with_hud(mut self, hud: impl Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static) -> Self {
        self.set_hud(hud);
        self
    }

    /// Sets the callback that draws the view's HUD.
    ///
    /// The HUD is drawn over the scene and clipped to the pane, and its draw list starts in screen space. Like an
    /// object's `draw`, the callback only reads, and may run on any thread.
    pub fn set_hud<H: Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static>(&mut self, hud: H) {
        self.hud = Some(self::hud(hud));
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

impl<S: Space> ViewIn<S> {
    /// Whether the view takes a pane of the layout on this machine.
    pub(crate) fn takes_pane(&self) -> bool {
        self.place == Place::Pane && !self.is_remote
    }

    /// Returns a copy with the same id, for a snapshot. It is not `Clone`, since a game has one view for each id.
    pub(crate) fn copy(&self) -> Self {
        Self {
            follow: self.follow.clone(),
            rig: self.rig.clone(),
            scene: self.scene.clone(),
            place: self.place.clone(),
            effects: self.effects.clone(),
            hud: self.hud.clone(),
            aiming: self.aiming.clone(),
            see_through: self.see_through.clone(),
            ..*self
        }
    }
}
