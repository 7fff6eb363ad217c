//! The HUDs. They read the scene and keep no state.

use fanlight::{d3::*, prelude::*};

use crate::{
    controls::{FIRE, GRENADE, VIEW},
    fort::Beacon,
    hero::Hero,
    raider::Raider,
    siege::{LULL, Siege, Stage},
    style::{self, draw_bar, lettering},
};

/// Scales a HUD that is laid out for a pane 360 pixels high, and returns the pane's size in those units.
fn fit(list: &mut DrawList) -> Vec2 {
    let scale = (list.view().size.min_element() as f32 / 360.0).powf(0.7);
    list.scale(Vec2::splat(scale));
    list.view().size.as_vec2() / scale
}

/// Draws the prompts over one hero's pane, and in first person the hero's gauges and a sight.
pub(crate) fn draw_hero(scene: &Scene3d, list: &mut DrawList) {
    let seat = list.view().player;
    let Some((_, hero)) = scene.iter::<Hero>().find(|(_, it)| Some(it.seat) == seat) else { return };
    let size = fit(list);
    let bottom = vec2(size.x / 2.0, size.y - 12.0);
    let player = scene.player(hero.seat);
    let Siege { wave, stage, .. } = *scene.resource();
    if hero.down_for > 0.0 {
        let text = format!("Up in {}", hero.down_for.ceil());
        list.text_with(&text, bottom - Vec2::Y * 32.0, &lettering(16.0, style::DANGER));
    } else if (wave, stage) == (1, Stage::Lull) && !player.is_bot() {
        let [fire, grenade, view] = [FIRE, GRENADE, VIEW].map(|button| player.prompt(button));
        let text = format!("Fire {fire}   Grenade {grenade}\nFirst person {view}");
        list.text_with(&text, bottom - Vec2::Y * 32.0, &lettering(12.0, Color::WHITE));
    }

    if hero.is_first_person && hero.down_for <= 0.0 {
        list.circle(size / 2.0, 4.0, Paint::outline(1.5, Color::WHITE));
        list.translate(bottom);
        hero.draw_gauges(list);
    }
}

/// Draws the beacon's health, the wave, and a map of where the raiders are, over the whole window.
pub(crate) fn draw_siege(scene: &Scene3d, list: &mut DrawList) {
    let siege = scene.resource::<Siege>();
    let size = fit(list);
    let top = vec2(95.0, 14.0);
    let left = siege.coming as usize + scene.iter::<Raider>().count();
    draw_bar(list, top, vec2(170.0, 8.0), Beacon::find(scene).map_or(0.0, |(_, health)| health), style::GLOW);

    let status = format!("Wave {} of {}", siege.wave, siege.waves);
    let (status, banner) = match siege.stage {
        Stage::Lull => (status, format!("Raiders in {}", (LULL - siege.seconds).ceil())),
        _ => (format!("{status}   Raiders {left}"), String::new()),
    };
    list.text_with(&status, top + Vec2::Y * 16.0, &lettering(13.0, Color::WHITE));
    list.text_with(&banner, vec2(size.x / 2.0, 64.0), &lettering(28.0, style::GLOW));

    list.translate(vec2(size.x - 46.0, 46.0));
    list.circle(Vec2::ZERO, 39.0, style::NIGHT.faded(0.6));
    list.rect(Rect::from_center_size(Vec2::ZERO, Vec2::splat(20.0)), Paint::outline(1.0, style::GLOW));
    let raiders = scene.iter::<Raider>().map(|(handle, _)| (scene.node(handle), style::DANGER));
    let heroes = scene.iter::<Hero>().map(|(handle, hero)| (scene.node(handle), style::COLORS[hero.seat]));
    for (position, color) in raiders.chain(heroes).filter_map(|(node, color)| Some((node?.position(), color)))
    {
        list.circle(vec2(position.x, position.z).clamp_length_max(37.0), 1.8, color);
    }
}
