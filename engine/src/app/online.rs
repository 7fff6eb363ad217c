//! The driver's part in online play: meeting the other machines, and replacing the game with the match.

use std::{cell::RefCell, mem, rc::Rc, thread, time::Duration};

use super::{
    driver::Driver,
    input_source::{InputSource, rumbles_for},
    online_options::OnlineOptions,
    options::Options,
    space_runtime::SpaceRuntime,
};
use crate::{
    base::error::{Error, GameResult},
    game::{CAN_GO_ONLINE, GameIn, WindowSettings},
    input::{
        players::Players,
        replay::{OnlineHeader, ReplayHeader, recorded::RecordedValues},
    },
    online::{
        Build, Gathering, Link, Match, MatchPlan, Meeting, MeetingBoard, OnlineScreen, PoorLink, Terms,
        Transport,
    },
    platform::{IS_BROWSER, journal::Journal},
};

/// The size limit of the recorded values that a host sends, as JSON.
const MOST_VALUE_BYTES: usize = 30_000;

/// A game's setup function, which is run again for a match.
pub(super) type SharedSetup<S> = Rc<RefCell<dyn FnMut(&mut GameIn<S>) -> GameResult>>;

/// What a game brings in order to go online.
pub(super) struct OnlineParts<S: SpaceRuntime> {
    pub(super) transport: Box<dyn Transport>,
    pub(super) setup: SharedSetup<S>,
}

/// The state of a game that can go online, until its match starts.
pub(super) struct Prelude<S: SpaceRuntime> {
    options: Options,
    setup: SharedSetup<S>,
    link: Link,
    meeting: Meeting,
    /// Whether the meeting that a flag has asked for is still on. The game that waits for it has not been played.
    is_from_flags: bool,
    /// Whether the screen for that meeting has yet to be shown.
    needs_screen: bool,
    /// Whether the log has yet to give the address and the code.
    needs_invitation: bool,
}

impl<S: SpaceRuntime> OnlineParts<S> {
    pub(super) fn new(
        transport: impl Transport,
        setup: impl FnMut(&mut GameIn<S>) -> GameResult + 'static,
    ) -> Self {
        Self { transport: Box::new(transport), setup: Rc::new(RefCell::new(setup)) }
    }
}

impl<S: SpaceRuntime> Driver<S> {
    /// Lets the game go online, if it has brought the `parts` for that. Call this before its setup.
    pub(super) fn allow_online(
        &mut self,
        options: &Options,
        parts: Option<OnlineParts<S>>,
    ) -> Result<(), Error> {
        let request = options.online.request();
        let can_meet = !IS_BROWSER && options.replay.is_none() && options.check_rollback.is_none();
        let Some(OnlineParts { mut transport, setup }) = parts.filter(|_| can_meet) else {
            return request.map_or(Ok(()), |_| Err(Error::Online("this game has no online play".into())));
        };

        let OnlineOptions { net_delay, net_loss, .. } = options.online;
        if net_delay > 0 || net_loss > 0 {
            transport = Box::new(PoorLink::new(transport, net_delay, net_loss));
        }
        let is_from_flags = request.is_some();
        if is_from_flags {
            self.input_source.planned_recording = None;
        }

        self.game.recorded(CAN_GO_ONLINE, true).map_err(Error::Game)?;
        self.game.lasting.get_or_default::<MeetingBoard>().request = request;
        self.prelude = Some(Box::new(Prelude {
            options: options.clone(),
            setup,
            link: Link::new(transport),
            meeting: Meeting::default(),
            is_from_flags,
            needs_screen: is_from_flags && !options.headless,
            needs_invitation: is_from_flags,
        }));
        Ok(())
    }

    /// Whether the run is waiting for the match that a flag has asked for.
    pub(super) fn awaits_match(&self) -> bool {
        self.prelude.as_ref().is_some_and(|prelude| prelude.is_from_flags)
    }

