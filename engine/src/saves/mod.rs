//! Saved games: the public API, the file format, and the slots in the user's data folder.
//!
//! Each lower layer gives its own state a saved form, through `base::saving`. The files here import one way, in this order:
//!
//! 1. `error`, `file` and `slots`: a save as bytes, and as a file.
//! 2. `state`: what a game keeps for its saves, and the writing thread.
//! 3. `codec`: a whole game to bytes, and back.
//! 4. `function`, `format` and `stock`: the declaration of a game's types, and of the engine's.
//! 5. `methods`: saving and loading, as a game and its driver ask for them.
//!
//! This layer may use every layer up to `ui`.

mod codec;
mod error;
mod file;
mod format;
mod function;
mod methods;
mod slots;
mod state;
mod stock;

pub use self::{
    error::SavedGameError,
    file::SavedGame,
    format::{SaveFormat, SavedAsset},
    function::SavedFunction,
};
