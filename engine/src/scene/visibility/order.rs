//! Sorts a view's objects by z and hierarchy order.

use std::mem;

use crate::scene::storage::passes::Visible;

/// The number of items below which a comparison sort is quicker than clearing a radix sort's counters.
const SMALL: usize = 48;
/// The number of items from which fewer passes are worth clearing and summing more counters.
const LARGE: usize = 1024;

/// Sorts `items` by [`Visible::key`]. Items with equal keys end in no particular order.
pub(in crate::scene) fn sort(items: &mut Vec<Visible>, scratch: &mut Vec<Visible>) {
    if items.len() < SMALL {
        return items.sort_unstable_by_key(Visible::key);
    }

    // Each sort is stable, so the more significant key goes last.
    let z = |item: &Visible| (i32::from(item.z) - i32::from(i16::MIN)) as u64;
    if items.len() < LARGE {
        radix_sort::<128>(items, scratch, |item| item.order);
        radix_sort::<128>(items, scratch, z);
    } else {
        radix_sort::<2048>(items, scratch, |item| item.order);
        radix_sort::<2048>(items, scratch, z);
    }
}

/// A stable sort over only the bits that differ, which are few: a view's objects mostly share a z, and the
/// labels of hierarchy order are mostly evenly spaced.
fn radix_sort<const DIGITS: usize>(
    items: &mut Vec<Visible>,
    scratch: &mut Vec<Visible>,
    key: impl Fn(&Visible) -> u64,
) {
    let first = items[0];
    let mut differing = items.iter().fold(0, |bits, item| bits | (key(item) ^ key(&first)));
    scratch.resize(items.len(), first);

    while differing != 0 {
        let shift = differing.trailing_zeros();
        let digit = |item: &Visible| (key(item) >> shift) as usize % DIGITS;

        // Count the items with each digit, and turn the counts into the positions where each digit's items start.
        let mut starts = [0u32; DIGITS];
        items.iter().for_each(|item| starts[digit(item)] += 1);
        let mut total = 0;
        for start in &mut starts {
            let count = mem::replace(start, total);
            total += count;
        }

        let sorted = scratch.as_mut_slice();
        for item in items.iter() {
            let start = &mut starts[digit(item)];
            sorted[*start as usize] = *item;
            *start += 1;
        }
        mem::swap(items, scratch);
        differing &= !((DIGITS as u64 - 1) << shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;

    #[test]
    fn it_agrees_with_a_comparison_sort_whichever_bits_differ() {
        let mut rng = Rng::new(1);
        let mut scratch = Vec::new();
        for length in [0, 1, 50, SMALL as u32, 3000, 500] {
            for (mask, z_mask) in [(u64::MAX, -1), (0xff, 0), (1 << 63 | 0xf_ff00, i16::MIN | 1), (0, 0)] {
                let item = |slot| Visible {
                    order: rng.bits() & mask,
                    slot,
                    z: rng.bits() as i16 & z_mask,
                    ..Visible::default()
                };
                let mut items: Vec<_> = (0..length).map(item).collect();
                let unsorted = items.clone();
                sort(&mut items, &mut scratch);
                assert!(items.is_sorted_by_key(Visible::key));
                items.sort_by_key(|item| item.slot);
                assert_eq!(items, unsorted);
            }
        }
    }
}
