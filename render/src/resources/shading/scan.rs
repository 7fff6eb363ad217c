//! Scans WGSL as text, for the jobs that naga cannot do.
//!
//! naga parses and validates every shader, and finds its uniforms and bindings. But its lexer and syntax tree are
//! private. All that it offers is to turn a whole, correct program into a module, and each job here comes before there
//! is such a program, or needs something that a module has lost:
//!
//! * [`Code::overlong_line`] protects naga itself. naga limits the nesting of brackets, but not a chain such as
//!   `a + b + c`, and then recurses once for each operator. A long chain would overflow the stack.
//! * [`Code::declarations`] reads a game's shader, which does not parse alone because it uses the engine's names. Its
//!   declarations decide what is appended to it (`uniforms` needs a `struct Uniforms`). They also give the line to
//!   blame when the joined source does not parse, as when a game's variable hides a built-in function.
//! * [`Code::calls`] finds the names of the built-in functions that the engine calls. In a module, those calls are
//!   enum variants with no names, and the table that maps names to them is private.
//! * [`Code::renamed`] rewrites names in the engine's source, which must stay text so that it can be appended to a
//!   game's. naga cannot link modules, and the engine's part does not parse alone, since it calls the game's `paint`.

/// The prefix that is added to each of the engine's own names, so that a game's shader can use any other name.
pub(crate) const PRIVATE: &str = "fanlight_";
/// The prefix that marks a name in the engine's source as one for games to use. Renaming removes it.
const PUBLIC: &str = "game_";
/// The most operators that one expression may have.
const MAX_OPERATORS: usize = 500;

/// The characters that end a line comment in WGSL.
const LINE_BREAKS: [char; 7] = ['\n', '\u{b}', '\u{c}', '\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// A shader's source, with its comments replaced by spaces. Line numbers are unchanged.
pub(super) struct Code(String);

/// A name that is declared at module scope.
pub(super) struct Declaration<'a> {
    /// The keyword before the name, such as `fn` or `struct`.
    pub(super) keyword: &'a str,
    pub(super) name: &'a str,
    /// The line that the name is on, from 1.
    pub(super) line: usize,
}

/// An upper bound on the depth of the expression that is being read within one pair of parentheses.
#[derive(Default)]
struct ChainDepth {
    /// The operators so far in the current argument, outside any inner parentheses.
    operators: usize,
    /// The depth of the deepest inner parentheses in the current argument.
    inner: usize,
    /// The depth of the deepest earlier argument.
    earlier: usize,
}

impl ChainDepth {
    fn total(&self) -> usize {
        self.earlier.max(self.operators + self.inner)
    }
}

impl Code {
    /// Returns the code, which is one valid struct, with this alignment in place of any that its first member has.
    pub(super) fn with_first_member_aligned(self, bytes: u32) -> String {
        let mut code = self.0;
        let start = code.find('{').map_or(0, |brace| brace + 1);
        let end = code.find(':').unwrap_or(start);

        let mut attributes = code[start..end].match_indices('@').map(|(place, _)| start + place);
        if let Some(old) = attributes.find(|&place| code[place + 1..].trim_start().starts_with("align")) {
            let mut depth = 0;
            let length = code[old..].find(|character| {
                depth += i32::from(character == '(') - i32::from(character == ')');
                character == ')' && depth == 0
            });
            code.replace_range(old..=old + length.unwrap_or(0), "");
        }

        code.insert_str(start, &format!("@align({bytes}) "));
        code
    }

    /// Copies `source` without its comments.
    pub(super) fn new(source: &str) -> Self {
        let mut code = String::new();
        let mut rest = source;
        // WGSL's block comments nest.
        let mut comment_depth = 0;

        while let Some(character) = rest.chars().next() {
            let (length, depth_change) = match rest.as_bytes() {
                [b'/', b'*', ..] => (2, 1),
                [b'*', b'/', ..] if comment_depth > 0 => (2, -1),
                [b'/', b'/', ..] if comment_depth == 0 => (rest.find(LINE_BREAKS).unwrap_or(rest.len()), 0),
                _ => (character.len_utf8(), 0),
            };

            // Only a comment's markers, and line comments, are longer than one character.
            let is_code = comment_depth == 0 && length == character.len_utf8();
            code.push(if is_code || character == '\n' { character } else { ' ' });

            rest = &rest[length..];
            comment_depth += depth_change;
        }
        Self(code)
    }

