//! Textures, and the bytes that go into and come out of them.

use std::sync::Arc;

use effects::Size;
use scene::code::CodeError;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Deadline, Gpu};

/// The one format that every back end can draw to and read back.
pub const BYTES: TextureFormat = TextureFormat::Rgba8Unorm;
/// What a pixel is that ran out of fuel. It is neither a premultiplied colour, nor the bytes of a float from 0 to 1.
pub const MARK_BYTES: [u8; 4] = [255, 0, 255, 0];

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub size: Size,
    pub format: TextureFormat,
    pub has_mipmaps: bool,
}

impl Shape {
    pub fn bytes(size: Size) -> Self {
        Self { size, format: BYTES, has_mipmaps: false }
    }

    /// What a pixel of it is that ran out of fuel.
    pub fn mark(self) -> [f32; 4] {
        if self.format == BYTES {
            MARK_BYTES.map(|byte| f32::from(byte / 255))
        } else {
            [-65_504.0, 65_504.0, -65_504.0, 65_504.0]
        }
    }

    pub fn memory(self) -> u64 {
        self.size.area() as u64 * u64::from(self.format.block_copy_size(None).unwrap_or(4))
    }
}

/// One that a checkpoint or the last tick shares is not drawn to.
pub type Shared = Arc<Texture>;

pub struct Texture {
    pub shape: Shape,
    pub whole: wgpu::TextureView,
    pub levels: Vec<wgpu::TextureView>,
}

fn layout(bytes_per_row: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes_per_row as u32), rows_per_image: None }
}

impl Texture {
    /// It is all zeros.
    pub fn new(gpu: &Gpu, shape: Shape) -> Shared {
        let size = wgpu::Extent3d {
            width: shape.size.width() as u32,
            height: shape.size.height() as u32,
            depth_or_array_layers: 1,
        };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: if shape.has_mipmaps { size.max_mips(wgpu::TextureDimension::D2) } else { 1 },
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: shape.format,
            usage: TextureUsages::TEXTURE_BINDING
                | TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        Arc::new(Self {
            shape,
            whole: texture.create_view(&Default::default()),
            levels: (0..texture.mip_level_count()).map(level).collect(),
        })
    }

    /// Fills its largest level.
    pub fn write(&self, gpu: &Gpu, bytes: &[u8]) {
        let texture = self.whole.texture();
        gpu.queue.write_texture(
            texture.as_image_copy(),
            bytes,
            layout(bytes.len() / self.shape.size.height()),
            texture.size(),
        );
    }

    /// Hands over the rows of one that is [`BYTES`]. `buffer` is kept for the next time.
    pub async fn read(
        &self,
        gpu: &Gpu,
        buffer: &mut Option<wgpu::Buffer>,
        deadline: Deadline,
        mut take: impl FnMut(usize, &[[u8; 4]]),
    ) -> Result<(), CodeError> {
        let (texture, width) = (self.whole.texture(), self.shape.size.width());
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let (size, usage) = (
            (row_bytes * self.shape.size.height()) as u64,
            wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        );
        buffer.take_if(|buffer| buffer.size() != size);
        let buffer = buffer.get_or_insert_with(|| {
            gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout: layout(row_bytes) },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        gpu.wait_for(deadline, |done| buffer.map_async(wgpu::MapMode::Read, .., |_| done())).await?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| gpu.fail(error))?;
        bytes.chunks(row_bytes).enumerate().for_each(|(y, row)| take(y, &row.as_chunks().0[..width]));
        drop(bytes);
        buffer.unmap();
        Ok(())
    }
}
