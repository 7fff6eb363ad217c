//! Nodes' transforms, at this tick and the one before.
//!
//! A node has a pose only once it or an ancestor has left the identity. A world matrix is cached; moving a
//! node that has relatives marks it dirty, and its subtree is recomputed once, however often it moved.

use std::mem;

use smallvec::SmallVec;

use fanlight_render::prefetch::prefetch;

use super::node_data::Life;
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::{Arena, NONE},
            slot::Rest,
        },
    },
    spatial::space::Space,
};

/// The part of a pose that measuring and drawing read. What they read of one that is still comes first.
#[repr(C)]
pub(in crate::scene) struct NodeMotion<S: Space> {
    /// The tick it last moved in.
    tick: u32,
    /// That move is not blended.
    jumped: bool,
    /// Changes whenever it or an ancestor jumps.
    jumps: u8,
    /// Its subtree's world matrices are out of date.
    dirty: bool,
    /// Its node may hold an object that a move must wake.
    has_sleepers: bool,
    world: S::PackedMatrix,
    /// Meaningful only during and just after `tick`. That spares every tick a pass over what has moved.
    previous: S::PackedMatrix,
}

impl<S: Space> NodeMotion<S> {
    #[inline]
    pub(in crate::scene) fn world(&self) -> S::Matrix {
        S::unpack(&self.world)
    }

    /// Where it was a tick ago, if it has moved since.
    #[inline]
    pub(in crate::scene) fn previous(&self, now: u32) -> Option<S::Matrix> {
        (self.tick == now).then(|| S::unpack(&self.previous))
    }

    #[inline]
    pub(in crate::scene) fn blended(&self, now: u32, fraction: f32) -> S::Matrix {
        self.previous(now).map_or(self.world(), |previous| S::blend(&previous, &self.world(), fraction))
    }

    #[inline]
    fn has_jumped(&self, now: u32) -> bool {
        self.tick == now && self.jumped
    }

    #[inline]
    fn begin_move(&mut self, now: u32, jump: bool) {
        if self.tick != now {
            // There is no blending back from a NaN.
            (self.tick, self.previous, self.jumped) = (now, self.world, !S::is_finite(&self.world()));
        }
        self.jumped |= jump;
        self.jumps = self.jumps.wrapping_add(jump.into());
    }
}

struct Local<S: Space> {
    transform: S::Transform,
    matrix: S::PackedMatrix,
    /// Whose it is, or `NONE` while it is free.
    node: u32,
    /// Whether that is known to have no parent and no children.
    is_lone: bool,
}

pub(in crate::scene) struct Poses<S: Space> {
    pub(in crate::scene) motions: Arena<NodeMotion<S>>,
    /// Indexed as `motions` is.
    locals: Vec<Local<S>>,
    /// Each node's pose, or `NONE`.
    of_node: Vec<u32>,
    /// Poses before this one have been moved since they were made. They are kept together, as they are likely to move again.
    restless: u32,
    /// The nodes that have been marked dirty.
    dirty: Vec<u32>,
}

impl<S: Space> Poses<S> {
    pub(in crate::scene) fn new() -> Self {
        Self {
            motions: Arena::new(),
            locals: Vec::new(),
            of_node: Vec::new(),
            restless: 0,
            dirty: Vec::new(),
        }
    }

    #[inline]
    pub(in crate::scene) fn of(&self, node: u32) -> u32 {
        self.of_node.get(node as usize).copied().unwrap_or(NONE)
    }

    #[inline]
    pub(in crate::scene) fn motion(&self, node: u32) -> Option<&NodeMotion<S>> {
        Some(self.of(node)).filter(|&pose| pose != NONE).map(|pose| &self.motions[pose])
    }

    #[inline]
    pub(in crate::scene) fn local(&self, node: u32) -> S::Transform {
        self.locals.get(self.of(node) as usize).map_or_else(S::Transform::default, |local| local.transform)
    }

    pub(in crate::scene) fn note_sleeper(&mut self, pose: u32) {
        if pose != NONE {
            self.motions[pose].has_sleepers = true;
        }
    }

    /// For a node that has a new parent or a new child.
    pub(in crate::scene) fn note_relative(&mut self, node: u32) {
        let pose = self.of(node);
        self.locals.get_mut(pose as usize).into_iter().for_each(|local| local.is_lone = false);
    }

    /// Keeps a subtree that is leaving the tree readable, though it will never be recomputed.
    pub(in crate::scene) fn abandon(&mut self, node: u32) {
        if self.of(node) != NONE {
            self.mark_dirty(node);
        }
    }

