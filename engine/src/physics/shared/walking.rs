//! Moves characters, by casting their shapes and sliding along what they hit.
//!
//! Rapier's own controller is not used: in 2D it compares a signed angle with the steepest slope, so it climbs any wall
//! that faces one way, and it knows nothing of one-way platforms.
//!
//! [`move_one`] gathers a character's neighbors once, and [`Walker::walk`] then moves it among them in stages.

use super::{
    Character,
    bodies::Bodies,
    character::Stance,
    claims::Claim,
    dimension::{BoundingVolume, Pose, Scene, Vector, rapier},
    fixtures::Fixtures,
    gap::Clearance,
    neighbors::{Neighbor, NeighborKind, neighbors},
    unindexed::Unindexed,
    world::World,
};
use crate::{
    scene::{Handle, NodeId},
    spatial::collision::is_in_reach,
};

/// The gap in meters that a character keeps from everything, so that it slides over seams.
const SKIN: f32 = 0.005;
/// The most surfaces that one move slides along, and the most pushes that are tried to end an overlap.
pub(super) const PASSES: usize = 5;
/// The most iterations of a cast toward something round. One is enough for a flat face.
const APPROACHES: usize = 8;
/// A corner of a floor is walked over if its normal is within this many radians of the steepest slope.
const SEAM_LEAN: f32 = 0.15;

/// The place where a cast of a character's shape comes within its skin of a neighbor.
#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    /// The neighbor's index in [`Walker::neighbors`].
    neighbor: usize,
    /// The distance that the character can move before the hit.
    pub(super) distance: f32,
    /// The contact normal, from the neighbor toward the character.
    pub(super) normal: Vector,
    /// The normal of the neighbor's own surface, which differs from `normal` on a corner.
    face: Vector,
}

/// The working state of one character during one step.
pub(super) struct Walker<'a> {
    character: &'a Character,
    pub(super) body: rapier::RigidBodyHandle,
    pub(super) shape: &'a dyn rapier::Shape,
    pub(super) pose: Pose,
    /// The character's up as a unit vector, or zero if it has none.
    pub(super) up: Vector,
    /// [`SKIN`] in world units.
    pub(super) skin: f32,
    pub(super) neighbors: Vec<Neighbor<'a>>,
    /// The distance that others can still push the character in this step. Beyond that, its neighbors are not known.
    pub(super) push_allowance: f32,
    velocity: Vector,
    pub(super) stance: Stance,
    /// Each body that the character has walked into, with the velocity that the body stopped.
    shoves: Vec<(rapier::RigidBodyHandle, Vector)>,
}

/// Moves every character that is awake.
pub(super) fn move_all(scene: &mut Scene, world: &mut World, bodies: &Bodies, fixtures: &mut Fixtures) {
    let characters = scene.take_changed::<Character>();
    if characters.is_empty() {
        return;
    }

    let mut unindexed = Unindexed::new(world, fixtures.moved());
    for object in characters {
        move_one(scene, world, bodies, fixtures, &mut unindexed, object);
    }
}

