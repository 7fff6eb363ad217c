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
//! [`testing`] runs a game with no window. With the `3d` feature, the `d3` module has the types for 3D games.
//!
//! In 2D, y points down and angles are in radians, clockwise. Time is in seconds.

// Each folder is a layer, and may use only the layers before it in this order: base, platform, assets, language,
// spatial, scene, data, objects, import, input, views, game, physics, navigation, audio, ui, saves, online, devtools, app,
// testing. Code in the crate imports from the owning module, never from the exports below.
mod app;
mod assets;
#[cfg(feature = "audio")]
mod audio;
mod base;
mod data;
mod devtools;
mod game;
mod import;
mod input;
mod language;
#[cfg(feature = "navigation")]
mod navigation;
mod objects;
#[cfg(feature = "online")]
pub mod online;
#[cfg(any(feature = "physics", feature = "physics-3d"))]
mod physics;
mod platform;
#[cfg(feature = "saves")]
mod saves;
mod scene;
mod spatial;
pub mod testing;
pub mod ui;
mod views;

pub use fanlight_render::{self as render, Layers, glam};
#[doc(hidden)]
pub use include_dir as __include_dir;

#[cfg(feature = "online")]
pub use self::app::OnlineOptions;
#[cfg(feature = "audio")]
pub use self::audio::{Bus, BusSettings, Listener, Sound, SoundError, Speaker, Tone, VoiceId, Wave};
#[doc(hidden)]
pub use self::data::reflect::private as __reflect;
#[cfg(feature = "tiled")]
pub use self::import::tiled::{MapWorld, WorldMap};
#[cfg(feature = "physics")]
pub use self::physics::d2::{Body, Character, Joint, JointKind, Physics, Touch};
#[cfg(any(feature = "physics", feature = "physics-3d"))]
pub use self::physics::{BodyKind, Drive, Motor, PhysicsCounts};
#[cfg(feature = "saves")]
pub use self::saves::{SaveFormat, SavedAsset, SavedFunction, SavedGame, SavedGameError};
pub use self::{
    app::{App, Options, Windows},
    assets::{Asset, AssetError, AssetFile, AssetSource, Assets, Load, LoadProgress, Loadable, Loading},
    base::{
        error::{Error, GameResult},
        random::Rng,
        resources::Resources,
    },
    data::{
        animation::{
            Animation, AnimationEvent, AnimationPlayer, Animator, AnimatorLayer, Condition, Crossfade, Ease,
            Easing, Keyframe, Motion, NoSuchAnimation, Repeat, StateSpeed, Track, Tween,
        },
        prefab::{Instance, Prefab, SaveError},
        reflect::{Opaque, PropertyError, Reader, Reflect, Value},
    },
    devtools::stats::{PhaseTimes, Stats, ViewStats},
    game::{
        Cursor, Game, Phase, Pick, Quality, Reply, Snapshot, SnapshotError, State, ViewSnapshot,
        WindowSettings,
    },
    input::{
        devices::{Control, InputEvent, Key, Keyboard, Mouse, MouseButton, Pad, PadFamily, PadId, Rumble},
        players::{Action, Axis, Button, Declaration, Device, Pilot, Player, Players, Stick},
    },
    language::{Argument, Translator},
    objects::{
        AmbientLight, Backdrop, Decals, Emitter, Figure, Fixture, Label, Light, NineSlice, Particles, Sprite,
        Trail,
        d2::variation::Variation,
        sprites::{AnimatedSprite, ClipDirection, ClipStep, Slice, SpriteClip, SpriteFrame, SpriteSheet},
        tiles::{
            CustomProperties, CustomProperty, FlowField, Grid, LayerContent, Level, Map, MapLayer, MapObject,
            MapShape, Pathfinder, Stagger, Tile, TileKind, TileMap, TileSprite, Tileset,
        },
    },
    platform::{
        flags::{parse_flags, refuse_flags},
        settings::{SettingsError, SettingsFile},
        terminal::attach_console,
    },
    scene::{
        Attach, Component, Context, Events, GameObject, Handle, Keep, LevelOfDetail, Moved, Node, NodeId,
        NodeMut, NodeRef, ObjectId, Query, Registration, Scene, SceneError, TimerId,
    },
    spatial::{
        camera::{Rig, Scaling},
        collision::{Collider, Contact, Hit, NotAPolygon},
    },
    views::{
        layout::{Layout, ThreePanes, TwoPanes},
        view::{MAIN_SCENE, Place, View, ViewId},
    },
};

