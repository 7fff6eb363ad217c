//! Simulates the parts of compound fixtures, which are the cells of a large tile map or the blocks of a height map, only
//! near what can touch them.
//!
//! Each moving collider has a [`Claim`] on the area around it. A part in a claimed area is *loaded*: each of its shapes
//! gets an ordinary collider, so seams, one-way platforms and touches need no special case. A tile map's part also gets a node
//! at its center for touches to name, like the node of a cell in a small map. Claims depend only on the simulation, so
//! a replay loads the same parts in the same order.
//!
//! A compound that is part of a body is loaded whole, since it has a mass and can run into anything.

use std::{collections::BTreeMap, mem};

use rstar::{
    AABB, RTree,
    primitives::{GeomWithData, Rectangle},
};
use rustc_hash::FxHashMap;

use super::{
    claims::{Claim, claims_for_step},
    dimension::{self, BoundingVolume, Fixture, Scene, Space, Vector, rapier},
    mirror::{FixtureSource, Mirror},
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::space::Coordinates,
};

/// A claim is made this many meters wider than needed, so that it lasts for several steps.
const SLACK: f32 = 0.25;
/// The number of steps between two searches for parts to unload.
const UNLOAD_PERIOD: u32 = 16;
/// A claim shrinks when it has been wasteful for this many requests in a row. A character makes up to three requests of
/// different sizes in a step, and the largest must keep its claim.
const MOST_WASTEFUL_REQUESTS: u32 = 8;

/// A compound fixture, and the key of one of its parts.
pub(super) type PartId = (Handle<Fixture>, u32);

