//! Finds the structure of a RON text, and the value that each comment belongs to.
//!
//! A text may have millions of values. An outline keeps only those that matter to comments, and forgets each of the
//! others as soon as it has been read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Token, TokenKind, tokens};

/// A RON value, with its field name or map key.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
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
    /// How many earlier siblings share the element's identity. Counted only for the identities that are searched for.
    pub(super) rank: usize,
    /// Whether the outline must keep the element, for its own sake or for that of a descendant.
    is_needed: bool,
    /// How many children have ended so far, by the number of their identity in the [`Search`].
    child_counts: FxHashMap<usize, usize>,
}

/// The key that tells an element from its siblings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity<'a> {
    Label(&'a str),
    Name(&'a str),
    Head(&'a str),
}

impl OutlineElement {
    pub(super) fn identity(&self) -> Identity<'_> {
        match &self.name {
            _ if !self.label.is_empty() => Identity::Label(&self.label),
            Some(name) => Identity::Name(name),
            None => Identity::Head(&self.head),
        }
    }

    /// Returns the element's id if it is in quotes, as the id of a scene's node is.
    pub(super) fn quoted_id(&self) -> Option<&str> {
        self.id.as_deref().filter(|id| id.starts_with('"'))
    }
}

/// The position of a comment relative to its element.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Position {
    Above,
    EndOfFirstLine,
    AboveClosingBracket,
    EndOfLastLine,
    Below,
}

/// A comment, with the index of the element that it belongs to.
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Comment {
    pub(super) text: String,
    pub(super) element: usize,
    pub(super) position: Position,
}

/// The comments of a RON text, and some of its values.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Outline {
    /// The values. The first is the outermost, and parents come before their children.
    pub(super) elements: Vec<OutlineElement>,
    pub(super) comments: Vec<Comment>,
}

/// The parts of a file that an outline counts and keeps, besides the elements that have comments.
#[derive(Default)]
struct Search<'a> {
    /// The identities whose ranks are counted, each with a number of its own.
    identities: FxHashMap<Identity<'a>, usize>,
    /// The number of the identity, and the rank, of the elements to keep.
    places: FxHashSet<(usize, usize)>,
    /// Whether to keep every element that has an id in quotes.
    keeps_ids: bool,
}

impl<'a> Search<'a> {
    /// Starts counting the ranks of an identity, and returns its number.
    fn count(&mut self, identity: Identity<'a>) -> usize {
        let next = self.identities.len();
        *self.identities.entry(identity).or_insert(next)
    }
}

/// Builds an [`Outline`] from one token at a time.
#[derive(Default)]
struct OutlineBuilder<'a> {
    search: Search<'a>,
    outline: Outline,
    /// The elements whose brackets are open, outermost first, and where each starts in `compact`.
    open: Vec<(usize, usize)>,
    /// The element that is being read, until its comma, and where it starts in `compact`.
    current: Option<(usize, usize)>,

    /// The element before the last comma. A comment after the comma may still belong to it, so it has not ended yet.
    ending: Option<usize>,
    /// The element that the last token was part of, and that token's line.
    last: Option<(usize, usize)>,
    /// Comments on lines of their own, which belong to whatever comes next.
    waiting: Vec<String>,
    /// All tokens so far, without spaces or comments.
    compact: String,
}

impl Outline {
    /// Returns the comments of `text`, with the elements that they belong to and the ancestors of those.
    pub(super) fn of_comments(text: &str) -> Self {
        // Counting every identity would take memory for each distinct number in a list, so a first pass finds the
        // identities that matter.
        let unranked = Self::of(text, Search::default());

        let mut search = Search::default();
        for element in &unranked.elements {
            search.count(element.identity());
        }

        Self::of(text, search)
    }

    /// Returns the elements of another `text` that could stand for one of the outline's own, by their place or their
    /// id, and the ancestors of those.
    pub(super) fn candidates_in(&self, text: &str) -> Vec<OutlineElement> {
        let mut search = Search { keeps_ids: true, ..Search::default() };
        for element in &self.elements {
            let number = search.count(element.identity());
            search.places.insert((number, element.rank));
        }

        Self::of(text, search).elements
    }

    fn of(text: &str, search: Search) -> Self {
        let mut builder = OutlineBuilder { search, ..OutlineBuilder::default() };
        tokens(text).for_each(|token| builder.add(token));

        // A damaged text may end inside brackets.
        let unfinished = builder.ending.or(builder.current.map(|(element, _)| element));
        unfinished.into_iter().for_each(|element| builder.end(element));
        while let Some((element, _)) = builder.open.pop() {
            builder.end(element);
        }

        // A text with only comments still needs an element for them to belong to.
        if builder.outline.elements.is_empty() {
            builder.outline.elements.push(OutlineElement::default());
            builder.assign_waiting(0, Position::Above);
        }

        builder.assign_waiting(0, Position::Below);
        builder.outline
    }
}

impl OutlineBuilder<'_> {
    fn add(&mut self, token: Token) {
        if !matches!(token.kind, TokenKind::Comment | TokenKind::Comma)
            && let Some(element) = self.ending.take()
        {
            self.end(element);
        }

        let element = match token.kind {
            TokenKind::Comment => return self.add_comment(token),
            TokenKind::Comma if self.open.is_empty() => return,
            TokenKind::Comma => {
                if let Some((element, _)) = self.current.take() {
                    self.ending = Some(element);
                }

                self.compact.push(',');
                return;
            }
            TokenKind::Close => {
                let Some((element, start)) = self.open.pop() else { return };
                if let Some((last_child, _)) = self.current {
                    self.end(last_child);
                }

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

    /// Ranks an element that has been read to its end. Forgets the element and its descendants unless it is wanted.
    fn end(&mut self, element: usize) {
        // The outermost element has no siblings, and is always kept.
        if element == 0 {
            return;
        }

        let (earlier, from_element) = self.outline.elements.split_at_mut(element);
        let ended = &mut from_element[0];
        let parent = &mut earlier[ended.parent];

        let mut is_in_wanted_place = false;
        if let Some(&number) = self.search.identities.get(&ended.identity()) {
            let count = parent.child_counts.entry(number).or_insert(0);
            ended.rank = *count;
            *count += 1;
            is_in_wanted_place = self.search.places.contains(&(number, ended.rank));
        }

        let is_needed = ended.is_needed || (self.search.keeps_ids && ended.quoted_id().is_some());
        parent.is_needed |= is_needed;
        if !is_needed && !is_in_wanted_place {
            self.outline.elements.truncate(element);
        }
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
        self.outline.elements[element].is_needed = true;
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
        self.outline.elements[element].is_needed |= !self.waiting.is_empty();
        let comments = self.waiting.drain(..).map(|text| Comment { text, element, position });
        self.outline.comments.extend(comments);
    }
}
