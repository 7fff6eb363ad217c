//! Snapshots: a restored game must play on exactly as it did.

mod checks;
mod effects;
mod games;
mod random;
mod replays;
mod rules;
mod seats;

use fanlight::generic::{HeadlessIn, Playable};

/// Returns all that can be seen of a game from outside, as text: its trees, the exact place of every node, the state of its
/// random numbers, the words on the screen, and its checksum.
pub(crate) fn portrait<S: Playable>(test: &mut HeadlessIn<S>) -> String {
    let mut text = format!("tick {}\n{}\n", test.game().ticks(), test.text().unwrap());
    for scene in test.game().scenes().chain(test.game().scenes_below()) {
        let nodes = scene.roots().flat_map(|root| root.descendants().chain([root]));
        text.extend(nodes.map(|node| format!("{} {:?}\n", node.name(), node.world_matrix())));
        text += &format!("{} objects, {:?}\n", scene.len(), scene.resources.get::<fanlight::Rng>());
    }
    text + &format!("checksum {:x}\n", test.game().checksum())
}

#[track_caller]
pub(crate) fn assert_same(first: &str, again: &str) {
    let difference = first.lines().zip(again.lines()).find(|(first, again)| first != again);
    assert!(first == again, "{}: {difference:?}", first.lines().next().unwrap());
}