    pub(in crate::scene) fn release(&mut self, node: u32) {
        if self.of(node) != NONE {
            let pose = mem::replace(&mut self.of_node[node as usize], NONE);
            self.locals[pose as usize].node = NONE;
            self.motions.release(pose);
        }
    }

    fn insert_identity(&mut self, node: u32, now: u32, jumped: bool) -> u32 {
        let identity = S::pack(&S::IDENTITY);
        let motion = NodeMotion {
            world: identity,
            previous: identity,
            tick: now,
            jumped,
            jumps: 0,
            dirty: false,
            has_sleepers: true,
        };
        let (pose, local) = (
            self.motions.insert(motion),
            Local { transform: S::Transform::default(), matrix: identity, node, is_lone: false },
        );
        match self.locals.get_mut(pose as usize) {
            Some(used) => *used = local,
            None => self.locals.push(local),
        }
        self.of_node.resize(self.of_node.len().max(node as usize + 1), NONE);
        self.of_node[node as usize] = pose;
        pose
    }

    #[inline]
    fn mark_dirty(&mut self, node: u32) {
        let pose = self.of(node);
        if !mem::replace(&mut self.motions[pose].dirty, true) {
            self.dirty.push(node);
        }
    }

    fn local_matrix(&self, node: u32) -> S::Matrix {
        S::unpack(&self.locals[self.of(node) as usize].matrix)
    }
}

