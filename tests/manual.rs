//! Compiles and runs the examples in the README and the manual.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {
        $(#[cfg(doctest)] #[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    tutorial "../reference-docs/guides/01-tutorial.md"
    objects "../reference-docs/guides/02-objects.md"
    scene "../reference-docs/guides/03-scene.md"
    players "../reference-docs/guides/04-players.md"
    views "../reference-docs/guides/05-views.md"
    top_down_game "../reference-docs/guides/06-top-down-game.md"
    per_player_menu "../reference-docs/guides/07-per-player-menu.md"
    several_scenes "../reference-docs/guides/08-several-scenes.md"
    character_3d "../reference-docs/guides/09-3d-character.md"
    testing "../reference-docs/guides/10-testing.md"
    d3 "../reference-docs/reference/3d.md"
    animation "../reference-docs/reference/animation.md"
    assets "../reference-docs/reference/assets.md"
    characters "../reference-docs/reference/characters.md"
    drawing "../reference-docs/reference/drawing.md"
    effects "../reference-docs/reference/effects.md"
    maps "../reference-docs/reference/maps.md"
    navigation "../reference-docs/reference/navigation.md"
    outdoors "../reference-docs/reference/outdoors.md"
    physics "../reference-docs/reference/physics.md"
    prefabs "../reference-docs/reference/prefabs.md"
    running "../reference-docs/reference/running.md"
    saves "../reference-docs/reference/saves.md"
    shaders_3d "../reference-docs/reference/shaders-3d.md"
    shipping "../reference-docs/reference/shipping.md"
    snapshots "../reference-docs/reference/snapshots.md"
    sound "../reference-docs/reference/sound.md"
    sprites "../reference-docs/reference/sprites.md"
    translation "../reference-docs/reference/translation.md"
    ui "../reference-docs/reference/ui.md"
}
