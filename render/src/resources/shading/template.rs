//! The engine's WGSL that a game's shader is joined to.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::scan::Code;

/// WebGPU would otherwise refuse shaders that sample a texture under a condition, which every other back end accepts. The
/// directive has no line of its own, so that line numbers stay the game's.
const DIRECTIVE: &str = "diagnostic(off, derivative_uniformity); ";

const QUADS: &str =
    concat!(include_str!("quad.wgsl"), include_str!("full.wgsl"), include_str!("billboard.wgsl"));

/// The engine's WGSL for drawing with no material, with its names prefixed.
pub(crate) static ENGINE_SOURCE: LazyLock<String> = LazyLock::new(|| Code::new(QUADS).renamed());

/// The engine's part of every 2D shader.
pub(super) static QUAD_TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let source = [QUADS, include_str!("custom.wgsl")].concat();
    let advice = "it must define `fn paint(surface: Surface) -> vec4f`";
    Template::new(&source, &[Hook { name: "paint", default: "" }], "@group(2) @binding(0)", advice)
});

/// A function that the engine calls and a game's shader may define.
pub(crate) struct Hook {
    pub(crate) name: &'static str,
    /// The definition that is used if the game has none.
    pub(crate) default: &'static str,
}

/// The engine's part of one kind of shader.
pub(crate) struct Template {
    /// The WGSL, with its private names prefixed.
    source: String,
    /// The names of WGSL's built-in functions that the source calls. A game's shader would replace one by declaring its
    /// name.
    pub(super) built_ins: FxHashSet<String>,
    pub(super) hooks: &'static [Hook],
    /// The attributes of the game's uniforms.
    uniforms_binding: &'static str,
    /// A sentence that says which functions a shader must define.
    pub(super) advice: &'static str,
}

impl Template {
    pub(crate) fn new(
        source: &str,
        hooks: &'static [Hook],
        uniforms_binding: &'static str,
        advice: &'static str,
    ) -> Self {
        let source = Code::new(source).renamed();
        let code = Code::new(&source);
        let declared = code.declarations().into_iter().map(|it| it.name);
        let own = Vec::from_iter(declared.chain(hooks.iter().map(|hook| hook.name)));
        let built_ins = code.calls().filter(|name| !own.contains(name)).map(String::from).collect();
        Self { source, built_ins, hooks, uniforms_binding, advice }
    }

    /// Returns the whole source of a shader that has no part by a game.
    #[cfg(feature = "3d")]
    pub(crate) fn alone(&self) -> String {
        self.joined("", |_, _| false)
    }

    /// Returns the whole source of a `game`'s shader. `declares` says whether that has a keyword and a name.
    pub(super) fn joined(&self, game: &str, declares: impl Fn(&str, &str) -> bool) -> String {
        let mut source = format!("{DIRECTIVE}{game}\n{}", self.source);
        source.extend(self.hooks.iter().filter(|hook| !declares("fn", hook.name)).map(|hook| hook.default));
        if declares("struct", "Uniforms") {
            source += &format!("{} var<uniform> uniforms: Uniforms;\n", self.uniforms_binding);
        }

        source
    }

    /// Returns the offset in a joined source at which a `game`'s part ends.
    pub(super) fn end_of(game: &str) -> usize {
        DIRECTIVE.len() + game.len()
    }
}
