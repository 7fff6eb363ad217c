//! Random histories of a scene, checked against testing every object by hand.

use std::sync::atomic::{AtomicU32, Ordering};

use fanlight::{prelude::*, testing::Headless};
use proptest::prelude::{Just, Strategy, any, prop_oneof, proptest};

use crate::support::{headless, painted_numbers, seeded};

const PANE: UVec2 = uvec2(200, 150);

#[derive(Clone, Copy)]
struct Probe {
    number: u32,
    rect: Rect,
    velocity: Vec2,
    /// An outline of so many pixels.
    outline: f32,
    /// A label that reaches so many pixels from the middle, which a close view hides inside `rect`.
    label: f32,
}

impl GameObject for Probe {
    fn update(&mut self, _: f32) {
        self.rect = self.rect.translated(self.velocity);
    }
    fn draw(&self, list: &mut DrawList) {
        list.rect(self.rect, Color::hex(self.number));
    }
    fn bounds(&self) -> Rect {
        self.rect
    }
    fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
        let label =
            Rect::from_center_size(self.rect.center(), Vec2::splat(2.0 * self.label * units_per_pixel));
        self.rect.inflated(self.outline * units_per_pixel).union(label)
    }
}

/// Each but the last two applies to every nth object.
#[derive(Clone, Copy, Debug)]
enum Step {
    Start(usize),
    Stop(usize),
    Sleep(usize),
    Wake(usize),
    MoveNode(usize),
    Destroy(usize),
    Poison(usize),
    Spawn(usize),
    Wait(u64),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        (1..20usize).prop_map(Step::Start),
        (1..4usize).prop_map(Step::Stop),
        (1..6usize).prop_map(Step::Sleep),
        (1..6usize).prop_map(Step::Wake),
        (1..20usize).prop_map(Step::MoveNode),
        (1..9usize).prop_map(Step::Destroy),
        (5..50usize).prop_map(Step::Poison),
        // The second is enough to build the tree anew, and the long wait to drift into it.
        prop_oneof![1..200usize, Just(1300)].prop_map(Step::Spawn),
        prop_oneof![Just(2), Just(36)].prop_map(Step::Wait),
    ]
}

struct World {
    test: Headless,
    rng: Rng,
    /// In the order of spawning, which is paint order.
    probes: Vec<Handle<Probe>>,
    spawned: u32,
}

fn somewhere(rng: &mut Rng) -> Vec2 {
    vec2(rng.range(-600.0..600.0), rng.range(-600.0..600.0))
}

impl World {
    fn apply(&mut self, step: Step) {
        let scene = &mut self.test.game_mut().scene;
        let rng = &mut self.rng;
        let mut every = |nth, act: &dyn Fn(&mut Scene, Handle<Probe>, &mut Rng)| {
            let first = rng.index(nth);
            self.probes.iter().skip(first).step_by(nth).for_each(|&probe| act(scene, probe, rng));
        };
        match step {
            Step::Start(nth) => every(nth, &|scene, probe, rng| {
                scene.get_mut(probe).unwrap().velocity = rng.direction() * rng.range(0.0..15.0);
            }),
            Step::Stop(nth) => {
                every(nth, &|scene, probe, _| scene.get_mut(probe).unwrap().velocity = Vec2::ZERO)
            }
            Step::Sleep(nth) => every(nth, &|scene, probe, _| scene.sleep(probe)),
            Step::Wake(nth) => every(nth, &|scene, probe, _| scene.wake(probe)),
            Step::MoveNode(nth) => every(nth, &|scene, probe, rng| {
                let place = Transform::at(somewhere(rng) * 0.2).with_rotation(rng.range(0.0..6.0));
                scene
                    .node_mut(probe)
                    .unwrap()
                    .set_transform(place.with_scale(Vec2::splat(rng.range(0.5..1.5))));
            }),
            Step::Destroy(nth) => every(nth, &|scene, probe, _| assert!(scene.destroy(probe))),
            Step::Poison(nth) => every(nth, &|scene, probe, rng| {
                let rect = &mut scene.get_mut(probe).unwrap().rect;
                *rect =
                    Rect::from_min_size(if rect.is_finite() { Vec2::NAN } else { somewhere(rng) }, Vec2::ONE);
            }),
            Step::Spawn(count) => {
                for number in self.spawned..self.spawned + count as u32 {
                    let rect = Rect::from_min_size(somewhere(rng), Vec2::splat(rng.range(1.0..60.0)));
                    let [outline, label] =
                        [4.0, 20.0].map(|most| rng.range(0.0..most) * f32::from(rng.chance(0.1)));
                    self.probes.push(scene.spawn(Probe {
                        number,
                        rect,
                        velocity: Vec2::ZERO,
                        outline,
                        label,
                    }));
                }
                self.spawned += count as u32;
            }
            Step::Wait(ticks) => self.test.run(ticks).unwrap(),
        }
        self.probes.retain(|&probe| self.test.game().scene.contains(probe));
    }

