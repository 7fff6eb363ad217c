//! Events and timers.

use fanlight::{prelude::*, testing::Headless};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Ping(u32);

/// Pings everyone once, and keeps all that it hears.
struct Radio {
    ping: Option<Ping>,
    heard: Vec<u32>,
}

impl Component for Radio {
    fn tick(&mut self, context: &mut Context) {
        self.ping.take().into_iter().for_each(|ping| context.send(ping));
        for &Ping(number) in context.events::<Ping>().iter().chain(&context.events_for::<Ping>(context.id()))
        {
            self.heard.push(number);
        }
    }
}

fn radios<const COUNT: usize>(test: &mut Headless, pings: [Option<u32>; COUNT]) -> [Handle<Radio>; COUNT] {
    pings.map(|ping| test.game_mut().scene.spawn(Radio { ping: ping.map(Ping), heard: Vec::new() }))
}

fn heard(test: &Headless, radio: Handle<Radio>) -> &[u32] {
    &test.game().scene.get(radio).unwrap().heard
}

#[test]
fn everyone_reads_each_event_once_in_the_next_tick_in_the_order_sent_even_across_a_pause() {
    let mut test = Headless::default();
    let radios = radios(&mut test, [Some(3), Some(1), Some(2)]);
    test.run(1).unwrap();
    test.game_mut().set_time_scale(0.0);
    test.run(2).unwrap();
    assert!(
        radios.iter().all(|&radio| heard(&test, radio).is_empty())
            && test.game().scene.events::<Ping>().is_empty()
    );

    test.game_mut().set_time_scale(1.0);
    test.run(1).unwrap();
    let kept = test.game().scene.events::<Ping>();
    test.run(2).unwrap();
    assert!(radios.iter().all(|&radio| heard(&test, radio) == [3, 1, 2]));
    assert_eq!(*kept, [3, 1, 2].map(Ping));
}

#[test]
fn an_event_for_one_node_wakes_it_and_reaches_no_other_not_even_its_successor() {
    let mut test = Headless::default();
    let [sleeper, bystander, doomed] = radios(&mut test, [None; 3]);
    test.game_mut().scene.sleep(sleeper);
    test.run(1).unwrap();
    let scene = &mut test.game_mut().scene;
    for (radio, number) in [(doomed, 9), (sleeper, 2), (doomed, 8), (sleeper, 1)] {
        assert!(scene.send_to(radio, Ping(number)));
    }
    scene.destroy(doomed);
    test.draw().unwrap();
    let [successor] = radios(&mut test, [None]);
    test.run(2).unwrap();
    assert_eq!([sleeper, bystander, successor].map(|radio| heard(&test, radio)), [&[2, 1][..], &[], &[]]);
}

fn log(scene: &mut Scene, name: &str) {
    let tick = (scene.time() / f64::from(scene.dt())).round();
    scene.resource_mut::<String>().push_str(&format!("{name}{tick} "));
}

#[test]
fn timers_run_on_the_exact_tick_earliest_and_then_oldest_first_at_any_rate() {
    for rate in [10, 50, 60, 90] {
        let mut test = Headless::default();
        test.game_mut().set_tick_rate(rate);
        let scene = &mut test.game_mut().scene;
        scene.resources.insert(String::new());
        scene.after(0.7, |scene| log(scene, "b"));
        scene.after(0.7, |scene| {
            log(scene, "c");
            scene.after(0.0, |scene| log(scene, "d"));
        });
        scene.after(0.699, |scene| log(scene, "a"));
        let canceled = scene.after(0.1, |scene| log(scene, "never"));
        assert!(scene.cancel(canceled) && !scene.cancel(canceled));
        test.run(100).unwrap();
        let tick = rate * 7 / 10;
        assert_eq!(
            *test.game().scene.resource::<String>(),
            format!("a{tick} b{tick} c{tick} d{} ", tick + 1)
        );
    }
}

#[test]
fn a_repeating_timer_does_not_drift_follows_game_time_and_can_cancel_itself() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    scene.resources.insert(0u32);
    let timer = scene.every(0.07, |scene, timer| {
        *scene.resource_mut::<u32>() += 1;
        if *scene.resource::<u32>() == 160 {
            assert!(scene.cancel(timer));
        }
    });
    for (scale, count) in [(1.0, 100), (0.0, 100), (0.5, 150), (1.0, 160)] {
        test.game_mut().set_time_scale(scale);
        test.run(420).unwrap();
        assert_eq!(*test.game().scene.resource::<u32>(), count);
    }
    assert!(!test.game_mut().scene.cancel(timer));
}

#[test]
fn an_event_reaches_a_node_that_falls_asleep_after_it_was_sent() {
    let mut test = Headless::default();
    let [radio] = radios(&mut test, [None]);
    test.game_mut().add_step(Phase::Step, move |game| {
        if game.ticks() == 1 {
            game.scene.send_to(radio, Ping(4));
            game.scene.sleep(radio);
        }
    });
    test.run(4).unwrap();
    assert_eq!(heard(&test, radio), [4]);
}

#[test]
fn a_nodes_timers_end_with_it_and_the_scenes_do_not() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    scene.resources.insert(String::new());
    let torch = scene.spawn_node(Vec2::ZERO);
    let flicker = scene.node_mut(torch).unwrap().every(0.1, |scene, _| log(scene, "flicker"));
    scene.node_mut(torch).unwrap().after(0.5, |scene| log(scene, "never"));
    scene.after(0.25, move |scene| _ = scene.destroy(torch));
    scene.after(0.5, |scene| log(scene, "smoke"));
    test.run(60).unwrap();
    assert_eq!(test.game().scene.resource::<String>(), "flicker6 flicker12 smoke30 ");
    assert!(!test.game_mut().scene.cancel(flicker));
}
