//! Draws debug outlines of navigation meshes, links and the paths of agents.

use fanlight_render::{Color, DrawList, glam::Vec3Swizzles};

use super::{
    agent::NavAgent,
    markers,
    mesh::NavMesh,
    polygon::{TOLERANCE, nearest_on},
};
use crate::scene::Scene3d;

const BORDER: Color = Color::rgb(60, 200, 255);
const INNER_EDGE: Color = Color::rgba(60, 200, 255, 70);
const LINK: Color = Color::rgb(255, 120, 255);
const PATH: Color = Color::rgb(255, 220, 60);
/// The width of a line, in pixels.
const WIDTH: f32 = 1.5;

impl NavMesh {
    /// Draws the edges and the links of a scene's navigation meshes, and the paths of its agents.
    ///
    /// Use this function as a HUD, by passing it to a view's `with_hud`. F3 shows the same outlines.
    pub fn draw(scene: &Scene3d, list: &mut DrawList) {
        for (_, Self { graph, .. }) in markers::active::<Self>(scene) {
            for (id, cell) in graph.cells() {
                for edge in cell.outline.edges() {
                    let middle = edge[0].midpoint(edge[1]);
                    let mut portals = cell.portals.iter().map(|portal| portal.ends.map(|end| end.xz()));
                    let is_inner = portals.any(|ends| nearest_on(ends, middle).distance(middle) <= TOLERANCE);

                    let [from, to] = edge.map(|end| graph.place_in(id, end).point);
                    list.line_3d(from, to, WIDTH, if is_inner { INNER_EDGE } else { BORDER });
                }
            }
            graph
                .links
                .iter()
                .for_each(|link| list.line_3d(link.ends[0].point, link.ends[1].point, WIDTH, LINK));
        }

        for (node, agent) in markers::active::<NavAgent>(scene) {
            let mut from = node.blended_matrix(list.view().fraction).translation.into();
            for waypoint in agent.waypoints() {
                list.line_3d(from, waypoint.position, WIDTH, PATH);
                from = waypoint.position;
            }
        }
    }
}
