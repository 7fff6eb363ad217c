//! Carries out what scenes have asked for, and keeps each voice mixed for where the listeners are.

use std::{
    collections::BTreeMap,
    mem,
    sync::{Arc, Weak},
};

use rustc_hash::FxHashMap;

use super::{
    bus::{Bus, BusState, Buses},
    hearing::audible_scenes,
    loudness,
    output::{MOST_VOICES, Output},
    playing::{Playing, Priority},
    requests::{Outbox, Request, SourceLocation, VoiceId},
    sound::Sound,
    soundtrack::{self, Inbox, Loop, Soundtrack},
    voice::Mix,
};
use crate::{
    base::recent_effects::RecentEffects,
    game::{GameIn, RecentMoves, warm_up::WarmUpMark},
    spatial::space::Space,
};

/// The seconds over which a restore fades a sound out or changes the music.
const RESTORE_FADE: f32 = 0.05;

/// The owner of every playing sound and of the output. It is updated after each tick.
pub(crate) struct Mixer {
    /// Whether sounds that do not loop are dropped, as they are while a replay seeks.
    pub(crate) skips_effects: bool,
    /// The sounds that have lately been started.
    recent: RecentEffects<(VoiceId, Sound)>,
    /// Whether there has been a restore since the loops and the music were last matched to the soundtrack.
    is_off_track: bool,
    /// The number of ticks that had finished at the last update.
    ticks: u64,
    /// The number of saved games that had been loaded at the last update.
    loads: u64,
    /// Declared before `output`, so that the voices are dropped while the output can still mix their stops.
    playing: Vec<Playing>,
    /// The indices of the first sounds in `playing`. A request that names a sound adds the rest, and removing a sound
    /// empties the map.
    indices: FxHashMap<VoiceId, usize>,
    /// The destination of the mix. While it is `None`, requests are dropped.
    output: Option<Output>,
    buses: BTreeMap<Bus, BusState>,
    music: Option<(VoiceId, Sound)>,
    /// Each sound that wants a voice, with its index in `playing`. The list is kept only for its allocation.
    contenders: Vec<(Priority, usize)>,
}

