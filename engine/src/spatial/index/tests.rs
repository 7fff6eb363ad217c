//! How entries pass between the tiers. The fan-out suite holds the results to brute force.

use std::collections::BTreeMap;

use fanlight_render::Rect;

use super::{
    Bvh, Extent, Hint, Index, Scope,
    hash_grid::{HashGrid, SizeClass},
    upkeep::{INSERTIONS_PER_TICK, TICKS_TO_REST},
};

fn extent(id: u32, shift: f32) -> Extent<Rect> {
    let bounds = Rect::new((id % 100) as f32 * 10.0 + shift, (id / 100) as f32 * 10.0, 4.0, 4.0);
    Extent { bounds, reach: bounds, allowance: 0 }
}

fn set(index: &mut Index<Rect>, id: u32, extent: Extent<Rect>) {
    index.set(id, extent, &mut Hint::default());
}

fn count(index: &Index<Rect>) -> usize {
    let mut found = Vec::new();
    assert!(index.matching(
        Rect::EVERYTHING,
        |_| true,
        Scope { listed: usize::MAX, group: None },
        &mut found
    ));
    found.len()
}

/// Returns an index of 5,000 entries, two ticks after loading. Every tenth entry has moved once.
fn loaded_level() -> Index<Rect> {
    let mut index = Index::new();
    (0..5000).for_each(|id| set(&mut index, id, extent(id, 0.0)));
    index.upkeep(|_| 0);
    (0..5000).step_by(10).for_each(|id| set(&mut index, id, extent(id, 1.0)));
    index.upkeep(|_| 0);
    index
}

#[test]
fn the_still_part_of_a_new_level_rests_after_one_tick() {
    let index = loaded_level();
    assert_eq!((index.moving(), index.resting.len()), (500, 4500));
}

#[test]
fn a_crowd_that_starts_and_stops_together_changes_tier_in_small_steps() {
    let mut index = loaded_level();
    (0..5000).for_each(|id| set(&mut index, id, extent(id, 2.0)));
    assert_eq!((index.moving(), count(&index)), (5000, 5000));
    for tick in 0..100 {
        let before = index.moving();
        index.upkeep(|_| 0);
        assert!(before - index.moving() <= if tick < TICKS_TO_REST { 0 } else { INSERTIONS_PER_TICK });
        assert_eq!(count(&index), 5000);
    }
    assert_eq!(index.moving(), 0);
}

#[test]
fn an_enormous_box_stays_out_of_the_tree() {
    let mut index = loaded_level();
    let huge = Rect::new(-1e30, -1e30, 2e30, 2e30);
    set(&mut index, 0, Extent { bounds: huge, reach: huge, allowance: 0 });
    set(&mut index, 1, Extent { reach: Rect::EVERYTHING, ..extent(1, 0.0) });
    (0..100).for_each(|_| index.upkeep(|_| 0));
    assert_eq!((index.moving(), count(&index)), (2, 5000));
}

#[test]
fn padding_shrinks_when_the_entry_that_needed_it_goes() {
    let mut index = Index::new();
    set(&mut index, 0, Extent { allowance: 500, ..extent(0, 0.0) });
    set(&mut index, 1, Extent { allowance: 2, ..extent(1, 0.0) });
    set(&mut index, 1, Extent { allowance: 3, ..extent(1, 0.0) });
    index.remove(0);
    assert_eq!(index.allowances, BTreeMap::from([(3, 1)]));
}

/// Gives a coordinate and a side for a box, from a random number and the box's own number.
type Spread = fn(f32, usize) -> (f32, f32);

#[test]
fn a_tree_and_a_grid_find_what_a_scan_finds_however_their_boxes_are_spread() {
    let mut grid_searches = 0;
    let mut rng = crate::base::random::Rng::new(1);
    let spreads: [Spread; 6] = [
        |random, _| (random * 1000.0, 8.0),
        |_, _| (5.0, 8.0),
        |random, number| (random * 50.0 + (number % 3) as f32 * 1e7, 1.0),
        |random, _| ((random * 80.0).exp(), 1.0),
        |random, number| (random * 1000.0, if number % 50 == 0 { 1e4 } else { 0.0 }),
        |random, _| (random * 3e38, 1e30),
    ];

    for (spread, count) in spreads.into_iter().flat_map(|it| [0, 1, 17, 700].map(|count| (it, count))) {
        let new_box = |number| {
            let [(x, side), (y, _)] = [(); 2].map(|()| spread(rng.range(-1.0..1.0), number));
            Rect::new(x, y, side, side)
        };
        let boxes = Vec::from_iter((0..count).map(new_box));
        let tree = Bvh::new((0..).zip(boxes.iter().copied()));

        let size = SizeClass::of(Rect::new(0.0, 0.0, 48.0, 48.0)).unwrap();
        let grid = HashGrid::new(size, (0..count as u32).zip(boxes.iter().copied()));

        for area in boxes.iter().step_by(7).map(|it| it.inflated(20.0)).chain([Rect::EVERYTHING]) {
            let expected = Vec::from_iter((0..count as u32).filter(|&id| area.overlaps(boxes[id as usize])));
            let mut found = Vec::new();
            tree.search(|bounds| area.overlaps(bounds), usize::MAX, &mut found);
            found.sort_unstable();
            assert_eq!(found, expected);

            if let Some(window) = grid.window(area) {
                found.clear();
                window.search(|bounds| area.overlaps(bounds), &mut found);
                found.sort_unstable();
                assert_eq!(found, expected);
                grid_searches += 1;
            }
        }
    }
    assert!(grid_searches > 500, "{grid_searches}");
}
