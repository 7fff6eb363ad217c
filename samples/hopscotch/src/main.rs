//! Hopscotch as a program.

use fanlight::prelude::*;

fn main() -> ExitCode {
    App::new("Hopscotch").with_options(Options::from_args()).run(hopscotch::setup)
}
