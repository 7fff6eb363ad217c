//! Handles, hooks, sleep and paint order.

use fanlight::{Variation, prelude::*, testing::Headless};

use crate::support::{Block, Sketch, block, painted_numbers, square, texture};

#[derive(Default)]
struct Journal(Vec<String>);

type Script = Box<dyn FnMut(&mut Context) + Send + Sync>;

/// Writes its hooks in the journal, and runs a script in `tick`.
struct Actor {
    name: &'static str,
    updates: u32,
    script: Script,
}

fn actor(name: &'static str, script: impl FnMut(&mut Context) + Send + Sync + 'static) -> Actor {
    Actor { name, updates: 0, script: Box::new(script) }
}

fn idle(name: &'static str) -> Actor {
    actor(name, |_| {})
}

fn note(scene: &mut Scene, entry: String) {
    scene.resource_mut::<Journal>().0.push(entry);
}

impl GameObject for Actor {
    fn on_add(&mut self, context: &mut Context) {
        note(context, format!("+{}", self.name));
    }
    fn tick(&mut self, context: &mut Context) {
        note(context, self.name.into());
        (self.script)(context);
    }
    fn update(&mut self, _: f32) {
        self.updates += 1;
    }
    fn on_destroy(&mut self, context: &mut Context) {
        let x = context.this().position().x;
        note(context, format!("-{}@{x}", self.name));
    }
    fn draw(&self, _: &mut DrawList) {}
    fn bounds(&self) -> Rect {
        square(1.0)
    }
}

fn stage() -> Headless {
    let mut test = Headless::default();
    test.game_mut().scene.resources.insert(Journal::default());
    test.game_mut().views.push(View::default());
    test
}

fn journal_of_a_tick(test: &mut Headless) -> String {
    test.run(1).unwrap();
    std::mem::take(&mut test.game_mut().scene.resource_mut::<Journal>().0).join(" ")
}

#[test]
fn a_stale_or_foreign_handle_finds_nothing() {
    let mut test = stage();
    let mut other = stage();
    let foreign = other.game_mut().scene.spawn(block(0));
    let scene = &mut test.game_mut().scene;
    let old = scene.spawn(block(1));
    let old_node = scene.node(old).unwrap().id();
    assert!(scene.get(foreign).is_none() && scene.node(foreign).is_none() && !scene.destroy(foreign));
    assert!(scene.destroy(old) && !scene.destroy(old));
    assert!(scene.get(old).is_none() && scene.is_empty());

    test.run(1).unwrap();
    let scene = &mut test.game_mut().scene;
    let new = scene.spawn(block(2));
    assert!(scene.get_mut(old).is_none() && scene.node(old_node).is_none());
    assert!(scene.attach(old_node, block(3)).is_none());
    assert_eq!(scene.downcast::<Block>(new.id()), Some(new));
    assert!(scene.downcast::<Actor>(new.id()).is_none());
}

#[test]
fn a_hook_reaches_every_object_of_its_type_but_itself() {
    const NAMES: [&str; 4] = ["a", "b", "c", "d"];
    for running in 0..NAMES.len() {
        let mut test = stage();
        let scene = &mut test.game_mut().scene;
        let handles = NAMES.map(|name| scene.spawn(idle(name)));
        scene.get_mut(handles[running]).unwrap().script = Box::new(move |context| {
            let newborn = context.spawn(idle("e"));
            let mut expected: Vec<_> = handles.into_iter().zip(NAMES).chain([(newborn, "e")]).collect();
            let (me, _) = expected.remove(running);
            assert!(context.get(me).is_none() && context.get_mut(me).is_none() && context.id() == me.id());
            assert!(context.iter::<Actor>().map(|(handle, it)| (handle, it.name)).eq(expected.clone()));
            assert!(context.iter_mut::<Actor>().map(|(handle, it)| (handle, it.name)).eq(expected.clone()));
            assert!(expected.iter().all(|&(handle, name)| context.get(handle).unwrap().name == name));
        });
        assert_eq!(journal_of_a_tick(&mut test), "+a +b +c +d a b c d +e");
        let names: Vec<_> = test.game().scene.iter::<Actor>().map(|(_, it)| (it.name, it.updates)).collect();
        assert_eq!(names, [("a", 1), ("b", 1), ("c", 1), ("d", 1), ("e", 0)]);
    }
}

#[test]
fn hooks_come_in_pairs_and_the_destroyed_are_not_updated() {
    let mut test = stage();
    let scene = &mut test.game_mut().scene;
    let killer = scene.spawn(idle("killer"));
    let victim = scene.spawn_at(vec2(7.0, 0.0), idle("victim"));
    scene.get_mut(killer).unwrap().script = Box::new(move |context| {
        let stillborn = context.spawn(idle("stillborn"));
        assert!(context.destroy(stillborn) && context.destroy(victim));
        context.this_mut().set_position(vec2(3.0, 0.0));
        context.destroy_this();
        context.destroy_this();
    });
    assert_eq!(journal_of_a_tick(&mut test), "+killer +victim killer -victim@7 -killer@3");
    assert_eq!(journal_of_a_tick(&mut test), "");
}