impl<S: Space> SceneIn<S> {
    /// For all that [`place`](Self::place) reads.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_pose(&self, node: u32, pose: u32) {
        prefetch(&self.poses.of_node, node);
        prefetch(&self.poses.locals, pose);
        prefetch(self.poses.motions.as_slice(), pose);
    }

    /// After a `jump`, no move of the node is blended until the next tick.
    #[inline]
    pub(in crate::scene) fn place(&mut self, node: u32, transform: S::Transform, jump: bool) {
        self.change_pose(node, jump, |local| {
            (local.transform, local.matrix) = (transform, S::pack(&S::matrix(&transform)))
        });
    }

    /// As [`place`](Self::place), with only its position changed.
    #[inline]
    pub(in crate::scene) fn move_to(&mut self, node: u32, position: S::Vector) {
        self.change_pose(node, false, |local| S::move_to(&mut local.transform, &mut local.matrix, position));
    }

    #[inline(always)]
    fn change_pose(&mut self, node: u32, jump: bool, change: impl FnOnce(&mut Local<S>)) {
        let pose = Some(self.poses.of(node))
            .filter(|&pose| pose < self.poses.restless)
            .unwrap_or_else(|| self.stir(node));
        let (local, motion) = (&mut self.poses.locals[pose as usize], &mut self.poses.motions[pose]);
        motion.begin_move(self.tick, jump);
        change(local);
        self.pending.touched = true;
        if local.is_lone && !motion.jumped && !motion.has_sleepers {
            motion.world = local.matrix;
        } else {
            self.finish_change(node, pose);
        }
    }

    #[inline(never)]
    fn finish_change(&mut self, node: u32, pose: u32) {
        let (local, motion) = (&mut self.poses.locals[pose as usize], &mut self.poses.motions[pose]);
        let has_sleepers = mem::take(&mut motion.has_sleepers);
        local.is_lone = self.tree.is_lone(node);
        if local.is_lone {
            motion.world = local.matrix;
            if motion.jumped {
                motion.previous = local.matrix;
            }
        } else {
            self.poses.mark_dirty(node);
        }
        if has_sleepers {
            self.for_slots_on(node, Self::wake_slot);
        }
    }

    /// Returns the pose of a node that is about to move, after making it one or bringing it among the restless.
    #[cold]
    fn stir(&mut self, node: u32) -> u32 {
        if self.poses.of(node) == NONE {
            self.give_poses(node);
        }
        let pose = self.poses.of(node);
        if self.nodes[node].born == self.tick || pose < self.poses.restless {
            return pose;
        }
        let Poses { motions, locals, restless, .. } = &mut self.poses;
        let first = (*restless..=pose).find(|&it| locals[it as usize].node != NONE).unwrap_or(pose);
        *restless = first + 1;
        motions.swap(first, pose);
        locals.swap(first as usize, pose as usize);
        [first, pose].into_iter().for_each(|pose| self.hand_over(pose));
        first
    }

    /// Tells a pose's node, and the objects on that, where it is.
    fn hand_over(&mut self, pose: u32) {
        let node = self.poses.locals[pose as usize].node;
        self.poses.of_node[node as usize] = pose;
        self.for_slots_on(node, |scene, slot| {
            (scene.slots[slot].pose, scene.row_mut(slot).pose) = (pose, pose)
        });
    }

    /// As [`place`](Self::place), for a node that has a new parent. It gets a pose only if it needs one.
    pub(in crate::scene) fn place_anew(&mut self, node: u32, transform: S::Transform, jump: bool) {
        let posed = [node, self.tree.parent(node)].map(|node| self.poses.of(node) != NONE);
        if posed.contains(&true) || transform != S::Transform::default() {
            self.place(node, transform, jump);
        }
    }

    /// Current even in the middle of a tick. While anything is dirty, it costs a walk up the tree.
    pub(in crate::scene) fn world_matrix(&self, node: u32) -> S::Matrix {
        let cached = |node| self.poses.motion(node).map_or(S::IDENTITY, NodeMotion::world);
        if self.poses.dirty.is_empty() {
            return cached(node);
        }
        let mut path: SmallVec<[u32; 16]> =
            self.tree.lineage(node).take_while(|&node| self.poses.of(node) != NONE).collect();
        let Some(highest) = path.iter().rposition(|&node| self.poses.motions[self.poses.of(node)].dirty)
        else {
            return cached(node);
        };
        path.truncate(highest + 1);
        let above = cached(self.tree.parent(path[highest]));
        path.iter().rev().fold(above, |world, &node| S::compose(&world, &self.poses.local_matrix(node)))
    }

    /// As a frame shows it, so it holds only once dirty subtrees have been recomputed.
    pub(in crate::scene) fn blended_matrix(&self, node: u32, fraction: f32) -> S::Matrix {
        self.poses.motion(node).map_or(S::IDENTITY, |motion| motion.blended(self.tick, fraction))
    }

    pub(in crate::scene) fn has_jumped(&self, node: u32) -> bool {
        self.poses.motion(node).is_some_and(|motion| motion.has_jumped(self.tick))
    }

    #[cfg(any(feature = "physics", feature = "physics-3d"))]
    pub(in crate::scene) fn jumps(&self, node: u32) -> u8 {
        self.poses.motion(node).map_or(0, |motion| motion.jumps)
    }

    /// Recomputes every dirty subtree.
    pub(crate) fn propagate(&mut self) {
        profiling::scope!("propagate");
        let mut dirty = mem::take(&mut self.poses.dirty);
        // Ancestors first, so that a subtree within another is done only once.
        dirty.sort_unstable_by_key(|&node| self.tree.order(node));
        dirty.retain(|&top| {
            if self.nodes[top].life != Life::Alive {
                return self.poses.of(top) != NONE;
            }
            let mut next = self.poses.motion(top).is_some_and(|motion| motion.dirty).then_some(top);
            while let Some(node) = next {
                self.recompute(node);
                next = self.tree.next_in(top, node, true);
            }
            false
        });
        self.poses.dirty = dirty;
    }

    #[inline(always)]
    fn recompute(&mut self, node: u32) {
        let (now, pose) = (self.tick, self.poses.of(node));
        let (above, jump) = match self.poses.motion(self.tree.parent(node)) {
            Some(parent) => (parent.world(), parent.has_jumped(now)),
            None => (S::IDENTITY, false),
        };
        let (local, motion) =
            (S::unpack(&self.poses.locals[pose as usize].matrix), &mut self.poses.motions[pose]);
        motion.begin_move(now, jump);
        (motion.world, motion.dirty) = (S::pack(&S::compose(&above, &local)), false);
        if motion.jumped || motion.has_sleepers {
            self.finish_recompute(node);
        }
    }

    #[cold]
    fn finish_recompute(&mut self, node: u32) {
        let pose = self.poses.of(node);
        // A jump within the parent still rides along with the parent's own move.
        let above =
            self.poses.motion(self.tree.parent(node)).map(|it| it.previous(self.tick).unwrap_or(it.world()));
        let start = S::compose(&above.unwrap_or(S::IDENTITY), &self.poses.local_matrix(node));
        let motion = &mut self.poses.motions[pose];
        if motion.jumped {
            motion.previous = S::pack(&start);
        }
        motion.has_sleepers = false;
        self.for_slots_on(node, |scene, slot| match scene.slots[slot].rest {
            Rest::Asleep => scene.wake_slot(slot),
            // It was told to sleep during this tick, and is still to be measured where it now is.
            Rest::PendingSleep => scene.poses.note_sleeper(pose),
            Rest::Awake => {}
        });
    }

    /// Gives a pose to each node of the subtree that has none.
    #[cold]
    fn give_poses(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(node) = next {
            let missing = self.poses.of(node) == NONE;
            if missing {
                let pose = self.poses.insert_identity(node, self.tick, self.nodes[node].born == self.tick);
                self.hand_over(pose);
            }
            next = self.tree.next_in(top, node, missing);
        }
    }
}
