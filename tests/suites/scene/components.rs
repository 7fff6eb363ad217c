use fanlight::{Registration, prelude::*, testing::Headless};

use crate::support::{Block, block, painted_numbers};

trait Damageable {
    fn hurt(&mut self) -> u32;
}

struct Health(u32);

struct Shield {
    health: Health,
}

impl Damageable for Shield {
    fn hurt(&mut self) -> u32 {
        self.health.0 -= 1;
        self.health.0
    }
}

impl Component for Shield {
    fn register(this: &mut Registration<Self>) {
        this.offer::<dyn Damageable>(|shield| shield, |shield| shield);
        this.offer::<Health>(|shield| &shield.health, |shield| &mut shield.health);
    }
}

impl Component for Health {}

#[test]
fn a_node_is_asked_for_a_type_a_trait_or_an_inner_part() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let body = scene.spawn(block(1));
    let [outer, inner] =
        [10, 20].map(|points| scene.attach(body, Shield { health: Health(points) }).unwrap());
    scene.attach(body, Health(30));
    scene.sleep(outer);

    assert_eq!(scene.node_mut(body).unwrap().get_mut::<dyn Damageable>().unwrap().hurt(), 9);
    assert!(!scene.is_asleep(outer));
    assert_eq!(scene.get_as_mut::<dyn Damageable>(inner).unwrap().hurt(), 19);
    assert!(scene.get_as_mut::<dyn Damageable>(body).is_none());
    let node = scene.node(body).unwrap();
    assert!(node.get_all::<Health>().map(|health| health.0).eq([9, 19, 30]));
    assert!(node.handles::<Shield>().eq([outer, inner]));
    assert_eq!(node.get::<Block>().unwrap().number, 1);

    assert!(scene.detach(outer) && !scene.detach(outer));
    assert_eq!(scene.node(body).unwrap().get::<Health>().unwrap().0, 19);
    assert_eq!(scene.iter::<Shield>().count(), 1);
}

#[test]
fn a_hook_reaches_the_other_objects_on_its_node_but_not_itself() {
    struct Twin(u32);
    impl Component for Twin {
        fn tick(&mut self, context: &mut Context) {
            assert_eq!(context.this().get_all::<Twin>().count(), 1);
            context.this_mut().get_mut::<Twin>().unwrap().0 += self.0;
            assert_eq!(context.to_string(), "(unnamed) [Twin, Twin]\n");
        }
    }
    let mut test = Headless::default();
    let first = test.game_mut().scene.spawn(Twin(1));
    test.game_mut().scene.attach(first, Twin(10));
    test.run(1).unwrap();
    assert!(test.game().scene.iter::<Twin>().map(|(_, twin)| twin.0).eq([12, 11]));
}

#[test]
fn a_component_is_updated_but_never_drawn_or_found_and_stops_while_inactive() {
    struct Counter(u32);
    impl Component for Counter {
        fn update(&mut self, _: f32) {
            self.0 += 1;
        }
    }
    let mut test = Headless::default();
    let counter = test.game_mut().scene.spawn(Counter(0));
    test.game_mut().views.push(View::default());
    test.game_mut().add_step(Phase::Step, move |game| {
        let active = game.ticks() != 3;
        game.scene.node_mut(counter).unwrap().set_active(active);
    });
    test.run(6).unwrap();
    assert_eq!(
        test.game().scene.get(counter).unwrap().0,
        4,
        "it misses the tick it stops in and the one it restarts in"
    );
    assert!(painted_numbers(&mut test)[0].is_empty() && test.stats().views[0].visible == 0);
    assert!(test.game().scene.query_all().overlapping(Rect::EVERYTHING).is_empty());
}
