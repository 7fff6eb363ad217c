//! A node's own settings, as properties.

use std::any::TypeId;

use fanlight_render::{Layers, Transform, glam::Vec2};

use super::{
    reader::Reader,
    target::Target,
    traits::Reflect,
    type_info::{TypeInfo, leaves_of},
    value::Value,
};
use crate::{
    scene::{LevelOfDetail, NodeIn, NodeMutIn, SceneIn},
    spatial::space::Space2d,
};

/// Builds the [`TypeInfo`] of a space's nodes from the space's transform types and the settings that only that space
/// has. Each setting lists its name, type, default, getter and setter.
macro_rules! settings {
    ($space:ty, $transform:ident, $vector:ident, $rotation:ty, $skew:ty; $($flat:tt)*) => { settings! { @all $space;
        name: String = String::new(), |node| node.name().into(), |node, name| _ = node.set_name(&name);
        tag: String = String::new(), |node| node.tag().into(), |node, tag| _ = node.set_tag(&tag);
        position: $vector = $vector::ZERO, |node| node.position(), |node, position| _ = node.set_position(position);
        rotation: $rotation = Default::default(), |node| node.rotation(), |node, rotation| _ = node.set_rotation(rotation);
        scale: $vector = $vector::ONE, |node| node.scale(), |node, scale| _ = node.set_scale(scale);
        skew: $skew = Default::default(), |node| node.transform().skew, |node, skew| _ = node.set_transform($transform { skew, ..node.as_ref().transform() });
        z: i16 = 0, |node| node.z(), |node, z| _ = node.set_z(z);
        visible: bool = true, |node| node.is_visible(), |node, visible| _ = node.set_visible(visible);
        active: bool = true, |node| node.is_active(), |node, active| _ = node.set_active(active);
        y_sort: bool = false, |node| node.is_y_sorted(), |node, y_sort| _ = node.set_y_sort(y_sort);
        culled: bool = true, |node| node.is_culled(), |node, culled| _ = node.set_culled(culled);
        layers: Option<Layers> = None, |node| node.layers(), |node, layers| _ = node.set_layers(layers);
        $($flat)*
        level_of_detail: Option<LevelOfDetail> = None, |node| node.level_of_detail().cloned(), |node, detail| _ = node.set_level_of_detail(detail);
    }};
    (@all $space:ty; $($name:ident: $type:ty = $default:expr, $get:expr, $set:expr;)*) => {{
        type Getter<T> = fn(NodeIn<$space>) -> T;
        type Setter = fn(&mut NodeMutIn<$space>, &Value) -> Result<(), String>;
        type Check = fn(&Value) -> Result<Value, String>;
        const GETTERS: &[Getter<Value>] = &[$(|node| ($get as Getter<$type>)(node).to_value()),*];
        const CHECKS: &[Check] = &[$(|value| read::<$type>(value).map(|it| it.to_value())),*];
        const SETTERS: &[Setter] = &[$(|node, value| read(value).map(|it| ($set as fn(&mut NodeMutIn<$space>, $type))(node, it))),*];

        TypeInfo {
            name: "",
            id: TypeId::of::<NodeIn<$space>>(),
            leaves: leaves_of(Value::Record(vec![$((stringify!($name).into(), <$type as Reflect>::to_value(&$default))),*])),
            get: |scene, target, steps| {
                Some(GETTERS[usize::from(steps[0])](scene.downcast_ref::<SceneIn<$space>>()?.node(target.node()?)?))
            },
            set: |scene, target, steps, value| {
                let node = scene.downcast_mut::<SceneIn<$space>>().zip(target.node()).and_then(|(scene, node)| scene.node_mut(node));
                SETTERS[usize::from(steps[0])](&mut node.ok_or(Target::ABSENT)?, value)
            },
            try_out: |steps, value, _| CHECKS[usize::from(steps[0])](value),
            make: |_, _, _| None,
        }
    }};
}

/// Returns the description of a 2D node's settings.
pub(super) fn info_2d() -> TypeInfo {
    settings! { Space2d, Transform, Vec2, f32, f32;
        parallax: Option<Parallax> = None, |node| node.parallax().map(Parallax), |node, factor| _ = node.set_parallax(factor.map(|it| it.0));
    }
}

/// Returns the description of a 3D node's settings.
#[cfg(feature = "3d")]
pub(super) fn info_3d() -> TypeInfo {
    use fanlight_render::{
        d3::Transform3d,
        glam::{Quat, Vec3},
    };

    use crate::spatial::space::Space3d;

    settings! { Space3d, Transform3d, Vec3, Quat, Vec3; }
}

fn read<T: Reflect>(value: &Value) -> Result<T, String> {
    T::from_packed(value, &mut Reader::default())
}

/// A parallax factor that refuses numbers which are not finite.
struct Parallax(Vec2);

impl Reflect for Parallax {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        Some(read(value)?)
            .filter(|it: &Vec2| it.is_finite())
            .map(Self)
            .ok_or_else(|| value.mismatch("finite numbers"))
    }
}
