//! How entries pass between the tiers. The fan-out suite holds the results to brute force.

use std::collections::BTreeMap;

use fanlight_render::Rect;

use super::{
    Extent, Hint, Index,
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
    index.overlapping(Rect::EVERYTHING, &mut found);
    found.len()
}

/// Returns an index of 5,000 entries, two ticks after loading. Every tenth entry has moved once.
fn loaded_level() -> Index<Rect> {
    let mut index = Index::new();
    (0..5000).for_each(|id| set(&mut index, id, extent(id, 0.0)));
    index.upkeep();
    (0..5000).step_by(10).for_each(|id| set(&mut index, id, extent(id, 1.0)));
    index.upkeep();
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
        index.upkeep();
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
    (0..100).for_each(|_| index.upkeep());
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
