//! The inspector, worked with the mouse and the keys.

use fanlight::{InputEvent, render::Primitive, testing::Golden};

use super::*;
use crate::{
    couch::{Hands, assert_shows},
    games::shows,
    support::golden_path,
};

const PANEL: f32 = 1280.0 - 376.0;

/// Two tanks, each with a pane, and the inspector open.
fn open(mut studio: Studio) -> (Studio, [NodeId; 2]) {
    let tanks = [0.0, 900.0].map(|x| {
        let tank = studio.instantiate("tank.ron");
        studio.set(tank, "position", vec2(x, 0.0));
        tank
    });
    studio.test.game_mut().views =
        [0.0, 920.0].map(|x| View::new(Camera::at(vec2(x, 0.0)).with_zoom(8.0))).into();
    [Key::F3, Key::F4].into_iter().for_each(|key| studio.test.tap(key));
    (studio, tanks)
}

/// The height of the first row of the panel that holds `text`, below its buttons.
#[track_caller]
fn row(studio: &mut Studio, text: &str) -> f32 {
    let views = studio.test.draw().unwrap();
    let mut rows = BTreeMap::<u32, String>::new();
    for command in views.last().unwrap().commands().filter(|command| command.bounds().min.x >= PANEL) {
        if let Primitive::Glyph(glyph) = &command.primitive {
            rows.entry((command.bounds().center().y / 17.0) as u32).or_default().push(glyph.character());
        }
    }
    let found = rows.iter().skip(1).find(|(_, row)| row.contains(text));
    found.unwrap_or_else(|| panic!("{text} is not in {rows:#?}")).0.to_owned() as f32 * 17.0 + 8.0
}

#[track_caller]
fn click(studio: &mut Studio, text: &str, column: f32) {
    let y = row(studio, text);
    studio.test.click(vec2(PANEL + column * 7.83 + 3.0, y));
}

fn enter(studio: &mut Studio, text: &str) {
    studio.test.act([InputEvent::Key(Key::W, true), InputEvent::Text(text.into())]);
    assert!(!studio.scene().keyboard().is_down(Key::W));
    studio.test.release(Key::W);
    studio.test.tap(Key::Enter);
}

#[test]
fn it_picks_in_any_pane_and_edits_marks_and_reverts() {
    let folder = folder();
    let (mut studio, [first, second]) = open(Studio::new(&folder));
    // The barrel is on top, and the hull is next.
    studio.test.click(vec2(800.0, 360.0));
    assert_shows(&mut studio.test, "tank/turret/barrel");
    studio.test.click(vec2(800.0, 360.0));
    assert!(
        !shows(&mut studio.test, "tank/turret/barrel") && !studio.scene().mouse().is_down(MouseButton::Left)
    );

    click(&mut studio, "tint", 25.0);
    enter(&mut studio, "purple");
    assert_shows(&mut studio.test, "expected a color");
    enter(&mut studio, "#ff8000");
    click(&mut studio, "flip_x", 25.0);
    click(&mut studio, "motto", 25.0);
    enter(&mut studio, "(1, 2)");
    assert_eq!(
        [first, second].map(|it| studio.get::<Color>(it, "Sprite.tint")),
        [Color::WHITE, Color::hex(0xff8000)]
    );
    assert_eq!(
        (studio.get(second, "Sprite.flip_x"), studio.get(second, "Turret.motto")),
        (true, "(1, 2)".to_owned())
    );

    // The times beside it differ from run to run.
    let panel = studio.test.screenshot().unwrap().cropped(PixelRect::new(904, 0, 376, 720)).unwrap();
    Golden::new(golden_path("inspector.png")).assert(&panel);

    click(&mut studio, "●tint", 0.0);
    assert_eq!(
        (studio.get(second, "Sprite.tint"), studio.scene().is_overridden(second, "Sprite.tint")),
        (Color::WHITE, Ok(false))
    );
}

#[test]
fn it_walks_and_scrolls_the_tree_and_outlives_its_selection() {
    let folder = folder();
    let (mut studio, [first, _]) = open(Studio::new(&folder));
    click(&mut studio, "▸tank", 0.0);
    click(&mut studio, "flag", 9.0);
    click(&mut studio, "position", 25.0);
    enter(&mut studio, "(3, 4)");
    assert_eq!(studio.get::<Vec2>(first, "flag:position"), vec2(3.0, 4.0));

    click(&mut studio, "rotation", 25.0);
    studio.scene().destroy(first);
    enter(&mut studio, "1");
    assert_shows(&mut studio.test, "the node is gone");

    (0..100).for_each(|_| _ = studio.scene().spawn_node(Vec2::ZERO));
    studio.scene().spawn(Stranger);
    studio.test.act([InputEvent::MouseMoved(0, vec2(1200.0, 60.0)), InputEvent::Wheel(-99.0)]);
    click(&mut studio, "Stranger", 9.0);
    assert_shows(&mut studio.test, "Stranger (not registered)");
}

#[test]
fn it_pauses_and_steps_and_closing_it_resumes() {
    let folder = folder();
    let (mut studio, _) = open(Studio::new(&folder));
    let mut ticks_after = |key| {
        let before = studio.test.game().ticks();
        studio.test.tap(key);
        studio.run(8);
        studio.test.game().ticks() - before
    };
    assert_eq!(
        [Key::F5, Key::F6, Key::F6, Key::F5, Key::F6, Key::F3].map(&mut ticks_after),
        [0, 1, 1, 10, 1, 10]
    );
}

#[test]
fn it_changes_nothing_while_input_is_recorded() {
    let folder = folder();
    let mut options = Options::default();
    options.record = Some(folder.path("run.replay"));
    let mut test = Headless::open("Test", &options).unwrap();
    test.game_mut().assets.mount(fanlight::AssetSource::folder(folder.path("")));
    test.game_mut().register::<Turret, _>("Turret");
    let (mut studio, [first, _]) = open(Studio { folder: &folder, test });
    click(&mut studio, "tank", 9.0);
    click(&mut studio, "flip_x", 25.0);
    assert!(!studio.get::<bool>(first, "Sprite.flip_x") && shows(&mut studio.test, "while recording"));
}