    /// Returns each name that is declared outside any braces, in order.
    pub(super) fn declarations(&self) -> Vec<Declaration<'_>> {
        let mut declarations = Vec::new();
        // The keyword whose name is still to come.
        let mut keyword = None;
        let mut brace_depth = 0;
        let mut line = 1;
        let mut in_angles = false;

        for piece in self.pieces() {
            match word(piece) {
                word if word.is_empty() || brace_depth > 0 || in_angles => {}
                word @ ("alias" | "const" | "fn" | "struct" | "var") => keyword = Some(word),
                name => {
                    if let Some(keyword) = keyword.take() {
                        declarations.push(Declaration { keyword, name, line });
                    }
                }
            }

            // A variable's address space comes between its keyword and its name, as in `var<private> name`.
            in_angles = keyword.is_some() && (piece.ends_with('<') || (in_angles && !piece.ends_with('>')));
            brace_depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            line += usize::from(piece.ends_with('\n'));
        }
        declarations
    }

    /// Returns the line on which a chain of operators first grows longer than [`MAX_OPERATORS`], if one does.
    pub(super) fn overlong_line(&self) -> Option<usize> {
        let mut chain = ChainDepth::default();
        let mut outer_chains = Vec::new();
        let mut line = 1;

        self.0.chars().find_map(|character| {
            match character {
                ';' | '{' | '}' => chain = ChainDepth::default(),
                ',' => chain = ChainDepth { earlier: chain.total(), ..ChainDepth::default() },
                '(' => outer_chains.push(std::mem::take(&mut chain)),
                ')' => {
                    let closed = chain.total();
                    chain = outer_chains.pop().unwrap_or_default();
                    chain.inner = chain.inner.max(closed);
                }
                '\n' => line += 1,
                _ => chain.operators += usize::from("+-*/%&|^<>=!~.[".contains(character)),
            }
            (chain.total() > MAX_OPERATORS).then_some(line)
        })
    }

    /// Returns each name that comes just before a parenthesis. An attribute keeps its `@`, and so matches no function.
    pub(super) fn calls(&self) -> impl Iterator<Item = &str> {
        self.0
            .split_inclusive(|character| !is_in_word(character) && character != '@')
            .filter_map(|piece| piece.strip_suffix('('))
    }

    /// Returns the source with the [`PUBLIC`] prefix removed, and [`PRIVATE`] added to every other declared name.
    pub(super) fn renamed(&self) -> String {
        let names = Vec::from_iter(self.declarations().into_iter().map(|declaration| declaration.name));

        let mut renamed = String::new();
        for piece in self.pieces() {
            let public = piece.strip_prefix(PUBLIC);
            if public.is_none() && names.contains(&word(piece)) {
                renamed += PRIVATE;
            }
            renamed += public.unwrap_or(piece);
        }
        renamed
    }

    #[cfg(feature = "3d")]
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.pieces().map(word)
    }

    /// Splits the source into pieces, each of which is a word (perhaps empty) and the one character that ends it.
    fn pieces(&self) -> impl Iterator<Item = &str> {
        self.0.split_inclusive(|character| !is_in_word(character))
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Returns a piece without the character that ends it.
fn word(piece: &str) -> &str {
    piece.trim_end_matches(|character| !is_in_word(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_counted_across_the_commas_of_its_calls() {
        let chain = |terms| Code::new(&format!("\nlet a = {};", vec!["max(b.x, -1.0)"; terms].join(" + ")));
        assert_eq!(chain(400).overlong_line(), None);
        assert_eq!(chain(600).overlong_line(), Some(2));

        let table = Code::new(&format!("const A = array({});", vec!["-1.0"; 5000].join(", ")));
        assert_eq!(table.overlong_line(), None);
    }

    #[test]
    fn a_carriage_return_ends_a_line_comment() {
        let code = Code::new("// a note\rstruct Uniforms { a: f32 }");
        assert_eq!(code.declarations()[0].name, "Uniforms");
    }
}
