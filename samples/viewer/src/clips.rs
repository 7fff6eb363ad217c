//! Playing a model's animations.

use std::collections::BTreeSet;

use fanlight::{AnimationPlayer, d3::*, prelude::*};

use crate::files::Fallible;

/// Plays `clip` on the model at `root`, from `time` seconds in. With no `clip`, plays the first by name, and every
/// other that moves something else.
///
/// An `AnimationPlayer` plays one clip, so each further clip gets a player of its own. Fails if the model has no such
/// clip.
pub(crate) fn play(scene: &mut Scene3d, root: NodeId, clip: Option<&str>, time: f32) -> Fallible<()> {
    // Remove the extra players that an earlier call added.
    let players =
        Vec::from_iter(scene.node(root).into_iter().flat_map(|root| root.handles::<AnimationPlayer>()));
    for &player in players.iter().skip(1) {
        scene.detach(player);
    }

    let Some(first) = players.first().and_then(|&player| scene.get_mut(player)) else {
        return match clip {
            Some(clip) => Err(format!("there is no clip {clip:?}: the model has no animations").into()),
            None => Ok(()),
        };
    };

    // `apart` yields the clips that move nothing that an earlier clip moves.
    let clips = first.clips().clone();
    let mut moved = BTreeSet::new();
    let mut apart = clips.iter().filter(|(_, it)| it.tracks.iter().all(|track| moved.insert(&track.path)));
    let Some(name) = clip.or_else(|| Some(apart.next()?.0)).or(clips.keys().next().map(String::as_str))
    else {
        return Ok(());
    };
    first.play(name)?;
    first.seek(time);

    for (name, other) in apart.filter(|_| clip.is_none()) {
        let mut player = AnimationPlayer::default().with_clip(name, other.clone());
        player.play(name)?;
        player.seek(time);
        scene.attach(root, player);
    }
    Ok(())
}