    /// Waits a moment if the run depends on other machines, so that a run with no pacing neither spins nor floods them.
    pub(super) fn yield_to_network(&self) {
        if self.awaits_match()
            || self.online_match.as_ref().is_some_and(|online_match| !online_match.is_alone())
        {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Does the online work of one tick. Returns whether that has taken the place of an ordinary tick.
    pub(super) fn tick_online(&mut self) -> Result<bool, Error> {
        self.meet()?;
        if self.online_match.is_some() {
            self.step_match()?;
            return Ok(true);
        }
        Ok(self.prelude.as_ref().is_some_and(|prelude| prelude.is_from_flags && prelude.options.headless))
    }

    /// Leaves any meeting or match. A match then ends on a tick that every machine has.
    pub(super) fn leave_match(&mut self) {
        if let Some(prelude) = &mut self.prelude {
            prelude.meeting.end(&mut prelude.link, self.game.lasting.get_or_default());
        }
        if let Some(online_match) = &mut self.online_match {
            online_match.leave(&mut self.game);
            self.stats.ticks = self.game.ticks();
        }
    }

    fn meet(&mut self) -> Result<(), Error> {
        let Self { game, prelude: Some(prelude), .. } = self else { return Ok(()) };
        let board = game.lasting.get_or_default::<MeetingBoard>();
        let title = &game.origins.title;
        let gathering =
            prelude.meeting.poll(&mut prelude.link, board, title, || Build::of(title, &game.assets));

        if prelude.is_from_flags {
            if let Some(failure) = board.describe_failure(game.players.translator()) {
                return Err(Error::Online(failure));
            }
            if let Some((address, code)) =
                board.invitation().filter(|_| mem::take(&mut prelude.needs_invitation))
            {
                println!("Hosting at {address}, with the code {code}");
            }
            prelude.is_from_flags = gathering.is_some() || !board.is_idle();
        }
        // A change of state would be ignored during a fade out.
        if !game.is_fading_out() && mem::take(&mut prelude.needs_screen) {
            game.push_state(OnlineScreen::new());
        }

        let Some((gathering, prelude)) = gathering.and_then(|it| Some((it, self.prelude.take()?))) else {
            return Ok(());
        };
        self.start_match(*prelude, gathering)
    }

    /// Ends the present game, and sets up a new one as the match.
    fn start_match(&mut self, prelude: Prelude<S>, mut gathering: Gathering) -> Result<(), Error> {
        let Prelude { mut options, setup, link, is_from_flags, .. } = prelude;
        if !is_from_flags {
            self.shut_down()?;
        }

        let title = self.game.origins.title.clone();
        let record = options.record.take();
        let terms = gathering.terms.take();
        let seed = terms.as_ref().map_or(self.game.seed(), |terms| terms.seed);
        let (mut input_source, mut game) = InputSource::open(&title, &options, seed)?;
        input_source.bindings = None;

        // The game has the default bindings, so that it is the same on every machine.
        let mut couch = Players::new();
        couch.overrides = mem::take(&mut game.players.overrides);
        couch.key_names = self.game.players.key_names.clone();
        let online = OnlineHeader { machines: gathering.machines(), local: gathering.local };
        game.players.go_online(online.machines, online.local);
        if let Some(terms) = &terms {
            game.origins.values =
                serde_json::from_str(&terms.values).map_err(|cause| Error::Online(cause.to_string()))?;
        }
        game.prefer_present_language(self.game.translator().language());

        let mut next = Self::new(&title, &options, input_source, game);
        next.game.origins.journal = Some(Journal::default());
        next.game.origins.is_repeatable = true;
        next.game.origins.takes_pictures = false;
        next.game.assets.set_hot_reload(false);
        setup.borrow_mut()(&mut next.game).map_err(Error::Game)?;
        next.game.catch_up();
        next.input_source.start_recording(&mut next.game)?;

        let values = next.game.origins.values.clone();
        let plan = MatchPlan {
            terms: terms.map_or_else(|| host_terms(seed, &values), Ok)?,
            couch,
            header: ReplayHeader {
                game: title,
                seed,
                values,
                online: Some(online),
                ..ReplayHeader::default()
            },
            record,
            input_delay: options.online.input_delay,
            last_tick: options.ticks,
        };
        next.online_match = Some(Box::new(Match::start(&mut next.game, link, gathering, plan)?));
        self.hand_over(next);
        Ok(())
    }

    /// Replaces this driver with `next`, which takes over the devices and the windows.
    fn hand_over(&mut self, mut next: Self) {
        next.input_source.devices = mem::take(&mut self.input_source.devices);
        next.windows = mem::take(&mut self.windows);
        next.game.window = WindowSettings { cursor: next.game.window.cursor, ..self.game.window.clone() };
        #[cfg(feature = "audio")]
        next.mixer.take_output(&mut self.mixer);
        *self = next;
    }

    fn step_match(&mut self) -> Result<(), Error> {
        self.catch_up();
        fanlight_render::internal::age_text_caches();
        let Self { game, online_match: Some(online_match), input_source, stats, workers, .. } = self else {
            return Ok(());
        };
        if online_match.has_ended() {
            return Ok(());
        }

        let mut rumbles = Vec::new();
        let mut devices = mem::take(&mut input_source.devices);
        let result = online_match.step(game, &mut devices, &self.windows, &mut |game| {
            stats.count_tick(game.tick(workers, |game| game.players.read_pilots()), game);
            rumbles.extend(input_source.take_new_rumbles(game));
            #[cfg(feature = "audio")]
            match game.origins.is_rerun {
                true => self.mixer.take_requests(game),
                false => self.mixer.update(game),
            }
        });
        input_source.devices = devices;
        input_source.rumbles.extend(rumbles_for(rumbles, |seat| online_match.pad_of(&game.players, seat)));

        stats.ticks = game.ticks();
        stats.online = Some(online_match.stats());
        #[cfg(feature = "audio")]
        {
            stats.sounds = self.mixer.sounds();
        }
        result?;
        self.start_saves(None);

        if self.has_ended() {
            self.leave_match();
        }
        self.game.check()?;
        self.run_audit()
    }
}

/// Returns the terms that a host sends. Each user keeps their own volumes.
fn host_terms(seed: u64, values: &RecordedValues) -> Result<Terms, Error> {
    let values = serde_json::to_string(&values.without("fanlight volumes")).expect("the values are JSON");
    if values.len() > MOST_VALUE_BYTES {
        return Err(Error::Online(format!(
            "the game's recorded values take more than {MOST_VALUE_BYTES} bytes"
        )));
    }
    Ok(Terms { seed, values })
}
