//! Works out what each of a state's views paints in a frame, and where.

use fanlight_render::{
    Color, Effect, Layers, Mask, PixelRect, Rect, ViewInfo,
    glam::{UVec2, Vec2},
    internal::MaskInternal as _,
};
use smallvec::SmallVec;

use super::{
    dynamic::{Split, SplitFrame},
    pane::ViewIn,
    place::Place,
};
use crate::{
    platform::target::RenderTarget,
    scene::{NodeFade, SceneIn, Viewer},
    spatial::space::Space,
    views::layout::{Glide, Layout, PaneOwner, PerView, Roster},
};

/// The pane, camera and content of one view in one frame. In a dynamic split, a view's HUD has a separate `ViewFrame`.
pub(crate) struct ViewFrame<'a, S: Space> {
    pub(crate) view: &'a ViewIn<S>,
    /// The view's number among all views on screen, including the views of states beneath a transparent state.
    pub(crate) number: usize,
    /// The view's scene, or `None` if no scene is loaded under the name that the view asks for.
    pub(crate) scene: Option<&'a SceneIn<S>>,
    pub(crate) pane: PixelRect,
    pub(crate) info: ViewInfo<S::Camera>,
    pub(crate) layers: Layers,
    pub(crate) background: Color,
    /// The color that is painted over the scene, and under the HUD.
    pub(crate) fade: Color,
    pub(crate) effects: &'a [Effect],
    /// The other views whose picture this one paints, in a dynamic split. Their faded nodes are faded too.
    pub(crate) companions: Vec<&'a ViewIn<S>>,
    pub(crate) shows_hud: bool,
    pub(crate) dividers: Dividers,
}

type Dividers = SmallVec<[Divider; 4]>;

/// A line along an edge of a pane, in the pane's pixels. The neighboring pane paints the other half.
#[derive(Clone, Copy)]
pub(crate) struct Divider {
    pub(crate) ends: [Vec2; 2],
    pub(crate) width: f32,
    pub(crate) color: Color,
}

impl<S: Space> ViewFrame<'_, S> {
    pub(crate) fn viewer(&self) -> Viewer<'_, S> {
        Viewer { layers: self.layers, view: Some(&self.info) }
    }

    /// The view that the scene is recorded for.
    ///
    /// Effects mix neighboring pixels, so a view with effects draws the whole bounding box of its mask.
    pub(crate) fn scene_info(&self) -> ViewInfo<S::Camera> {
        let mut info = self.info.clone();
        if let Some(mask) = info.mask.as_mut().filter(|_| !self.effects.is_empty()) {
            *mask = Mask::new([mask.bounds().outline().map(|corner| corner.as_dvec2())]);
        }
        info
    }

    /// Returns the nodes that the picture hides or fades.
    pub(crate) fn node_fades(&self) -> impl Iterator<Item = NodeFade> {
        let views = [self.view].into_iter().chain(self.companions.iter().copied());
        self.scene
            .zip(Some(views))
            .into_iter()
            .flat_map(|(scene, views)| views.flat_map(|view| view.node_fades(scene)))
    }

    pub(crate) fn shows_scene(&self) -> bool {
        self.layers != Layers::NONE && !self.pane.is_empty()
    }

    /// Whether the view shows its scene in the window, and not on a texture.
    pub(crate) fn is_on_screen(&self) -> bool {
        self.shows_scene() && !matches!(self.view.place, Place::Texture(_))
    }

    /// Whether the view shows its scene at this point of the window.
    pub(crate) fn shows(&self, point: Vec2) -> bool {
        self.is_on_screen() && self.info.shows(point - self.pane.origin().as_vec2())
    }
}

impl<S: Space> Clone for ViewFrame<'_, S> {
    fn clone(&self) -> Self {
        Self {
            info: self.info.clone(),
            dividers: self.dividers.clone(),
            companions: self.companions.clone(),
            ..*self
        }
    }
}

