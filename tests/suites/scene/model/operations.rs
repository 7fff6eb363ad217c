//! Random operations, made on the real scene and the naive one alike.

use fanlight::{LevelOfDetail, SceneError, glam::DAffine2, prelude::*};

use super::{Actor, Model, assert_close, with_model};

pub(super) const NAMES: [&str; 4] = ["", "a", "b", "c"];
const MOST_NODES: usize = 40;

pub(super) fn wide(transform: Transform) -> DAffine2 {
    DAffine2::from_cols_array(&transform.matrix().to_cols_array().map(f64::from))
}

impl Model {
    /// Mostly a living node, but also the running object's own, its parent, the newest, or a dead one.
    fn some_node(&mut self, running: Option<usize>) -> usize {
        let tree = &self.tree;
        let own = running.map(|object| self.tree.objects[object].node);
        let choice = match self.rng.index(10) {
            0 => own,
            1 => own.and_then(|node| tree.nodes[node].parent),
            2 => Some(tree.nodes.len() - 1),
            3 => None,
            _ => tree.sequence.get(self.rng.index(tree.sequence.len().max(1))).copied(),
        };
        choice.unwrap_or_else(|| self.rng.index(tree.nodes.len()))
    }

    fn some_transform(&mut self) -> Transform {
        let rng = &mut self.rng;
        let scale =
            vec2(rng.range(0.8..1.25) * if rng.chance(0.2) { -1.0 } else { 1.0 }, rng.range(0.8..1.25));
        let moved = Transform::at(rng.direction() * rng.range(0.0..50.0));
        [Transform::IDENTITY, moved, moved.with_rotation(rng.range(-3.0..3.0)).with_scale(scale)]
            [rng.index(3)]
    }

    pub(super) fn attach(&mut self, scene: &mut Scene, node: usize, kind: usize) {
        let id = self.tree.nodes[node].id;
        let number = self.tree.objects.len();
        let object = match kind {
            0 => scene.attach(id, Actor::<0>(number)).map(Handle::id),
            1 => scene.attach(id, Actor::<1>(number)).map(Handle::id),
            _ => scene.attach(id, Actor::<2>(number)).map(Handle::id),
        };
        assert_eq!(object.is_some(), self.tree.nodes[node].alive);
        object.into_iter().for_each(|object| self.tree.add_object(object, node, kind));
    }

    pub(super) fn operate(&mut self, scene: &mut Scene, running: Option<usize>) {
        let node = self.some_node(running);
        let other = self.some_node(running);
        let transform = self.some_transform();
        let id = self.tree.nodes[node].id;
        let alive = self.tree.nodes[node].alive;
        let has_room = self.tree.sequence.len() < MOST_NODES;
        match self.rng.index(22) {
            0 if has_room => self.tree.add_node(scene.spawn_node(transform), None, wide(transform)),
            1..=4 if has_room => {
                let child = scene.spawn_node_under(id, transform);
                assert_eq!(child.is_some(), alive);
                child.into_iter().for_each(|child| self.tree.add_node(child, Some(node), wide(transform)));
            }
            5..=7 if self.tree.nodes[node].objects.len() < 3 => {
                let kind = self.rng.index(3);
                self.attach(scene, node, kind);
            }
            8 => {
                assert_eq!(scene.destroy(id), alive);
                if alive {
                    self.tree.destroy(node);
                }
            }
            9 => {
                let any = self.rng.index(self.tree.objects.len());
                let on_node = self.tree.nodes[node].objects.get(self.rng.index(3)).copied();
                let object = on_node.or(running).unwrap_or(any);
                assert_eq!(scene.detach(self.tree.objects[object].id), self.tree.objects[object].alive);
                if self.tree.objects[object].alive {
                    self.tree.detach(object);
                }
            }
            10..=12 => {
                let parent = self.rng.chance(0.8).then_some(other);
                self.reparent(scene, node, parent);
            }
            13 => {
                let position = self.rng.index(4);
                assert_eq!(scene.reorder(id, position).is_ok(), alive);
                if alive {
                    self.tree.move_among_siblings(node, position);
                }
            }
            _ => self.change(scene, node, transform),
        }
        self.note_who_is_out_of_play();
        if let Some(real) = scene.node(self.tree.nodes[other].id) {
            assert_close(real.world_matrix(), self.tree.world(Some(other)));
        }
    }

