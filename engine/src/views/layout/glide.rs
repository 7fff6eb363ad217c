//! Slides panes from one arrangement to the next.
//!
//! Arrangements are stored as layouts and not as pixels, so a glide is valid for a window of any size.

use fanlight_render::{PixelRect, glam::UVec2};
use smallvec::smallvec;

use super::{PerView, grid::Panes, plan::Layout};
use crate::platform::target::RenderTarget;
use crate::views::view_id::ViewId;

/// A view that takes a pane of the layout.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PaneOwner {
    pub(crate) id: ViewId,
    pub(crate) player: Option<usize>,
    pub(crate) window: Option<usize>,
}

/// A layout, and the views that take its panes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Roster {
    pub(crate) layout: Layout,
    /// The views, sorted by player.
    pub(crate) owners: PerView<PaneOwner>,
}

impl Roster {
    /// Returns the ids of the views that `target` shows, and their panes.
    pub(crate) fn arrange(&self, target: RenderTarget) -> (PerView<ViewId>, Panes) {
        let windows = self.assign_windows(target.windows);
        let is_shown = |(owner, assigned): &(&PaneOwner, &usize)| {
            owner.window.unwrap_or(**assigned) % target.windows == target.window
        };
        let shown = self.owners.iter().zip(&windows).filter(is_shown).map(|(owner, _)| owner);

        // If each view has a different player, a view asks for the cell with its player's number.
        let players: Option<PerView<_>> = shown.clone().map(|owner| owner.player).collect();
        let ids: PerView<_> = shown.map(|owner| owner.id).collect();
        let slots = players.filter(|players| players.is_sorted_by(|a, b| a < b));
        let panes = self.layout.arrange(&slots.unwrap_or_else(|| (0..ids.len()).collect()), target.size);
        (ids, panes)
    }

    /// Returns the window of each view.
    ///
    /// Windows are assigned by seat number as long as that spreads the views evenly, so that players seldom change
    /// monitor.
    fn assign_windows(&self, windows: usize) -> PerView<usize> {
        let count = self.owners.len();
        let seats_per_window = self.owners.last().and_then(|last| last.player).map(|last| last / windows + 1);
        let by_seat: Option<PerView<_>> =
            self.owners.iter().map(|owner| Some(owner.player? / seats_per_window?)).collect();

        let is_even = |assigned: &PerView<usize>| {
            let fair = count / windows..=count.div_ceil(windows);
            (0..windows)
                .all(|window| fair.contains(&assigned.iter().filter(|&&other| other == window).count()))
        };
        by_seat
            .filter(is_even)
            .unwrap_or_else(|| (0..count).map(|rank| rank * windows.min(count) / count).collect())
    }
}

/// The arrangements that panes are still leaving, followed by the current arrangement.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Glide(Vec<GlideStep>);

#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct GlideStep {
    roster: Roster,
    /// How far the panes have moved from the previous arrangement, from 0 to 1: a tick ago, and now.
    progress: [f32; 2],
}

impl Glide {
    /// Starts a glide toward `roster`, unless `roster` is already the destination.
    pub(crate) fn head_for(&mut self, roster: Roster) {
        if self.0.last().is_none_or(|last| last.roster != roster) {
            // Panes must not start from an arrangement that was never shown.
            self.0.pop_if(|last| last.progress[1] == 0.0);
            self.0.push(GlideStep { roster, progress: [0.0; 2] });
        }
    }

    /// Advances the glide by `seconds` of real time.
    pub(crate) fn advance(&mut self, seconds: f32) {
        for GlideStep { roster, progress } in &mut self.0 {
            *progress = [progress[1], (progress[1] + seconds / roster.layout.glide).min(1.0)];
        }
        let arrived = self.0.iter().rposition(|step| step.progress[0] == 1.0);
        self.0.drain(..arrived.unwrap_or(0));
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Replaces `panes`, the final panes of `roster`, with their current places in the glide.
    ///
    /// Returns, for each pane, whether its view also had a pane in the previous arrangement.
    pub(crate) fn apply(
        &self,
        roster: &Roster,
        ids: &[ViewId],
        panes: &mut [PixelRect],
        target: RenderTarget,
        fraction: f32,
    ) -> PerView<bool> {
        let mut places: PerView<Option<PixelRect>> = smallvec![None; ids.len()];
        let mut known: PerView<_> = smallvec![false; ids.len()];
        if self.0.len() < 2 || self.0.last().is_some_and(|last| last.roster != *roster) {
            return known;
        }
        for GlideStep { roster, progress: [before, now] } in &self.0 {
            let progress = before + (now - before) * fraction;
            let eased = progress * progress * (3.0 - 2.0 * progress);
            let (present, arranged) = roster.arrange(target);
            for ((id, place), known) in ids.iter().zip(&mut places).zip(&mut known) {
                let to = present.iter().position(|other| other == id).map(|index| arranged.taken[index]);
                *known = place.is_some();
                *place = to.map(|to| place.map_or(to, |from| mix(from, to, eased)));
            }
        }

        for (pane, place) in panes.iter_mut().zip(places) {
            *pane = place.unwrap_or(*pane);
        }
        known
    }
}

fn mix(from: PixelRect, to: PixelRect, share: f32) -> PixelRect {
    let corner = |from: UVec2, to: UVec2| from.as_vec2().lerp(to.as_vec2(), share).round().as_uvec2();
    PixelRect::between(
        corner(from.origin(), to.origin()),
        corner(from.origin() + from.size(), to.origin() + to.size()),
    )
}