/// Lists the views that take a pane of `layout`.
pub(crate) fn roster<S: Space>(views: &[ViewIn<S>], layout: &Layout) -> Roster {
    let owner = |view: &ViewIn<S>| PaneOwner { id: view.id, player: view.player, window: view.window };
    let mut owners: PerView<_> = views.iter().filter(|view| view.takes_pane()).map(owner).collect();
    owners.sort_by_key(|owner| owner.player.unwrap_or(usize::MAX));
    Roster { layout: layout.clone(), owners }
}

/// The views of one game state, with their layout.
pub(crate) struct ViewSet<'a, S: Space> {
    pub(crate) views: &'a [ViewIn<S>],
    pub(crate) layout: &'a Layout,
    pub(crate) glide: &'a Glide,
    pub(crate) split: &'a Split,
    /// The panes and the dynamic split of the nearest state below that has any panes. A state with no panes places its
    /// players' views by them.
    pub(crate) beneath: Option<(Roster, &'a Split)>,
}

impl<'a, S: Space> ViewSet<'a, S> {
    /// Returns a `ViewFrame` for every view, in paint order. A view that `target` does not show has an empty pane.
    pub(crate) fn view_frames(&self, target: RenderTarget, fraction: f32) -> PerView<ViewFrame<'a, S>> {
        let split_frame = self.split_frame(target, fraction);
        let (mut view_frames, mut others) = self.rectangles(target, fraction, split_frame.as_ref());
        if let Some(split_frame) = split_frame {
            split_frame.divide(&mut view_frames);
            others.iter_mut().for_each(|other| split_frame.confine(other));
        }
        view_frames.extend(others);

