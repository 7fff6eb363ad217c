//! The pitch, its walls and its goals. Lengths are in meters.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fanlight::{d3::*, prelude::*};

use crate::{
    looks::{self, Looks},
    style,
    teams::Team,
};

/// The distances from the center spot to a side wall and to a goal line.
pub(crate) const HALF: Vec2 = vec2(20.0, 30.0);
/// The width, the height and the depth of a goal.
pub(crate) const GOAL: Vec3 = vec3(14.0, 5.0, 5.0);
/// How much of each side a corner cuts off, so that the ball cannot lodge there.
const CORNER: f32 = 7.0;
/// The height of the invisible ceiling.
const ROOF: f32 = 16.0;
/// The height of the boards around the pitch.
const BOARDS: f32 = 1.0;
/// The width of a chalk line.
const LINE: f32 = 0.25;
/// The thickness of the invisible walls, floor and ceiling.
const THICKNESS: f32 = 4.0;

pub(crate) fn build(scene: &mut Scene3d) {
    scene.physics_mut().gravity = Vec3::NEG_Y * 20.0;

    let size = (HALF * 2.0 + 30.0).extend(THICKNESS);
    for height in [-THICKNESS / 2.0, ROOF + THICKNESS / 2.0] {
        scene.spawn(Fixture3d::new(Collider3d::cuboid(Vec3::Y * height, vec3(size.x, size.z, size.y))));
    }

    let grass = Mesh3d::plane((HALF + vec2(0.0, GOAL.z) + 1.0) * 2.0);
    scene.spawn(Model::new(grass, scene.resource::<Looks>().turf.clone()));
    for team in Team::BOTH {
        // The two halves are the same, but for a half turn and their color.
        let half = scene
            .spawn_node(Transform3d::IDENTITY.with_rotation(Quat::from_rotation_y(team as u8 as f32 * PI)));
        let mut half = Half { scene, node: half, color: team.color() };
        half.add_walls();
        half.add_goal();
        half.add_lines();
    }
}

/// Returns a matte material that casts no shadows, for things that lie on the ground.
pub(crate) fn flat(color: Color) -> Material3d {
    Surface { color, roughness: 1.0, casts_shadows: false, ..Surface::default() }.into()
}

/// A builder for one half of the pitch, which lies at positive z of `node`.
struct Half<'a> {
    scene: &'a mut Scene3d,
    node: NodeId,
    color: Color,
}

