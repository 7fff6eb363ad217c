//! Poses: the transforms of nodes, at this tick and the one before, between which frames are blended.
//!
//! A node has a pose only once it or an ancestor has left the identity, so every descendant of a node with a pose has
//! one too. The world matrix is cached. Moving a node that has relatives marks it dirty, and its subtree is recomputed
//! once, however often it moved.
//!
//! A *jump* is a move that frames do not blend: a teleport, a spawn, or a change of parent that keeps the local
//! transform.

use std::mem;

use fanlight_render::internal::prefetch::{prefetch, prefetch_start};
use smallvec::SmallVec;

use super::node_data::Life;
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::{Arena, NONE},
            slot::SleepState,
        },
    },
    spatial::space::Space,
};

/// The part of a pose that measuring and drawing read. The fields that they read of a still node come first, so that
/// those take as few cache lines as possible.
#[derive(Clone)]
#[repr(C)]
pub(in crate::scene) struct NodeMotion<S: Space> {
    /// The tick in which the node last moved.
    tick: u32,
    /// Whether the move in `tick` was a jump.
    jumped: bool,
    /// A counter that changes whenever the node or an ancestor jumps.
    jumps: u8,
    /// Whether the world matrices of the node's subtree are out of date.
    dirty: bool,
    /// Whether the node may hold a sleeping object, which a move must wake.
    has_sleepers: bool,
    world: S::PackedMatrix,
    /// The world matrix before the move in `tick`. It is ignored once a later tick begins, so no pass has to reset it
    /// for the nodes that have stopped.
    previous: S::PackedMatrix,
}

impl<S: Space> NodeMotion<S> {
    #[inline]
    pub(in crate::scene) fn world(&self) -> S::Matrix {
        S::unpack(&self.world)
    }

    /// Returns the world matrix of a tick ago, if the node has moved since.
    #[inline]
    pub(in crate::scene) fn previous(&self, now: u32) -> Option<S::Matrix> {
        (self.tick == now).then(|| S::unpack(&self.previous))
    }

    /// Returns the world matrix `fraction` of the way from the previous tick to this one.
    #[inline]
    pub(in crate::scene) fn blended(&self, now: u32, fraction: f32) -> S::Matrix {
        self.previous(now).map_or(self.world(), |previous| S::blend(&previous, &self.world(), fraction))
    }

    #[inline]
    fn has_jumped(&self, now: u32) -> bool {
        self.tick == now && self.jumped
    }

    /// Prepares for a change of `world`. Only the first move of a tick saves the matrix to blend from.
    #[inline]
    fn begin_move(&mut self, now: u32, jump: bool) {
        if self.tick != now {
            self.tick = now;
            self.previous = self.world;
            // There is no blending back from a NaN.
            self.jumped = !S::is_finite(&self.world());
        }

        self.jumped |= jump;
        self.jumps = self.jumps.wrapping_add(jump.into());
    }
}

/// The part of a pose that only moving a node needs. It is kept apart so that measuring and drawing load less memory.
#[derive(Clone)]
struct LocalPose<S: Space> {
    transform: S::Transform,
    matrix: S::PackedMatrix,
    /// The node that owns the pose, or `NONE` while the pose is free.
    node: u32,
    /// Whether the node is known to have no parent and no children, so that its local matrix is its world matrix.
    is_lone: bool,
}

/// All the poses of a scene.
#[derive(Clone)]
pub(in crate::scene) struct Poses<S: Space> {
    pub(in crate::scene) motions: Arena<NodeMotion<S>>,
    /// The local part of each pose, indexed as `motions` is.
    locals: Vec<LocalPose<S>>,
    /// Each node's pose, or `NONE`.
    of_node: Vec<u32>,
    /// The end of the poses that have been moved since the tick that made them. They are kept together at the front,
    /// because they are likely to move again and then share cache lines.
    moved_count: u32,
    /// The nodes that have been marked dirty.
    dirty: Vec<u32>,
}

impl<S: Space> Poses<S> {
    pub(in crate::scene) fn new() -> Self {
        Self {
            motions: Arena::new(),
            locals: Vec::new(),
            of_node: Vec::new(),
            moved_count: 0,
            dirty: Vec::new(),
        }
    }

    /// Returns the index of a node's pose, or `NONE`.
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

    /// Notes that an object on the pose's node is falling asleep, so that the next move wakes it.
    pub(in crate::scene) fn note_sleeper(&mut self, pose: u32) {
        if pose != NONE {
            self.motions[pose].has_sleepers = true;
        }
    }

    /// Notes that a node has a new parent or a new child, and so may no longer be lone.
    pub(in crate::scene) fn note_relative(&mut self, node: u32) {
        let pose = self.of(node);
        if let Some(local) = self.locals.get_mut(pose as usize) {
            local.is_lone = false;
        }
    }

