//! The cars: how they drive and how they look.
//!
//! This folder may use `controls`, `pitch`, `referee`, `sounds`, `style` and `teams`.

mod driving;
pub(crate) mod look;

use fanlight::{d3::*, prelude::*};

pub use self::driving::Car;
pub(crate) use self::look::tag_layer;

/// Spawns the car for `seat` at its kickoff position.
pub(crate) fn spawn(scene: &mut Scene3d, seat: usize) -> Handle<Car> {
    let car = Car::spawn(scene, seat);
    look::add_visuals(scene, car, seat);
    car
}
