//! Joins a game's WGSL to the engine's, checks it, and finds its uniforms.

use std::{error::Error, iter, sync::LazyLock};

use naga::{
    Module, ScalarKind, SourceLocation, TypeInner,
    valid::{Capabilities, ValidationFlags, Validator},
};

use crate::id;

/// The most that a shader's uniforms can take.
pub(crate) const UNIFORM_BYTES: usize = 256;
/// Starts each of the engine's names, so that a game's shader can use any other.
pub(crate) const PRIVATE: &str = "fanlight_";
const PUBLIC: &str = "game_";
const LONGEST_SOURCE: usize = 1 << 20;

const BASE: &str = concat!(include_str!("quad.wgsl"), include_str!("full.wgsl"));
const CUSTOM: &str = include_str!("custom.wgsl");

pub(crate) static ENGINE_SOURCE: LazyLock<String> = LazyLock::new(|| renamed(BASE));
static CUSTOM_SOURCE: LazyLock<String> = LazyLock::new(|| renamed(&[BASE, CUSTOM].concat()));

/// Why a shader was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}{}: {cause}", line.map_or(String::new(), |line| format!(", line {line}")))]
#[non_exhaustive]
pub struct ShaderError {
    /// What the shader is called, such as its file.
    pub name: String,
    /// The line that is wrong, from 1, if one is.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

/// A shader that is known to be sound.
pub(crate) struct Compiled {
    pub(crate) id: u64,
    pub(crate) name: String,
    /// The game's source and then the engine's. In that order, line numbers are the game's own.
    pub(crate) source: String,
    pub(super) fields: Vec<Field>,
}

/// A member of the game's `Uniforms`.
pub(super) struct Field {
    pub(super) name: String,
    /// As WGSL spells it.
    pub(super) type_name: String,
    pub(super) offset: usize,
}

impl Compiled {
    pub(super) fn new(name: &str, game: &str) -> Result<Self, ShaderError> {
        let refusal = |at: Option<SourceLocation>, cause: String| {
            let line = at.filter(|at| at.offset as usize <= game.len()).map(|at| at.line_number as usize);
            ShaderError { name: name.into(), line, cause }
        };
        if game.len() > LONGEST_SOURCE {
            return Err(refusal(None, "it is longer than 1 MiB".into()));
        }
        let mut source = format!("{game}\n{}", *CUSTOM_SOURCE);
        if declares_uniforms(game) {
            source += "@group(2) @binding(0) var<uniform> uniforms: Uniforms;\n";
        }
        let in_game = |span: naga::Span| span.to_range().is_some_and(|it| it.start <= game.len());
        let module = naga::front::wgsl::parse_str(&source).map_err(|error| {
            match error.labels().map(|(span, _)| span).find(|&span| in_game(span)) {
                Some(span) => refusal(Some(span.location(&source)), error.message().into()),
                None => refusal(None, outside_the_game(error.message())),
            }
        })?;
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
            let causes = iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
            let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            match error.spans().map(|&(span, _)| span).filter(|&span| in_game(span)).last() {
                Some(span) => refusal(Some(span.location(&source)), cause),
                None => refusal(None, outside_the_game(&cause)),
            }
        })?;

        let bindings = module.global_variables.iter().filter(|(_, global)| global.binding.is_some());
        let bindings = bindings.map(|(handle, _)| module.global_variables.get_span(handle));
        let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
        if let Some(span) = bindings.chain(overrides).find(|&span| in_game(span)) {
            let cause =
                "a shader cannot have bindings or overrides. Declare `struct Uniforms`, and read `uniforms`";
            return Err(refusal(Some(span.location(&source)), cause.into()));
        }
        let fields = fields(&module).map_err(|(span, cause)| refusal(Some(span.location(&source)), cause))?;
        Ok(Self { id: id::unique(), name: name.into(), source, fields })
    }
}

/// A fault that shows only in the engine's part is one that the game's part has left open.
fn outside_the_game(cause: &str) -> String {
    format!(
        "it must define `fn paint(surface: Surface) -> vec4f`, and close every brace ({})",
        cause.replace(PRIVATE, "")
    )
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn declares_uniforms(source: &str) -> bool {
    let (mut code, mut depth, mut rest) = (String::new(), 0, source);
    while let Some(character) = rest.chars().next() {
        let skipped = match rest.as_bytes() {
            [b'/', b'*', ..] => {
                depth += 1;
                2
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                2
            }
            [b'/', b'/', ..] if depth == 0 => rest.find('\n').unwrap_or(rest.len()),
            _ => character.len_utf8(),
        };
        code.push(if depth == 0 { character } else { ' ' });
        rest = &rest[skipped..];
    }
    let words = code.split(|character| !is_in_word(character)).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|pair| pair == ("struct", "Uniforms"))
}

/// Gives each name that `source` declares the private prefix, unless it has the public one, which it loses.
fn renamed(source: &str) -> String {
    fn declared(line: &str) -> Option<&str> {
        let declaration =
            line.rsplit_once(") ").filter(|_| line.starts_with("@group")).map_or(line, |it| it.1);
        let (keyword, rest) = declaration.split_once(' ')?;
        let is_declaration = ["const", "fn", "struct"].contains(&keyword) || keyword.starts_with("var");
        rest.split(|character| !is_in_word(character)).next().filter(|_| is_declaration)
    }
    let names = Vec::from_iter(source.lines().filter_map(declared));
    source.split_inclusive(|character| !is_in_word(character)).fold(String::new(), |all, piece| {
        let is_private = names.contains(&piece.trim_end_matches(|character| !is_in_word(character)));
        match piece.strip_prefix(PUBLIC) {
            Some(public) => all + public,
            None => all + if is_private { PRIVATE } else { "" } + piece,
        }
    })
}

fn fields(module: &Module) -> Result<Vec<Field>, (naga::Span, String)> {
    let uniforms = module.types.iter().find(|(_, it)| it.name.as_deref() == Some("Uniforms"));
    let Some((handle, naga::Type { inner: TypeInner::Struct { members, span: bytes }, .. })) = uniforms
    else {
        return Ok(Vec::new());
    };
    let refusal = |cause| (module.types.get_span(handle), cause);
    if *bytes as usize > UNIFORM_BYTES {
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
