//! What can be told from WGSL, and done to it, without parsing it.

/// Starts each of the engine's names, so that a game's shader can use any other.
pub(crate) const PRIVATE: &str = "fanlight_";
const PUBLIC: &str = "game_";
/// The parser recurses once for each operator of an expression.
const MOST_OPERATORS: usize = 500;

/// A shader's source, with its comments blanked out.
pub(super) struct Code(String);

impl Code {
    pub(super) fn new(source: &str) -> Self {
        let (mut code, mut depth, mut rest) = (String::new(), 0, source);
        while let Some(character) = rest.chars().next() {
            let (skipped, nesting) = match rest.as_bytes() {
                [b'/', b'*', ..] => (2, 1),
                [b'*', b'/', ..] if depth > 0 => (2, -1),
                [b'/', b'/', ..] if depth == 0 => (rest.find('\n').unwrap_or(rest.len()), 0),
                _ => (character.len_utf8(), 0),
            };
            let is_code = depth == 0 && skipped == character.len_utf8();
            code.push(if is_code || character == '\n' { character } else { ' ' });
            (rest, depth) = (&rest[skipped..], depth + nesting);
        }
        Self(code)
    }

    /// Each name that is declared outside any braces, with its keyword and its line.
    pub(super) fn declarations(&self) -> Vec<(&str, &str, usize)> {
        let (mut all, mut keyword, mut depth, mut line, mut in_angles) = (Vec::new(), None, 0, 1, false);
        for piece in self.0.split_inclusive(|character| !is_in_word(character)) {
            match word(piece) {
                word if word.is_empty() || depth > 0 || in_angles => {}
                word @ ("alias" | "const" | "fn" | "struct" | "var") => keyword = Some(word),
                name => all.extend(keyword.take().map(|keyword| (keyword, name, line))),
            }
            // A variable's address space comes between its keyword and its name.
            in_angles = keyword.is_some() && (piece.ends_with('<') || (in_angles && !piece.ends_with('>')));
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            line += usize::from(piece.ends_with('\n'));
        }
        all
    }

    /// The line on which an expression gets too long for the parser.
    pub(super) fn overlong_line(&self) -> Option<usize> {
        let (mut operators, mut line) = (0, 1);
        self.0.chars().find_map(|character| {
            match character {
                ';' | ',' | '{' | '}' => operators = 0,
                '\n' => line += 1,
                _ => operators += usize::from("+-*/%&|^<>=!~.[".contains(character)),
            }
            (operators > MOST_OPERATORS).then_some(line)
        })
    }

    /// Each name that comes just before a parenthesis, attributes aside.
    pub(super) fn calls(&self) -> impl Iterator<Item = &str> {
        self.0
            .split_inclusive(|character| !is_in_word(character) && character != '@')
            .filter_map(|piece| piece.strip_suffix('('))
    }

    /// Gives each name that it declares the private prefix, unless that has the public one, which it loses.
    pub(super) fn renamed(&self) -> String {
        let names = Vec::from_iter(self.declarations().into_iter().map(|(_, name, _)| name));
        let rename = |all: String, piece: &str| match piece.strip_prefix(PUBLIC) {
            Some(public) => all + public,
            None => all + if names.contains(&word(piece)) { PRIVATE } else { "" } + piece,
        };
        self.0.split_inclusive(|character| !is_in_word(character)).fold(String::new(), rename)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word(piece: &str) -> &str {
    piece.trim_end_matches(|character| !is_in_word(character))
}
