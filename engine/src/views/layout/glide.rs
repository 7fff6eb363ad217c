//! Panes on their way from one arrangement to the next.
//!
//! It keeps the arrangements and not their pixels, so that it holds for a window of any size.

use fanlight_render::{PixelRect, glam::UVec2};

use smallvec::smallvec;

use super::{PerView, grid::Panes, plan::Layout};
use crate::platform::target::RenderTarget;

/// A view that takes a pane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaneOwner {
    pub(crate) id: u64,
    pub(crate) player: Option<usize>,
    pub(crate) window: Option<usize>,
}

/// A layout, and who is in it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Roster {
    pub(crate) layout: Layout,
    /// In order of player.
    pub(crate) tenants: PerView<PaneOwner>,
}

impl Roster {
    /// The tenants that `target` shows, and their panes.
    pub(crate) fn arrange(&self, target: RenderTarget) -> (PerView<u64>, Panes) {
        let windows = self.deal(target.windows);
        let is_here = |(tenant, dealt): &(&PaneOwner, &usize)| {
            tenant.window.unwrap_or(**dealt) % target.windows == target.window
        };
        let here = self.tenants.iter().zip(&windows).filter(is_here).map(|(tenant, _)| tenant);
        let players: Option<PerView<_>> = here.clone().map(|tenant| tenant.player).collect();
        let ids: PerView<_> = here.map(|tenant| tenant.id).collect();
        let slots = players.filter(|players| players.is_sorted_by(|a, b| a < b));
        let panes = self.layout.arrange(&slots.unwrap_or_else(|| (0..ids.len()).collect()), target.size);
        (ids, panes)
    }

    /// Each tenant's window. It goes by seat while that is as even as can be, so that few ever change monitor.
    fn deal(&self, windows: usize) -> PerView<usize> {
        let count = self.tenants.len();
        let each = self.tenants.last().and_then(|last| last.player).map(|last| last / windows + 1);
        let by_seat: Option<PerView<_>> =
            self.tenants.iter().map(|tenant| Some(tenant.player? / each?)).collect();
        let is_even = |dealt: &PerView<usize>| {
            let fair = count / windows..=count.div_ceil(windows);
            (0..windows).all(|window| fair.contains(&dealt.iter().filter(|&&other| other == window).count()))
        };
        by_seat
            .filter(is_even)
            .unwrap_or_else(|| (0..count).map(|rank| rank * windows.min(count) / count).collect())
    }
}

/// The present arrangement, last, and those that panes are still leaving.
#[derive(Default)]
pub(crate) struct Glide(Vec<GlideStep>);

struct GlideStep {
    roster: Roster,
    /// How far panes had come from the step before, a tick ago and now, from 0 to 1.
    progress: [f32; 2],
}

impl Glide {
    /// Starts toward `roster`, unless that is where it is going.
    pub(crate) fn head_for(&mut self, roster: Roster) {
        if self.0.last().is_none_or(|last| last.roster != roster) {
            // What no tick has shown is no place to come from.
            self.0.pop_if(|last| last.progress[1] == 0.0);
            self.0.push(GlideStep { roster, progress: [0.0; 2] });
        }
    }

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

    /// Moves `panes`, which are `roster`'s, back to where they have got to, and says which have come from
    /// anywhere.
    pub(crate) fn apply(
        &self,
        roster: &Roster,
        ids: &[u64],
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
            let (present, arranged) = roster.arrange(target);
            for ((id, place), known) in ids.iter().zip(&mut places).zip(&mut known) {
                let to = present.iter().position(|other| other == id).map(|index| arranged.taken[index]);
                *known = place.is_some();
                *place = to.map(|to| {
                    place.map_or(to, |from| mix(from, to, progress * progress * (3.0 - 2.0 * progress)))
                });
            }
        }
        panes.iter_mut().zip(places).for_each(|(pane, place)| *pane = place.unwrap_or(*pane));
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
