//! A node's own settings, as properties.

use std::any::TypeId;

use fanlight_render::{Transform, glam::Vec2};

use super::{
    Reflect,
    binding::Target,
    reader::Reader,
    types::{TypeInfo, leaves_of},
    value::Value,
};
use crate::{
    scene::{NodeIn, NodeMutIn, SceneIn},
    spatial::space::Space2d,
};

/// Those of a space's nodes, given its transform's vector and rotation, and what only it has. Each setting has its name, its
/// default, and how it is read from a node and written to one.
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
        layers: Option<fanlight_render::Layers> = None, |node| node.layers(), |node, layers| _ = node.set_layers(layers);
        $($flat)*
        level_of_detail: Option<crate::scene::LevelOfDetail> = None, |node| node.level_of_detail().cloned(), |node, detail| _ = node.set_level_of_detail(detail);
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

pub(super) fn info() -> TypeInfo {
    settings! { Space2d, Transform, Vec2, f32, f32;
        parallax: Option<Parallax> = None, |node| node.parallax().map(Parallax), |node, factor| _ = node.set_parallax(factor.map(|it| it.0));
    }
}

#[cfg(feature = "3d")]
impl super::TypeRegistry {
    /// Makes a game's nodes those of 3D.
    pub(crate) fn use_3d_nodes(&self) {
        use fanlight_render::{
            d3::Transform3d,
            glam::{Quat, Vec3},
        };

        let node = settings! { crate::spatial::space::Space3d, Transform3d, Vec3, Quat, Vec3; };
        self.edit(|types| types.node = node.into());
    }
}

fn read<T: Reflect>(value: &Value) -> Result<T, String> {
    T::from_value(value, &mut Reader::default())
}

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

impl TypeInfo {
    /// The leaf that is a node's name.
    pub(crate) const NAME: usize = 0;
}
