//! What casts shadows. Each map has a search and a list of its own, since a caster may be far outside every view.

use fanlight_render::{ShadowMap, ViewInfo, glam::UVec2};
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
        let (list, outcome, selection) = Default::default();
        Self { list, outcome, selection }
    }

    /// A map that is for one view has that view's levels of detail. One that is shared is as its light sees it.
    pub(crate) fn record(
        &mut self,
        scene: &SceneIn<S>,
        map: &ShadowMap<S::Camera>,
        view: &ViewInfo<S::Camera>,
    ) {
        profiling::scope!("shadow casters");
        let mut area = ViewInfo::new(UVec2::splat(map.side), map.camera);
        (area.fraction, area.cull) = (view.fraction, view.cull);
        let view = if map.is_shared { &area } else { view };
        scene.cull_within(&area, &Viewer { layers: map.layers, view: Some(view) }, &mut self.selection);
        self.outcome.draw_casters(scene, &self.selection.objects, view.clone(), map, &mut self.list);
    }
}

/// The maps that do not depend on the view. Each is recorded when the first view that needs it is delivered.
pub(crate) struct SharedShadows<S: Space> {
    /// Those of this frame, each with the address of its scene.
    maps: Vec<(usize, ShadowMap<S::Camera>)>,
    /// One for each of those.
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

    /// The lists of the shared ones among `maps`.
    pub(crate) fn lists(
        &mut self,
        view_frame: &ViewFrame<S>,
        maps: &[ShadowMap<S::Camera>],
        has_workers: bool,
    ) -> Result<SmallVec<[&S::List; 32]>, Error> {
        let (Some(scene), known) = (view_frame.scene, self.maps.len()) else { return Ok(SmallVec::new()) };
        let number = |&map: &ShadowMap<_>| {
            let key = (std::ptr::from_ref(scene).addr(), map);
            self.maps.iter().position(|other| *other == key).unwrap_or_else(|| {
                self.maps.push(key);
                self.maps.len() - 1
            })
        };
        let numbers = SmallVec::<[_; 32]>::from_iter(maps.iter().filter(|map| map.is_shared).map(number));
        self.casters.resize_with(self.casters.len().max(self.maps.len()), Casters::new);
        let (new, casters) = (&self.maps[known..], &mut self.casters[known..self.maps.len()]);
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
