//! The component that runs layered state machines, and blends their clips.

use std::{collections::BTreeMap, fmt};

use fanlight_render::glam::Vec3;
use smallvec::SmallVec;

use super::{
    blender::Blender,
    bound::{BoundClip, BoundClips},
    clip::{Animation, Repeat},
    clip_set::ClipSet,
    machine::{AnimatorLayer, Condition, Crossfade, Parameters, parameter},
    names,
    player::{AnimationPlayer, NoSuchAnimation},
    root_motion::{RootBone, RootMotion, offset_in_world},
};
use crate::{
    data::{
        reflect,
        reflect::{Value, unknown},
    },
    scene::{Component, ContextIn, NodeId, Registration, SceneIn},
    spatial::space::Space,
};

/// A component that chooses and blends [`Animation`]s according to parameters, through layers of state machines.
///
/// Any weight that the clips leave over goes to the value that a property had before it was animated, so the property
/// returns to that value as the clips fade out.
///
/// ```
/// use fanlight::{Animation, Animator, AnimatorLayer, Condition, Motion};
///
/// # let [idle, walk, run, wave] = [(); 4].map(|()| Animation::default());
/// let gaits = [(0.0, "idle"), (100.0, "walk"), (300.0, "run")].map(|(speed, clip)| (speed, clip.into()));
/// let legs = AnimatorLayer::default().with_state("moving", Motion::Axis("speed".into(), gaits.into()));
/// let arm = AnimatorLayer::default()
///     .with_mask(["body/arm"])
///     .with_state("free", Motion::Rest)
///     .with_state("waving", Motion::Clip("wave".into()))
///     .with_crossfade("free", "waving", 0.1, [Condition::Trigger("greet".into())])
///     .with_crossfade("waving", "free", 0.3, [Condition::Finished]);
///
/// let mut animator = Animator::new([("idle", idle), ("walk", walk), ("run", run), ("wave", wave)], [legs, arm]);
/// animator.set("speed", 180.0);
/// animator.trigger("greet");
/// ```
#[derive(Clone)]
pub struct Animator {
    /// The playback speed, as a multiple of game time. The default is 1.
    pub speed: f32,
    clips: ClipSet,
    layers: Vec<AnimatorLayer>,
    parameters: Parameters,
    triggers: Vec<String>,
    root_motion: Option<RootMotion>,
    root_velocity: Vec3,
    root_spin: f32,
    /// For each layer, the states that still contribute to the pose, with the current state last.
    visits: Vec<Vec<Visit>>,
    playback: Option<Playback>,
    /// The rest values, by path, of the animator that this one was saved or cloned from. They are used at the first
    /// update.
    inherited_rests: BTreeMap<String, Value>,
    /// The visits that were set while there were no layers to look their states up in.
    unplaced_visits: Vec<Vec<NamedVisit>>,
    /// Whether the clips or layers have changed since they were bound.
    is_stale: bool,
    /// Whether there are parameters that have not been checked against the layers yet.
    has_new_parameters: bool,
}

/// A period that a layer spends in a state, from the start of its fade in until later visits hide it.
#[derive(Clone, Copy)]
struct Visit {
    state: usize,
    /// The progress through the state's clips, where 1 is one whole play.
    phase: f64,
    /// The phase before the last update.
    last_phase: f64,
    /// The progress of the fade in, from 0 to 1: how much this visit hides the earlier ones.
    cover: f32,
    fade_seconds: f32,
}

/// A [`Visit`] as a property. The state is identified by name, so that the visit survives a change to the layers.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct NamedVisit {
    state: String,
    phase: f64,
    cover: f32,
    fade_seconds: f32,
}

reflect!(NamedVisit { state, phase, cover, fade_seconds }, blank: Self { cover: 1.0, ..Self::default() });

/// The state of an animator whose clips are bound to a scene.
#[derive(Clone)]
struct Playback {
    bound: BoundClips,
    blender: Blender,
    root: Option<RootBone>,
}

reflect!(Animator {
    speed,
    parameters(|it| it.parameters.clone(), |it, parameters| {
        it.parameters = parameters;
        it.has_new_parameters = true;
        Ok(())
    }),
    layers(|it| it.layers.clone(), |it, layers| {
        it.set_layers(layers);
        Ok(())
    }),
    clips(|it| it.clips.clone(), |it, clips| {
        it.clips = clips;
        it.is_stale = true;
        Ok(())
    }),
    rests(Self::rests, |it, rests| {
        it.inherited_rests = rests;
        Ok(())
    }),
    states(Self::named_visits, |it, visits| {
        it.set_visits(visits);
        Ok(())
    }),
    triggers,
    root_motion(|it| it.root_motion.clone(), |it, root_motion| {
        it.root_motion = root_motion;
        it.is_stale = true;
        Ok(())
    }),
    root_velocity,
    root_spin,
});

