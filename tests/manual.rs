//! Compiles and runs the examples in the README and the manual.

macro_rules! pages {
    ($($name:ident $path:literal)*) => {
        $(#[cfg(doctest)] #[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme "../README.md"
    drawing "../reference-docs/drawing.md"
    objects "../reference-docs/objects.md"
    scene "../reference-docs/scene.md"
    testing "../reference-docs/testing.md"
    views "../reference-docs/views.md"
}
