//! Games that hold every stock type, and the wrapping of any bytes as the body of a save.

use std::io::{Read, Write};

use fanlight::{FlowField, Pathfinder, d3::*, prelude::*};
use flate2::{Compression, Crc, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Turret;

/// The bytes before a save's header: the signature, the version, and the header's length and CRC.
const PREFIX: usize = 26;

/// An event, and also a resource that counts such events.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chimes(pub(crate) u32);

fn count_chimes(game: &mut Game) {
    let heard = game.scene.events::<Chimes>().len() as u32;
    game.resources.get_or_default::<Chimes>().0 += heard;
}

fn draw_name(scene: &Scene, list: &mut DrawList) {
    list.text(scene.player(0).name(), Vec2::ZERO, 12.0, Color::WHITE);
}

/// Does the part of a 2D game's setup that a load needs.
pub(crate) fn declare_2d(game: &mut Game) {
    game.register::<Turret, _>("Turret");
    let mut saves = game.saves(1);
    saves.object::<Turret, _>("Turret").event::<Chimes>("Chimes").resource::<Chimes>("Chimes");
    saves
        .function("count_chimes", count_chimes)
        .function("draw_name", draw_name)
        .function("quit", Game::quit);
}

pub(crate) fn fill_2d(game: &mut Game, stock: &Asset<Prefab>) -> GameResult {
    game.scene.load(stock);
    game.scene.send_every(0.5, Chimes(0));
    game.scene.resources.insert(FlowField::new(Pathfinder::new()));
    game.add_step(Phase::Step, count_chimes);

    let sprite = game.scene.spawn(Sprite::new(Texture::new(Image::from_fn(uvec2(2, 2), |_, _| Color::RED)?)));
    game.scene.node_mut(sprite).ok_or("it is new")?.set_name("slider").destroy_after(5.0);
    game.scene.tween(sprite, "position.x", 100.0, 2.0)?;
    game.scene.play_music(Some(&Sound::from_tones([Tone::new(Wave::Sine, 440.0, 0.01)])?), 0.0);

    game.players.declare(Button::new("Jump")).pad(Pad::South);
    game.players.join_keyboard(0);
    game.players.set_name(0, "Zoë");
    game.players.add_bot();
    game.layout = Layout::dynamic(vec2(320.0, 180.0));
    game.views =
        vec![View::default().following(sprite).with_hud(draw_name).with_effect(Effect::bloom(0.5, 1.0, 4.0))];
    game.views.push(View::default().following(sprite));
    Ok(())
}

pub(crate) fn fill_3d(game: &mut Game3d, scenes: &[Asset<Prefab>]) -> GameResult {
    for (number, file) in scenes.iter().enumerate() {
        let mut scene = game.new_scene();
        scene.load(file);
        game.load_scene(number.to_string(), scene);
        game.views.push(View3d::new(Camera3d::at(vec3(0.0, 4.0, 9.0))).with_scene(number.to_string()));
    }
    let bone = game.scene.spawn_node(Vec3::Y);
    game.scene.attach(bone, LookAt::new(bone));
    game.scene.attach(bone, Trail3d::new(1.0, 0.1, Color::WHITE));
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Header {
    game: Identity,
    time: u64,
    ticks: u64,
    summary: ByteBuf,
    picture: ByteBuf,
    body_bytes: [usize; 2],
}

#[derive(Serialize, Deserialize)]
struct Identity {
    title: String,
    version: u32,
}

/// Returns the uncompressed body of a sound save.
pub(crate) fn body_of(file: &[u8]) -> Vec<u8> {
    let header_bytes = u32::from_le_bytes(file[PREFIX - 8..PREFIX - 4].try_into().unwrap()) as usize;
    let mut body = Vec::new();
    GzDecoder::new(&file[PREFIX + header_bytes..]).read_to_end(&mut body).unwrap();
    body
}

/// Returns a save of a game with no title, whose checks all pass whatever is in `body`.
pub(crate) fn wrapped(body: &[u8]) -> Vec<u8> {
    let mut compressor = GzEncoder::new(Vec::new(), Compression::none());
    compressor.write_all(body).unwrap();
    let compressed = compressor.finish().unwrap();

    let header = Header {
        game: Identity { title: String::new(), version: 1 },
        time: 0,
        ticks: 0,
        summary: ByteBuf::new(),
        picture: ByteBuf::new(),
        body_bytes: [compressed.len(), body.len()],
    };
    let header = cbor4ii::serde::to_vec(Vec::new(), &header).unwrap();
    [prefix(1, &header), header, compressed].concat()
}

/// Returns the bytes that come before `header` in a save of this `version` of the format.
pub(crate) fn prefix(version: u32, header: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(&version.to_le_bytes());
    crc.update(header);
    let numbers = [version, header.len() as u32, crc.sum()].map(u32::to_le_bytes);
    [b"Fanlight save\n", numbers.as_flattened()].concat()
}
