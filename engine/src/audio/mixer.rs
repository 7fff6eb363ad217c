//! Carries out what scenes have asked for, and keeps each voice mixed for where the listeners are.

use std::{collections::BTreeMap, mem, sync::Arc};

use crossbeam_channel::Receiver;

use super::{
    bus::{Bus, BusState, Buses},
    hearing::rooms,
    output::{MOST_VOICES, Output},
    playing::{Playing, Priority},
    requests::{Outbox, Request, VoiceId},
    sound::Sound,
    voice::Mix,
};
use crate::{game::GameIn, spatial::space::Space};

pub(crate) struct Mixer {
    requests: Receiver<Request>,
    /// Before the output, so that voices are stopped while that can still hear of it.
    playing: Vec<Playing>,
    /// With none, requests are dropped.
    output: Option<Output>,
    buses: BTreeMap<Bus, BusState>,
    music: Option<(VoiceId, Sound)>,
    /// Each sound that wants a voice, with its place in `playing`. It is kept for its allocation.
    contenders: Vec<(Priority, usize)>,
}

impl Mixer {
    /// A mixer with no output yet, for every scene that `game` has or will have.
    pub(crate) fn install<S: Space>(game: &mut GameIn<S>) -> Self {
        let (sender, requests) = crossbeam_channel::unbounded();
        game.furnish_scenes(move |scene| {
            scene.services.insert(Outbox { sender: sender.clone(), token: Arc::new(()) });
        });
        super::loudness::keep(game);
        let (playing, buses) = Default::default();
        Self { requests, playing, output: None, buses, music: None, contenders: Vec::new() }
    }

    pub(crate) fn open_device(&mut self) {
        self.output = Some(Output::with_device());
    }

    pub(crate) fn open_offline(&mut self) {
        self.output.get_or_insert_with(Output::offline);
    }

    pub(crate) fn sounds(&self) -> usize {
        self.playing.len()
    }

    pub(crate) fn render_tick(&mut self, tick_rate: u32, samples: &mut Vec<[f32; 2]>) {
        self.output.iter_mut().for_each(|output| output.render((tick_rate as f32).recip(), samples));
    }

    pub(crate) fn update<S: Space>(&mut self, game: &GameIn<S>) {
        while let Ok(request) = self.requests.try_recv() {
            if self.output.is_some() {
                self.take(request);
            }
        }
        let seconds = game.tick_seconds();
        self.output.iter_mut().for_each(|output| output.stand_in(seconds, !self.playing.is_empty()));
        for (&bus, settings) in game.services.get::<Buses>().iter().flat_map(|buses| &buses.0) {
            self.buses.entry(bus).or_default().follow(settings, seconds);
        }
        if self.playing.is_empty() {
            return;
        }

        let rooms = rooms(game);
        let mix_of = |bus| {
            let users = Mix { gain: game.loudness(bus).powi(2), ..Mix::PLAIN };
            self.buses.get(&bus).map_or(Mix::PLAIN, BusState::mix).and(users)
        };
        self.playing.retain_mut(|playing| {
            let own = if playing.sound.bus == Bus::MASTER { Mix::PLAIN } else { mix_of(playing.sound.bus) };
            playing.update(&rooms, own.and(mix_of(Bus::MASTER)), seconds);
            !playing.has_ended()
        });
        self.share_voices(seconds);
    }

    /// Plays a tick of this many seconds, with voices for the loudest sounds. Of two that are as loud, the newer wins.
    fn share_voices(&mut self, seconds: f32) {
        let Some(output) = &mut self.output else { return };
        let contender = |(place, playing): (usize, &Playing)| Some((playing.priority()?, place));
        self.contenders.clear();
        self.contenders.extend(self.playing.iter().enumerate().filter_map(contender));
        let losers = self.contenders.len().checked_sub(MOST_VOICES);
        let last_winner = losers.map(|losers| *self.contenders.select_nth_unstable(losers).1);

        for (place, playing) in self.playing.iter_mut().enumerate() {
            let has_won = contender((place, playing)).is_some_and(|own| Some(own) >= last_winner);
            playing.play(has_won.then(|| output.track()), seconds);
        }
        self.playing.retain(|playing| !playing.has_ended());
    }

    fn take(&mut self, request: Request) {
        match request {
            Request::Play(id, sound, spot) => self.playing.push(Playing::new(id, sound, spot)),
            Request::Tune { voice, volume, pitch } => {
                self.find(voice).for_each(|it| it.tuning = Mix { gain: volume, rate: pitch, ..Mix::PLAIN })
            }
            Request::Stop(voice, seconds) => self.find(voice).for_each(|it| it.stop(seconds)),
            Request::Music(Some(new), _)
                if self.music.as_ref().is_some_and(|(_, old)| old.is_same_as(&new)) => {}
            Request::Music(new, seconds) => {
                let new = new.map(|sound| (VoiceId::new(), sound.looped().with_fade_in(seconds)));
                let old = mem::replace(&mut self.music, new.clone());
                old.into_iter().for_each(|(voice, _)| self.take(Request::Stop(voice, seconds)));
                new.into_iter().for_each(|(voice, sound)| self.take(Request::Play(voice, sound, None)));
            }
        }
    }

    fn find(&mut self, voice: VoiceId) -> impl Iterator<Item = &mut Playing> {
        self.playing.iter_mut().filter(move |playing| playing.id == voice)
    }
}