/// The generic types behind [`Scene`], [`Game`] and the other aliases, which are written once for 2D and 3D. Their
/// methods are documented here. Only code that serves both dimensions needs to name them.
pub mod generic {
    pub use crate::{
        app::{AppIn, HeadlessIn, Playable},
        game::GameIn,
        objects::{EmitterIn, FixtureIn, ParticlesIn, TrailIn},
        scene::{ContextIn, NodeIn, NodeMutIn, SceneIn},
        spatial::space::Space2d,
        views::view::ViewIn,
    };
}

/// The names that most games use, including every 2D stock object. Menus are in [`ui`].
pub mod prelude {
    pub use std::process::ExitCode;

    pub use fanlight_render::{
        Align, BlendMode, Camera, Color, Curve, DrawList, Effect, Fill, Filter, Font, Image, LightStyle,
        Material, Mesh, Paint, PixelRect, Rect, RichText, Shader, Span, SpriteStyle, TextStyle, Texture,
        Transform,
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

/// The types for games in three dimensions. Import them all beside the [prelude], since players,
/// layouts, menus, HUDs, sound, prefabs and animation are the same as in 2D.
///
/// Coordinates follow glTF: y is up, lengths are in meters, and cameras and lights point along their negative z axis.
///
/// ```no_run
/// use fanlight::{d3::*, prelude::*};
///
/// fn main() -> ExitCode {
///     App3d::new("Two sides of a ring").run(|game| {
///         game.scene.spawn(Model::new(Mesh3d::torus(1.0, 0.3), Color::YELLOW));
///         let sun = Transform3d::at(Vec3::ONE).looking_at(Vec3::ZERO);
///         game.scene.spawn_at(sun, Light3d::directional(Color::WHITE, 3.0));
///         for z in [4.0, -4.0] {
///             game.views.push(View3d::new(Camera3d::at(vec3(0.0, 2.0, z)).looking_at(Vec3::ZERO)));
///         }
///         Ok(())
///     })
/// }
/// ```
#[cfg(feature = "3d")]
pub mod d3 {
    pub use fanlight_render::{
        d3::{
            Aabb, Alpha, Camera3d, DecalStyle, DrawList3d, Environment, Fit, Fog, Geometry, GeometryError,
            HdrImage, HeightMap, HeightMapError, HeightSample, Lens, Light3d, LightKind, Material3d, Mesh3d,
            MeshStyle, Morph, Pose, Primitive3d, Projection, Ray, RibbonPoint3d, Shader3d, Shading, Sky,
            Surface, TextureMap, ToneMapping, Transform3d, Wrap3d,
        },
        glam::{Affine3A, Quat, Vec3, Vec4, vec3},
    };

    #[cfg(feature = "navigation")]
    pub use crate::navigation::{
        NavAgent, NavError, NavLink, NavMesh, NavObstacle, NavPath, NavSettings, NavStatus, Waypoint,
    };
    #[cfg(feature = "physics-3d")]
    pub use crate::physics::d3::{
        Body as Body3d, Character as Character3d, Joint as Joint3d, JointKind as JointKind3d,
        Physics as Physics3d, Ragdoll, RagdollError, RagdollPart, Touch as Touch3d,
    };
    pub use crate::{
        data::animation::RootMotion,
        game::{Game3d, Pick3d},
        objects::{
            Billboard, Decal3d, Deformer, Emitter3d, Extras, Fixture3d, Label3d, Level3d, LookAt, Model,
            ModelFixtures, Particles3d, Scatter, Terrain, Trail3d, TwoBoneIk,
        },
        scene::{Context3d, GameObject3d, Node3d, NodeMut3d, Scene3d},
        spatial::{
            camera::{Mount, Rig3d},
            collision::{Collider3d, NotASolid},
            space::Space3d,
        },
    };

    /// A 3D game as a program: it opens a window, or runs headless, until the game ends. See [`App`](crate::App).
    pub type App3d = crate::app::AppIn<Space3d>;
    /// A view of a 3D scene: a camera, and the pane that it draws in. See [`View`](crate::View).
    pub type View3d = crate::views::view::ViewIn<Space3d>;
}
