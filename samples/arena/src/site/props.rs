//! What can be pushed about: crates, barrels and turnstiles.

use fanlight::{MapObject, Shape, TileSprite, prelude::*};

use crate::{
    combat::{self, Blow},
    layers,
    sounds::Cue,
    style,
};

const BARREL_HEALTH: f32 = 30.0;
const SECONDS_TO_RESTOCK: f32 = 25.0;
/// A crate that meets something faster than this is heard.
const LOUD_SPEED: f32 = 140.0;
const ARM_LENGTH: f32 = 112.0;
const ARM_RADIUS: f32 = 8.0;

/// Gives a tile object its picture, the shape that its tile has in the editor, and a body that slides.
fn make_loose(scene: &mut Scene, node: NodeId, object: &MapObject, tileset: &Tileset) -> SetupResult {
    let Shape::Tile(tile, area) = object.shape else { return Err("it must be a tile".into()) };
    let mut sprite = TileSprite::new(tileset.clone(), tile, area);
    sprite.filter = Filter::Linear;
    for collider in sprite.colliders() {
        scene.attach(node, Fixture::new(collider.with_layers(layers::PROPS)));
    }
    scene.attach(node, sprite);
    scene.attach(node, Body::dynamic().with_drag(5.0, 7.0));
    Ok(())
}

pub(super) fn make_crate(
    scene: &mut Scene,
    node: NodeId,
    object: &MapObject,
    tileset: &Tileset,
) -> SetupResult {
    scene.attach(node, Crate);
    make_loose(scene, node, object, tileset)
}

pub(super) fn make_barrel(
    scene: &mut Scene,
    node: NodeId,
    object: &MapObject,
    tileset: &Tileset,
) -> SetupResult {
    scene.attach(node, Barrel { health: BARREL_HEALTH, home: object.transform });
    make_loose(scene, node, object, tileset)
}

pub(super) fn make_turnstile(scene: &mut Scene, post: NodeId) -> SetupResult {
    let arms = scene.spawn_under(post, Vec2::ZERO, Turnstile).ok_or("its node is gone")?;
    scene.attach(arms, Body::dynamic().with_drag(0.0, 1.2));
    scene.attach(arms, Joint::revolute(post));
    for arm in Turnstile::ARMS {
        let shape = Collider::capsule(-arm, arm, ARM_RADIUS).with_layers(layers::PROPS);
        scene.attach(arms, Fixture::new(shape).with_friction(0.0).with_density(0.6));
    }
    Ok(())
}

struct Crate;

impl Component for Crate {
    fn tick(&mut self, context: &mut Context) {
        for touch in context.events_for::<Touch>(context.id()).iter().filter(|it| it.speed > LOUD_SPEED) {
            Cue::Thud.play_at(context, touch.point);
        }
    }
}

/// It blows up in the name of whoever struck it last, and is replaced after a while.
struct Barrel {
    health: f32,
    home: Transform,
}

impl Component for Barrel {
    fn tick(&mut self, context: &mut Context) {
        let blows = context.events_for::<Blow>(context.id());
        self.health -= blows.iter().map(|blow| blow.damage).sum::<f32>();
        let Some(last) = blows.last().filter(|_| self.health <= 0.0) else { return };

        let (node, position, home) = (context.this().id(), context.this().world_position(), self.home);
        self.health = BARREL_HEALTH;
        context.this_mut().set_active(false);
        combat::explode(context, position, last.by);
        context.after(SECONDS_TO_RESTOCK, move |scene| {
            let Some(mut node) = scene.node_mut(node) else { return };
            node.teleport(home).set_active(true);
            node.get_mut::<Body>().into_iter().for_each(|body| body.velocity = Vec2::ZERO);
        });
    }
}

struct Turnstile;

impl Turnstile {
    const ARMS: [Vec2; 2] = [vec2(ARM_LENGTH, 0.0), vec2(0.0, ARM_LENGTH)];
}

impl GameObject for Turnstile {
    fn update(&mut self, _dt: f32) {}

    fn draw(&self, list: &mut DrawList) {
        Self::ARMS.into_iter().for_each(|arm| list.capsule(-arm, arm, ARM_RADIUS + 2.0, style::VOID));
        for arm in Self::ARMS.into_iter().flat_map(|arm| [arm, -arm]) {
            list.capsule(Vec2::ZERO, arm, ARM_RADIUS, style::STEEL);
            for along in [0.45, 0.65, 0.85] {
                list.line(arm * along, arm * (along + 0.1), 2.0 * ARM_RADIUS, style::FLAME);
            }
        }
        list.circle(Vec2::ZERO, 22.0, style::VOID);
        list.circle(Vec2::ZERO, 19.0, Paint::outline(9.0, style::STEEL));
    }

    fn bounds(&self) -> Rect {
        style::around(ARM_LENGTH + ARM_RADIUS + 2.0)
    }
}