impl Mixer {
    /// Creates a mixer with no output yet, and connects it to every scene that `game` has or will have.
    pub(crate) fn install<S: Space>(game: &mut GameIn<S>) -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        game.lasting.insert(Inbox { receiver, received: Vec::new() });
        game.update_services = soundtrack::receive;
        game.furnish_scenes(move |scene| {
            // Requests from a warm-up go to a channel that nobody reads.
            let is_heard = scene.services.get::<WarmUpMark>().is_none();
            let sender = if is_heard { sender.clone() } else { crossbeam_channel::unbounded().0 };
            scene.services.insert(Outbox { sender, token: Arc::new(()) });
        });
        loudness::install(game);
        Self {
            skips_effects: false,
            recent: RecentEffects::default(),
            is_off_track: false,
            ticks: 0,
            loads: 0,
            playing: Vec::new(),
            indices: FxHashMap::default(),
            output: None,
            buses: BTreeMap::new(),
            music: None,
            contenders: Vec::new(),
        }
    }

    pub(crate) fn open_device(&mut self) {
        self.output = Some(Output::with_device());
    }

    /// Stops or resumes the device, for a page that is hidden or shown.
    #[cfg(target_family = "wasm")]
    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.output.iter_mut().for_each(|output| output.set_paused(is_paused));
    }

    pub(crate) fn open_offline(&mut self) {
        self.output.get_or_insert_with(Output::offline);
    }

    /// Stops the sounds of `other`, and takes its output.
    #[cfg(feature = "online")]
    pub(crate) fn take_output(&mut self, other: &mut Self) {
        other.playing.clear();
        self.output = other.output.take();
    }

    /// Returns the number of sounds that are playing, with a voice or without.
    pub(crate) fn sounds(&self) -> usize {
        self.playing.len()
    }

    /// Mixes one tick, and appends it to `samples`.
    pub(crate) fn render_tick(&mut self, tick_rate: u32, samples: &mut Vec<[f32; 2]>) {
        if let Some(output) = &mut self.output {
            output.render((tick_rate as f32).recip(), samples);
        }
    }

    /// Carries out the requests of the last tick, and advances every bus and sound by that tick.
    pub(crate) fn update<S: Space>(&mut self, game: &mut GameIn<S>) {
        self.take_requests(game);

        if let Some(RecentMoves(moves)) = game.services.remove() {
            self.playing.iter_mut().for_each(|playing| playing.follow_moves(&moves, game));
        }

        let seconds = game.tick_seconds();
        if let Some(output) = &mut self.output {
            output.mix_if_no_device(seconds, !self.playing.is_empty());
        }
        for (&bus, settings) in game.services.get::<Buses>().iter().flat_map(|buses| &buses.0) {
            self.buses.entry(bus).or_default().follow(settings, seconds);
        }
        if self.playing.is_empty() {
            return;
        }

        let scenes = audible_scenes(game);
        let is_covered = |token: &Weak<()>| {
            game.scenes_below()
                .any(|scene| Arc::as_ptr(&scene.services.expect::<Outbox>().token) == token.as_ptr())
        };
        let mix_of = |bus| {
            let user_volume = Mix { gain: game.loudness(bus).powi(2), ..Mix::PLAIN };
            self.buses.get(&bus).map_or(Mix::PLAIN, BusState::mix).and(user_volume)
        };
        for playing in &mut self.playing {
            let own = if playing.sound.bus == Bus::MASTER { Mix::PLAIN } else { mix_of(playing.sound.bus) };
            playing.update(&scenes, &is_covered, own.and(mix_of(Bus::MASTER)), seconds);
        }

        // A loop also ends with its node or its scene, with no request.
        let ended = self.playing.iter().filter(|playing| playing.sound.is_looped && playing.is_ending());
        for playing in ended.filter(|_| !self.is_off_track) {
            game.services.get_or_default::<Soundtrack>().loops.remove(&playing.id);
        }

        self.remove_ended();
        self.share_voices(seconds);
    }

    /// Carries out the requests of the last tick. If the tick has been run before, a sound that it started then is not
    /// started again, and one that it no longer starts is stopped.
    pub(crate) fn take_requests<S: Space>(&mut self, game: &mut GameIn<S>) {
        soundtrack::receive(game);
        let ticks = game.ticks();
        let has_jumped = self.recent.begin(ticks, game.tick_rate());
        self.is_off_track |= ticks != mem::replace(&mut self.ticks, ticks) + 1;
        self.is_off_track |= game.loads != mem::replace(&mut self.loads, game.loads);
        if has_jumped {
            let later = self.playing.iter_mut().filter(|it| !it.sound.is_looped && it.first_tick >= ticks);
            later.for_each(|playing| playing.stop(RESTORE_FADE));
        }

        let requests = game.lasting.expect_mut::<Inbox>().received.drain(..);
        if self.output.is_none() {
            drop(requests);
            // Nothing would ever end the loops.
            game.services.get_mut::<Soundtrack>().into_iter().for_each(|it| it.loops.clear());
            return;
        }
        for (tick, request) in requests {
            match request {
                Request::Play(_, sound, _) if self.skips_effects && !sound.is_looped => {}
                Request::Play(voice, sound, location) => self.start(tick, voice, sound, location),
                other => self.handle(other),
            }
        }

        while let Some((voice, _)) = self.recent.take_undone() {
            self.handle(Request::Stop(voice, RESTORE_FADE));
        }
        if !self.recent.is_catching_up() && mem::take(&mut self.is_off_track) {
            self.follow(game.services.get_or_default());
        }
    }

    /// Starts a sound that was asked for in `tick`, unless that tick started it when it was first run.
    fn start(&mut self, tick: u64, voice: VoiceId, sound: Sound, location: Option<SourceLocation>) {
        // A request from before the last tick is part of the snapshot that was taken after it.
        let is_same = |(_, one): &(VoiceId, Sound), (_, other): &(VoiceId, Sound)| one.is_same_as(other);
        let earlier =
            (tick == self.ticks).then(|| self.recent.add((voice, sound.clone()), is_same)).flatten();
        let Some((earlier, _)) = earlier else {
            return self.playing.push(Playing::new(voice, sound, location, tick));
        };

        if let Some(playing) = self.find(earlier) {
            playing.take_over(voice, location);
            self.indices.clear();
        }
    }

    /// Starts and stops loops and music, so that those of `soundtrack` are playing.
    fn follow(&mut self, soundtrack: &Soundtrack) {
        self.handle(Request::Music(soundtrack.music.clone(), RESTORE_FADE));

        let music = self.music.as_ref().map(|(voice, _)| *voice);
        for playing in self.playing.iter_mut().filter(|it| it.sound.is_looped && Some(it.id) != music) {
            if playing.is_ending() {
                // The loop may be started again under its id.
                playing.id = VoiceId::new();
            } else if !soundtrack.loops.contains_key(&playing.id) {
                playing.stop(RESTORE_FADE);
            }
        }
        self.indices.clear();

        for (&voice, Loop { sound, location, tuning }) in &soundtrack.loops {
            if self.find(voice).is_none() {
                self.handle(Request::Play(voice, sound.clone(), location.clone()));
            }
            self.find(voice).into_iter().for_each(|playing| playing.tuning = *tuning);
        }
    }

    fn remove_ended(&mut self) {
        let count = self.playing.len();
        self.playing.retain(|playing| !playing.has_ended());
        if self.playing.len() != count {
            self.indices.clear();
        }
    }

    /// Plays a tick of this many seconds, with voices for the loudest sounds. Of two that are equally loud, the newer
    /// wins.
    fn share_voices(&mut self, seconds: f32) {
        let Some(output) = &mut self.output else { return };

        let contender = |(index, playing): (usize, &Playing)| Some((playing.priority()?, index));
        self.contenders.clear();
        self.contenders.extend(self.playing.iter().enumerate().filter_map(contender));
        let losers = self.contenders.len().checked_sub(MOST_VOICES);
        let last_winner = losers.map(|losers| *self.contenders.select_nth_unstable(losers).1);

        for (index, playing) in self.playing.iter_mut().enumerate() {
            let has_won = contender((index, playing)).is_some_and(|own| Some(own) >= last_winner);
            playing.play(has_won.then(|| output.track()), seconds);
        }
        self.remove_ended();
    }

    fn handle(&mut self, request: Request) {
        match request {
            Request::Play(id, sound, location) => {
                self.playing.push(Playing::new(id, sound, location, self.ticks))
            }
            Request::Tune { voice, volume, pitch } => {
                if let Some(playing) = self.find(voice) {
                    playing.tuning = Mix { gain: volume, rate: pitch, ..Mix::PLAIN };
                }
            }
            Request::Stop(voice, seconds) => {
                if let Some(playing) = self.find(voice) {
                    playing.stop(seconds);
                }
            }
            Request::Music(Some(new), _)
                if self.music.as_ref().is_some_and(|(_, old)| old.is_same_as(&new)) => {}
            Request::Music(new, seconds) => {
                let new = new.map(|sound| (VoiceId::new(), sound.looped().with_fade_in(seconds)));
                let old = mem::replace(&mut self.music, new.clone());
                if let Some((voice, _)) = old {
                    self.handle(Request::Stop(voice, seconds));
                }
                if let Some((voice, sound)) = new {
                    self.handle(Request::Play(voice, sound, None));
                }
            }
        }
    }

    /// Returns the sound with this id, or `None` if it has ended.
    fn find(&mut self, voice: VoiceId) -> Option<&mut Playing> {
        for index in self.indices.len()..self.playing.len() {
            self.indices.insert(self.playing[index].id, index);
        }

        let index = *self.indices.get(&voice)?;
        Some(&mut self.playing[index])
    }
}
