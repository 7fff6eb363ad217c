//! What the overlay and the inspector need to know about 2D and about 3D.

use fanlight_render::{DrawList, glam::Vec2};

#[cfg(feature = "3d")]
use crate::spatial::space::Space3d;
use crate::{
    game::GameIn,
    platform::target::RenderTarget,
    scene::{ObjectId, SceneIn},
    spatial::space::{Space, Space2d},
};

/// A space whose games can be inspected. The trait is public only as a supertrait of `Playable`, and no game can name
/// it.
pub trait Inspectable: Space {
    /// Returns the index of the view at `pixel`, and the objects there from the top down.
    fn pick(game: &GameIn<Self>, pixel: Vec2, target: RenderTarget) -> Option<(usize, Vec<ObjectId>)>;

    /// Outlines the bodies, fixtures and joints that are being simulated, and any navigation meshes.
    fn draw_physics(scene: &SceneIn<Self>, hud: &mut DrawList);
}

impl Inspectable for Space2d {
    fn pick(game: &GameIn<Self>, pixel: Vec2, target: RenderTarget) -> Option<(usize, Vec<ObjectId>)> {
        game.pick_in(pixel, target).map(|pick| (pick.view, pick.objects))
    }

    #[cfg_attr(not(feature = "physics"), expect(unused_variables))]
    fn draw_physics(scene: &SceneIn<Self>, hud: &mut DrawList) {
        #[cfg(feature = "physics")]
        crate::physics::d2::Physics::draw(scene, hud);
    }
}

#[cfg(feature = "3d")]
impl Inspectable for Space3d {
    fn pick(game: &GameIn<Self>, pixel: Vec2, target: RenderTarget) -> Option<(usize, Vec<ObjectId>)> {
        let pick = game.pick_in(pixel, target)?;
        Some((pick.view, pick.objects.iter().map(|(object, _)| *object).collect()))
    }

    #[cfg_attr(not(any(feature = "physics-3d", feature = "navigation")), expect(unused_variables))]
    fn draw_physics(scene: &SceneIn<Self>, hud: &mut DrawList) {
        #[cfg(feature = "physics-3d")]
        crate::physics::d3::Physics::draw(scene, hud);
        #[cfg(feature = "navigation")]
        crate::navigation::NavMesh::draw(scene, hud);
    }
}
