//! Rectangular panes, and the views that are placed among them.

use fanlight::{ThreePanes, TwoPanes, Windows, prelude::*, testing::Headless};
use proptest::prelude::{prop, proptest};

use crate::support::{headless, seeded};

const WINDOW: UVec2 = uvec2(1280, 720);

#[track_caller]
fn assert_tiles(panes: &[PixelRect], window: UVec2) {
    let area = |pane: &PixelRect| u64::from(pane.width) * u64::from(pane.height);
    for (index, pane) in panes.iter().enumerate() {
        assert_eq!(area(&pane.intersection(PixelRect::from_size(window))), area(pane), "{pane:?} sticks out");
        assert!(panes[..index].iter().all(|other| other.intersection(*pane).is_empty()), "{panes:?} overlap");
    }
    assert_eq!(
        panes.iter().map(area).sum::<u64>(),
        area(&PixelRect::from_size(window)),
        "{panes:?} leave a gap"
    );
}

fn seated(layout: Layout, seats: impl IntoIterator<Item = usize>) -> Headless {
    let mut test = Headless::default();
    test.game_mut().layout = layout;
    test.game_mut().views.extend(seats.into_iter().map(|seat| View::default().with_player(seat)));
    test
}

fn pane_of(test: &Headless, seat: usize) -> PixelRect {
    test.game().panes(WINDOW)[test.game().views.iter().position(|view| view.player == Some(seat)).unwrap()]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn automatic_layouts_cover_every_pixel_once_in_the_order_of_the_seats(
        seats in prop::sample::subsequence(Vec::from_iter(0usize..16), 1..=16),
        size in [1u32..2600, 1u32..1500],
        scale in prop::sample::select(vec![0.01, 1.0, 1.5, 2.0]),
        two in prop::sample::select(vec![TwoPanes::Auto, TwoPanes::SideBySide, TwoPanes::Stacked]),
        three in prop::sample::select(vec![ThreePanes::OneLarge, ThreePanes::WithSpare]),
    ) {
        let window = (UVec2::from(size).as_vec2() * scale).ceil().as_uvec2();
        let mut test = seated(Layout::auto().with_two(two).with_three(three), seats.iter().rev().copied());
        test.game_mut().views.push(View::default().with_place(Place::Rect(Rect::default())).or_spare_pane());
        let panes = test.game().panes(window);
        assert_tiles(&panes, window);
        let shown = panes[..seats.len()].iter().rev().filter(|pane| !pane.is_empty());
        assert!(shown.is_sorted_by_key(|pane| (pane.y, pane.x)), "panes have traded places: {panes:?}");
    }

    #[test]
    fn grids_and_custom_layouts_cover_every_pixel_once(
        size in [1u32..4000, 1u32..2200],
        shape in [1u32..8, 1u32..8],
    ) {
        let window = UVec2::from(size);
        let [columns, rows] = shape;
        let cell = UVec2::from(shape).as_vec2().recip();
        let shares = (0..columns * rows).map(|at| Rect::from_min_size(uvec2(at % columns, at / columns).as_vec2() * cell, cell));
        for layout in [Layout::grid(columns, rows), Layout::custom([shares.collect()])] {
            assert_tiles(&layout.panes((columns * rows) as usize, window), window);
        }
    }
}

#[test]
fn the_automatic_layout_suits_the_windows_shape() {
    let first = |count, window| Layout::auto().panes(count, window)[0].size();
    assert_eq!(first(2, WINDOW), uvec2(640, 720));
    assert_eq!(first(2, uvec2(720, 1280)), uvec2(720, 640));
    assert_eq!(first(4, WINDOW), uvec2(640, 360));
    assert_eq!(first(3, uvec2(3840, 1080)), uvec2(1280, 1080));
    assert_eq!(first(16, WINDOW), uvec2(320, 180));
    assert_eq!(Layout::auto().panes(3, WINDOW)[2], PixelRect::new(0, 360, 1280, 360));
}

