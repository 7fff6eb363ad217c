//! The views: a dynamic split of cameras that all face north, any of which can change to first person.
//!
//! This folder may use any module but `screens`.

pub(crate) mod hud;

use fanlight::{Cursor, Device, d3::*, prelude::*};

use crate::{combat::WALLS, hero::Hero, style};

pub(crate) const LENS: Lens = Lens::perspective(0.9).with_range(0.15, 200.0);
/// The ground that the window shows around players who share a picture, in meters.
const SPAN: Vec2 = vec2(27.0, 16.0);

fn third_person() -> Rig3d {
    Rig3d::orbit(13.0, 0.68).with_offset(Vec3::Y).with_smoothing(0.12, 0.0).with_fading(WALLS)
}

/// Sets the layout, and adds the overlay that all players share.
pub(crate) fn arrange(game: &mut Game3d) {
    game.layout = Layout::dynamic(SPAN).with_dividers(3.0, style::NIGHT);
    game.views.push(View3d::overlay(hud::draw_siege));
    game.add_step(Phase::Step, aim_cameras);
}

/// Adds the view that follows `hero`.
pub(crate) fn welcome(game: &mut Game3d, hero: Handle<Hero>, seat: usize) {
    let view = View3d::new(Camera3d::default().with_lens(LENS)).following(hero).with_rig(third_person());
    game.views.push(view.with_player(seat).with_hud(hud::draw_hero));
}

/// Gives each view the rig that its hero has chosen. A hero who is down is seen from outside.
pub(crate) fn aim_cameras(game: &mut Game3d) {
    game.window.cursor = Cursor::default();
    for (_, hero) in game.scene.iter::<Hero>() {
        let Some(view) = game.views.iter_mut().find(|view| view.player == Some(hero.seat)) else { continue };
        let is_first_person = hero.is_first_person && hero.down_for <= 0.0;
        if view.rig.hides_subject != is_first_person {
            view.rig = if is_first_person { Rig3d::first_person(1.65) } else { third_person() };
            view.cut();
        }

        if is_first_person {
            view.rig.yaw = hero.look.x;
            view.rig.pitch = hero.look.y;
            if game.players.get(hero.seat).device() == Some(Device::KeyboardAndMouse) {
                game.window.cursor = Cursor::Captured;
            }
        }
    }
}
