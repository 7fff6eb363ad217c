//! Joins a game's WGSL to the engine's, checks it, and finds its uniforms.

use std::{error::Error, iter};

use naga::{
    AddressSpace, Module, ScalarKind, ShaderStage, Span, TypeInner,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

use super::{
    scan::{Code, PRIVATE},
    template::Template,
};
use crate::base::id;

/// The greatest size of a shader's `Uniforms`, in bytes.
pub(crate) const UNIFORM_BYTES: usize = 256;
const MAX_SOURCE_BYTES: usize = 1 << 20;

/// An error in the WGSL source of a [`Shader`](crate::Shader).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}{}: {cause}", line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct ShaderError {
    /// The name that the shader was given, such as the name of its file.
    pub name: String,
    /// The line of the shader's source that is wrong, counted from 1, or `None` if no one line is to blame.
    pub line: Option<usize>,
    /// A description of what is wrong.
    pub cause: String,
}

/// A game's shader that has been joined to the engine's WGSL, and has passed validation.
pub(crate) struct Compiled {
    pub(crate) id: u64,
    pub(crate) name: String,
    /// The game's source and then the engine's. In that order, line numbers are the game's own.
    pub(crate) source: String,
    /// The game's part of the source, which is what a saved game holds.
    #[cfg(feature = "saves")]
    pub(crate) own_source: String,
    pub(super) fields: Vec<Field>,
    /// The words in the game's source, outside its comments.
    #[cfg(feature = "3d")]
    words: rustc_hash::FxHashSet<String>,
}

/// A member of the game's `Uniforms` struct.
pub(super) struct Field {
    pub(super) name: String,
    /// The member's type, as WGSL spells it.
    pub(super) type_name: String,
    /// The member's offset in the struct, in bytes.
    pub(super) offset: usize,
}

impl Compiled {
    /// Joins the source `game` to the engine's and validates the result. Errors call the shader `name`.
    pub(super) fn new(template: &Template, name: &str, game: &str) -> Result<Self, ShaderError> {
        let refusal = |line, cause: &str| ShaderError { name: name.into(), line, cause: cause.into() };

        // These limits protect naga, so they are checked before it runs.
        if game.len() > MAX_SOURCE_BYTES {
            return Err(refusal(None, "it is longer than 1 MiB"));
        }
        let code = Code::new(game);
        if let Some(line) = code.overlong_line() {
            return Err(refusal(Some(line), "an expression has more than 500 operators"));
        }

        let declarations = code.declarations();
        if let Some(clash) = declarations.iter().find(|it| template.built_ins.contains(it.name)) {
            let cause = format!("`{}` is built into WGSL. Use that, or give this another name", clash.name);
            return Err(refusal(Some(clash.line), &cause));
        }

        let line_of = |keyword: &str, name: &str| {
            declarations.iter().find(|it| it.keyword == keyword && it.name == name).map(|it| it.line)
        };
        let hook_line = template.hooks.iter().find_map(|hook| line_of("fn", hook.name));
        let source = template.joined(game, |keyword, name| line_of(keyword, name).is_some());

        let in_game = |span: &Span| span.to_range().is_some_and(|it| it.start <= Template::end_of(game));
        let error_at = |span: Option<Span>, cause: &str| match span {
            Some(span) => refusal(Some(span.location(&source).line_number as usize), cause),
            // A fault that shows only in the engine's part is one that the game's part has caused.
            None => refusal(
                hook_line,
                &format!("{}, and close every brace ({})", template.advice, cause.replace(PRIVATE, "")),
            ),
        };

        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|error| error_at(error.labels().map(|(span, _)| span).find(in_game), error.message()))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(
            |error| {
                let causes = iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
                let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
                error_at(error.spans().map(|&(span, _)| span).filter(in_game).last(), &cause)
            },
        )?;

        // The engine lays out every binding and gives no override a value, so a game's own could not be supplied.
        let shared =
            module.global_variables.iter().filter(|(_, global)| global.space != AddressSpace::Private);
        let shared = shared.map(|(handle, _)| module.global_variables.get_span(handle));
        let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
        if let span @ Some(_) = shared.chain(overrides).find(in_game) {
            let cause = "a shader cannot have bindings, overrides or variables that are not private. Declare \
                         `struct Uniforms`, and read `uniforms`";
            return Err(error_at(span, cause));
        }

        if let Some(line) =
            line_of("fn", "move_vertex").filter(|_| reads_scenery_for_vertices(&module, &info))
        {
            let cause = "`move_vertex` cannot call `scene_depth`, `sky_light` or `standard_ambient`";
            return Err(refusal(Some(line), cause));
        }

