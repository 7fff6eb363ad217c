//! The languages that a game has loaded, and the choice among them.

use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

use super::GameIn;
use crate::{
    assets::Asset,
    base::{error::GameResult, warning},
    language::{Catalog, Translator},
    scene::SceneIn,
    spatial::space::Space,
};

const FILE: &str = "language";
const VERSION: u32 = 1;
/// The name under which a replay holds the user's preferences.
const RECORDED_AS: &str = "fanlight languages";

#[derive(Default)]
pub(super) struct Languages {
    /// The languages in the order that they were first loaded, so the default language is first.
    loaded: Vec<Language>,
    /// The languages that the user would like, best first.
    preferred: Vec<LanguageIdentifier>,
}

struct Language {
    id: LanguageIdentifier,
    tag: String,
    /// The language's name for itself.
    name: String,
    catalogs: Vec<Asset<Catalog>>,
}

/// The contents of the settings file.
#[derive(Serialize, Deserialize)]
struct SavedLanguage {
    language: String,
}

impl Language {
    fn contents(&self) -> (&LanguageIdentifier, Vec<&Catalog>) {
        (&self.id, self.catalogs.iter().map(|catalog| &**catalog).collect())
    }
}

impl Languages {
    /// Returns the loaded languages that suit any of `wanted`, best first. Regions may differ.
    fn matching(&self, wanted: &[LanguageIdentifier]) -> Vec<&Language> {
        let available = Vec::from_iter(self.loaded.iter().map(|language| language.id.clone()));
        let found = negotiate_languages(wanted, &available, None, NegotiationStrategy::Filtering);
        found.into_iter().filter_map(|id| self.loaded.iter().find(|language| language.id == *id)).collect()
    }

    /// Returns a translator for `language`, which must be loaded.
    fn translator(&self, language: &Language, earlier: &Translator) -> Translator {
        let own = self.matching(std::slice::from_ref(&language.id));
        let own = Vec::from_iter(own.into_iter().map(Language::contents));
        earlier.for_language(&language.id, &own, &self.loaded[0].contents())
    }
}

/// # Languages
///
/// The game starts in the language of the `--language` flag, or else the one that the user last chose, or else the
/// system's. If none of those is loaded, it starts in its default language.
impl<S: Space> GameIn<S> {
    /// Loads the Fluent file called `name` as messages of the language with this `tag`, such as `en` or `pt-BR`.
    ///
    /// The first language that is loaded is the game's default language. A language can have several files, and a later
    /// file's message replaces an earlier one's. The files are hot reloaded.
    ///
    /// ```no_run
    /// # use fanlight::prelude::*;
    /// # fn setup(game: &mut Game) -> GameResult {
    /// game.load_language("en", "text/en.ftl")?;
    /// game.load_language("de", "text/de.ftl")?;
    /// let title = game.translator().text("title");
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If `tag` is not a language tag, or the file is missing or is not valid Fluent.
    pub fn load_language(&mut self, tag: &str, name: &str) -> GameResult {
        let id = parse_tag(tag)?;
        let catalog = self.assets.load(name)?;

        let loaded = &mut self.languages.loaded;
        match loaded.iter_mut().find(|language| language.id == id) {
            Some(language) => language.catalogs.push(catalog),
            None => loaded.push(Language {
                tag: id.to_string(),
                id,
                name: String::new(),
                catalogs: vec![catalog],
            }),
        }
        self.refresh_languages();
        Ok(())
    }

    /// Iterates over the tag and the name of each loaded language. A language's name is its message `language-name`, or
    /// else its tag.
    pub fn languages(&self) -> impl Iterator<Item = (&str, &str)> {
        self.languages.loaded.iter().map(|language| (language.tag.as_str(), language.name.as_str()))
    }

