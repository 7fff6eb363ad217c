//! Warnings that a game logs only once, however many objects cause them.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::SceneIn;
use crate::{base::warning, spatial::space::Space};

/// The most distinct problems that are logged. More would only hide the first ones.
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