/// Moves one character through a step. Returns `None`, having done nothing more, as soon as it lacks something that it
/// needs: a sane velocity, a kinematic body or a solid fixture.
fn move_one(
    scene: &mut Scene,
    world: &mut World,
    bodies: &Bodies,
    fixtures: &mut Fixtures,
    unindexed: &mut Unindexed,
    object: Handle<Character>,
) -> Option<()> {
    let character = scene
        .get(object)
        .filter(|character| scene.is_in_play(object) && is_in_reach(character.velocity.to_array()))?;
    let handle = bodies.on(scene.node(object)?.id())?.handle;
    let body = Some(&world.rapier.bodies[handle]).filter(|body| body.is_kinematic())?;
    let own_handle = *body.colliders().iter().find(|&&it| !world.rapier.colliders[it].is_sensor())?;
    let own = &world.rapier.colliders[own_handle];

    // The next position includes any move that the game has made to the node in this tick.
    let mut pose = *body.next_position();
    let start = pose * *own.position_wrt_parent()?;
    let mass = own.mass();
    let up = character.up.normalize_or_zero();
    let skin = SKIN * world.meter();

    // The broad phase has moving colliders where they were, so the search reaches well beyond the move itself.
    let reach =
        character.velocity.length() * world.dt() + character.step_height.max(0.0) + 0.5 * world.meter();
    let area = |reach| own.shape().compute_aabb(&start).loosened(reach);

    // The cells of a large tile map are simulated only on demand. Loading them changes the world, so start again.
    let parts = fixtures.claim(world, own_handle, Claim::for_character(own, area(reach)));
    if !parts.is_empty() {
        let created = fixtures.load_parts(scene, world, parts);
        unindexed.add(world, created);
        return move_one(scene, world, bodies, fixtures, unindexed, object);
    }

    // A scene file keeps that a character was standing, but not on which node.
    let mut ground = character.stance.ground.map(|(node, _)| node);
    if ground == Some(NodeId::default()) {
        let near = neighbors(scene, world, own, None, area(reach), unindexed);
        ground = ground_among(&near, own.shape(), start, up, skin);
    }

    // Being carried or pushed may take the character further than it walks. If so, search again more widely.
    let mut near = neighbors(scene, world, own, ground, area(reach), unindexed);
    let displacement = |neighbor: &Neighbor| {
        let carried = if Some(neighbor.owner) == ground {
            (neighbor.motion * start.translation).distance(start.translation)
        } else {
            0.0
        };
        carried + (-neighbor.clearance(own.shape(), start).distance).max(0.0)
    };
    let firm = near.iter().filter(|neighbor| neighbor.kind != NeighborKind::Loose);
    let push_allowance =
        (PASSES as f32 * firm.map(displacement).fold(0.0, f32::max)).max(0.25 * world.meter());
    if push_allowance > 0.25 * world.meter() {
        let wider = area(reach + push_allowance);
        let parts = fixtures.claim(world, own_handle, Claim::for_character(own, wider));
        if !parts.is_empty() {
            let created = fixtures.load_parts(scene, world, parts);
            unindexed.add(world, created);
            return move_one(scene, world, bodies, fixtures, unindexed, object);
        }
        near = neighbors(scene, world, own, ground, wider, unindexed);
    }

    let mut walker = Walker {
        character,
        body: handle,
        push_allowance,
        shape: own.shape(),
        pose: start,
        up,
        skin,
        neighbors: near,
        velocity: character.velocity,
        stance: Stance::default(),
        shoves: Vec::new(),
    };
    walker.walk(ground, world.dt());
    let foot = walker.support_point(&walker.pose, -up);
    // Moving the whole walker ends its borrows of the scene and the world.
    let Walker { pose: end, velocity, stance, shoves, .. } = { walker };

    // The skin keeps rapier from seeing a contact, so the character's weight is applied here. It acts straight below
    // the character's center, since the lowest point of a flat foot may be any of its corners.
    if let Some(floor) = stance.ground.and_then(|(node, _)| bodies.on(node)) {
        let weight = world.rapier.gravity * mass * world.dt();
        let floor = &mut world.rapier.bodies[floor.handle];
        if floor.is_dynamic() {
            let below_center = foot - (foot - end.translation).reject_from_normalized(up);
            floor.apply_impulse_at_point(weight, below_center, true);
        }
    }

    // Each body that the character has walked into gets the impulse of an inelastic collision between the two masses.
    for (other, stopped) in shoves {
        let other = &mut world.rapier.bodies[other];
        let (direction, speed) = stopped.normalize_and_length();
        let closing = (speed - other.linvel().dot(direction)).max(0.0);
        other.apply_impulse(
            direction * closing * other.mass() * mass / (other.mass() + mass).max(f32::MIN_POSITIVE),
            true,
        );
    }

    let character = scene.get_mut(object)?;
    character.velocity = velocity;
    character.stance = stance;
    if end.translation != start.translation {
        pose.translation += end.translation - start.translation;
        scene.node_mut(object)?.set_world_position(pose.translation).ok()?;
        world.rapier.bodies[handle].set_next_kinematic_position(pose);
    }
    Some(())
}

