//! Warnings that many objects may have cause for, of which a game shows each once.

use rustc_hash::FxHashSet;

use crate::{Assets, scene::SceneIn, space::Space};

/// After this many different problems, more would only hide the first.
const MOST_PROBLEMS: usize = 256;

/// The problems that have been shown. It lives in the game's [`Assets`], which all of its scenes share.
#[derive(Default)]
struct Shown(FxHashSet<String>);

impl<S: Space> SceneIn<S> {
    /// Logs "`subject`: `problem`", unless the game has logged that problem before, for any subject.
    pub(crate) fn warn_once(&self, subject: &str, problem: &str) {
        let count = self.resource::<Assets>().with_shared(|Shown(shown)| {
            (shown.len() < MOST_PROBLEMS && shown.insert(problem.into())).then_some(shown.len())
        });
        if count.is_some() {
            crate::warning!("{subject}: {problem}");
        }
        if count == Some(MOST_PROBLEMS) {
            crate::warning!("there have been {MOST_PROBLEMS} different problems, and no more are shown");
        }
    }
}
