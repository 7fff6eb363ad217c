//! The array texture that holds every sprite and glyph.

use super::{
    device::Gpu,
    packer::{MAX_PAGES, PAGE_SIDE, Packer, Place},
};
use crate::{list::ImageSource, text::Fonts};

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) struct Atlas {
    pub(super) packer: Packer,
    pub(super) bind_group: wgpu::BindGroup,
    texture: wgpu::Texture,
    layout: wgpu::BindGroupLayout,
    fonts: Fonts,
}

impl Atlas {
    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let packer = Packer::new(MAX_PAGES);
        let (texture, bind_group) = create(gpu, layout, packer.pages());
        Self { packer, bind_group, texture, layout: layout.clone(), fonts: Fonts::new() }
    }

    /// Sends the pixels of every image that has been given a place since the last call.
    pub(super) fn upload(&mut self, gpu: &Gpu) {
        if self.packer.pages() > self.texture.depth_or_array_layers() {
            // Everything is sent again, so it doubles to make that rare.
            (self.texture, self.bind_group) =
                create(gpu, &self.layout, self.packer.pages().next_power_of_two());
            self.packer.readmit_all();
        }
        for (source, place) in self.packer.arrivals.drain(..) {
            let (size, pixels) = match source {
                ImageSource::Glyph(glyph) => (glyph.size(), glyph.rasterize(&mut self.fonts)),
                ImageSource::Texture(texture) => (
                    texture.size(),
                    texture.image().pixels().iter().map(|pixel| pixel.premultiplied()).collect(),
                ),
            };
            gpu.queue.write_texture(
                destination(&self.texture, place),
                pixels.as_flattened(),
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(size.x * 4),
                    rows_per_image: None,
                },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
    }

    /// Replaces the pixels at `place` with those of `picture`.
    pub(super) fn receive(&self, encoder: &mut wgpu::CommandEncoder, picture: &wgpu::Texture, place: Place) {
        encoder.copy_texture_to_texture(
            picture.as_image_copy(),
            destination(&self.texture, place),
            picture.size(),
        );
    }
}

fn destination(atlas: &wgpu::Texture, place: Place) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: place.corner.x, y: place.corner.y, z: place.page };
    wgpu::TexelCopyTextureInfo { origin, ..atlas.as_image_copy() }
}

fn create(gpu: &Gpu, layout: &wgpu::BindGroupLayout, pages: u32) -> (wgpu::Texture, wgpu::BindGroup) {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("atlas"),
        size: wgpu::Extent3d { width: PAGE_SIDE, height: PAGE_SIDE, depth_or_array_layers: pages },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        // GL would otherwise take one page for a plain texture.
        texture_binding_view_dimension: Some(wgpu::TextureViewDimension::D2Array),
    });
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
    let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("atlas"),
        layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
    });
    (texture, bind_group)
}
