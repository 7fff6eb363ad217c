use std::{any::type_name, borrow::Cow, fmt};

use fanlight_render::{Color, DrawList, Rect};

use crate::{
    Layers,
    scene::{NodeRef, SceneIn},
    space::{Space, Space2d},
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

/// One pane: a camera on the scene, and where its picture goes.
///
/// Its pixels are what it would have drawn alone. Later views are painted over earlier ones.
pub struct ViewIn<S: Space> {
    /// What it looks through. Frames between ticks blend from the camera of the tick before.
    pub camera: S::Camera,
    /// The node that the camera is pointed at in every tick, just before [`Phase::Late`](crate::Phase::Late).
    /// The camera cuts to a new node, and stays where it is once the node is gone.
    pub follow: Option<NodeRef>,
    /// The name of the scene it shows. While none is loaded under that name, it shows only its background.
    pub scene: Cow<'static, str>,
    /// It draws only the nodes that are on one of these layers.
    pub layers: Layers,
    /// Its own part of the target, from `(0, 0)` at the top left to `(1, 1)` at the bottom right. With
    /// `None` it takes the next pane of the layout.
    pub region: Option<Rect>,
    /// Painted under everything. Where it is not opaque, earlier views show through.
    pub background: Color,
    /// Whose view it is, from 0, for `draw` to read.
    pub player: Option<usize>,
    pub(crate) hud: Option<Hud<S>>,
    previous_camera: Option<S::Camera>,
    /// The node that the camera was last pointed at.
    aimed_at: Option<NodeRef>,
}

impl<S: Space> ViewIn<S> {
    /// A view of every layer of the main scene, with a black background and no HUD.
    pub fn new(camera: S::Camera) -> Self {
        Self {
            camera,
            follow: None,
            scene: MAIN_SCENE.into(),
            layers: Layers::ALL,
            region: None,
            background: Color::BLACK,
            player: None,
            hud: None,
            previous_camera: None,
            aimed_at: None,
        }
    }

    /// With its camera [following](Self::follow) a node.
    #[must_use]
    pub fn following(self, node: impl Into<NodeRef>) -> Self {
        Self { follow: Some(node.into()), ..self }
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

    /// With this [`region`](Self::region).
    #[must_use]
    pub fn with_region(self, region: Rect) -> Self {
        Self { region: Some(region), ..self }
    }

    /// With this [`background`](Self::background).
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// With this [`player`](Self::player).
    #[must_use]
    pub fn with_player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// With a HUD, which is drawn over the scene, starts in screen space and is clipped to the pane.
    ///
    /// Like an object's `draw`, it only reads, and may run on any thread.
    #[must_use]
    pub fn with_hud<H>(self, hud: H) -> Self
    where
        H: Fn(&SceneIn<S>, &mut DrawList) + Send + Sync + 'static,
    {
        Self { hud: Some(Hud { draw: Box::new(hud), type_name: type_name::<H>() }), ..self }
    }

    /// Shows this tick's camera at once, with no blend from where it was.
    pub fn cut(&mut self) {
        self.previous_camera = None;
    }

    pub(crate) fn begin_tick(&mut self) {
        self.previous_camera = Some(self.camera);
    }

    pub(crate) fn aim(&mut self, scene: &SceneIn<S>) {
        let Some(node) = self.follow.and_then(|node| scene.node(node)) else {
            self.aimed_at = None;
            return;
        };
        S::follow(&mut self.camera, &node.world_matrix());
        if node.has_jumped() {
            self.cut();
        } else if self.aimed_at != self.follow {
            // The node is still blended, so the camera starts from where the node does.
            S::follow(self.previous_camera.insert(self.camera), &node.blended_matrix(0.0));
        }
        self.aimed_at = self.follow;
    }

    /// Aims a view that has been given a new node since the last tick, and leaves any other as it is.
    pub(crate) fn catch_up(&mut self, scene: &SceneIn<S>) {
        if self.aimed_at != self.follow {
            self.aim(scene);
        }
    }

    pub(crate) fn blended_camera(&self, fraction: f32) -> S::Camera {
        self.previous_camera
            .map_or(self.camera, |previous| S::blend_cameras(&previous, &self.camera, fraction))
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
