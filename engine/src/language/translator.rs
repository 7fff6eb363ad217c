//! Looks messages up, with fallbacks, and formats them.

use std::{
    fmt::{self, Write},
    iter,
    ops::RangeInclusive,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use fanlight_render::{RichText, Span};
use fluent_bundle::{FluentArgs, FluentResource, FluentValue, concurrent::FluentBundle};
use rustc_hash::FxHashSet;
use unic_langid::LanguageIdentifier;

use super::{argument::Argument, catalog::Catalog};
use crate::base::warning;

/// The characters that stand for spans while a message is formatted. Unicode reserves them for such internal use.
const PLACEHOLDERS: RangeInclusive<char> = '\u{fdd0}'..='\u{fdef}';
/// The most distinct problems that are logged. A game could otherwise fill the memory with ids that it makes up.
const MOST_PROBLEMS: usize = 4096;

static ENGLISH: LazyLock<Catalog> = LazyLock::new(|| {
    Catalog::parse(include_str!("english.ftl").into()).expect("the engine's messages are valid")
});

/// The game's messages in one language, as [`Game::translator`](crate::generic::GameIn::translator) and
/// [`Scene::translator`](crate::generic::SceneIn::translator) give them. Clones are cheap.
///
/// A message that the language lacks is taken from the game's default language, and the log names it once. A message
/// that no language has is shown as its id.
///
/// ```
/// use fanlight::prelude::*;
///
/// // With `coins = { $count -> [one] A coin *[other] { $count } coins }` in a Fluent file.
/// fn draw_purse(scene: &Scene, list: &mut DrawList, coins: u32) {
///     let text = scene.translator().text_with("coins", [("count", coins)]);
///     list.text(&text, vec2(8.0, 8.0), 16.0, Color::WHITE);
/// }
/// ```
#[derive(Clone)]
pub struct Translator(Arc<Messages>);

struct Messages {
    tag: String,
    /// The bundles to try in turn.
    bundles: Vec<FluentBundle<Arc<FluentResource>>>,
    /// The number of bundles, from the first, that are in the chosen language. The others are fallbacks.
    own_bundles: usize,
    /// Whether the chosen language is the one that the game's code is written in.
    is_default: bool,
    /// The problems that have been logged, in any language.
    logged: Arc<Mutex<FxHashSet<String>>>,
}

impl Translator {
    /// Returns the tag of the language, such as `en` or `pt-BR`.
    pub fn language(&self) -> &str {
        &self.0.tag
    }

    /// Returns the message called `id`. An attribute is named after a dot, as in `sword.description`.
    pub fn text(&self, id: &str) -> String {
        self.format(id, None)
    }

    /// Returns the message called `id`, with a value for each of its variables.
    pub fn text_with<'a>(
        &self,
        id: &str,
        arguments: impl IntoIterator<Item = (&'a str, impl Into<Argument>)>,
    ) -> String {
        let value = |(name, argument): (&'a str, Argument)| match argument {
            Argument::Number(number) => (name, FluentValue::from(number)),
            Argument::Text(text) => (name, text.into()),
            Argument::Span(span) => (name, span.plain().to_owned().into()),
        };
        let values = arguments.into_iter().map(|(name, argument)| value((name, argument.into())));
        self.format(id, Some(&values.collect()))
    }

    /// Returns the message called `id`, in which each [`Span`] among the `arguments` keeps its color, font or picture.
    /// Spans after the 32nd are shown as plain text.
    pub fn rich_text<'a>(
        &self,
        id: &str,
        arguments: impl IntoIterator<Item = (&'a str, impl Into<Argument>)>,
    ) -> RichText {
        let mut spans = Vec::new();
        let plain = |text: &str| Argument::Text(text.replace(|it| PLACEHOLDERS.contains(&it), ""));
        let stand_in =
            |(name, argument): (&'a str, Argument)| match (argument, PLACEHOLDERS.clone().nth(spans.len())) {
                (Argument::Span(span), Some(placeholder)) => {
                    spans.push(span);
                    (name, Argument::Text(placeholder.into()))
                }
                (Argument::Span(span), None) => (name, plain(span.plain())),
                (Argument::Text(text), _) => (name, plain(&text)),
                (number, _) => (name, number),
            };
        let text =
            self.text_with(id, arguments.into_iter().map(|(name, it)| (name, it.into())).map(stand_in));

        let mut rich = RichText::default();
        let mut start = 0;
        for (at, character) in text.char_indices() {
            if let Some(span) =
                PLACEHOLDERS.clone().position(|it| it == character).and_then(|it| spans.get(it))
            {
                rich = rich.with(&text[start..at]).with(span.clone());
                start = at + character.len_utf8();
            }
        }
        rich.with(Span::text(&text[start..]))
    }

    /// Whether the language, or one that it falls back to, has a message called `id`.
    pub fn has(&self, id: &str) -> bool {
        self.find(id, None).is_some()
    }
}

impl Translator {
    /// Returns a translator for `language`, which shares this one's record of what has been logged.
    ///
    /// `own` has the catalogs of that language and of its relatives, best first. `default` has those of the game's
    /// default language.
    pub(crate) fn for_language(
        &self,
        language: &LanguageIdentifier,
        own: &[(&LanguageIdentifier, Vec<&Catalog>)],
        default: &(&LanguageIdentifier, Vec<&Catalog>),
    ) -> Self {
        let mut bundles = Vec::from_iter(own.iter().map(|(language, catalogs)| bundle(language, catalogs)));
        let engine = || bundle(&english(), &[&ENGLISH]);
        if language.language == english().language {
            bundles.push(engine());
        }
        let own_bundles = bundles.len();
        bundles.extend([bundle(default.0, &default.1), engine()]);

        let is_default = language.language == default.0.language;
        let logged = Arc::clone(&self.0.logged);
        Self(Arc::new(Messages { tag: language.to_string(), bundles, own_bundles, is_default, logged }))
    }

    /// Returns the message `id` if any language has it. A game's default language needs no such message, because the
    /// game's code has its own text for it.
    pub(crate) fn optional(&self, id: &str) -> Option<String> {
        if !self.has(id) && self.0.is_default { None } else { self.find_and_log(id, None) }
    }

    fn format(&self, id: &str, arguments: Option<&FluentArgs>) -> String {
        self.find_and_log(id, arguments).unwrap_or_else(|| id.to_owned())
    }

    fn find_and_log(&self, id: &str, arguments: Option<&FluentArgs>) -> Option<String> {
        let found = self.find(id, arguments);
        if found.as_ref().is_none_or(|found| found.is_fallback) {
            self.log_once(format!("the language {} has no message {id}", self.0.tag));
        }

        let found = found?;
        if let Some(cause) = found.fault {
            self.log_once(format!(
                "the message {id} is not complete in the language {}: {cause}",
                self.0.tag
            ));
        }
        Some(found.text)
    }

    fn find(&self, id: &str, arguments: Option<&FluentArgs>) -> Option<Found> {
        let (name, attribute) =
            id.split_once('.').map_or((id, None), |(name, attribute)| (name, Some(attribute)));
        self.0.bundles.iter().enumerate().find_map(|(rank, bundle)| {
            let message = bundle.get_message(name)?;
            let pattern = match attribute {
                Some(attribute) => message.get_attribute(attribute)?.value(),
                None => message.value()?,
            };

            let mut faults = Vec::new();
            let text = bundle.format_pattern(pattern, arguments, &mut faults).into_owned();
            Some(Found {
                text,
                is_fallback: rank >= self.0.own_bundles,
                fault: faults.first().map(ToString::to_string),
            })
        })
    }

    fn log_once(&self, problem: String) {
        let mut logged = self.0.logged.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.len() < MOST_PROBLEMS && !logged.contains(&problem) {
            warning!("{problem}");
            logged.insert(problem);
        }
    }
}

/// A formatted message.
struct Found {
    text: String,
    is_fallback: bool,
    /// The first reference in the message that could not be resolved.
    fault: Option<String>,
}

/// The default translator has only the engine's own messages, in English.
impl Default for Translator {
    fn default() -> Self {
        let bundles = vec![bundle(&english(), &[&ENGLISH])];
        Self(Arc::new(Messages {
            tag: "en".into(),
            bundles,
            own_bundles: 1,
            is_default: true,
            logged: Arc::default(),
        }))
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Translator").field(&self.language()).finish()
    }
}

fn english() -> LanguageIdentifier {
    "en".parse().expect("the tag is valid")
}

/// Returns a bundle of `catalogs`, in which a later catalog's message replaces an earlier one's.
fn bundle(language: &LanguageIdentifier, catalogs: &[&Catalog]) -> FluentBundle<Arc<FluentResource>> {
    // A language whose plural rules are unknown gets those of English.
    let mut bundle = FluentBundle::new_concurrent(vec![language.clone()]);
    // Invisible direction marks around each variable would end up in names and in tests' comparisons.
    bundle.set_use_isolating(false);
    bundle.add_builtins().expect("the bundle is empty");
    catalogs.iter().for_each(|catalog| bundle.add_resource_overriding(Arc::clone(&catalog.0)));
    bundle
}

/// Returns the id of the message that translates a `name` of some `kind`: `action` and "Open bag" give
/// `action-open-bag`. Fluent's ids are ASCII, so any other letter is written as `u` and its number in hexadecimal.
pub(crate) fn message_id(kind: &str, name: &str) -> String {
    let mut id = String::new();
    for word in
        iter::once(kind).chain(name.split(|it: char| !it.is_alphanumeric())).filter(|it| !it.is_empty())
    {
        if !id.is_empty() {
            id.push('-');
        }
        for character in word.chars() {
            match character.is_ascii() {
                true => id.push(character.to_ascii_lowercase()),
                false => _ = write!(id, "u{:x}", u32::from(character)),
            }
        }
    }
    id
}
