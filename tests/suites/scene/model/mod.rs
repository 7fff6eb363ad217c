//! Random sequences of every operation, from steps, from hooks and between ticks, against a naive tree.

mod naive;
mod operations;

use std::collections::BTreeSet;

use fanlight::{Node, Registration, glam::DAffine2, prelude::*, testing::Headless};

use self::{
    naive::{Hook, Naive},
    operations::NAMES,
};
use crate::support::{headless, painted_numbers};

const BOUNDS: Rect = Rect::new(-3.0, -8.0, 6.0, 10.0);
const VIEW_LAYERS: [Layers; 3] = [Layers::ALL, Layers::DEFAULT, Layers::only(1)];

struct Model {
    tree: Naive,
    rng: Rng,
    /// The objects that have yet to have their turn in this tick, by kind and then in hierarchy order.
    due: Vec<usize>,
    /// The due objects that have been out of play at some moment, and so may have missed their hook.
    excused: BTreeSet<usize>,
    hooks_seen: [usize; 3],
}

/// Kind 0 is drawn and kind 1 is logic, both in hierarchy order. Kind 2 is drawn, in array order.
struct Actor<const KIND: usize>(usize);

fn with_model(scene: &mut Scene, run: impl FnOnce(&mut Model, &mut Scene)) {
    let mut model = scene.resources.remove::<Model>().unwrap();
    run(&mut model, scene);
    scene.resources.insert(model);
}

fn hook(context: &mut Context, object: usize, hook: Option<Hook>) {
    let id = context.id();
    let world = context.this().world_matrix();
    with_model(context, |model, scene| {
        assert_eq!(id, model.tree.objects[object].id);
        assert_close(world, model.tree.world(Some(model.tree.objects[object].node)));
        match hook {
            Some(hook) => assert_eq!(Some(hook), model.tree.next_hook()),
            None => model.take_turn(object),
        }
        model.hooks_seen[hook.map_or(0, |hook| 1 + usize::from(hook == Hook::Destroy(object)))] += 1;
        while model.rng.chance(0.3) {
            model.operate(scene, Some(object));
        }
    });
}

macro_rules! hooks {
    ($in_hierarchy_order:literal) => {
        fn on_add(&mut self, context: &mut Context) {
            hook(context, self.0, Some(Hook::Add(self.0)));
        }
        fn tick(&mut self, context: &mut Context) {
            hook(context, self.0, None);
        }
        fn on_destroy(&mut self, context: &mut Context) {
            hook(context, self.0, Some(Hook::Destroy(self.0)));
        }
        fn register(this: &mut Registration<Self>) {
            if $in_hierarchy_order {
                this.update_in_hierarchy_order();
            }
        }
    };
}

macro_rules! drawn {
    ($kind:literal, $in_hierarchy_order:literal, $sort_y:expr) => {
        impl GameObject for Actor<$kind> {
            hooks!($in_hierarchy_order);
            fn draw(&self, list: &mut DrawList) {
                list.rect(BOUNDS, Color::hex(self.0 as u32));
            }
            fn bounds(&self) -> Rect {
                BOUNDS
            }
            fn sort_y(&self) -> Option<f32> {
                $sort_y
            }
        }
    };
}

drawn!(0, true, None);
drawn!(2, false, Some(-5.0));

impl Component for Actor<1> {
    hooks!(true);
}

#[track_caller]
fn assert_close(real: Affine2, naive: DAffine2) {
    let real = real.to_cols_array();
    let naive = naive.to_cols_array();
    let size = naive.iter().fold(1.0, |size: f64, element| size.max(element.abs()));
    assert!(
        real.iter().zip(naive).all(|(&real, naive)| (f64::from(real) - naive).abs() < size * 2e-3),
        "{real:?} is not {naive:?}"
    );
}

impl Model {
    fn note_who_is_out_of_play(&mut self) {
        self.excused.extend(self.due.iter().filter(|&&object| !self.tree.is_in_play(object)));
    }

    fn take_turn(&mut self, object: usize) {
        assert!(self.tree.is_in_play(object));
        let at = self.due.iter().position(|&due| due == object).expect("it is updated twice, or too early");
        let passed_over = |due: &usize| self.tree.objects[*due].kind < 2;
        assert!(
            self.due[..at].iter().filter(|due| passed_over(due)).all(|&due| !self.tree.is_in_play(due)),
            "out of order"
        );
        self.due = [
            self.due[..at].iter().copied().filter(|due| !passed_over(due)).collect(),
            self.due[at + 1..].to_vec(),
        ]
        .concat();
    }

