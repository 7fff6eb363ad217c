//! Keeps a collider in rapier for each fixture.

use std::mem;

use rustc_hash::FxHashMap;

use super::{
    bodies::Bodies,
    claims::Claim,
    compounds::{Compounds, PartId},
    dimension::{self, Fixture, Scene, rapier},
    lineage::within,
    mirror::{FixtureSource, Mirror},
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::collision::is_in_reach,
};

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Fixtures {
    mirrors: FxHashMap<Handle<Fixture>, Mirror>,
    compounds: Compounds,
    moved: Vec<rapier::ColliderHandle>,
    /// The number of world units in a meter in the last step.
    meter: f32,
}

impl Fixtures {
    /// Returns the colliders that are new or changed in this step, which the broad phase has not indexed yet.
    pub(super) fn moved(&self) -> &[rapier::ColliderHandle] {
        &self.moved
    }

    /// Updates the colliders of the fixtures that may have changed, and of all fixtures in `subtrees`.
    pub(super) fn read(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        bodies: &Bodies,
        subtrees: &[NodeId],
    ) {
        let mut changed = scene.take_changed::<Fixture>();
        let nodes =
            subtrees.iter().filter_map(|&top| scene.node(top)).flat_map(|top| top.descendants().chain([top]));
        changed.extend(nodes.flat_map(|node| node.handles::<Fixture>()));
        let has_fixtures = !self.mirrors.is_empty() || !self.compounds.is_empty();
        if mem::replace(&mut self.meter, world.meter()) != world.meter() && has_fixtures {
            changed.extend(scene.iter::<Fixture>().map(|(object, _)| object));
        }

        self.moved.clear();
        for object in changed {
            let new = source(scene, bodies, object, world.meter());
            let old =
                self.mirrors.get(&object).map(|old| &old.source).or_else(|| self.compounds.source(object));
            let is_at_rest = new.as_ref().is_some_and(|new| {
                new.body.is_none_or(|body| {
                    world.rapier.bodies[body].is_fixed() || world.rapier.bodies[body].is_sleeping()
                })
            });
            if new.as_ref() != old {
                self.replace(scene, world, object, new);
            } else if is_at_rest {
                scene.sleep(object);
            }
        }
    }

    /// Loads the parts of compound fixtures that bodies can reach in this step, and unloads those that they have left.
    /// `seen` are the nodes whose bodies may have changed.
    pub(super) fn load_parts_near_bodies(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        bodies: &Bodies,
        seen: &[NodeId],
    ) {
        let changed = seen.iter().filter_map(|&node| Some(bodies.on(node)?.handle));
        let reshaped =
            self.moved.iter().filter_map(|&collider| world.rapier.colliders.get(collider)?.parent());
        let mut parts = self.compounds.claim_for_bodies(world, changed.chain(reshaped));
        parts.extend(self.compounds.parts_with_dead_nodes(scene));

        self.load_parts(scene, world, parts);
        self.compounds.unload_unclaimed(scene, world);
    }

    /// Claims an area for a collider. Returns the parts of compound fixtures there, which must then be
    /// [loaded](Self::load_parts).
    pub(super) fn claim(
        &mut self,
        world: &World,
        collider: rapier::ColliderHandle,
        claim: Claim,
    ) -> Vec<PartId> {
        self.compounds.claim(world, collider, claim)
    }

    /// Brings the colliders of these parts of compound fixtures up to date. Returns the colliders that are new or changed.
    pub(super) fn load_parts(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        parts: Vec<PartId>,
    ) -> &[rapier::ColliderHandle] {
        let already_moved = self.moved.len();
        self.compounds.refresh(scene, world, parts, &mut self.moved);
        &self.moved[already_moved..]
    }

    /// Makes a fixture's colliders match `new`, or removes them if that is `None`.
    fn replace(
        &mut self,
        scene: &mut Scene,
        world: &mut World,
        object: Handle<Fixture>,
        mut new: Option<FixtureSource>,
    ) {
        let compound = new.take_if(|new| dimension::is_compound(&new.fixture));
        if compound.is_some() || self.compounds.source(object).is_some() {
            let parts = self.compounds.replace(object, compound);
            self.load_parts(scene, world, parts);
        }

        let old = self.mirrors.remove(&object);
        if let Some(new) = new {
            let mirror = Mirror::new(world, object, new, old);
            self.moved.push(mirror.collider);
            self.mirrors.insert(object, mirror);
        } else if let Some(old) = old {
            world.remove_collider(old.collider);
        }
    }
}

/// Returns what to build a fixture's collider from, or `None` if the fixture is not to be simulated.
fn source(scene: &Scene, bodies: &Bodies, object: Handle<Fixture>, meter: f32) -> Option<FixtureSource> {
    let fixture = scene.get(object).filter(|_| scene.is_in_play(object))?.clone();
    let node = scene.node(object)?;
    let body = bodies.at_or_above(node);
    let placement = body.map_or_else(|| node.world_matrix(), |body| within(node, body.node, body.residual));

    let bounds = fixture.collider.clone().transformed(placement).bounds();
    is_in_reach([bounds.min, bounds.max].into_iter().flat_map(|end| end.to_array())).then(|| FixtureSource {
        fixture,
        body: body.map(|body| body.handle),
        owner: body.map_or(node.id(), |body| body.node),
        placement,
        meter,
    })
}
