//! Each loader, with what a game would go on to do with its result. The `data` suite runs these too.

#[path = "packets.rs"]
mod packets;
#[path = "saves.rs"]
pub(crate) mod saves;

use std::{fs, path::PathBuf};

use fanlight::{
    AssetSource,
    d3::*,
    generic::{HeadlessIn, Playable},
    prelude::*,
    testing::{Headless, Headless3d},
    ui::Rebinding,
};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// A folder with the files that the seeds name.
pub(crate) struct Bench(TempDir);

impl Bench {
    pub(crate) fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        let art = Image::from_fn(uvec2(160, 32), |x, y| Color::rgb(x as u8, y as u8, 0)).unwrap().to_png();
        ["art.png", "tiles.png"].into_iter().for_each(|name| _ = bench.write(name, &art));
        bench.write("tiles.tsx", include_bytes!("../../../samples/hopscotch/assets/tiles.tsx"));
        for name in ["scene-1-tank.ron", "tank.ron"] {
            bench.write(name, include_bytes!("../../fixtures/scene-1-tank.ron"));
        }
        bench.write("tone.ogg", include_bytes!("../../fixtures/tone.ogg"));
        bench.write("font.ttf", dejavu::sans::regular());
        bench.write("art.json", include_bytes!("../seeds/sprite/sheet.json"));
        bench.write(
            "a.wgsl",
            b"struct Uniforms { n: u32, at: vec2f } fn paint(it: Surface) -> vec4f { return it.color; }",
        );
        bench.write("set.tsx", include_bytes!("../../../samples/hopscotch/assets/tiles.tsx"));
        bench.write("a.tmx", b"<map width='1' height='1' tilewidth='4' tileheight='4'/>");
        bench
    }

    /// Any error will do. A panic, a hang or a runaway allocation is a finding.
    pub(crate) fn load(&self, loader: &str, bytes: &[u8]) -> GameResult {
        match loader {
            "scene" => self.scene(bytes),
            "replay" => self.replay(bytes),
            "bindings" => self.bindings(bytes),
            "map" => self.map(bytes),
            "sprite" => self.sprite(bytes),
            "model" => self.model(bytes),
            "save" => self.save(bytes),
            "packet" => {
                packets::deliver(bytes);
                Ok(())
            }
            _ => panic!("there is no loader called {loader}"),
        }
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    /// A game with one view, in which `bytes` are the asset called `input`.
    fn game<S: Playable>(&self, bytes: &[u8]) -> HeadlessIn<S> {
        self.write("input", bytes);
        let mut test = HeadlessIn::new(&options());
        test.game_mut().assets.mount(AssetSource::folder(self.0.path()));
        test.game_mut().views.push(Default::default());
        test
    }

    fn scene(&self, bytes: &[u8]) -> GameResult {
        let mut flat: Headless = self.game(bytes);
        flat.game_mut().register::<Turret, _>("Turret");
        let or_in_3d = |error| self.load_and_save(self.game::<Space3d>(bytes)).map_err(|_| error);
        self.load_and_save(flat).or_else(or_in_3d)
    }

    fn load_and_save<S: Playable>(&self, mut test: HeadlessIn<S>) -> GameResult {
        let game = test.game_mut();
        game.scene.load(&game.assets.load("input")?);
        play(&mut test, 4)?;
        test.game().scene.query_all().with_colliders().pairs();
        Ok(test.game_mut().scene.save(self.0.path().join("saved.ron"))?)
    }

    pub(crate) fn game_to_load_2d(&self) -> Headless {
        let mut test = self.game(&[]);
        saves::declare_2d(test.game_mut());
        test
    }

    pub(crate) fn game_to_load_3d(&self) -> Headless3d {
        let mut test: Headless3d = self.game(&[]);
        test.game_mut().saves(1);
        test
    }

    /// Loads `bytes` as a whole save, and as the body of one. A forged game is not played, since its objects may hold anything.
    fn save(&self, bytes: &[u8]) -> GameResult {
        let mut flat = self.game_to_load_2d();
        flat.game_mut().import_game(bytes).ok();

        let file = saves::wrapped(bytes);
        Ok(flat
            .game_mut()
            .import_game(&file)
            .or_else(|_| self.game_to_load_3d().game_mut().import_game(&file))?)
    }

    fn replay(&self, bytes: &[u8]) -> GameResult {
        let mut options = options();
        options.replay = Some(self.write("input", bytes));
        play(&mut couch(&options)?, 30)
    }

    fn bindings(&self, bytes: &[u8]) -> GameResult {
        self.write("bindings.ron", bytes);
        let mut options = options();
        options.config_folder = Some(self.0.path().into());
        let mut test = couch(&options)?;
        test.run(1)?;
        test.hold(&[Key::Space, Key::Enter, Key::E, Key::F], 1)?;
        test.game_mut().players.bind(0, "Jump", fanlight::Control::Key(Key::F));
        test.game_mut().push_state(Rebinding::new(0));
        play(&mut test, 1)
    }

    fn map(&self, bytes: &[u8]) -> GameResult {
        let mut test: Headless = self.game(bytes);
        let game = test.game_mut();
        if game.assets.load::<Asset<Tileset>>("input").is_ok() {
            return Ok(());
        }
        Level::new(game.assets.load("input")?).with_fixtures(Layers::DEFAULT).spawn(&mut game.scene)?;
        play(&mut test, 2)
    }

    fn sprite(&self, bytes: &[u8]) -> GameResult {
        let mut test: Headless = self.game(bytes);
        let sheet: Asset<SpriteSheet> = test.game().assets.load("input")?;
        test.game_mut().scene.spawn(AnimatedSprite::new(sheet.clone()));
        for clip in sheet.clips.keys().take(4) {
            let mut sprite = AnimatedSprite::new(sheet.clone());
            sprite.play(clip)?;
            sprite.update(0.7);
            test.game_mut().scene.spawn(sprite);
        }
        play(&mut test, 2)
    }

    fn model(&self, bytes: &[u8]) -> GameResult {
        let mut test: Headless3d = self.game(&[]);
        self.write("model.gltf", bytes);
        let game = test.game_mut();
        let model = game.scene.instantiate(&game.assets.load("model.gltf")?);
        if let Some(player) = game.scene.node_mut(model).and_then(|node| node.get_mut::<AnimationPlayer>()) {
            player.clips().keys().next().cloned().map(|clip| player.play(&clip)).transpose()?;
        }
        game.views[0].camera = Camera3d::at(vec3(0.0, 1.0, 6.0));
        play(&mut test, 2)
    }
}

