//! Games in three dimensions. Use all of it beside the [prelude](crate::prelude), since players, layouts, menus, sound,
//! prefabs and animation are the same as in 2D, and so are HUDs.
//!
//! Space is as glTF has it: y is up, lengths are meters, and cameras and lights point along their negative z axis.
//!
//! ```no_run
//! use fanlight::{d3::*, prelude::*};
//!
//! fn main() -> ExitCode {
//!     App3d::new("Two sides of a ring").run(|game| {
//!         game.scene.spawn(Model::new(Mesh3d::torus(1.0, 0.3), Color::YELLOW));
//!         game.scene.spawn_at(Transform3d::at(Vec3::ONE).looking_at(Vec3::ZERO), Light3d::directional(Color::WHITE, 3.0));
//!         for z in [4.0, -4.0] {
//!             game.views.push(View3d::new(Camera3d::at(vec3(0.0, 2.0, z)).looking_at(Vec3::ZERO)));
//!         }
//!         Ok(())
//!     })
//! }
//! ```

pub use fanlight_render::{
    d3::{
        Aabb, Alpha, Camera3d, DrawList3d, Environment, Fit, Fog, Geometry, GeometryError, Lens, Light3d,
        LightKind, Material3d, Mesh3d, MeshStyle, Morph, Pose, Primitive3d, Projection, Ray, Sky, Surface,
        TextureMap, ToneMapping, Transform3d, Wrap3d,
    },
    glam::{Affine3A, Quat, Vec3, Vec4, vec3},
};

#[cfg(feature = "physics-3d")]
pub use crate::physics::d3::{
    Body as Body3d, Character as Character3d, Joint as Joint3d, JointKind as JointKind3d,
    Physics as Physics3d, Touch as Touch3d,
};
pub use crate::{
    camera::{Mount, Rig3d},
    collision::{Collider3d, NotASolid},
    game::{Game3d, Pick3d},
    objects::{Billboard, Deformer, Emitter3d, Fixture3d, Label3d, Model, Particles3d},
    scene::{Context3d, GameObject3d, Node3d, NodeMut3d, Scene3d},
    space::Space3d,
};

/// A 3D game as a program, as [`App`](crate::App) is a 2D one.
pub type App3d = crate::app::AppIn<Space3d>;
/// One pane of a 3D game.
pub type View3d = crate::view::ViewIn<Space3d>;