    /// Switches to the loaded language that best suits `tag`. Once setup is over, the choice is kept for later runs.
    ///
    /// Menus and HUDs show the new language when they are next built. Text that an object holds must be set again.
    ///
    /// # Errors
    /// If no such language is loaded.
    pub fn set_language(&mut self, tag: &str) -> GameResult {
        let id = self.find_language(tag)?;
        self.languages.preferred = vec![id.clone()];
        self.refresh_languages();

        if self.origins.are_fixed
            && let Err(error) =
                self.settings_file(FILE, VERSION).save(&SavedLanguage { language: id.to_string() })
        {
            warning!("the language is not saved: {error}");
        }
        Ok(())
    }

    /// Returns the messages of the current language.
    pub fn translator(&self) -> &Translator {
        self.players.translator()
    }

    /// Notes the user's preferences: the language of a `flag`, then the saved one, then those of the `system`.
    pub(crate) fn prefer_languages(&mut self, flag: Option<&str>, system: impl Iterator<Item = String>) {
        let saved = self.settings_file(FILE, VERSION).load::<SavedLanguage>();
        let saved =
            saved.inspect_err(|error| warning!("{error}. The language is chosen without it")).ok().flatten();
        let mut tags = Vec::from_iter(
            flag.map(String::from).into_iter().chain(saved.map(|it| it.language)).chain(system),
        );

        // The language decides the size of every widget, so a replay must have it too.
        if !tags.is_empty() || self.origins.values.contains(RECORDED_AS) {
            tags = self.recorded(RECORDED_AS, tags).unwrap_or_default();
        }
        self.languages.preferred = tags.iter().filter_map(|tag| tag.parse().ok()).collect();
    }

    #[cfg(feature = "online")]
    /// Has a match use the language with this `tag`, or on a guest the host's. Menus and names depend on the language.
    pub(crate) fn prefer_present_language(&mut self, tag: &str) {
        let tags = self.recorded(RECORDED_AS, vec![tag.to_owned()]).unwrap_or_default();
        self.languages.preferred = tags.iter().filter_map(|tag| tag.parse().ok()).collect();
    }

    /// Returns the loaded language that best suits `tag`, or an error that lists the languages.
    pub(crate) fn find_language(&self, tag: &str) -> GameResult<LanguageIdentifier> {
        let found = self.languages.matching(&[parse_tag(tag)?]).first().map(|language| language.id.clone());
        found.ok_or_else(|| match Vec::from_iter(self.languages().map(|(tag, _)| tag)).join(", ") {
            tags if tags.is_empty() => format!("the game has no language {tag}, since it loads none").into(),
            tags => format!("the game has no language {tag}. It has {tags}").into(),
        })
    }

    /// Takes up any reloaded files, and chooses the language again.
    pub(super) fn refresh_languages(&mut self) {
        let languages = &mut self.languages;
        for Language { id, tag, name, catalogs } in &mut languages.loaded {
            catalogs.iter_mut().for_each(|catalog| _ = catalog.refresh());
            let own = (&*id, Vec::from_iter(catalogs.iter().map(|catalog| &**catalog)));
            let alone = Translator::default().for_language(id, std::slice::from_ref(&own), &own);
            *name = alone.optional("language-name").unwrap_or_else(|| tag.clone());
        }

        let chosen = languages.matching(&languages.preferred).first().copied().or(languages.loaded.first());
        if let Some(language) = chosen {
            self.players.set_translator(languages.translator(language, self.players.translator()));
            self.share_input();
            self.share_language_below();
        }
    }
}

/// # Languages
impl<S: Space> SceneIn<S> {
    /// Returns the messages of the game's current language.
    pub fn translator(&self) -> &Translator {
        self.players().translator()
    }
}

fn parse_tag(tag: &str) -> GameResult<LanguageIdentifier> {
    let id = tag.parse().ok().filter(|id: &LanguageIdentifier| !id.language.is_empty());
    Ok(id.ok_or_else(|| format!("{tag:?} is not a language tag such as en or pt-BR"))?)
}