/// The game object type that the frozen scene files name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Turret {
    stats: Stats,
    mode: Mode,
    motto: String,
    target: NodeId,
    skin: Handle<Sprite>,
    waypoints: Vec<Vec2>,
    precise: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Stats {
    range: f32,
    shots: u8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Mode {
    #[default]
    Idle,
    Hunting(NodeId),
    Guarding {
        post: Vec2,
        reach: f32,
    },
}

impl Component for Turret {}
reflect!(Turret { stats, mode, motto, target, skin, waypoints, precise });
reflect!(Stats { range, shots });
reflect!(enum Mode { Idle, Hunting(prey), Guarding { post, reach } });

fn options() -> Options {
    let mut options = Options::default();
    options.size = uvec2(320, 180);
    options.threads = 1.try_into().ok();
    options
}

/// A game with the title and the actions of the frozen replay, in which everyone's name and controls are shown.
fn couch(options: &Options) -> GameResult<Headless> {
    let mut test = Headless::open("Test", options)?;
    let game = test.game_mut();
    game.recorded("critters", 3)?;
    game.players.declare(Stick::new("Move")).pad(Pad::LEFT_STICK).keys(Key::CLUSTERS);
    game.players.declare(Axis::new("Steer")).pad(Pad::DPAD_X).keys([[Key::Z, Key::X]]);
    game.players.declare(Button::new("Jump")).pad(Pad::South).keys([Key::Space, Key::Enter]);
    game.players.declare(Button::new("Fire")).pad(Pad::West).keys([Key::F]).mouse(MouseButton::Left);
    game.open_seats(4);
    game.on_join(|game, seat| {
        game.views.push(View::default().with_player(seat).with_hud(move |scene, list| {
            let player = scene.player(seat);
            let at = player
                .pointer()
                .or(scene.mouse().world_position())
                .unwrap_or(player.stick(Stick::new("Move")));
            player.prompts().for_each(|(_, prompt)| list.text(&prompt, at, 8.0, player.color()));
        }));
    });
    let mut menu = fanlight::ui::Menu::for_everyone();
    game.add_step(Phase::Step, move |game| {
        _ = menu.show(game, fanlight::ui::Widget::slider((), "Slider", 0.5))
    });
    Ok(test)
}

fn play<S: Playable>(test: &mut HeadlessIn<S>, ticks: u64) -> GameResult {
    test.run(ticks)?;
    // The engine would give a panic in `draw` back as an error.
    test.draw().unwrap_or_else(|error| panic!("{error}"));
    Ok(())
}
