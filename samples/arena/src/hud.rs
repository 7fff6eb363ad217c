//! What is drawn over each pane. It reads the scene and keeps nothing.

use fanlight::prelude::*;

use crate::{
    controls::KEYS,
    fighter::{self, Fighter},
    level::{WORLD, Wall},
    medkit::Medkit,
    rules::{KNOCKOUTS_TO_WIN, Match},
    style,
};

/// The HUD is laid out for a pane this large, and scaled to the real one.
const DESIGN_SIZE: Vec2 = vec2(640.0, 360.0);
const MARGIN: f32 = 10.0;
const MAP_SIZE: Vec2 = vec2(108.0, 72.0);

pub(crate) fn draw(scene: &Scene, fighter: Handle<Fighter>, list: &mut DrawList) {
    let Some(fighter) = scene.get(fighter) else { return };
    let pixels = list.view().size.as_vec2();
    frame(list, pixels, fighter.color());
    let scale = (pixels / DESIGN_SIZE).min_element().min(pixels.y / 480.0 + 0.25);
    list.scale(Vec2::splat(scale));
    let size = pixels / scale;

    status(list, fighter);
    scores(list, scene, vec2(size.x - MARGIN, MARGIN));
    map(list, scene, fighter, Rect::from_min_size(size - MARGIN - MAP_SIZE, MAP_SIZE));
    if let Match::Won { seat, .. } = *scene.resource() {
        let (name, color) = style::SEATS[seat];
        banner(list, size * vec2(0.5, 0.3), &format!("{name} wins!"), 36.0, color);
    } else if !fighter.is_standing() {
        banner(
            list,
            size / 2.0,
            &format!("Knocked out. Back in {}", fighter.out_for.ceil()),
            20.0,
            style::TEXT,
        );
    } else if fighter.is_person && (fighter.shots == 0 || fighter.walked < 1.0) {
        banner(list, size * vec2(0.5, 0.72), KEYS[fighter.seat].hint, 14.0, style::TEXT);
    }
}

/// A dark gap between panes, and a line in the player's color inside it.
fn frame(list: &mut DrawList, size: Vec2, color: Color) {
    let pane = Rect::from_min_size(Vec2::ZERO, size);
    list.rect(pane, Paint::outline(2.0, style::VOID));
    list.rect(pane.inflated(-2.0), Paint::outline(1.0, color.faded(0.7)));
}

fn status(list: &mut DrawList, fighter: &Fighter) {
    list.rounded_rect(Rect::new(MARGIN, MARGIN, 150.0, 46.0), 8.0, style::PANEL);
    list.text(fighter.name(), vec2(MARGIN + 10.0, MARGIN + 6.0), 16.0, fighter.color());
    if !fighter.is_person {
        let label = TextStyle::new(11.0, style::TEXT.faded(0.6)).with_anchor(Vec2::X);
        list.text_with("BOT", vec2(MARGIN + 140.0, MARGIN + 10.0), &label);
    }
    style::bar(list, Rect::new(MARGIN + 10.0, MARGIN + 30.0, 130.0, 8.0), fighter.health(), style::HEALTH);
}

/// A row of pips for each fighter, hanging from `top_right`.
fn scores(list: &mut DrawList, scene: &Scene, top_right: Vec2) {
    const PITCH: f32 = 12.0;
    let size = vec2(KNOCKOUTS_TO_WIN as f32, scene.iter::<Fighter>().count() as f32) * PITCH + 10.0;
    let panel = Rect::from_min_size(top_right - vec2(size.x, 0.0), size);
    list.rounded_rect(panel, 8.0, style::PANEL);
    for (_, fighter) in scene.iter::<Fighter>() {
        for pip in 0..KNOCKOUTS_TO_WIN {
            let color = fighter.color();
            let paint =
                if pip < fighter.knockouts { color.into() } else { Paint::outline(1.0, color.faded(0.55)) };
            list.circle(panel.min + 11.0 + vec2(pip as f32, fighter.seat as f32) * PITCH, 4.0, paint);
        }
    }
}

fn map(list: &mut DrawList, scene: &Scene, owner: &Fighter, area: Rect) {
    let to_map = |point: Vec2| area.min + (point - WORLD.min) / WORLD.size() * area.size();
    list.rounded_rect(area.inflated(3.0), 6.0, style::PANEL);
    for (_, Wall(wall)) in scene.iter::<Wall>() {
        list.rect(Rect::from_corners(to_map(wall.min), to_map(wall.max)), style::WALL);
    }
    for node in
        scene.iter::<Medkit>().filter(|(_, kit)| kit.is_stocked()).filter_map(|(kit, _)| scene.node(kit))
    {
        list.circle(to_map(node.position()), 1.5, style::HEALTH);
    }
    for (_, fighter, position) in fighter::standing(scene) {
        if fighter.seat == owner.seat {
            list.circle(to_map(position), 5.0, Paint::outline(1.0, style::TEXT));
        }
        list.circle(to_map(position), 3.0, fighter.color());
    }
}

fn banner(list: &mut DrawList, center: Vec2, text: &str, size: f32, color: Color) {
    let style = TextStyle::new(size, color).centered();
    let panel = list.measure_text(text, &style).translated(center).inflated(size / 2.0);
    list.rounded_rect(panel, size / 2.0, style::PANEL);
    list.text_with(text, center, &style);
}
