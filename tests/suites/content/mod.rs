//! Assets, and what is made of them. The files are written by the tests.

mod aseprite;
mod assets;
mod atlases;
mod bitmap_fonts;
mod clips;
mod particles;
mod paths;
mod rich_text;
mod text;
mod tile_maps;
mod tiled;
mod tiled_json;
mod viewer;

use std::{
    fs,
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, SystemTime},
};

use fanlight::{AssetError, AssetSource, Assets, Loadable, prelude::*, testing::Headless};
use tempfile::TempDir;

use crate::support::noise;

/// A folder of assets.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.save(name, |path| fs::write(path, bytes).unwrap())
    }

    pub(crate) fn image(&self, name: &str, size: UVec2, pixel: impl FnMut(u32, u32) -> Color) -> &Self {
        self.save(name, |path| Image::from_fn(size, pixel).unwrap().save_png(path).unwrap())
    }

    pub(crate) fn noise(&self, name: &str, width: u32, height: u32) -> &Self {
        self.image(name, uvec2(width, height), noise)
    }

    /// Each save has a later time, however coarse the file system's clock is.
    fn save(&self, name: &str, write: impl FnOnce(&PathBuf)) -> &Self {
        static SAVES: AtomicU64 = AtomicU64::new(1);
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        write(&path);
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(10 * SAVES.fetch_add(1, Ordering::Relaxed));
        fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
        self
    }

    fn assets(&self) -> Assets {
        let assets = Assets::default();
        assets.mount(AssetSource::folder(self.0.path()));
        assets
    }

    fn load<T: Loadable>(&self, name: &str) -> Result<T, AssetError> {
        self.assets().load(name)
    }

    /// Returns the error from loading `name`, with the folder's own path left out.
    #[track_caller]
    fn error<T: Loadable>(&self, name: &str) -> String {
        let error = self.load::<T>(name).err().expect("it loads").to_string();
        error.replace(self.path("").to_str().unwrap(), "").replace('\\', "/")
    }

    /// A game with one view that reloads from here.
    pub(crate) fn game(&self) -> Headless {
        let mut test = Headless::default();
        test.game_mut().assets.mount(AssetSource::folder(self.0.path()));
        test.game_mut().assets.set_hot_reload(true);
        test.game_mut().views.push(View::default());
        test
    }
}

/// Enough ticks for hot reload to look at every file, and for objects to take up what it finds.
pub(crate) const RELOAD_TICKS: u64 = 16;