impl Half<'_> {
    fn put(&mut self, place: impl Into<Transform3d>, object: impl GameObject3d) {
        self.scene.spawn_under(self.node, place, object);
    }

    /// Adds the walls: their colliders, the boards, and the force field above the boards.
    fn add_walls(&mut self) {
        let side = [
            vec2(HALF.x, 0.0),
            vec2(HALF.x, HALF.y - CORNER),
            vec2(HALF.x - CORNER, HALF.y),
            vec2(GOAL.x / 2.0, HALF.y),
        ];

        let glow = looks::lamp(self.color, 2.2);
        let boards = Material3d::from(Surface {
            color: style::NIGHT.lerp(self.color, 0.25),
            roughness: 0.25,
            ..Surface::default()
        });
        let field = self.scene.resource::<Looks>().field.clone();

        for (ends, mirror) in side.windows(2).flat_map(|ends| [(ends, 1.0), (ends, -1.0)]) {
            let [from, to] = [ends[0], ends[1]].map(|end| vec3(end.x * mirror, 0.0, end.y));
            let middle = from.midpoint(to);
            let length = from.distance(to);
            let wall = Transform3d::at(middle).looking_at(middle + (from - to).cross(Vec3::Y) * -mirror);
            let at = |offset: Vec3| Transform3d { position: middle + wall.rotation * offset, ..wall };

            let collider =
                Collider3d::cuboid(vec3(0.0, ROOF, THICKNESS) / 2.0, vec3(length, ROOF, THICKNESS));
            self.put(wall, Fixture3d::new(collider));
            self.put(
                at(vec3(0.0, BOARDS / 2.0, 0.2)),
                Model::new(Mesh3d::cuboid(vec3(length, BOARDS, 0.4)), boards.clone()),
            );
            self.put(
                at(vec3(0.0, BOARDS, 0.2)),
                Model::new(Mesh3d::cuboid(vec3(length, 0.12, 0.46)), glow.clone()),
            );

            // The field faces inward, so that it does not block a camera that has swung outside.
            let pane =
                at(Vec3::Y * (BOARDS + 2.0)).with_rotation(wall.rotation * Quat::from_rotation_x(-FRAC_PI_2));
            self.put(pane, Model::new(Mesh3d::plane(vec2(length, 4.0)), field.clone()).with_tint(self.color));
        }
    }

    /// Adds the goal: its colliders, frame, net and light.
    fn add_goal(&mut self) {
        let mouth = Vec3::Z * HALF.y;
        let half = GOAL.x / 2.0;
        let above =
            Collider3d::cuboid(vec3(0.0, GOAL.y + ROOF / 2.0, GOAL.z / 2.0), vec3(GOAL.x, ROOF, GOAL.z));
        let [left, right] =
            [-1.0, 1.0].map(|side| vec3(side * (half + THICKNESS / 2.0), 0.0, GOAL.z / 2.0 + 0.1));
        let sides = [left, right].map(|center| Collider3d::cuboid(center, vec3(THICKNESS, ROOF, GOAL.z)));
        let back = Collider3d::cuboid(Vec3::Z * (GOAL.z + THICKNESS / 2.0), vec3(GOAL.x, ROOF, THICKNESS));
        for collider in sides.into_iter().chain([above, back]) {
            self.put(mouth, Fixture3d::new(collider));
        }

        let frame = looks::lamp(self.color, 2.4);
        let net = Material3d::from(Color::hex(0xdde3ee));
        let mut bar = |from: Vec3, to: Vec3, material: &Material3d, width: f32| {
            let place = Transform3d::at(mouth + from.midpoint(to))
                .with_scale(((to - from).abs() + width).max(Vec3::splat(width)));
            self.put(place, Model::new(Mesh3d::cuboid(Vec3::ONE), material.clone()));
        };

        bar(vec3(-half, GOAL.y, 0.0), vec3(half, GOAL.y, 0.0), &frame, 0.4);
        for x in (0..=GOAL.x as u32).map(|step| step as f32 - half) {
            bar(vec3(x, 0.0, GOAL.z), vec3(x, GOAL.y, GOAL.z), &net, 0.05);
            bar(vec3(x, GOAL.y, 0.0), vec3(x, GOAL.y, GOAL.z), &net, 0.05);
        }

        for y in (1..=GOAL.y as u32).map(|step| step as f32) {
            bar(vec3(-half, y, GOAL.z), vec3(half, y, GOAL.z), &net, 0.05);
            for x in [-half, half] {
                bar(vec3(x, y, 0.0), vec3(x, y, GOAL.z), &net, 0.05);
            }
        }

        for x in [-half, half] {
            bar(vec3(x, 0.0, 0.0), vec3(x, GOAL.y, 0.0), &frame, 0.4);
        }

        self.put(mouth + vec3(0.0, GOAL.y - 1.0, 1.0), Light3d::point(self.color, 90.0, 16.0));
    }

    /// Adds the chalk lines.
    fn add_lines(&mut self) {
        let chalk = flat(Color::hex(0xe8f2e4));
        let above = Vec3::Y * 0.02;
        let area = vec2(GOAL.x + 8.0, 9.0);
        let lines = [
            (vec2(0.0, LINE / 4.0), vec2(HALF.x * 2.0, LINE / 2.0)),
            (vec2(0.0, HALF.y), vec2(GOAL.x, LINE)),
            (vec2(0.0, HALF.y - area.y), vec2(area.x + LINE, LINE)),
            (vec2(area.x / 2.0, HALF.y - area.y / 2.0), vec2(LINE, area.y)),
            (vec2(-area.x / 2.0, HALF.y - area.y / 2.0), vec2(LINE, area.y)),
        ];
        for (center, size) in lines {
            self.put(above + vec3(center.x, 0.0, center.y), Model::new(Mesh3d::plane(size), chalk.clone()));
        }

        self.put(above, Model::new(half_circle(6.0), chalk));
    }
}

/// Returns the mesh of a semicircular line on the ground, on the positive side of z.
fn half_circle(radius: f32) -> Mesh3d {
    const STEPS: u32 = 24;
    let ways = (0..=STEPS).map(|step| Vec2::from_angle(TAU / 2.0 * step as f32 / STEPS as f32));
    let positions = ways
        .flat_map(|way| [radius - LINE / 2.0, radius + LINE / 2.0].map(|it| vec3(way.x, 0.0, way.y) * it))
        .collect();
    let triangles = (0..STEPS)
        .flat_map(|step| [[0, 2, 1], [1, 2, 3]].map(|corners| corners.map(|it| 2 * step + it)))
        .collect();
    Mesh3d::new(Geometry { positions, triangles, ..Geometry::default() }).expect("its indices are in range")
}