        if hook_line.is_none() {
            return Err(refusal(None, template.advice));
        }

        let fields = uniform_fields(&module).map_err(|(span, cause)| error_at(Some(span), &cause))?;
        Ok(Self {
            id: id::unique(),
            name: name.into(),
            source: with_aligned_uniforms(source, &module),
            #[cfg(feature = "saves")]
            own_source: game.into(),
            fields,
            #[cfg(feature = "3d")]
            words: code.words().map(String::from).collect(),
        })
    }

    /// Whether the game's source has this word, such as a keyword or the name of a function.
    #[cfg(feature = "3d")]
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.words.contains(word)
    }
}

/// Returns the members of the module's `Uniforms` struct, its size in bytes and its place in the source.
fn uniforms_struct(module: &Module) -> Option<(&[naga::StructMember], u32, Span)> {
    let (handle, uniforms) = module.types.iter().find(|(_, it)| it.name.as_deref() == Some("Uniforms"))?;
    let TypeInner::Struct { members, span: bytes } = &uniforms.inner else { return None };
    Some((members, *bytes, module.types.get_span(handle)))
}

/// Rounds the size of the `Uniforms` struct up to a multiple of 16 bytes, as WebGL2 demands. No member's offset changes.
fn with_aligned_uniforms(mut source: String, module: &Module) -> String {
    let unaligned = uniforms_struct(module).filter(|(_, bytes, _)| !bytes.is_multiple_of(16));
    let Some(text) = unaligned.and_then(|(.., span)| span.to_range()) else { return source };

    let aligned = Code::new(&source[text.clone()]).with_first_member_aligned(16);
    source.replace_range(text, &aligned);
    source
}

#[cfg(test)]
#[test]
fn uniforms_with_alignments_of_their_own_are_padded_and_keep_their_offsets() {
    let cases = [
        ("a: f32, b: f32", vec![0, 4]),
        ("a: f32, @align(8) b: f32, c: f32, d: f32", vec![0, 8, 12, 16]),
        ("/* é: @align */ @size(8) @ align ((2) * 2) aligned: f32, b: f32,", vec![0, 8]),
    ];
    for (members, offsets) in cases {
        let source = format!("struct Uniforms {{ {members} }}");
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let module = naga::front::wgsl::parse_str(&with_aligned_uniforms(source, &module)).unwrap();

        let (members, bytes, _) = uniforms_struct(&module).unwrap();
        assert_eq!(bytes % 16, 0);
        assert_eq!(Vec::from_iter(members.iter().map(|member| member.offset)), offsets);
    }
}

/// Whether a vertex shader reads the bind group that only fragment shaders of meshes have.
fn reads_scenery_for_vertices(module: &Module, info: &ModuleInfo) -> bool {
    const SCENERY_GROUP: u32 = 3;
    let globals = module.global_variables.iter();
    let mut scenery =
        globals.filter(|(_, global)| global.binding.is_some_and(|it| it.group == SCENERY_GROUP));
    scenery.any(|(global, _)| {
        let mut entries = module.entry_points.iter().enumerate();
        entries.any(|(index, entry)| {
            entry.stage == ShaderStage::Vertex && !info.get_entry_point(index)[global].is_empty()
        })
    })
}

/// Returns the members of the module's `Uniforms` struct, if it has one. An error has the struct's span and a cause.
fn uniform_fields(module: &Module) -> Result<Vec<Field>, (Span, String)> {
    let Some((members, bytes, span)) = uniforms_struct(module) else { return Ok(Vec::new()) };

    let refusal = |cause| (span, cause);
    if bytes as usize > UNIFORM_BYTES {
        return Err(refusal(format!("`Uniforms` takes {bytes} bytes, and the limit is {UNIFORM_BYTES}")));
    }

    let field = |member: &naga::StructMember| {
        let name = member.name.clone().unwrap_or_default();
        let type_name = match module.types[member.ty].inner {
            TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Float => "f32".into(),
            TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Sint => "i32".into(),
            TypeInner::Scalar(scalar) if scalar.kind == ScalarKind::Uint => "u32".into(),
            TypeInner::Vector { size, scalar } if scalar.kind == ScalarKind::Float => {
                format!("vec{}f", size as u8)
            }
            _ => {
                return Err(refusal(format!(
                    "the uniform `{name}` must be f32, i32, u32, vec2f, vec3f or vec4f"
                )));
            }
        };
        Ok(Field { name, type_name, offset: member.offset as usize })
    };
    members.iter().map(field).collect()
}