#[test]
fn a_box_of_one_type_without_a_tick_does_not_silence_the_others() {
    let mut test = stage();
    test.game_mut().scene.spawn::<Box<dyn GameObject>, _>(Box::new(block(1)));
    test.game_mut().scene.spawn::<Box<dyn GameObject>, _>(Box::new(idle("boxed")));
    assert_eq!(journal_of_a_tick(&mut test), "+boxed boxed");
    assert_eq!(journal_of_a_tick(&mut test), "boxed");
    assert_eq!(painted_numbers(&mut test), [[1]]);
}

#[test]
fn a_sleeper_is_left_alone_until_woken_moved_or_borrowed() {
    let wakers: [fn(&mut Scene, Handle<Actor>); 4] = [
        |scene, it| scene.wake(it),
        |scene, it| _ = scene.node_mut(it).unwrap().translate(Vec2::X),
        |scene, it| _ = scene.get_mut(it),
        |scene, _| _ = scene.iter_mut::<Actor>(),
    ];
    let mut test = stage();
    let sleeper = test.game_mut().scene.spawn(actor("z", |context| {
        let me = context.id();
        context.sleep(me);
    }));
    assert_eq!(journal_of_a_tick(&mut test), "+z z");
    for wake in wakers {
        assert_eq!(journal_of_a_tick(&mut test), "");
        assert_eq!(test.game().scene.query_all().overlapping(square(4.0)), [sleeper.id()]);
        wake(&mut test.game_mut().scene, sleeper);
        assert_eq!(journal_of_a_tick(&mut test), "z");
    }
}

#[test]
fn what_changes_and_falls_asleep_in_one_tick_is_found_where_it_ended() {
    let mut test = stage();
    let far = Rect::new(5000.0, 0.0, 1.0, 1.0);
    let sleeper = test.game_mut().scene.spawn(block(1));
    test.game_mut().scene.sleep(sleeper);
    test.run(1).unwrap();
    test.game_mut().add_step(Phase::Step, move |game| {
        game.scene.get_mut(sleeper).unwrap().rect = far;
        game.scene.sleep(sleeper);
    });
    test.run(1).unwrap();
    assert_eq!(test.game().scene.world_bounds(sleeper), Some(far));
    assert!(test.game().scene.is_asleep(sleeper));
}

#[test]
fn paint_order_is_z_then_age_then_attachment_and_survives_removals() {
    let mut test = stage();
    let scene = &mut test.game_mut().scene;
    let [a, b, c, _] = [1, 2, 3, 4].map(|number| scene.spawn(block(number)));
    scene.attach(b, Sketch(square(1.0), |list: &mut DrawList| list.rect(square(1.0), Color::hex(21))));
    scene.attach(b, block(22));
    scene.node_mut(c).unwrap().set_z(-1);
    assert_eq!(painted_numbers(&mut test), [[3, 1, 2, 21, 22, 4]]);

    test.game_mut().scene.destroy(a);
    test.run(1).unwrap();
    test.game_mut().scene.spawn(block(5));
    assert_eq!(painted_numbers(&mut test), [[3, 2, 21, 22, 4, 5]]);
}

#[test]
fn a_node_can_opt_out_of_culling_and_back_in() {
    let mut test = stage();
    let far = test.game_mut().scene.spawn_at(vec2(1e5, 0.0), block(1));
    test.game_mut().scene.sleep(far);
    for (culled, expected) in [(true, vec![]), (false, vec![1]), (true, vec![])] {
        test.game_mut().scene.node_mut(far).unwrap().set_culled(culled);
        test.run(40).unwrap();
        assert_eq!(painted_numbers(&mut test), [expected]);
        assert!(test.game().scene.query_all().overlapping(square(100.0)).is_empty());
    }
}

#[test]
fn a_stock_sprite_can_be_varied_for_one_view() {
    let mut test = stage();
    let sprite = Sprite::new(texture(uvec2(4, 2), |_, _| Color::WHITE));
    test.game_mut().views = vec![View::default().with_player(0), View::default().with_player(1)];
    test.game_mut().scene.spawn(Sketch(square(20.0), move |list: &mut DrawList| {
        let enemy = Variation { tint: Some(Color::RED), flip_x: true, offset: Vec2::Y, ..Variation::NONE };
        sprite.draw_with(list, if list.view().player == Some(1) { &enemy } else { &Variation::NONE });
    }));
    let views = test.draw().unwrap();
    let [own, enemy] = [0, 1].map(|view| views[view].commands().next().unwrap());
    assert_eq!((own.color, own.corners[0]), (Color::WHITE, vec2(318.0, 359.0)));
    assert_eq!((enemy.color, enemy.corners[0]), (Color::RED, vec2(322.0, 360.0)));
}
