//! The kinds of function that a saved game can refer to.

use fanlight_render::{DrawList, Rect};

use crate::{
    base::{error::GameResult, saving::Format},
    game::{self, GameIn},
    objects::tiles::{self, MapObject, TileKind},
    scene::{NodeId, Scene, SceneIn},
    spatial::space::Space,
    ui::{self, Widget},
    views::view,
};

/// A function that [`SaveFormat::function`](super::SaveFormat::function) can name: a step, a handler of joining or leaving,
/// a HUD, a callback of a lobby or a level, a pathfinder's cost, or a widget's painter.
///
/// `Kind` tells these apart, and is always inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function that a saved game can hold",
    note = "it must be a `fn` item with the signature of a step, a handler, a HUD or another of the engine's callbacks"
)]
pub trait SavedFunction<S: Space, Kind>: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    fn declare(self, name: &'static str, format: Declarations);
}

/// The declarations of a game. The type is public only for [`SavedFunction`], and no game can name it.
pub struct Declarations<'a>(pub(super) &'a mut Format);

impl std::fmt::Debug for Declarations<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Declarations").finish_non_exhaustive()
    }
}

macro_rules! kinds {
    ($($wrap:path: ($($argument:ty),*) $(-> $output:ty)?;)*) => {$(
        impl<S: Space, F> SavedFunction<S, fn($($argument),*) $(-> $output)?> for F
        where
            F: Fn($($argument),*) $(-> $output)? + Copy + Send + Sync + 'static,
        {
            #[track_caller]
            fn declare(self, name: &'static str, format: Declarations) {
                format.0.add_function(name, self, |function| $wrap(function));
            }
        }
    )*};
}

kinds! {
    game::step: (&mut GameIn<S>);
    game::seat_handler: (&mut GameIn<S>, usize);
    view::hud: (&SceneIn<S>, &mut DrawList);
    tiles::class_callback: (&mut Scene, NodeId, &MapObject) -> GameResult;
    tiles::tile_cost: (&TileKind) -> Option<f32>;
    ui::painter: (&mut DrawList, Rect);
    ui::lobby_scenery: (&mut GameIn<S>) -> GameResult;
    ui::lobby_portrait: (&GameIn<S>, usize) -> Widget;
}