    fn compare_nodes(&self, scene: &Scene) {
        let tree = &self.tree;
        let ids = |nodes: Vec<usize>| nodes.into_iter().map(|node| tree.nodes[node].id).collect::<Vec<_>>();
        assert_eq!(scene.roots().map(Node::id).collect::<Vec<_>>(), ids(tree.children(None)));
        assert_eq!(scene.len(), tree.objects.iter().filter(|object| object.alive).count());
        assert!(tree.objects.iter().all(|object| scene.contains(object.id) == object.alive));
        for name in &NAMES[1..] {
            let first = tree.below(None).into_iter().find(|&node| tree.nodes[node].name == *name);
            assert_eq!(scene.named(name).map(Node::id), first.map(|node| tree.nodes[node].id));
            let tagged = tree.below(None).into_iter().filter(|&node| tree.nodes[node].tag == *name);
            assert_eq!(Vec::from_iter(scene.tagged(name)), ids(tagged.collect()));
        }
        for (index, naive) in tree.nodes.iter().enumerate() {
            assert_eq!(scene.node(naive.id).is_some(), naive.alive);
            let Some(real) = scene.node(naive.id) else { continue };
            assert_eq!(real.parent().map(Node::id), naive.parent.map(|parent| tree.nodes[parent].id));
            assert_eq!(real.descendants().map(Node::id).collect::<Vec<_>>(), ids(tree.below(Some(index))));
            assert!(real.objects().eq(naive.objects.iter().map(|&object| tree.objects[object].id)));
            assert_eq!(
                (real.name(), real.tag(), real.z(), real.layers()),
                (naive.name, naive.tag, naive.z, naive.layers)
            );
            assert_eq!(
                (real.is_visible(), real.is_active(), real.is_y_sorted()),
                (naive.visible, naive.active, naive.y_sort)
            );
            assert_eq!(real.is_effectively_visible(), tree.lineage(index).all(|node| node.visible));
            assert_eq!(real.is_effectively_active(), tree.lineage(index).all(|node| node.active));
            assert_eq!(real.is_effectively_y_sorted(), tree.lineage(index).any(|node| node.y_sort));
            assert_eq!((real.effective_z(), real.effective_layers()), (tree.z(index), tree.layers(index)));
            assert_eq!(*scene.events_for::<u64>(naive.id), naive.mail[1]);
            assert_close(real.transform().matrix(), naive.local);
            assert_close(real.world_matrix(), tree.world(Some(index)));
        }
    }

    fn paint_order(&self, scene: &Scene, layers: Layers) -> Vec<u32> {
        let tree = &self.tree;
        let order = self.tree.below(None);
        let mut keyed = Vec::new();
        let drawn: Vec<_> =
            tree.objects_in_play().into_iter().filter(|&object| tree.objects[object].kind != 1).collect();
        let found = scene.query_all().overlapping(Rect::EVERYTHING);
        assert!(found.into_iter().eq(drawn.iter().map(|&object| tree.objects[object].id)));
        for object in drawn {
            let id = tree.objects[object].id;
            let node = tree.objects[object].node;
            // The real matrix, which is checked above, so that rounding cannot swap two that stand level.
            let world = scene.node(id).unwrap().world_matrix();
            assert_eq!(scene.world_bounds(id), Some(BOUNDS.transformed(&world)));
            let group = tree.path(node).into_iter().find(|&node| tree.nodes[node].y_sort);
            let y = match tree.objects[object].kind {
                _ if group.is_none() => 0.0,
                0 => BOUNDS.transformed(&world).max.y,
                _ => world.transform_point2(vec2(0.0, -5.0)).y,
            };
            let is_shown = tree.lineage(node).all(|node| node.visible) && tree.is_chosen(node);
            if is_shown && tree.layers(node).intersects(layers) {
                let place = order.iter().position(|&other| other == group.unwrap_or(node));
                keyed.push(((tree.z(node), place, y), object as u32));
            }
        }
        keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
        keyed.into_iter().map(|(_, object)| object).collect()
    }
}

fn start(seed: u64) -> Headless {
    let mut test = headless(|options| (options.size, options.audit) = (uvec2(3000, 3000), true));
    let game = test.game_mut();
    let mut model = Model {
        tree: Default::default(),
        rng: Rng::new(seed),
        due: Default::default(),
        excused: BTreeSet::new(),
        hooks_seen: [0; 3],
    };
    model.tree.add_node(game.scene.spawn_node(Vec2::ZERO), None, DAffine2::IDENTITY);
    (0..3).for_each(|kind| model.attach(&mut game.scene, 0, kind));
    game.scene.resources.insert(model);
    game.views =
        VIEW_LAYERS.map(|layers| View::new(Camera::default().with_zoom(0.01)).with_layers(layers)).into();

    game.add_step(Phase::Input, |game| {
        let model = game.scene.resource_mut::<Model>();
        assert_eq!(model.tree.next_hook(), None);
        model
            .tree
            .nodes
            .iter_mut()
            .for_each(|node| node.mail = [Vec::new(), std::mem::take(&mut node.mail[0])]);
        model.due = model.tree.objects_in_play();
        model.excused = BTreeSet::new();
        model.due.sort_by_key(|&object| model.tree.objects[object].kind);
    });
    for phase in [Phase::Step, Phase::Late] {
        game.add_step(phase, |game| {
            with_model(&mut game.scene, |model, scene| (0..4).for_each(|_| model.operate(scene, None)))
        });
    }
    game.add_step(Phase::Animation, |game| {
        let model = game.scene.resource::<Model>();
        assert!(model.due.iter().all(|object| model.excused.contains(object)), "one missed its update");
        model.compare_nodes(&game.scene);
    });
    test
}

#[test]
fn the_scene_agrees_with_a_naive_tree() {
    let mut hooks_seen = [0; 3];
    let mut painted = 0;
    for seed in 0..60 {
        println!("seed {seed}");
        let mut test = start(seed);
        for tick in 0..80 {
            test.run(1).unwrap();
            if tick % 5 == 0 {
                with_model(&mut test.game_mut().scene, |model, scene| {
                    assert_eq!(model.tree.next_hook(), None);
                    (0..3).for_each(|_| model.operate(scene, None));
                });
            }
            let views = painted_numbers(&mut test);
            assert_eq!(test.game_mut().scene.resource_mut::<Model>().tree.next_hook(), None);
            let scene = &test.game().scene;
            let model = test.game().scene.resource::<Model>();
            model.compare_nodes(scene);
            assert_eq!(views, VIEW_LAYERS.map(|layers| model.paint_order(scene, layers)));
            painted += views[0].len();
        }
        let seen = test.game().scene.resource::<Model>().hooks_seen;
        hooks_seen = [0, 1, 2].map(|hook| hooks_seen[hook] + seen[hook]);
    }
    assert!(
        painted > 10_000 && hooks_seen.iter().all(|&count| count > 2000),
        "{painted} painted, {hooks_seen:?} hooks"
    );
}
