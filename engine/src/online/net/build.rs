//! What must be the same on two machines for a game to play alike on both.

use std::{
    env::{self, consts},
    fs::File,
    io,
};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{message::Refusal, packet::title_hash};
use crate::assets::Assets;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Build {
    pub(in crate::online) title: [u8; 8],
    platform: String,
    program: [u8; 32],
    assets: [u8; 32],
}

impl Build {
    /// Hashes the running program, and every file that `assets` could load.
    pub(crate) fn of(title: &str, assets: &Assets) -> io::Result<Self> {
        let mut all_assets = Sha256::new();
        for (name, file) in assets.all_files() {
            let hash = file.open().and_then(hash_of);
            all_assets.update(Sha256::digest(&name));
            all_assets.update(hash.map_err(|cause| io::Error::other(format!("{name}: {cause}")))?);
        }

        Ok(Self {
            title: title_hash(title),
            platform: format!("{} {}", consts::OS, consts::ARCH),
            program: hash_of(File::open(env::current_exe()?)?)?,
            assets: all_assets.finalize().into(),
        })
    }

    /// Returns the first way in which a guest differs from this host, if any.
    pub(in crate::online) fn difference(&self, guest: &Self) -> Option<Refusal> {
        if guest.title != self.title {
            Some(Refusal::Game)
        } else if guest.platform != self.platform {
            Some(Refusal::Platform(self.platform.clone(), guest.platform.clone()))
        } else if guest.program != self.program {
            Some(Refusal::Program)
        } else {
            (guest.assets != self.assets).then_some(Refusal::Assets)
        }
    }
}

fn hash_of(mut file: impl io::Read) -> io::Result<[u8; 32]> {
    let mut hasher = Sha256::new();
    io::copy(&mut file, &mut hasher)?;
    Ok(hasher.finalize().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_platform_is_named_although_its_program_differs_too() {
        let build = |platform: &str, byte| Build {
            title: [0; 8],
            platform: platform.into(),
            program: [byte; 32],
            assets: [0; 32],
        };
        let refusal = Refusal::Platform("linux x86_64".into(), "macos aarch64".into());
        assert_eq!(build("linux x86_64", 1).difference(&build("macos aarch64", 2)), Some(refusal));
    }
}
