//! Reports problems on standard error, and for a game with no terminal also in a log file and a message box.

use std::{
    any::Any,
    fs::{self, File},
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use native_dialog::{DialogBuilder, MessageLevel};

use crate::{app::options::Options, base::error::panic_text, platform::terminal};

const LOG: &str = "log.txt";
const PREVIOUS_LOG: &str = "previous-log.txt";
/// The most bytes of warnings in a log. The error that ends the game is written even after that.
const MOST_BYTES: usize = 1 << 20;
/// The most characters of an error that a message box shows. A taller box could push its button off the screen.
const MOST_SHOWN: usize = 1200;

/// Reports the problems of one run.
pub(crate) struct Reporter {
    title: String,
    /// Whether a player has started the game, and cannot see standard error.
    is_unattended: bool,
    log: Option<(PathBuf, Arc<Mutex<File>>)>,
}

/// Writes to standard error, and to the log until the log is full.
struct Tee {
    log: Option<Arc<Mutex<File>>>,
    written: usize,
}

impl Reporter {
    /// Installs a logger, unless the game has its own. With no terminal, also starts a log in the config folder.
    pub(crate) fn install(title: &str, options: &Options) -> Self {
        // A script that runs a game cannot answer a message box.
        let is_scripted = options.headless || options.ticks.is_some() || options.replay.is_some();
        let is_unattended = !terminal::is_present() && !is_scripted;
        let log = options
            .config_folder
            .as_deref()
            .filter(|_| is_unattended)
            .and_then(|folder| start_log(folder).ok());

        let file = log.as_ref().map(|(_, file)| Arc::clone(file));
        if let Some(file) = file.clone() {
            let usual_hook = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                append(&file, format!("{panic}\n").as_bytes());
                usual_hook(panic);
            }));
        }

        // wgpu logs every back end that it tries and cannot use; what matters comes back as an error.
        let environment = env_logger::Env::new().default_filter_or("warn,wgpu=off,naga=off,winit=error");
        let mut builder = env_logger::Builder::from_env(environment);
        builder.format(|line, record| {
            writeln!(line, "{}: {}", record.level().as_str().to_lowercase(), record.args())
        });
        builder.target(env_logger::Target::Pipe(Box::new(Tee { log: file, written: 0 })));
        // This fails only if the game has a logger of its own.
        _ = builder.try_init();

        Self { title: title.into(), is_unattended, log }
    }

    /// Reports the error that has ended the game.
    pub(crate) fn report_error(&self, error: &str) {
        let line = format!("error: {error}\n");
        _ = io::stderr().write_all(line.as_bytes());
        self.log.iter().for_each(|(_, file)| append(file, line.as_bytes()));
        self.show(error);
    }

    /// Reports the panic that has ended the game. The panic hook has printed and logged it already.
    pub(crate) fn report_panic(&self, payload: &(dyn Any + Send)) {
        self.show(panic_text(payload).unwrap_or_default());
    }

    fn show(&self, message: &str) {
        if !self.is_unattended {
            return;
        }

        let mut text: String = message.chars().take(MOST_SHOWN).collect();
        text.extend(self.log.as_ref().map(|(path, _)| format!("\n\n{}", path.display())));
        let dialog =
            DialogBuilder::message().set_level(MessageLevel::Error).set_title(&self.title).set_text(text);
        // A desktop with no program for message boxes leaves only the log.
        _ = dialog.alert().show();
    }
}

impl Write for Tee {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = io::stderr().write_all(bytes);
        self.written = self.written.saturating_add(bytes.len());
        self.log.iter().filter(|_| self.written <= MOST_BYTES).for_each(|file| append(file, bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Creates an empty log. The last run's log is kept, since a player often starts a game again before reporting a crash.
fn start_log(folder: &Path) -> io::Result<(PathBuf, Arc<Mutex<File>>)> {
    let path = folder.join(LOG);
    fs::create_dir_all(folder)?;
    if fs::metadata(&path).is_ok_and(|log| log.len() > 0) {
        fs::rename(&path, folder.join(PREVIOUS_LOG))?;
    }

    let file = File::create(&path)?;
    Ok((path, Arc::new(Mutex::new(file))))
}

/// Appends to the log. A failure has nowhere to be reported.
fn append(file: &Mutex<File>, bytes: &[u8]) {
    _ = file.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes);
}
