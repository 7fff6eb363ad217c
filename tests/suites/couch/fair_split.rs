//! Each player's share of a dynamic split, and what may be drawn in it.

use fanlight::{
    MAIN_SCENE,
    prelude::*,
    testing::Headless,
    ui::{Menu, Widget},
};
use proptest::prelude::{prop, proptest};

use crate::support::{headless, seeded};

const SPAN: Vec2 = vec2(320.0, 180.0);
const WINDOW: UVec2 = uvec2(640, 360);
const SCENES: [&str; 3] = [MAIN_SCENE, "hall", "crypt"];
/// The number of pixels along each side of the window that are sampled.
const SAMPLES: u32 = 30;

/// Seats a player in each of `places`, which are the index of a scene and a position. Each HUD fills its rectangle.
fn party(places: &[(usize, Vec2)], rig: &Rig) -> (Headless, Vec<NodeId>) {
    let mut test = headless(|options| options.size = WINDOW);
    let game = test.game_mut();
    game.layout = Layout::dynamic(SPAN);
    for name in &SCENES[1..] {
        let scene = game.new_scene();
        game.load_scene(*name, scene);
    }
    test.run(1).unwrap();

    let game = test.game_mut();
    let join = |(seat, &(scene, position)): (usize, &(usize, Vec2))| {
        game.players.join_keyboard(seat);
        let hero = game.scene_named_mut(SCENES[scene]).unwrap().spawn_node(position);
        let view = View::default().with_scene(SCENES[scene]).following(hero).with_rig(*rig).with_player(seat);
        game.add_view(view.with_hud(|_, list| list.rect(list.view().area(), Color::WHITE)));
        hero
    };
    let heroes = places.iter().enumerate().map(join).collect();
    test.run(1).unwrap();
    (test, heroes)
}

fn walk(test: &mut Headless, heroes: &[NodeId], goals: &[Vec2], ticks: u32) {
    for _ in 0..ticks {
        for (&hero, &goal) in heroes.iter().zip(goals) {
            let mut node = test.game_mut().scenes_mut().find_map(|scene| scene.node_mut(hero)).unwrap();
            node.set_position(node.as_ref().position().move_towards(goal, 4.0));
        }
        test.run(1).unwrap();
    }
}

fn pixels() -> impl Iterator<Item = Vec2> {
    let samples = (0..SAMPLES * SAMPLES).map(|at| uvec2(at % SAMPLES, at / SAMPLES).as_vec2());
    samples.map(|at| ((at + vec2(0.47, 0.53)) / SAMPLES as f32 * WINDOW.as_vec2()).floor() + 0.5)
}

/// Returns the index of the view that draws the world at each sampled pixel.
fn owners(test: &Headless) -> Vec<usize> {
    pixels().map(|pixel| test.game().pick(pixel, WINDOW).unwrap().view).collect()
}

/// Returns the seats that share a picture with `seat`.
fn group(test: &Headless, seat: usize, count: usize) -> Vec<usize> {
    let look = |seat: usize| {
        (&test.game().views[seat].scene, test.game().window_camera(seat, WINDOW).unwrap().center)
    };
    (0..count)
        .filter(|&other| look(other).0 == look(seat).0 && look(other).1.distance(look(seat).1) < 0.2)
        .collect()
}