    /// Keeps the world matrices of a destroyed subtree readable. The subtree will never be recomputed, so it is marked
    /// dirty, which makes each read compose the local matrices instead.
    pub(in crate::scene) fn keep_readable(&mut self, node: u32) {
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

    /// Gives a node a pose at the identity, and returns the pose's index.
    fn insert_identity(&mut self, node: u32, now: u32, jumped: bool) -> u32 {
        let identity = S::pack(&S::IDENTITY);
        let motion = NodeMotion {
            world: identity,
            previous: identity,
            tick: now,
            jumped,
            jumps: 0,
            dirty: false,
            // Objects may have fallen asleep while the node had no pose on which to note that.
            has_sleepers: true,
        };
        let pose = self.motions.insert(motion);

        // The arena may have reused a free index.
        let local = LocalPose { transform: S::Transform::default(), matrix: identity, node, is_lone: false };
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
    /// Prefetches the memory that [`place`](Self::place) reads. Moved poses are consecutive, so the end of each is
    /// fetched with the next.
    #[inline(always)]
    pub(in crate::scene) fn prefetch_pose(&self, node: u32, pose: u32) {
        prefetch(&self.poses.of_node, node);
        prefetch_start(&self.poses.locals, pose);
        prefetch_start(self.poses.motions.as_slice(), pose);
    }

    /// Sets a node's local transform. After a `jump`, no move of the node is blended until the next tick.
    #[inline]
    pub(in crate::scene) fn place(&mut self, node: u32, transform: S::Transform, jump: bool) {
        self.change_pose(node, jump, |local| {
            local.transform = transform;
            local.matrix = S::pack(&S::matrix(&transform));
        });
    }

    /// Sets a node's local position, and keeps the rest of its transform.
    #[inline]
    pub(in crate::scene) fn move_to(&mut self, node: u32, position: S::Vector) {
        self.change_pose(node, false, |local| S::move_to(&mut local.transform, &mut local.matrix, position));
    }

    /// Applies `change` to a node's local pose. This is the hot path of every move.
    #[inline(always)]
    fn change_pose(&mut self, node: u32, jump: bool, change: impl FnOnce(&mut LocalPose<S>)) {
        // `NONE` is the largest index, so one comparison finds both a missing pose and one that has not moved before.
        let pose = Some(self.poses.of(node))
            .filter(|&pose| pose < self.poses.moved_count)
            .unwrap_or_else(|| self.prepare_to_move(node));

        let local = &mut self.poses.locals[pose as usize];
        let motion = &mut self.poses.motions[pose];
        motion.begin_move(self.tick, jump);
        change(local);
        self.pending.touched = true;

        // In the common case the node has no relatives and nothing to wake, and the move ends here.
        if local.is_lone && !motion.jumped && !motion.has_sleepers {
            motion.world = local.matrix;
        } else {
            self.finish_change(node, pose);
        }
    }

    /// Completes a move that the hot path cannot: a jump, or the move of a node that may have relatives or sleepers.
    #[inline(never)]
    fn finish_change(&mut self, node: u32, pose: u32) {
        let local = &mut self.poses.locals[pose as usize];
        let motion = &mut self.poses.motions[pose];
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

    /// Returns the pose of a node that is about to move, after creating it or bringing it among the moved poses.
    #[cold]
    fn prepare_to_move(&mut self, node: u32) -> u32 {
        if self.poses.of(node) == NONE {
            self.give_poses(node);
        }

        // Being placed in the tick of its spawning is no sign that a node will move again.
        let pose = self.poses.of(node);
        if self.nodes[node].spawn_tick == self.tick || pose < self.poses.moved_count {
            return pose;
        }

        // Swap with the first pose in use after the moved ones. A free index must stay put, for the arena lists it.
        let Poses { motions, locals, moved_count, .. } = &mut self.poses;
        let first = (*moved_count..=pose).find(|&it| locals[it as usize].node != NONE).unwrap_or(pose);
        *moved_count = first + 1;
        motions.swap(first, pose);
        locals.swap(first as usize, pose as usize);

        self.link_pose_to_node(first);
        self.link_pose_to_node(pose);
        first
    }

    /// Writes a pose's index to its node, and to the slots and rows of the node's objects.
    fn link_pose_to_node(&mut self, pose: u32) {
        let node = self.poses.locals[pose as usize].node;
        self.poses.of_node[node as usize] = pose;
        self.for_slots_on(node, |scene, slot| {
            scene.slots[slot].pose = pose;
            scene.row_mut(slot).pose = pose;
        });
    }

    /// Sets the local transform of a node that has a new parent. The node gets a pose only if it needs one.
    pub(in crate::scene) fn place_anew(&mut self, node: u32, transform: S::Transform, jump: bool) {
        let posed = [node, self.tree.parent(node)].map(|node| self.poses.of(node) != NONE);
        if posed.contains(&true) || transform != S::Transform::default() {
            self.place(node, transform, jump);
        }
    }

    /// Returns a node's world matrix, which is current even in the middle of a tick. While any node is dirty, this
    /// costs a walk up the tree.
    pub(in crate::scene) fn world_matrix(&self, node: u32) -> S::Matrix {
        let cached = |node| self.poses.motion(node).map_or(S::IDENTITY, NodeMotion::world);
        if self.poses.dirty.is_empty() {
            return cached(node);
        }

        // Above the highest dirty ancestor the cache is valid, so compose the local matrices from there down. The
        // result is not stored, because this only reads the scene.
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

    /// Returns the world matrix that a frame draws a node with. It is right only once dirty subtrees are recomputed.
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
            // A destroyed node stays listed until it is removed, so that `world_matrix` keeps composing for it.
            if self.nodes[top].life != Life::Alive {
                return self.poses.of(top) != NONE;
            }

            // A node that was recomputed with an ancestor is no longer dirty.
            let mut next = self.poses.motion(top).is_some_and(|motion| motion.dirty).then_some(top);
            while let Some(node) = next {
                self.recompute(node);
                next = self.tree.next_in(top, node, true);
            }
            false
        });
        self.poses.dirty = dirty;
    }

    /// Recomputes one node's world matrix from its parent's, which must be current. A parent's jump is the child's too.
    #[inline(always)]
    fn recompute(&mut self, node: u32) {
        let now = self.tick;
        let pose = self.poses.of(node);
        let (above, jump) = match self.poses.motion(self.tree.parent(node)) {
            Some(parent) => (parent.world(), parent.has_jumped(now)),
            None => (S::IDENTITY, false),
        };
        let local = S::unpack(&self.poses.locals[pose as usize].matrix);

        let motion = &mut self.poses.motions[pose];
        motion.begin_move(now, jump);
        motion.world = S::pack(&S::compose(&above, &local));
        motion.dirty = false;

        if motion.jumped || motion.has_sleepers {
            self.finish_recompute(node);
        }
    }

    /// Handles the rare parts of recomputing a node: a jump, and sleeping objects.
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
        self.for_slots_on(node, |scene, slot| match scene.slots[slot].sleep {
            SleepState::Asleep => scene.wake_slot(slot),
            // It was told to sleep during this tick, and is still to be measured where it now is.
            SleepState::PendingSleep => scene.poses.note_sleeper(pose),
            SleepState::Awake => {}
        });
    }