    fn reparent(&mut self, scene: &mut Scene, node: usize, parent: Option<usize>) {
        let tree = &mut self.tree;
        let keep = [Keep::Local, Keep::World][self.rng.index(2)];
        let result = match parent {
            Some(parent) => scene.set_parent(tree.nodes[node].id, tree.nodes[parent].id, keep),
            None => scene.clear_parent(tree.nodes[node].id, keep),
        };
        if !tree.nodes[node].alive || parent.is_some_and(|parent| !tree.nodes[parent].alive) {
            return assert_eq!(result, Err(SceneError::NoSuchNode));
        }
        if parent.is_some_and(|parent| tree.path(parent).contains(&node)) {
            return assert_eq!(result, Err(SceneError::Cycle));
        }
        assert_eq!(result, Ok(()));
        if keep == Keep::World {
            tree.nodes[node].local = tree.world(parent).inverse() * tree.world(Some(node));
        }
        tree.nodes[node].parent = parent;
        tree.move_among_siblings(node, usize::MAX);
    }

    fn change(&mut self, scene: &mut Scene, node: usize, transform: Transform) {
        let to_parent = self.tree.world(self.tree.nodes[node].parent).inverse();
        let naive = &mut self.tree.nodes[node];
        let rng = &mut self.rng;
        let Some(mut real) = scene.node_mut(naive.id) else { return assert!(!naive.alive) };
        let position = transform.position.as_dvec2();
        match rng.index(15) {
            0 => (_, naive.local) = (real.set_transform(transform), wide(transform)),
            1 => (_, naive.local) = (real.teleport(transform), wide(transform)),
            2 => {
                (_, naive.local.translation) =
                    (real.translate(transform.position), naive.local.translation + position)
            }
            3 => {
                real.set_world_position(transform.position).unwrap();
                naive.local.translation = to_parent.transform_point2(position);
            }
            4 => {
                (_, naive.local) =
                    (real.set_world_matrix(transform.matrix()).unwrap(), to_parent * wide(transform))
            }
            5 => _ = real.set_visible(assign(&mut naive.visible, rng.chance(0.75))),
            6 => _ = real.set_active(assign(&mut naive.active, rng.chance(0.75))),
            7 => _ = real.set_y_sort(assign(&mut naive.y_sort, rng.chance(0.6))),
            8 => _ = real.set_z(assign(&mut naive.z, rng.index(3) as i16 - 1)),
            9 => {
                let layers =
                    [None, Some(Layers::only(1)), Some(Layers::only(2) | Layers::DEFAULT)][rng.index(3)];
                real.set_layers(assign(&mut naive.layers, layers));
            }
            10 => _ = real.set_name(assign(&mut naive.name, NAMES[rng.index(4)])),
            11 => {
                let level = assign(&mut naive.level, [None, None, Some(0), Some(1)][rng.index(4)]);
                real.set_level_of_detail(level.map(|level| LevelOfDetail::ByScale(vec![f32::MAX; level])));
            }
            12 => {
                naive.mail[0].push(rng.bits());
                assert!(scene.send_to(naive.id, *naive.mail[0].last().unwrap()));
            }
            13 => {
                real.after(rng.range(0.0..0.1), move |scene| {
                    with_model(scene, |model, scene| {
                        assert!(model.tree.nodes[node].alive, "a timer has outlived its node");
                        model.operate(scene, None);
                    });
                });
            }
            _ => _ = real.set_tag(assign(&mut naive.tag, NAMES[rng.index(4)])),
        }
    }
}

fn assign<T: Copy>(field: &mut T, value: T) -> T {
    *field = value;
    value
}
