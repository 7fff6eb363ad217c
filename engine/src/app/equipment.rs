//! What running a game needs of its space, beyond what a scene does.

use fanlight_render::{Cost, DrawList, Frame, GpuError, Recording, glam::Vec2};

use crate::{
    game::GameIn,
    layout::Target,
    prefab::Amendments,
    scene::SceneIn,
    space::{Space, Space2d},
    *,
};

/// It is public only as a part of [`Playable`](super::Playable), and no game can name it.
pub trait Equipped: Space {
    /// Adds its stock objects and its physics.
    fn install(game: &mut GameIn<Self>);
    /// Uploads a view, given the lists of its shadow maps.
    fn add(
        frame: &mut Frame,
        view: &Recording<Self::List>,
        shadows: &[&Self::List],
    ) -> Result<Cost, GpuError>;
    /// The view at a pixel, and the objects there from the top down.
    fn pick(game: &GameIn<Self>, pixel: Vec2, target: Target) -> Option<(usize, Vec<ObjectId>)>;
    /// Outlines what is being simulated.
    fn draw_physics(scene: &SceneIn<Self>, hud: &mut DrawList);
}

/// The names that files have for the stock objects never change. A 3D type's is its own without the `3d`.
macro_rules! register {
    ($game:ident: $($type:ident)*) => { $($game.register::<$type, _>(stringify!($type).trim_end_matches("3d"));)* };
}

pub(super) fn install<S: Equipped>(game: &mut GameIn<S>) {
    use crate::{animation::SavedTween, prefab::SavedSleep};

    register!(game: AnimationPlayer Animator SavedTween SavedSleep);
    Amendments::register::<S>(&game.assets, SavedTween::amend);
    #[cfg(feature = "audio")]
    register!(game: Speaker Listener);
    S::install(game);
}

impl Equipped for Space2d {
    fn install(game: &mut Game) {
        use ui::EdgeMarker;
        register!(game: Sprite NineSlice Backdrop Label Figure Fixture Light AmbientLight Emitter Trail Decals);
        register!(game: TileMap TileSprite EdgeMarker);
        #[cfg(feature = "aseprite")]
        register!(game: AnimatedSprite);
        #[cfg(feature = "tiled")]
        {
            use tiles::SavedMapChanges;
            register!(game: Level SavedMapChanges);
            Amendments::register(&game.assets, SavedMapChanges::amend);
        }
        #[cfg(feature = "physics")]
        {
            register!(game: Body Joint Character);
            physics::plane::install(game);
        }
    }

    fn add(frame: &mut Frame, view: &Recording, _: &[&DrawList]) -> Result<Cost, GpuError> {
        frame.add(view)
    }

    fn pick(game: &Game, pixel: Vec2, target: Target) -> Option<(usize, Vec<ObjectId>)> {
        game.pick_in(pixel, target).map(|pick| (pick.view, pick.objects))
    }

    #[cfg_attr(not(feature = "physics"), expect(unused_variables))]
    fn draw_physics(scene: &Scene, hud: &mut DrawList) {
        #[cfg(feature = "physics")]
        Physics::draw(scene, hud);
    }
}

#[cfg(feature = "3d")]
mod in_3d {
    use super::*;
    use crate::d3::*;

    impl Equipped for Space3d {
        fn install(game: &mut Game3d) {
            crate::reflect::Types::use_3d_nodes(&game.assets);
            #[cfg(feature = "gltf")]
            Prefab::import_with(&game.assets, crate::gltf::import);
            register!(game: Model Deformer Billboard Label3d Emitter3d Fixture3d Light3d Environment Lens);
            #[cfg(feature = "physics-3d")]
            {
                register!(game: Body3d Joint3d Character3d);
                physics::d3::install(game);
            }
        }

        fn add(
            frame: &mut Frame,
            view: &Recording<DrawList3d>,
            shadows: &[&DrawList3d],
        ) -> Result<Cost, GpuError> {
            frame.add_3d(view, shadows)
        }

        fn pick(game: &Game3d, pixel: Vec2, target: Target) -> Option<(usize, Vec<ObjectId>)> {
            game.pick_in(pixel, target)
                .map(|pick| (pick.view, pick.objects.iter().map(|(object, _)| *object).collect()))
        }

        #[cfg_attr(not(feature = "physics-3d"), expect(unused_variables))]
        fn draw_physics(scene: &Scene3d, hud: &mut DrawList) {
            #[cfg(feature = "physics-3d")]
            Physics3d::draw(scene, hud);
        }
    }
}
