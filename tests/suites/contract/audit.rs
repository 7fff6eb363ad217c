use std::sync::atomic::{AtomicU32, Ordering};

use fanlight::{prelude::*, testing::Headless};

use crate::support::{Sketch, fill_with_critters, headless, square};

fn audited() -> Headless {
    let mut test = headless(|options| options.audit = true);
    test.game_mut().views =
        vec![View::default(), View::new(Camera::default().with_zoom(0.25).with_rotation(0.5))];
    test
}

/// The object is far from every view, where only the audit would draw it.
fn complaint(object: impl GameObject) -> String {
    let mut test = audited();
    test.game_mut().scene.spawn_at(vec2(9000.0, 0.0), object);
    test.run(5).unwrap_err().to_string()
}

#[test]
fn it_catches_an_object_that_paints_outside_its_bounds() {
    struct Spill;
    impl GameObject for Spill {
        fn draw(&self, list: &mut DrawList) {
            list.circle(Vec2::ZERO, 13.0, Color::RED);
        }
        fn bounds(&self) -> Rect {
            square(20.0)
        }
    }
    let message = complaint(Spill);
    assert!(message.starts_with("audit failed at tick 1: in view 0"), "{message}");
    assert!(
        message.contains("Spill paints") && message.contains("pixels outside its cull_bounds"),
        "{message}"
    );
}

#[test]
fn it_catches_an_object_whose_drawing_depends_on_an_atomic_counter() {
    struct Counting(AtomicU32);
    impl GameObject for Counting {
        fn draw(&self, list: &mut DrawList) {
            list.rect(square(10.0), Color::hex(self.0.fetch_add(1, Ordering::Relaxed)));
        }
        fn bounds(&self) -> Rect {
            square(10.0)
        }
    }
    let message = complaint(Counting(AtomicU32::new(0)));
    assert!(message.contains("Counting recorded something else when drawn a second time"), "{message}");
}

#[test]
fn it_catches_a_hud_that_counts() {
    let mut test = audited();
    let count = AtomicU32::new(0);
    test.game_mut().views.push(View::default().with_hud(move |_, list| {
        list.text(&count.fetch_add(1, Ordering::Relaxed).to_string(), Vec2::ZERO, 10.0, Color::WHITE);
    }));
    let message = test.run(1).unwrap_err().to_string();
    assert!(message.contains("in view 2") && message.contains("a second time"), "{message}");
}

#[test]
fn it_catches_what_goes_wrong_only_between_ticks_or_only_when_zoomed_out() {
    let overshoot = |list: &mut DrawList| {
        list.rect(square(10.0).translated(Vec2::X * 100.0 * (1.0 - list.view().fraction)), Color::RED);
    };
    assert!(complaint(Sketch(square(10.0), overshoot)).contains("0.37 of the way"));

    let label = |list: &mut DrawList| list.circle(Vec2::ZERO, 10.0 * list.units_per_pixel(), Color::RED);
    assert!(complaint(Sketch(square(20.0), label)).contains("in view 1"));
}

#[test]
fn it_passes_objects_that_keep_the_contract() {
    let mut test = audited();
    fill_with_critters(test.game_mut(), 150, 6);
    let scene = &mut test.game_mut().scene;
    scene.spawn(Sketch(square(20.0), |list: &mut DrawList| {
        list.rotate(0.8);
        list.circle(Vec2::ZERO, 10.0, Color::RED);
    }));
    let flash = scene.spawn(Sketch(Rect::default(), |list: &mut DrawList| {
        list.screen_space();
        list.rect(square(5000.0), Color::WHITE);
    }));
    scene.node_mut(flash).unwrap().set_culled(false);
    test.run(40).unwrap();
    assert_eq!(test.stats().ticks, 40);
}
