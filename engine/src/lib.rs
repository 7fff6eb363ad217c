//! An engine for split-screen and local-multiplayer games.
//!
//! Everything changes in [`update`](GameObject::update), on one thread. [`draw`](GameObject::draw) takes
//! `&self`, so every view can draw the same object at the same time, and a pane costs little more than
//! what it shows.
//!
//! ```no_run
//! use fanlight::prelude::*;
//!
//! struct Ball {
//!     center: Vec2,
//! }
//!
//! impl GameObject for Ball {
//!     fn update(&mut self, dt: f32) {
//!         self.center.x += 20.0 * dt;
//!     }
//!
//!     fn draw(&self, list: &mut DrawList) {
//!         list.circle(self.center, 12.0, Color::WHITE);
//!     }
//!
//!     fn bounds(&self) -> Rect {
//!         Rect::from_center_size(self.center, Vec2::splat(24.0))
//!     }
//! }
//!
//! fn main() -> ExitCode {
//!     App::new("Near and far").run(|game| {
//!         game.scene.spawn(Ball { center: Vec2::ZERO });
//!         for zoom in [4.0, 1.0] {
//!             game.views.push(View::new(Camera::default().with_zoom(zoom)));
//!         }
//!         Ok(())
//!     })
//! }
//! ```
//!
//! Start at [`GameObject`], then [`Scene`], [`View`], [`Players`] and [`App`]. [`ui`] has menus and HUDs, and
//! [`testing`] runs a game with no window.
//! `d3`, with the `3d` feature, has the same in three dimensions.
//! 2D coordinates are y-down, angles are clockwise radians, and time is in seconds.

mod animation;
mod app;
#[cfg(feature = "aseprite")]
mod aseprite;
mod assets;
#[cfg(feature = "audio")]
mod audio;
mod camera;
mod collision;
#[cfg(feature = "3d")]
pub mod d3;
mod error;
mod fanout;
mod game;
#[cfg(feature = "gltf")]
mod gltf;
mod index;
mod input;
mod layout;
mod objects;
#[cfg(any(feature = "physics", feature = "physics-3d"))]
mod physics;
mod players;
mod prefab;
mod random;
mod recorded;
mod reflect;
mod replay;
mod resources;
mod scene;
mod settings;
mod space;
mod sprites;
pub mod testing;
mod text_file;
#[cfg(feature = "tiled")]
mod tiled;
mod tiles;
pub mod ui;
mod variation;
mod view;
mod warn_once;
mod workers;

use fanlight_render::{prefetch, warning};

pub use fanlight_render::{self as render, Layers, glam};
#[doc(hidden)]
pub use include_dir as __include_dir;

#[cfg(feature = "audio")]
pub use self::audio::{Bus, BusSettings, Listener, Sound, SoundError, Speaker, Tone, VoiceId, Wave};
#[cfg(feature = "physics")]
pub use self::physics::plane::{Body, Character, Joint, JointKind, Physics, Touch};
#[cfg(any(feature = "physics", feature = "physics-3d"))]
pub use self::physics::{BodyKind, Drive, Motor, PhysicsCounts};
#[doc(hidden)]
pub use self::reflect::private as __reflect;
#[cfg(feature = "tiled")]
pub use self::tiled::{MapWorld, WorldMap};
pub use self::{
    animation::{
        Animation, AnimationEvent, AnimationPlayer, Animator, AnimatorLayer, Condition, Crossfade, Ease,
        Easing, Keyframe, Motion, NoSuchAnimation, Repeat, Track, Tween,
    },
    app::{App, Options, PhaseTimes, Stats, ViewStats, Windows},
    assets::{Asset, AssetError, AssetFile, AssetSource, Assets, Load, LoadProgress, Loadable, Loading},
    camera::{Rig, Scaling},
    collision::{Collider, Contact, Hit, NotAPolygon},
    error::{Error, GameResult},
    game::{Game, Phase, Pick, Reply, State},
    input::{Control, InputEvent, Key, Keyboard, Mouse, MouseButton, Pad, PadFamily, PadId, Rumble},
    layout::{Layout, ThreePanes, TwoPanes},
    objects::{
        AmbientLight, Backdrop, Decals, Emitter, Figure, Fixture, Label, Light, NineSlice, Particles, Sprite,
        Trail,
    },
    players::{Action, Axis, Button, Declaration, Device, Pilot, Player, Players, Stick},
    prefab::{Instance, Prefab, SaveError},
    random::Rng,
    reflect::{Opaque, PropertyError, Reader, Reflect, Value},
    resources::Resources,
    scene::{
        Attach, Component, Context, Events, GameObject, Handle, Keep, LevelOfDetail, Node, NodeId, NodeMut,
        NodeRef, ObjectId, Query, Registration, Scene, SceneError, TimerId,
    },
    settings::{SettingsError, SettingsFile},
    sprites::{AnimatedSprite, ClipDirection, ClipStep, Slice, SpriteClip, SpriteFrame, SpriteSheet},
    tiles::{
        CustomProperties, CustomProperty, Grid, LayerContent, Level, Map, MapLayer, MapObject, MapShape,
        Stagger, Tile, TileKind, TileMap, TileSprite, Tileset,
    },
    variation::Variation,
    view::{MAIN_SCENE, Place, View},
};

/// The types behind [`Scene`], [`Game`] and the other aliases, which are written once for any number of
/// dimensions. Their methods are documented here; games have no need to name them.
pub mod generic {
    pub use crate::{
        app::{AppIn, HeadlessIn, Playable},
        game::GameIn,
        objects::{EmitterIn, FixtureIn, ParticlesIn},
        scene::{ContextIn, NodeIn, NodeMutIn, SceneIn},
        space::Space2d,
        view::ViewIn,
    };
}

/// What most games use, with every 2D stock object. Menus are in [`ui`].
pub mod prelude {
    pub use std::process::ExitCode;

    pub use fanlight_render::{
        Align, BlendMode, Camera, Color, Curve, DrawList, Effect, Fill, Filter, Font, Image, LightStyle,
        Material, Mesh, Paint, PixelRect, Rect, Shader, SpriteStyle, TextStyle, Texture, Transform,
        glam::{Affine2, IVec2, UVec2, Vec2, ivec2, uvec2, vec2},
    };

    pub use crate::{
        AmbientLight, AnimatedSprite, AnimationPlayer, Animator, App, Asset, Axis, Backdrop, Button,
        Collider, Component, Context, Decals, Emitter, Figure, Fixture, Game, GameObject, GameResult, Grid,
        Handle, Keep, Key, Label, Layers, Layout, Level, Light, Map, MouseButton, NineSlice, NodeId,
        ObjectId, Options, Pad, Particles, Phase, Place, Prefab, Reply, Rig, Rng, Scaling, Scene, Sprite,
        SpriteClip, SpriteSheet, State, Stick, Tile, TileMap, TileSprite, Tileset, Trail, View, reflect,
        ui::EdgeMarker,
    };
    #[cfg(feature = "physics")]
    pub use crate::{Body, Character, Joint, Physics, Touch};
    #[cfg(feature = "audio")]
    pub use crate::{Bus, Listener, Sound, Speaker, Tone, Wave};
}
