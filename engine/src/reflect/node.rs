//! A 2D node's own settings, as properties.

use std::any::TypeId;

use fanlight_render::{Transform, glam::Vec2};

use super::{
    Reader, Reflect, Target, TypeInfo, Value,
    types::{Leaf, leaves_of},
};
use crate::{Node, NodeMut, Scene};

/// Each has its name, its default, and how it is read from a node and written to one.
macro_rules! settings {
    ($($name:ident: $type:ty = $default:expr, $get:expr, $set:expr;)*) => {
        fn leaves() -> Vec<Leaf> {
            leaves_of(Value::Record(vec![$((stringify!($name).into(), <$type as Reflect>::to_value(&$default))),*]))
        }

        const GETTERS: &[fn(Node) -> Value] = &[$(|node| <$type as Reflect>::to_value(&($get as fn(Node) -> _)(node))),*];
        const READERS: &[fn(&Value) -> Result<Value, String>] = &[$(|value| read::<$type>(value).map(|it| it.to_value())),*];
        const SETTERS: &[Setter] = &[$(|node, value| read(value).map(|it| ($set as fn(&mut NodeMut, $type))(node, it))),*];
    };
}

type Setter = fn(&mut NodeMut, &Value) -> Result<(), String>;

settings! {
    name: String = String::new(), |node| node.name().into(), |node, name| _ = node.set_name(&name);
    tag: String = String::new(), |node| node.tag().into(), |node, tag| _ = node.set_tag(&tag);
    position: Vec2 = Vec2::ZERO, |node| node.position(), |node, position| _ = node.set_position(position);
    rotation: f32 = 0.0, |node| node.rotation(), |node, rotation| _ = node.set_rotation(rotation);
    scale: Vec2 = Vec2::ONE, |node| node.scale(), |node, scale| _ = node.set_scale(scale);
    skew: f32 = 0.0, |node| node.transform().skew, |node, skew| _ = node.set_transform(Transform { skew, ..node.as_ref().transform() });
    z: i16 = 0, |node| node.z(), |node, z| _ = node.set_z(z);
    visible: bool = true, |node| node.is_visible(), |node, visible| _ = node.set_visible(visible);
    active: bool = true, |node| node.is_active(), |node, active| _ = node.set_active(active);
    y_sort: bool = false, |node| node.y_sorts(), |node, y_sort| _ = node.set_y_sort(y_sort);
    culled: bool = true, |node| node.is_culled(), |node, culled| _ = node.set_culled(culled);
    layers: Option<crate::Layers> = None, |node| node.layers(), |node, layers| _ = node.set_layers(layers);
    parallax: Option<Parallax> = None, |node| node.parallax().map(Parallax), |node, factor| _ = node.set_parallax(factor.map(|it| it.0));
    level_of_detail: Option<crate::LevelOfDetail> = None, |node| node.level_of_detail().cloned(), |node, detail| _ = node.set_level_of_detail(detail);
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

pub(super) fn info() -> TypeInfo {
    TypeInfo {
        name: "",
        id: TypeId::of::<Node>(),
        leaves: leaves(),
        get: |scene, target, steps| {
            Some(GETTERS[usize::from(steps[0])](scene.downcast_ref::<Scene>()?.node(target.node()?)?))
        },
        set: |scene, target, steps, value| {
            let node = scene
                .downcast_mut::<Scene>()
                .zip(target.node())
                .and_then(|(scene, node)| scene.node_mut(node));
            SETTERS[usize::from(steps[0])](&mut node.ok_or(Target::ABSENT)?, value)
        },
        try_out: |steps, value, _| READERS[usize::from(steps[0])](value),
        make: |_, _, _| None,
    }
}
