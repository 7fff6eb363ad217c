use fanlight_render::{
    Color, Layers,
    d3::{Aabb, DecalStyle, DrawList3d, Material3d},
    glam::Vec3,
};

use crate::{
    data::{prefab::Instance, reflect},
    scene::{Context3d, GameObject3d},
};

/// A box that projects a material down its node's y axis onto the meshes and terrain within it: a scorch mark, a
/// footprint or a painted sign.
///
/// The decal has its material's color, normal map and shine, and is blended by the color's alpha. The top of a texture is
/// toward negative z. Blended meshes and billboards show no decals. Decals of one material take one draw call. Where
/// decals of different materials overlap, the one whose node has the greater `z` is on top.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let (point, normal) = (Vec3::ZERO, Vec3::X);
/// // A mark on a wall that lasts for ten seconds, and fades during the last three.
/// let place = Transform3d::at(point).with_rotation(Quat::from_rotation_arc(Vec3::Y, normal));
/// scene.spawn_at(place, Decal3d::new(vec3(1.0, 0.5, 1.0), Color::BLACK).with_life(10.0, 3.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Decal3d {
    /// The size of the box, which is centered on the node. The decal fades out near the box's top and bottom.
    pub size: Vec3,
    /// The material that is projected.
    pub material: Material3d,
    /// A color that multiplies the material's color and opacity. The default is white.
    pub tint: Color,
    /// The view layers of the objects that show the decal. The default is all layers.
    pub layers: Layers,
    /// The angles in radians, between a surface's normal and the node's y axis, at which the decal starts to fade and at
    /// which it is gone. The default is from 0.9 to 1.3, which keeps a mark on the floor off the walls.
    pub fade_angles: [f32; 2],
    /// The age in seconds at which the decal is removed, with its node if that holds nothing else. With `None`, the
    /// default, the decal stays.
    pub life: Option<f32>,
    /// The number of seconds at the end of its life over which the decal fades out. The default is 0.
    pub fade_seconds: f32,
    /// The decal's age in seconds. It advances only while the decal has a life.
    pub age: f32,
}

reflect!(
    Decal3d { size, material, tint, layers, fade_angles, life, fade_seconds, age },
    blank: Self::new(Vec3::ONE, Color::WHITE),
);

impl Decal3d {
    /// Creates a lasting decal. `material` can be a [`Material3d`], a color, a texture or a `Surface`.
    pub fn new(size: Vec3, material: impl Into<Material3d>) -> Self {
        let DecalStyle { tint, layers, fade_angles, .. } = DecalStyle::default();
        Self {
            size,
            material: material.into(),
            tint,
            layers,
            fade_angles,
            life: None,
            fade_seconds: 0.0,
            age: 0.0,
        }
    }

    /// Returns the decal with this [`life`](Self::life), and these [`fade_seconds`](Self::fade_seconds) at its end.
    #[must_use]
    pub fn with_life(self, life: f32, fade_seconds: f32) -> Self {
        Self { life: Some(life), fade_seconds, ..self }
    }

    /// Returns the decal with these [`layers`](Self::layers) of objects to show on.
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Returns the decal with this [`tint`](Self::tint).
    #[must_use]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

impl GameObject3d for Decal3d {
    fn tick(&mut self, context: &mut Context3d) {
        let Some(life) = self.life else { return };
        self.age += context.dt();
        if self.age < life {
            return;
        }

        let node = context.this();
        let own = context.id();
        let is_instance = |object| node.handles::<Instance>().any(|instance| object == instance.into());
        if node.objects().all(|object| object == own || is_instance(object))
            && node.children().next().is_none()
        {
            context.destroy(own);
        } else {
            context.detach(own);
        }
    }

    fn draw(&self, list: &mut DrawList3d) {
        let opacity =
            self.life.map_or(1.0, |life| ((life - self.age) / self.fade_seconds.max(1e-6)).clamp(0.0, 1.0));
        let style = DecalStyle {
            tint: self.tint.faded(opacity),
            layers: self.layers,
            fade_angles: self.fade_angles,
            ..Default::default()
        };
        list.decal(self.size, &self.material, style);
    }

    fn bounds(&self) -> Aabb {
        Aabb::from_center_size(Vec3::ZERO, self.size.abs())
    }
}
