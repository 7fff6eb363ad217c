//! Culls and records shadow casters.
//!
//! Each shadow map is culled and recorded separately, because a caster may be far outside every view.

use fanlight_render::{ViewInfo, glam::UVec2, internal::ShadowMap};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::outcome::RecordingOutcome;
use crate::{
    base::error::Error,
    scene::{SceneIn, Selection, Viewer},
    spatial::space::Space,
    views::view::ViewFrame,
};

/// The casters of one shadow map.
pub(crate) struct Casters<S: Space> {
    pub(crate) list: S::List,
    pub(crate) outcome: RecordingOutcome,
    pub(crate) selection: Selection,
}

impl<S: Space> Casters<S> {
    pub(crate) fn new() -> Self {
        Self {
            list: S::List::default(),
            outcome: RecordingOutcome::default(),
            selection: Selection::default(),
        }
    }

    /// Culls and records the casters of `map`.
    ///
    /// A map for one view uses that view's levels of detail. A shared map uses the levels that its light would see.
    pub(crate) fn record(
        &mut self,
        scene: &SceneIn<S>,
        map: &ShadowMap<S::Camera>,
        view: &ViewInfo<S::Camera>,
    ) {
        profiling::scope!("shadow casters");
        let mut area = ViewInfo::new(UVec2::splat(map.side), map.camera);
        area.fraction = view.fraction;
        area.cull = view.cull;
        let view = if map.is_shared { &area } else { view };
        scene.cull_within(&area, &Viewer { layers: map.layers, view: Some(view) }, &mut self.selection);
        self.outcome.draw_casters(scene, &self.selection.objects, view.clone(), map, &mut self.list);
    }
}

/// The shadow maps that do not depend on the view. Each map is recorded when the first view that needs it is delivered.
pub(crate) struct SharedShadows<S: Space> {
    /// The maps recorded in this frame, each with the address of its scene.
    maps: Vec<(usize, ShadowMap<S::Camera>)>,
    /// The casters of each entry in `maps`.
    casters: Vec<Casters<S>>,
}

impl<S: Space> SharedShadows<S> {
    pub(crate) fn new() -> Self {
        Self { maps: Vec::new(), casters: Vec::new() }
    }

    pub(crate) fn begin_frame(&mut self) {
        self.casters.truncate(self.maps.len());
        self.maps.clear();
    }

    /// Returns the caster lists of the shared maps among `maps`, recording those that no earlier view needed.
    pub(crate) fn lists(
        &mut self,
        view_frame: &ViewFrame<S>,
        maps: &[ShadowMap<S::Camera>],
        has_workers: bool,
    ) -> Result<SmallVec<[&S::List; 32]>, Error> {
        let Some(scene) = view_frame.scene else { return Ok(SmallVec::new()) };

        let known = self.maps.len();
        let number = |&map: &ShadowMap<_>| {
            let key = (std::ptr::from_ref(scene).addr(), map);
            self.maps.iter().position(|other| *other == key).unwrap_or_else(|| {
                self.maps.push(key);
                self.maps.len() - 1
            })
        };
        let numbers = SmallVec::<[_; 32]>::from_iter(maps.iter().filter(|map| map.is_shared).map(number));
        self.casters.resize_with(self.casters.len().max(self.maps.len()), Casters::new);
        let new = &self.maps[known..];
        let casters = &mut self.casters[known..self.maps.len()];
        let record = |(casters, (_, map)): (&mut Casters<S>, &(usize, _))| {
            casters.record(scene, map, &view_frame.info)
        };
        if has_workers {
            casters.par_iter_mut().zip(new).for_each(record);
        } else {
            casters.iter_mut().zip(new).for_each(record);
        }
        casters.iter().try_for_each(|casters| casters.outcome.check(view_frame))?;
        Ok(numbers.into_iter().map(|number| &self.casters[number].list).collect())
    }
}
