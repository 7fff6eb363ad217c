//! Joins a game's WGSL to the engine's, checks it, and finds its uniforms.

use std::{error::Error, iter, sync::LazyLock};

use naga::{
    AddressSpace, Module, ScalarKind, Span, TypeInner,
    valid::{Capabilities, ValidationFlags, Validator},
};
use rustc_hash::FxHashSet;

use super::words::{Code, PRIVATE};
use crate::base::id;

/// The most that a shader's uniforms can take.
pub(crate) const UNIFORM_BYTES: usize = 256;
const LONGEST_SOURCE: usize = 1 << 20;

const BASE: &str = concat!(include_str!("quad.wgsl"), include_str!("full.wgsl"));
const CUSTOM: &str = include_str!("custom.wgsl");

pub(crate) static ENGINE_SOURCE: LazyLock<String> = LazyLock::new(|| Code::new(BASE).renamed());
static CUSTOM_SOURCE: LazyLock<String> = LazyLock::new(|| Code::new(&[BASE, CUSTOM].concat()).renamed());

/// WGSL's own functions that the engine calls. A game's shader would replace one by declaring its name.
static BUILT_INS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let engine = Code::new(&CUSTOM_SOURCE);
    let own = Vec::from_iter(engine.declarations().into_iter().map(|(_, name, _)| name).chain(["paint"]));
    engine.calls().filter(|name| !own.contains(name)).map(String::from).collect()
});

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
        let refusal = |line, cause: &str| ShaderError { name: name.into(), line, cause: cause.into() };
        if game.len() > LONGEST_SOURCE {
            return Err(refusal(None, "it is longer than 1 MiB"));
        }
        let code = Code::new(game);
        if let Some(line) = code.overlong_line() {
            return Err(refusal(Some(line), "an expression has more than 500 operators"));
        }
        let declarations = code.declarations();
        let line_of =
            |keyword, name| declarations.iter().find(|it| (it.0, it.1) == (keyword, name)).map(|it| it.2);
        let mut source = format!("{game}\n{}", *CUSTOM_SOURCE);
        if line_of("struct", "Uniforms").is_some() {
            source += "@group(2) @binding(0) var<uniform> uniforms: Uniforms;\n";
        }

        let in_game = |span: &Span| span.to_range().is_some_and(|it| it.start <= game.len());
        let at = |span: Option<Span>, cause: &str| match span {
            Some(span) => refusal(Some(span.location(&source).line_number as usize), cause),
            // A fault that shows only in the engine's part is one that the game's part has caused.
            None => {
                let advice = "it must define `fn paint(surface: Surface) -> vec4f`, and close every brace";
                refusal(line_of("fn", "paint"), &format!("{advice} ({})", cause.replace(PRIVATE, "")))
            }
        };
        if let Some((_, name, line)) = declarations.iter().find(|it| BUILT_INS.contains(it.1)) {
            return Err(refusal(
                Some(*line),
                &format!("`{name}` is built into WGSL. Use that, or give this another name"),
            ));
        }
        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|error| at(error.labels().map(|(span, _)| span).find(in_game), error.message()))?;
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).map_err(|error| {
            let causes = iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
            let cause = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            at(error.spans().map(|&(span, _)| span).filter(in_game).last(), &cause)
        })?;

        let shared =
            module.global_variables.iter().filter(|(_, global)| global.space != AddressSpace::Private);
        let shared = shared.map(|(handle, _)| module.global_variables.get_span(handle));
        let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
        if let span @ Some(_) = shared.chain(overrides).find(in_game) {
            let cause = "a shader cannot have bindings, overrides or variables that are not private. Declare \
                         `struct Uniforms`, and read `uniforms`";
            return Err(at(span, cause));
        }
        let fields = fields(&module).map_err(|(span, cause)| at(Some(span), &cause))?;
        Ok(Self { id: id::unique(), name: name.into(), source, fields })
    }
}

fn fields(module: &Module) -> Result<Vec<Field>, (Span, String)> {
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