/// Finds the node that a character which has just been loaded was standing on: the nearest one just below it.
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
    /// Moves the character through a step of `dt` seconds. `ground` is the node that it stood on in the last step.
    fn walk(&mut self, ground: Option<NodeId>, dt: f32) {
        let up = self.up;
        let step_height = self.character.step_height.max(0.0);
        let rise = self.velocity.dot(up);
        let across = (self.velocity - up * rise) * dt;
        let was_grounded = self.character.stance.ground.is_some();

        // The neighbors have already moved, so catch up with them before walking.
        self.ride(ground);
        self.drop_passable_platforms(rise > 0.0, dt);
        self.separate();

        // Level and upright motion are separate slides, so that gravity does not drag the character down a slope that
        // it can stand on. Only a character that is on the ground, and not jumping, climbs steps.
        let is_walking = was_grounded && rise <= 0.0;
        self.slide(across, |walker, hit, remaining| {
            if is_walking && !walker.is_floor(hit.normal) && walker.step_up(remaining, step_height) {
                return Vector::ZERO;
            }
            walker.deflect_across(hit, remaining)
        });
        let before = self.pose.translation;
        self.slide(up * rise * dt, Self::deflect_upright);

        // A character that has hardly been able to fall is wedged between two steep faces. It stands on them, or else
        // it could never jump out.
        if rise < 0.0
            && self.stance.ground.is_none()
            && (self.pose.translation - before).dot(up) > 0.1 * rise * dt
            && let Some(hit) = self.cast(self.pose, -up, self.skin)
        {
            self.land(SweepHit { face: up, ..hit });
        }

        // Snap to the ground, so that the character walks down slopes and steps rather than flying off them.
        if rise <= 0.0 && up != Vector::ZERO && self.stance.ground.is_none() {
            // Down a slope that the character can stand on, the ground falls away by no more than this. The clamp keeps
            // the tangent finite.
            let slope = across.length() * self.character.max_slope.clamp(0.0, 1.4).tan();
            let reach = self.skin + if is_walking { step_height + slope } else { 0.0 };
            if let Some(hit) = self.cast(self.pose, -up, reach).filter(|hit| self.is_floor(hit.face)) {
                self.pose.translation -= up * hit.distance;
                self.land(hit);
            }
        }
    }

    /// Carries the character along with the node that it stood on, unless something else is in the way.
    fn ride(&mut self, ground: Option<NodeId>) {
        // The ground is already where it will end up, and would block the very move that follows it. So set it aside.
        let (own, others): (Vec<_>, _) = self.neighbors.drain(..).partition(|it| Some(it.owner) == ground);
        self.neighbors = others;

        let carried =
            own.first().map_or(Vector::ZERO, |it| it.motion * self.pose.translation - self.pose.translation);
        self.slide(carried, |_, hit, remaining| remaining.reject_from_normalized(hit.normal));

        self.neighbors.extend(own);
    }

    /// Forgets the one-way platforms that the character passes through in this step. A platform blocks it only if it
    /// was on top when the step began.
    fn drop_passable_platforms(&mut self, is_rising: bool, dt: f32) {
        let Self { shape, pose, skin, character, velocity, .. } = *self;
        self.neighbors.retain(|neighbor| {
            let Some(up) = neighbor.up else { return true };

            // A rising platform has already moved into its rider, so an overlap up to its lift still counts as on top.
            let lift = (neighbor.motion * pose.translation - pose.translation).dot(up);
            let Clearance { distance, normal, .. } = neighbor.clearance(shape, pose);
            let is_on_top = distance > 0.0 || (normal.dot(up) > 0.5 && -distance <= lift.max(0.0) + skin);

            // A character that rises faster than the platform is jumping through it or off it.
            is_on_top && !character.drops_through && !(is_rising && velocity.dot(up) * dt > lift)
        });
    }

    /// Moves the character by `motion`. At each hit, `deflect` turns the remaining motion into the motion to try next.
    fn slide(&mut self, mut motion: Vector, deflect: impl Fn(&mut Self, SweepHit, Vector) -> Vector) {
        let wanted = motion;
        for _ in 0..PASSES {
            let (direction, length) = motion.normalize_and_length();

            // Motion that has been turned back against its first direction would make the character jitter in a corner.
            if length < self.skin * 1e-3 || motion.dot(wanted) <= 0.0 {
                return;
            }

            let Some(hit) = self.cast(self.pose, direction, length) else {
                self.pose.translation += motion;
                return;
            };
            self.pose.translation += direction * hit.distance;
            motion = deflect(self, hit, direction * (length - hit.distance));
        }
    }

    /// Deflects level motion: along a floor, or else sideways along a wall.
    fn deflect_across(&mut self, hit: SweepHit, remaining: Vector) -> Vector {
        // At a seam of a ramp, a corner's normal leans a little further than the ramp's.
        let is_seam = self.is_floor(hit.face)
            && hit.normal.dot(self.up) >= (self.character.max_slope + SEAM_LEAN).cos().max(1e-3);
        if self.is_floor(hit.normal) || is_seam {
            // Tilt the motion onto the slope without changing its heading, and keep the speed over the ground.
            let along = remaining - self.up * remaining.dot(hit.normal) / self.up.dot(hit.normal);
            return along.normalize_or_zero() * remaining.length();
        }

        // A slope that is too steep counts as an upright wall, so that sliding along it cannot climb it.
        let level = (hit.normal - self.up * hit.normal.dot(self.up)).normalize_or(hit.normal);
        let stopped = level * self.velocity.dot(level).min(0.0);
        self.shoves.extend(self.neighbors[hit.neighbor].collider.parent().map(|body| (body, stopped)));
        self.velocity -= stopped;
        self.stance.wall = Some(hit.normal);
        remaining.reject_from_normalized(level)
    }

    /// Deflects a fall or a jump. A floor or a ceiling stops it, and it slides along anything steeper.
    fn deflect_upright(&mut self, hit: SweepHit, remaining: Vector) -> Vector {
        if remaining.dot(self.up) <= 0.0 && self.is_floor(hit.face) {
            self.land(hit);
        } else if remaining.dot(self.up) > 0.0 && self.is_floor(-hit.normal) {
            self.velocity -= self.up * self.velocity.dot(self.up);
            self.stance.has_hit_ceiling = true;
        } else {
            return remaining.reject_from_normalized(hit.normal);
        }
        Vector::ZERO
    }

    /// Tries to climb a ledge by moving up, forward by `motion`, and down again. Returns whether that ended on a floor
    /// at most `height` higher. If not, the character stays where it was.
    fn step_up(&mut self, motion: Vector, height: f32) -> bool {
        let (direction, length) = motion.reject_from_normalized(self.up).normalize_and_length();

        // Go far enough to be over the ledge, and not only beside it.
        let length = length.max(2.0 * self.skin);

        // Up, as far as a ceiling allows.
        let mut pose = self.pose;
        let lift =
            self.cast(pose, self.up, height + self.skin).map_or(height + self.skin, |hit| hit.distance);
        pose.translation += self.up * lift;

        // Forward. Anything that is still in the way is too high to be a step.
        if self.cast(pose, direction, length).is_some() {
            return false;
        }
        pose.translation += direction * length;

        // Down, onto a floor.
        let Some(hit) = self.cast(pose, -self.up, lift).filter(|hit| self.is_floor(hit.face)) else {
            return false;
        };
        pose.translation -= self.up * hit.distance;

        // A round foot can rest on the corner of a ledge that is higher than it has been lifted. So measure the ledge
        // at the point of contact.
        let ledge = self.support_point(&pose, -hit.normal) - self.support_point(&self.pose, -self.up);
        let is_low = ledge.dot(self.up) <= height + self.skin;
        if is_low {
            self.pose = pose;
        }
        is_low
    }

    /// Ends the character's fall, and records what it stands on.
    fn land(&mut self, hit: SweepHit) {
        self.velocity -= self.up * self.velocity.dot(self.up).min(0.0);
        self.stance.ground = Some((self.neighbors[hit.neighbor].owner, hit.face));
    }

    /// Whether the character can stand on a surface with this normal. An upright wall is never a floor, whatever
    /// `max_slope` is.
    fn is_floor(&self, normal: Vector) -> bool {
        self.up != Vector::ZERO && normal.dot(self.up) >= self.character.max_slope.cos().max(1e-3)
    }

    /// Returns the point of the character's shape at `pose` that is furthest along `direction`.
    fn support_point(&self, pose: &Pose, direction: Vector) -> Vector {
        self.shape.as_support_map().map_or(pose.translation, |shape| shape.support_point(pose, direction))
    }

    /// Returns the first neighbor that the character would come within its skin of, going from `pose` along the unit
    /// vector `direction`.
    fn cast(&self, pose: Pose, direction: Vector, length: f32) -> Option<SweepHit> {
        self.cast_among(|_| true, pose, direction, length)
    }

    /// Casts the character's shape as [`cast`](Self::cast) does, but only against the neighbors whose indices pass
    /// `includes`.
    pub(super) fn cast_among(
        &self,
        includes: impl Fn(usize) -> bool,
        pose: Pose,
        direction: Vector,
        length: f32,
    ) -> Option<SweepHit> {
        let hit = |(index, neighbor): (usize, &Neighbor)| {
            let (distance, Clearance { normal, point, .. }) =
                self.approach(neighbor, pose, direction, length)?;
            let face = self.face_near(neighbor, point, normal);
            neighbor.faces(normal).then_some(SweepHit { neighbor: index, distance, normal, face })
        };

        self.neighbors
            .iter()
            .enumerate()
            .filter(|(index, _)| includes(*index))
            .filter_map(hit)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Returns how far the character gets toward a neighbor and the gap there, or `None` if the neighbor does not stop
    /// it within `length`.
    ///
    /// This is conservative advancement. The neighbor is convex, so it lies wholly beyond the tangent at its nearest
    /// point. The character can safely advance to that tangent, and measure again from there.
    fn approach(
        &self,
        neighbor: &Neighbor,
        pose: Pose,
        direction: Vector,
        length: f32,
    ) -> Option<(f32, Clearance)> {
        let graze = 0.2 * self.skin;
        let mut distance = 0.0;
        let mut stop: Option<(f32, Clearance)> = None;
        for _ in 0..APPROACHES {
            let contact = neighbor.clearance(
                self.shape,
                Pose::from_parts(pose.translation + direction * distance, pose.rotation),
            );

            // The character may graze, as a round foot does the corner of the next tile, while most of its skin is
            // left.
            let gap = contact.distance - (self.skin - graze);
            let closing = -contact.normal.dot(direction);
            // It misses if it moves along the tangent or away from it, or if the move ends short of it.
            if closing.is_nan() || closing < 1e-3 || gap > closing * (length - distance) {
                return None;
            }

            // Each tangent gives a safe stop, so keep the furthest. At a grazed corner the last tangent is nearly
            // level, and gives a stop that is far too early.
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

    /// Returns the normal of the surface at a contact. On a corner, `normal` says only how a round foot meets it, so
    /// this finds the top face that the corner belongs to. A character can then stand on the edge of a ledge.
    fn face_near(&self, neighbor: &Neighbor, point: Vector, normal: Vector) -> Vector {
        // Cast a short ray down onto the neighbor, just inside its edge.
        let inward = -normal.reject_from_normalized(self.up).normalize_or_zero();
        let ray = rapier::Ray::new(point + (inward + self.up * 4.0) * self.skin, -self.up);
        let top = neighbor.shape().cast_ray_and_get_normal(&neighbor.pose, &ray, 8.0 * self.skin, true);

        // A ray that starts inside the neighbor has found more wall, and no top.
        let is_corner = !self.is_floor(normal) && normal.dot(self.up) > 0.1;
        top.filter(|top| is_corner && top.time_of_impact > 0.0).map_or(normal, |top| top.normal)
    }
}
