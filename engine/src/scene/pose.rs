//! Nodes' transforms, at this tick and the one before. A node that has never left the identity has none.

use super::arena::Arena;
use crate::space::Space;

pub(super) struct Pose<S: Space> {
    pub(super) world: S::Matrix,
    pub(super) previous: S::Matrix,
    pub(super) local: S::Transform,
    /// It has changed during this tick.
    pub(super) moved: bool,
    /// It is not blended with the tick before.
    pub(super) jumped: bool,
}

impl<S: Space> Pose<S> {
    #[inline]
    pub(super) fn blended(&self, fraction: f32) -> S::Matrix {
        if self.moved { S::blend(&self.previous, &self.world, fraction) } else { self.world }
    }
}

pub(super) struct Poses<S: Space> {
    pub(super) all: Arena<Pose<S>>,
    moved: Vec<u32>,
}

impl<S: Space> Poses<S> {
    pub(super) fn new() -> Self {
        Self { all: Arena::new(), moved: Vec::new() }
    }

    pub(super) fn insert_identity(&mut self) -> u32 {
        let (world, local) = (S::IDENTITY, S::Transform::default());
        self.all.insert(Pose { world, previous: world, local, moved: false, jumped: false })
    }

    /// After a `jump`, no move is blended until the next tick.
    #[inline]
    pub(super) fn set(&mut self, index: u32, local: S::Transform, jump: bool) {
        let pose = &mut self.all[index];
        pose.local = local;
        pose.world = S::matrix(&local);
        pose.jumped |= jump;
        if pose.jumped {
            pose.previous = pose.world;
        }
        if !pose.moved {
            pose.moved = true;
            self.moved.push(index);
        }
    }

    /// Makes the present the tick before.
    pub(super) fn begin_tick(&mut self) {
        for index in self.moved.drain(..) {
            let pose = &mut self.all[index];
            pose.previous = pose.world;
            pose.moved = false;
            // There is no blending back from a NaN.
            pose.jumped = !S::is_finite(&pose.world);
        }
    }
}
