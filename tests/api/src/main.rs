//! Prints the public items of a crate, one on each line, given the path of rustdoc's JSON.

use std::{collections::HashSet, env, error::Error};

use public_api::{Builder, PublicItem, tokens::Token};

/// Of the traits that the compiler implements, only `Send` and `Sync` are promised.
const UNPROMISED: [&str; 6] =
    ["Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"];

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: list-api FILE.json")?;
    let api = Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    let is_trait_impl = |item: &&PublicItem| {
        item.tokens()
            .take(1)
            .chain(item.tokens().filter(|token| is_keyword(token, "for")).take(1))
            .map(Token::text)
            .eq(["impl", "for"])
    };
    let trait_impls: HashSet<_> = api.items().filter(is_trait_impl).map(PublicItem::id).collect();
    let mut seen = HashSet::new();
    for item in api.items() {
        let line = shortened(item);
        // A trait's methods follow from its being implemented, and the lack of a trait is no promise. An item's parts are listed under
        // its own path, and not again in the prelude. rustdoc takes the macro `reflect` for the private module too.
        let says_nothing = (line.starts_with("pub fn")
            && item.parent_id().is_some_and(|it| trait_impls.contains(&it)))
            || line.split_once("::prelude::").is_some_and(|(_, name)| {
                name.split(['(', ' ', '<']).next().is_some_and(|it| it.contains("::"))
            })
            || (line.starts_with("impl") && line.contains(" !"))
            || line == "pub mod fanlight::prelude::reflect"
            || UNPROMISED.iter().any(|name| line.contains(&format!(" {name} for ")));
        if !says_nothing && seen.insert(line.clone()) {
            println!("{line}");
        }
    }
    Ok(())
}

fn is_keyword(token: &Token, word: &str) -> bool {
    matches!(token, Token::Keyword(keyword) if keyword == word)
}

/// Keeps the modules of the item's own path, and no others: a type can move between private ones with no change.
fn shortened(item: &PublicItem) -> String {
    let tokens = Vec::from_iter(item.tokens());
    let mut line = String::new();
    let mut rest = &tokens[..];
    let mut is_own_path = !is_keyword(tokens[0], "impl");
    while let [token, after @ ..] = rest {
        rest = after;
        match (token, after) {
            (Token::Identifier(_), [Token::Symbol(colons), later @ ..]) if colons == "::" && !is_own_path => {
                rest = later;
                continue;
            }
            (Token::Symbol(symbol), _) if symbol != "::" && line.contains("::") => is_own_path = false,
            _ => {}
        }
        line += token.text();
    }
    line
}