/// Asserts that nothing of one player's is painted over another's cell.
#[track_caller]
fn assert_ui_keeps_to_its_cell(test: &mut Headless, count: usize) {
    let owners = owners(test);
    let groups = Vec::from_iter((0..count).map(|seat| group(test, seat, count)));
    for view in test.draw().unwrap().iter().filter(|view| !view.hud.is_empty()) {
        // A shared cell has only its dividers here.
        let Some(seat) = view.hud.view().player else { continue };
        let covers = |pixel: Vec2| {
            let inner = pixel - view.viewport.origin().as_vec2();
            view.viewport.to_rect().contains(pixel)
                && view.mask.as_ref().is_none_or(|mask| mask.contains(inner))
        };
        for (pixel, owner) in pixels().zip(&owners).filter(|&(pixel, _)| covers(pixel)) {
            assert!(groups[seat].contains(owner), "seat {seat} paints {pixel}, in the cell of {owner}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn no_one_has_less_than_two_thirds_of_an_equal_share_or_anothers_hud_on_it(
        scenes in prop::collection::vec(prop::sample::select(vec![0, 0, 0, 1, 1, 2]), 2..=4),
        room in prop::sample::select(vec![vec2(340.0, 200.0), vec2(704.0, 320.0), vec2(2000.0, 100.0), vec2(900.0, 900.0)]),
        has_limits in prop::bool::weighted(0.8),
        is_fixed in prop::bool::weighted(0.2),
        seed in 0u64..1 << 32,
    ) {
        let mut rng = Rng::new(seed);
        // Half of the coordinates are at an edge of the room.
        let mut place = || (vec2(rng.range(-0.5..1.5), rng.range(-0.5..1.5))).clamp(Vec2::splat(0.01), Vec2::splat(0.99)) * room;
        let mut rig = Rig::default();
        rig.limits = has_limits.then(|| Rect::from_min_size(Vec2::ZERO, room));

        let count = scenes.len();
        let (mut test, heroes) = party(&Vec::from_iter(scenes.iter().map(|&scene| (scene, place()))), &rig);
        test.game_mut().layout.has_fixed_dividers = is_fixed;
        for leg in 0..3 {
            let goals = Vec::from_iter((0..count).map(|_| place()));
            walk(&mut test, &heroes, &goals, 30);
            assert_ui_keeps_to_its_cell(&mut test, count);
            walk(&mut test, &heroes, &goals, 120);

            let owners = owners(&test);
            for (seat, &hero) in heroes.iter().enumerate() {
                let group = group(&test, seat, count);
                let share = owners.iter().filter(|owner| group.contains(owner)).count() as f32 / owners.len() as f32;
                assert!(share >= 2.0 / 3.0 * group.len() as f32 / count as f32, "leg {leg}: {group:?} have {share}");

                let position = test.game().scenes().find_map(|scene| scene.node(hero)).unwrap().position();
                let pixel = test.game().window_camera(seat, WINDOW).unwrap().world_to_screen(position, WINDOW);
                let shown = test.game().pick(pixel, WINDOW).map(|pick| pick.view);
                assert!(shown.is_some_and(|view| group.contains(&view)), "leg {leg}: seat {seat} is in {shown:?}");
            }
        }
    }
}

#[test]
fn players_in_two_scenes_keep_equal_halves_and_a_divider_however_they_walk() {
    let rig = Rig::default().with_limits(Rect::new(0.0, 0.0, 704.0, 320.0));
    let (mut test, heroes) = party(&[(1, Vec2::splat(30.0)), (2, Vec2::splat(24.0))], &rig);
    test.game_mut().layout = Layout::dynamic(SPAN).with_dividers(4.0, Color::GREEN);
    let halves = Vec::from_iter(pixels().map(|pixel| usize::from(pixel.x > 320.0)));

    for goals in [[vec2(20.0, 30.0), vec2(40.0, 24.0)], [vec2(690.0, 300.0), vec2(5.0, 5.0)]] {
        for _ in 0..20 {
            walk(&mut test, &heroes, &goals, 10);
            assert_eq!(owners(&test), halves);
        }
    }
    let mut colors =
        test.draw().unwrap().into_iter().flat_map(|view| Vec::from_iter(view.commands().map(|it| it.color)));
    assert!(colors.any(|color| color == Color::GREEN));
}

#[test]
fn a_menu_in_a_pane_never_covers_another_player_and_the_cells_glide_to_fixed_panes() {
    for apart in [vec2(1000.0, 0.0), vec2(700.0, 700.0), vec2(0.0, -900.0), vec2(20.0, 0.0)] {
        let (mut test, _) = party(&[(0, apart), (0, Vec2::ZERO)], &Rig::default());
        test.run(60).unwrap();
        let before = owners(&test);

        let mut menu = Menu::in_pane(0).with_backdrop(Color::BLACK);
        test.game_mut().add_step(Phase::Step, move |game| _ = menu.show(game, Widget::button((), "Bag")));
        test.run(1).unwrap();
        let changed = owners(&test).iter().zip(&before).filter(|(now, before)| now != before).count();
        assert!(apart.length() < 100.0 || changed < before.len() / 10, "{changed} samples changed at once");

        for _ in 0..40 {
            assert_ui_keeps_to_its_cell(&mut test, 2);
            test.run(1).unwrap();
        }
        let left = owners(&test)[0];
        assert_eq!(
            owners(&test),
            Vec::from_iter(pixels().map(|pixel| if pixel.x < 320.0 { left } else { 1 - left }))
        );
    }
}

#[test]
fn a_menu_moves_no_one_between_thirds_and_holds_the_panes_from_a_state_above_too() {
    struct Shop(Menu<()>);
    impl State for Shop {
        fn enter(&mut self, _: &mut Game) -> GameResult {
            Ok(())
        }
        fn step(&mut self, game: &mut Game) {
            self.0.show(game, Widget::button((), "Buy"));
        }
    }

    for (seat, places) in [
        (1, [(0, Vec2::ZERO), (1, Vec2::ZERO), (0, vec2(900.0, 0.0))]),
        (0, [(0, vec2(900.0, 20.0)), (0, Vec2::ZERO), (0, vec2(-900.0, 0.0))]),
    ] {
        let (mut test, _) = party(&places, &Rig::default());
        test.run(60).unwrap();
        let owners = owners(&test);

        test.game_mut().push_state(Shop(Menu::in_pane(seat)));
        test.run(60).unwrap();
        let pane = test.game().panes(WINDOW)[0].to_rect();
        let kept =
            pixels().zip(owners).filter(|&(pixel, owner)| pane.contains(pixel) && owner == seat).count();
        assert!((pane.size().element_product() * 3.0 / (640.0 * 360.0) - 1.0).abs() < 0.02, "{pane:?}");
        assert!(
            kept * 6 > (SAMPLES * SAMPLES) as usize,
            "{kept} samples of {pane:?} were the player's before"
        );
    }
}

#[test]
fn fixed_dividers_give_one_picture_or_the_grids_panes_at_a_whole_scale() {
    let rig = Rig::default().with_scaling(Scaling::Whole(vec2(250.0, 140.0)));
    let (mut test, heroes) = party(&[(0, Vec2::ZERO), (0, vec2(10.0, 0.0))], &rig);
    test.game_mut().layout = Layout::dynamic(vec2(250.0, 140.0)).with_fixed_dividers();
    let halves = Vec::from_iter(pixels().map(|pixel| usize::from(pixel.x > 320.0)));

    let mut seen = Vec::new();
    for step in 0..=8 {
        let goal = Vec2::from_angle(step as f32) * if step % 4 == 0 { 10.0 } else { 300.0 };
        for _ in 0..50 {
            walk(&mut test, &heroes, &[Vec2::ZERO, goal], 2);
            assert!(owners(&test) == halves || group(&test, 0, 2).len() == 2);
            assert_eq!(test.game().window_camera(1, WINDOW).unwrap().zoom, 2.0);
        }
        seen.push(group(&test, 0, 2).len());
    }
    assert_eq!(seen, [2, 1, 1, 1, 2, 1, 1, 1, 2]);
}

#[test]
fn an_object_reaches_its_players_view_by_a_handle_that_outlasts_other_views() {
    struct Zoomer(Option<f32>);
    impl GameObject for Zoomer {
        fn on_add(&mut self, context: &mut Context) {
            assert!(context.view_of(1).is_some() && context.view_of(0).is_none());
        }
        fn tick(&mut self, context: &mut Context) {
            let Some(view) = context.view_of(1) else { return };
            self.0 = context.view(view).map(|view| view.rig.smoothing);
            context.change_view(view, |view| view.rig.smoothing = 0.75);
        }
        fn draw(&self, _: &mut DrawList) {}
        fn bounds(&self) -> Rect {
            Rect::default()
        }
    }

    let (mut test, _) = party(&[(0, Vec2::ZERO), (1, Vec2::ZERO)], &Rig::default());
    let [first, second] = [0, 1].map(|seat| test.game().view_of(seat).unwrap());
    assert!(test.game_mut().remove_view(first).is_some());
    let zoomer = test.game_mut().scene_named_mut("hall").unwrap().spawn(Zoomer(None));
    test.run(3).unwrap();

    assert!(test.game().view(first).is_none());
    assert_eq!(test.game().view(second).unwrap().rig.smoothing, 0.75);
    assert_eq!(test.game().scene_named("hall").unwrap().get(zoomer).unwrap().0, Some(0.75));
}

#[test]
fn one_pane_fades_alone_even_from_a_shared_picture() {
    let (mut test, _) = party(&[(0, Vec2::ZERO), (0, vec2(-40.0, 0.0))], &Rig::default());
    for view in &mut test.game_mut().views {
        view.background = Color::RED;
        view.set_hud(|_, _| {});
    }
    test.game_mut().views[1].fade_to(Color::BLUE, 0.5);
    test.run(15).unwrap();
    assert!(test.game().views[1].is_fading());
    test.run(20).unwrap();

    let image = test.screenshot().unwrap();
    let at_hero = |(seat, x)| {
        test.game().window_camera(seat, WINDOW).unwrap().world_to_screen(vec2(x, 0.0), WINDOW).x as usize
    };
    for beside in [0, 60] {
        let colors = [(0, 0.0), (1, -40.0)].map(at_hero).map(|x| image.pixels()[180 * 640 + x + beside - 30]);
        assert_eq!(colors, [Color::RED, Color::BLUE]);
    }
}
