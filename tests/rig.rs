//! A game for the window suite to mistreat. People come and go, Tab changes the layout, F7 changes the window, F8 stalls
//! it and F9 destroys the graphics device.
//!
//! In each tick it writes what it has seen to the file `status`. If there is a file called `hang at exit`, it does that.

use std::{
    cell::RefCell,
    collections::{BTreeMap, VecDeque},
    fs,
    rc::Rc,
    thread,
    time::{Duration, Instant},
};

use fanlight::{Cursor, ThreePanes, prelude::*};

const MOVE: Stick = Stick::new("Move");
const AIM: Stick = Stick::new("Aim");
const DRIVE: Axis = Axis::new("Drive");
const WEST: Button = Button::new("West");

struct Hero(Color);

impl GameObject for Hero {
    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, 20.0, self.0);
        list.text("Hero", vec2(-16.0, -8.0), 14.0, Color::BLACK);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(40.0))
    }
}

fn layout(number: u64) -> Layout {
    let layouts = [
        Layout::auto(),
        Layout::dynamic(vec2(640.0, 360.0)),
        Layout::grid(3, 2).with_glide(0.2),
        Layout::auto().with_three(ThreePanes::WithSpare),
    ];
    layouts[number as usize % layouts.len()].clone().with_dividers(3.0, Color::WHITE)
}

/// A line for each player, with what their controls are doing.
fn controls(game: &Game) -> String {
    let line = |player: fanlight::Player| {
        // Adding zero turns -0 into 0.
        let [left, right] = [MOVE, AIM].map(|stick| player.stick(stick).round() + 0.0);
        let drive = player.axis(DRIVE).round() + 0.0;
        let name = if player.is_disconnected() { "Unplugged".into() } else { player.prompt(MOVE) };
        format!("{name}: {left} {right} {drive} {}\n", player.is_down(WEST))
    };
    game.players.iter().map(line).collect()
}

fn setup(game: &mut Game) -> GameResult {
    game.players.declare(MOVE).keys(Key::CLUSTERS).pad(Pad::LEFT_STICK);
    game.players.declare(AIM).pad(Pad::RIGHT_STICK);
    game.players.declare(DRIVE).pad([Pad::LeftTrigger, Pad::RightTrigger]);
    game.players.declare(WEST).pad(Pad::West);
    game.layout = layout(0);
    game.open_seats(8);
    game.on_join(|game, seat| {
        let hero = game.scene.spawn_at(
            Vec2::from_angle(seat as f32) * 300.0 * seat as f32,
            Hero(game.players.get(seat).color()),
        );
        game.destroy_on_leave(seat, hero);
        let view = View::default().following(hero).with_player(seat).with_background(Color::hex(0x203040));
        game.views.push(if seat % 2 == 0 { view } else { view.with_effect(Effect::blur(2.0)) });
    });
    game.players.join_keyboard(0);
    game.scene.play_music(Some(&Sound::from_tones([Tone::new(Wave::Square, 220.0, 1.0)])?), 0.0);

    let counts = Rc::new(RefCell::new(BTreeMap::<&str, u64>::new()));
    let seen = Rc::clone(&counts);
    let mut device_number = None;
    game.add_pass(move |frame| {
        let mut seen = seen.borrow_mut();
        let size = frame.target.texture().size();
        *seen.entry("frames").or_default() += 1;
        *seen.entry("devices").or_default() +=
            u64::from(device_number.replace(frame.device_number) != Some(frame.device_number));
        seen.extend([("width", size.width.into()), ("height", size.height.into())]);
        if seen.remove("is_doomed").is_some() {
            frame.device.destroy();
        }
    });

    let mut last_second = VecDeque::<Instant>::new();
    let mut typed = String::new();
    game.add_step(Phase::Step, move |game| {
        let mut counts = counts.borrow_mut();
        game.players.who_pressed(Button::BACK).map(|seat| game.players.leave(seat));
        if game.scene.keyboard().pressed(Key::Tab) {
            game.layout = layout(*counts.entry("layouts").and_modify(|count| *count += 1).or_insert(1));
        }
        counts.extend(game.scene.keyboard().pressed(Key::F9).then_some(("is_doomed", 1)));
        if game.scene.keyboard().pressed(Key::F7) {
            let window = &mut game.window;
            window.title += ", changed";
            window.icon = Image::from_fn(UVec2::ONE, |_, _| Color::hex(0x102030)).ok();
            (window.size, window.vsync, window.cursor) = (uvec2(200, 120), false, Cursor::Captured);
        }
        counts.insert("fullscreen", game.window.is_fullscreen.into());
        if game.window.cursor == Cursor::Captured {
            *counts.entry("motion").or_default() += game.scene.mouse().motion().x as u64;
        }
        if game.scene.keyboard().pressed(Key::F8) {
            thread::sleep(Duration::from_secs(10));
            *counts.entry("stalls").or_default() += 1;
        }
        last_second.retain(|tick| tick.elapsed().as_secs() == 0);
        last_second.push_back(Instant::now());
        let most = counts.entry("most_ticks_in_a_second").or_default();
        *most = (*most).max(last_second.len() as u64);
        counts.extend([("ticks", game.ticks()), ("people", game.players.people().count() as u64)]);

        let status: String = counts.iter().map(|(name, count)| format!("{name} {count}\n")).collect();
        game.scene.keyboard().type_into(&mut typed, 100);
        let status = format!("{status}typed {typed}\n{}", controls(game));
        if let Err(error) = fs::write("status.new", status).and_then(|()| fs::rename("status.new", "status"))
        {
            game.fail(error);
        }
    });
    game.add_step(Phase::Exit, |_| {
        if fs::rename("hang at exit", "hanging").is_ok() {
            thread::sleep(Duration::from_secs(60));
        }
        println!("saved");
    });
    Ok(())
}

fn main() -> ExitCode {
    let mut options = Options::from_args();
    options.gpu.smallest_limits = true;
    let result = App::new("Rig").with_options(options).try_run(setup);
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
