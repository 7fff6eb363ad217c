//! The dynamic split.

use fanlight::{prelude::*, testing::Headless, ui::EdgeMarker};
use proptest::prelude::{prop, proptest};

use crate::support::{block, headless, seeded};

const SPAN: Vec2 = vec2(1280.0, 720.0);
const WINDOW: UVec2 = uvec2(1280, 720);
/// In units a tick.
const SPEED: f32 = 6.0;

struct Party {
    test: Headless,
    heroes: Vec<ObjectId>,
}

impl Party {
    fn new(window: UVec2, positions: &[Vec2]) -> Self {
        let mut party = Self { test: headless(|options| options.size = window), heroes: Vec::new() };
        party.test.game_mut().layout = Layout::dynamic(SPAN);
        party.test.game_mut().resources.insert(Vec::<(ObjectId, Vec2)>::new());
        party.test.game_mut().add_step(Phase::Step, |game| {
            for (hero, step) in game.resources.get_mut::<Vec<(ObjectId, Vec2)>>().unwrap().drain(..) {
                game.scene.node_mut(hero).unwrap().translate(step);
            }
        });
        positions.iter().for_each(|&position| party.join(position));
        party.walk(&[]);
        party
    }

    fn join(&mut self, position: Vec2) {
        let game = self.test.game_mut();
        let seat = self.heroes.len();
        self.heroes.push(game.scene.spawn_at(position, block(seat as u32)).id());
        game.views.push(View::default().following(self.heroes[seat]).with_player(seat));
    }

    /// Runs a tick in which each takes a step toward their goal.
    fn walk(&mut self, goals: &[Vec2]) {
        let step = |(seat, goal): (usize, &Vec2)| {
            (self.heroes[seat], (goal - self.position(seat)).clamp_length_max(SPEED))
        };
        let steps: Vec<_> = goals.iter().enumerate().take(self.heroes.len()).map(step).collect();
        self.test.game_mut().resources.insert(steps);
        self.test.run(1).unwrap();
    }

    fn position(&self, seat: usize) -> Vec2 {
        self.test.game().scene.node(self.heroes[seat]).unwrap().position()
    }

    fn cameras(&self, window: UVec2) -> Vec<Camera> {
        (0..self.heroes.len()).map(|seat| self.test.game().window_camera(seat, window).unwrap()).collect()
    }

