//! Moves characters, by casting their shapes.
//!
//! Rapier's own controller is not used: in 2D it compares a signed angle with the steepest slope, so it climbs any
//! wall that faces one way, and it knows nothing of one-way platforms.

use super::{
    bodies::Bodies,
    character::{Character, Stance},
    dimension::{BoundingVolume, Pose, Scene, Vector, rapier},
    gap::Clearance,
    neighbors::{Neighbor, NeighborKind, neighbors},
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::collision::is_in_reach,
};

/// A character keeps this many meters from everything, so that it slides over seams.
const SKIN: f32 = 0.005;
/// How many surfaces one move can slide along, and one overlap can be pushed out of.
pub(super) const PASSES: usize = 5;
/// How many steps a cast takes toward something round. One is enough for a flat face.
const APPROACHES: usize = 8;
/// A corner of a floor is walked over if its normal is within this many radians of the steepest slope.
const SEAM_LEAN: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Bump {
    neighbor: usize,
    pub(super) distance: f32,
    pub(super) normal: Vector,
    /// The way that the neighbor's own surface faces, which differs from `normal` on its corner.
    face: Vector,
}

pub(super) struct Walker<'a> {
    character: &'a Character,
    pub(super) body: rapier::RigidBodyHandle,
    pub(super) shape: &'a dyn rapier::Shape,
    pub(super) pose: Pose,
    pub(super) up: Vector,
    pub(super) skin: f32,
    pub(super) neighbors: Vec<Neighbor<'a>>,
    /// How much further others can push it in this step. Beyond that, its neighbors are not known.
    pub(super) push_allowance: f32,
    velocity: Vector,
    pub(super) stance: Stance,
    /// Each body that it has walked into, with the velocity that was stopped.
    shoves: Vec<(rapier::RigidBodyHandle, Vector)>,
}

/// `unindexed` are the colliders that the broad phase has yet to hear of.
pub(super) fn move_all(
    scene: &mut Scene,
    world: &mut World,
    bodies: &Bodies,
    unindexed: &[rapier::ColliderHandle],
) {
    for object in scene.take_changed::<Character>() {
        move_one(scene, world, bodies, unindexed, object);
    }
}

fn move_one(
    scene: &mut Scene,
    world: &mut World,
    bodies: &Bodies,
    unindexed: &[rapier::ColliderHandle],
    object: Handle<Character>,
) -> Option<()> {
    let character = scene
        .get(object)
        .filter(|character| scene.is_in_play(object) && is_in_reach(character.velocity.to_array()))?;
    let (handle, colliders) = (bodies.on(scene.node(object)?.id())?.handle, &world.rapier.colliders);
    let body = Some(&world.rapier.bodies[handle]).filter(|body| body.is_kinematic())?;
    let own = body
        .colliders()
        .iter()
        .map(|&collider| &colliders[collider])
        .find(|collider| !collider.is_sensor())?;
    let (mut pose, mass) = (*body.next_position(), own.mass());
    let start = pose * *own.position_wrt_parent()?;

    // Whatever moves is indexed where it was, so the search reaches well beyond the move itself.
    let reach =
        character.velocity.length() * world.dt() + character.step_height.max(0.0) + 0.5 * world.meter();
    let (up, skin, velocity) = (character.up.normalize_or_zero(), SKIN * world.meter(), character.velocity);
    let search = |ground, reach| {
        neighbors(scene, world, own, ground, own.shape().compute_aabb(&start).loosened(reach), unindexed)
    };
    let mut ground = character.stance.ground.map(|(node, _)| node);
    if ground == Some(NodeId::default()) {
        ground = ground_among(&search(None, reach), own.shape(), start, up, skin);
    }

    // What carries or pushes it may take it further than it walks.
    let mut neighbors = search(ground, reach);
    let displacement = |neighbor: &Neighbor| {
        let carried = if Some(neighbor.owner) == ground {
            (neighbor.motion * start.translation).distance(start.translation)
        } else {
            0.0
        };
        carried + (-neighbor.clearance(own.shape(), start).distance).max(0.0)
    };
    let firm = neighbors.iter().filter(|neighbor| neighbor.kind != NeighborKind::Loose);
    let push_allowance =
        (PASSES as f32 * firm.map(displacement).fold(0.0, f32::max)).max(0.25 * world.meter());
    if push_allowance > 0.25 * world.meter() {
        neighbors = search(ground, reach + push_allowance);
    }
    let mut walker = Walker {
        character,
        body: handle,
        push_allowance,
        shape: own.shape(),
        pose: start,
        up,
        skin,
        neighbors,
        velocity,
        stance: Stance::default(),
        shoves: Vec::new(),
    };
    walker.walk(ground, world.dt());
    let (foot, Walker { pose: end, velocity, stance, shoves, .. }) =
        (walker.lowest_point(&walker.pose, -up), walker);

    if let Some(floor) = stance.ground.and_then(|(node, _)| bodies.on(node)) {
        let (weight, floor) =
            (world.rapier.gravity * mass * world.dt(), &mut world.rapier.bodies[floor.handle]);
        if floor.is_dynamic() {
            floor.apply_impulse_at_point(
                weight,
                foot - (foot - end.translation).reject_from_normalized(up),
                true,
            );
        }
    }
    for (other, stopped) in shoves {
        let (other, (way, speed)) = (&mut world.rapier.bodies[other], stopped.normalize_and_length());
        let closing = (speed - other.linvel().dot(way)).max(0.0);
        other.apply_impulse(
            way * closing * other.mass() * mass / (other.mass() + mass).max(f32::MIN_POSITIVE),
            true,
        );
    }
    let character = scene.get_mut(object)?;
    (character.velocity, character.stance) = (velocity, stance);
    if end.translation != start.translation {
        pose.translation += end.translation - start.translation;
        scene.node_mut(object)?.set_world_position(pose.translation).ok()?;
        world.rapier.bodies[handle].set_next_kinematic_position(pose);
    }
    Some(())
}