        // Textures are painted first, so that other views can draw them.
        view_frames.sort_by_key(|view_frame| !matches!(view_frame.view.place, Place::Texture(_)));
        view_frames
    }

    /// Returns the rectangle of each view's HUD, in the order of the views.
    pub(crate) fn panes(&self, target: RenderTarget) -> Vec<PixelRect> {
        let (mut view_frames, others) = self.rectangles(target, 1.0, self.split_frame(target, 1.0).as_ref());
        view_frames.extend(others);
        view_frames.sort_by_key(|view_frame| view_frame.info.index);
        view_frames.into_iter().map(|view_frame| view_frame.pane).collect()
    }

    fn split_frame(&self, target: RenderTarget, fraction: f32) -> Option<SplitFrame<'a, S>> {
        (target.windows == 1)
            .then(|| SplitFrame::new(self.split, self.views, self.layout, target.size, fraction))?
    }

    /// Places every view in a rectangle. Returns the views that take a pane of the layout, and then the other views.
    fn rectangles(
        &self,
        target: RenderTarget,
        fraction: f32,
        split_frame: Option<&SplitFrame<S>>,
    ) -> (PerView<ViewFrame<'a, S>>, PerView<ViewFrame<'a, S>>) {
        let own = roster(self.views, self.layout);
        let beneath = self.beneath.as_ref().filter(|_| own.owners.is_empty());
        let roster = beneath.map_or(&own, |(roster, _)| roster);
        let (ids, mut arranged) = roster.arrange(target);
        let gliding = self.glide.apply(roster, &ids, &mut arranged.taken, target, fraction);
        // In a dynamic split, the rectangle of a player's UI takes the place of the player's pane.
        let split = split_frame.map(|it| &*it.split).or(beneath.map(|&(_, split)| split));
        for (&id, pane) in ids.iter().zip(&mut arranged.taken) {
            if let Some(rect) =
                split.filter(|_| target.windows == 1).and_then(|it| it.ui_rect(id, target.size, fraction))
            {
                *pane = rect;
                arranged.spare = None;
            }
        }

        let rank = |view: &ViewIn<S>| ids.iter().position(|&id| id == view.id);
        let pane_of = |player| {
            let mut owners = roster.owners.iter().filter(|owner| owner.player == Some(player));
            owners
                .find_map(|owner| ids.iter().position(|&id| id == owner.id))
                .map(|rank| arranged.taken[rank])
        };

        let mut panes = PerView::new();
        let mut others = PerView::new();
        for (index, view) in self.views.iter().enumerate() {
            // The rectangle within which the view is placed, or `None` if this window does not show the view.
            let within = match (rank(view), view.player) {
                (Some(rank), _) => Some(arranged.taken[rank]),
                _ if view.place == Place::Pane => None,
                _ if view.is_remote && !matches!(view.place, Place::Texture(_)) => None,
                _ if view.window.is_some_and(|window| window % target.windows != target.window) => None,
                (_, Some(player)) if matches!(view.place, Place::Over | Place::Inset { .. }) => {
                    pane_of(player)
                }
                _ => Some(PixelRect::from_size(target.size)),
            };
            let spare = arranged
                .spare
                .take_if(|_| view.takes_spare_pane && view.place != Place::Pane && within.is_some());
            let placed = within.map(|within| view.place.pixels(within, target.size));
            let (pane, mask) = spare.map(|pane| (pane, None)).or(placed).unwrap_or_default();

            let mut info = ViewInfo::new(pane.size(), view.framed_camera(pane.size(), fraction));
            info.index = index;
            info.player = view.player;
            info.fraction = fraction;
            info.mask = mask;
            if !matches!(view.place, Place::Texture(_)) {
                let [min, max] = [pane.to_rect().min, pane.to_rect().max]
                    .map(|it| it / target.size.max(UVec2::ONE).as_vec2());
                info.share = Rect { min, max };
            }
            let dividers = match view.place {
                _ if spare.is_some() => self.dividers(pane, target.size, false),
                Place::Pane => self.dividers(pane, target.size, false),
                Place::Inset { .. } => self.dividers(pane, target.size, true),
                _ => Dividers::new(),
            };
            let view_frame = ViewFrame {
                view,
                number: index,
                scene: None,
                pane,
                info,
                layers: view.layers,
                background: view.background,
                fade: view.fade.color(fraction),
                effects: &view.effects,
                companions: Vec::new(),
                shows_hud: view.hud.is_some(),
                dividers,
            };
            if view.place == Place::Pane {
                panes.push(view_frame);
            } else {
                others.push(view_frame);
            }
        }

        // A new player's pane is painted first, so the other panes uncover it as they slide away.
        let order = |view_frame: &ViewFrame<S>| {
            (
                rank(view_frame.view).is_some_and(|rank| gliding[rank]),
                view_frame.view.player.unwrap_or(usize::MAX),
            )
        };
        panes.sort_by_key(order);
        (panes, others)
    }

    /// Returns a divider along each side of `pane` that has a neighbor. With `all_round`, every side has a divider.
    fn dividers(&self, pane: PixelRect, window: UVec2, all_round: bool) -> Dividers {
        let width = self.layout.divider_pixels(window);
        if width == 0.0 {
            return Dividers::new();
        }
        // An odd width is shifted onto whole pixels.
        let shift = Vec2::splat(width % 2.0 * 0.5);
        let size = pane.size().as_vec2();
        let end = pane.origin() + pane.size();
        let near = shift;
        let far = size + if all_round { -shift } else { shift };

        let sides = [
            (pane.x > 0, [near.with_y(0.0), near.with_y(size.y)]),
            (pane.y > 0, [near.with_x(0.0), near.with_x(size.x)]),
            (end.x < window.x, [far.with_y(0.0), far.with_y(size.y)]),
            (end.y < window.y, [far.with_x(0.0), far.with_x(size.x)]),
        ];
        let inner = sides.into_iter().filter(|(has_neighbor, _)| *has_neighbor || all_round);
        inner.map(|(_, ends)| Divider { ends, width, color: self.layout.divider_color }).collect()
    }
}