impl Default for Animator {
    fn default() -> Self {
        Self {
            speed: 1.0,
            clips: ClipSet::default(),
            layers: Vec::new(),
            parameters: Parameters::new(),
            triggers: Vec::new(),
            root_motion: None,
            root_velocity: Vec3::ZERO,
            root_spin: 0.0,
            visits: Vec::new(),
            playback: None,
            inherited_rests: BTreeMap::new(),
            unplaced_visits: Vec::new(),
            is_stale: false,
            has_new_parameters: false,
        }
    }
}

impl Visit {
    /// Returns the play times of one of the state's clips, before and after the last update.
    fn times(&self, clip: &BoundClip, layer: &AnimatorLayer, parameters: &Parameters) -> [f64; 2] {
        // A clip that does not repeat starts at its end if its state plays backward.
        let is_backward =
            clip.repeat == Repeat::Once && self.phase < 0.0 && layer.speed(self.state, parameters) <= 0.0;
        [self.last_phase, self.phase].map(|phase| (phase + f64::from(u8::from(is_backward))) * clip.length)
    }
    /// Creates a visit at the start of a state.
    fn new(state: usize, fade_seconds: f32) -> Self {
        let cover = if fade_seconds > 0.0 { 0.0 } else { 1.0 };
        Self { state, phase: 0.0, last_phase: 0.0, cover, fade_seconds }
    }
}

impl Animator {
    /// Creates an animator with these named clips and these layers. Each layer starts in its first state.
    ///
    /// A clip of a model stays tied to the model's file, unless its tracks have been changed. A save then names the
    /// clip instead of holding its keyframes, and the clip follows a reload of the model.
    pub fn new(
        clips: impl IntoIterator<Item = (impl Into<String>, Animation)>,
        layers: impl IntoIterator<Item = AnimatorLayer>,
    ) -> Self {
        Self::with_clip_set(ClipSet::new(clips), layers)
    }

    /// Creates an animator with all the clips of `player`, such as a model's, and these layers.
    ///
    /// The result is the same as passing a clone of the player's [`clips`](AnimationPlayer::clips) to
    /// [`new`](Self::new), but nothing is copied.
    pub fn from_player(player: &AnimationPlayer, layers: impl IntoIterator<Item = AnimatorLayer>) -> Self {
        Self::with_clip_set(player.clip_set().clone(), layers)
    }

    fn with_clip_set(clips: ClipSet, layers: impl IntoIterator<Item = AnimatorLayer>) -> Self {
        let mut this = Self { clips, ..Self::default() };
        this.set_layers(layers.into_iter().collect());
        this
    }

    /// Returns the animator with root motion, which takes the travel out of the clips of a 3D model.
    ///
    /// ```
    /// # use fanlight::{d3::*, prelude::*};
    /// let animator = Animator::default().with_root_motion(RootMotion::new("Hips"));
    ///
    /// // In each tick, move the character as its clips would have.
    /// let walk: Vec3 = animator.root_velocity();
    /// ```
    #[cfg(feature = "3d")]
    #[must_use]
    pub fn with_root_motion(self, root_motion: RootMotion) -> Self {
        Self { root_motion: Some(root_motion), is_stale: true, ..self }
    }

    /// Returns the horizontal velocity that [root motion](Self::with_root_motion) took out of the clips in the last
    /// update, in world units a second along the world's axes.
    #[cfg(feature = "3d")]
    pub fn root_velocity(&self) -> Vec3 {
        self.root_velocity
    }

    /// Returns the turning that [root motion](Self::with_root_motion) took out of the clips in the last update, in
    /// radians a second about the y axis of the animator's node.
    #[cfg(feature = "3d")]
    pub fn root_spin(&self) -> f32 {
        self.root_spin
    }

    /// Sets a parameter. If no layer reads a parameter of that name, the log says so once.
    pub fn set(&mut self, name: &str, value: f32) {
        match self.parameters.get_mut(name) {
            Some(known) => *known = value,
            None => {
                self.parameters.insert(name.into(), value);
                self.has_new_parameters = true;
            }
        }
    }

