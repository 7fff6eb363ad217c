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
    let (mut ours, mut world) = (Headless::default(), hecs::World::new());
    particles().for_each(|particle| _ = ours.game_mut().scene.spawn(particle));
    world.extend(particles().map(|particle| (particle,)));
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    for _ in 0..501 {
        our_times.push(milliseconds(|| ours.run(1).expect("the audit is off")));
        their_times.push(milliseconds(|| {
            let dt = black_box(DT);
            world.query_mut::<&mut Particle>().into_iter().for_each(|particle| particle.update(dt));
        }));
    }
    let (ours, theirs) = (median(our_times), median(their_times));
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

fn main() {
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
