//! The simplest tree that could work: lists of children, with everything else worked out when asked.

use std::collections::{BTreeSet, VecDeque};

use fanlight::{glam::DAffine2, prelude::*};

pub(super) struct NaiveNode {
    pub(super) id: NodeId,
    pub(super) alive: bool,
    pub(super) parent: Option<usize>,
    pub(super) objects: Vec<usize>,
    pub(super) local: DAffine2,
    pub(super) name: &'static str,
    pub(super) tag: &'static str,
    pub(super) visible: bool,
    pub(super) active: bool,
    pub(super) y_sort: bool,
    pub(super) layers: Option<Layers>,
    pub(super) z: i16,
    /// The one child that is drawn, if it has a level of detail.
    pub(super) level: Option<usize>,
    /// The events on their way to it, and those that have arrived.
    pub(super) mail: [Vec<u64>; 2],
}

pub(super) struct NaiveObject {
    pub(super) id: ObjectId,
    pub(super) node: usize,
    pub(super) kind: usize,
    pub(super) alive: bool,
    pub(super) added: bool,
}

#[derive(Clone, Copy)]
enum Doom {
    Node(usize),
    Detached(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hook {
    Add(usize),
    Destroy(usize),
}

#[derive(Default)]
pub(super) struct Naive {
    pub(super) nodes: Vec<NaiveNode>,
    pub(super) objects: Vec<NaiveObject>,
    /// Every living node. Siblings are in the order they have here.
    pub(super) sequence: Vec<usize>,
    to_add: VecDeque<usize>,
    to_destroy: VecDeque<Doom>,
    /// The objects of the entry of `to_destroy` that is being worked through.
    mourning: VecDeque<usize>,
    mourned_nodes: BTreeSet<usize>,
    destroying: bool,
}

impl Naive {
    pub(super) fn add_node(&mut self, id: NodeId, parent: Option<usize>, local: DAffine2) {
        self.sequence.push(self.nodes.len());
        let (name, tag, objects) = Default::default();
        let alive = true;
        let visible = true;
        let active = true;
        self.nodes.push(NaiveNode {
            id,
            alive,
            parent,
            objects,
            local,
            name,
            tag,
            visible,
            active,
            y_sort: false,
            layers: None,
            z: 0,
            level: None,
            mail: Default::default(),
        });
    }

    pub(super) fn add_object(&mut self, id: ObjectId, node: usize, kind: usize) {
        self.nodes[node].objects.push(self.objects.len());
        self.to_add.push_back(self.objects.len());
        self.objects.push(NaiveObject { id, node, kind, alive: true, added: false });
    }

    pub(super) fn destroy(&mut self, top: usize) {
        for node in [top].into_iter().chain(self.below(Some(top))) {
            self.nodes[node].alive = false;
            self.nodes[node].objects.iter().for_each(|&object| self.objects[object].alive = false);
            self.sequence.retain(|&other| other != node);
            self.to_destroy.push_back(Doom::Node(node));
        }
    }

    pub(super) fn detach(&mut self, object: usize) {
        self.objects[object].alive = false;
        self.nodes[self.objects[object].node].objects.retain(|&other| other != object);
        self.to_destroy.push_back(Doom::Detached(object));
    }

    pub(super) fn move_among_siblings(&mut self, node: usize, position: usize) {
        self.sequence.retain(|&other| other != node);
        let before = self.children(self.nodes[node].parent).get(position).copied();
        let at = self.sequence.iter().position(|&other| Some(other) == before);
        self.sequence.insert(at.unwrap_or(self.sequence.len()), node);
    }

    pub(super) fn children(&self, parent: Option<usize>) -> Vec<usize> {
        self.sequence.iter().copied().filter(|&node| self.nodes[node].parent == parent).collect()
    }

    /// In hierarchy order.
    pub(super) fn below(&self, parent: Option<usize>) -> Vec<usize> {
        self.children(parent)
            .into_iter()
            .flat_map(|child| [vec![child], self.below(Some(child))].concat())
            .collect()
    }

    /// From the top level down to `node`.
    pub(super) fn path(&self, node: usize) -> Vec<usize> {
        [self.nodes[node].parent.map_or_else(Vec::new, |parent| self.path(parent)), vec![node]].concat()
    }

    pub(super) fn lineage(&self, node: usize) -> impl DoubleEndedIterator<Item = &NaiveNode> {
        self.path(node).into_iter().map(|node| &self.nodes[node])
    }

    pub(super) fn world(&self, node: Option<usize>) -> DAffine2 {
        node.map_or(DAffine2::IDENTITY, |node| self.world(self.nodes[node].parent) * self.nodes[node].local)
    }

    pub(super) fn z(&self, node: usize) -> i16 {
        self.lineage(node).map(|node| node.z).sum()
    }

    pub(super) fn layers(&self, node: usize) -> Layers {
        self.lineage(node).rev().find_map(|node| node.layers).unwrap_or(Layers::DEFAULT)
    }

    pub(super) fn is_chosen(&self, node: usize) -> bool {
        self.path(node).windows(2).all(|pair| {
            self.nodes[pair[0]]
                .level
                .is_none_or(|level| self.children(Some(pair[0])).get(level) == Some(&pair[1]))
        })
    }

    pub(super) fn is_in_play(&self, object: usize) -> bool {
        let NaiveObject { alive, added, node, .. } = self.objects[object];
        alive && added && self.lineage(node).all(|node| node.active)
    }

    /// In hierarchy order.
    pub(super) fn objects_in_play(&self) -> Vec<usize> {
        let all = self.below(None).into_iter().flat_map(|node| self.nodes[node].objects.clone());
        all.filter(|&object| self.is_in_play(object)).collect()
    }

    /// The hook that must run next as the tick ends: all additions, then all removals, and round again.
    pub(super) fn next_hook(&mut self) -> Option<Hook> {
        loop {
            if let Some(object) = self.mourning.pop_front() {
                if self.objects[object].added {
                    return Some(Hook::Destroy(object));
                }
            } else if self.destroying {
                match self.to_destroy.pop_front() {
                    Some(Doom::Detached(object)) => self.mourning.push_back(object),
                    Some(Doom::Node(node)) => {
                        let path = self.path(node);
                        let is_due =
                            |node: &usize| !self.nodes[*node].alive && self.mourned_nodes.insert(*node);
                        let due: Vec<_> = path.into_iter().rev().take_while(is_due).collect();
                        self.mourning =
                            due.iter().rev().flat_map(|&node| self.nodes[node].objects.clone()).collect();
                    }
                    None => self.destroying = false,
                }
            } else if let Some(object) = self.to_add.pop_front() {
                if self.objects[object].alive {
                    self.objects[object].added = true;
                    return Some(Hook::Add(object));
                }
            } else if self.to_destroy.is_empty() {
                return None;
            } else {
                self.destroying = true;
            }
        }
    }
}
