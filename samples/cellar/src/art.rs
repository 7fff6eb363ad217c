//! The pictures, and the look of the menus. `art/paint.py` paints the files.

use std::sync::Arc;

use fanlight::{
    Assets, SpriteFrame,
    prelude::*,
    ui::{Skin, Theme},
};

use crate::sounds::Sounds;

pub(crate) const DARK: Color = Color::hex(0x140f1c);
pub(crate) const GOLD: Color = Color::hex(0xffd75e);
/// The box of every sprite, around its node.
pub(crate) const CELL: Rect = Rect::new(-8.0, -11.0, 16.0, 16.0);

/// A frame of `sprites.png`. A picture that moves has its second frame next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Picture {
    Knight = 0,
    Ranger = 2,
    Witch = 4,
    Monk = 6,
    Slime = 8,
    Skeleton = 10,
    King = 12,
    Keeper = 14,
    Chest,
    OpenChest,
    Torch,
    Potion = 19,
    Bread,
    Bomb,
    Boots,
    Key,
    Lantern,
    Heart,
    Slash,
    Arrow,
    Spell,
    Punch,
}

/// Every scene has the art as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Art {
    sheet: Arc<SpriteSheet>,
    pub(crate) theme: Theme,
}

impl Art {
    pub(crate) fn load(assets: &Assets, sounds: &Sounds) -> GameResult<Self> {
        let sprites: Texture = assets.load("sprites.png")?;
        let skins: Texture = assets.load("skins.png")?;
        let skin = |index: u32, scale| {
            let skin = Skin::new(skins.clone(), PixelRect::new(4, 4, 8, 8));
            Some(skin.with_source(PixelRect::new(16 * index, 0, 16, 16)).with_scale(scale))
        };

        let mut theme = Theme::default();
        (theme.panel_skin, theme.control_skin, theme.focus_skin) = (skin(0, 1.5), skin(1, 1.5), skin(2, 1.5));
        (theme.text, theme.faint_text, theme.accent) = (Color::hex(0xf4f0e6), Color::hex(0xb8a8c4), GOLD);
        (theme.backdrop, theme.radius) = (DARK.faded(0.6), 1.0);
        (theme.sounds.moved, theme.sounds.chosen) = (Some(sounds.tick.clone()), Some(sounds.chime.clone()));
        Ok(Self { sheet: Arc::new(SpriteSheet::from_grid(&sprites, uvec2(16, 16))), theme })
    }

    pub(crate) fn frame(&self, picture: Picture) -> &SpriteFrame {
        &self.sheet.frames[picture as usize]
    }

    /// Returns a picture for use within text.
    pub(crate) fn icon(&self, picture: Picture) -> Span {
        Span::from(self.frame(picture).clone()).scaled(1.3)
    }

    /// Returns both frames of a picture that moves.
    pub(crate) fn pair(&self, picture: Picture) -> [SpriteFrame; 2] {
        [0, 1].map(|step| self.sheet.frames[picture as usize + step].clone())
    }
}
