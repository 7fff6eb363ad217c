//! Sorts what a view sees into paint order.

use std::mem;

use super::draw::Visible;

/// Below this many items, clearing the counters costs more than comparing.
const SMALL: usize = 192;
const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// Sorts by key. Items with equal keys end in no particular order.
///
/// It is a radix sort over only the bits that differ, which are few: a view's objects mostly share a z, and
/// their order numbers are close together.
pub(super) fn sort(items: &mut Vec<Visible>, scratch: &mut Vec<Visible>) {
    if items.len() < SMALL {
        return items.sort_unstable_by_key(|item| item.key);
    }
    let first = items[0];
    let mut differing = items.iter().fold(0, |bits, item| bits | (item.key ^ first.key));
    scratch.resize(items.len(), first);
    while differing != 0 {
        let shift = differing.trailing_zeros();
        let digit = |item: &Visible| (item.key >> shift) as usize % DIGITS;
        let mut starts = [0u32; DIGITS];
        items.iter().for_each(|item| starts[digit(item)] += 1);
        starts.iter_mut().fold(0, |total, start| total + mem::replace(start, total));
        for item in items.iter() {
            let start = &mut starts[digit(item)];
            scratch[*start as usize] = *item;
            *start += 1;
        }
        mem::swap(items, scratch);
        differing &= !((DIGITS as u64 - 1) << shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn it_agrees_with_a_comparison_sort_whichever_bits_differ() {
        let (mut rng, mut scratch) = (Rng::new(1), Vec::new());
        for length in [0, 1, 50, SMALL, 3000, 500] {
            for mask in [u64::MAX, 0xff, 1 << 63 | 0xf_ff00, 0] {
                let mut items: Vec<_> = (0..length as u32)
                    .map(|slot| Visible { key: rng.bits() & mask, slot, store: 0 })
                    .collect();
                let mut expected: Vec<_> = items.iter().map(|item| (item.key, item.slot)).collect();
                expected.sort_unstable();
                sort(&mut items, &mut scratch);
                assert!(items.is_sorted_by_key(|item| item.key));
                let mut actual: Vec<_> = items.iter().map(|item| (item.key, item.slot)).collect();
                actual.sort_unstable();
                assert_eq!(actual, expected);
            }
        }
    }
}