    /// Returns a parameter's value, which is 0 until it is set.
    pub fn get(&self, name: &str) -> f32 {
        parameter(&self.parameters, name)
    }

    /// Fires a trigger, which makes the [`Condition::Trigger`] of that name hold during the animator's next update.
    pub fn trigger(&mut self, name: &str) {
        if !self.triggers.iter().any(|other| other == name) {
            self.triggers.push(name.into());
        }
    }

    /// Returns the name of the state that a layer is in or is fading to. Layers count from 0. Returns `None` if there
    /// is no such layer, or the layer has no states.
    pub fn state(&self, layer: usize) -> Option<&str> {
        Some(&self.layers.get(layer)?.states[self.visits[layer].last()?.state].0)
    }

    /// Fades to a state over `seconds`, regardless of any crossfades. The first layer that has a state of that name is
    /// used.
    ///
    /// # Errors
    /// If there is no such state.
    pub fn fade_to(&mut self, state: &str, seconds: f32) -> Result<(), NoSuchAnimation> {
        let found = self
            .layers
            .iter()
            .enumerate()
            .find_map(|(number, layer)| Some((number, layer.state_named(state)?)));
        let names = self.layers.iter().flat_map(|layer| &layer.states).map(|state| &state.0);
        let (layer, state) = found.ok_or_else(|| NoSuchAnimation(unknown("state", state, names)))?;

        self.visits[layer].push(Visit::new(state, seconds));
        Ok(())
    }

    /// Returns the rest values by path.
    fn rests(&self) -> BTreeMap<String, Value> {
        match &self.playback {
            Some(Playback { bound, blender, .. }) => blender.rests(bound),
            None => self.inherited_rests.clone(),
        }
    }

    /// Whether any of a scene's animators has yet to follow the reload of a model.
    pub(crate) fn any_outdated<S: Space>(scene: &SceneIn<S>) -> bool {
        scene.iter::<Self>().any(|(_, this)| this.clips.is_outdated())
    }

    /// Restores every property that a scene's animators have changed, until their next update, so that a reload does
    /// not take a pose for an override.
    pub(crate) fn let_go<S: Space>(scene: &mut SceneIn<S>) {
        for handle in Vec::from_iter(scene.iter::<Self>().map(|(handle, _)| handle)) {
            if let Some(playback) = scene.get_mut(handle).and_then(|this| this.playback.take()) {
                playback.restore(scene);
            }
        }
    }

    /// Replaces the layers. Each layer stays in the state of the same name, if it still has one.
    fn set_layers(&mut self, layers: Vec<AnimatorLayer>) {
        let visits = self.named_visits();
        self.layers = layers;
        self.is_stale = true;
        self.set_visits(visits);
    }

    /// Returns each layer's visits by state name. The list is empty while every layer is at the start of its first
    /// state.
    fn named_visits(&self) -> Vec<Vec<NamedVisit>> {
        if self.layers.is_empty() {
            return self.unplaced_visits.clone();
        } else if self
            .visits
            .iter()
            .all(|visits| matches!(visits[..], [] | [Visit { state: 0, phase: 0.0, cover: 1.0, .. }]))
        {
            return Vec::new();
        }

        let named =
            |(layer, visits): (&AnimatorLayer, &Vec<Visit>)| {
                Vec::from_iter(visits.iter().map(|&Visit { state, phase, cover, fade_seconds, .. }| {
                    NamedVisit { state: layer.states[state].0.clone(), phase, cover, fade_seconds }
                }))
            };
        self.layers.iter().zip(&self.visits).map(named).collect()
    }

    /// Restores each layer's visits. A layer that has none of the named states is put in its first state.
    fn set_visits(&mut self, named: Vec<Vec<NamedVisit>>) {
        let placed = |(number, layer): (usize, &AnimatorLayer)| {
            let sound = named
                .get(number)
                .into_iter()
                .flatten()
                .filter(|it| it.phase.is_finite() && (0.0..=1.0).contains(&it.cover));
            let mut visits =
                Vec::from_iter(sound.filter_map(|&NamedVisit { ref state, phase, cover, fade_seconds }| {
                    Some(Visit {
                        state: layer.state_named(state)?,
                        phase,
                        last_phase: phase,
                        cover,
                        fade_seconds,
                    })
                }));
            visits.extend((visits.is_empty() && !layer.states.is_empty()).then(|| Visit::new(0, 0.0)));
            visits
        };

        self.visits = self.layers.iter().enumerate().map(placed).collect();
        self.unplaced_visits = if self.layers.is_empty() { named } else { Vec::new() };
    }

