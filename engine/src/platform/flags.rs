//! A program's flags, which come from the command line or from the query of a page's URL.

use std::fmt;

use clap::{CommandFactory, Parser, error::ErrorKind};

use super::terminal::attach_console;

/// Reads a game's own `clap` flags from the command line, or in a browser from the URL's query.
///
/// The query `?bots=4&no-cull` stands for `--bots 4 --no-cull`. A positional argument goes by its field's name. A flag
/// whose value is a `PathBuf` is refused there. An unknown key gets only a warning, since sites add keys of their own.
///
/// On `--help` or a bad flag, this function shows a message and ends the program, with exit code 0 or 2.
///
/// ```no_run
/// use fanlight::prelude::*;
///
/// #[derive(clap::Parser)]
/// struct Flags {
///     /// The number of bots
///     #[arg(long, default_value = "0")]
///     bots: u8,
///     #[command(flatten)]
///     options: Options,
/// }
///
/// let Flags { bots, options } = fanlight::parse_flags();
/// if bots > 8 {
///     fanlight::refuse_flags::<Flags>("there are only 8 seats");
/// }
/// ```
pub fn parse_flags<T: Parser>() -> T {
    attach_console();
    let parsed = cfg_select! {
        target_family = "wasm" => {{
            let pairs = super::browser::page::query_pairs();
            let pairs = pairs.as_chunks().0.iter().map(|[key, value]| (key.as_str(), value.as_str()));
            query::arguments(T::command(), pairs).and_then(T::try_parse_from)
        }}
        _ => { T::try_parse() }
    };
    parsed.unwrap_or_else(|error| exit(&error))
}

/// Ends the program as [`parse_flags`] does on a bad flag, for flags of `T` that are wrong only in combination.
pub fn refuse_flags<T: CommandFactory>(message: impl fmt::Display) -> ! {
    exit(&T::command().error(ErrorKind::ValueValidation, message))
}

fn exit(error: &clap::Error) -> ! {
    #[cfg(target_family = "wasm")]
    {
        // The usage and the advice that follow the first paragraph are about a command line.
        let text = error.to_string();
        let reason = if error.use_stderr() { text.split("\n\n").next() } else { None };
        super::browser::page::show_failure(reason.unwrap_or(&text));
    }

    error.exit()
}

#[cfg(any(test, target_family = "wasm"))]
mod query {
    use std::{any::TypeId, path::PathBuf};

    use clap::{Command, error::ErrorKind};

    /// Converts the keys and values of a query to a command line for `command`.
    pub(super) fn arguments<'a>(
        mut command: Command,
        pairs: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Vec<String>, clap::Error> {
        command.build();
        let mut arguments = vec![command.get_name().to_owned()];
        let mut positionals = Vec::new();

        for (key, value) in pairs {
            let Some(flag) =
                command.get_arguments().find(|it| it.get_long().unwrap_or(it.get_id().as_str()) == key)
            else {
                crate::base::warning!("{key:?} in the page's address is not a flag of this game");
                continue;
            };

            match (flag.get_index(), value) {
                _ if flag.get_value_parser().type_id() == TypeId::of::<PathBuf>() => {
                    let message = format!("--{key} names a file, and cannot be used in a browser");
                    return Err(command.error(ErrorKind::InvalidValue, message));
                }
                (Some(index), _) => positionals.push((index, value.to_owned())),
                (None, "" | "true" | "1") if !flag.get_action().takes_values() => {
                    arguments.push(format!("--{key}"))
                }
                (None, "false" | "0") if !flag.get_action().takes_values() => {}
                (None, _) => arguments.push(format!("--{key}={value}")),
            }
        }

        // After two dashes, no value can be taken for a flag.
        positionals.sort_by_key(|&(index, _)| index);
        arguments.push("--".into());
        arguments.extend(positionals.into_iter().map(|(_, value)| value));
        Ok(arguments)
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    #[derive(Debug, Default, PartialEq, Parser)]
    struct Flags {
        level: Option<String>,
        #[arg(long)]
        bots: Option<i8>,
        #[arg(long)]
        no_cull: bool,
        #[arg(long)]
        record: Option<PathBuf>,
    }

    fn parse(query: &str) -> Result<Flags, String> {
        let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        query::arguments(Flags::command(), pairs).and_then(Flags::try_parse_from).map_err(|it| it.to_string())
    }

    #[test]
    fn a_query_gives_values_switches_and_positional_arguments() {
        let expected = Flags { level: Some("cave".into()), bots: Some(-4), no_cull: true, record: None };
        assert_eq!(parse("level=cave&bots=-4&no-cull&utm_source=news"), Ok(expected));
        assert_eq!(parse("no-cull=0"), Ok(Flags::default()));
        assert!(parse("bots=many").unwrap_err().contains("many"));
    }

    #[test]
    fn a_query_cannot_name_a_file() {
        assert!(parse("record=a").unwrap_err().contains("--record names a file"));
        assert_eq!(parse("level=--record=a").unwrap().record, None);
    }
}