type TreeEntry = GeomWithData<Rectangle<[f32; Vector::AXES.len()]>, Handle<Fixture>>;

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Compounds {
    sources: FxHashMap<Handle<Fixture>, FixtureSource>,
    /// The compounds that have no body, by their boxes in the world.
    tree: RTree<TreeEntry>,
    loaded: BTreeMap<PartId, LoadedPart>,
    claims: FxHashMap<rapier::ColliderHandle, HeldClaim>,
    /// Whether claims are being kept, which they are only while the tree has a compound.
    has_claims: bool,
    steps_since_unloading: u32,
}

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct HeldClaim {
    claim: Claim,
    /// The number of requests in a row that have needed much less than the claim.
    wasteful_requests: u32,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct LoadedPart {
    /// The node at the part's center. A part of a body has none, since its touches name the body's node.
    node: Option<NodeId>,
    shapes: Vec<Mirror>,
    /// Whether the last search for parts to unload found the part in no claim, and nothing has claimed it since.
    is_unclaimed: bool,
}

impl Compounds {
    pub(super) fn source(&self, object: Handle<Fixture>) -> Option<&FixtureSource> {
        self.sources.get(&object)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// Records a compound's new source, or forgets the compound if that is `None`. Returns the parts to
    /// [`refresh`](Self::refresh).
    pub(super) fn replace(&mut self, object: Handle<Fixture>, new: Option<FixtureSource>) -> Vec<PartId> {
        if let Some(old) = self.sources.remove(&object).filter(|old| old.body.is_none()) {
            self.tree.remove(&tree_entry(object, &old));
        }

        let mut parts =
            Vec::from_iter(self.loaded.range((object, 0)..=(object, u32::MAX)).map(|(id, _)| *id));
        let Some(new) = new else { return parts };

        let first_claimed = parts.len();
        let bounds = new.bounds();
        let mut add = |area| {
            dimension::parts_in(&new.fixture, new.placement, area, &mut |key| parts.push((object, key)))
        };
        if new.body.is_some() {
            add(bounds);
        } else {
            let near =
                self.claims.values().map(|held| &held.claim).filter(|claim| claim.area.intersects(&bounds));
            near.filter(|claim| claim.can_meet(&new.fixture)).for_each(|claim| add(claim.area));
            self.tree.insert(tree_entry(object, &new));
        }
        self.sources.insert(object, new);
        self.keep_loaded(&parts[first_claimed..]);

        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// Renews the claims of the bodies that may move in this step, which are those that are awake or `changed`, or
    /// jointed to one that is. Returns the parts to [`refresh`](Self::refresh).
    pub(super) fn claim_for_bodies(
        &mut self,
        world: &World,
        changed: impl Iterator<Item = rapier::RigidBodyHandle>,
    ) -> Vec<PartId> {
        let had_claims = mem::replace(&mut self.has_claims, self.tree.size() > 0);
        if !self.has_claims {
            self.claims.clear();
            return Vec::new();
        }

        // A sleeping body needs a claim too, since a collision can wake it in the middle of a step.
        let mut bodies = match had_claims {
            true => Vec::from_iter(world.rapier.islands.active_bodies().chain(changed)),
            false => Vec::from_iter(world.rapier.bodies.iter().map(|(handle, _)| handle)),
        };
        bodies.sort_unstable_by_key(|handle| handle.into_raw_parts());
        bodies.dedup();

        let mut parts = Vec::new();
        for (collider, claim) in claims_for_step(world, &bodies) {
            parts.extend(self.claim(world, collider, claim));
        }

        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// Makes sure that a collider's claim covers `needed`. Returns the parts in it that are not loaded yet, to
    /// [`refresh`](Self::refresh).
    pub(super) fn claim(
        &mut self,
        world: &World,
        collider: rapier::ColliderHandle,
        needed: Claim,
    ) -> Vec<PartId> {
        let is_finite = needed.area.mins.is_finite() && needed.area.maxs.is_finite();
        if !self.has_claims || !is_finite {
            return Vec::new();
        }

        let mut claim = Claim { area: needed.area.loosened(SLACK * world.meter()), ..needed };
        match self.claims.get_mut(&collider) {
            Some(old) if old.claim.covers(&needed) => {
                let is_wasteful = old.claim.is_wasteful(world, &needed);
                old.wasteful_requests = if is_wasteful { old.wasteful_requests + 1 } else { 0 };
                if old.wasteful_requests < MOST_WASTEFUL_REQUESTS {
                    return Vec::new();
                }
            }
            // A character claims twice in a step, as a kinematic body and for its walk. Neither may undo the other.
            Some(old) => claim.meets_solids |= old.claim.meets_solids,
            None => {}
        }
        self.claims.insert(collider, HeldClaim { claim, wasteful_requests: 0 });

        let mut parts = self.parts_in(&claim);
        self.keep_loaded(&parts);
        parts.retain(|id| !self.loaded.contains_key(id));
        parts.sort_unstable();
        parts
    }

    /// Returns the loaded parts whose nodes the game has destroyed, to [`refresh`](Self::refresh).
    pub(super) fn parts_with_dead_nodes(&self, scene: &Scene) -> Vec<PartId> {
        // Only the parts of the compounds in the tree have nodes.
        if self.tree.size() == 0 {
            return Vec::new();
        }

        let is_dead = |node: NodeId| scene.node(node).is_none();
        self.loaded.iter().filter(|(_, part)| part.node.is_some_and(is_dead)).map(|(id, _)| *id).collect()
    }

    /// Loads each of `parts`, updates it, or unloads it if its compound no longer has it. The colliders that are new or
    /// changed are added to `moved`.
    pub(super) fn refresh(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        parts: Vec<PartId>,
        moved: &mut Vec<rapier::ColliderHandle>,
    ) {
        for id @ (object, key) in parts {
            let mut part = self.loaded.remove(&id).unwrap_or_default();
            let source = self.sources.get(&object);
            let Some((source, (center, fixtures))) =
                source.and_then(|source| Some((source, dimension::part(&source.fixture, key)?)))
            else {
                part.unload(scene, world);
                continue;
            };

            if let Some(center) = center.filter(|_| source.body.is_none()) {
                let living = part.node.filter(|&node| scene.node(node).is_some());
                part.node = living.or_else(|| spawn_part_node(scene, source.owner, center));
            } else if let Some(node) = part.node.take() {
                scene.destroy(node);
            }

            let owner = part.node.unwrap_or(source.owner);
            let mut old_shapes = mem::take(&mut part.shapes).into_iter();
            for fixture in fixtures {
                let new = FixtureSource { fixture, owner, ..*source };
                let mut old = old_shapes.next();
                let shape = old.take_if(|old| old.source == new).unwrap_or_else(|| {
                    let shape = Mirror::new(world, object, new, old);
                    moved.push(shape.collider);
                    shape
                });
                part.shapes.push(shape);
            }
            old_shapes.for_each(|shape| world.remove_collider(shape.collider));

            self.loaded.insert(id, part);
        }
    }

    /// Unloads the parts that have been in no claim for a while. Call it once in each step.
    pub(super) fn unload_unclaimed(&mut self, scene: &mut Scene, world: &mut World) {
        self.steps_since_unloading = (self.steps_since_unloading + 1) % UNLOAD_PERIOD;
        if self.steps_since_unloading > 0 || !self.has_claims {
            return;
        }

        self.claims.retain(|&collider, _| {
            let body = world.rapier.colliders.get(collider).and_then(|collider| collider.parent());
            body.and_then(|body| world.rapier.bodies.get(body)).is_some_and(|body| !body.is_fixed())
        });
        let mut claimed = Vec::from_iter(self.claims.values().flat_map(|held| self.parts_in(&held.claim)));
        claimed.sort_unstable();

        // A part goes only when it is found unclaimed twice, so that its node outlives the end of its last touch.
        self.loaded.retain(|id, part| {
            let is_unclaimed = self.sources[&id.0].body.is_none() && claimed.binary_search(id).is_err();
            let goes = mem::replace(&mut part.is_unclaimed, is_unclaimed) && is_unclaimed;
            if goes {
                part.unload(scene, world);
            }
            !goes
        });
    }

    /// Restarts the wait before unloading, for those of the `claimed` parts that are loaded.
    fn keep_loaded(&mut self, claimed: &[PartId]) {
        for id in claimed {
            if let Some(part) = self.loaded.get_mut(id) {
                part.is_unclaimed = false;
            }
        }
    }

    /// Returns the parts that the collider of `claim` may meet.
    fn parts_in(&self, claim: &Claim) -> Vec<PartId> {
        let envelope = AABB::from_corners(claim.area.mins.to_array(), claim.area.maxs.to_array());

        let mut parts = Vec::new();
        for &TreeEntry { data: object, .. } in self.tree.locate_in_envelope_intersecting(envelope) {
            let FixtureSource { fixture, placement, .. } = &self.sources[&object];
            if claim.can_meet(fixture) {
                dimension::parts_in(fixture, *placement, claim.area, &mut |key| parts.push((object, key)));
            }
        }
        parts
    }
}

impl LoadedPart {
    fn unload(&self, scene: &mut Scene, world: &mut World) {
        for shape in &self.shapes {
            world.remove_collider(shape.collider);
        }
        if let Some(node) = self.node {
            scene.destroy(node);
        }
    }
}

fn tree_entry(object: Handle<Fixture>, source: &FixtureSource) -> TreeEntry {
    let bounds = source.bounds();
    TreeEntry::new(Rectangle::from_corners(bounds.mins.to_array(), bounds.maxs.to_array()), object)
}

/// Spawns a node at `center`, which is in the space of the node `whole`. The new node is a sibling of that node, so
/// that its parent is the tile map's node.
fn spawn_part_node(scene: &mut Scene, whole: NodeId, center: Vector) -> Option<NodeId> {
    let whole = scene.node(whole)?;
    let position = Space::point(&Space::matrix(&whole.transform()), center);

    let node = scene.spawn_node_under(whole.parent()?.id(), position)?;
    scene.node_mut(node)?.set_visible(false).set_saved(false);
    Some(node)
}