    /// Logs each parameter and trigger that has been given and that no layer reads.
    fn check_inputs<S: Space>(&mut self, scene: &SceneIn<S>) {
        let has_new = std::mem::take(&mut self.has_new_parameters);
        let parameters = self.parameters.keys().take_while(|_| has_new);
        let parameters = parameters.filter_map(|name| names::unmatched_parameter(&self.layers, name));
        let triggers = self.triggers.iter().filter_map(|name| names::unmatched_trigger(&self.layers, name));
        parameters.chain(triggers).for_each(|cause| scene.warn_once("an Animator ignores an input", &cause));
    }

    /// Resolves the clips' paths from `node`, and logs any names that match nothing.
    fn bind<S: Space>(&mut self, scene: &SceneIn<S>, node: NodeId) -> Playback {
        self.clips.follow_models();
        let bound = BoundClips::new(scene, node, &self.clips);
        for cause in names::unmatched(&self.layers, &self.clips, &bound.channels) {
            scene.warn_once("part of an Animator does nothing", &cause);
        }

        let root = self.root_motion.as_ref().and_then(|settings| {
            let root = RootBone::new(scene, node, &bound, settings);
            root.inspect_err(|cause| scene.warn_once("an Animator has no root motion", cause)).ok()
        });
        let rests = std::mem::take(&mut self.inherited_rests);
        let blender = Blender::new(scene, node, &bound, &self.layers, &rests);
        Playback { bound, blender, root }
    }

    /// Returns the visit that begins with the first of a layer's crossfades whose conditions hold.
    fn next_visit(&self, layer: &AnimatorLayer, now: Visit) -> Option<Visit> {
        let holds = |condition: &Condition| match condition {
            Condition::Above(name, least) => self.get(name) > *least,
            Condition::Below(name, most) => self.get(name) < *most,
            Condition::Trigger(name) => self.triggers.contains(name),
            Condition::Finished => now.phase.abs() >= 1.0,
        };

        let name = &layer.states[now.state].0;
        let open =
            layer.crossfades.iter().filter(|it| it.from.as_ref().map_or(it.to != *name, |from| from == name));
        open.filter(|it| it.when.iter().all(holds))
            .find_map(|Crossfade { to, seconds, .. }| Some(Visit::new(layer.state_named(to)?, *seconds)))
    }

    /// Takes any crossfades that are due, advances each visit by one tick, and sends events.
    fn advance<S: Space>(&mut self, scene: &mut SceneIn<S>, node: NodeId, bound: &BoundClips) {
        let step = Some(scene.dt() * self.speed).filter(|step| step.is_finite()).unwrap_or(0.0);
        for number in 0..self.layers.len() {
            let layer = &self.layers[number];
            let next = self.visits[number].last().and_then(|&now| self.next_visit(layer, now));
            let visits = &mut self.visits[number];
            visits.extend(next);
            visits.iter_mut().for_each(|visit| visit.last_phase = visit.phase);

            for (age, visit) in visits.iter_mut().rev().enumerate().filter(|_| step != 0.0) {
                let weights = layer.states[visit.state].1.weights(&self.parameters);
                let clips: SmallVec<[_; 2]> = weights
                    .iter()
                    .filter_map(|&(name, weight)| Some((bound.clip(name)?, f64::from(weight))))
                    .collect();
                let (length, total) = clips.iter().fold((0.0, 0.0), |(length, total), (clip, weight)| {
                    (length + clip.length * weight, total + weight)
                });

                // The clips of a blend share one phase, which advances by their weighted mean length.
                let before = visit.phase;
                let own_step = step * layer.speed(visit.state, &self.parameters);
                let own_step = if own_step.is_finite() { own_step.into() } else { 0.0 };
                visit.phase += if length > 0.0 { own_step * total / length } else { 1.0 };
                visit.cover = (visit.cover + step.abs() / visit.fade_seconds.max(0.0)).min(1.0);

                // Only the clip with the most weight in the current state sends its events.
                let heaviest =
                    clips.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| age == 0 && own_step != 0.0);
                if let Some((clip, _)) = heaviest.filter(|(clip, _)| {
                    before == 0.0 || (clip.length > 0.0 && (before < 1.0 || clip.repeat != Repeat::Once))
                }) {
                    clip.send_events(scene, node, visit.times(clip, layer, &self.parameters));
                }
            }

            // Visits under one that has fully faded in no longer contribute.
            visits.drain(..visits.iter().rposition(|visit| visit.cover == 1.0).unwrap_or(0));
        }

