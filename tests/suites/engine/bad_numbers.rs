//! NaN and infinity skip an object, a call or a view, and are reported once.

use fanlight::{prelude::*, render::Backend};

use crate::support::{Block, block, headless, painted_numbers, warnings_about};

/// Each test has a type of its own, to find its lines in the shared log.
struct Tagged<const TAG: u32> {
    bounds: Rect,
    drawn: Rect,
}

impl<const TAG: u32> GameObject for Tagged<TAG> {
    fn draw(&self, list: &mut DrawList) {
        list.rect(self.drawn, Color::hex(TAG));
    }
    fn bounds(&self) -> Rect {
        self.bounds
    }
}

const GOOD: Rect = Rect::new(0.0, 0.0, 5.0, 5.0);
const BAD: Rect = Rect::new(0.0, f32::NAN, 5.0, 5.0);

#[test]
fn an_object_with_bad_bounds_is_skipped_named_once_and_can_recover() {
    warnings_about("");
    for no_cull in [false, true] {
        let mut test = headless(|options| options.no_cull = no_cull);
        test.game_mut().views.push(View::default());
        test.game_mut().scene.spawn(block(1));
        let sick = test.game_mut().scene.spawn(Tagged::<7> { bounds: GOOD, drawn: GOOD });
        for (bounds, expected) in [(BAD, vec![1]), (Rect::EVERYTHING, vec![1]), (GOOD, vec![1, 7])] {
            test.game_mut().scene.get_mut(sick).unwrap().bounds = bounds;
            test.run(40).unwrap();
            assert_eq!(test.game().scene.query_all().overlapping(Rect::EVERYTHING).len(), expected.len());
            assert_eq!(painted_numbers(&mut test), [expected]);
        }
    }
    assert_eq!(warnings_about("Tagged<7>").len(), 2, "once in each of two games");
}

#[test]
fn a_node_at_nan_is_skipped_and_comes_back_without_a_blend() {
    let mut test = headless(|_| {});
    test.game_mut().views.push(View::default());
    let lost = test.game_mut().scene.spawn(block(1));
    test.game_mut().add_step(Phase::Step, move |game| {
        let position = if game.ticks() == 0 { Vec2::NAN } else { Vec2::ONE };
        game.scene.node_mut(lost).unwrap().set_position(position);
    });
    test.set_fraction(0.5);
    for expected in [vec![], vec![1]] {
        test.run(1).unwrap();
        assert_eq!(painted_numbers(&mut test), [expected]);
    }
}

#[test]
fn bounds_with_a_negative_size_are_put_in_order() {
    let mut test = headless(|_| {});
    test.game_mut().views.push(View::default());
    test.game_mut().scene.spawn(Block { rect: Rect::new(5000.0, 5000.0, -5000.0, -5000.0), number: 1 });
    test.draw().unwrap();
    assert_eq!(test.stats().views[0].visible, 1);
}

#[test]
fn a_bad_draw_call_is_skipped_and_its_type_named_once() {
    warnings_about("");
    let mut test = headless(|options| options.gpu.backend = Backend::Noop);
    test.game_mut().views.resize_with(2, View::default);
    test.game_mut().scene.spawn(Tagged::<8> { bounds: GOOD, drawn: BAD });
    test.game_mut().scene.spawn(Tagged::<8> { bounds: GOOD, drawn: GOOD });
    test.paint().unwrap();
    assert_eq!(painted_numbers(&mut test), [[8], [8]]);
    assert_eq!(warnings_about("Tagged<8> made a draw call with a NaN").len(), 1);
}

#[test]
fn a_bad_camera_blanks_only_its_own_view_until_it_is_mended() {
    warnings_about("");
    let good = Camera::default();
    let bad =
        [Camera::at(Vec2::NAN), good.with_zoom(0.0), good.with_zoom(-1.0), good.with_rotation(f32::INFINITY)];
    let mut test = headless(|options| (options.gpu.backend, options.audit) = (Backend::Noop, true));
    test.game_mut().views.resize_with(70, View::default);
    test.game_mut().scene.spawn(block(1));
    test.set_fraction(0.5);
    for (camera, expected) in bad.into_iter().flat_map(|camera| [(camera, vec![]), (good, vec![1])]) {
        test.run(1).unwrap();
        test.game_mut().views[69].camera = camera;
        test.paint().unwrap();
        assert_eq!(painted_numbers(&mut test)[68..], [vec![1], expected]);
    }
    assert_eq!(warnings_about("view 69 shows nothing").len(), 1);
}
