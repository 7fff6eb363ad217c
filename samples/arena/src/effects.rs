//! Sparks, smoke, flashes and stains. These effects are only visual, and do not change the game.

use fanlight::{AssetError, Assets, Ease, prelude::*};

use crate::{layers, style};

const MOST_STAINS: usize = 300;

/// The textures for stains on the floor. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Stains {
    splat: Texture,
    scorch: Texture,
}

impl Stains {
    pub(crate) fn load(assets: &Assets) -> Result<Self, AssetError> {
        Ok(Self { splat: assets.load("splat.png")?, scorch: assets.load("scorch.png")? })
    }
}

/// Adds the decal layer that holds the stains on a scene's floor.
pub(crate) fn prepare(scene: &mut Scene) {
    spawn_at_depth(scene, Vec2::ZERO, layers::Z_STAINS, Decals::new(MOST_STAINS));
}

pub(crate) fn splat(scene: &mut Scene, position: Vec2, size: f32, color: Color) {
    stain(scene, |stains| &stains.splat, position, size, color.faded(0.55));
}

fn stain(scene: &mut Scene, which: fn(&Stains) -> &Texture, position: Vec2, size: f32, tint: Color) {
    let texture = which(scene.resource()).clone();
    let style = SpriteStyle::new().with_size(Vec2::splat(size)).with_tint(tint).with_filter(Filter::Linear);
    for (_, decals) in scene.iter_mut::<Decals>() {
        decals.add(&texture, position, &style.with_rotation(position.element_sum()));
    }
}

/// Spawns `object` at `position`, above the lighting, so that darkness does not dim it.
pub(crate) fn glowing(scene: &mut Scene, position: Vec2, object: impl GameObject) {
    spawn_at_depth(scene, position, layers::Z_GLOW, object);
}

fn spawn_at_depth(scene: &mut Scene, position: Vec2, z: i16, object: impl GameObject) {
    let object = scene.spawn_at(position, object);
    if let Some(mut node) = scene.node_mut(object) {
        node.set_z(z);
    }
}

/// Returns the settings of an emitter that emits one burst of `count` particles and then destroys itself.
fn burst(count: u32) -> Particles {
    Particles { bursts: vec![(0.0, count)], duration: Some(0.0), drag: 6.0, ..Particles::default() }
}

pub(crate) fn sparks(scene: &mut Scene, position: Vec2, color: Color, count: u32) {
    let sparks = Particles {
        lifetime: 0.15..0.25 + count as f32 * 0.012,
        speed: 60.0..300.0 + count as f32 * 14.0,
        size: [14.0, 5.0].into(),
        color: [Color::WHITE, color, color, Color::TRANSPARENT].into(),
        blend: BlendMode::Additive,
        ..burst(count)
    };
    glowing(scene, position, Emitter::new(sparks));
}

pub(crate) fn smoke() -> Particles {
    let color = [Color::hex(0x8a8490).faded(0.55), Color::TRANSPARENT].into();
    Particles {
        lifetime: 0.4..0.8,
        speed: 5.0..40.0,
        size: [16.0, 50.0].into(),
        color,
        ..Particles::default()
    }
}

pub(crate) fn explosion(scene: &mut Scene, position: Vec2, radius: f32) {
    let soot = Particles {
        lifetime: 0.7..1.5,
        speed: 0.0..radius * 5.0,
        size: [70.0, 150.0].into(),
        color: [Color::hex(0x2a2226).faded(0.8), Color::TRANSPARENT].into(),
        ..burst(22)
    };
    let flames = Particles {
        lifetime: 0.25..0.6,
        speed: 0.0..radius * 6.5,
        size: [120.0, 50.0].into(),
        color: [Color::hex(0xffe9a8), style::FLAME, style::DANGER.faded(0.5), Color::TRANSPARENT].into(),
        blend: BlendMode::Additive,
        ..burst(34)
    };
    for particles in [soot, flames] {
        glowing(scene, position, Emitter::new(particles));
    }

    sparks(scene, position, style::FLAME, 40);
    flash(
        scene,
        position,
        LightStyle::point(radius * 3.5, style::FLAME).with_intensity(2.0).with_shadows(layers::WALLS),
        0.5,
    );
    stain(scene, |stains| &stains.scorch, position, radius * 1.7, Color::BLACK.faded(0.6));
}

/// Spawns a light that fades out over `seconds` and is then destroyed.
pub(crate) fn flash(scene: &mut Scene, position: Vec2, style: LightStyle, seconds: f32) {
    let light = scene.spawn_at(position, Light::new(style));
    scene.tween(light, "Light.intensity", 0.0, seconds).expect("a light has one").ease(Ease::Linear);
    scene.node_mut(light).expect("the light is new").destroy_after(seconds);
}
