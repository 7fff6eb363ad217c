//! The names that files have for the stock objects. They never change.

use crate::*;

pub(super) fn register(game: &mut Game) {
    macro_rules! register {
        ($($type:ident)*) => { $(game.register::<$type, _>(stringify!($type));)* };
    }
    use ui::EdgeMarker;
    register!(Sprite NineSlice Backdrop Label Figure Fixture Light AmbientLight Emitter Trail Decals);
    register!(TileMap TileSprite EdgeMarker AnimationPlayer Animator);
    #[cfg(feature = "aseprite")]
    register!(AnimatedSprite);
    #[cfg(feature = "tiled")]
    register!(Level);
    #[cfg(feature = "physics")]
    register!(Body Joint Character);
    #[cfg(feature = "audio")]
    register!(Speaker Listener);
}