    /// Gives a pose to each node of the subtree that has none.
    #[cold]
    fn give_poses(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(node) = next {
            let missing = self.poses.of(node) == NONE;
            if missing {
                let pose =
                    self.poses.insert_identity(node, self.tick, self.nodes[node].spawn_tick == self.tick);
                self.link_pose_to_node(pose);
            }

            // Below a node that already had a pose, every node has one.
            next = self.tree.next_in(top, node, missing);
        }
    }
}

/// The form of a pose in a saved game. It has the world matrix, since computing that again could change the sign of a zero.
#[cfg(feature = "saves")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(bound = "")]
pub(in crate::scene) struct SavedPose<S: Space> {
    pub(in crate::scene) transform: S::Transform,
    world: S::Matrix,
    /// The world matrix of a tick ago, if the node has moved since, and whether that move was a jump.
    previous: Option<(S::Matrix, bool)>,
    jumps: u8,
}

#[cfg(feature = "saves")]
impl<S: Space> SceneIn<S> {
    pub(in crate::scene) fn save_pose(&self, node: u32) -> Option<SavedPose<S>> {
        self.poses.motion(node).map(|motion| SavedPose {
            transform: self.poses.local(node),
            world: self.world_matrix(node),
            previous: motion.previous(self.tick).map(|previous| (previous, motion.jumped)),
            jumps: motion.jumps,
        })
    }

    /// Gives a node that has been placed at its saved transform its saved motion.
    pub(in crate::scene) fn load_motion(&mut self, node: u32, saved: &SavedPose<S>) {
        let (previous, jumped) = saved.previous.unwrap_or((saved.world, false));
        let pose = self.poses.of(node);
        self.poses.motions[pose] = NodeMotion {
            tick: self.tick.wrapping_sub(saved.previous.is_none().into()),
            jumped,
            jumps: saved.jumps,
            dirty: false,
            has_sleepers: true,
            world: S::pack(&saved.world),
            previous: S::pack(&previous),
        };
    }
}
