//! Warnings that many objects may have cause for, of which a game shows each once.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::SceneIn;
use crate::{base::warning, spatial::space::Space};

/// After this many different problems, more would only hide the first.
const MOST_PROBLEMS: usize = 256;

/// The problems that a game has logged. All of the game's scenes share one set.
#[derive(Clone, Default)]
pub(crate) struct LoggedProblems(Arc<Mutex<FxHashSet<String>>>);

impl<S: Space> SceneIn<S> {
    /// Logs "`subject`: `problem`", unless the game has logged that problem before, for any subject.
    pub(crate) fn warn_once(&self, subject: &str, problem: &str) {
        let mut logged = self.problems.0.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.len() == MOST_PROBLEMS || !logged.insert(problem.into()) {
            return;
        }

        warning!("{subject}: {problem}");
        if logged.len() == MOST_PROBLEMS {
            warning!("there have been {MOST_PROBLEMS} different problems, and no more are shown");
        }
    }
}
