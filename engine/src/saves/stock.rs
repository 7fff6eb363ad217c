//! Declares the engine's own types and functions. Their names are a part of the file format, and must never change.

use std::sync::Arc;

use super::{
    codec,
    format::SaveFormat,
    state::{Saves, Writer},
};
#[cfg(feature = "3d")]
use crate::spatial::space::Space3d;
use crate::{
    base::random::Rng,
    data::{
        animation::{Animation, AnimationEvent, AnimationPlayer, Animator, SavedTween, Tweens},
        prefab::{FileIds, Instance, LoadedComments, LostTargets, Reloads, SavedSleep},
    },
    game::GameIn,
    objects::Seeds,
    spatial::space::{Space, Space2d},
    ui::{
        self, DisplayMenu, EdgeMarker, Lobby, PauseMenu, Picks, QuitQuestion, Rebinding, Reconnect, Theme,
        Wording,
    },
    views::view::blank_hud,
};

/// A space whose games can be saved. The trait is public only as a bound, and no game can name it.
///
/// The method is not generic, so the code for the engine's types is compiled once, in the engine.
pub trait SavedSpace: Space {
    /// Sets a game up for saves, and declares the engine's types.
    fn install_saves(game: &mut GameIn<Self>);
}

/// Declares each type in one role, under its own name without any `3d`.
macro_rules! declare {
    ($saves:ident.object: $($type:ident)*) => {$( $saves.object::<$type, _>(name!($type)); )*};
    ($saves:ident.service: $($type:ident)*) => {$( $saves.format().add_service::<$type>(name!($type)); )*};
    ($saves:ident.$role:ident: $($type:ident)*) => {$( $saves.$role::<$type>(name!($type)); )*};
}

macro_rules! name {
    ($type:ident) => {
        concat!("fanlight:", stringify!($type)).trim_end_matches("3d")
    };
}

/// Sets a game up for saves, and declares the types that all spaces share.
fn install<S: Space>(game: &mut GameIn<S>) -> SaveFormat<'_, S> {
    game.lasting.insert(Saves::<S> {
        format: Arc::default(),
        named_assets: Vec::new(),
        defaults: None,
        after_load: Vec::new(),
        at_exit: Vec::new(),
        encode: codec::encode,
        decode: codec::decode,
        writer: Writer::default(),
        has_ended: false,
    });

    let mut saves = SaveFormat { game };
    declare!(saves.object: AnimationPlayer Animator Instance SavedTween SavedSleep);
    declare!(saves.resource: Animation Picks Rng Theme Wording);
    declare!(saves.event: AnimationEvent);
    declare!(saves.state: DisplayMenu QuitQuestion Rebinding Reconnect);
    declare!(saves.service: FileIds LoadedComments LostTargets Reloads Seeds Tweens);
    saves.state::<Lobby<S>>(name!(Lobby)).reply::<()>("fanlight:()");
    saves
        .function("fanlight:blank_hud", blank_hud::<S>)
        .function("fanlight:reconnect", ui::prompt_to_reconnect::<S>);

    // A pause menu is not `Clone`, and is captured already.
    saves.format().add_type::<PauseMenu>(name!(PauseMenu));
    saves.format().allow_state::<S, PauseMenu>();

    #[cfg(feature = "audio")]
    {
        use crate::audio::{self, Listener, Speaker};
        declare!(saves.object: Speaker Listener);
        audio::declare_saved(saves.format());
    }
    saves
}

impl SavedSpace for Space2d {
    fn install_saves(game: &mut GameIn<Self>) {
        use crate::objects::{
            AmbientLight, Backdrop, Decals, Emitter, Figure, Fixture, Label, Light, NineSlice, Sprite, Trail,
            sprites::SpriteSheet,
            tiles::{self, FixtureRecords, FlowField, Map, Pathfinder, TileMap, TileSprite, Tileset},
        };

        let mut saves = install(game);
        declare!(saves.object: Sprite NineSlice Backdrop Label Figure Fixture Light AmbientLight Emitter Trail Decals);
        declare!(saves.object: TileMap TileSprite EdgeMarker);
        declare!(saves.resource: FlowField Map Pathfinder SpriteSheet Tileset);
        declare!(saves.service: FixtureRecords);
        saves.function("fanlight:default_cost", tiles::default_cost);

        #[cfg(feature = "aseprite")]
        {
            use crate::objects::sprites::AnimatedSprite;
            declare!(saves.object: AnimatedSprite);
        }
        #[cfg(feature = "tiled")]
        {
            use crate::objects::tiles::{Level, SavedMapChanges};
            declare!(saves.object: Level SavedMapChanges);
        }
        #[cfg(feature = "physics")]
        {
            use crate::physics::d2::{Body, Character, Joint, Physics, Touch};
            declare!(saves.object: Body Joint Character);
            declare!(saves.event: Touch);
            declare!(saves.service: Physics);
        }
    }
}

#[cfg(feature = "3d")]
impl SavedSpace for Space3d {
    fn install_saves(game: &mut GameIn<Self>) {
        use fanlight_render::d3::{Environment, HeightMap, Lens, Light3d};

        use crate::objects::{
            Billboard, Decal3d, Deformer, Emitter3d, Extras, Fixture3d, Label3d, LookAt, Model,
            ModelFixtures, Terrain, Trail3d, TwoBoneIk,
        };

        let mut saves = install(game);
        declare!(saves.object: Model Deformer Billboard Label3d Emitter3d Fixture3d Light3d Environment Lens Trail3d);
        declare!(saves.object: EdgeMarker TwoBoneIk LookAt Terrain Decal3d Extras ModelFixtures);
        declare!(saves.resource: HeightMap);

        #[cfg(feature = "physics-3d")]
        {
            use crate::physics::d3::{Body, Character, Joint, LastTerrains, Physics, Ragdoll, Touch};
            declare!(saves.object: Body Joint Character Ragdoll);
            declare!(saves.event: Touch);
            declare!(saves.service: LastTerrains Physics);
        }
        #[cfg(feature = "navigation")]
        {
            use crate::navigation::{NavAgent, NavLink, NavMesh, NavObstacle};
            declare!(saves.object: NavMesh NavAgent NavLink NavObstacle);
        }
    }
}
