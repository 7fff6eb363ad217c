//! Makes the renderer's textures, shaders and fonts loadable.

use fanlight_render::{
    Font, Image, Shader, Texture,
    internal::{FontInternal as _, ShaderInternal as _, TextureInternal as _, WeakHandle},
};

use super::{bmfont, error::AssetError, file::AssetFile, handle::Loadable};

impl Loadable for Texture {
    const REPLACE: fn(&mut Self, Self) = |old, new| old.reload(new.image());

    fn has_edits(&self) -> bool {
        self.is_edited()
    }

    fn read(file: &AssetFile) -> Result<Self, AssetError> {
        Image::decode(file.bytes()).map(Self::new).map_err(|cause| file.error(cause))
    }

    fn weak(&self) -> WeakHandle<Self> {
        self.downgrade()
    }
}

impl Loadable for Shader {
    const REPLACE: fn(&mut Self, Self) = |old, new| old.replace(&new);

    fn read(file: &AssetFile) -> Result<Self, AssetError> {
        Self::new(file.name(), &file.text()?)
            .map_err(|error| AssetError { line: error.line, ..file.error(error.cause) })
    }

    fn weak(&self) -> WeakHandle<Self> {
        self.downgrade()
    }
}

impl Loadable for Font {
    const REPLACE: fn(&mut Self, Self) = |old, new| old.replace(&new);

    fn read(file: &AssetFile) -> Result<Self, AssetError> {
        bmfont::read(file)
            .unwrap_or_else(|| Self::from_bytes(file.bytes().to_vec()).map_err(|cause| file.error(cause)))
    }

    fn weak(&self) -> WeakHandle<Self> {
        self.downgrade()
    }
}
