use std::{
    sync::{Arc, Condvar, Mutex},
    thread,
    time::Duration,
};

use fanlight::{Error, prelude::*};

use crate::support::{Sketch, block, fill_with_critters, square, with_threads};

#[test]
fn parallel_lists_equal_serial_lists_on_every_frame() {
    for views in 1..=64 {
        let mut runs = [1, 2, 3, 8].map(with_threads);
        for run in &mut runs {
            run.resize(uvec2(640, 480));
            fill_with_critters(run.game_mut(), 200, views);
        }
        // The longer runs last until objects have drifted into the tree.
        for frame in 0..if [1, 4, 9].contains(&views) { 50 } else { 4 } {
            let frames = runs.each_mut().map(|run| {
                run.run(1).unwrap();
                run.set_fraction([1.0, 0.25, 0.0][frame % 3]);
                run.draw().unwrap()
            });
            assert_eq!(frames[0].len(), views);
            assert!(frames[0].iter().all(|view| view.parts.len() <= 1));
            assert!(frames[0].iter().flat_map(|view| &view.parts).map(DrawList::len).sum::<usize>() > 10);
            for parallel in &frames[1..] {
                assert!(*parallel == frames[0], "{views} views differ in frame {frame}");
                assert!(views > 1 || parallel[0].parts.len() > 1, "a lone view is split among the workers");
            }
        }
    }
}

#[test]
fn two_workers_are_inside_one_objects_draw_at_once() {
    // Nobody leaves `draw` until two have entered it, so taking turns could only time out.
    let meeting = Arc::new((Mutex::new(Vec::new()), Condvar::new()));
    let shared = Arc::clone(&meeting);
    let mut test = with_threads(2);
    test.game_mut().views.resize_with(2, View::default);
    test.game_mut().scene.spawn(Sketch(square(10.0), move |_: &mut DrawList| {
        let (inside, arrival) = &*shared;
        let mut inside = inside.lock().unwrap();
        inside.push(thread::current().id());
        arrival.notify_all();
        let wait = arrival.wait_timeout_while(inside, Duration::from_secs(30), |inside| inside.len() < 2);
        assert!(!wait.unwrap().1.timed_out(), "no second worker came");
    }));
    test.draw().unwrap();
    let inside = meeting.0.lock().unwrap();
    assert!(inside.len() == 2 && inside[0] != inside[1]);
}

#[test]
fn a_small_frame_stays_on_the_calling_thread() {
    for threads in [0, 1] {
        let mut test = with_threads(threads);
        let caller = thread::current().id();
        test.game_mut().views.resize_with(4, View::default);
        test.game_mut().scene.spawn(Sketch(square(10.0), move |list: &mut DrawList| {
            assert_eq!(thread::current().id(), caller);
            list.rect(square(10.0), Color::RED);
        }));
        assert!(test.draw().unwrap().iter().all(|view| view.commands().count() == 1));
    }
}

struct Bomb {
    armed: bool,
}

impl GameObject for Bomb {
    fn draw(&self, list: &mut DrawList) {
        list.scoped(|list| {
            list.set_z(5);
            assert!(!self.armed || list.view().index < 2, "boom in {}", list.view().index);
        });
    }
    fn bounds(&self) -> Rect {
        square(10.0)
    }
}

#[test]
fn a_panic_in_draw_comes_back_naming_the_first_view_and_the_type() {
    for threads in [1, 2, 8] {
        let mut test = with_threads(threads);
        let game = test.game_mut();
        game.views.resize_with(6, View::default);
        game.scene.spawn::<Box<dyn GameObject>, _>(Box::new(block(1)));
        let bomb = game.scene.spawn::<Box<dyn GameObject>, _>(Box::new(Bomb { armed: true }));
        game.scene.spawn(block(2));

        let error = test.draw().unwrap_err();
        assert!(matches!(error, Error::DrawPanicked { view: 2, .. }));
        assert_eq!(
            error.to_string(),
            "suites::fanout::parallel::Bomb panicked while drawing view 2: boom in 2"
        );

        *test.game_mut().scene.get_mut(bomb).unwrap() = Box::new(Bomb { armed: false });
        assert!(test.draw().unwrap().iter().all(|view| view.commands().map(|command| command.z).eq([0, 0])));
    }
}

#[test]
fn a_panic_in_a_hud_names_it() {
    fn broken_hud(_: &Scene, _: &mut DrawList) {
        panic!("no score");
    }
    let mut test = with_threads(2);
    test.game_mut().views = vec![View::default(), View::default().with_hud(broken_hud)];
    let message = test.draw().unwrap_err().to_string();
    assert!(message.ends_with("broken_hud panicked while drawing view 1: no score"), "{message}");
}

/// Mixes its value with what its `tick` saw of the first of its kind.
struct Cell {
    value: u64,
    first_seen: u64,
}

impl Component for Cell {
    fn register(this: &mut fanlight::Registration<Self>) {
        this.update_in_parallel();
    }

    fn tick(&mut self, context: &mut Context) {
        self.first_seen = context.iter::<Self>().next().map_or(0, |(_, first)| first.value);
        if self.value % 97 == 3 {
            context.destroy_this();
        }
    }

    fn update(&mut self, _: f32) {
        assert_ne!(self.value % 97, 3, "a destroyed object is updated");
        self.value = self.value.wrapping_mul(31).wrapping_add(self.first_seen);
    }
}

#[test]
fn a_parallel_update_follows_every_tick_and_gives_the_same_at_any_thread_count() {
    let results = [1, 2, 5].map(|threads| {
        let mut test = with_threads(threads);
        for value in 10..1010 {
            test.game_mut().scene.spawn(Cell { value, first_seen: 0 });
        }

        // With `tick` and `update` in turn, the later cells would see the first one's new value.
        test.run(1).unwrap();
        assert!(test.game().scene.iter::<Cell>().skip(1).all(|(_, cell)| cell.first_seen == 10));
        test.run(20).unwrap();
        Vec::from_iter(test.game().scene.iter::<Cell>().map(|(_, cell)| cell.value))
    });
    assert!((500..950).contains(&results[0].len()), "{}", results[0].len());
    assert!(results.iter().all(|result| *result == results[0]));
}

#[test]
fn two_workers_are_inside_a_parallel_update_at_once() {
    struct Waiter(Arc<(Mutex<usize>, Condvar)>);

    impl Component for Waiter {
        fn register(this: &mut fanlight::Registration<Self>) {
            this.update_in_parallel();
        }

        fn update(&mut self, _: f32) {
            let (inside, arrival) = &*self.0;
            let mut inside = inside.lock().unwrap();
            *inside += 1;
            arrival.notify_all();
            let wait = arrival.wait_timeout_while(inside, Duration::from_secs(30), |inside| *inside < 2);
            assert!(!wait.unwrap().1.timed_out(), "no second worker came");
        }
    }

    let meeting = Arc::new((Mutex::new(0), Condvar::new()));
    let mut test = with_threads(2);
    for _ in 0..2 {
        test.game_mut().scene.spawn(Waiter(Arc::clone(&meeting)));
    }
    test.run(1).unwrap();
    assert_eq!(*meeting.0.lock().unwrap(), 2);
}
