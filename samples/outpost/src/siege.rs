//! The rules of a battle: the waves of raiders, and how it ends.

use fanlight::d3::*;
use serde::{Deserialize, Serialize};

use crate::{
    fort::Beacon,
    land::{self, VALLEY},
    raider::{Felled, Raider},
    sounds::Cue,
    style::SEATS,
};

/// The seconds of quiet before each wave.
pub(crate) const LULL: f32 = 4.0;
/// The number of raiders that arrive together.
const BAND: u32 = 4;

/// The stage that a battle has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The next wave has yet to come.
    Lull,
    /// A wave is attacking.
    Assault,
    /// The last wave has been beaten.
    Won,
    /// The beacon is out.
    Lost,
}

/// The state of a battle. It is a resource of the battle's scene.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Siege {
    /// The stage that the battle has reached.
    pub stage: Stage,
    /// Seconds since the stage began.
    pub seconds: f32,
    /// The number of the present wave or, in a lull, of the next one. The first is 1.
    pub wave: u32,
    /// The number of the last wave.
    pub waves: u32,
    /// The number of raiders that each seat has felled.
    pub felled: [u32; SEATS],
    /// The number of the wave's raiders that have yet to arrive.
    pub(crate) coming: u32,
    /// The value of `seconds` at which the next band arrives.
    next_band: f32,
}

impl Siege {
    pub(crate) fn new(waves: u32) -> Self {
        Self {
            stage: Stage::Lull,
            seconds: 0.0,
            wave: 1,
            waves,
            felled: [0; SEATS],
            coming: 0,
            next_band: 0.0,
        }
    }

    /// Advances the scene's siege by one tick.
    pub(crate) fn step(scene: &mut Scene3d) {
        let mut siege = *scene.resource::<Self>();
        siege.seconds += scene.dt();
        for seat in scene.events::<Felled>().iter().filter_map(|felled| felled.0) {
            siege.felled[seat] += 1;
        }

        let stage = siege.advance(scene);
        if stage != siege.stage {
            siege.stage = stage;
            siege.seconds = 0.0;
        }
        *scene.resource_mut() = siege;
    }

    /// Sends in any raiders that are due, and returns the stage that the battle is now in.
    fn advance(&mut self, scene: &mut Scene3d) -> Stage {
        let heroes = scene.players().iter().count() as u32;
        let is_beaten = self.coming == 0 && scene.iter::<Raider>().next().is_none();
        match self.stage {
            Stage::Assault if Beacon::find(scene).is_none_or(|(_, health)| health == 0.0) => {
                return Stage::Lost;
            }
            Stage::Assault if is_beaten && self.wave == self.waves => return Stage::Won,
            Stage::Assault if is_beaten => {
                self.wave += 1;
                return Stage::Lull;
            }
            Stage::Assault if self.coming > 0 && self.seconds >= self.next_band => {
                self.next_band += 14.0 / (heroes + self.wave) as f32 + 4.0 / heroes.max(1) as f32;
                self.send_band(scene);
            }
            Stage::Lull if self.seconds >= LULL => {
                self.coming = (1 + self.wave) * (2 + 2 * heroes);
                self.next_band = 0.0;
                Cue::Horn.play(scene);
                return Stage::Assault;
            }
            _ => {}
        }
        self.stage
    }

    /// Spawns a few raiders at the foot of the mountains.
    fn send_band(&mut self, scene: &mut Scene3d) {
        let camp = scene.rng().direction() * (VALLEY - 3.0);
        for number in 0..BAND.min(self.coming) {
            let spot = camp + scene.rng().direction() * 1.5;
            let is_brute = number == 0 && scene.rng().chance(0.2 * (self.wave - 1) as f32);
            Raider::spawn(scene, land::on_ground(scene, vec3(spot.x, 0.0, spot.y)), is_brute);
            self.coming -= 1;
        }
    }
}
