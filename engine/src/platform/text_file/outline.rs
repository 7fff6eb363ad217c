//! Finds the structure of a RON text, and the value that each comment belongs to.

use super::tokens::{Token, TokenKind, tokens};

/// A RON value, with its field name or map key.
#[derive(Default)]
pub(super) struct OutlineElement {
    /// The index of the enclosing element.
    pub(super) parent: usize,
    /// The field name or the map key. Empty for an item of a list or a tuple.
    pub(super) label: String,
    /// The value itself if it is an atom, or else the name before its brackets.
    pub(super) head: String,
    /// The value of the element's `id` field, if it has one.
    pub(super) id: Option<String>,
    /// The value of the element's `name` field, if it has one.
    pub(super) name: Option<String>,
    pub(super) first_line: usize,
    pub(super) last_line: usize,
}

/// The position of a comment relative to its element.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Above,
    EndOfFirstLine,
    AboveClosingBracket,
    EndOfLastLine,
    Below,
}

/// A comment, with the index of the element that it belongs to.
pub(super) struct Comment {
    pub(super) text: String,
    pub(super) element: usize,
    pub(super) position: Position,
}

/// The values and the comments of a RON text.
#[derive(Default)]
pub(super) struct Outline {
    /// The values. The first is the outermost, and parents come before their children.
    pub(super) elements: Vec<OutlineElement>,
    pub(super) comments: Vec<Comment>,
}

/// Builds an [`Outline`] from one token at a time.
#[derive(Default)]
struct OutlineBuilder {
    outline: Outline,
    /// The elements whose brackets are open, outermost first, and where each starts in `compact`.
    open: Vec<(usize, usize)>,
    /// The element that is being read, until its comma, and where it starts in `compact`.
    current: Option<(usize, usize)>,

    /// The element that the last token was part of, and that token's line.
    last: Option<(usize, usize)>,
    /// Comments on lines of their own, which belong to whatever comes next.
    waiting: Vec<String>,
    /// All tokens so far, without spaces or comments.
    compact: String,
}

impl Outline {
    pub(super) fn of(text: &str) -> Self {
        let mut builder = OutlineBuilder::default();
        tokens(text).for_each(|token| builder.add(token));

        // A text with only comments still needs an element for them to belong to.
        if builder.outline.elements.is_empty() {
            builder.outline.elements.push(OutlineElement::default());
            builder.assign_waiting(0, Position::Above);
        }

        builder.assign_waiting(0, Position::Below);
        builder.outline
    }
}

impl OutlineBuilder {
    fn add(&mut self, token: Token) {
        let element = match token.kind {
            TokenKind::Comment => return self.add_comment(token),
            TokenKind::Comma if self.open.is_empty() => return,
            TokenKind::Comma => {
                self.current = None;
                self.compact.push(',');
                return;
            }
            TokenKind::Close => {
                let Some((element, start)) = self.open.pop() else { return };
                self.assign_waiting(element, Position::AboveClosingBracket);
                self.current = Some((element, start));
                element
            }
            TokenKind::Open => {
                let (element, start) = self.current_or_new(token.line);
                self.open.push((element, start));
                self.current = None;
                element
            }
            TokenKind::Colon => {
                let (element, start) = self.current_or_new(token.line);
                let labeled = &mut self.outline.elements[element];

                // The tokens read so far turn out to be the element's key, and not its value.
                if labeled.label.is_empty() {
                    labeled.label = self.compact[start..].chars().take(1024).collect();
                    labeled.head.clear();
                }
                element
            }
            TokenKind::Atom => self.add_atom(token),
        };

        self.compact.push_str(token.text);
        self.outline.elements[element].last_line = token.line;
        self.last = Some((element, token.line));
    }

    /// Adds an atom to the current element, and returns that element.
    fn add_atom(&mut self, token: Token) -> usize {
        let (element, _) = self.current_or_new(token.line);
        let elements = &mut self.outline.elements;
        elements[element].head.push_str(token.text);

        let parent = elements[element].parent;
        match &*elements[element].label {
            "id" => elements[parent].id = Some(token.text.into()),
            "name" => elements[parent].name = Some(token.text.into()),
            _ => {}
        }
        element
    }

    /// Attaches a comment to the element before it on its line, or else leaves it waiting for the next element.
    fn add_comment(&mut self, token: Token) {
        let text = token.text.trim_end().to_owned();
        let Some((element, _)) = self.last.filter(|&(_, line)| line == token.line) else {
            return self.waiting.push(text);
        };

        let is_first_line = self.outline.elements[element].first_line == token.line;
        let position = if is_first_line { Position::EndOfFirstLine } else { Position::EndOfLastLine };
        self.outline.comments.push(Comment { text, element, position });
    }

    /// Returns the element that is being read and its start in `compact`, beginning one on `line` if necessary.
    fn current_or_new(&mut self, line: usize) -> (usize, usize) {
        let current = *self.current.get_or_insert_with(|| {
            let parent = self.open.last().map_or(0, |&(element, _)| element);
            self.outline.elements.push(OutlineElement {
                parent,
                first_line: line,
                ..OutlineElement::default()
            });
            (self.outline.elements.len() - 1, self.compact.len())
        });

        self.assign_waiting(current.0, Position::Above);
        current
    }

    fn assign_waiting(&mut self, element: usize, position: Position) {
        let comments = self.waiting.drain(..).map(|text| Comment { text, element, position });
        self.outline.comments.extend(comments);
    }
}
