//! Makes the renderer's textures, shaders and fonts loadable.

use fanlight_render::{
    Font, Image, Shader, ShaderError, Texture,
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
        Self::new(file.name(), &file.text()?).map_err(|error| shader_error(file, error))
    }

    fn weak(&self) -> WeakHandle<Self> {
        self.downgrade()
    }
}

#[cfg(feature = "3d")]
mod d3 {
    use fanlight_render::{
        d3::{HdrImage, HeightMap, Shader3d},
        internal::{HdrImageInternal as _, Shader3dInternal as _, WeakHandle},
    };

    use super::{AssetError, AssetFile, Loadable};
    use crate::assets::Load;

    impl Load for HeightMap {
        fn load(file: &AssetFile) -> Result<Self, AssetError> {
            Self::decode(file.bytes()).map_err(|cause| file.error(cause))
        }
    }

    impl Loadable for Shader3d {
        const REPLACE: fn(&mut Self, Self) = |old, new| old.replace(&new);

        fn read(file: &AssetFile) -> Result<Self, AssetError> {
            Self::new(file.name(), &file.text()?).map_err(|error| super::shader_error(file, error))
        }

        fn weak(&self) -> WeakHandle<Self> {
            self.downgrade()
        }
    }

    impl Loadable for HdrImage {
        const REPLACE: fn(&mut Self, Self) = |old, new| old.replace(&new);

        fn read(file: &AssetFile) -> Result<Self, AssetError> {
            Self::decode(file.bytes()).map_err(|cause| file.error(cause))
        }

        fn weak(&self) -> WeakHandle<Self> {
            self.downgrade()
        }
    }
}

fn shader_error(file: &AssetFile, error: ShaderError) -> AssetError {
    AssetError { line: error.line, ..file.error(error.cause) }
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
