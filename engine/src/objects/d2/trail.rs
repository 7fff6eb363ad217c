use std::collections::VecDeque;

use fanlight_render::{
    BlendMode, Color, Curve, DrawList, Fill, Rect, RibbonPoint, glam::Vec2, internal::CurveInternal as _,
};

use crate::{
    data::reflect,
    objects::source::Source,
    scene::{Context, GameObject, NodeRef, Registration},
    spatial::space::Space2d,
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
#[derive(Clone, Debug)]
pub struct Trail {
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
    source: Source<Space2d>,
    /// The head's position in each update, with the time of that update, newest first.
    points: VecDeque<(Vec2, f64)>,
    time: f64,
    dt: f32,
}

reflect!(
    Trail {
        source, lifetime, width, color, fill, blend, time, dt,
        points(|this| Vec::from(this.points.clone()), |this, points| {
            this.points = points.into();
            Ok(())
        }),
    },
    blank: Self::new(1.0, 8.0, Color::WHITE),
);

impl Trail {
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
    pub fn following(self, node: impl Into<NodeRef>, offset: Vec2) -> Self {
        Self { source: Source::following(node.into(), offset), ..self }
    }

    /// Puts the trail's head at a point in its own node's space, and stops following any node.
    pub fn move_to(&mut self, position: Vec2) {
        self.source.move_to(position);
    }

    /// Removes all of the trail's points, as is needed after a teleport.
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Returns the head's position at `time`, or at the nearest known time, with that time. The trail must have at
    /// least one point.
    fn point_at(&self, time: f64) -> (Vec2, f64) {
        let older = self.points.partition_point(|&(_, then)| then > time);
        match (self.points.get(older), self.points.get(older.wrapping_sub(1))) {
            (Some(&(from, start)), Some(&(to, end))) => {
                (from.lerp(to, ((time - start) / (end - start)) as f32), time)
            }
            _ => self.points[older.min(self.points.len() - 1)],
        }
    }
}

impl GameObject for Trail {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn tick(&mut self, context: &mut Context) {
        self.source.track(context);
        if self.source.has_lost_target() && self.points.is_empty() {
            context.destroy_this();
        }
    }

    fn update(&mut self, dt: f32) {
        self.time += f64::from(dt);
        self.dt = dt;
        if let Some((_, place)) = self.source.step() {
            self.points.push_front((place.translation, self.time));
        }

        // A frame between ticks looks one tick further back, and the tail lies between two points.
        let oldest = self.time - f64::from(self.lifetime + dt);
        let living = self.points.partition_point(|&(_, then)| then > oldest);
        self.points.truncate(if living == 0 { 0 } else { living + 1 });
    }

    fn draw(&self, list: &mut DrawList) {
        if self.points.is_empty() || self.lifetime <= 0.0 {
            return;
        }

        let now = self.time - f64::from(self.dt * (1.0 - list.view().fraction));
        let [head, tail] = [now, now - f64::from(self.lifetime)].map(|time| self.point_at(time));
        let between = self.points.iter().copied().filter(|&(_, then)| tail.1 < then && then < head.1);

        let point = |(position, then): (Vec2, f64)| {
            let age = (now - then) as f32 / self.lifetime;
            RibbonPoint::new(position, self.width.at(age), self.color.at(age))
        };

        list.set_blend(self.blend);
        list.ribbon([head].into_iter().chain(between).chain([tail]).map(point), &self.fill);
    }

    fn bounds(&self) -> Rect {
        let widest = self.width.peak();
        let path = Rect::around(self.points.iter().map(|&(position, _)| position));
        path.map_or(Rect::default(), |path| path.inflated(widest * 0.5))
    }
}
