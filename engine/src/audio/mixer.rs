//! Carries out what scenes have asked for, and keeps each voice mixed for where the listeners are.

use std::sync::{Arc, Weak};

use crossbeam_channel::Receiver;
use fanlight_render::glam::Vec2;

use super::{
    Bus, BusSettings, Listener, Sound, VoiceId,
    bus::Buses,
    hearing::{Ear, hear},
    output::{OFFLINE_RATE, Output},
    requests::{Outbox, Request, Spot},
    voice::{Mix, Voice},
};
use crate::{Game, Place, Scene};

/// A loop whose node or scene has gone fades out over this many seconds.
const ORPHAN_FADE: f32 = 0.1;

pub(crate) struct Mixer {
    requests: Receiver<Request>,
    /// With none, requests are dropped.
    output: Option<Output>,
    /// Why there is no device, until that has been said.
    excuse: Option<String>,
    playing: Vec<Playing>,
    music: Option<(VoiceId, Sound)>,
}

struct Playing {
    id: VoiceId,
    sound: Sound,
    spot: Option<Spot>,
    /// What multiplies the sound's own volume and pitch.
    tuning: [f32; 2],
    /// The pitch of its buses when it was last mixed.
    bus_pitch: f32,
    /// `None` until it has first been mixed.
    voice: Option<Voice>,
    is_stopping: bool,
}

/// One of the top state's scenes, and who is listening to it.
struct Room<'a> {
    token: Weak<()>,
    scene: &'a Scene,
    ears: Vec<Ear>,
}

impl Mixer {
    /// A mixer with no output yet, for every scene that `game` has or will have.
    pub(crate) fn install(mut game: Game) -> (Self, Game) {
        let (sender, requests) = crossbeam_channel::unbounded();
        game.furnish_scenes(move |scene| {
            _ = scene.resources.insert(Outbox { sender: sender.clone(), token: Arc::new(()) })
        });
        (Self { requests, output: None, excuse: None, playing: Vec::new(), music: None }, game)
    }

    pub(crate) fn open_device(&mut self) {
        match Output::device() {
            Ok(output) => self.output = Some(output),
            Err(cause) => self.excuse = Some(cause),
        }
    }

    pub(crate) fn open_offline(&mut self) {
        self.output.get_or_insert_with(Output::offline);
    }

    pub(crate) fn render_tick(&mut self, tick_rate: u32, samples: &mut Vec<[f32; 2]>) {
        self.output.iter_mut().for_each(|output| output.render((OFFLINE_RATE / tick_rate) as usize, samples));
    }

    pub(crate) fn update(&mut self, game: &Game) {
        while let Ok(request) = self.requests.try_recv() {
            if self.output.is_some() {
                self.take(request);
            } else if let Some(cause) = self.excuse.take() {
                log::warn!("there is no sound device, so the game is silent ({cause})");
            }
        }
        let Some(output) = &mut self.output else { return };
        let buses = game.resources.get::<Buses>();
        let settings = |bus| buses.and_then(|buses| buses.0.get(&bus)).copied().unwrap_or_default();
        buses.iter().flat_map(|buses| &buses.0).for_each(|(&bus, &settings)| _ = output.track(bus, settings));

        let rooms = rooms(game);
        self.playing.retain_mut(|playing| {
            let bus = playing.sound.bus;
            let master = if bus == Bus::MASTER { BusSettings::default() } else { settings(Bus::MASTER) };
            let (bus_pitch, slide) =
                (settings(bus).pitch() * master.pitch(), settings(bus).pitch.1.max(master.pitch.1));
            let slide =
                if std::mem::replace(&mut playing.bus_pitch, bus_pitch) == bus_pitch { 0.0 } else { slide };
            let mix = playing.locate(&rooms);
            match (&mut playing.voice, mix) {
                (Some(voice), Some(mix)) => voice.set(mix, slide),
                (unstarted @ None, Some(mix)) if !playing.is_stopping => {
                    *unstarted = output
                        .track(bus, settings(bus))
                        .and_then(|track| Voice::start(track, &playing.sound, mix));
                }
                _ => {}
            }
            playing.voice.as_mut().is_some_and(|voice| !voice.has_ended(&playing.sound))
        });
    }

