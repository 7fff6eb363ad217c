//! Gives a new game the stock objects, the physics and the renderer's entry point for its space.

#[cfg(feature = "3d")]
use fanlight_render::internal::Frame3dInternal as _;
use fanlight_render::{Cost, Frame, GpuError, Recording};

#[cfg(feature = "3d")]
use crate::spatial::space::Space3d;
use crate::{
    base::random::Rng,
    data::{
        animation::{AnimationEvent, AnimationPlayer, Animator, SavedTween},
        prefab::{Amendments, Instance, SavedSleep},
    },
    devtools::inspectable::Inspectable,
    game::GameIn,
    spatial::space::Space2d,
};

/// The parts of running a game that differ between 2D and 3D. The trait is public only as a supertrait of
/// [`Playable`](super::Playable), and no game can name it.
pub trait SpaceRuntime: Inspectable {
    /// Registers the space's stock objects, and adds its physics.
    fn install(game: &mut GameIn<Self>);

    /// Uploads a view's recording to `frame`, with the draw lists of its shadow maps.
    fn add(
        frame: &mut Frame,
        view: &Recording<Self::List>,
        shadows: &[&Self::List],
    ) -> Result<Cost, GpuError>;
}

/// Registers stock object types under their names in scene files, which must never change. A 3D type's name there is
/// its own without the `3d`. Snapshots capture the types too.
macro_rules! register {
    ($game:ident: $($type:ident)*) => {$(
        $game.register::<$type, _>(stringify!($type).trim_end_matches("3d"));
        $game.capture::<$type>();
    )*};
}

/// Registers the stock objects that all spaces share, and then those of `S`.
pub(super) fn install<S: SpaceRuntime>(game: &mut GameIn<S>) {
    register!(game: AnimationPlayer Animator SavedTween SavedSleep);
    game.furnish_scenes(|scene| Amendments::register(scene, SavedTween::amend));
    game.capture::<()>();
    game.capture::<AnimationEvent>();
    game.capture::<Instance>();
    game.capture::<Rng>();
    crate::ui::capture_screens(game);
    #[cfg(feature = "online")]
    game.capture::<crate::online::OnlineScreen>();

    #[cfg(feature = "audio")]
    {
        use crate::audio::{Listener, Speaker};
        register!(game: Speaker Listener);
    }

    S::install(game);
}

impl SpaceRuntime for Space2d {
    fn install(game: &mut GameIn<Self>) {
        use crate::{
            objects::{
                AmbientLight, Backdrop, Decals, Emitter, Figure, Fixture, Label, Light, NineSlice, Sprite,
                Trail,
                tiles::{TileMap, TileSprite},
            },
            ui::EdgeMarker,
        };

        register!(game: Sprite NineSlice Backdrop Label Figure Fixture Light AmbientLight Emitter Trail Decals);
        register!(game: TileMap TileSprite EdgeMarker);
        game.capture::<crate::objects::tiles::FlowField>();
        game.capture::<crate::objects::tiles::Pathfinder>();

        #[cfg(feature = "aseprite")]
        {
            use crate::objects::sprites::AnimatedSprite;
            register!(game: AnimatedSprite);
        }
        #[cfg(feature = "tiled")]
        {
            use crate::objects::tiles::{Level, SavedMapChanges};
            register!(game: Level SavedMapChanges);
            game.furnish_scenes(|scene| Amendments::register(scene, SavedMapChanges::amend));
        }
        #[cfg(feature = "physics")]
        {
            use crate::physics::d2::{self, Body, Character, Joint};
            register!(game: Body Joint Character);
            d2::install(game);
        }
    }

    fn add(frame: &mut Frame, view: &Recording, _: &[&Self::List]) -> Result<Cost, GpuError> {
        frame.add(view)
    }
}

#[cfg(feature = "3d")]
impl SpaceRuntime for Space3d {
    fn install(game: &mut GameIn<Self>) {
        use fanlight_render::d3::{Environment, Lens, Light3d};

        use crate::{
            objects::{
                Billboard, Decal3d, Deformer, Emitter3d, Extras, Fixture3d, Label3d, LookAt, Model,
                ModelFixtures, Terrain, Trail3d, TwoBoneIk,
            },
            ui::EdgeMarker,
        };
        game.type_registry.use_3d_nodes();
        register!(game: Model Deformer Billboard Label3d Emitter3d Fixture3d Light3d Environment Lens Trail3d EdgeMarker);
        register!(game: TwoBoneIk LookAt Terrain Decal3d Extras ModelFixtures);

        #[cfg(feature = "gltf")]
        crate::data::prefab::Prefab::import_with(&game.assets, crate::import::gltf::import);
        #[cfg(feature = "gltf")]
        crate::data::animation::ModelClips::import_with(&game.assets, crate::import::gltf::import_clips);
        #[cfg(feature = "physics-3d")]
        {
            use crate::physics::d3::{self, Body, Character, Joint, Ragdoll};

            register!(game: Body Joint Character Ragdoll);
            d3::install(game);
        }
        #[cfg(feature = "navigation")]
        {
            use crate::navigation::{self, NavAgent, NavLink, NavMesh, NavObstacle};

            register!(game: NavMesh NavAgent NavLink NavObstacle);
            navigation::install(game);
        }
    }

    fn add(
        frame: &mut Frame,
        view: &Recording<Self::List>,
        shadows: &[&Self::List],
    ) -> Result<Cost, GpuError> {
        frame.add_3d(view, shadows)
    }
}
