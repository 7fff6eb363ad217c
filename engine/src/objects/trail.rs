//! A ribbon behind a moving point, in either space.

use std::collections::VecDeque;

use fanlight_render::{
    BlendMode, Color, Curve, DrawList, Fill, Rect, RibbonPoint, internal::CurveInternal as _,
};

use crate::{
    data::reflect,
    objects::source::Source,
    scene::{Context, ContextIn, GameObject, NodeRef, Registration},
    spatial::space::{Space, Space2d, Vector},
};

/// A ribbon that trails behind a moving point.
///
/// Spawn the trail on a node of its own, which stays still, and have it [follow](Self::following) the moving node.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let comet = scene.spawn_node(Vec2::ZERO);
/// scene.spawn(Trail::new(0.5, [8.0, 0.0], [Color::YELLOW, Color::TRANSPARENT]).following(comet, Vec2::ZERO));
/// ```
pub type Trail = TrailIn<Space2d>;

/// A ribbon that trails behind a moving point. Games name this type through [`Trail`] in 2D, and through
/// `fanlight::d3::Trail3d` in 3D.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct TrailIn<S: Space> {
    /// How long each point of the trail lasts, in seconds.
    pub lifetime: f32,
    /// The trail's width in the node's units, as a curve from the head at 0 to the tail at 1.
    pub width: Curve<f32>,
    /// The trail's color, as a curve from the head at 0 to the tail at 1.
    pub color: Curve<Color>,
    /// A fill that multiplies [`color`](Self::color). A texture runs from the head to the tail. The default is white.
    pub fill: Fill,
    /// How the trail is blended with what is under it. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
    source: Source<S>,
    /// The head's position in each update, with the time of that update, newest first.
    points: VecDeque<(S::Vector, f64)>,
    time: f64,
    dt: f32,
}

/// Reflects the trail of one space. `reflect!` takes no generic parameters, so each space needs its own call.
macro_rules! reflect_in_space {
    ($space:ty, $width:expr) => {
        reflect!(
            TrailIn<$space> {
                source, lifetime, width, color, fill, blend, time, dt,
                points(|this| Vec::from(this.points.clone()), |this, points| {
                    this.points = points.into();
                    Ok(())
                }),
            },
            blank: Self::new(1.0, $width, Color::WHITE),
        );
    };
}

reflect_in_space!(Space2d, 8.0);
#[cfg(feature = "3d")]
reflect_in_space!(crate::spatial::space::Space3d, 0.2);

impl<S: Space> TrailIn<S> {
    /// Creates a trail whose points last for `lifetime` seconds.
    ///
    /// The trail draws nothing until [`following`](Self::following) or [`move_to`](Self::move_to) gives it a head.
    pub fn new(lifetime: f32, width: impl Into<Curve<f32>>, color: impl Into<Curve<Color>>) -> Self {
        Self {
            lifetime,
            width: width.into(),
            color: color.into(),
            fill: Color::WHITE.into(),
            blend: BlendMode::default(),
            source: Source::default(),
            points: VecDeque::new(),
            time: 0.0,
            dt: 0.0,
        }
    }

    /// Returns the trail with its head on the point `offset` in another node's space.
    ///
    /// Once that node is destroyed, the trail fades and then destroys its own node.
    #[must_use]
    pub fn following(self, node: impl Into<NodeRef>, offset: S::Vector) -> Self {
        Self { source: Source::following(node.into(), offset), ..self }
    }

    /// Puts the trail's head at a point in its own node's space, and stops following any node.
    pub fn move_to(&mut self, position: S::Vector) {
        self.source.move_to(position);
    }

    /// Removes all of the trail's points, as is needed after a teleport.
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Returns the head's position at `time`, or at the nearest known time, with that time. The trail must have at
    /// least one point.
    fn point_at(&self, time: f64) -> (S::Vector, f64) {
        let older = self.points.partition_point(|&(_, then)| then > time);
        match (self.points.get(older), self.points.get(older.wrapping_sub(1))) {
            (Some(&(from, start)), Some(&(to, end))) => {
                (from.lerp(to, ((time - start) / (end - start)) as f32), time)
            }
            _ => self.points[older.min(self.points.len() - 1)],
        }
    }

    /// Follows the head's node, and destroys the trail's own node once the head has gone and the trail has faded.
    pub(super) fn track(&mut self, context: &mut ContextIn<S>) {
        self.source.track(context);
        if self.source.has_lost_target() && self.points.is_empty() {
            context.destroy_this();
        }
    }

    pub(super) fn advance(&mut self, dt: f32) {
        self.time += f64::from(dt);
        self.dt = dt;
        if let Some((_, place)) = self.source.step() {
            self.points.push_front((S::origin(&place), self.time));
        }

        // A frame between ticks looks one tick further back, and the tail lies between two points.
        let oldest = self.time - f64::from(self.lifetime + dt);
        let living = self.points.partition_point(|&(_, then)| then > oldest);
        self.points.truncate(if living == 0 { 0 } else { living + 1 });
    }

    /// Returns the position, the width and the color of each point from the head to the tail, `fraction` of the way
    /// between the last two ticks.
    pub(super) fn spine(&self, fraction: f32) -> Option<impl Iterator<Item = (S::Vector, f32, Color)>> {
        if self.points.is_empty() || self.lifetime <= 0.0 {
            return None;
        }

        let now = self.time - f64::from(self.dt * (1.0 - fraction));
        let [head, tail] = [now, now - f64::from(self.lifetime)].map(|time| self.point_at(time));
        let between = self.points.iter().copied().filter(move |&(_, then)| tail.1 < then && then < head.1);
        Some([head].into_iter().chain(between).chain([tail]).map(move |(position, then)| {
            let age = (now - then) as f32 / self.lifetime;
            (position, self.width.at(age), self.color.at(age))
        }))
    }

    /// Returns the head's position in each update that is still part of the trail.
    pub(super) fn positions(&self) -> impl Iterator<Item = S::Vector> {
        self.points.iter().map(|&(position, _)| position)
    }
}

impl GameObject for Trail {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn tick(&mut self, context: &mut Context) {
        self.track(context);
    }

    fn update(&mut self, dt: f32) {
        self.advance(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        if let Some(spine) = self.spine(list.view().fraction) {
            list.set_blend(self.blend);
            list.ribbon(
                spine.map(|(position, width, color)| RibbonPoint::new(position, width, color)),
                &self.fill,
            );
        }
    }

    fn bounds(&self) -> Rect {
        let widest = self.width.peak();
        let path = Rect::around(self.positions());
        path.map_or(Rect::default(), |path| path.inflated(widest * 0.5))
    }
}
