//! Compiles and runs the examples in the README and the manual.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {
        $(#[cfg(doctest)] #[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    animation "../reference-docs/animation.md"
    assets "../reference-docs/assets.md"
    d3 "../reference-docs/3d.md"
    drawing "../reference-docs/drawing.md"
    effects "../reference-docs/effects.md"
    maps "../reference-docs/maps.md"
    objects "../reference-docs/objects.md"
    physics "../reference-docs/physics.md"
    players "../reference-docs/players.md"
    prefabs "../reference-docs/prefabs.md"
    running "../reference-docs/running.md"
    scene "../reference-docs/scene.md"
    sound "../reference-docs/sound.md"
    sprites "../reference-docs/sprites.md"
    testing "../reference-docs/testing.md"
    tutorial "../reference-docs/tutorial.md"
    ui "../reference-docs/ui.md"
    views "../reference-docs/views.md"
}
