//! What the scene graph costs: `cargo bench --bench scene`. Rivals take turns, and medians are compared.

use std::{hint::black_box, time::Instant};

use fanlight::{prelude::*, testing::Headless};

const DT: f32 = 1.0 / 60.0;

struct Particle {
    position: Vec2,
    velocity: Vec2,
}

impl Component for Particle {
    fn update(&mut self, dt: f32) {
        self.position += self.velocity * dt;
    }
}

fn particles() -> impl Iterator<Item = Particle> {
    (0..1_000_000).map(|index| Particle { position: Vec2::ZERO, velocity: Vec2::from_angle(index as f32) })
}

fn milliseconds(run: impl FnOnce()) -> f64 {
    let start = Instant::now();
    run();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A whole tick of ours against just the query in hecs.
fn update_against_hecs() {
    let mut ours = Headless::default();
    let mut world = hecs::World::new();
    particles().for_each(|particle| _ = ours.game_mut().scene.spawn(particle));
    world.extend(particles().map(|particle| (particle,)));
    let mut our_times = Vec::new();
    let mut their_times = Vec::new();
    for _ in 0..501 {
        our_times.push(milliseconds(|| ours.run(1).expect("the audit is off")));
        their_times.push(milliseconds(|| {
            let dt = black_box(DT);
            world.query_mut::<&mut Particle>().into_iter().for_each(|particle| particle.update(dt));
        }));
    }
    let ours = median(our_times);
    let theirs = median(their_times);
    println!("1,000,000 components: {ours:.3} ms a tick, hecs {theirs:.3} ms, ratio {:.2}", ours / theirs);
}

/// Times `work` on a scene that `build` has filled, and the tick after it, at three sizes.
fn scaling(name: &str, build: fn(&mut Scene, NodeId, usize), work: fn(&mut Scene, NodeId, usize)) {
    let each = [10_000, 100_000, 1_000_000].map(|count| {
        let round = |_| {
            let mut test = Headless::default();
            let top = test.game_mut().scene.spawn_node(Vec2::ONE);
            test.game_mut().scene.spawn_node(Vec2::ONE);
            build(&mut test.game_mut().scene, top, count);
            test.run(1).expect("the audit is off");
            milliseconds(|| {
                work(&mut test.game_mut().scene, top, count);
                test.run(1).expect("the audit is off");
            })
        };
        format!("{:.0} ns each of {count}", median((0..5).map(round).collect()) * 1e6 / count as f64)
    });
    println!("{name}: {}", each.join(", "));
}

fn add_siblings(scene: &mut Scene, parent: NodeId, count: usize) {
    particles().take(count).for_each(|particle| _ = scene.spawn_under(parent, Vec2::ONE, particle));
}

/// Reading a file and putting it into a scene, and the tick after that. Each group of 20 nodes has sprites and a reference.
fn loading(are_instances: bool) {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let game = || {
        let mut test = Headless::default();
        test.game_mut().assets.mount(fanlight::AssetSource::folder(folder.path()));
        test
    };
    let part =
        |number| format!("(name: \"{number}\", position: ({number}, 3), objects: [Sprite(size: (8, 8))]),");
    let group = format!(
        "(version: 1, objects: [Trail(source: Following(\"7\", (0, 0)))], children: [{}])",
        String::from_iter((1..20).map(part))
    );
    std::fs::write(folder.path().join("group.ron"), group).expect("it can be written");
    let each = [10_000, 100_000].map(|count| {
        let mut maker = game();
        let prefab = maker.game().assets.load("group.ron").expect("it is sound");
        let scene = &mut maker.game_mut().scene;
        for number in 0..count / 20 {
            let root = if are_instances { scene.instantiate(&prefab) } else { scene.load(&prefab)[0] };
            scene.set_property(root, "position", vec2(number as f32, 0.0)).expect("it has one");
        }
        let saving = milliseconds(|| scene.save(folder.path().join("all.ron")).expect("it can be saved"));
        let round = |_| {
            let mut test = game();
            milliseconds(|| {
                let file = test.game().assets.load("all.ron").expect("it has just been saved");
                test.game_mut().scene.load(&file);
                test.run(1).expect("the audit is off");
            })
        };
        format!("{count} in {:.0} ms (saved in {saving:.0})", median((0..7).map(round).collect()))
    });
    println!("loading nodes{}: {}", if are_instances { " as instances" } else { "" }, each.join(", "));
}

fn main() {
    [false, true].into_iter().for_each(loading);
    update_against_hecs();
    scaling("adding siblings", |_, _, _| {}, add_siblings);
    scaling("destroying siblings one by one", add_siblings, |scene, parent, _| {
        while let Some(first) = scene.node(parent).and_then(|parent| parent.children().next()) {
            scene.destroy(first.id());
        }
    });
    scaling(
        "building a chain",
        |_, _, _| {},
        |scene, top, count| {
            (0..count).try_fold(top, |last, _| scene.spawn_node_under(last, Vec2::ONE));
        },
    );
}