    fn pictures(&mut self) -> usize {
        self.test.draw().unwrap().iter().filter(|view| !view.viewport.is_empty()).count()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_player_is_always_inside_their_own_cell_and_no_camera_jumps(
        count in 2usize..=4,
        seed in 0u64..1 << 32,
        size in [320u32..2600, 240u32..1500],
        spread in prop::sample::select(vec![400.0, 900.0, 2500.0]),
    ) {
        let mut rng = Rng::new(seed);
        let window = UVec2::from(size);
        let mut places = |count| Vec::from_iter((0..count).map(|_| rng.direction() * rng.range(0.0..spread)));
        let mut party = Party::new(window, &places(count - 1));
        for leg in 0..5 {
            let goals = places(count);
            let mut before = party.cameras(window);
            if leg == 1 {
                party.join(places(1)[0]);
            }
            for tick in 0..90 {
                party.walk(&goals);
                let cameras = party.cameras(window);
                for (seat, camera) in cameras.iter().enumerate() {
                    let pixel = camera.world_to_screen(party.position(seat), window);
                    let shown = party.test.game().pick(pixel, window).expect("the player is in the window");
                    let error = shown.position.distance(party.position(seat)) * camera.zoom;
                    assert!(error < 0.3, "leg {leg}, tick {tick}: seat {seat} is in the cell of {}", shown.view);
                }
                let leap = before.iter().zip(&cameras).map(|(a, b)| a.center.distance(b.center)).fold(0.0, f32::max);
                assert!(leap < 0.05 * SPAN.x, "leg {leg}, tick {tick}: a camera leaps by {leap}");
                before = cameras;
            }
        }
    }

    #[test]
    fn cells_cover_every_pixel_once(
        positions in prop::collection::vec([-4i8..=4, -4i8..=4], 2..=4),
        size in [1u32..90, 1u32..60],
    ) {
        // On a lattice, so that dividers often run through pixels' centers and meet four at a time.
        let positions: Vec<_> = positions.iter().map(|at| Vec2::from(at.map(f32::from)) * 400.0).collect();
        let mut party = Party::new(size.into(), &positions);
        let cells = party.test.draw().unwrap();
        for pixel in (0..size[0] * size[1]).map(|at| uvec2(at % size[0], at / size[0]).as_vec2() + 0.5) {
            let painters = cells.iter().filter(|cell| !cell.viewport.is_empty() && cell.mask.as_ref().is_none_or(|mask| mask.contains(pixel)));
            assert_eq!(painters.count(), 1, "at {pixel}");
        }
    }
}

#[test]
fn players_share_a_picture_by_groups() {
    let near = vec2(90.0, 40.0);
    let far = vec2(4000.0, 1500.0);
    for (positions, pictures) in [
        ([Vec2::ZERO, near, -near, near.perp()], 1),
        ([Vec2::ZERO, far, near, far + near], 2),
        ([Vec2::ZERO, far, near, -near], 2),
        ([Vec2::ZERO, far, near, -far], 3),
        ([far.perp(), far, near, -far], 4),
    ] {
        assert_eq!(Party::new(WINDOW, &positions).pictures(), pictures, "{positions:?}");
    }
}

#[test]
fn the_divider_is_square_to_the_players_bearing() {
    for angle in [0.0, 0.4, 1.9, 3.3, 5.0] {
        let mut party = Party::new(WINDOW, &[Vec2::ZERO, Vec2::from_angle(angle) * 3000.0]);
        let frame = party.test.draw().unwrap();
        let [from, to, ..] = frame[0].hud.commands().next().unwrap().corners;
        assert!((to - from).normalize().dot(Vec2::from_angle(angle)).abs() < 1e-3, "at {angle}");
        let toward_the_other = SPAN / 2.0 + Vec2::from_angle(angle) * 50.0;
        assert!(frame[1].mask.as_ref().unwrap().contains(toward_the_other));
    }
}

#[test]
fn merging_cameras_meet_before_the_divider_goes() {
    let mut party = Party::new(WINDOW, &[Vec2::ZERO, vec2(1500.0, 400.0)]);
    let mut widths = Vec::new();
    for _ in 0..200 {
        party.walk(&[vec2(700.0, 200.0); 2]);
        let [one, other] = party.cameras(WINDOW)[..] else { unreachable!() };
        let divider = party.test.draw().unwrap()[0]
            .hud
            .commands()
            .next()
            .map(|it| it.corners[0].distance(it.corners[2]));
        assert_eq!(divider.is_none(), one.center.distance(other.center) < 0.25);
        widths.push(divider.unwrap_or(0.0));
    }
    assert!(widths[0] > 5.9 && widths[199] == 0.0, "{widths:?}");
    assert!(widths.windows(2).all(|pair| (-0.01..3.5).contains(&(pair[0] - pair[1]))), "{widths:?}");
}

#[test]
fn four_cells_draw_about_one_screen_of_objects() {
    let drawn = |layout: Layout| {
        let mut party =
            Party::new(WINDOW, &[0.5, 2.0, 3.9, 5.3].map(|angle| Vec2::from_angle(angle) * 1500.0));
        party.test.game_mut().layout = layout;
        for at in (0..120 * 120).map(|at| uvec2(at % 120, at / 120).as_vec2() * 40.0 - 2400.0) {
            party.test.game_mut().scene.spawn_at(at, block(9));
        }
        party.test.draw().unwrap().iter().map(|view| view.commands().count()).sum::<usize>() as f32
    };
    let ratio = drawn(Layout::dynamic(SPAN)) / drawn(Layout::auto());
    assert!((0.9..1.15).contains(&ratio), "{ratio}");
}

#[test]
fn a_marker_points_from_the_edge_of_each_cell_or_pane_that_does_not_show_its_node() {
    for layout in [Layout::dynamic(SPAN), Layout::auto()] {
        let mut party = Party::new(WINDOW, &[Vec2::ZERO, vec2(3000.0, 0.0)]);
        party.test.game_mut().layout = layout;
        party.test.game_mut().scene.spawn_under(party.heroes[1], Vec2::ZERO, EdgeMarker::new(Color::RED));
        let frame = party.test.draw().unwrap();
        let arrow = |view: usize| {
            frame[view]
                .commands()
                .filter(|it| it.color == Color::RED)
                .map(|it| it.bounds())
                .reduce(Rect::union)
        };
        assert!(Rect::new(600.0, 340.0, 40.0, 40.0).encloses(arrow(0).unwrap()), "{:?}", arrow(0));
        assert_eq!(arrow(1), None);
    }
}

#[test]
fn joining_beside_the_others_or_shaking_with_them_neither_parts_nor_jolts_their_picture() {
    let mut party = Party::new(WINDOW, &[Vec2::ZERO, Vec2::X * 50.0]);
    party.join(vec2(300.0, 100.0));
    for _ in 0..30 {
        assert_eq!(party.pictures(), 1);
        party.walk(&[]);
    }
    let rest = party.cameras(WINDOW)[0].center;
    party.test.game_mut().views.iter_mut().for_each(|view| view.rig.shake(10.0, 1.0));
    party.walk(&[]);
    assert!((5.0..=10.0).contains(&(party.cameras(WINDOW)[0].center - rest).abs().max_element()));
}

#[test]
fn a_dynamic_split_keeps_to_the_rigs_limits_and_dead_zones() {
    let limits = Rect::new(-2000.0, -1500.0, 4000.0, 1520.0);
    let mut party = Party::new(WINDOW, &[Vec2::ZERO, vec2(50.0, 0.0)]);
    party
        .test
        .game_mut()
        .views
        .iter_mut()
        .for_each(|view| (view.rig.limits, view.rig.dead_zone) = (Some(limits), vec2(0.0, 200.0)));
    for _ in 0..400 {
        party.walk(&[vec2(-1990.0, 0.0), vec2(1990.0, -800.0)]);
        for pixel in (0..81).map(|at| vec2((at % 9) as f32, (at / 9) as f32) / 8.0 * (SPAN - 1.0) + 0.5) {
            let shown = party.test.game().pick(pixel, WINDOW).unwrap().position;
            assert!(limits.inflated(0.01).contains(shown), "{pixel} shows {shown}");
        }
        for (seat, camera) in party.cameras(WINDOW).into_iter().enumerate() {
            assert!(camera.visible_rect(WINDOW).contains(party.position(seat)));
        }
    }
    assert_eq!(party.pictures(), 2);
    let before = party.cameras(WINDOW);
    (0..30).for_each(|_| party.walk(&[vec2(-1990.0, 0.0), vec2(1990.0, -700.0)]));
    assert!(party.cameras(WINDOW)[1].center.distance(before[1].center) < 0.01);

    party
        .test
        .game_mut()
        .views
        .iter_mut()
        .for_each(|view| (view.rig.limits, view.rig.smoothing) = (None, 5.0));
    for _ in 0..600 {
        party.walk(&[vec2(0.0, 900.0), vec2(0.0, -900.0)]);
        let players =
            [0, 1].map(|seat| party.cameras(WINDOW)[seat].world_to_screen(party.position(seat), WINDOW));
        for (view, player) in party.test.draw().unwrap().into_iter().zip(players) {
            assert!(
                view.mask.as_ref().is_none_or(|cell| cell.contains(player)),
                "a lagging rig has lost its player"
            );
        }
    }
}
