use std::{
    fmt,
    sync::{Arc, PoisonError, RwLock},
};

use super::{
    compile::{Compiled, ShaderError},
    template::{QUAD_TEMPLATE, Template},
};
use crate::base::weak::WeakHandle;

/// A game's own fragment shader in WGSL, which decides the color of each pixel that is drawn with a
/// [`Material`](super::Material).
///
/// The source defines `fn paint(surface: Surface) -> vec4f`, which returns a premultiplied color. If it declares
/// `struct Uniforms`, it can read the values of those from `uniforms`.
///
/// | In scope | Meaning |
/// |---|---|
/// | `surface.color: vec4f` | The color with no shader, premultiplied. A shape's edge is applied afterward |
/// | `surface.tint: vec4f` | The color with no shader and no texture, premultiplied |
/// | `surface.uv: vec2f` | `(0, 0)` to `(1, 1)` from a sprite, glyph or rectangle's top left; a textured mesh's own |
/// | `surface.size: vec2f` | The size of the source in texels, or of a shape in its units |
/// | `surface.pixel: vec2f` | The pixel's center, in pixels from the pane's top left |
/// | `sample(uv)`, `sample_nearest(uv)` | Read the texture being drawn, or white if there is none |
/// | `sample_extra(uv)` | Reads the material's own texture, which repeats, or white if there is none |
///
/// In an [`Effect`](super::Effect), the texture being drawn is the picture so far. Clones are cheap, and a shader is
/// equal only to its clones.
///
/// ```
/// use fanlight_render::Shader;
///
/// let negative = Shader::new("negative", "
///     fn paint(surface: Surface) -> vec4f {
///         return vec4(surface.color.aaa - surface.color.rgb, surface.color.a);
///     }
/// ")?;
/// # Ok::<(), fanlight_render::ShaderError>(())
/// ```
#[derive(Clone)]
pub struct Shader(Arc<ShaderData>);

/// The state that the clones of a [`Shader`] share.
struct ShaderData {
    /// A number that no other shader has, and that stays the same when the code is replaced.
    #[cfg_attr(not(feature = "3d"), expect(dead_code))]
    id: u64,
    compiled: RwLock<Arc<Compiled>>,
}

impl Shader {
    /// Creates a shader from WGSL `source`, which is validated with no GPU. Error messages call the shader `name`.
    ///
    /// # Errors
    /// If the source is not valid, has bindings of its own, has over 256 bytes of uniforms, or has a uniform of a type
    /// that [`Uniform`](super::Uniform) cannot hold.
    pub fn new(name: &str, source: &str) -> Result<Self, ShaderError> {
        Self::from_template(&QUAD_TEMPLATE, name, source)
    }

    pub(crate) fn from_template(template: &Template, name: &str, source: &str) -> Result<Self, ShaderError> {
        let compiled = Compiled::new(template, name, source)?;
        Ok(Self(Arc::new(ShaderData { id: compiled.id, compiled: Arc::new(compiled).into() })))
    }

    /// Replaces the shader's code with that of `other`, for every clone. Materials keep the values whose names and
    /// types still fit.
    pub fn replace(&mut self, other: &Self) {
        let compiled = other.compiled();
        *self.0.compiled.write().unwrap_or_else(PoisonError::into_inner) = compiled;
    }

    /// Returns a weak handle, which does not keep the shader alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<Self> {
        self.downgrade_as(|shader| shader)
    }

    /// Returns a weak handle that gives the shader as `wrap` does.
    pub(crate) fn downgrade_as<T: 'static>(&self, wrap: fn(Self) -> T) -> WeakHandle<T> {
        WeakHandle::new(&self.0, move |data| wrap(Self(data)))
    }

    #[cfg(feature = "3d")]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn compiled(&self) -> Arc<Compiled> {
        Arc::clone(&self.0.compiled.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shader").field(&self.compiled().name).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAINT: &str = "fn paint(surface: Surface) -> vec4f { return surface.color; }\n";

    #[test]
    fn an_error_gives_the_line_in_the_games_own_source() {
        let faults = [
            ("fn a() { let b = 1 }", "expected"),
            ("fn a() -> f32 { return missing; }", "missing"),
            ("fn a() -> f32 { return vec2f(); }", "vec2"),
            ("@group(0) @binding(5) var<uniform> own: f32;", "bindings"),
            ("struct Uniforms { all: array<vec4f, 2> }", "`all` must be"),
            ("struct Uniforms { all: array<vec4f, 17> }", "limit is 256"),
            ("fn sample() {}", "redefinition"),
            ("var<workgroup> shared_value: f32;", "not private"),
            ("fn saturate(x: f32) -> f32 { return x; }", "`saturate` is built into WGSL"),
            ("var<private> length: f32;", "`length` is built into WGSL"),
            (
                &format!("fn a(b: f32) -> f32 {{ return b{}; }}", "+b".repeat(20_000)),
                "more than 500 operators",
            ),
        ];
        for (fault, words) in faults {
            let error = Shader::new("glow.wgsl", &format!("// A comment.\n{PAINT}{fault}\n")).unwrap_err();
            assert!(
                error.to_string().starts_with("glow.wgsl, line 3: ") && error.cause.contains(words),
                "{error}"
            );
        }
    }

    #[test]
    fn a_shader_with_no_proper_paint_is_told_what_to_write() {
        for source in ["", "fn paint() {}", "fn paint(surface: Surface) -> vec4f {"] {
            let error = Shader::new("glow.wgsl", source).unwrap_err();
            assert!(error.cause.contains("paint") && error.line.is_some() != source.is_empty(), "{error}");
        }
    }

    #[test]
    fn the_engines_own_names_are_free_for_a_game_to_use() {
        let names =
            "const SOLID = 1; fn shape() {} fn texel() {} struct Fragment { a: f32 } var<private> pane: f32;";
        let comments = "// struct Uniforms\n/* /* */ struct Uniforms */";
        assert_eq!(Shader::new("", &format!("{names}{comments}{PAINT}")).err(), None);
    }
}