    fn take(&mut self, request: Request) {
        match request {
            Request::Play(id, sound, spot) => {
                self.playing.push(Playing {
                    id,
                    sound,
                    spot,
                    tuning: [1.0; 2],
                    bus_pitch: 1.0,
                    voice: None,
                    is_stopping: false,
                });
            }
            Request::Tune { voice, volume, pitch } => {
                self.find(voice).for_each(|it| it.tuning = [volume, pitch])
            }
            Request::Stop(voice, seconds) => self.find(voice).for_each(|it| it.stop(seconds)),
            Request::Music(Some(new), _)
                if self.music.as_ref().is_some_and(|(_, old)| old.is_same_as(&new)) => {}
            Request::Music(new, seconds) => {
                let new = new.map(|sound| (VoiceId::new(), sound.looped().with_fade_in(seconds)));
                let old = std::mem::replace(&mut self.music, new.clone());
                old.into_iter().for_each(|(voice, _)| self.take(Request::Stop(voice, seconds)));
                new.into_iter().for_each(|(voice, sound)| self.take(Request::Play(voice, sound, None)));
            }
        }
    }

    fn find(&mut self, voice: VoiceId) -> impl Iterator<Item = &mut Playing> {
        self.playing.iter_mut().filter(move |playing| playing.id == voice)
    }
}

impl Drop for Mixer {
    fn drop(&mut self) {
        if let Some(output) = self.output.as_mut().filter(|_| !self.playing.is_empty()) {
            self.playing
                .iter_mut()
                .filter_map(|playing| playing.voice.as_mut())
                .for_each(|voice| voice.stop(0.0));
            output.wind_down();
        }
    }
}

impl Playing {
    /// How it should sound now, or `None` to leave it as it is.
    fn locate(&mut self, rooms: &[Room]) -> Option<Mix> {
        let (gain, rate) =
            (self.sound.volume * self.tuning[0], self.sound.pitch * self.tuning[1] * self.bus_pitch);
        let mut mix = Mix { gain, pan: 0.0, rate, is_paused: false };
        let Some(spot) = &mut self.spot else { return (!self.is_stopping).then_some(mix) };
        let room = rooms.iter().find(|room| room.token.ptr_eq(&spot.scene));
        let node = room.zip(spot.node).map(|(room, node)| room.scene.node(node));
        if let Some(Some(node)) = node {
            (spot.position, mix.is_paused) = (node.world_position(), !node.is_effectively_active());
        }
        let (gain, pan) = hear(room.map_or(&[], |room| &room.ears), spot.position, self.sound.range);
        let is_unloaded = spot.scene.strong_count() == 0;
        if (is_unloaded || matches!(node, Some(None)))
            && (self.sound.is_looped || self.voice.as_ref().is_some_and(Voice::is_paused))
        {
            self.stop(ORPHAN_FADE);
        }
        let mix = Mix { gain: mix.gain * gain, pan, is_paused: mix.is_paused || room.is_none(), ..mix };
        (!is_unloaded && !self.is_stopping).then_some(mix)
    }

    fn stop(&mut self, seconds: f32) {
        if !std::mem::replace(&mut self.is_stopping, true) {
            // One that is paused would be heard again as it faded.
            self.voice.iter_mut().for_each(|voice| voice.stop(if voice.is_paused() { 0.0 } else { seconds }));
        }
    }
}

fn rooms<'a>(game: &'a Game) -> Vec<Room<'a>> {
    let room = |scene: &'a Scene| {
        let shows_it = |name: &str| game.scene_named(name).is_some_and(|shown| std::ptr::eq(shown, scene));
        let panes = game
            .views
            .iter()
            .filter(|view| view.listens && view.place == Place::Pane && shows_it(&view.scene));
        let panes = panes.filter_map(|view| {
            Some(Ear { position: view.subject(1.0)?.0, right: Vec2::from_angle(view.camera.rotation) })
        });
        let nodes = scene
            .iter::<Listener>()
            .filter_map(|(listener, _)| scene.node(listener))
            .filter(|node| node.is_effectively_active());
        let ears =
            panes.chain(nodes.map(|node| Ear { position: node.world_position(), right: Vec2::X })).collect();
        Some(Room { token: Arc::downgrade(&scene.resources.get::<Outbox>()?.token), scene, ears })
    };
    game.scenes().filter_map(room).collect()
}