#[test]
fn players_keep_their_panes_when_another_leaves_or_joins_where_the_layout_allows() {
    for layout in [Layout::auto().with_three(ThreePanes::WithSpare), Layout::grid(2, 2)] {
        for leaver in 0..4 {
            let mut test = seated(layout.clone(), 0..4);
            let before = [0, 1, 2, 3].map(|seat| pane_of(&test, seat));
            test.game_mut().views.remove(leaver);
            assert!((0..4).filter(|&seat| seat != leaver).all(|seat| pane_of(&test, seat) == before[seat]));
            test.game_mut().views.push(View::default().with_player(leaver));
            assert_eq!([0, 1, 2, 3].map(|seat| pane_of(&test, seat)), before);
        }
    }
    let test = seated(Layout::auto(), [0, 2, 3]);
    assert_eq!([pane_of(&test, 0).width, pane_of(&test, 2).x, pane_of(&test, 3).x], [1280, 0, 640]);
}

#[test]
fn panes_glide_with_no_leap_and_no_gap_and_end_where_the_layout_has_them() {
    let mut test = seated(Layout::auto().with_glide(0.5), [0]);
    test.run(40).unwrap();
    let mut first = pane_of(&test, 0);
    for (seat, joins, ticks) in
        [(1, true, 40), (2, true, 10), (3, true, 40), (1, false, 40), (3, false, 40), (2, false, 40)]
    {
        test.game_mut().views.retain(|view| view.player != Some(seat));
        test.game_mut().views.extend(joins.then(|| View::default().with_player(seat)));
        for _ in 0..ticks {
            test.run(1).unwrap();
            let panes = test.game().panes(WINDOW);
            assert!(panes[0].width.abs_diff(first.width).max(panes[0].height.abs_diff(first.height)) < 40);
            first = panes[0];
            let mut probes = (0..32 * 18).map(|at| uvec2(at % 32, at / 32).as_vec2() * 40.0 + 20.0);
            assert!(!joins || probes.all(|probe| panes.iter().any(|pane| pane.to_rect().contains(probe))));
        }
    }
    assert_eq!(first, PixelRect::from_size(WINDOW));
}

#[test]
fn an_inset_sits_in_its_players_pane_and_keeps_its_shape() {
    let mut test = seated(Layout::auto(), 0..4);
    let mirror = Place::Inset { anchor: Vec2::X, size: vec2(0.5, 0.25) };
    test.game_mut()
        .views
        .extend([3, 9].map(|seat| View::default().with_place(mirror.clone()).with_player(seat)));
    assert_eq!(test.game().panes(WINDOW)[4..], [PixelRect::new(1091, 369, 180, 90), PixelRect::default()]);
}

#[test]
fn panes_are_dealt_among_windows_and_a_players_other_views_go_with_theirs() {
    let mut test = headless(|options| options.windows = Windows::Count(2));
    let views = &mut test.game_mut().views;
    views.extend((0..3).map(|seat| View::default().with_player(seat)));
    let overlay = || View::overlay(|_, _| {});
    views.extend([overlay().with_player(2), overlay(), overlay().in_window(0)]);
    let widths = [0, 1].map(|window| {
        test.select_window(window);
        Vec::from_iter(test.draw().unwrap().iter().map(|view| view.viewport.width))
    });
    assert_eq!(widths, [[640, 640, 0, 0, 1280, 1280], [0, 0, 1280, 1280, 1280, 0]]);
}

#[test]
fn players_stay_in_their_windows_when_one_of_four_leaves() {
    for leaver in 0..4 {
        let mut test = headless(|options| options.windows = Windows::Count(2));
        let seats: Vec<_> = (0..4).filter(|&seat| seat != leaver).collect();
        test.game_mut().views.extend(seats.iter().map(|&seat| View::default().with_player(seat)));
        let frame = test.draw().unwrap();
        assert!(frame.iter().zip(seats).all(|(view, seat)| view.viewport.is_empty() == (seat >= 2)));
    }
}