/// What a character that has just been loaded was standing on.
fn ground_among(
    neighbors: &[Neighbor],
    shape: &dyn rapier::Shape,
    pose: Pose,
    up: Vector,
    skin: f32,
) -> Option<NodeId> {
    let gaps =
        neighbors.iter().map(|neighbor| (neighbor.owner, neighbor.clearance(shape, neighbor.motion * pose)));
    let below = gaps.filter(|(_, gap)| gap.distance < 2.0 * skin && gap.normal.dot(up) > 0.1);
    below.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance)).map(|(owner, _)| owner)
}

impl Walker<'_> {
    fn walk(&mut self, ground: Option<NodeId>, dt: f32) {
        let (up, step_height) = (self.up, self.character.step_height.max(0.0));
        let rise = self.velocity.dot(up);
        let (across, was_grounded) =
            ((self.velocity - up * rise) * dt, self.character.stance.ground.is_some());
        self.ride(ground);
        self.drop_passable_platforms(rise > 0.0, dt);
        self.separate();

        let is_walking = was_grounded && rise <= 0.0;
        self.slide(across, |walker, bump, left| {
            if is_walking && !walker.is_floor(bump.normal) && walker.step_up(left, step_height) {
                return Vector::ZERO;
            }
            walker.deflect_across(bump, left)
        });
        let before = self.pose.translation;
        self.slide(up * rise * dt, Self::deflect_upright);
        // Wedged between two steep faces, it stands on them.
        if rise < 0.0
            && self.stance.ground.is_none()
            && (self.pose.translation - before).dot(up) > 0.1 * rise * dt
        {
            self.cast(self.pose, -up, self.skin)
                .into_iter()
                .for_each(|bump| self.land(Bump { face: up, ..bump }));
        }
        if rise <= 0.0 && up != Vector::ZERO && self.stance.ground.is_none() {
            // Down a slope that it can stand on, the ground falls away by no more than this.
            let slope = across.length() * self.character.max_slope.clamp(0.0, 1.4).tan();
            let reach = self.skin + if is_walking { step_height + slope } else { 0.0 };
            if let Some(bump) = self.cast(self.pose, -up, reach).filter(|bump| self.is_floor(bump.face)) {
                self.pose.translation -= up * bump.distance;
                self.land(bump);
            }
        }
    }

    /// Goes along with what it stood on, unless something else is in the way.
    fn ride(&mut self, ground: Option<NodeId>) {
        let (own, others): (Vec<_>, _) = self.neighbors.drain(..).partition(|it| Some(it.owner) == ground);
        self.neighbors = others;
        let carried =
            own.first().map_or(Vector::ZERO, |it| it.motion * self.pose.translation - self.pose.translation);
        self.slide(carried, |_, bump, left| left.reject_from_normalized(bump.normal));
        self.neighbors.extend(own);
    }

    /// A one-way platform counts only if the character was on top of it when the step began.
    fn drop_passable_platforms(&mut self, is_rising: bool, dt: f32) {
        let Self { shape, pose, skin, character, velocity, .. } = *self;
        self.neighbors.retain(|neighbor| {
            let Some(up) = neighbor.up else { return true };
            let lift = (neighbor.motion * pose.translation - pose.translation).dot(up);
            let Clearance { distance, normal, .. } = neighbor.clearance(shape, pose);
            let is_on_top = distance > 0.0 || (normal.dot(up) > 0.5 && -distance <= lift.max(0.0) + skin);
            is_on_top && !character.drops_through && !(is_rising && velocity.dot(up) * dt > lift)
        });
    }

    /// Moves by `motion`. At each bump, `deflect` says what becomes of what is left.
    fn slide(&mut self, mut motion: Vector, deflect: impl Fn(&mut Self, Bump, Vector) -> Vector) {
        let wanted = motion;
        for _ in 0..PASSES {
            let (way, length) = motion.normalize_and_length();
            if length < self.skin * 1e-3 || motion.dot(wanted) <= 0.0 {
                return;
            }
            let Some(bump) = self.cast(self.pose, way, length) else {
                return self.pose.translation += motion;
            };
            self.pose.translation += way * bump.distance;
            motion = deflect(self, bump, way * (length - bump.distance));
        }
    }

    fn deflect_across(&mut self, bump: Bump, left: Vector) -> Vector {
        // At a seam of a ramp, a corner's normal leans a little further than the ramp's.
        let is_seam = self.is_floor(bump.face)
            && bump.normal.dot(self.up) >= (self.character.max_slope + SEAM_LEAN).cos().max(1e-3);
        if self.is_floor(bump.normal) || is_seam {
            // It keeps its pace over the ground.
            let along = left - self.up * left.dot(bump.normal) / self.up.dot(bump.normal);
            return along.normalize_or_zero() * left.length();
        }
        let level = (bump.normal - self.up * bump.normal.dot(self.up)).normalize_or(bump.normal);
        let stopped = level * self.velocity.dot(level).min(0.0);
        self.shoves.extend(self.neighbors[bump.neighbor].collider.parent().map(|body| (body, stopped)));
        (self.velocity, self.stance.wall) = (self.velocity - stopped, Some(bump.normal));
        left.reject_from_normalized(level)
    }

    fn deflect_upright(&mut self, bump: Bump, left: Vector) -> Vector {
        if left.dot(self.up) <= 0.0 && self.is_floor(bump.face) {
            self.land(bump);
        } else if left.dot(self.up) > 0.0 && self.is_floor(-bump.normal) {
            self.velocity -= self.up * self.velocity.dot(self.up);
            self.stance.has_hit_ceiling = true;
        } else {
            return left.reject_from_normalized(bump.normal);
        }
        Vector::ZERO
    }

    /// Tries going up, on by `motion` and down again, and says whether that ended on a floor.
    fn step_up(&mut self, motion: Vector, height: f32) -> bool {
        let (way, length) = motion.reject_from_normalized(self.up).normalize_and_length();
        // Far enough to be over the ledge, and not only beside it.
        let (length, mut pose) = (length.max(2.0 * self.skin), self.pose);
        let lift =
            self.cast(pose, self.up, height + self.skin).map_or(height + self.skin, |bump| bump.distance);
        pose.translation += self.up * lift;
        if self.cast(pose, way, length).is_some() {
            return false;
        }
        pose.translation += way * length;
        let Some(bump) = self.cast(pose, -self.up, lift).filter(|bump| self.is_floor(bump.face)) else {
            return false;
        };
        pose.translation -= self.up * bump.distance;
        // A round foot can rest on the corner of a ledge that is higher than it has been lifted.
        let ledge = self.lowest_point(&pose, -bump.normal) - self.lowest_point(&self.pose, -self.up);
        let is_low = ledge.dot(self.up) <= height + self.skin;
        if is_low {
            self.pose = pose;
        }
        is_low
    }

    fn land(&mut self, bump: Bump) {
        self.velocity -= self.up * self.velocity.dot(self.up).min(0.0);
        self.stance.ground = Some((self.neighbors[bump.neighbor].owner, bump.face));
    }

    fn is_floor(&self, normal: Vector) -> bool {
        self.up != Vector::ZERO && normal.dot(self.up) >= self.character.max_slope.cos().max(1e-3)
    }

    /// The point of its shape that is furthest along `way`.
    fn lowest_point(&self, pose: &Pose, way: Vector) -> Vector {
        self.shape.as_support_map().map_or(pose.translation, |shape| shape.support_point(pose, way))
    }

    /// What it would first come within its skin of, going from `pose` along the unit vector `way`.
    fn cast(&self, pose: Pose, way: Vector, length: f32) -> Option<Bump> {
        self.cast_among(|_| true, pose, way, length)
    }

    /// As [`cast`](Self::cast), against the neighbors whose indices pass `counts`.
    pub(super) fn cast_among(
        &self,
        counts: impl Fn(usize) -> bool,
        pose: Pose,
        way: Vector,
        length: f32,
    ) -> Option<Bump> {
        let bump = |(index, neighbor): (usize, &Neighbor)| {
            let (distance, Clearance { normal, point, .. }) = self.approach(neighbor, pose, way, length)?;
            let face = self.face_near(neighbor, point, normal);
            neighbor.faces(normal).then_some(Bump { neighbor: index, distance, normal, face })
        };
        self.neighbors
            .iter()
            .enumerate()
            .filter(|(index, _)| counts(*index))
            .filter_map(bump)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// How far it gets toward a neighbor, which is convex and so lies wholly beyond each tangent that it steps to.
    fn approach(
        &self,
        neighbor: &Neighbor,
        pose: Pose,
        way: Vector,
        length: f32,
    ) -> Option<(f32, Clearance)> {
        let (mut distance, graze) = (0.0, 0.2 * self.skin);
        let mut stop: Option<(f32, Clearance)> = None;
        for _ in 0..APPROACHES {
            let contact = neighbor
                .clearance(self.shape, Pose::from_parts(pose.translation + way * distance, pose.rotation));
            // It may graze, as a round foot does the corner of the next tile, while most of its skin is left.
            let (gap, closing) = (contact.distance - (self.skin - graze), -contact.normal.dot(way));
            if closing.is_nan() || closing < 1e-3 || gap > closing * (length - distance) {
                return None;
            }
            // Each tangent gives a safe stop. At a grazed corner the last is nearly level, and gives one far too early.
            let safe = distance + (gap - graze) / closing;
            if stop.is_none_or(|(furthest, _)| safe > furthest - 0.02 * self.skin) {
                stop = Some((safe, contact));
            }
            distance += gap.max(0.0) / closing;
            if gap < 0.02 * self.skin {
                break;
            }
        }
        stop.map(|(distance, contact)| (distance.max(0.0), contact))
    }

    /// On a corner, `normal` says only how a round foot meets it. This is the top that the corner belongs to.
    fn face_near(&self, neighbor: &Neighbor, point: Vector, normal: Vector) -> Vector {
        let inward = -normal.reject_from_normalized(self.up).normalize_or_zero();
        let ray = rapier::Ray::new(point + (inward + self.up * 4.0) * self.skin, -self.up);
        let top = neighbor.shape().cast_ray_and_get_normal(&neighbor.pose, &ray, 8.0 * self.skin, true);
        let is_corner = !self.is_floor(normal) && normal.dot(self.up) > 0.1;
        top.filter(|top| is_corner && top.time_of_impact > 0.0).map_or(normal, |top| top.normal)
    }
}