        self.triggers.clear();
    }

    /// Adds the pose of each clip that a layer is playing to the blender.
    fn sample_layer(&self, number: usize, Playback { bound, blender, root }: &mut Playback) {
        let layer = &self.layers[number];
        let mut playing = SmallVec::<[_; 4]>::new();

        // The newest visit takes its share of the layer's weight first, and older visits divide what is left.
        let mut left = layer.weight.as_ref().map_or(1.0, |name| self.get(name).clamp(0.0, 1.0));
        for visit in self.visits[number].iter().rev() {
            let share = left * visit.cover;
            left -= share;
            for (name, weight) in layer.states[visit.state].1.weights(&self.parameters) {
                if let Some(clip) = bound.clip(name).filter(|_| share > 0.0) {
                    playing.push((clip, visit.times(&clip, layer, &self.parameters), share * weight));
                }
            }
        }

        for &(clip, [_, now], weight) in &playing {
            blender.add(number, clip, now, weight);
        }
        if let Some(root) = root.as_mut().filter(|root| blender.includes(number, root.channel())) {
            root.add_layer(playing.into_iter());
        }
    }
}

impl Playback {
    /// Gives every animated property its rest value.
    fn restore<S: Space>(mut self, scene: &mut SceneIn<S>) {
        // Between ticks, no layer has a pose.
        self.blender.apply(scene, &self.bound);
    }
}

impl<S: Space> Component<S> for Animator {
    fn register(this: &mut Registration<Self>) {
        this.update_as_animation();
        this.on_move(|animator, _| {
            animator.inherited_rests = animator.rests();
            animator.playback = None;
        });
    }

    fn tick(&mut self, context: &mut ContextIn<S>) {
        let node = context.this().id();
        if let Some(outdated) =
            self.playback.take_if(|playback| self.is_stale || !playback.bound.is_current(context))
        {
            outdated.restore(context);
        }

        let mut playback = self.playback.take().unwrap_or_else(|| self.bind(context, node));

        self.check_inputs(context);
        self.advance(context, node, &playback.bound);
        for layer in 0..self.layers.len() {
            self.sample_layer(layer, &mut playback);
        }
        playback.blender.apply(context, &playback.bound);

        let travel = playback.root.as_mut().map(|root| root.finish(context));
        self.root_velocity =
            travel.map_or(Vec3::ZERO, |travel| offset_in_world(context.this(), travel.offset) / context.dt());
        self.root_spin = travel.map_or(0.0, |travel| travel.turn / context.dt());

        self.playback = Some(playback);
        self.is_stale = false;
    }
}

impl fmt::Debug for Animator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Animator").field("parameters", &self.parameters).finish_non_exhaustive()
    }
}

#[cfg(feature = "saves")]
mod saved {
    use super::{
        Animator, AnimatorLayer, BTreeMap, ClipSet, NamedVisit, Parameters, RootMotion, Value, Vec3,
    };

    /// The form of an animator in a saved game. Its clips are bound again in its next update.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct SavedAnimator {
        speed: f32,
        clips: ClipSet,
        layers: Vec<AnimatorLayer>,
        parameters: Parameters,
        triggers: Vec<String>,
        root_motion: Option<RootMotion>,
        root_velocity: Vec3,
        root_spin: f32,
        visits: Vec<Vec<NamedVisit>>,
        rests: BTreeMap<String, Value>,
    }

    crate::base::saving::saved_as!(
        Animator: SavedAnimator = |it| Ok(SavedAnimator {
            speed: it.speed,
            clips: it.clips.clone(),
            layers: it.layers.clone(),
            parameters: it.parameters.clone(),
            triggers: it.triggers.clone(),
            root_motion: it.root_motion.clone(),
            root_velocity: it.root_velocity,
            root_spin: it.root_spin,
            visits: it.named_visits(),
            rests: it.rests(),
        }),
        |saved| {
            let mut animator = Animator {
                speed: saved.speed,
                parameters: saved.parameters,
                triggers: saved.triggers,
                root_motion: saved.root_motion,
                root_velocity: saved.root_velocity,
                root_spin: saved.root_spin,
                inherited_rests: saved.rests,
                ..Animator::with_clip_set(saved.clips, saved.layers)
            };
            animator.set_visits(saved.visits);
            Ok(animator)
        },
    );
}