    /// Each object that has finite bounds, with its node's matrix.
    fn placed(&self) -> Vec<(Handle<Probe>, Probe, Affine2)> {
        let scene = &self.test.game().scene;
        let all = self
            .probes
            .iter()
            .map(|&it| (it, *scene.get(it).unwrap(), scene.node(it).unwrap().world_matrix()));
        all.filter(|(_, probe, _)| probe.rect.is_finite()).collect()
    }

    fn check_queries(&mut self) {
        let area = Rect::from_corners(somewhere(&mut self.rng), somewhere(&mut self.rng));
        let inside = self.placed().into_iter().filter(|(_, probe, matrix)| {
            area.overlaps(if *matrix == Affine2::IDENTITY {
                probe.rect
            } else {
                probe.rect.transformed(matrix)
            })
        });
        let expected: Vec<_> = inside.map(|(handle, ..)| handle).collect();
        assert_eq!(self.test.game().scene.query::<Probe>().overlapping(area), expected);
    }

    /// `before` is where things were a tick ago.
    fn check_view(&mut self, before: &[(Handle<Probe>, Probe, Affine2)], settled: bool) {
        let zoom = 2f32.powf(self.rng.range(-3.0..3.0));
        let camera =
            Camera::at(somewhere(&mut self.rng)).with_zoom(zoom).with_rotation(self.rng.range(0.0..2.0));
        self.test.game_mut().views = vec![View::new(camera)];
        let painted = painted_numbers(&mut self.test).remove(0);
        assert!(painted.is_sorted_by(|a, b| a < b), "out of order or painted twice");

        let seen = camera.visible_rect(PANE);
        let shows = |probe: &Probe, matrix: &Affine2, seen: Rect| {
            let units_per_pixel = 1.0 / (zoom * matrix.matrix2.x_axis.length());
            probe.cull_bounds(units_per_pixel).transformed(matrix).overlaps(seen)
        };
        let now = self.placed();
        assert!(painted.iter().all(|number| now.binary_search_by_key(number, |it| it.1.number).is_ok()));
        for (handle, probe, matrix) in now {
            let earlier =
                before.binary_search_by_key(&probe.number, |it| it.1.number).ok().map(|at| &before[at]);
            let is_painted = painted.binary_search(&probe.number).is_ok();
            let needed = shows(&probe, &matrix, seen) || earlier.is_some_and(|it| shows(&it.1, &it.2, seen));
            assert!(is_painted || !needed, "{handle:?} was culled");
            let margin = 40.0 + (4.0 + 3.0 * (probe.outline + probe.label)) / zoom;
            let is_far = !shows(&probe, &matrix, seen.inflated(margin));
            let awake = !self.test.game().scene.is_asleep(handle);
            assert!(!(is_painted && is_far && settled && awake), "{handle:?} is far out of view");
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn culling_and_queries_agree_with_brute_force(seed in any::<u64>(), steps in proptest::collection::vec(step(), 5..30)) {
        live_through(headless(|options| options.size = PANE), seed, [Step::Spawn(300)].into_iter().chain(steps));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn they_agree_too_when_workers_share_the_measuring(seed in any::<u64>(), steps in proptest::collection::vec(step(), 12)) {
        let test = headless(|options| (options.size, options.threads) = (PANE, std::num::NonZeroUsize::new(3)));
        // Those that sleep and wake change places, so the movers have to be put in order again.
        let start = [Step::Spawn(9000), Step::Start(1), Step::Sleep(2), Step::Wake(1), Step::MoveNode(3)];
        live_through(test, seed, start.into_iter().chain(steps));
    }
}

fn live_through(test: Headless, seed: u64, steps: impl Iterator<Item = Step>) {
    let mut world = World { test, rng: Rng::new(seed), probes: Vec::new(), spawned: 0 };
    for step in steps {
        world.apply(step);
        let before = world.placed();
        world.test.run(1).unwrap();
        for _ in 0..3 {
            world.check_queries();
            world.check_view(&before, matches!(step, Step::Wait(_)));
        }
    }
}

#[test]
fn what_has_long_been_still_is_seen_again_after_any_change() {
    let changes: [fn(&mut Scene, Handle<Probe>); 5] = [
        |scene, probe| scene.get_mut(probe).unwrap().rect = Rect::new(0.0, 0.0, 9.0, 9.0),
        |scene, probe| scene.get_mut(probe).unwrap().outline = 250.0,
        |scene, probe| scene.get_mut(probe).unwrap().label = 9000.0,
        |scene, probe| _ = scene.node_mut(probe).unwrap().set_position(Vec2::splat(-300.0)),
        |scene, probe| _ = scene.node_mut(probe).unwrap().set_culled(false),
    ];
    for (change, ticks) in changes.into_iter().flat_map(|change| [0, 1, 50].map(|ticks| (change, ticks))) {
        let mut test = headless(|options| options.size = PANE);
        let rect = Rect::new(300.0, 300.0, 9.0, 9.0);
        test.game_mut().views.push(View::default());
        let probe = test.game_mut().scene.spawn(Probe {
            number: 7,
            rect,
            velocity: Vec2::ZERO,
            outline: 0.0,
            label: 0.0,
        });
        test.run(50).unwrap();
        assert_eq!(painted_numbers(&mut test), [[0; 0]]);
        change(&mut test.game_mut().scene, probe);
        test.run(ticks).unwrap();
        assert_eq!(painted_numbers(&mut test), [[7]]);
    }
}

#[test]
fn an_object_is_asked_once_a_tick_unless_it_has_cull_bounds_even_ones_that_ask_another() {
    struct Counted(AtomicU32);
    struct Haloed(Counted);

    impl GameObject for Counted {
        fn draw(&self, _: &mut DrawList) {}
        fn bounds(&self) -> Rect {
            self.0.fetch_add(1, Ordering::Relaxed);
            Rect::new(300.0, 300.0, 9.0, 9.0)
        }
    }

    impl GameObject for Haloed {
        fn draw(&self, _: &mut DrawList) {}
        fn bounds(&self) -> Rect {
            self.0.bounds()
        }
        fn cull_bounds(&self, units_per_pixel: f32) -> Rect {
            self.0.cull_bounds(units_per_pixel).inflated(300.0)
        }
    }

    let mut test = headless(|options| options.size = PANE);
    test.game_mut().views.push(View::default());
    let plain = test.game_mut().scene.spawn(Counted(0.into()));
    test.game_mut().scene.spawn(Haloed(Counted(0.into())));
    test.run(5).unwrap();
    let asked = |test: &Headless| test.game().scene.get(plain).unwrap().0.load(Ordering::Relaxed);
    let before = asked(&test);
    test.run(10).unwrap();
    test.draw().unwrap();
    assert_eq!((asked(&test) - before, test.stats().views[0].visible), (10, 1));
}
